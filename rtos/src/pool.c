/* A caller is promised a block inside the critical section, and finds it outside. A waiter is handed its
 * own, so that it need not touch a pool that was closed and reused before it ran. */
#include <baton/rtos/pool.h>

static baton_status reserve(struct baton_rt_pool *pool, uint32_t count, void **block, baton_deadline deadline)
{
    const baton_critical_state saved = baton_rt_enter_to_wait(deadline);
    const bool closed = (pool->word & BATON_RT_CLOSED) != 0;
    if (!closed) {
        if (pool->word == count) {
            return baton_rt_wait(&pool->gate.waiters, BATON_WAITS_BLOCK, block, deadline, saved);
        }
        pool->word++;
    }
    baton_critical_exit(saved);
    return closed ? BATON_CLOSED : BATON_OK;
}

baton_status baton_rt_pool_take(struct baton_rt_pool *pool, const struct baton_pool *blocks, void **block,
                                baton_deadline deadline)
{
    *block = NULL;
    const baton_status status = reserve(pool, blocks->count, block, deadline);
    if (status == BATON_OK && *block == NULL) {
        *block = baton_rt_pool_find_promised(blocks);
    }
    return status;
}

static void hand_over_locked(struct baton_task *waiter, const struct baton_pool *blocks, const void *freed)
{
    const uint32_t word = (uint32_t)(baton_pool_index_of(blocks, freed) / 32);
    *(void **)waiter->wait_data = baton_pool_take_from(blocks, word);
    BATON_IF_STATS((void)baton_fetch_add(&blocks->state->in_use, 1, BATON_RELAXED);)
    baton_rt_wake_locked(waiter, BATON_OK);
}

baton_status baton_rt_pool_give(struct baton_rt_pool *pool, const struct baton_pool *blocks,
                                const void *block)
{
    const baton_critical_state saved = baton_rt_enter();
    const baton_status status = baton_pool_free(blocks, block);
    if (status == BATON_OK) {
        if (pool->gate.waiters.first != NULL) {
            hand_over_locked(pool->gate.waiters.first, blocks, block);
        } else {
            pool->word--;
        }
    }
    baton_rt_leave(saved);
    return status;
}

void baton_rt_pool_close(struct baton_rt_pool *pool)
{
    const baton_critical_state saved = baton_rt_enter();
    baton_rt_close_locked(&pool->word, &pool->gate, saved);
    baton_rt_leave(saved);
}
