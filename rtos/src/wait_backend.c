/* <baton/wait.h> on the kernel, so that the library's own blocking code runs in tasks. Handlers may wake. */
#include <baton/rtos/task.h>
#include <baton/wait.h>

static struct baton_wait_queue sleepers;

struct wake {
    const baton_atomic_u32 *word;
    bool all;
};

baton_status baton_sleep_while(const baton_atomic_u32 *word, uint32_t expected, baton_deadline deadline)
{
    const baton_critical_state saved = baton_rt_enter_to_wait(deadline);
    /* Relaxed: a waker changes the word before it enters the critical section. */
    if (baton_load(word, BATON_RELAXED) != expected) {
        baton_critical_exit(saved);
        return BATON_OK;
    }
    struct wake request = {.word = word};
    return baton_rt_wait(&sleepers, BATON_WAITS_WORD, &request, deadline, saved);
}

static bool wake_if_matching_locked(struct baton_task *waiter, void *context, baton_critical_state saved)
{
    const struct wake *const wake = context;
    const struct wake *const request = waiter->wait_data;
    (void)saved;
    if (request->word != wake->word) {
        return true;
    }
    baton_rt_wake_locked(waiter, BATON_OK);
    return wake->all;
}

static void wake_sleepers(struct wake wake)
{
    const baton_critical_state saved = baton_rt_enter();
    struct baton_task *const first = sleepers.first;
    if (first != NULL && ((const struct wake *)first->wait_data)->word == wake.word &&
        (!wake.all || first->next == first)) {
        baton_rt_wake_first_locked(&sleepers, first);
    } else if (first != NULL) {
        baton_rt_visit_locked(&sleepers, wake_if_matching_locked, &wake, saved);
    }
    baton_rt_leave(saved);
}

void baton_wake_one(const baton_atomic_u32 *word)
{
    wake_sleepers((struct wake){.word = word, .all = false});
}

void baton_wake_all(const baton_atomic_u32 *word)
{
    wake_sleepers((struct wake){.word = word, .all = true});
}

void baton_yield(void)
{
    baton_task_yield();
}

bool baton_spinning_can_pay(void)
{
    return false;
}

/* On one core, program order is all that a fence has to keep. */
bool baton_heavy_fence_available(void)
{
    return true;
}

void baton_heavy_fence(void)
{
    baton_compiler_fence();
}
