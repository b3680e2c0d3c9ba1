/* The kernel's objects as choices of baton_select, which is the library's own. */
#include "optional.h"

#include <baton/rtos/channel_backend.h>
#include <baton/rtos/flags.h>
#include <baton/rtos/semaphore.h>

void baton_rt_wake_selects_locked(struct baton_rt_gate *gate, baton_critical_state saved)
{
    const uint32_t lanes = gate->lanes;
    gate->lanes = 0;
    /* The hold lets the best of them run first, whichever lane it is in. */
    baton_rt_hold_locked();
    baton_rt_leave(saved);
    baton_select_wake(lanes);
    (void)baton_critical_enter();
    baton_rt_release_locked(saved);
}

/* Ends the critical section of a poll. */
static bool answer(bool ready, uint32_t *word, struct baton_rt_gate *gate,
                   const struct baton_watcher *watcher, baton_critical_state saved)
{
    ready = ready || (*word & BATON_RT_CLOSED) != 0;
    if (!ready && watcher != NULL) {
        gate->lanes |= watcher->lanes;
        *word |= BATON_RT_ATTENTION;
    }
    baton_critical_exit(saved);
    return ready;
}

bool baton_channel_poll_send(const struct baton_channel *channel, const struct baton_watcher *watcher)
{
    struct baton_rt_channel_state *const state = channel->state;
    const baton_critical_state saved = baton_rt_enter();
    const bool full = baton_rt_is_slotted(channel)
                          ? baton_rt_slots_exhausted_locked(channel)
                          : (state->fifo.count & BATON_RT_COUNT) == channel->capacity;
    return answer(!full, &state->fifo.count, &state->gate, watcher, saved);
}

bool baton_channel_poll_recv(const struct baton_channel *channel, const struct baton_watcher *watcher)
{
    struct baton_rt_channel_state *const state = channel->state;
    const baton_critical_state saved = baton_rt_enter();
    return answer((state->fifo.count & BATON_RT_COUNT) != 0, &state->fifo.count, &state->gate, watcher,
                  saved);
}

static bool poll_semaphore(const struct baton_choice *choice, const struct baton_watcher *watcher)
{
    struct baton_rt_semaphore *const semaphore = choice->object;
    const baton_critical_state saved = baton_rt_enter();
    return answer((semaphore->word & BATON_RT_COUNT) != 0, &semaphore->word, &semaphore->gate, watcher,
                  saved);
}

struct baton_choice baton_rt_semaphore_can_take(struct baton_rt_semaphore *semaphore)
{
    return baton_choice_of(poll_semaphore, semaphore, 1);
}

static bool poll_flags(const struct baton_choice *choice, const struct baton_watcher *watcher)
{
    struct baton_rt_flags *const flags = choice->object;
    const baton_critical_state saved = baton_rt_enter();
    return answer((flags->bits & choice->amount) != 0, &flags->word, &flags->gate, watcher, saved);
}

struct baton_choice baton_rt_flags_any(struct baton_rt_flags *flags, uint32_t mask)
{
    return baton_choice_of(poll_flags, flags, mask);
}
