#include "internal.h"
#include "optional.h"

void baton_rt_wake_locked(struct baton_task *task, baton_status outcome)
{
    baton_rt_list_remove(&task->waits_on->first, task);
    task->waits_on = NULL;
    task->outcome = outcome;
    baton_rt_trace(BATON_EVENT_WAKE, task);
    if (!task->suspended) {
        baton_rt_admit_locked(task);
        baton_rt_elect_locked();
    }
}

void baton_rt_wake_all_locked(struct baton_wait_queue *queue, baton_status outcome,
                              baton_critical_state saved)
{
    baton_rt_hold_locked();
    while (queue->first != NULL) {
        queue->first->lends_to = NULL;
        baton_rt_wake_locked(queue->first, outcome);
        baton_rt_breathe(saved);
    }
    baton_rt_release_locked(saved);
}

void baton_rt_attend_locked(struct baton_rt_gate *gate, baton_critical_state saved, uint32_t *word)
{
    if (gate->lanes != 0) {
        baton_rt_wake_selects_locked(gate, saved);
    } else if (gate->waiters.first == NULL && (*word & BATON_RT_CLOSED) == 0) {
        *word &= BATON_RT_COUNT;
    }
}

void baton_rt_close_locked(uint32_t *word, struct baton_rt_gate *gate, baton_critical_state saved)
{
    *word |= BATON_RT_ATTENTION | BATON_RT_CLOSED;
    baton_rt_hold_locked();
    baton_rt_wake_all_locked(&gate->waiters, BATON_CLOSED, saved);
    baton_rt_attend_locked(gate, saved, word);
    baton_rt_release_locked(saved);
}

void baton_rt_advance_waiter_locked(struct baton_task *task, baton_critical_state saved)
{
    for (;;) {
        baton_rt_breathe(saved);
        struct baton_wait_queue *const queue = task->waits_on;
        struct baton_task *ahead = task->prev;
        if (queue == NULL || queue->first == task || ahead->priority <= task->priority) {
            return;
        }
        baton_rt_list_remove(&queue->first, task);
        baton_rt_list_append(&ahead, task);
        if (queue->first == ahead) {
            queue->first = task;
        }
    }
}

baton_status baton_rt_block(struct baton_wait_queue *queue)
{
    struct baton_task *const self = baton_kernel.running;
    /* A task that belongs at the back of the queue has nobody to pass, and so needs no hold. */
    if (BATON_KERNEL_INLINE && (queue->first == NULL || queue->first->prev->priority <= self->priority)) {
        baton_rt_withdraw_locked(self);
        self->waits_on = queue;
        baton_rt_list_append(&queue->first, self);
        baton_rt_trace(BATON_EVENT_WAIT, self);
        baton_rt_choose_locked(baton_rt_best_locked());
        baton_rt_leave(BATON_PORT_UNMASKED);
        return (baton_status)self->outcome;
    }
    baton_rt_enqueue_locked(self, queue, BATON_PORT_UNMASKED);
    return baton_rt_await_wake(self, BATON_PORT_UNMASKED);
}

void baton_rt_stop_lending_locked(struct baton_task *task)
{
    if (task->lends_to != NULL) {
        baton_rt_unsettle_locked(task->lends_to->owner);
        task->lends_to = NULL;
    }
}

void baton_rt_visit_locked(struct baton_wait_queue *queue, baton_rt_visit_fn *visit, void *context,
                           baton_critical_state saved)
{
    baton_rt_hold_locked();
    /* Under the hold nobody joins the queue or moves in it, so every restart follows a departure. */
    const struct baton_task *passed = NULL;
    for (;;) {
        baton_rt_breathe(saved);
        if (passed != NULL && passed->waits_on != queue) {
            passed = NULL;
        }
        struct baton_task *const waiter = passed == NULL ? queue->first : passed->next;
        if (waiter == NULL || (passed != NULL && waiter == queue->first) || !visit(waiter, context, saved)) {
            break;
        }
        if (waiter->waits_on == queue) {
            passed = waiter;
        }
    }
    baton_rt_release_locked(saved);
}
