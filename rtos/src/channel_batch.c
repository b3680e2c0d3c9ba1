/*
 * The part of a batch that has to wake or wait. Once a batch has woken a better task it holds the scheduler
 * until it ends or must wait, or else that task would take over after every item.
 */
#include <baton/rtos/detail/channel_batch.h>

/* Drops a flag that has outlasted its cause, or the next item would take the general path for nothing. */
BATON_INLINE uint32_t word_locked(struct baton_rt_channel_state *state)
{
    if ((state->fifo.count & ~BATON_RT_COUNT) == BATON_RT_ATTENTION && state->gate.waiters.first == NULL &&
        state->gate.lanes == 0) {
        state->fifo.count &= BATON_RT_COUNT;
    }
    return state->fifo.count;
}

/* A woken task can take over only if it outranks the chosen one. */
static bool hold_for_waiters_locked(const struct baton_rt_channel_state *state, bool held)
{
    const struct baton_task *const first = state->gate.waiters.first;
    if (!held &&
        (state->gate.lanes != 0 || (first != NULL && first->priority < baton_kernel.chosen->priority))) {
        baton_rt_hold_locked();
        return true;
    }
    return held;
}

static void release_if(bool held)
{
    if (held) {
        const baton_critical_state saved = baton_critical_enter();
        baton_rt_release_locked(saved);
        baton_rt_leave(saved);
    }
}

static size_t move_runs(struct baton_channel channel, unsigned char *items, size_t count, bool sends)
{
    channel.word_aligned = ((uintptr_t)items | channel.item_size) % sizeof(uint32_t) == 0;
    return sends ? baton_rt_ring_put_runs(&channel, items, count)
                 : baton_rt_ring_get_runs(&channel, items, count);
}

/* Moves items until they end or the next one would have to wait, and says why it stopped. */
static baton_status move_without_waiting(const struct baton_channel *channel, unsigned char *items,
                                         size_t count, size_t *moved, bool sends)
{
    baton_status status = BATON_OK;
    bool held = false;
    while (status == BATON_OK) {
        unsigned char *next = items + *moved * channel->item_size;
        *moved += move_runs(*channel, next, count - *moved, sends);
        if (*moved == count) {
            break;
        }
        const baton_critical_state saved = baton_critical_enter();
        const uint32_t word = word_locked(channel->state);
        if ((word & ~BATON_RT_ATTENTION) == (sends ? channel->capacity : 0)) {
            status = BATON_TIMEOUT;
        } else {
            held = hold_for_waiters_locked(channel->state, held);
        }
        baton_rt_leave(saved);
        if (status == BATON_OK && (word & BATON_RT_ATTENTION) != 0) {
            next = items + *moved * channel->item_size;
            status = sends ? baton_rt_sized_send(channel, next, BATON_NO_WAIT)
                           : baton_rt_sized_recv(channel, next, BATON_NO_WAIT);
            *moved += status == BATON_OK ? 1 : 0;
        }
    }
    release_if(held);
    return status;
}

baton_status baton_rt_ring_send_rest(const struct baton_channel *channel, const void *items, size_t count,
                                     size_t *moved, baton_deadline deadline)
{
    for (;;) {
        /* A sender's items are only ever read. */
        baton_status status =
            move_without_waiting(channel, (unsigned char *)(uintptr_t)items, count, moved, true);
        if (status != BATON_TIMEOUT || deadline == BATON_NO_WAIT) {
            return status;
        }
        status = baton_rt_sized_send(channel, (const unsigned char *)items + *moved * channel->item_size,
                                     deadline);
        if (status != BATON_OK || ++*moved == count) {
            return status;
        }
    }
}

baton_status baton_rt_ring_recv_rest(const struct baton_channel *channel, void *items, size_t most,
                                     size_t *moved, baton_deadline deadline)
{
    (void)move_without_waiting(channel, items, most, moved, false);
    if (*moved != 0) {
        return BATON_OK;
    }
    const baton_status status = baton_rt_sized_recv(channel, items, deadline);
    if (status == BATON_OK) {
        *moved = 1;
        (void)move_without_waiting(channel, items, most, moved, false);
    }
    return status;
}
