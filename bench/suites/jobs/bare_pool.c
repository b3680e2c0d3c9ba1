/* Waiting and graphs for a pool that can only be pushed to: the last job to finish posts a semaphore. */
#include "jobs.h"

#include <pthread.h>
#include <semaphore.h>

static void (*push_item)(void *item);
static sem_t all_done;
static uint64_t unfinished BENCH_ISOLATED;

static void push_node(uint32_t node)
{
    push_item((void *)((uintptr_t)node + 1));
}

void jobs_bare_task(void *item)
{
    const uint64_t index = (uintptr_t)item - 1;
    if (jobs_case.nodes != 0) {
        jobs_do_node((uint32_t)index);
        jobs_release_successors((uint32_t)index, push_node);
    } else {
        jobs_do(index);
    }
    if (__atomic_sub_fetch(&unfinished, 1, __ATOMIC_ACQ_REL) == 0) {
        sem_post(&all_done);
    }
}

void jobs_start_bare_workers(struct bench_sample *sample, void *(*work)(void *))
{
    for (unsigned i = 0; i < jobs_worker_count(sample); i++) {
        pthread_t worker;
        if (pthread_create(&worker, NULL, work, NULL) != 0) {
            bench_fail(sample, "cannot start a worker");
        }
    }
}

static void submit_all(unsigned submitter, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        push_item((void *)(uintptr_t)(jobs_next(submitter, i) + 1));
    }
    if (submitter == 0) {
        sem_wait(&all_done);
    }
}

static void run_graph(void)
{
    __atomic_store_n(&unfinished, jobs_case.nodes, __ATOMIC_RELAXED);
    jobs_submit_roots(push_node);
    sem_wait(&all_done);
}

void jobs_time_bare_pool(struct bench_sample *sample, void (*push)(void *item))
{
    push_item = push;
    sem_init(&all_done, 0, 0);
    if (jobs_case.nodes != 0) {
        jobs_time_graph(sample, jobs_build_counters, run_graph);
    } else {
        unfinished = sample->ops;
        jobs_time_submitters(sample, submit_all, NULL);
    }
}
