/* Every case of a small item's send and receive, apart from the waiting itself. */
#include <baton/rtos/detail/channel_ring.h>

BATON_STATIC_ASSERT(BATON_MASKED_COPY_MAX_BYTES <= BATON_RT_ITEM_SIZE, "an item's size fits a transfer");

static unsigned char *slot_at(struct baton_rt_channel_state *state, uint32_t index, size_t item_size)
{
    return (unsigned char *)state + sizeof *state + index * item_size;
}

BATON_INLINE void copy_item(void *to, const void *from, size_t bytes)
{
    (BATON_KERNEL_INLINE ? baton_rt_copy : baton_rt_copy_compactly)(to, from, bytes);
}

/* The ring's own functions know nothing of the flags, so they work on a copy without them. */
static uint32_t push_locked(struct baton_rt_channel_state *state, uint32_t capacity, bool urgent)
{
    struct baton_fifo fifo = {state->fifo.head, state->fifo.count++ & BATON_RT_COUNT};
    const uint32_t index =
        urgent ? baton_fifo_push_front_locked(&fifo, capacity) : baton_fifo_push_locked(&fifo, capacity);
    state->fifo.head = fifo.head;
    BATON_RT_NOTE_LEVEL(state);
    return index;
}

static void move_locked(struct baton_rt_channel_state *state, void *item, uint32_t capacity,
                        uint32_t transfer, baton_critical_state saved)
{
    const size_t size = transfer & BATON_RT_ITEM_SIZE;
    const bool sends = (transfer & BATON_RT_SENDS) != 0;
    struct baton_task *const waiter = state->gate.waiters.first;

    if (!sends) {
        copy_item(item, slot_at(state, baton_fifo_pop_locked(&state->fifo, capacity), size), size);
        /* From here on, this is the waiting sender's send. */
        if (waiter != NULL) {
            item = waiter->wait_data;
            transfer = waiter->transfer;
        }
    }
    if (sends || waiter != NULL) {
        void *const to =
            sends && waiter != NULL
                ? waiter->wait_data
                : slot_at(state, push_locked(state, capacity, transfer >= BATON_RT_URGENTLY), size);
        copy_item(to, item, size);
    }
    if (waiter != NULL) {
        baton_rt_wake_locked(waiter, BATON_OK);
    } else {
        baton_rt_changed_locked(&state->fifo.count, &state->gate, saved);
    }
}

baton_status baton_rt_ring_transfer(struct baton_rt_channel_state *state, void *item, uint32_t capacity,
                                    uint32_t transfer)
{
    const bool sends = (transfer & BATON_RT_SENDS) != 0;
    const bool waits = (transfer & BATON_RT_WAITS) != 0;
    baton_status status = BATON_OK;

    baton_rt_check_may_wait(waits ? BATON_FOREVER : BATON_NO_WAIT);
    const baton_critical_state saved = baton_rt_enter();
    const uint32_t word = state->fifo.count;
    if (sends ? (word & ~BATON_RT_ATTENTION) < capacity : (word & BATON_RT_COUNT) != 0) {
        move_locked(state, item, capacity, transfer, saved);
    } else if ((word & BATON_RT_CLOSED) != 0) {
        status = BATON_CLOSED;
    } else if (waits) {
        state->fifo.count = word | BATON_RT_ATTENTION;
        baton_rt_describe_wait_locked(sends ? BATON_WAITS_TO_SEND : BATON_WAITS_TO_RECEIVE, item);
        baton_kernel.running->transfer = (uint16_t)transfer;
        return BATON_TIMEOUT;
    } else {
        status = BATON_TIMEOUT;
    }
    baton_rt_leave(saved);
    return status;
}
