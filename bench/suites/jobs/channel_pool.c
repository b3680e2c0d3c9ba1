/* Baseline: workers that receive from one baton channel, and nothing else. It has no states, priorities or
 * cancelling, and shows what the job pool's batches gain over that. */
#include "jobs.h"

#include <baton/channel.h>
#include <baton/jobs.h>

static struct bench_sample *this_sample;
static struct baton_channel items;

static void push(void *item)
{
    if (baton_channel_send(&items, &item, BATON_FOREVER) != BATON_OK) {
        bench_fail(this_sample, "the channel refused a job");
    }
}

static void *work(void *unused)
{
    for (void *item = NULL; baton_channel_recv(&items, &item, BATON_FOREVER) == BATON_OK;) {
        jobs_bare_task(item);
    }
    return unused;
}

void jobs_run_channel_pool(struct bench_sample *sample)
{
    jobs_prepare(sample);
    this_sample = sample;
    /* In a graph the workers send too, so there must be room for every node. */
    const size_t capacity = jobs_case.nodes != 0 ? jobs_case.nodes : BATON_JOBS_DEFAULT_BACKLOG;
    const size_t bytes = baton_channel_bytes(BATON_RING_MPMC, sizeof(void *), capacity);
    if (baton_channel_init(&items, BATON_RING_MPMC, bench_alloc(sample, bytes), bytes, sizeof(void *),
                           capacity) != BATON_OK) {
        bench_fail(sample, "cannot make the channel");
    }
    jobs_start_bare_workers(sample, work);
    jobs_time_bare_pool(sample, push);
}
