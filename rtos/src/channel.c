/* What both sorts of channel share, and channels that are sized at run time. */
#include <baton/rtos/channel_backend.h>

#include <string.h>

#define STATE_ALIGN BATON_ALIGNOF(struct baton_rt_channel_state)

static size_t bytes_for(bool ordered, size_t item_size, size_t capacity)
{
    if (!BATON_RING_FITS(item_size, capacity)) {
        return 0;
    }
    return STATE_ALIGN - 1 + sizeof(struct baton_rt_channel_state) +
           BATON_RT_STORAGE_BYTES(BATON_RT_SLOTTED(ordered, item_size), item_size, capacity);
}

size_t baton_channel_bytes(enum baton_ring_kind kind, size_t item_size, size_t capacity)
{
    const bool known = kind == BATON_RING_SPSC || kind == BATON_RING_MPSC || kind == BATON_RING_MPMC;
    return known ? bytes_for(false, item_size, capacity) : 0;
}

size_t baton_priority_channel_bytes(size_t item_size, size_t capacity)
{
    return bytes_for(true, item_size, capacity);
}

static baton_status init(struct baton_channel *channel, bool ordered, void *memory, size_t bytes,
                         size_t item_size, size_t capacity)
{
    const size_t needed = bytes_for(ordered, item_size, capacity);
    if (memory == NULL || needed == 0 || needed > bytes) {
        return BATON_INVALID;
    }
    memset(memory, 0, needed);
    *channel = (struct baton_channel){
        .state = (void *)((unsigned char *)memory + -(uintptr_t)memory % STATE_ALIGN),
        .item_size = (uint32_t)item_size,
        .capacity = (uint32_t)capacity,
        .ring_item_size = BATON_RT_RING_ITEM_SIZE(ordered, item_size),
    };
    /* A slot's first use would otherwise take a claim, even for a small item. */
    while (baton_rt_is_slotted(channel) && channel->state->fifo.head != capacity) {
        struct baton_rt_slot_book *const book = baton_rt_book_of(channel);
        baton_rt_slot_give_locked(book, baton_rt_slot_take_new_locked(book, channel->item_size));
    }
    return BATON_OK;
}

baton_status baton_channel_init(struct baton_channel *channel, enum baton_ring_kind kind, void *memory,
                                size_t bytes, size_t item_size, size_t capacity)
{
    if (baton_channel_bytes(kind, item_size, capacity) == 0) {
        return BATON_INVALID;
    }
    return init(channel, false, memory, bytes, item_size, capacity);
}

baton_status baton_priority_channel_init(struct baton_channel *channel, void *memory, size_t bytes,
                                         size_t item_size, size_t capacity)
{
    return init(channel, true, memory, bytes, item_size, capacity);
}

baton_status baton_rt_sized_send(const struct baton_channel *channel, const void *item,
                                 baton_deadline deadline)
{
    return baton_rt_send(channel, item, deadline);
}

baton_status baton_rt_sized_recv(const struct baton_channel *channel, void *item, baton_deadline deadline)
{
    return baton_rt_recv(channel, item, deadline);
}

void baton_channel_close(const struct baton_channel *channel)
{
    const baton_critical_state saved = baton_rt_enter();
    baton_rt_hold_locked();
    baton_rt_close_locked(&channel->state->fifo.count, &channel->state->gate, saved);
    if (baton_rt_is_slotted(channel)) {
        baton_rt_wake_all_locked(&baton_rt_book_of(channel)->senders, BATON_CLOSED, saved);
    }
    baton_rt_release_locked(saved);
    baton_rt_leave(saved);
}

size_t baton_channel_count(const struct baton_channel *channel)
{
    const baton_critical_state saved = baton_rt_enter();
    const uint32_t count = channel->state->fifo.count & BATON_RT_COUNT;
    baton_critical_exit(saved);
    return count;
}
