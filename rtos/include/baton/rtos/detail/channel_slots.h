/*
 * A channel whose items are large, or ordered by priority. A call takes a private slot, copies with
 * interrupts unmasked, and then passes the slot on, so a preempted call hides nobody else's message.
 * A small item that has no place to search for needs only one critical section.
 */
#ifndef BATON_RTOS_DETAIL_CHANNEL_SLOTS_H
#define BATON_RTOS_DETAIL_CHANNEL_SLOTS_H

#include <baton/detail/ring_view.h>
#include <baton/rtos/detail/channel_ring.h>

BATON_BEGIN_C

/* The item follows it. */
struct baton_rt_slot {
    struct baton_rt_slot *next;
    uint8_t priority;
    bool queued;
};

/* The slots follow it. The state's waiters are receivers, and fifo.head counts the slots ever used. */
struct baton_rt_slot_book {
    struct baton_rt_channel_state state;
    struct baton_wait_queue senders;
    struct baton_rt_slot *free;
    struct baton_rt_slot *first; /* this and `last` mean nothing while the count is 0 */
    struct baton_rt_slot *last;
};

/* A call's hold on a slot. A waker fills it in for a waiter, and deleting the task gives the slot back. */
struct baton_rt_claim {
    struct baton_undo undo;
    struct baton_rt_slot_book *book;
    struct baton_rt_slot *slot;
    void *buffer;     /* a receiver's, which a brief send fills instead */
    uint8_t priority; /* of that item */
};

#define BATON_RT_SLOT_BYTES(item_size) \
    (sizeof(struct baton_rt_slot) + BATON_RING_ROUND_UP(item_size, BATON_ALIGNOF(struct baton_rt_slot)))

/* What such a channel needs after its state. */
#define BATON_RT_SLOTS_BYTES(item_size, capacity)                                \
    (sizeof(struct baton_rt_slot_book) - sizeof(struct baton_rt_channel_state) + \
     BATON_RT_SLOT_BYTES(item_size) * (capacity))

/* The priority of a plain send, and a value beyond the priorities for an urgent one. */
enum { BATON_RT_LAST_PRIORITY = UINT8_MAX, BATON_RT_URGENT };

/* These handle every case. */
baton_status baton_rt_slots_send(const struct baton_channel *channel, const void *item, unsigned priority,
                                 baton_deadline deadline);
baton_status baton_rt_slots_recv(const struct baton_channel *channel, void *item, uint8_t *priority,
                                 baton_deadline deadline);
baton_status baton_rt_slots_send_n(const struct baton_channel *channel, const void *items, size_t count,
                                   size_t *sent, baton_deadline deadline);
baton_status baton_rt_slots_recv_n(const struct baton_channel *channel, void *items, size_t most,
                                   size_t *received, baton_deadline deadline);

/* Throws the first item away, if there is one. */
void baton_rt_slots_discard(const struct baton_channel *channel);

/* Whether a task that is not running has a private slot, and so will touch the channel again. */
bool baton_rt_slots_claimed_by(const struct baton_channel *channel, const struct baton_task *task);

BATON_INLINE struct baton_rt_slot_book *baton_rt_book_of(const struct baton_channel *channel)
{
    return (struct baton_rt_slot_book *)(void *)channel->state;
}

BATON_INLINE void *baton_rt_item_in(struct baton_rt_slot *slot)
{
    return __builtin_assume_aligned(slot + 1, 4);
}

BATON_INLINE bool baton_rt_has_small_items(const struct baton_channel *channel)
{
    return channel->item_size <= BATON_MASKED_COPY_MAX_BYTES;
}

BATON_INLINE bool baton_rt_slots_closed_locked(const struct baton_rt_slot_book *book)
{
    return (book->state.fifo.count & BATON_RT_CLOSED) != 0;
}

BATON_INLINE bool baton_rt_slots_empty_locked(const struct baton_rt_slot_book *book)
{
    return (book->state.fifo.count & BATON_RT_COUNT) == 0;
}

BATON_INLINE bool baton_rt_slots_exhausted_locked(const struct baton_channel *channel)
{
    return baton_rt_book_of(channel)->free == NULL && channel->state->fifo.head == channel->capacity;
}

/* The next slot that has never been used. There must be one. */
BATON_INLINE struct baton_rt_slot *baton_rt_slot_take_new_locked(struct baton_rt_slot_book *book,
                                                                 uint32_t item_size)
{
    const size_t offset = book->state.fifo.head++ * BATON_RT_SLOT_BYTES(item_size);
    return (struct baton_rt_slot *)(void *)((unsigned char *)(book + 1) + offset);
}

BATON_INLINE void baton_rt_slot_give_locked(struct baton_rt_slot_book *book, struct baton_rt_slot *slot)
{
    slot->next = book->free;
    book->free = slot;
}

/* Whether an item of that priority belongs behind all that is queued. `word` is the state's count. */
BATON_INLINE bool baton_rt_goes_last_locked(const struct baton_rt_slot_book *book, uint32_t word,
                                            unsigned priority)
{
    return word == 0 || priority == BATON_RT_LAST_PRIORITY || book->last->priority <= priority;
}

BATON_INLINE void baton_rt_slot_append_locked(struct baton_rt_slot_book *book, struct baton_rt_slot *slot,
                                              uint32_t word)
{
    *((word & BATON_RT_COUNT) == 0 ? &book->first : &book->last->next) = slot;
    book->last = slot;
    slot->queued = true;
    book->state.fifo.count = word + 1;
    BATON_RT_NOTE_LEVEL(&book->state);
}

BATON_INLINE struct baton_rt_slot *baton_rt_slot_unlink_locked(struct baton_rt_slot_book *book)
{
    struct baton_rt_slot *const slot = book->first;
    book->state.fifo.count--;
    book->first = slot->next;
    slot->queued = false;
    return slot;
}

/* The usual cases of a small item. After false, nothing has changed and a claim must do the work. */
BATON_INLINE bool baton_rt_slots_send_briefly(const struct baton_channel *channel, const void *item,
                                              uint8_t priority)
{
    struct baton_rt_slot_book *const book = baton_rt_book_of(channel);
    const baton_critical_state saved = baton_rt_enter();
    const uint32_t word = book->state.fifo.count;
    struct baton_task *const waiter = book->state.gate.waiters.first;
    struct baton_rt_slot *const slot = book->free;

    if (BATON_LIKELY(waiter == NULL)) {
        if (BATON_LIKELY(word <= BATON_RT_COUNT && slot != NULL &&
                         baton_rt_goes_last_locked(book, word, priority))) {
            book->free = slot->next;
            slot->priority = priority;
            baton_rt_slot_append_locked(book, slot, word);
            baton_rt_ring_copy(channel, baton_rt_item_in(slot), item);
            baton_critical_exit(saved);
            return true;
        }
    } else if ((word & BATON_RT_CLOSED) == 0) { /* a close wakes the waiters one breath at a time */
        struct baton_rt_claim *const claim = (struct baton_rt_claim *)waiter->wait_data;
        claim->priority = priority;
        baton_rt_ring_copy(channel, claim->buffer, item);
        baton_rt_wake_first_locked(&book->state.gate.waiters, waiter);
        baton_rt_leave(saved);
        return true;
    }
    baton_critical_exit(saved);
    return false;
}

BATON_INLINE bool baton_rt_slots_recv_briefly(const struct baton_channel *channel, void *item,
                                              uint8_t *priority)
{
    struct baton_rt_slot_book *const book = baton_rt_book_of(channel);
    const baton_critical_state saved = baton_rt_enter();
    const bool received = baton_rt_plainly_available(book->state.fifo.count) && book->senders.first == NULL;
    if (BATON_LIKELY(received)) {
        struct baton_rt_slot *const slot = baton_rt_slot_unlink_locked(book);
        baton_rt_slot_give_locked(book, slot);
        if (priority != NULL) {
            *priority = slot->priority;
        }
        baton_rt_ring_copy(channel, item, baton_rt_item_in(slot));
    }
    baton_critical_exit(saved);
    return received;
}

BATON_END_C

#endif
