/*
 * Producers append to a vector under a mutex; the consumer swaps it for an empty one and reads it unlocked.
 * The blocking variant has a condition variable for each side.
 */
#include "suites/queues/adapter.h"

#include <pthread.h>

enum { POLLING, BLOCKING };

#define GUARANTEES "FIFO, bounded at twice the capacity"
static const struct race_contender race_contenders[] = {
    [POLLING] = {"swapped-vector", BENCH_BASELINE, RACE_MPSC, RACE_POLLS, GUARANTEES},
    [BLOCKING] = {"swapped-vector-blocking", BENCH_BASELINE, RACE_MPSC, RACE_SLEEPS, GUARANTEES},
};

struct queue {
    pthread_mutex_t mutex;
    size_t filling, filled;
    pthread_cond_t not_empty, not_full;
    BENCH_ISOLATED const struct race_message *next;
    const struct race_message *end;
    BENCH_ISOLATED struct race_message vectors[2][RACE_CAPACITY];
};

static void *race_create(struct bench_sample *sample, const struct race_work *work, unsigned variant)
{
    struct queue *queue = bench_alloc(sample, sizeof *queue);
    (void)work;
    (void)variant;
    pthread_mutex_init(&queue->mutex, NULL);
    pthread_cond_init(&queue->not_empty, NULL);
    pthread_cond_init(&queue->not_full, NULL);
    return queue;
}

#define RACE_ONLY_BATCH_CALLS

RACE_INLINE size_t race_push_n(struct race_port port, const struct race_message *messages, size_t count)
{
    struct queue *queue = port.queue;
    size_t moved = 0;
    pthread_mutex_lock(&queue->mutex);
    while (port.variant == BLOCKING && queue->filled == RACE_CAPACITY) {
        pthread_cond_wait(&queue->not_full, &queue->mutex);
    }
    const bool was_empty = queue->filled == 0;
    while (moved < count && queue->filled < RACE_CAPACITY) {
        queue->vectors[queue->filling][queue->filled++] = messages[moved++];
    }
    pthread_mutex_unlock(&queue->mutex);
    if (port.variant == BLOCKING && was_empty) {
        pthread_cond_signal(&queue->not_empty);
    }
    return moved;
}

RACE_INLINE void swap(struct queue *queue, bool blocks)
{
    pthread_mutex_lock(&queue->mutex);
    while (blocks && queue->filled == 0) {
        pthread_cond_wait(&queue->not_empty, &queue->mutex);
    }
    queue->next = queue->vectors[queue->filling];
    queue->end = queue->next + queue->filled;
    queue->filling ^= 1;
    queue->filled = 0;
    pthread_mutex_unlock(&queue->mutex);
    if (blocks) {
        pthread_cond_broadcast(&queue->not_full);
    }
}

RACE_INLINE size_t race_pop_n(struct race_port port, struct race_message *messages, size_t count)
{
    struct queue *queue = port.queue;
    size_t moved = 0;
    if (queue->next == queue->end) {
        swap(queue, port.variant == BLOCKING);
    }
    while (moved < count && queue->next != queue->end) {
        messages[moved++] = *queue->next++;
    }
    return moved;
}

#include "suites/queues/race_template.h"
