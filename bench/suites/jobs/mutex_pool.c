/* Baseline: workers that share one queue under a mutex and a condition variable. */
#include "jobs.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t not_empty = PTHREAD_COND_INITIALIZER;
static void **items; /* a ring with room for every job */
static size_t capacity;
static size_t pushed;
static size_t popped;

static void push(void *item)
{
    pthread_mutex_lock(&lock);
    items[pushed++ % capacity] = item;
    pthread_mutex_unlock(&lock);
    pthread_cond_signal(&not_empty);
}

static void *work(void *unused)
{
    for (;;) {
        pthread_mutex_lock(&lock);
        while (popped == pushed) {
            pthread_cond_wait(&not_empty, &lock);
        }
        void *const item = items[popped++ % capacity];
        pthread_mutex_unlock(&lock);
        jobs_bare_task(item);
    }
    return unused;
}

void jobs_run_mutex_pool(struct bench_sample *sample)
{
    jobs_prepare(sample);
    capacity = (size_t)sample->ops;
    items = bench_alloc(sample, capacity * sizeof *items);
    jobs_start_bare_workers(sample, work);
    jobs_time_bare_pool(sample, push);
}
