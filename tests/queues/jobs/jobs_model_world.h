/* The pool's sources for the model checker, shrunk so that the inbox and hands overflow, and their threads.
 */
#ifndef TESTS_JOBS_MODEL_WORLD_H
#define TESTS_JOBS_MODEL_WORLD_H

#define BATON_JOBS_INBOX_SIZE 2
#define BATON_JOBS_HAND_SIZE 3
#define BATON_JOBS_FEWEST_TIMED 2
#define BATON_TIMER_WHEEL_COMPACT 1
#define BATON_DOORBELL_PATIENCE 1U

#include "locks/lock_model_world.h"

#include "model/model.h"

#include <stdlib.h>
#define reallocarray(array, count, bytes) realloc(array, (count) * (bytes))

/* NOLINTBEGIN(bugprone-suspicious-include) */
#include "doorbell.c"
#include "jobs/graph_build.c"
#include "jobs/graph_ready.c"
#include "jobs/graph_run.c"
#include "jobs/graph_sort.c"
#include "jobs/lifecycle.c"
#include "jobs/play.c"
#include "jobs/pool.c"
#include "jobs/queue.c"
#include "jobs/schedule.c"
#include "jobs/spin.c"
#include "jobs/status.c"
#include "jobs/waiting.c"
#include "jobs/workers.c"
/* NOLINTEND(bugprone-suspicious-include) */

/* ---- In place of threads.c. Model thread 0 is the user; the others wait to be started. ---- */

enum { UNBORN, STARTED, ENDED };

static struct model_worker {
    baton_atomic_u32 stage;
    void *(*body)(void *);
    void *arg;
    struct worker *worker;
    struct spinner spinner;
} pool_threads[MODEL_MAX_THREADS];
static uint32_t pool_threads_used;
static bool with_timer_thread;
static bool with_small_stacks;

static void enter_stage(struct model_worker *thread, uint32_t stage)
{
    baton_store(&thread->stage, stage, BATON_RELEASE);
    baton_wake_all(&thread->stage);
}

static void await_stage_after(struct model_worker *thread, uint32_t stage)
{
    while (baton_load(&thread->stage, BATON_ACQUIRE) == stage) {
        (void)baton_sleep_while(&thread->stage, stage, BATON_FOREVER);
    }
}

uint32_t baton_jobs_cpu_count(void)
{
    return 1;
}

int baton_jobs_start_thread(pthread_t *thread, void *(*body)(void *), void *arg)
{
    *thread = 0;
    if (body == baton_jobs_keep_time && !with_timer_thread) {
        return 0;
    }
    MODEL_REQUIRE(pool_threads_used + 1 < MODEL_MAX_THREADS);
    *thread = ++pool_threads_used;
    pool_threads[*thread].body = body;
    pool_threads[*thread].arg = arg;
    enter_stage(&pool_threads[*thread], STARTED);
    return 0;
}

void baton_jobs_join_thread(pthread_t thread)
{
    if (thread != 0) {
        await_stage_after(&pool_threads[thread], STARTED);
    }
}

struct worker *baton_jobs_this_worker(void)
{
    return pool_threads[model_thread()].worker;
}

void baton_jobs_set_this_worker(struct worker *worker)
{
    pool_threads[model_thread()].worker = worker;
}

bool baton_jobs_stack_is_half_used(void)
{
    return with_small_stacks;
}

struct spinner *baton_jobs_this_spinner(void)
{
    return &pool_threads[model_thread()].spinner;
}

baton_status baton_loop_post(struct baton_loop *loop, void (*fn)(void *), void *arg)
{
    (void)loop;
    (void)fn;
    (void)arg;
    model_fail("no scenario posts a completion", __FILE__, __LINE__);
}

static void pool_thread(void)
{
    struct model_worker *const self = &pool_threads[model_thread()];
    await_stage_after(self, UNBORN);
    if (self->body != NULL) {
        self->body(self->arg);
        exit_thread();
        enter_stage(self, ENDED);
    }
}

#endif
