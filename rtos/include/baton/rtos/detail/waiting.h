/*
 * Waiting and waking. A waker finishes the waiter's call for it: it copies the message or hands over the unit
 * or the mutex, so a woken task never has to compete for what it was woken for.
 */
#ifndef BATON_RTOS_DETAIL_WAITING_H
#define BATON_RTOS_DETAIL_WAITING_H

#include <baton/rtos/detail/ready.h>

BATON_BEGIN_C

/*
 * A channel or semaphore keeps these flags above its count, so that one comparison rules out all of them,
 * and "full" or "empty" too. ATTENTION is set once it is closed, and whenever tasks wait or a select
 * watches; it may outlast its cause. It has two bits so that taking one from a flagged word always leaves it
 * negative.
 */
#define BATON_RT_ATTENTION UINT32_C(0xC0000000)
#define BATON_RT_CLOSED UINT32_C(0x20000000)
#define BATON_RT_COUNT UINT32_C(0x1FFFFFFF)

/* Whether the word has no flag and a count above 0. */
BATON_INLINE bool baton_rt_plainly_available(uint32_t word)
{
    return (int32_t)(word - 1U) >= 0;
}

/* Drops ATTENTION if nothing needs it, and wakes the selects that watch. May breathe. */
void baton_rt_attend_locked(struct baton_rt_gate *gate, baton_critical_state saved, uint32_t *word);

BATON_INLINE void baton_rt_changed_locked(uint32_t *word, struct baton_rt_gate *gate,
                                          baton_critical_state saved)
{
    if (BATON_UNLIKELY((int32_t)*word < 0)) {
        baton_rt_attend_locked(gate, saved, word);
    }
}

/* Sets BATON_RT_CLOSED and wakes the waiters and the selects. No task runs until that is done. */
void baton_rt_close_locked(uint32_t *word, struct baton_rt_gate *gate, baton_critical_state saved);

void baton_rt_wake_locked(struct baton_task *task, baton_status outcome);

/* Ends the task's wait, if any, as its deadline would. May breathe. */
void baton_rt_time_out_locked(struct baton_task *task, baton_critical_state saved);

/* Breathes between tasks. */
void baton_rt_wake_all_locked(struct baton_wait_queue *queue, baton_status outcome,
                              baton_critical_state saved);

/* Takes back whatever priority a waiter lends, because it is leaving its queue. Needs a hold. */
void baton_rt_stop_lending_locked(struct baton_task *task);

/*
 * Shows each waiter to `visit`, best first, until it returns false. `visit` may wake that waiter and may
 * breathe; it sees a waiter again if a handler disturbs the queue.
 */
typedef bool baton_rt_visit_fn(struct baton_task *waiter, void *context, baton_critical_state saved);
void baton_rt_visit_locked(struct baton_wait_queue *queue, baton_rt_visit_fn *visit, void *context,
                           baton_critical_state saved);

/* Moves a waiter ahead of those with a lower priority, one breath each. Needs a hold. */
void baton_rt_advance_waiter_locked(struct baton_task *task, baton_critical_state saved);

/* The general ways to wait. They unmask, and return when the task has been woken. */
baton_status baton_rt_block(struct baton_wait_queue *queue);
baton_status baton_rt_block_until(struct baton_wait_queue *queue, baton_deadline deadline);

/* Whether `first` is a queue's only waiter and simply preempts the chosen task. */
BATON_INLINE bool baton_rt_preempts_locked(const struct baton_task *first)
{
    return BATON_KERNEL_INLINE && first->next == first && first->rank < baton_kernel.chosen->bar;
}

/* Wakes a task for which that holds. Its level is above every ready task's, so its list is empty. */
BATON_INLINE void baton_rt_preempt_locked(struct baton_wait_queue *queue, struct baton_task *first)
{
    *(struct baton_task **)first->rank = first;
    baton_rt_mark_level_locked(first);
    queue->first = NULL;
    first->waits_on = NULL;
    first->outcome = BATON_OK;
    baton_rt_trace(BATON_EVENT_WAKE, first);
    baton_rt_choose_locked(first);
}

BATON_INLINE void baton_rt_wake_first_locked(struct baton_wait_queue *queue, struct baton_task *first)
{
    if (BATON_LIKELY(baton_rt_preempts_locked(first))) {
        baton_rt_preempt_locked(queue, first);
    } else {
        baton_rt_wake_locked(first, BATON_OK);
    }
}

/* baton_rt_block, inline for a task that is alone at its level and will be alone in the queue. */
BATON_INLINE baton_status baton_rt_block_inline(struct baton_wait_queue *queue)
{
    struct baton_task *const self = baton_kernel.running;
    if (BATON_UNLIKELY(self->next != self || queue->first != NULL) || !BATON_KERNEL_INLINE) {
        return baton_rt_block(queue);
    }
    queue->first = self;
    self->waits_on = queue;
    baton_rt_trace(BATON_EVENT_WAIT, self);
    baton_rt_unmark_level_locked(self);
    baton_rt_choose_locked(baton_rt_best_locked());
    baton_rt_leave(BATON_PORT_UNMASKED);
    return (baton_status)self->outcome;
}

BATON_INLINE void baton_rt_describe_wait_locked(enum baton_wait_kind kind, void *data)
{
    if (BATON_KERNEL_WAIT_KINDS) {
        baton_kernel.running->wait_kind = (uint8_t)kind;
    }
    if (!__builtin_constant_p(data == NULL) || data != NULL) {
        baton_kernel.running->wait_data = data;
    }
}

/*
 * Ends the critical section of a call that cannot finish yet. A program whose deadlines are all constant
 * BATON_FOREVER or BATON_NO_WAIT never names baton_rt_block_until, and so links no timer wheel.
 */
BATON_INLINE baton_status baton_rt_wait(struct baton_wait_queue *queue, enum baton_wait_kind kind, void *data,
                                        baton_deadline deadline, baton_critical_state saved)
{
    if (deadline == BATON_NO_WAIT) {
        baton_critical_exit(saved);
        return BATON_TIMEOUT;
    }
    baton_rt_describe_wait_locked(kind, data);
    if (__builtin_constant_p(deadline) && deadline == BATON_FOREVER) {
        return baton_rt_block_inline(queue);
    }
    return baton_rt_block_until(queue, deadline);
}

BATON_END_C

#endif
