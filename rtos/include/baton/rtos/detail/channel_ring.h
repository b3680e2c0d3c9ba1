/*
 * A channel whose items are small enough to copy with interrupts masked: the one-core ring and one queue of
 * waiters. They are receivers if the ring is empty, and senders if it is full.
 */
#ifndef BATON_RTOS_DETAIL_CHANNEL_RING_H
#define BATON_RTOS_DETAIL_CHANNEL_RING_H

#include <baton/detail/stats.h>
#include <baton/rtos/detail/copy.h>
#include <baton/rtos/detail/waiting.h>

BATON_BEGIN_C

/* The items follow it in memory. */
struct baton_rt_channel_state {
    struct baton_fifo fifo; /* its count also holds the BATON_RT_ flags */
    struct baton_rt_gate gate;
    BATON_STATS_MEMBER
};

/* After the count has grown, still in the critical section. */
#define BATON_RT_NOTE_LEVEL(state) BATON_STATS_LEVEL(state, (state)->fifo.count &BATON_RT_COUNT, false)

/* Where a channel is. It never changes and may be copied. For a typed channel it is a constant. */
struct baton_channel {
    struct baton_rt_channel_state *state;
    uint32_t item_size;
    uint32_t capacity;
    uint8_t ring_item_size; /* 0 if it is the other sort, that of detail/channel_slots.h */
    bool word_aligned;      /* the item's type promises it */
};

BATON_INLINE bool baton_rt_is_slotted(const struct baton_channel *channel)
{
    return channel->ring_item_size == 0;
}

/* A transfer is an item's size and these, so that a typed call describes itself in one immediate. */
enum { BATON_RT_ITEM_SIZE = 0x3F, BATON_RT_SENDS = 0x40, BATON_RT_WAITS = 0x80, BATON_RT_URGENTLY = 0x100 };

/*
 * The general path of a send or receive. If it returns BATON_TIMEOUT for a call that waits, it has stayed in
 * the critical section and prepared the wait, which the caller must begin.
 */
baton_status baton_rt_ring_transfer(struct baton_rt_channel_state *state, void *item, uint32_t capacity,
                                    uint32_t transfer);

/* One copy of the inline code, for any channel that is sized at run time. */
baton_status baton_rt_sized_send(const struct baton_channel *channel, const void *item,
                                 baton_deadline deadline);
baton_status baton_rt_sized_recv(const struct baton_channel *channel, void *item, baton_deadline deadline);

BATON_INLINE unsigned char *baton_rt_ring_slot(const struct baton_channel *channel, uint32_t index)
{
    void *const state = channel->word_aligned ? channel->state : __builtin_assume_aligned(channel->state, 4);
    return (unsigned char *)state + sizeof *channel->state + (size_t)index * channel->item_size;
}

/* Out-of-line code gets a copy of the view. Were its own address taken, a typed channel's would stop being a
 * constant. */
BATON_INLINE const struct baton_channel *baton_rt_in_memory(const struct baton_channel *channel,
                                                            struct baton_channel *copy)
{
    *copy = *channel;
    return copy;
}

BATON_INLINE void baton_rt_ring_copy(const struct baton_channel *channel, void *to, const void *from)
{
    baton_rt_copy_item(to, from, channel->item_size, channel->word_aligned);
}

/* Sends, and ends the critical section, if the channel has room and nobody else needs to hear of it. */
BATON_INLINE bool baton_rt_ring_send_plainly(const struct baton_channel *channel, const void *item,
                                             baton_critical_state saved)
{
    struct baton_rt_channel_state *const state = channel->state;
    struct baton_fifo fifo = state->fifo;
    if (BATON_UNLIKELY(fifo.count >= channel->capacity)) {
        if (BATON_UNLIKELY(fifo.count != BATON_RT_ATTENTION)) {
            return false;
        }
        struct baton_task *const receiver = state->gate.waiters.first;
        if (BATON_LIKELY(receiver != NULL)) {
            baton_rt_ring_copy(channel, receiver->wait_data, item);
            baton_rt_wake_first_locked(&state->gate.waiters, receiver);
            baton_rt_leave(saved);
            return true;
        }
        if (state->gate.lanes != 0) {
            return false;
        }
        fifo.count = 0;
    }
    baton_rt_ring_copy(channel, baton_rt_ring_slot(channel, baton_fifo_push_locked(&fifo, channel->capacity)),
                       item);
    state->fifo.count = fifo.count;
    BATON_RT_NOTE_LEVEL(state);
    baton_critical_exit(saved);
    return true;
}

/* Whether a channel is typed, and its calls have their common case inline. */
BATON_INLINE bool baton_rt_is_inline(const struct baton_channel *channel)
{
    return BATON_KERNEL_INLINE && __builtin_constant_p(channel->item_size);
}

BATON_INLINE baton_status baton_rt_ring_generally(const struct baton_channel *channel, void *item,
                                                  uint32_t transfer, baton_deadline deadline)
{
    transfer |= channel->item_size | (deadline != BATON_NO_WAIT ? (uint32_t)BATON_RT_WAITS : 0U);
    const baton_status status = baton_rt_ring_transfer(channel->state, item, channel->capacity, transfer);
    if (status != BATON_TIMEOUT || deadline == BATON_NO_WAIT) {
        return status;
    }
    if (__builtin_constant_p(deadline) && deadline == BATON_FOREVER) {
        return baton_rt_block(&channel->state->gate.waiters);
    }
    return baton_rt_block_until(&channel->state->gate.waiters, deadline);
}

BATON_INLINE baton_status baton_rt_ring_send(const struct baton_channel *channel, const void *item,
                                             bool urgent, baton_deadline deadline)
{
    if (BATON_KERNEL_INLINE && !urgent) {
        const baton_critical_state saved = baton_rt_enter_to_wait(deadline);
        if (BATON_LIKELY(baton_rt_ring_send_plainly(channel, item, saved))) {
            return BATON_OK;
        }
        baton_critical_exit(saved);
    }
    /* A sender's item is only ever read. */
    return baton_rt_ring_generally(channel, (void *)(uintptr_t)item,
                                   urgent ? BATON_RT_SENDS | BATON_RT_URGENTLY : BATON_RT_SENDS, deadline);
}

BATON_INLINE baton_status baton_rt_ring_recv(const struct baton_channel *channel, void *item,
                                             baton_deadline deadline)
{
    if (BATON_KERNEL_INLINE) {
        struct baton_rt_channel_state *const state = channel->state;
        const baton_critical_state saved = baton_rt_enter_to_wait(deadline);
        struct baton_fifo fifo = state->fifo;
        if (BATON_LIKELY(baton_rt_plainly_available(fifo.count))) {
            const uint32_t oldest = baton_fifo_pop_locked(&fifo, channel->capacity);
            state->fifo = fifo;
            baton_rt_ring_copy(channel, item, baton_rt_ring_slot(channel, oldest));
            baton_critical_exit(saved);
            return BATON_OK;
        }
        /* A receiver that keeps up finds the flag still set from its last wait. */
        if (BATON_LIKELY(fifo.count == BATON_RT_ATTENTION) || fifo.count == 0) {
            if (fifo.count != BATON_RT_ATTENTION && deadline != BATON_NO_WAIT) {
                state->fifo.count = BATON_RT_ATTENTION;
            }
            return baton_rt_wait(&state->gate.waiters, BATON_WAITS_TO_RECEIVE, item, deadline, saved);
        }
        baton_critical_exit(saved);
    }
    return baton_rt_ring_generally(channel, item, 0, deadline);
}

BATON_END_C

#endif
