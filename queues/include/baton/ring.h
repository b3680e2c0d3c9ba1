/*
 * Rings of any kind whose item size and capacity are known only at run time, in the caller's memory.
 *
 *     struct baton_ring ring;
 *     size_t bytes = baton_ring_bytes(BATON_RING_MPSC, item_size, capacity);
 *     baton_status status = baton_ring_init(&ring, BATON_RING_MPSC, malloc(bytes), bytes, item_size,
 * capacity);
 *
 * `struct baton_ring` is a view: it says where the ring is, never changes, and may be copied and shared. The
 * memory holds no pointers, so another process may map it anywhere and make its own view with
 * baton_ring_attach. A typed ring's `name_view` works with these calls too.
 *
 * The algorithms and contracts are those of <baton/spsc.h>, <baton/mpsc.h> and <baton/mpmc.h>. On a core with
 * no compare-and-swap, and without BATON_SINGLE_CORE, only <baton/spsc.h> is available.
 */
#ifndef BATON_RING_H
#define BATON_RING_H

#include <baton/mpmc.h>
#include <baton/mpsc.h>
#include <baton/spsc.h>
#include <baton/status.h>

/* Lies before a run-time ring, so that whoever attaches learns its sizes and notices another layout. */
struct baton_ring_label {
    uint32_t signature;
    uint32_t item_size;
    uint32_t capacity;
};

#define BATON_RING_ALIGNMENT BATON_RING_MAX(BATON_ALIGNOF(struct baton_spsc_state), BATON_MAX_ALIGNMENT)
#define BATON_RING_LABEL_BYTES BATON_RING_ROUND_UP(sizeof(struct baton_ring_label), BATON_RING_ALIGNMENT)
#define BATON_RING_STATE_BYTES                                                                             \
    BATON_RING_ROUND_UP(BATON_RING_MAX(sizeof(struct baton_spsc_state), sizeof(struct baton_multi_state)), \
                        BATON_RING_ALIGNMENT)
#define BATON_RING_HEADER_BYTES (BATON_RING_LABEL_BYTES + BATON_RING_STATE_BYTES)

/* Differs between builds that lay a ring out differently. The lowest two bits are left for the kind. */
#define BATON_RING_SIGNATURE                                                   \
    ((uint32_t)(UINT32_C(0xBA000000) | sizeof(struct baton_spsc_state) << 12 | \
                BATON_MAX_ALIGNMENT << 3 BATON_IF_STATS(| 4)))

/* The size of a type is a multiple of its alignment, so this suits any type that malloc would. */
BATON_INLINE size_t baton_ring_item_align(size_t item_size)
{
    return BATON_RING_MIN(item_size & (0 - item_size), BATON_MAX_ALIGNMENT);
}

BATON_INLINE size_t baton_ring_padding(const void *memory)
{
    return (0 - (uintptr_t)memory) % BATON_RING_ALIGNMENT;
}

/* The memory that a ring needs, at any alignment; 0 if the kind is unknown or a size is out of range. */
BATON_RING_CALL size_t baton_ring_bytes(enum baton_ring_kind kind, size_t item_size, size_t capacity)
{
    if (!BATON_RING_FITS(item_size, capacity)) {
        return 0;
    }
    const size_t item_align = baton_ring_item_align(item_size);
    const size_t header_bytes = BATON_RING_ALIGNMENT - 1 + BATON_RING_HEADER_BYTES;
    (void)item_align;
    if (kind == BATON_RING_SPSC) {
        return header_bytes + BATON_SPSC_BYTES(item_size, item_align, capacity);
    }
    if (kind == BATON_RING_MPSC || kind == BATON_RING_MPMC) {
        return header_bytes + BATON_MULTI_BYTES(item_size, item_align, capacity);
    }
    return 0;
}

/*
 * Makes a view of a ring that baton_ring_init has finished setting up. BATON_INVALID if the memory is too
 * short, holds no ring, or holds one from a build with another layout.
 */
BATON_RING_CALL BATON_MUST_CHECK baton_status baton_ring_attach(struct baton_ring *ring, void *memory,
                                                                size_t bytes)
{
    if (memory == NULL || bytes < BATON_RING_ALIGNMENT + BATON_RING_LABEL_BYTES) {
        return BATON_INVALID;
    }
    unsigned char *start = (unsigned char *)memory + baton_ring_padding(memory);
    struct baton_ring_label label;
    baton_copy(&label, start, sizeof label);
    const enum baton_ring_kind kind = (enum baton_ring_kind)(label.signature & 3U);
    const size_t needed = baton_ring_bytes(kind, label.item_size, label.capacity);
    if ((label.signature & ~3U) != BATON_RING_SIGNATURE || needed == 0 || bytes < needed) {
        return BATON_INVALID;
    }
    unsigned char *state = start + BATON_RING_LABEL_BYTES;
    unsigned char *storage = start + BATON_RING_HEADER_BYTES;
    const size_t item_align = baton_ring_item_align(label.item_size);
    *ring = kind == BATON_RING_SPSC
                ? baton_spsc_view(kind, state, storage, label.item_size, item_align, label.capacity)
                : baton_multi_view(kind, state, storage, label.item_size, item_align, label.capacity);
    return BATON_OK;
}

/* Sets up an empty ring. BATON_INVALID, with nothing written, if baton_ring_bytes is 0 or exceeds `bytes`. */
BATON_RING_CALL BATON_MUST_CHECK baton_status baton_ring_init(struct baton_ring *ring,
                                                              enum baton_ring_kind kind, void *memory,
                                                              size_t bytes, size_t item_size, size_t capacity)
{
    const size_t needed = baton_ring_bytes(kind, item_size, capacity);
    if (memory == NULL || needed == 0 || bytes < needed) {
        return BATON_INVALID;
    }
    const struct baton_ring_label label = {BATON_RING_SIGNATURE | (uint32_t)kind, (uint32_t)item_size,
                                           (uint32_t)capacity};
    __builtin_memset(memory, 0, needed);
    baton_copy((unsigned char *)memory + baton_ring_padding(memory), &label, sizeof label);
    return baton_ring_attach(ring, memory, bytes);
}

#define BATON_RING_BY_KIND(ring, call) \
    ((ring)->kind == BATON_RING_SPSC ? baton_spsc_##call : baton_multi_##call)

BATON_RING_HOT BATON_MUST_CHECK bool baton_ring_try_push(const struct baton_ring *ring, const void *item)
{
    return BATON_RING_BY_KIND(ring, try_push(ring, item));
}

BATON_RING_HOT BATON_MUST_CHECK bool baton_ring_try_pop(const struct baton_ring *ring, void *item)
{
    return BATON_RING_BY_KIND(ring, try_pop(ring, item));
}

/* Moves as many of the first `count` items as fit, in order, and returns how many. */
BATON_RING_HOT BATON_MUST_CHECK size_t baton_ring_try_push_n(const struct baton_ring *ring, const void *items,
                                                             size_t count)
{
    return BATON_RING_BY_KIND(ring, try_push_n(ring, items, count));
}

BATON_RING_HOT BATON_MUST_CHECK size_t baton_ring_try_pop_n(const struct baton_ring *ring, void *items,
                                                            size_t count)
{
    return BATON_RING_BY_KIND(ring, try_pop_n(ring, items, count));
}

/* Copies the oldest item and leaves it queued. */
BATON_RING_HOT BATON_MUST_CHECK bool baton_ring_try_peek(const struct baton_ring *ring, void *item)
{
    return BATON_RING_BY_KIND(ring, try_peek(ring, item));
}

/* Returns a slot to fill and then commit, or NULL if the ring is full. */
BATON_RING_HOT BATON_MUST_CHECK void *baton_ring_try_reserve(const struct baton_ring *ring,
                                                             struct baton_claim *claim)
{
    return BATON_RING_BY_KIND(ring, try_reserve(ring, claim));
}

BATON_RING_HOT void baton_ring_commit(const struct baton_ring *ring, const struct baton_claim *claim)
{
    BATON_RING_BY_KIND(ring, commit(ring, claim));
}

/* Returns the oldest item, to use in place and then release, or NULL if the ring is empty. */
BATON_RING_HOT BATON_MUST_CHECK void *baton_ring_try_acquire(const struct baton_ring *ring,
                                                             struct baton_claim *claim)
{
    return BATON_RING_BY_KIND(ring, try_acquire(ring, claim));
}

BATON_RING_HOT void baton_ring_release(const struct baton_ring *ring, const struct baton_claim *claim)
{
    BATON_RING_BY_KIND(ring, release(ring, claim));
}

/* The items held, counting pushes under way. Exact while no other call is in flight. */
BATON_RING_HOT size_t baton_ring_count(const struct baton_ring *ring)
{
    return BATON_RING_BY_KIND(ring, count(ring));
}

/* For a consumer: whether `count` items could be popped now. Other consumers may make it wrongly true. */
BATON_RING_HOT bool baton_ring_ready(const struct baton_ring *ring, uint32_t count)
{
    return BATON_RING_BY_KIND(ring, ready(ring, count));
}

/* For a producer: whether an item would fit now. Other producers may make it wrongly true. */
BATON_RING_HOT bool baton_ring_has_room(const struct baton_ring *ring)
{
    return BATON_RING_BY_KIND(ring, has_room(ring));
}

/* Hints for pacing: each changes by roughly the number of items that its side has moved. */
BATON_RING_HOT uint32_t baton_ring_push_position(const struct baton_ring *ring)
{
    return BATON_RING_BY_KIND(ring, push_position(ring));
}

BATON_RING_HOT uint32_t baton_ring_pop_position(const struct baton_ring *ring)
{
    return BATON_RING_BY_KIND(ring, pop_position(ring));
}

#ifdef BATON_STATS
BATON_RING_CALL struct baton_stats baton_ring_stats(const struct baton_ring *ring)
{
    return ring->kind == BATON_RING_SPSC ? BATON_STATS_READ(baton_spsc_state_of(ring))
                                         : BATON_STATS_READ(baton_multi_state_of(ring));
}
#endif

#endif
