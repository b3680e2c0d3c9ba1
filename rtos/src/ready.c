#include "internal.h"
#include "optional.h"

/* Kept under its name for the ports' assembly. */
__attribute__((used)) struct baton_kernel_state baton_kernel;
struct baton_ready_lists baton_rt_lists;

void baton_rt_list_append(struct baton_task **first, struct baton_task *task)
{
    struct baton_task *const head = *first;
    if (head == NULL) {
        *first = task;
        return;
    }
    task->next = head;
    task->prev = head->prev;
    head->prev->next = task;
    head->prev = task;
}

void baton_rt_list_remove(struct baton_task **first, struct baton_task *task)
{
    struct baton_task *const next = task->next;
    if (*first == task) {
        *first = next == task ? NULL : next;
    }
    next->prev = task->prev;
    task->prev->next = next;
    task->next = task;
    task->prev = task;
}

void baton_rt_admit_locked(struct baton_task *task)
{
    if (task->shielded) {
        baton_rt_unshield_locked(task);
    }
    baton_rt_append_ready_locked(task);
}

void baton_rt_withdraw_locked(struct baton_task *task)
{
    if (task->next == task) {
        baton_rt_unmark_level_locked(task);
    } else {
        baton_rt_list_remove(&baton_rt_ready[task->level], task);
    }
}

void baton_rt_elect_locked(void)
{
    struct baton_task *const chosen = baton_kernel.chosen;
    if (baton_kernel.holds != 0 || chosen == NULL) {
        return;
    }
    /* A ceiling matters only once somebody could preempt, so it is applied here and costs a switch nothing.
     */
    if (chosen->ceiling != BATON_NO_LEVEL) {
        baton_rt_shield_locked(chosen);
    }
    struct baton_task *const best = baton_rt_best_locked();
    if (best != chosen) {
        baton_rt_choose_locked(best);
    }
}

void baton_rt_hold_locked(void)
{
    /* A task with a switch pending must not lose the processor at its first breath. The release asks again.
     */
    if (!baton_port_in_interrupt()) {
        baton_kernel.chosen = baton_kernel.running;
    }
    if (baton_kernel.chosen != NULL) {
        baton_kernel.chosen->bar = BATON_RT_BARRED;
    }
    baton_kernel.holds++;
}

void baton_rt_release_locked(baton_critical_state saved)
{
    baton_rt_breathe(saved);
    /* A handler that interrupts the settling only adds to the list, so there is never a second settler. */
    if (baton_kernel.holds == 1 && baton_kernel.unsettled != NULL) {
        baton_rt_settle_locked(saved);
    }
    baton_kernel.holds--;
    struct baton_task *const chosen = baton_kernel.chosen;
    if (baton_kernel.holds == 0 && chosen != NULL) {
        chosen->bar = chosen->rank == UINTPTR_MAX ? BATON_RT_BARRED : chosen->rank;
        baton_rt_elect_locked();
    }
}
