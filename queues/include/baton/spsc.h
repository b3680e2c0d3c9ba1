/*
 * A bounded first-in, first-out ring for one producer and one consumer.
 *
 *     BATON_SPSC_DEFINE(name, type, capacity)
 *
 * declares `struct name`, which holds exactly `capacity` items and is ready when all zero, and these calls:
 *
 *     producer  try_push, try_push_n, try_reserve + commit, reserve_span + commit_span
 *     consumer  try_pop, try_pop_n, try_peek, try_acquire + release, acquire_span + release_span, ready
 *     anyone    count, and stats with BATON_STATS
 *
 * One producer call may overlap one consumer call; a reserve or acquire lasts until its commit or release.
 * Either side may be an interrupt or signal handler, or another process. Every call is wait-free and uses
 * only loads and stores: no compare-and-swap, no masked interrupts. A stalled side holds up nothing that it
 * had finished. Beside the items, the ring takes 8 bytes on a microcontroller; on a host, three cache lines,
 * a word for each block of items, and 5 to 12 spare blocks of at most about a kilobyte (one, for larger
 * items).
 *
 * For sizes known only at run time, see <baton/ring.h>.
 */
#ifndef BATON_SPSC_H
#define BATON_SPSC_H

#include <baton/detail/ring_copy.h>
#include <baton/detail/ring_define.h>

/* Adjacent slots that one side may use. */
struct baton_spsc_span {
    void *items;
    uint32_t count;
    uint32_t position;
};

/* Either layout supplies write_span and publish, read_span and consume; the calls below are built on those.
 */
#if defined(BATON_SINGLE_CORE) || BATON_CACHE_LINE < 32
#include <baton/detail/spsc_plain.h>
#else
#include <baton/detail/spsc_blocks.h>
#endif

BATON_INLINE void baton_spsc_record(const struct baton_ring *ring, size_t refused)
{
    BATON_STATS_LEVEL(baton_spsc_state_of(ring), baton_spsc_count(ring), false);
    BATON_STATS_DROP(baton_spsc_state_of(ring), refused, false);
    (void)ring;
    (void)refused;
}

BATON_INLINE void *baton_spsc_try_reserve(const struct baton_ring *ring, struct baton_claim *claim)
{
    struct baton_spsc_span span;
    claim->position = 0;
    if (!baton_spsc_write_span(ring, &span)) {
        baton_spsc_record(ring, 1);
        return NULL;
    }
    claim->position = span.position;
    return baton_ring_found(span.items);
}

BATON_INLINE void baton_spsc_commit(const struct baton_ring *ring, const struct baton_claim *claim)
{
    baton_spsc_publish(ring, claim->position, 1);
    baton_spsc_record(ring, 0);
}

BATON_INLINE void *baton_spsc_try_acquire(const struct baton_ring *ring, struct baton_claim *claim)
{
    struct baton_spsc_span span;
    claim->position = 0;
    if (!baton_spsc_read_span(ring, &span)) {
        return NULL;
    }
    claim->position = span.position;
    return baton_ring_found(span.items);
}

BATON_INLINE void baton_spsc_release(const struct baton_ring *ring, const struct baton_claim *claim)
{
    baton_spsc_consume(ring, claim->position, 1);
}

BATON_INLINE bool baton_spsc_try_push(const struct baton_ring *ring, const void *item)
{
    struct baton_spsc_span span;
    if (!baton_spsc_write_span(ring, &span)) {
        baton_spsc_record(ring, 1);
        return false;
    }
    baton_ring_copy_in(ring, span.items, item);
    baton_spsc_publish(ring, span.position, 1);
    baton_spsc_record(ring, 0);
    return true;
}

BATON_INLINE bool baton_spsc_try_pop(const struct baton_ring *ring, void *item)
{
    struct baton_spsc_span span;
    if (!baton_spsc_read_span(ring, &span)) {
        return false;
    }
    baton_ring_copy_out(ring, item, span.items);
    baton_spsc_consume(ring, span.position, 1);
    return true;
}

BATON_INLINE bool baton_spsc_try_peek(const struct baton_ring *ring, void *item)
{
    struct baton_spsc_span span;
    if (!baton_spsc_read_span(ring, &span)) {
        return false;
    }
    baton_ring_copy_out(ring, item, span.items);
    return true;
}

BATON_INLINE size_t baton_spsc_try_push_n(const struct baton_ring *ring, const void *items, size_t count)
{
    struct baton_spsc_span span;
    size_t moved = 0;
    while (moved < count && baton_spsc_write_span(ring, &span)) {
        const uint32_t run = baton_ring_at_most(count - moved, span.count);
        baton_copy(span.items, (const unsigned char *)items + moved * ring->item_size,
                   (size_t)run * ring->item_size);
        baton_spsc_publish(ring, span.position, run);
        moved += run;
    }
    baton_spsc_record(ring, count - moved);
    return moved;
}

BATON_INLINE size_t baton_spsc_try_pop_n(const struct baton_ring *ring, void *items, size_t count)
{
    struct baton_spsc_span span;
    size_t moved = 0;
    while (moved < count && baton_spsc_read_span(ring, &span)) {
        const uint32_t run = baton_ring_at_most(count - moved, span.count);
        baton_copy((unsigned char *)items + moved * ring->item_size, span.items,
                   (size_t)run * ring->item_size);
        baton_spsc_consume(ring, span.position, run);
        moved += run;
    }
    return moved;
}

/* Returns adjacent free slots and sets `count`: at least one unless the ring is full, but maybe not all. */
BATON_INLINE void *baton_spsc_reserve_span(const struct baton_ring *ring, size_t *count)
{
    struct baton_spsc_span span;
    const bool found = baton_spsc_write_span(ring, &span);
    *count = found ? span.count : 0;
    return found ? span.items : NULL;
}

/* Publishes the next `count` reserved slots, which may be fewer than were reserved, or none. */
BATON_INLINE void baton_spsc_commit_span(const struct baton_ring *ring, size_t count)
{
    if (count != 0) {
        baton_spsc_publish(ring, baton_spsc_push_position(ring), (uint32_t)count);
        baton_spsc_record(ring, 0);
    }
}

/* Returns adjacent items, oldest first, and sets `count`: at least one unless the ring is empty. */
BATON_INLINE void *baton_spsc_acquire_span(const struct baton_ring *ring, size_t *count)
{
    struct baton_spsc_span span;
    const bool found = baton_spsc_read_span(ring, &span);
    *count = found ? span.count : 0;
    return found ? span.items : NULL;
}

/* Frees the next `count` acquired items, which may be fewer than were acquired, or none. */
BATON_INLINE void baton_spsc_release_span(const struct baton_ring *ring, size_t count)
{
    baton_spsc_consume(ring, baton_spsc_pop_position(ring), (uint32_t)count);
}

BATON_INLINE bool baton_spsc_has_room(const struct baton_ring *ring)
{
    return baton_spsc_count(ring) < ring->capacity;
}

#define BATON_SPSC_DEFINE(name, type, capacity)                                                          \
    BATON_RING_DEFINE(name, BATON_RING_SPSC, baton_spsc, BATON_SPSC, type, capacity)                     \
    BATON_BIND_HOT_CHECKED(baton_spsc, name, name##_item *, reserve_span,                                \
                           (struct name * baton_self, size_t * baton_count), (&baton_view, baton_count)) \
    BATON_BIND_HOT_VOID(baton_spsc, name, commit_span, (struct name * baton_self, size_t baton_count),   \
                        (&baton_view, baton_count))                                                      \
    BATON_BIND_HOT_CHECKED(baton_spsc, name, name##_item *, acquire_span,                                \
                           (struct name * baton_self, size_t * baton_count), (&baton_view, baton_count)) \
    BATON_BIND_HOT_VOID(baton_spsc, name, release_span, (struct name * baton_self, size_t baton_count),  \
                        (&baton_view, baton_count))

#endif
