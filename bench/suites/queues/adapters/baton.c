/* baton's typed rings, listed in the order of their kinds. This file is C++ too. */
#include "suites/queues/adapter.h"

#ifdef RACE_SINGLE_HEADER
#include <baton.h>
#else
#include <baton/ring.h>
#endif

BATON_SPSC_DEFINE(spsc, struct race_message, RACE_CAPACITY)
BATON_MPSC_DEFINE(mpsc, struct race_message, RACE_CAPACITY)
BATON_MPMC_DEFINE(mpmc, struct race_message, RACE_CAPACITY)

static const struct race_contender race_contenders[] = {
    {"baton" RACE_BUILD, BENCH_BATON, RACE_SPSC, RACE_POLLS, "FIFO, bounded"},
    {"baton" RACE_BUILD, BENCH_BATON, RACE_MPSC, RACE_POLLS, "FIFO, bounded"},
    {"baton" RACE_BUILD, BENCH_BATON, RACE_MPMC, RACE_POLLS, "FIFO, bounded"},
};

#define CALL(port, call, ...)                                                              \
    ((port).variant == RACE_SPSC   ? spsc_##call((struct spsc *)(port).queue, __VA_ARGS__) \
     : (port).variant == RACE_MPSC ? mpsc_##call((struct mpsc *)(port).queue, __VA_ARGS__) \
                                   : mpmc_##call((struct mpmc *)(port).queue, __VA_ARGS__))

static void *race_create(struct bench_sample *sample, const struct race_work *work, unsigned variant)
{
    const size_t bytes[] = {sizeof(struct spsc), sizeof(struct mpsc), sizeof(struct mpmc)};
    (void)work;
    return bench_alloc(sample, bytes[variant]);
}

RACE_INLINE bool race_push(struct race_port port, const struct race_message *message)
{
    return CALL(port, try_push, message);
}

RACE_INLINE bool race_pop(struct race_port port, struct race_message *message)
{
    return CALL(port, try_pop, message);
}

#define RACE_HAS_BATCH_CALLS

RACE_INLINE size_t race_push_n(struct race_port port, const struct race_message *messages, size_t count)
{
    return CALL(port, try_push_n, messages, count);
}

RACE_INLINE size_t race_pop_n(struct race_port port, struct race_message *messages, size_t count)
{
    return CALL(port, try_pop_n, messages, count);
}

#include "suites/queues/race_template.h"
