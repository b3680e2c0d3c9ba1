/* baton's batched queue. Its clock counts the consumer's calls, so that no clock's cost is timed. */
#include "suites/queues/adapter.h"

#include <baton/batch.h>

enum { THRESHOLD = RACE_CAPACITY < 32 ? RACE_CAPACITY : 32, MAX_DELAY_CALLS = 16 };

BATON_BATCH_DEFINE(batched, spsc, struct race_message, RACE_CAPACITY, THRESHOLD, MAX_DELAY_CALLS)

static const struct race_contender race_contenders[] = {
    {"baton-batched", BENCH_BATON, RACE_SPSC, RACE_POLLS, "FIFO, bounded, delivers up to 32 at once"},
};

struct queue {
    struct batched batched;
    BENCH_ISOLATED baton_ticks calls;
    size_t taken, count;
    struct race_message batch[THRESHOLD];
};

static void *race_create(struct bench_sample *sample, const struct race_work *work, unsigned variant)
{
    (void)work;
    (void)variant;
    return bench_alloc(sample, sizeof(struct queue));
}

RACE_INLINE bool race_push(struct race_port port, const struct race_message *message)
{
    return batched_try_push(&((struct queue *)port.queue)->batched, message);
}

RACE_INLINE bool race_pop(struct race_port port, struct race_message *message)
{
    struct queue *queue = port.queue;
    if (queue->taken == queue->count) {
        queue->taken = 0;
        queue->count = batched_try_pop_batch(&queue->batched, queue->batch, ++queue->calls);
        if (queue->count == 0) {
            return false;
        }
    }
    *message = queue->batch[queue->taken++];
    return true;
}

#include "suites/queues/race_template.h"
