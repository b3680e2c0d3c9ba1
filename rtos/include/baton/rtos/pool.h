/*
 * The library's block pool, plus waiting for a block. Send the blocks' pointers through a channel to pass
 * large messages with no copy.
 *
 *     BATON_RT_POOL_DEFINE(name, type, count)
 *
 * declares `struct name`, in which every block is free when it is all zero, and these calls:
 *
 *     alloc(pool, &block, deadline)    waiters are served by priority
 *     free(pool, block)                BATON_INVALID, changing nothing, unless it is a block in use
 *     available(pool), close(pool)     after close, which is final, alloc gives BATON_CLOSED
 *
 * Any context may make them, with BATON_NO_WAIT. A deleted task's blocks stay in use.
 */
#ifndef BATON_RTOS_POOL_H
#define BATON_RTOS_POOL_H

#include <baton/pool.h>
#include <baton/rtos/detail/waiting.h>

BATON_BEGIN_C

/* For a pool sized at run time, pass a zeroed one of these with the view from baton_pool_attach. */
struct baton_rt_pool {
    uint32_t word; /* the blocks in use or promised, and the BATON_RT_ flags */
    struct baton_rt_gate gate;
};

/* The general paths. */
baton_status baton_rt_pool_take(struct baton_rt_pool *pool, const struct baton_pool *blocks, void **block,
                                baton_deadline deadline);
baton_status baton_rt_pool_give(struct baton_rt_pool *pool, const struct baton_pool *blocks,
                                const void *block);

/* A search misses only if others took a block ahead of it and freed one behind it. */
BATON_INLINE void *baton_rt_pool_find_promised(const struct baton_pool *blocks)
{
    void *block = NULL;
    while (block == NULL) {
        block = baton_pool_try_alloc(blocks);
    }
    return block;
}

/* Ends the critical section in which a block was promised. Inside it a plain store does for a swap: a search
 * that was preempted loses its reservation, and looks again. */
BATON_INLINE void *baton_rt_pool_unlock_and_find(const struct baton_pool *blocks, baton_critical_state saved)
{
    const bool one_word = __builtin_constant_p(blocks->count) && blocks->count <= 32;
    const uint32_t word = one_word ? 0 : baton_load(&blocks->state->next_word, BATON_RELAXED);
    const uint32_t used = baton_load(baton_pool_bits(blocks, word), BATON_RELAXED);
    if (!one_word && BATON_UNLIKELY(used == baton_pool_real_bits(blocks, word))) {
        baton_critical_exit(saved);
        return baton_rt_pool_find_promised(blocks);
    }
    baton_store(baton_pool_bits(blocks, word), used | (used + 1), BATON_RELAXED);
    baton_critical_exit(saved);
    BATON_STATS_LEVEL(blocks->state, baton_fetch_add(&blocks->state->in_use, 1, BATON_RELAXED) + 1, true);
    return baton_pool_block_at(blocks, word * 32 + (uint32_t)__builtin_ctz(~used));
}

BATON_INLINE BATON_MUST_CHECK baton_status baton_rt_pool_alloc(struct baton_rt_pool *pool,
                                                               const struct baton_pool *blocks, void **block,
                                                               baton_deadline deadline)
{
    if (BATON_KERNEL_INLINE) {
        const baton_critical_state saved = baton_rt_enter_to_wait(deadline);
        if (BATON_LIKELY(pool->word < blocks->count)) {
            pool->word++;
            *block = baton_rt_pool_unlock_and_find(blocks, saved);
            return BATON_OK;
        }
        baton_critical_exit(saved);
    }
    /* Copies, so that the caller's own can stay in registers. */
    const struct baton_pool view = *blocks;
    void *taken = NULL;
    const baton_status status = baton_rt_pool_take(pool, &view, &taken, deadline);
    *block = taken;
    return status;
}

BATON_INLINE baton_status baton_rt_pool_free(struct baton_rt_pool *pool, const struct baton_pool *blocks,
                                             const void *block)
{
    if (BATON_KERNEL_INLINE && BATON_LIKELY(baton_pool_is_block(blocks, block))) {
        const size_t index = baton_pool_index_of(blocks, block);
        const uint32_t bit = UINT32_C(1) << index % 32;
        const baton_critical_state saved = baton_rt_enter();
        const uint32_t used = baton_load(baton_pool_bits(blocks, index / 32), BATON_RELAXED);
        if (BATON_LIKELY(pool->gate.waiters.first == NULL && (used & bit) != 0)) {
            baton_store(baton_pool_bits(blocks, index / 32), used ^ bit, BATON_RELAXED);
            BATON_IF_STATS((void)baton_fetch_sub(&blocks->state->in_use, 1, BATON_RELAXED);)
            pool->word--;
            baton_critical_exit(saved);
            return BATON_OK;
        }
        baton_critical_exit(saved);
    }
    const struct baton_pool view = *blocks;
    return baton_rt_pool_give(pool, &view, block);
}

void baton_rt_pool_close(struct baton_rt_pool *pool);

BATON_END_C

#define BATON_RT_POOL_DEFINE(name, type, count)                                                           \
    BATON_POOL_DEFINE(name##_blocks, type, count)                                                         \
    struct name {                                                                                         \
        struct baton_rt_pool waiting;                                                                     \
        struct name##_blocks blocks;                                                                      \
    };                                                                                                    \
    BATON_INLINE BATON_MUST_CHECK baton_status name##_alloc(                                              \
        struct name *baton_self, name##_blocks_item **baton_block, baton_deadline baton_until)            \
    {                                                                                                     \
        struct baton_pool baton_view = name##_blocks_view(&baton_self->blocks);                           \
        void *baton_untyped = NULL;                                                                       \
        const baton_status baton_outcome =                                                                \
            baton_rt_pool_alloc(&baton_self->waiting, &baton_view, &baton_untyped, baton_until);          \
        *baton_block = (name##_blocks_item *)baton_untyped;                                               \
        return baton_outcome;                                                                             \
    }                                                                                                     \
    BATON_INLINE baton_status name##_free(struct name *baton_self, const name##_blocks_item *baton_block) \
    {                                                                                                     \
        struct baton_pool baton_view = name##_blocks_view(&baton_self->blocks);                           \
        return baton_rt_pool_free(&baton_self->waiting, &baton_view, baton_block);                        \
    }                                                                                                     \
    BATON_INLINE size_t name##_available(struct name *baton_self)                                         \
    {                                                                                                     \
        return name##_blocks_available(&baton_self->blocks);                                              \
    }                                                                                                     \
    BATON_INLINE void name##_close(struct name *baton_self)                                               \
    {                                                                                                     \
        baton_rt_pool_close(&baton_self->waiting);                                                        \
    }

#endif
