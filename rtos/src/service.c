#include "lending.h"

#include <baton/rtos/mutex.h>
#include <baton/rtos/service.h>

static void forget_client_locked(struct baton_undo *undo, struct baton_task *task, baton_critical_state saved)
{
    struct baton_rt_service *const service = BATON_CONTAINER_OF(undo, struct baton_rt_service, undo);
    (void)saved;
    if (service->client == task) {
        service->client = NULL;
        service->request = NULL;
        service->undisturbed = NULL;
    }
}

static void abandon_locked(struct baton_lender *callers, baton_critical_state saved)
{
    struct baton_rt_service *const service = BATON_CONTAINER_OF(callers, struct baton_rt_service, callers);
    service->client = NULL;
    service->request = NULL;
    service->undisturbed = NULL;
    service->owes_reply = false;
    baton_rt_wake_all_locked(&callers->waiters, BATON_ABANDONED, saved);
}

/* A reply that comes after a timeout, but before the caller has run again, still counts. */
static baton_status close_call(struct baton_rt_service *service, baton_status failure)
{
    struct baton_task *const self = baton_kernel.running;
    if (self->undo == NULL) {
        return BATON_OK;
    }
    const baton_critical_state saved = baton_critical_enter();
    const bool answered = self->undo == NULL;
    forget_client_locked(&service->undo, self, saved);
    self->undo = NULL;
    baton_critical_exit(saved);
    return answered ? BATON_OK : failure;
}

static BATON_NOINLINE baton_status join_callers(struct baton_rt_service *service, baton_critical_state saved,
                                                baton_deadline deadline)
{
    service->undo.run_locked = forget_client_locked;
    if (!baton_rt_begin_lending_locked(&service->callers, saved, deadline)) {
        baton_rt_leave(saved);
        return BATON_TIMEOUT;
    }
    baton_kernel.running->undo = &service->undo;
    if (service->idle_server.first != NULL) {
        baton_rt_wake_locked(service->idle_server.first, BATON_BUSY);
    }
    return close_call(service, baton_rt_finish_lending(saved));
}

/* Makes the running task the idle server's client, and returns the outcome to wake the server with. */
BATON_INLINE baton_status offer_locked(struct baton_rt_service *service, const struct baton_task *server,
                                       const struct baton_rt_call *call)
{
    service->client = baton_kernel.running;
    service->reply = call->reply;
    if (call->request_bytes > BATON_MASKED_COPY_MAX_BYTES) {
        service->request = call->request;
        return BATON_BUSY;
    }
    baton_rt_copy_item(server->wait_data, call->request, call->request_bytes, false);
    return BATON_OK;
}

baton_status baton_rt_service_queue(struct baton_rt_service *service, struct baton_rt_call *call,
                                    baton_critical_state saved, baton_deadline deadline)
{
    struct baton_task *const self = baton_kernel.running;
    struct baton_task *const idle = service->idle_server.first;
    if (idle != NULL && idle->rank < baton_kernel.chosen->bar) {
        self->undo = &service->undo;
        baton_rt_preempt_locked(&service->idle_server, idle);
        idle->outcome = offer_locked(service, idle, call);
        baton_rt_leave(saved);
        return self->undo == NULL ? BATON_OK : baton_rt_service_await_reply(service, deadline);
    }

    service->undisturbed = NULL;
    baton_rt_describe_wait_locked(BATON_WAITS_REPLY, call);
    /* Nobody waits for a server that is idle. */
    struct baton_task *const server = idle == NULL ? baton_rt_direct_borrower_locked(&service->callers)
                                      : baton_rt_can_replace_locked(self, idle) ? idle
                                                                                : NULL;
    if (server == NULL || deadline <= baton_kernel.now) {
        return join_callers(service, saved, deadline);
    }
    self->undo = &service->undo;
    if (idle == NULL) {
        baton_rt_withdraw_locked(server);
    } else {
        service->idle_server.first = NULL;
        server->waits_on = NULL;
        /* With a timeout still to set, the copy would keep interrupts masked for too long. */
        server->outcome = deadline == BATON_FOREVER ? offer_locked(service, server, call) : BATON_BUSY;
        baton_rt_trace(BATON_EVENT_WAKE, server);
    }
    baton_rt_lend_directly_locked(&service->callers, server);
    return close_call(service, baton_rt_await_directly(self, saved, deadline));
}

baton_status baton_rt_service_await_reply(struct baton_rt_service *service, baton_deadline deadline)
{
    const baton_critical_state saved = baton_critical_enter();
    baton_status status = BATON_ABANDONED;
    if (service->client == baton_kernel.running) {
        service->undisturbed = NULL;
        baton_rt_describe_wait_locked(BATON_WAITS_REPLY, NULL);
        if (baton_rt_begin_lending_locked(&service->callers, saved, deadline)) {
            return close_call(service, baton_rt_finish_lending(saved));
        }
        status = BATON_TIMEOUT;
    }
    baton_critical_exit(saved);
    return close_call(service, status);
}

/* Copies to or from the client's memory, and gives up if the client leaves during a breath. */
BATON_INLINE bool copy_while_client_stays_locked(const struct baton_rt_service *service, unsigned char *to,
                                                 const unsigned char *from, size_t bytes,
                                                 baton_critical_state saved)
{
    enum { STEP_BYTES = BATON_MASKED_COPY_MAX_BYTES };
    for (; service->client != NULL; to += STEP_BYTES, from += STEP_BYTES, bytes -= STEP_BYTES) {
        if (bytes <= STEP_BYTES) {
            baton_rt_copy_item(to, from, bytes, false);
            baton_rt_breathe(saved);
            return service->client != NULL;
        }
        baton_rt_copy_item(to, from, STEP_BYTES, false);
        baton_rt_breathe(saved);
    }
    return false;
}

static void take_over_locked(struct baton_rt_service *service, baton_critical_state saved)
{
    baton_rt_check(service->callers.owner == NULL, "a second task accepted calls of a service");
    service->undo.run_locked = forget_client_locked;
    service->callers.abandon_locked = abandon_locked;
    baton_rt_hold_locked();
    baton_rt_own_locked(&service->callers, baton_kernel.running);
    baton_rt_unsettle_locked(baton_kernel.running);
    baton_rt_release_locked(saved);
    baton_rt_breathe(saved);
}

baton_status baton_rt_service_fetch(struct baton_rt_service *service, void *request, size_t bytes,
                                    baton_deadline deadline)
{
    baton_status status = BATON_BUSY;
    while (status == BATON_BUSY) {
        const baton_critical_state saved = baton_rt_enter_to_wait(deadline);
        if (service->callers.owner != baton_kernel.running) {
            take_over_locked(service, saved);
        }
        const void *source = service->request;
        service->request = NULL;
        if (source == NULL) {
            struct baton_task *const caller = service->callers.waiters.first;
            if (caller == NULL) {
                service->undisturbed = baton_kernel.running;
                status = baton_rt_service_idle(service, request, deadline, saved);
                continue;
            }
            const struct baton_rt_call *const call = caller->wait_data;
            service->client = caller;
            service->reply = call->reply;
            source = call->request;
        }
        if (copy_while_client_stays_locked(service, request, source, bytes, saved)) {
            status = BATON_OK;
        }
        baton_critical_exit(saved);
    }
    return status;
}

/* Returns the client that now has its reply, or NULL if it has gone. */
BATON_INLINE struct baton_task *deliver_locked(struct baton_rt_service *service, const void *reply,
                                               size_t bytes, baton_critical_state saved)
{
    if (!copy_while_client_stays_locked(service, service->reply, reply, bytes, saved)) {
        return NULL;
    }
    struct baton_task *const client = service->client;
    service->client = NULL;
    client->undo = NULL;
    return client;
}

static void dismiss_locked(struct baton_rt_service *service, struct baton_task *client,
                           baton_critical_state saved)
{
    if (client != NULL && client->waits_on != NULL &&
        !baton_rt_try_repay_and_go_on_locked(&service->callers, client)) {
        baton_rt_hold_locked();
        baton_rt_stop_lending_locked(client);
        baton_rt_wake_locked(client, BATON_OK);
        baton_rt_release_locked(saved);
    }
}

bool baton_rt_service_answer(struct baton_rt_service *service, const void *reply, size_t bytes,
                             baton_critical_state saved)
{
    struct baton_task *const client = deliver_locked(service, reply, bytes, saved);
    dismiss_locked(service, client, saved);
    baton_rt_leave(saved);
    return client != NULL;
}

baton_status baton_rt_service_answer_and_idle(struct baton_rt_service *service, const void *reply,
                                              size_t bytes, void *request, baton_deadline deadline,
                                              baton_critical_state saved)
{
    struct baton_task *const self = baton_kernel.running;
    struct baton_task *const client = deliver_locked(service, reply, bytes, saved);
    if (service->undisturbed == self) { /* the client never had to queue */
        return baton_rt_service_idle(service, request, deadline, saved);
    }
    if (client == NULL || !baton_rt_can_repay_directly_locked(&service->callers, client)) {
        dismiss_locked(service, client, saved);
        baton_rt_leave(saved);
        return BATON_BUSY;
    }
    baton_rt_repay_directly_locked(&service->callers, client);
    service->undisturbed = self;
    service->idle_server.first = self;
    self->waits_on = &service->idle_server;
    baton_rt_describe_wait_locked(BATON_WAITS_REQUEST, request);
    baton_rt_trace(BATON_EVENT_WAIT, self);
    return baton_rt_await_directly(self, saved, deadline);
}
