/*
 * A mutex with priority inheritance. An all-zero one is free. Only tasks may use it, and it does not recurse.
 *
 * A task always runs at the best of its own priority and those of the first waiters on all that it holds,
 * through chains of any length. That stays true as waiters come, time out, are deleted or change priority,
 * and in whatever order mutexes are unlocked. Interrupts are let in at each link of a chain.
 */
#ifndef BATON_RTOS_MUTEX_H
#define BATON_RTOS_MUTEX_H

#include <baton/rtos/detail/waiting.h>

BATON_BEGIN_C

struct baton_rt_mutex {
    struct baton_lender lender;
};

/* The idle task can hold nothing, so it stands for a holder that has ended. */
#define BATON_RT_ENDED_OWNER (&baton_idle_task)

/* NULL if it is free. */
struct baton_task *baton_rt_mutex_owner(const struct baton_rt_mutex *mutex);

/* The general paths. They end the critical section. */
baton_status baton_rt_mutex_contend(struct baton_rt_mutex *mutex, baton_critical_state saved,
                                    baton_deadline deadline);
void baton_rt_mutex_pass_on(struct baton_rt_mutex *mutex, baton_critical_state saved);

BATON_INLINE void baton_rt_own_locked(struct baton_lender *lender, struct baton_task *owner)
{
    lender->owner = owner;
    lender->next_owned = owner->owned;
    owner->owned = lender;
}

/* For what its owner came to own last. */
BATON_INLINE void baton_rt_disown_latest_locked(struct baton_lender *lender)
{
    lender->owner->owned = lender->next_owned;
    lender->owner = NULL;
}

/*
 * The caller holds the mutex after BATON_OK, and also after BATON_ABANDONED, which says that the last holder
 * ended without unlocking and may have left the guarded data half changed. Only one taker is told.
 */
BATON_INLINE BATON_MUST_CHECK baton_status baton_rt_mutex_lock(struct baton_rt_mutex *mutex,
                                                               baton_deadline deadline)
{
    baton_rt_check_task();
    const baton_critical_state saved = baton_rt_enter_to_wait(deadline);
    if (BATON_KERNEL_INLINE && BATON_LIKELY(mutex->lender.owner == NULL)) {
        baton_rt_own_locked(&mutex->lender, baton_kernel.running);
        baton_critical_exit(saved);
        return BATON_OK;
    }
    return baton_rt_mutex_contend(mutex, saved, deadline);
}

BATON_INLINE void baton_rt_mutex_unlock(struct baton_rt_mutex *mutex)
{
    baton_rt_check_task();
    const baton_critical_state saved = baton_critical_enter();
    struct baton_lender *const lender = &mutex->lender;
    baton_rt_check(lender->owner != NULL && lender->owner != BATON_RT_ENDED_OWNER,
                   "unlocked a mutex that is not locked");
    baton_rt_check(lender->owner == baton_kernel.running, "unlocked a mutex that another task holds");
    if (BATON_LIKELY(lender->waiters.first == NULL && lender->owner->owned == lender) &&
        BATON_KERNEL_INLINE) {
        baton_rt_disown_latest_locked(lender);
        baton_critical_exit(saved);
        return;
    }
    baton_rt_mutex_pass_on(mutex, saved);
}

BATON_END_C

#endif
