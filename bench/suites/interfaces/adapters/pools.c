/* Blocks from baton's pool, Concurrency Kit's stack and malloc. All travel through the same ring of pointers.
 */
#include "suites/interfaces/interfaces.h"
#include "suites/queues/adapter.h"

#include <baton/pool.h>
#include <baton/spsc.h>

#include <ck_stack.h>
#include <sched.h>
#include <stdlib.h>

enum { POOL, STACK, MALLOC, SHARED_STACK };

static const struct race_contender race_contenders[] = {
    [POOL] = {"baton-pool", BENCH_BATON, RACE_SPSC, RACE_POLLS,
              RACE_BY_POINTER ", any thread allocates, catches a double free"},
    [STACK] = {"ck_stack", BENCH_PEER, RACE_SPSC, RACE_POLLS, RACE_BY_POINTER ", one thread allocates"},
    [MALLOC] = {"malloc", BENCH_BASELINE, RACE_SPSC, RACE_POLLS, RACE_BY_POINTER},
#ifdef CK_F_STACK_POP_MPMC /* needs a double-word compare-and-swap */
    [SHARED_STACK] = {"ck_stack-mpmc", BENCH_PEER, RACE_SPSC, RACE_POLLS,
                      RACE_BY_POINTER ", any thread allocates"},
#endif
};

union block {
    struct race_message message;
    struct ck_stack_entry entry;
};

BATON_POOL_DEFINE(pool, union block, RACE_CAPACITY)
BATON_SPSC_DEFINE(ring, union block *, RACE_CAPACITY)

struct queue {
    struct ring ring;
    BENCH_ISOLATED struct ck_stack stack;
    BENCH_ISOLATED struct ck_stack taken; /* the producer's own */
    BENCH_ISOLATED struct pool pool;
};

static void *race_create(struct bench_sample *sample, const struct race_work *work, unsigned variant)
{
    struct queue *queue = bench_alloc(sample, sizeof *queue);
    (void)work;
    for (size_t i = 0; (variant == STACK || variant == SHARED_STACK) && i < RACE_CAPACITY; i++) {
        ck_stack_push_spnc(&queue->stack, &pool_block_at(&queue->pool, i)->entry);
    }
    return queue;
}

RACE_INLINE union block *take(struct queue *queue, unsigned variant)
{
#ifdef CK_F_STACK_POP_MPMC
    if (variant == SHARED_STACK) {
        return (union block *)ck_stack_pop_mpmc(&queue->stack);
    }
#endif
    /* A lone allocator does best to take the whole stack at once. */
    if (variant == STACK && CK_STACK_ISEMPTY(&queue->taken)) {
        queue->taken.head = ck_stack_batch_pop_upmc(&queue->stack);
    }
    return (union block *)ck_stack_pop_npsc(&queue->taken);
}

RACE_INLINE bool race_push(struct race_port port, const struct race_message *message)
{
    struct queue *queue = port.queue;
    union block *block = port.variant == POOL     ? pool_try_alloc(&queue->pool)
                         : port.variant == MALLOC ? malloc(sizeof *block)
                                                  : take(queue, port.variant);
    if (block == NULL) {
        return false;
    }
    block->message = *message;
    /* Only malloc has more blocks than the ring has slots. */
    while (!ring_try_push(&queue->ring, &block)) {
        sched_yield();
    }
    return true;
}

RACE_INLINE bool race_pop(struct race_port port, struct race_message *message)
{
    struct queue *queue = port.queue;
    union block *block;
    if (!ring_try_pop(&queue->ring, &block)) {
        return false;
    }
    *message = block->message;
    if (port.variant == POOL) {
        pool_free(&queue->pool, block);
    } else if (port.variant == MALLOC) {
        free(block);
    } else {
        ck_stack_push_mpmc(&queue->stack, &block->entry);
    }
    return true;
}

#include "suites/queues/race_template.h"
