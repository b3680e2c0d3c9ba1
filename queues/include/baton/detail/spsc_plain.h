/* The SPSC ring where no cache line travels: Lamport's two positions, and nothing else beside the items. */
#ifndef BATON_DETAIL_SPSC_PLAIN_H
#define BATON_DETAIL_SPSC_PLAIN_H

#include <baton/detail/cursor.h>
#include <baton/detail/ring_view.h>

#define BATON_SPSC_BYTES(size, align, capacity) ((size_t)(size) * (size_t)(capacity))

struct baton_spsc_state {
    baton_atomic_u32 tail;
    BATON_STATS_MEMBER
    baton_atomic_u32 head;
};

BATON_INLINE struct baton_ring baton_spsc_view(enum baton_ring_kind kind, void *state, unsigned char *storage,
                                               size_t item_size, size_t item_align, size_t capacity)
{
    const uint32_t bytes = (uint32_t)BATON_SPSC_BYTES(item_size, item_align, capacity);
    const struct baton_ring view = {
        state, storage, kind, (uint32_t)item_size, (uint32_t)capacity, 0, bytes, (uint32_t)capacity,
        bytes, 0,       false};
    (void)item_align;
    return view;
}

BATON_INLINE struct baton_spsc_state *baton_spsc_state_of(const struct baton_ring *ring)
{
    return (struct baton_spsc_state *)ring->state;
}

/* Describes up to `count` slots from `position`, as far as the end of the storage. */
BATON_INLINE bool baton_spsc_span_at(const struct baton_ring *ring, uint32_t position, uint32_t count,
                                     struct baton_spsc_span *span)
{
    const uint32_t index = baton_cursor_index(ring->capacity, position);
    span->items = ring->storage + (size_t)index * ring->item_size;
    span->count = baton_ring_at_most(count, ring->capacity - index);
    span->position = position;
    return count != 0;
}

BATON_INLINE uint32_t baton_spsc_push_position(const struct baton_ring *ring)
{
    return baton_load(&baton_spsc_state_of(ring)->tail, BATON_RELAXED);
}

BATON_INLINE uint32_t baton_spsc_pop_position(const struct baton_ring *ring)
{
    return baton_load(&baton_spsc_state_of(ring)->head, BATON_RELAXED);
}

BATON_INLINE bool baton_spsc_write_span(const struct baton_ring *ring, struct baton_spsc_span *span)
{
    const uint32_t tail = baton_spsc_push_position(ring);
    /* Acquire, pairs with the release in baton_spsc_consume: its reads end before we overwrite. */
    const uint32_t head = baton_load(&baton_spsc_state_of(ring)->head, BATON_ACQUIRE);
    return baton_spsc_span_at(ring, tail, ring->capacity - baton_cursor_distance(ring->capacity, head, tail),
                              span);
}

BATON_INLINE void baton_spsc_publish(const struct baton_ring *ring, uint32_t position, uint32_t count)
{
    /* Release, pairs with the acquire in baton_spsc_read_span. */
    baton_store(&baton_spsc_state_of(ring)->tail, baton_cursor_after(ring->capacity, position, count),
                BATON_RELEASE);
}

BATON_INLINE bool baton_spsc_read_span(const struct baton_ring *ring, struct baton_spsc_span *span)
{
    const uint32_t head = baton_spsc_pop_position(ring);
    /* Acquire, pairs with the release in baton_spsc_publish: the items are written before we read them. */
    const uint32_t tail = baton_load(&baton_spsc_state_of(ring)->tail, BATON_ACQUIRE);
    return baton_spsc_span_at(ring, head, baton_cursor_distance(ring->capacity, head, tail), span);
}

BATON_INLINE void baton_spsc_consume(const struct baton_ring *ring, uint32_t position, uint32_t count)
{
    /* Release, pairs with the acquire in baton_spsc_write_span. */
    baton_store(&baton_spsc_state_of(ring)->head, baton_cursor_after(ring->capacity, position, count),
                BATON_RELEASE);
}

BATON_INLINE uint32_t baton_spsc_count(const struct baton_ring *ring)
{
    return baton_cursor_count(ring->capacity, &baton_spsc_state_of(ring)->head,
                              &baton_spsc_state_of(ring)->tail);
}

BATON_INLINE bool baton_spsc_ready(const struct baton_ring *ring, uint32_t count)
{
    return baton_spsc_count(ring) >= count;
}

#endif
