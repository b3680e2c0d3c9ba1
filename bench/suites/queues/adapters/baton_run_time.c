/* baton's rings when kind, item size and capacity are all unknown to the compiler. */
#include "suites/queues/adapter.h"

#include <baton/ring.h>

static const struct race_contender race_contenders[] = {
    {"baton-run-time" RACE_BUILD, BENCH_BATON, RACE_MPMC, RACE_POLLS, "FIFO, bounded"},
};

static void *race_create(struct bench_sample *sample, const struct race_work *work, unsigned variant)
{
    static const enum baton_ring_kind kinds[] = {BATON_RING_SPSC, BATON_RING_MPSC, BATON_RING_MPMC};
    const enum baton_ring_kind kind = kinds[work->kind];
    const size_t bytes = baton_ring_bytes(kind, RACE_BYTES, RACE_CAPACITY);
    struct baton_ring *ring = bench_alloc(sample, sizeof *ring);
    (void)variant;
    if (baton_ring_init(ring, kind, bench_alloc(sample, bytes), bytes, RACE_BYTES, RACE_CAPACITY) !=
        BATON_OK) {
        bench_fail(sample, "baton_ring_init refused the sizes");
    }
    return ring;
}

RACE_INLINE bool race_push(struct race_port port, const struct race_message *message)
{
    return baton_ring_try_push(port.queue, message);
}

RACE_INLINE bool race_pop(struct race_port port, struct race_message *message)
{
    return baton_ring_try_pop(port.queue, message);
}

#define RACE_HAS_BATCH_CALLS

RACE_INLINE size_t race_push_n(struct race_port port, const struct race_message *messages, size_t count)
{
    return baton_ring_try_push_n(port.queue, messages, count);
}

RACE_INLINE size_t race_pop_n(struct race_port port, struct race_message *messages, size_t count)
{
    return baton_ring_try_pop_n(port.queue, messages, count);
}

#include "suites/queues/race_template.h"
