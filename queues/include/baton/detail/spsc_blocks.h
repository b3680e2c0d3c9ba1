/*
 * The SPSC ring for cores with caches. Its cost is cache lines changing owner, so there is no shared tail
 * for a consumer to keep stealing. Items lie in blocks, and each block starts with a word holding the
 * producer's position after its latest write there. A consumer that has caught up disturbs only that block;
 * the producer moves on to blocks that it has already prefetched.
 *
 * Consecutive blocks lie an eighth of the ring apart. In address order, the consumer's hardware prefetcher
 * would run ahead and take the very lines that the producer is about to write. The consumer prefetches for
 * itself instead, and only blocks that it knows to be complete.
 *
 * Positions count items and wrap at 2^32. A word left from the previous lap reads as a position in the past.
 */
#ifndef BATON_DETAIL_SPSC_BLOCKS_H
#define BATON_DETAIL_SPSC_BLOCKS_H

#include <baton/detail/host_copy.h>
#include <baton/detail/ring_view.h>

/* The best of several values raced on cores with and without a shared cache. */
#define BATON_SPSC_INTERLEAVE 8U
#define BATON_SPSC_WRITE_AHEAD 4U /* blocks */
#define BATON_SPSC_READ_AHEAD 2U
/* A larger item is a block of its own, and streams well without help. */
#define BATON_SPSC_LARGE_BYTES 1024U

/*
 * Larger blocks are faster, as long as some forty are left to interleave. In the smallest rings they shrink,
 * to no fewer than three items, so that the two sides can work in different ones.
 */
#define BATON_SPSC_BLOCK_BYTES(size, total)   \
    ((total) >= 40960                 ? 1088U \
     : (total) >= 20480               ? 576U  \
     : (total) >= 4096 || (size) > 32 ? 320U  \
     : (total) >= 1536 || (size) > 16 ? 128U  \
                                      : 64U)
#define BATON_SPSC_PER_BLOCK(size, align, capacity)                                       \
    BATON_RING_CLAMP((BATON_SPSC_BLOCK_BYTES(size, (size_t)(size) * (size_t)(capacity)) - \
                      BATON_RING_MIN(BATON_RING_AFTER_WORD(align), 64)) /                 \
                         (size),                                                          \
                     1, capacity)
#define BATON_SPSC_STRIDE(size, align, capacity)                                                             \
    BATON_RING_ROUND_UP(BATON_RING_AFTER_WORD(align) + BATON_SPSC_PER_BLOCK(size, align, capacity) * (size), \
                        BATON_CACHE_LINE)

/*
 * Spare blocks keep the producer, and what it prefetches, out of the consumer's block when the ring is full.
 * The count is one more than a multiple of the interleave, so that the steps reach every block.
 */
#define BATON_SPSC_BLOCKS(size, align, capacity)                                                           \
    (1 + ((size) > BATON_SPSC_LARGE_BYTES                                                                  \
              ? (size_t)(capacity)                                                                         \
              : BATON_RING_ROUND_UP(((size_t)(capacity)-1) / BATON_SPSC_PER_BLOCK(size, align, capacity) + \
                                        1 + BATON_SPSC_WRITE_AHEAD,                                        \
                                    BATON_SPSC_INTERLEAVE)))
#define BATON_SPSC_BYTES(size, align, capacity) \
    (BATON_SPSC_BLOCKS(size, align, capacity) * BATON_SPSC_STRIDE(size, align, capacity))

struct baton_spsc_cursor {
    baton_atomic_u32 position; /* atomic only so that others may estimate the count */
    uint32_t limit;            /* the position at which to look again: block's end, full or empty */
    uint32_t block_end;        /* the position after this block's last item */
    uint32_t block;            /* this block's offset in the storage */
    uint32_t bias;             /* an item's offset in the storage, less its position times its size */
};

struct baton_spsc_state {
    BATON_CACHE_ALIGNED struct baton_spsc_cursor producer;
    uint32_t room_end; /* the position at which the ring was full, when the producer last looked */
    BATON_STATS_MEMBER
    BATON_CACHE_ALIGNED struct baton_spsc_cursor consumer;
    uint32_t complete_end;                     /* a hint: the blocks before this position are complete */
    BATON_CACHE_ALIGNED baton_atomic_u32 head; /* the consumer's position, where polling it harms least */
};

BATON_INLINE struct baton_ring baton_spsc_view(enum baton_ring_kind kind, void *state, unsigned char *storage,
                                               size_t item_size, size_t item_align, size_t capacity)
{
    const struct baton_ring view = {state,
                                    storage,
                                    kind,
                                    (uint32_t)item_size,
                                    (uint32_t)capacity,
                                    (uint32_t)BATON_RING_AFTER_WORD(item_align),
                                    (uint32_t)BATON_SPSC_STRIDE(item_size, item_align, capacity),
                                    (uint32_t)BATON_SPSC_PER_BLOCK(item_size, item_align, capacity),
                                    (uint32_t)BATON_SPSC_BYTES(item_size, item_align, capacity),
                                    0,
                                    false};
    return view;
}

BATON_INLINE struct baton_spsc_state *baton_spsc_state_of(const struct baton_ring *ring)
{
    return (struct baton_spsc_state *)ring->state;
}

/* In a short ring the consumer is never far enough behind to prefetch, so the hardware does better. */
BATON_INLINE bool baton_spsc_is_interleaved(const struct baton_ring *ring)
{
    return ring->item_size <= BATON_SPSC_LARGE_BYTES &&
           ring->capacity > 3 * BATON_SPSC_INTERLEAVE * ring->period;
}

/* The bytes from one block to the next in the ring's order. */
BATON_INLINE uint32_t baton_spsc_step(const struct baton_ring *ring)
{
    return baton_spsc_is_interleaved(ring) ? (ring->storage_bytes - ring->stride) / BATON_SPSC_INTERLEAVE
                                           : ring->stride;
}

/* The block `count` further on, for a count up to the interleave. */
BATON_INLINE uint32_t baton_spsc_block_after(const struct baton_ring *ring, uint32_t block, uint32_t count)
{
    return baton_fifo_wrap(block + count * baton_spsc_step(ring), ring->storage_bytes);
}

BATON_INLINE void baton_spsc_enter_next_block(const struct baton_ring *ring, struct baton_spsc_cursor *cursor)
{
    cursor->block = baton_spsc_block_after(ring, cursor->block, 1);
    cursor->bias = cursor->block + ring->item_offset - cursor->block_end * ring->item_size;
    cursor->block_end += ring->period;
}

BATON_INLINE void *baton_spsc_item(const struct baton_ring *ring, const struct baton_spsc_cursor *cursor,
                                   uint32_t position)
{
    return ring->storage + (uint32_t)(position * ring->item_size + cursor->bias);
}

/* How many items the block has published from `position` on. */
BATON_INLINE uint32_t baton_spsc_published(const struct baton_ring *ring, uint32_t block, uint32_t position)
{
    /* Acquire, pairs with the release in baton_spsc_publish: the items are written before we read them. */
    const uint32_t ahead = baton_load(baton_ring_word(ring, block), BATON_ACQUIRE) - position;
    return ahead <= ring->period ? ahead : 0;
}

/* The producer is at its limit. Moves the limit on, unless the ring is full. */
BATON_INLINE bool baton_spsc_find_room(const struct baton_ring *ring, uint32_t position)
{
    struct baton_spsc_state *state = baton_spsc_state_of(ring);
    struct baton_spsc_cursor *cursor = &state->producer;
    if (position == state->room_end) {
        /* Acquire, pairs with the release in baton_spsc_consume: its reads end before we overwrite. */
        state->room_end = baton_load(&state->head, BATON_ACQUIRE) + ring->capacity;
        if (position == state->room_end) {
            return false;
        }
    }
    if (position == cursor->block_end) {
        baton_spsc_enter_next_block(ring, cursor);
        if (ring->item_size <= BATON_SPSC_LARGE_BYTES) {
            baton_prefetch_lines(ring->storage +
                                     baton_spsc_block_after(ring, cursor->block, BATON_SPSC_WRITE_AHEAD),
                                 ring->stride);
        }
    }
    cursor->limit = position + baton_ring_at_most(state->room_end - position, cursor->block_end - position);
    return true;
}

/* How many items from `position` on the consumer knows to lie in complete blocks; may be negative. */
BATON_INLINE int32_t baton_spsc_known_complete(const struct baton_ring *ring, uint32_t position)
{
    return (int32_t)(baton_spsc_state_of(ring)->complete_end - position);
}

/*
 * The consumer has found a complete block at `position`. Once in each round of the interleave, it looks two
 * rounds ahead to see how far behind it is. That costs no miss unless it is behind.
 */
BATON_INLINE void baton_spsc_read_ahead(const struct baton_ring *ring, uint32_t position)
{
    struct baton_spsc_state *state = baton_spsc_state_of(ring);
    const uint32_t block = state->consumer.block;
    if (block < baton_spsc_step(ring)) {
        const uint32_t next_round = baton_spsc_block_after(ring, block, BATON_SPSC_INTERLEAVE);
        const uint32_t distant = baton_spsc_block_after(ring, next_round, BATON_SPSC_INTERLEAVE);
        const uint32_t start = position + 2 * BATON_SPSC_INTERLEAVE * ring->period;
        const bool begun =
            baton_load(baton_ring_word(ring, distant), BATON_RELAXED) - start - 1 < ring->period;
        state->complete_end = begun ? start : position;
    }
    if (baton_spsc_known_complete(ring, position) > (int32_t)(BATON_SPSC_READ_AHEAD * ring->period)) {
        const unsigned char *lines =
            ring->storage + baton_spsc_block_after(ring, block, BATON_SPSC_READ_AHEAD);
        /* Not unrolled: see baton_prefetch_lines. */
#pragma GCC unroll 1
        for (uint32_t done = 0; done < ring->stride; done += BATON_CACHE_LINE) {
            __builtin_prefetch(lines + done);
        }
    }
}

/* The consumer is at its limit. Moves the limit on, unless the ring is empty. */
BATON_INLINE bool baton_spsc_find_items(const struct baton_ring *ring, uint32_t position)
{
    struct baton_spsc_cursor *cursor = &baton_spsc_state_of(ring)->consumer;
    const bool enters = position == cursor->block_end;
    if (enters) {
        baton_spsc_enter_next_block(ring, cursor);
    }
    const uint32_t count = baton_spsc_published(ring, cursor->block, position);
    if (enters && baton_spsc_is_interleaved(ring) && baton_spsc_known_complete(ring, position) <= 0) {
        /* Makes later addresses wait for the word, or the core would speculate its way into blocks that the
         * producer is still writing. In a short ring that pays: it fetches several small blocks at once. */
        const uint32_t zero = baton_ring_zero_after(count);
        cursor->block += zero;
        cursor->bias += zero;
    }
    if (count == ring->period && baton_spsc_is_interleaved(ring)) {
        baton_spsc_read_ahead(ring, position);
    }
    cursor->limit = position + count;
    return count != 0;
}

BATON_INLINE bool baton_spsc_write_span(const struct baton_ring *ring, struct baton_spsc_span *span)
{
    struct baton_spsc_cursor *cursor = &baton_spsc_state_of(ring)->producer;
    const uint32_t position = baton_load(&cursor->position, BATON_RELAXED);
    if (BATON_UNLIKELY(position == cursor->limit) && !baton_spsc_find_room(ring, position)) {
        return false;
    }
    span->items = baton_spsc_item(ring, cursor, position);
    span->count = cursor->limit - position;
    span->position = position;
    return true;
}

BATON_INLINE void baton_spsc_publish(const struct baton_ring *ring, uint32_t position, uint32_t count)
{
    struct baton_spsc_cursor *cursor = &baton_spsc_state_of(ring)->producer;
    baton_atomic_u32 *word = baton_ring_word(ring, cursor->block);
    baton_store(&cursor->position, position + count, BATON_RELAXED);
    /* Release, pairs with the acquire in baton_spsc_published. */
    baton_store(word, position + count, BATON_RELEASE);
}

BATON_INLINE bool baton_spsc_read_span(const struct baton_ring *ring, struct baton_spsc_span *span)
{
    struct baton_spsc_cursor *cursor = &baton_spsc_state_of(ring)->consumer;
    const uint32_t position = baton_load(&cursor->position, BATON_RELAXED);
    if (BATON_UNLIKELY(position == cursor->limit) && !baton_spsc_find_items(ring, position)) {
        return false;
    }
    span->items = baton_spsc_item(ring, cursor, position);
    span->count = cursor->limit - position;
    span->position = position;
    return true;
}

BATON_INLINE void baton_spsc_consume(const struct baton_ring *ring, uint32_t position, uint32_t count)
{
    struct baton_spsc_state *state = baton_spsc_state_of(ring);
    baton_store(&state->consumer.position, position + count, BATON_RELAXED);
    /* Release, pairs with the acquire in baton_spsc_find_room. */
    baton_store(&state->head, position + count, BATON_RELEASE);
}

BATON_INLINE uint32_t baton_spsc_push_position(const struct baton_ring *ring)
{
    return baton_load(&baton_spsc_state_of(ring)->producer.position, BATON_RELAXED);
}

BATON_INLINE uint32_t baton_spsc_pop_position(const struct baton_ring *ring)
{
    return baton_load(&baton_spsc_state_of(ring)->consumer.position, BATON_RELAXED);
}

BATON_INLINE uint32_t baton_spsc_count(const struct baton_ring *ring)
{
    const uint32_t head = baton_load(&baton_spsc_state_of(ring)->head, BATON_RELAXED);
    const uint32_t count = baton_spsc_push_position(ring) - head;
    return count > INT32_MAX ? 0 : baton_ring_at_most(count, ring->capacity);
}

BATON_INLINE bool baton_spsc_ready(const struct baton_ring *ring, uint32_t count)
{
    const struct baton_spsc_cursor *cursor = &baton_spsc_state_of(ring)->consumer;
    const uint32_t first = baton_spsc_pop_position(ring);
    uint32_t found = cursor->limit - first;
    uint32_t block = cursor->block;
    uint32_t block_end = cursor->block_end;
    while (found < count) {
        if (first + found == block_end) {
            block = baton_spsc_block_after(ring, block, 1);
            block_end += ring->period;
        }
        const uint32_t more = baton_spsc_published(ring, block, first + found);
        if (more == 0) {
            return false;
        }
        found += more;
    }
    return true;
}

#endif
