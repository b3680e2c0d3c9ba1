/*
 * Synchronous call and reply.
 *
 *     BATON_RT_SERVICE_DEFINE(name, request_type, reply_type)
 *
 * declares `struct name`, which is ready when all zero, and these calls, all for tasks only:
 *
 *     call(service, &request, &reply, deadline)    the deadline covers the whole call
 *     accept(service, &request, deadline)          takes the best caller's request
 *     reply(service, &reply)                       must follow each accept; false if that caller has gone
 *     reply_and_accept(service, &reply, &request, deadline)    both, for less; the buffers may be the same
 *
 * The first task to accept is the server until it ends, which fails the calls in progress with
 * BATON_ABANDONED; another may then take over. Callers lend it their priority from the call to the reply,
 * also while they queue and through chains of calls and mutexes. A call that fails may have been carried out,
 * and may have had part of its reply written. Messages of any size are copied in bounded steps.
 */
#ifndef BATON_RTOS_SERVICE_H
#define BATON_RTOS_SERVICE_H

#include <baton/detail/ring_view.h>
#include <baton/rtos/detail/copy.h>
#include <baton/rtos/detail/waiting.h>

BATON_BEGIN_C

/*
 * A server that outranks its caller runs at once and needs nothing lent, so that caller stays ready and joins
 * `callers` only if it gets the processor back before its reply. A call is open while the task's undo is set.
 */
struct baton_rt_service {
    struct baton_undo undo;
    struct baton_wait_queue idle_server;
    /* The server, if nobody has joined `callers` since it last found none; only then are the inline paths
     * right, and `client` is not NULL between an accept and its reply. */
    const struct baton_task *undisturbed;
    struct baton_task *client; /* whose request is being served; NULL again if it leaves */
    void *reply;               /* that task's buffer */
    const void *request;       /* that task's request, if the server has yet to copy it */
    struct baton_lender callers;
    bool owes_reply; /* kept only for the checks */
};

struct baton_rt_call {
    const void *request;
    void *reply;
    size_t request_bytes;
};

/* The general paths. They end the critical section. */
baton_status baton_rt_service_queue(struct baton_rt_service *service, struct baton_rt_call *call,
                                    baton_critical_state saved, baton_deadline deadline);
baton_status baton_rt_service_await_reply(struct baton_rt_service *service, baton_deadline deadline);
baton_status baton_rt_service_fetch(struct baton_rt_service *service, void *request, size_t bytes,
                                    baton_deadline deadline);
baton_status baton_rt_service_answer_and_idle(struct baton_rt_service *service, const void *reply,
                                              size_t bytes, void *request, baton_deadline deadline,
                                              baton_critical_state saved);
bool baton_rt_service_answer(struct baton_rt_service *service, const void *reply, size_t bytes,
                             baton_critical_state saved);

BATON_INLINE bool baton_rt_service_is_inline(size_t bytes)
{
    return BATON_KERNEL_INLINE && __builtin_constant_p(bytes) && bytes <= BATON_MASKED_COPY_MAX_BYTES;
}

/* The calls, for sizes that are known only at run time. Both sides must agree on them. */
BATON_INLINE BATON_MUST_CHECK baton_status baton_rt_service_call(struct baton_rt_service *service,
                                                                 const void *request, size_t request_bytes,
                                                                 bool word_aligned, void *reply,
                                                                 baton_deadline deadline)
{
    baton_rt_check_task();
    const baton_critical_state saved = baton_rt_enter_to_wait(deadline);
    struct baton_task *const self = baton_kernel.running;
    struct baton_task *const server = service->idle_server.first;
    baton_rt_check(service->callers.owner != self, "a server called its own service");

    if (!baton_rt_service_is_inline(request_bytes) ||
        BATON_UNLIKELY(server == NULL || server->rank >= baton_kernel.chosen->bar)) {
        struct baton_rt_call call = {request, reply, request_bytes};
        return baton_rt_service_queue(service, &call, saved, deadline);
    }
    service->client = self;
    service->reply = reply;
    self->undo = &service->undo;
    baton_rt_preempt_locked(&service->idle_server, server);
    baton_rt_copy_item(server->wait_data, request, request_bytes, word_aligned);
    baton_rt_leave(saved);
    return BATON_LIKELY(self->undo == NULL) ? BATON_OK : baton_rt_service_await_reply(service, deadline);
}

BATON_INLINE void baton_rt_service_check_reply(struct baton_rt_service *service)
{
    baton_rt_check_task();
    baton_rt_check(service->owes_reply && service->callers.owner == baton_kernel.running,
                   "a task replied to a call that it had not accepted");
    if (BATON_KERNEL_CHECKS) {
        service->owes_reply = false;
    }
}

BATON_INLINE bool baton_rt_service_undisturbed_locked(const struct baton_rt_service *service, size_t bytes)
{
    return baton_rt_service_is_inline(bytes) && BATON_LIKELY(service->undisturbed == baton_kernel.running);
}

BATON_INLINE void baton_rt_service_reply_locked(struct baton_rt_service *service, const void *reply,
                                                size_t bytes, bool word_aligned)
{
    void *const buffer = service->reply;
    service->client->undo = NULL;
    service->client = NULL;
    baton_rt_copy_item(buffer, reply, bytes, word_aligned);
}

/* Ends the critical section. */
BATON_INLINE baton_status baton_rt_service_idle(struct baton_rt_service *service, void *request,
                                                baton_deadline deadline, baton_critical_state saved)
{
    if (service->idle_server.first != NULL) {
        __builtin_unreachable(); /* only the server waits there, and it is running */
    }
    return baton_rt_wait(&service->idle_server, BATON_WAITS_REQUEST, request, deadline, saved);
}

/* Finishes an accept. A caller that could not hand its request over wakes the server with BATON_BUSY. */
BATON_INLINE baton_status baton_rt_service_accepted(struct baton_rt_service *service, baton_status status,
                                                    void *request, size_t bytes, baton_deadline deadline)
{
    if (BATON_UNLIKELY(status != BATON_OK)) {
        status = baton_rt_service_fetch(service, request, bytes, deadline);
    }
    if (BATON_KERNEL_CHECKS) {
        service->owes_reply = status == BATON_OK;
    }
    return status;
}

BATON_INLINE BATON_MUST_CHECK baton_status baton_rt_service_accept(struct baton_rt_service *service,
                                                                   void *request, size_t request_bytes,
                                                                   baton_deadline deadline)
{
    baton_rt_check_task();
    baton_rt_check(!service->owes_reply, "a server accepted a call before it had replied to the last");
    baton_status status = BATON_BUSY;
    const baton_critical_state saved = baton_rt_enter_to_wait(deadline);
    if (baton_rt_service_undisturbed_locked(service, request_bytes)) {
        status = baton_rt_service_idle(service, request, deadline, saved);
    } else {
        baton_critical_exit(saved);
    }
    return baton_rt_service_accepted(service, status, request, request_bytes, deadline);
}

BATON_INLINE bool baton_rt_service_reply(struct baton_rt_service *service, const void *reply,
                                         size_t reply_bytes, bool word_aligned)
{
    baton_rt_service_check_reply(service);
    const baton_critical_state saved = baton_critical_enter();
    if (!baton_rt_service_undisturbed_locked(service, reply_bytes)) {
        return baton_rt_service_answer(service, reply, reply_bytes, saved);
    }
    baton_rt_service_reply_locked(service, reply, reply_bytes, word_aligned);
    baton_critical_exit(saved);
    return true;
}

BATON_INLINE BATON_MUST_CHECK baton_status baton_rt_service_reply_and_accept(
    struct baton_rt_service *service, const void *reply, size_t reply_bytes, bool word_aligned, void *request,
    size_t request_bytes, baton_deadline deadline)
{
    baton_rt_service_check_reply(service);
    baton_status status = BATON_BUSY;
    const baton_critical_state saved = baton_rt_enter_to_wait(deadline);
    if (baton_rt_service_undisturbed_locked(service, reply_bytes)) {
        baton_rt_service_reply_locked(service, reply, reply_bytes, word_aligned);
        status = baton_rt_service_idle(service, request, deadline, saved);
    } else if (deadline != BATON_FOREVER && deadline <= baton_kernel.now) {
        /* A server that will not wait must keep its turn among its equals. */
        (void)baton_rt_service_answer(service, reply, reply_bytes, saved);
    } else {
        status = baton_rt_service_answer_and_idle(service, reply, reply_bytes, request, deadline, saved);
    }
    return baton_rt_service_accepted(service, status, request, request_bytes, deadline);
}

BATON_END_C

#define BATON_RT_SERVICE_DEFINE(name, request_type, reply_type)                                            \
    typedef __typeof__(request_type) name##_request_item;                                                  \
    typedef __typeof__(reply_type) name##_reply_item;                                                      \
    BATON_ASSERT_COPYABLE(name##_request_item);                                                            \
    BATON_ASSERT_COPYABLE(name##_reply_item);                                                              \
    struct name {                                                                                          \
        struct baton_rt_service service;                                                                   \
    };                                                                                                     \
    BATON_RING_HOT BATON_MUST_CHECK baton_status name##_call(                                              \
        struct name *baton_self, const name##_request_item *baton_request, name##_reply_item *baton_reply, \
        baton_deadline baton_until)                                                                        \
    {                                                                                                      \
        return baton_rt_service_call(&baton_self->service, baton_request, sizeof *baton_request,           \
                                     BATON_ALIGNOF(name##_request_item) >= 4, baton_reply, baton_until);   \
    }                                                                                                      \
    BATON_RING_HOT BATON_MUST_CHECK baton_status name##_accept(                                            \
        struct name *baton_self, name##_request_item *baton_request, baton_deadline baton_until)           \
    {                                                                                                      \
        return baton_rt_service_accept(&baton_self->service, baton_request, sizeof *baton_request,         \
                                       baton_until);                                                       \
    }                                                                                                      \
    BATON_RING_HOT bool name##_reply(struct name *baton_self, const name##_reply_item *baton_reply)        \
    {                                                                                                      \
        return baton_rt_service_reply(&baton_self->service, baton_reply, sizeof *baton_reply,              \
                                      BATON_ALIGNOF(name##_reply_item) >= 4);                              \
    }                                                                                                      \
    BATON_RING_HOT BATON_MUST_CHECK baton_status name##_reply_and_accept(                                  \
        struct name *baton_self, const name##_reply_item *baton_reply, name##_request_item *baton_request, \
        baton_deadline baton_until)                                                                        \
    {                                                                                                      \
        return baton_rt_service_reply_and_accept(&baton_self->service, baton_reply, sizeof *baton_reply,   \
                                                 BATON_ALIGNOF(name##_reply_item) >= 4, baton_request,     \
                                                 sizeof *baton_request, baton_until);                      \
    }

#endif
