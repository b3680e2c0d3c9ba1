/*
 * The bookkeeping of the one-core ring: which slot to use next. The caller owns the slots, copies the items
 * and holds the critical section around every `_locked` call. Each call takes a few instructions, whatever
 * the capacity, and an all-zero object is empty and ready.
 *
 * Small items live in the ring's slots and are copied inside the critical section. Larger ones would mask
 * interrupts for too long, so they use private slots: take one from a `baton_slots`, fill it unmasked, then
 * queue its number in the ring. Either way a preempted sender hides nobody else's message.
 */
#ifndef BATON_DETAIL_FIFO_LOCKED_H
#define BATON_DETAIL_FIFO_LOCKED_H

#include <baton/atomic.h>
#include <baton/compiler.h>
#include <baton/detail/word_copy.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct baton_fifo {
    uint32_t head; /* the oldest item's slot */
    uint32_t count;
};

/* Folds an index below twice the capacity back into the ring. A constant power of two needs only a mask. */
BATON_INLINE uint32_t baton_fifo_wrap(uint32_t index, uint32_t capacity)
{
    if (__builtin_constant_p(capacity) && (capacity & (capacity - 1U)) == 0) {
        return index & (capacity - 1U);
    }
    return index >= capacity ? index - capacity : index;
}

/* The slot `rank` places behind the oldest item, for a rank up to the capacity. */
BATON_INLINE uint32_t baton_fifo_at_locked(const struct baton_fifo *fifo, uint32_t capacity, uint32_t rank)
{
    return baton_fifo_wrap(fifo->head + rank, capacity);
}

/* Appends a slot and returns it. The ring must not be full. */
BATON_INLINE uint32_t baton_fifo_push_locked(struct baton_fifo *fifo, uint32_t capacity)
{
    return baton_fifo_at_locked(fifo, capacity, fifo->count++);
}

/* Puts a slot ahead of the oldest and returns it. The ring must not be full. */
BATON_INLINE uint32_t baton_fifo_push_front_locked(struct baton_fifo *fifo, uint32_t capacity)
{
    fifo->head = baton_fifo_at_locked(fifo, capacity, capacity - 1U);
    fifo->count++;
    return fifo->head;
}

/* Removes the oldest slot and returns it; read it before unmasking. The ring must not be empty. */
BATON_INLINE uint32_t baton_fifo_pop_locked(struct baton_fifo *fifo, uint32_t capacity)
{
    const uint32_t oldest = fifo->head;
    fifo->head = baton_fifo_at_locked(fifo, capacity, 1);
    fifo->count--;
    return oldest;
}

/*
 * The free private slots, linked through their first four bytes. A link counts from the following slot, so
 * zeroed slots form the list 0, 1, 2, ... and the list ends at the capacity.
 */
struct baton_slots {
    uint32_t first_free;
};

BATON_INLINE bool baton_slots_exhausted_locked(const struct baton_slots *pool, uint32_t capacity)
{
    return pool->first_free == capacity;
}

/* Returns a slot that belongs to the caller until it is given back. The pool must not be exhausted. */
BATON_INLINE uint32_t baton_slots_take_locked(struct baton_slots *pool, const unsigned char *items,
                                              size_t item_size)
{
    const uint32_t slot = pool->first_free;
    uint32_t link;
    baton_copy(&link, items + slot * item_size, sizeof link);
    pool->first_free = slot + 1U + link;
    return slot;
}

BATON_INLINE void baton_slots_give_locked(struct baton_slots *pool, unsigned char *items, size_t item_size,
                                          uint32_t slot)
{
    const uint32_t link = pool->first_free - slot - 1U;
    baton_copy(items + slot * item_size, &link, sizeof link);
    pool->first_free = slot;
}

#endif
