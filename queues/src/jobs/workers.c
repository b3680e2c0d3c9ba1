/* The workers: running jobs, searching for more, sleeping, and being roused.
 *
 * While work waits and a thread could be awake for it, some thread is searching. A searcher that finds work
 * or gives up passes that duty on, in baton_jobs_rouse_locked.
 *
 * The exception is a run of very short jobs, which one worker gets through faster than two that pass cache
 * lines between them. The others then sleep, and one of them, the standby, wakes now and then to see that the
 * first keeps up its pace. */
#include "graph.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { STANDBY_US = 50 }; /* with the kernel's timer slack, a look every 0.1 ms */

/* Only the latest hand counts: a worker that is still on an earlier one may be in a long job. */
static bool is_left_to_one(const struct baton_jobs *pool)
{
    return pool->brisk && pool->playing != NULL;
}

static bool has_work_outside_inbox(const struct baton_jobs *pool)
{
    return pool->ready.ranks_in_use != 0 || !list_is_empty(&pool->dealt);
}

static void become_searcher(struct baton_jobs *pool)
{
    pool->searching++;
    if (pool->watching) {
        pool->watching = false;
        baton_doorbell_unwatch(&pool->bell);
    }
}

static void rouse(struct worker *worker)
{
    list_remove(&worker->in_sleepers);
    worker->pool->awake++;
    become_searcher(worker->pool);
}

static void rouse_a_sleeper(struct baton_jobs *pool)
{
    /* The latest to fall asleep has the warmest cache. */
    struct worker *const worker = BATON_CONTAINER_OF(pool->sleepers.prev, struct worker, in_sleepers);
    rouse(worker);
    baton_condition_signal(&worker->roused);
}

/* Waiting submitters resume once a sixteenth is free, so that each wake-up admits a batch. With nothing
 * ready, the rest of the backlog may be hours from starting, so then any room will do. */
static void offer_room(struct baton_jobs *pool)
{
    if (!pool->room_wanted) {
        return;
    }
    const uint64_t used =
        baton_load(&pool->accepted, BATON_RELAXED) - baton_load(&pool->started, BATON_RELAXED);
    if (used < pool->backlog - pool->backlog / 16 ||
        (used < pool->backlog && !has_work_outside_inbox(pool) && !job_inbox_ready(&pool->inbox, 1))) {
        pool->room_wanted = false;
        baton_condition_broadcast(&pool->room);
    }
}

void baton_jobs_rouse_locked(struct baton_jobs *pool)
{
    offer_room(pool);
    if (pool->exiting) {
        while (!list_is_empty(&pool->sleepers)) {
            rouse_a_sleeper(pool);
        }
    } else if (pool->searching > 0) {
        if (has_work_outside_inbox(pool)) {
            COUNT_UP(&pool->offers, 1);
        }
    } else if (pool->awake < pool->size && !list_is_empty(&pool->sleepers) &&
               !(pool->has_standby && is_left_to_one(pool))) {
        if (!pool->watching && !has_work_outside_inbox(pool)) {
            pool->watching = true;
            baton_doorbell_watch(&pool->bell);
        }
        if (has_work_outside_inbox(pool) || job_inbox_ready(&pool->inbox, 1)) {
            rouse_a_sleeper(pool);
        }
    }
}

struct search {
    struct baton_jobs *pool;
    uint32_t offers;
};

static bool is_worth_a_look(const void *context)
{
    const struct search *const search = context;
    return job_inbox_count(&search->pool->inbox) != 0 ||
           baton_load(&search->pool->offers, BATON_RELAXED) != search->offers;
}

/* Spins for a while without the lock. False if nothing turned up. */
static bool search_locked(struct worker *worker)
{
    struct baton_jobs *const pool = worker->pool;
    const struct search search = {pool, baton_load(&pool->offers, BATON_RELAXED)};
    const bool is_first = pool->searching == 0;
    become_searcher(pool);
    offer_room(pool);
    baton_mutex_unlock(&pool->lock);
    baton_pacer_hold(&worker->spinner.pacer, worker->streak, pool->deal_size);
    worker->streak = 0;
    bool found = baton_jobs_spin(&worker->spinner, is_worth_a_look, &search, BATON_FOREVER);
    if (!found && is_first && pool->spin_ticks != 0) {
        const baton_deadline end = baton_after_ticks(pool->spin_ticks);
        while (!(found = is_worth_a_look(&search)) && !baton_deadline_passed(end)) {
            baton_spin_hint();
        }
    }
    baton_mutex_lock(&pool->lock);
    pool->searching--;
    return found;
}

static void await_rousing_locked(struct worker *worker)
{
    while (is_linked(&worker->in_sleepers)) {
        baton_condition_wait(&worker->roused, &worker->pool->lock);
    }
    worker->pool->searching--;
}

/* Returns roused, at the latest when the work is no longer left to one worker. */
static void stand_by_locked(struct worker *worker)
{
    struct baton_jobs *const pool = worker->pool;
    while (is_linked(&worker->in_sleepers)) {
        const uint64_t before = pool->brisk_ns;
        if (baton_condition_wait_until(&worker->roused, &pool->lock, baton_after_us(STANDBY_US)) ==
            BATON_TIMEOUT) {
            pool->brisk = pool->brisk && pool->brisk_ns - before >= UINT64_C(1000) * STANDBY_US;
            if (!pool->brisk && is_linked(&worker->in_sleepers)) {
                rouse(worker);
            }
        }
    }
    pool->has_standby = false;
}

static void sleep_locked(struct worker *worker)
{
    struct baton_jobs *const pool = worker->pool;
    const bool stands_by = is_left_to_one(pool) && !pool->has_standby;
    pool->brisk = is_left_to_one(pool);
    pool->has_standby |= stands_by;
    pool->awake--;
    list_append(&pool->sleepers, &worker->in_sleepers);
    baton_jobs_rouse_locked(pool);
    if (stands_by) {
        stand_by_locked(worker);
    }
    await_rousing_locked(worker);
}

static void *work(void *argument)
{
    struct worker *const worker = argument;
    struct baton_jobs *const pool = worker->pool;
    baton_jobs_set_this_worker(worker);
    baton_mutex_lock(&pool->lock);
    await_rousing_locked(worker);
    bool hopeful = true;
    while (!pool->exiting) {
        /* There are too many awake once a job that was waiting has resumed. */
        const bool surplus = pool->awake > pool->size || is_left_to_one(pool);
        struct hand hand;
        if (!surplus && baton_jobs_deal_locked(pool, &hand)) {
            baton_jobs_play_locked(worker, &hand);
            hopeful = true;
        } else if (hopeful && !surplus && pool->searching <= pool->size / 2) {
            hopeful = search_locked(worker);
        } else {
            sleep_locked(worker);
            hopeful = true;
        }
    }
    baton_mutex_unlock(&pool->lock);
    return NULL;
}

/* A new worker starts asleep. */
int baton_jobs_add_worker_locked(struct baton_jobs *pool)
{
    if (pool->threads == BATON_JOBS_MOST_THREADS) {
        return EAGAIN;
    }
    struct worker *const worker = aligned_alloc(BATON_ALIGNOF(struct worker), sizeof *worker);
    if (worker == NULL) {
        return ENOMEM;
    }
    memset(worker, 0, sizeof *worker);
    worker->pool = pool;
    const int error = baton_jobs_start_thread(&worker->thread, work, worker);
    if (error != 0) {
        free(worker);
        return error;
    }
    list_append(&pool->sleepers, &worker->in_sleepers);
    worker->next = pool->workers;
    pool->workers = worker;
    pool->threads++;
    return 0;
}
