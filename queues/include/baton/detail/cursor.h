/*
 * The positions of a ring of bytes or items with one writer and one reader. They run to twice the capacity,
 * which tells full from empty with no division and no spare slot.
 */
#ifndef BATON_DETAIL_CURSOR_H
#define BATON_DETAIL_CURSOR_H

#include <baton/detail/fifo_locked.h>

BATON_INLINE uint32_t baton_cursor_distance(uint32_t capacity, uint32_t head, uint32_t tail)
{
    return baton_fifo_wrap(tail + 2 * capacity - head, 2 * capacity);
}

/* For a count up to the capacity. */
BATON_INLINE uint32_t baton_cursor_after(uint32_t capacity, uint32_t position, uint32_t count)
{
    return baton_fifo_wrap(position + count, 2 * capacity);
}

BATON_INLINE uint32_t baton_cursor_index(uint32_t capacity, uint32_t position)
{
    return baton_fifo_wrap(position, capacity);
}

/* What the ring holds, for anyone: the two positions are read at different times, so it is clamped. */
BATON_INLINE uint32_t baton_cursor_count(uint32_t capacity, const baton_atomic_u32 *head,
                                         const baton_atomic_u32 *tail)
{
    const uint32_t from = baton_load(head, BATON_RELAXED);
    const uint32_t count = baton_cursor_distance(capacity, from, baton_load(tail, BATON_RELAXED));
    return count < capacity ? count : capacity;
}

#endif
