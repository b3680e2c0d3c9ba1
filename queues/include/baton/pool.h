/*
 * A pool of fixed-size blocks, for passing large messages by pointer.
 *
 *     BATON_POOL_DEFINE(name, type, count)
 *
 *     type *name_try_alloc(struct name *)            NULL if every block is in use; nothing is cleared
 *     baton_status name_free(struct name *, type *)  BATON_INVALID, and no change, unless that is in use
 *     size_t name_available(struct name *)           and name_stats with BATON_STATS
 *     name_index_of, name_block_at                   an index is the same in every process that maps the pool
 *
 * All-zero has every block free. Any call may overlap any other, from any thread or interrupt or signal
 * handler. Freeing is wait-free and allocating lock-free, so a stalled caller holds up nobody.
 *
 * One bit records each block, and nothing is stored in the blocks. Unlike a free list, that has no ABA fault
 * to hide behind a tag, and it catches a double free. The price: allocating searches on from where the last
 * search ended, 32 blocks a step, and failing takes count / 32 steps.
 */
#ifndef BATON_POOL_H
#define BATON_POOL_H

#include <baton/detail/bind.h>
#include <baton/status.h>

#define BATON_POOL_MAX_BLOCKS (UINT32_C(1) << 24)

/* Each word of 32 bits has its own cache line, or freeing would keep taking the line from allocating. */
#define BATON_POOL_SPACING ((BATON_CACHE_LINE + 3) / 4)
#define BATON_POOL_GROUPS(count) (((count) + 31) / 32)
#define BATON_POOL_WORDS(count) (BATON_POOL_GROUPS(count) * BATON_POOL_SPACING)

struct baton_pool_state {
    baton_atomic_u32 next_word;
    BATON_IF_STATS(baton_atomic_u32 in_use;)
    BATON_STATS_MEMBER
};

/* Where a pool is. A view never changes and may be copied. For a typed pool it is a constant and costs
 * nothing. */
struct baton_pool {
    struct baton_pool_state *state;
    baton_atomic_u32 *used; /* a bit for each block, in words that are BATON_POOL_SPACING apart */
    unsigned char *blocks;
    size_t block_bytes;
    uint32_t count;
};

/*
 * A pool sized at run time, in the caller's storage: `used` has BATON_POOL_WORDS(count) words, and `blocks`
 * has count * block_bytes bytes. It writes only the view, so zero `state` and `used` first for a new pool.
 */
BATON_INLINE BATON_MUST_CHECK baton_status baton_pool_attach(struct baton_pool *pool,
                                                             struct baton_pool_state *state,
                                                             baton_atomic_u32 *used, void *blocks,
                                                             size_t block_bytes, size_t count)
{
    if (state == NULL || used == NULL || blocks == NULL || count == 0 || count > BATON_POOL_MAX_BLOCKS ||
        block_bytes == 0 || block_bytes > SIZE_MAX / count) {
        return BATON_INVALID;
    }
    const struct baton_pool view = {state, used, (unsigned char *)blocks, block_bytes, (uint32_t)count};
    *pool = view;
    return BATON_OK;
}

BATON_INLINE void *baton_pool_block_at(const struct baton_pool *pool, size_t index)
{
    return pool->blocks + index * pool->block_bytes;
}

BATON_INLINE size_t baton_pool_index_of(const struct baton_pool *pool, const void *block)
{
    return ((uintptr_t)block - (uintptr_t)pool->blocks) / pool->block_bytes;
}

BATON_INLINE baton_atomic_u32 *baton_pool_bits(const struct baton_pool *pool, size_t word)
{
    return &pool->used[word * BATON_POOL_SPACING];
}

BATON_INLINE bool baton_pool_is_block(const struct baton_pool *pool, const void *block)
{
    const size_t index = baton_pool_index_of(pool, block);
    const uintptr_t offset = (uintptr_t)block - (uintptr_t)pool->blocks;
    return index < pool->count && index * pool->block_bytes == offset;
}

/* The bits of `word` that stand for blocks. */
BATON_INLINE uint32_t baton_pool_real_bits(const struct baton_pool *pool, uint32_t word)
{
    const uint32_t blocks_left = pool->count - word * 32;
    return blocks_left < 32 ? (UINT32_C(1) << blocks_left) - 1 : UINT32_MAX;
}

/* Takes a free block among the 32 that `word` records. */
BATON_INLINE void *baton_pool_take_from(const struct baton_pool *pool, uint32_t word)
{
    const uint32_t real = baton_pool_real_bits(pool, word);
    uint32_t used = baton_load(baton_pool_bits(pool, word), BATON_RELAXED);

    while ((used & real) != real) {
        /* Adding one carries into the lowest clear bit. */
        const uint32_t taken = used | (used + 1);
        /* Acquire, pairs with the release in baton_pool_free: the last owner has finished with the block. */
        if (baton_cas_weak(baton_pool_bits(pool, word), &used, taken, BATON_ACQUIRE, BATON_RELAXED)) {
            return baton_pool_block_at(pool, word * 32 + (uint32_t)__builtin_ctz(~used));
        }
    }
    return NULL;
}

BATON_INLINE BATON_MUST_CHECK void *baton_pool_try_alloc(const struct baton_pool *pool)
{
    const uint32_t words = BATON_POOL_GROUPS(pool->count);
    const uint32_t first = words > 1 ? baton_load(&pool->state->next_word, BATON_RELAXED) : 0;
    uint32_t word = first;

    do {
        void *const block = baton_pool_take_from(pool, word);
        if (block != NULL) {
            if (word != first) {
                baton_store(&pool->state->next_word, word, BATON_RELAXED);
            }
            BATON_STATS_LEVEL(pool->state, baton_fetch_add(&pool->state->in_use, 1, BATON_RELAXED) + 1, true);
            return block;
        }
        word = word + 1 < words ? word + 1 : 0;
    } while (word != first);
    BATON_STATS_DROP(pool->state, 1, true);
    return NULL;
}

BATON_INLINE baton_status baton_pool_free(const struct baton_pool *pool, const void *block)
{
    if (!baton_pool_is_block(pool, block)) {
        return BATON_INVALID;
    }
    const size_t index = baton_pool_index_of(pool, block);
    const uint32_t bit = UINT32_C(1) << index % 32;

    /* Counted before the block is free, so that the count never passes the pool's size. */
    BATON_IF_STATS((void)baton_fetch_sub(&pool->state->in_use, 1, BATON_RELAXED);)
    /* Release, pairs with the acquire in baton_pool_take_from. */
    if ((baton_fetch_and(baton_pool_bits(pool, index / 32), ~bit, BATON_RELEASE) & bit) == 0) {
        BATON_IF_STATS((void)baton_fetch_add(&pool->state->in_use, 1, BATON_RELAXED);)
        return BATON_INVALID;
    }
    return BATON_OK;
}

/* Exact while no other call is in flight. */
BATON_INLINE size_t baton_pool_available(const struct baton_pool *pool)
{
    size_t available = pool->count;
    for (uint32_t word = 0; word < BATON_POOL_GROUPS(pool->count); word++) {
        available -= (size_t)__builtin_popcount(baton_load(baton_pool_bits(pool, word), BATON_RELAXED));
    }
    return available;
}

#define BATON_POOL_DEFINE(name, type, count)                                                              \
    typedef __typeof__(type) name##_item;                                                                 \
    BATON_ASSERT_COPYABLE(name##_item);                                                                   \
    BATON_STATIC_ASSERT((count) >= 1 && (count) <= BATON_POOL_MAX_BLOCKS, "a pool has 1 to 2^24 blocks"); \
    struct name {                                                                                         \
        struct baton_pool_state state;                                                                    \
        baton_atomic_u32 used[BATON_POOL_WORDS(count)];                                                   \
        BATON_CACHE_ALIGNED name##_item blocks[count];                                                    \
    };                                                                                                    \
    BATON_INLINE struct baton_pool name##_view(struct name *baton_self)                                   \
    {                                                                                                     \
        const struct baton_pool baton_view = {&baton_self->state, baton_self->used,                       \
                                              (unsigned char *)baton_self->blocks, sizeof(name##_item),   \
                                              count};                                                     \
        return baton_view;                                                                                \
    }                                                                                                     \
    BATON_BIND_CHECKED(baton_pool, name, name##_item *, try_alloc, (struct name * baton_self),            \
                       (&baton_view))                                                                     \
    BATON_BIND(baton_pool, name, baton_status, free,                                                      \
               (struct name * baton_self, const name##_item *baton_block), (&baton_view, baton_block))    \
    BATON_BIND(baton_pool, name, size_t, available, (struct name * baton_self), (&baton_view))            \
    BATON_BIND(baton_pool, name, size_t, index_of,                                                        \
               (struct name * baton_self, const name##_item *baton_block), (&baton_view, baton_block))    \
    BATON_BIND(baton_pool, name, name##_item *, block_at, (struct name * baton_self, size_t baton_index), \
               (&baton_view, baton_index))                                                                \
    BATON_BIND_STATS(name)

#endif
