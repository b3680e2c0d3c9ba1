#include "lending.h"

#include <baton/rtos/mutex.h>

baton_status baton_rt_mutex_contend(struct baton_rt_mutex *mutex, baton_critical_state saved,
                                    baton_deadline deadline)
{
    const struct baton_task *const owner = mutex->lender.owner;
    if (owner == NULL || owner == BATON_RT_ENDED_OWNER) {
        baton_rt_own_locked(&mutex->lender, baton_kernel.running);
        baton_critical_exit(saved);
        return owner == NULL ? BATON_OK : BATON_ABANDONED;
    }
    baton_rt_check(owner != baton_kernel.running || deadline == BATON_NO_WAIT,
                   "a task locked a mutex that it already holds");
    baton_rt_describe_wait_locked(BATON_WAITS_MUTEX, NULL);
    struct baton_task *const borrower = baton_rt_direct_borrower_locked(&mutex->lender);
    if (borrower != NULL && deadline > baton_kernel.now) {
        const struct baton_task *const self = baton_kernel.running;
        baton_rt_withdraw_locked(borrower);
        baton_rt_lend_directly_locked(&mutex->lender, borrower);
        return baton_rt_await_directly(self, saved, deadline);
    }
    if (!baton_rt_begin_lending_locked(&mutex->lender, saved, deadline)) {
        baton_critical_exit(saved);
        return BATON_TIMEOUT;
    }
    return baton_rt_finish_lending(saved);
}

static void unown_locked(struct baton_lender *lender, baton_critical_state saved)
{
    struct baton_lender **link = &lender->owner->owned;
    while (*link != lender) {
        link = &(*link)->next_owned;
        baton_rt_breathe(saved);
    }
    *link = lender->next_owned;
    baton_rt_unsettle_locked(lender->owner);
    lender->owner = NULL;
}

void baton_rt_mutex_pass_on(struct baton_rt_mutex *mutex, baton_critical_state saved)
{
    struct baton_lender *const lender = &mutex->lender;
    struct baton_task *const heir = lender->waiters.first;
    if (heir == NULL
            ? lender->owner->owned == lender && lender->owner->priority == lender->owner->base_priority
            : baton_rt_try_repay_and_go_on_locked(lender, heir)) {
        baton_rt_disown_latest_locked(lender);
        if (heir != NULL) {
            baton_rt_own_locked(lender, heir);
        }
        baton_rt_leave(saved);
        return;
    }
    baton_rt_hold_locked();
    unown_locked(&mutex->lender, saved);
    baton_rt_breathe(saved);
    baton_rt_hand_over_locked(&mutex->lender, BATON_OK);
    baton_rt_release_locked(saved);
    baton_rt_leave(saved);
}

struct baton_task *baton_rt_mutex_owner(const struct baton_rt_mutex *mutex)
{
    const baton_critical_state saved = baton_rt_enter();
    struct baton_task *const owner = mutex->lender.owner;
    baton_critical_exit(saved);
    return owner == BATON_RT_ENDED_OWNER ? NULL : owner;
}
