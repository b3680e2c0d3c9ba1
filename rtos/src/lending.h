/*
 * Lending a priority, and taking it back, in one step. Where one task waits for one other and nothing else is
 * at that level, the two simply change places, which leaves all as the settling in priority.c would.
 */
#ifndef BATON_RTOS_LENDING_H
#define BATON_RTOS_LENDING_H

#include "internal.h"

/* baton_rt_finish_lending, for a wait that has begun without its timeout. */
baton_status baton_rt_limit_lending(baton_critical_state saved, baton_deadline deadline);

/* Whether `other` could take the running task's place. Neither has a ceiling or is suspended. */
BATON_INLINE bool baton_rt_can_replace_locked(const struct baton_task *self, const struct baton_task *other)
{
    return self == baton_kernel.chosen && self->next == self && self->rank <= other->rank &&
           other->rank != UINTPTR_MAX;
}

/* `other` is in no list, and has the running task's level. Afterwards that task is in none. */
BATON_INLINE void baton_rt_replace_locked(const struct baton_task *self, struct baton_task *other)
{
    *(struct baton_task **)self->rank = other;
    baton_rt_choose_locked(other);
}

/* The owner, if it is ready and the running task would be its only waiter. Else NULL. */
BATON_INLINE struct baton_task *baton_rt_direct_borrower_locked(const struct baton_lender *lender)
{
    struct baton_task *const owner = lender->owner;
    const struct baton_task *const self = baton_kernel.running;
    return owner != NULL && owner != self && lender->waiters.first == NULL && owner->waits_on == NULL &&
                   baton_rt_can_replace_locked(self, owner)
               ? owner
               : NULL;
}

/* Has the running task wait for the owner, which the caller has taken out of its list. */
BATON_INLINE void baton_rt_lend_directly_locked(struct baton_lender *lender, struct baton_task *owner)
{
    struct baton_task *const self = baton_kernel.running;
    lender->waiters.first = self;
    self->waits_on = &lender->waiters;
    self->lends_to = lender;
    baton_rt_trace(BATON_EVENT_WAIT, self);
    if (owner->rank != self->rank) {
        owner->priority = self->priority;
        owner->level = self->priority;
        owner->level_bit = self->level_bit;
        owner->rank = self->rank;
        owner->bar = self->rank;
        baton_rt_trace(BATON_EVENT_PRIORITY, owner);
    }
    baton_rt_replace_locked(self, owner);
}

/* Ends the critical section of a task that has changed places, and returns when it has been woken. */
BATON_INLINE baton_status baton_rt_await_directly(const struct baton_task *self, baton_critical_state saved,
                                                  baton_deadline deadline)
{
    if (deadline != BATON_FOREVER) {
        baton_rt_hold_locked();
        baton_rt_breathe(saved);
        return baton_rt_limit_lending(saved, deadline);
    }
    baton_rt_leave(saved);
    return (baton_status)self->outcome;
}

/* Whether the running task owns nothing else, and has its priority from `waiter`, the only one. */
BATON_INLINE bool baton_rt_can_repay_directly_locked(const struct baton_lender *lender,
                                                     const struct baton_task *waiter)
{
    const struct baton_task *const self = baton_kernel.running;
    return lender->waiters.first == waiter && waiter->next == waiter && self->owned == lender &&
           lender->next_owned == NULL && self->rank == waiter->rank &&
           baton_rt_can_replace_locked(self, waiter);
}

/* Wakes that waiter. The running task is left at its base priority and in no list. */
BATON_INLINE void baton_rt_repay_directly_locked(struct baton_lender *lender, struct baton_task *waiter)
{
    struct baton_task *const self = baton_kernel.running;
    lender->waiters.first = NULL;
    waiter->waits_on = NULL;
    waiter->outcome = BATON_OK;
    waiter->lends_to = NULL;
    baton_rt_trace(BATON_EVENT_WAKE, waiter);
    baton_rt_replace_locked(self, waiter);
    if (self->priority != self->base_priority) {
        self->priority = self->base_priority;
        baton_rt_set_level(self, self->priority);
        baton_rt_trace(BATON_EVENT_PRIORITY, self);
    }
}

/* The same for a task that goes on, first at its own level. False, changing nothing, if it cannot be done. */
BATON_INLINE bool baton_rt_try_repay_and_go_on_locked(struct baton_lender *lender, struct baton_task *waiter)
{
    struct baton_task *const self = baton_kernel.running;
    if (self->priority == self->base_priority || !baton_rt_can_repay_directly_locked(lender, waiter)) {
        return false;
    }
    baton_rt_repay_directly_locked(lender, waiter);
    baton_rt_append_ready_locked(self);
    baton_rt_ready[self->level] = self;
    return true;
}

#endif
