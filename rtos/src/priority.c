/* Priorities that change: by request, by inheritance, and by a ceiling. */
#include "lending.h"
#include "optional.h"

#include <baton/rtos/mutex.h>

static baton_level deserved_level(const struct baton_task *task)
{
    return task->shielded && task->ceiling < task->priority ? task->ceiling : task->priority;
}

BATON_INLINE void set_level_locked(struct baton_task *task, baton_level level)
{
    baton_rt_set_level(task, level);
    if (task->ceiling != BATON_NO_LEVEL || task->suspended) {
        task->rank = UINTPTR_MAX;
        task->bar = BATON_RT_BARRED;
    }
    if (baton_kernel.holds != 0 && task == baton_kernel.chosen) {
        task->bar = BATON_RT_BARRED;
    }
}

void baton_rt_refresh_locked(struct baton_task *task)
{
    set_level_locked(task, deserved_level(task));
}

/* For the last task of a ready list. An equal never preempts, so the running task keeps the very front. */
static void move_to_front_locked(struct baton_task **list, struct baton_task *task)
{
    if (*list == task || *list != baton_kernel.running) {
        *list = task;
        return;
    }
    baton_rt_list_remove(list, task);
    struct baton_task *successor = (*list)->next;
    baton_rt_list_append(&successor, task);
}

void baton_rt_relevel_locked(struct baton_task *task)
{
    const baton_level old_level = task->level;
    const baton_level new_level = deserved_level(task);
    const bool moves = new_level != old_level && baton_rt_is_ready(task);

    if (moves) {
        baton_rt_withdraw_locked(task);
    }
    set_level_locked(task, new_level);
    if (moves) {
        baton_rt_append_ready_locked(task);
        if (new_level > old_level || task->shielded) {
            move_to_front_locked(&baton_rt_ready[new_level], task);
        }
    }
}

/* Moves a waiter behind those with its new, lower priority or a higher one. */
static void retreat_waiter_locked(struct baton_task *task, baton_critical_state saved)
{
    for (;;) {
        baton_rt_breathe(saved);
        struct baton_wait_queue *const queue = task->waits_on;
        struct baton_task *const behind = task->next;
        if (queue == NULL || behind == queue->first || behind->priority > task->priority) {
            return;
        }
        baton_rt_list_remove(&queue->first, task);
        struct baton_task *successor = behind->next;
        baton_rt_list_append(&successor, task);
    }
}

/* If a handler changes an input during a breath, it also marks the task again. */
static baton_level deserved_priority_locked(const struct baton_task *task, baton_critical_state saved)
{
    baton_level best = task->base_priority;
    for (const struct baton_lender *lender = task->owned; lender != NULL; lender = lender->next_owned) {
        const struct baton_task *const first = lender->waiters.first;
        if (first != NULL && first->priority < best) {
            best = first->priority;
        }
        baton_rt_breathe(saved);
    }
    return best;
}

void baton_rt_settle_locked(baton_critical_state saved)
{
    while (baton_kernel.unsettled != NULL) {
        struct baton_task *const task = baton_kernel.unsettled;
        baton_kernel.unsettled = task->next_unsettled;
        task->unsettled = false;

        const baton_level old_priority = task->priority;
        const baton_level new_priority = deserved_priority_locked(task, saved);
        if (new_priority != old_priority) {
            task->priority = new_priority;
            baton_rt_trace(BATON_EVENT_PRIORITY, task);
            baton_rt_relevel_locked(task);
            if (new_priority < old_priority) {
                baton_rt_advance_waiter_locked(task, saved);
            } else {
                retreat_waiter_locked(task, saved);
            }
            if (task->lends_to != NULL) {
                baton_rt_unsettle_locked(task->lends_to->owner);
            }
        }
        baton_rt_breathe(saved);
    }
}

void baton_task_set_priority(struct baton_task *task, unsigned priority)
{
    if (priority >= BATON_KERNEL_PRIORITIES) {
        baton_fatal("a priority must be below BATON_KERNEL_PRIORITIES");
    }
    baton_rt_check(task != &baton_idle_task, "changed the idle task's priority");
    const baton_critical_state saved = baton_rt_enter();
    if (task->alive) {
        baton_rt_hold_locked();
        task->base_priority = (baton_level)priority;
        baton_rt_unsettle_locked(task);
        baton_rt_release_locked(saved);
    }
    baton_rt_leave(saved);
}

/* The rest is here so that mutexes and services each link all of it, and the settling too. */
bool baton_rt_begin_lending_locked(struct baton_lender *lender, baton_critical_state saved,
                                   baton_deadline deadline)
{
    if (!baton_rt_arm_timeout_locked(deadline)) {
        return false;
    }
    baton_kernel.running->lends_to = lender;
    baton_rt_enqueue_locked(baton_kernel.running, &lender->waiters, saved);
    baton_rt_unsettle_locked(lender->owner);
    return true;
}

baton_status baton_rt_finish_lending(baton_critical_state saved)
{
    const baton_status status = baton_rt_await_wake(baton_kernel.running, saved);
    baton_rt_disarm_timeout();
    return status;
}

baton_status baton_rt_limit_lending(baton_critical_state saved, baton_deadline deadline)
{
    if (!baton_rt_arm_timeout_locked(deadline)) {
        baton_rt_time_out_locked(baton_kernel.running, saved);
    }
    return baton_rt_finish_lending(saved);
}

void baton_rt_hand_over_locked(struct baton_lender *lender, baton_status outcome)
{
    struct baton_task *const heir = lender->waiters.first;
    if (heir == NULL) {
        lender->owner = outcome == BATON_ABANDONED ? BATON_RT_ENDED_OWNER : NULL;
        return;
    }
    heir->lends_to = NULL;
    baton_rt_own_locked(lender, heir);
    baton_rt_wake_locked(heir, outcome);
}

void baton_rt_disown_locked(struct baton_task *task, baton_critical_state saved)
{
    while (task->owned != NULL) {
        struct baton_lender *const lender = task->owned;
        task->owned = lender->next_owned;
        lender->owner = NULL;
        if (lender->abandon_locked != NULL) {
            lender->abandon_locked(lender, saved);
        } else {
            baton_rt_hand_over_locked(lender, BATON_ABANDONED);
        }
        baton_rt_breathe(saved);
    }
}
