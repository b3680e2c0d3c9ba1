/* Making a pool, submitting to it, and shutting it down. */
#include "graph.h"

#include <baton/fatal.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    JOBS_AHEAD = 24,
    WIDEST_STRIDE = 4096, /* a job may be part of a larger struct */
};

static int64_t system_wall_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static int start_threads(struct baton_jobs *pool)
{
    baton_mutex_lock(&pool->lock);
    int error = baton_jobs_start_thread(&pool->timer_thread, baton_jobs_keep_time, pool);
    pool->has_timer_thread = error == 0;
    while (error == 0 && pool->threads < pool->size) {
        error = baton_jobs_add_worker_locked(pool);
    }
    let_go(pool);
    return error;
}

struct baton_jobs *baton_jobs_create(const struct baton_jobs_options *options)
{
    const struct baton_jobs_options chosen = options != NULL ? *options : (struct baton_jobs_options){0};
    if (chosen.workers > BATON_JOBS_MOST_THREADS) {
        errno = EINVAL;
        return NULL;
    }
    struct baton_jobs *const pool = aligned_alloc(BATON_ALIGNOF(struct baton_jobs), sizeof *pool);
    if (pool == NULL) {
        return NULL;
    }
    memset(pool, 0, sizeof *pool);
    pool->size = chosen.workers != 0 ? chosen.workers : baton_jobs_cpu_count();
    pool->backlog = chosen.backlog != 0 ? chosen.backlog : BATON_JOBS_DEFAULT_BACKLOG;
    pool->spin_ticks = chosen.spin_ticks;
    pool->wall_clock_ns = chosen.wall_clock_ns != NULL ? chosen.wall_clock_ns : system_wall_clock_ns;
    /* Starts are counted a hand late, so the hands together take at most a sixteenth of the backlog. */
    const uint64_t share = pool->backlog / 16 / pool->size + 1;
    pool->deal_size = share < BATON_JOBS_HAND_SIZE ? (uint32_t)share : BATON_JOBS_HAND_SIZE;
    ready_init(&pool->ready);
    list_init(&pool->dealt);
    list_init(&pool->sleepers);
    list_init(&pool->managed);
    const int error = start_threads(pool);
    if (error != 0) {
        baton_jobs_destroy(pool);
        errno = error;
        return NULL;
    }
    return pool;
}

static bool is_called_from(const struct baton_jobs *pool)
{
    const struct worker *const worker = baton_jobs_this_worker();
    return worker != NULL && worker->pool == pool;
}

/* Under the door's lock. BATON_FULL means that the caller may wait for room. */
static inline baton_status check_admission(struct baton_jobs *pool, const struct baton_job *job)
{
    const enum pool_phase phase = phase_of(pool);
    if (BATON_UNLIKELY(phase != POOL_OPEN) && (phase == POOL_CANCELLING || !is_called_from(pool))) {
        return BATON_CLOSED;
    }
    if (job->group != NULL && baton_load(&job->group->cancelled, BATON_RELAXED) != 0) {
        return BATON_CANCELLED;
    }
    const uint64_t accepted = baton_load(&pool->accepted, BATON_RELAXED);
    if (BATON_UNLIKELY(accepted - pool->started_seen >= pool->backlog)) {
        pool->started_seen = baton_load(&pool->started, BATON_RELAXED);
        if (accepted - pool->started_seen >= pool->backlog && !is_called_from(pool)) {
            return BATON_FULL;
        }
    }
    return BATON_OK;
}

static bool await_room(struct baton_jobs *pool, baton_deadline deadline)
{
    if (baton_deadline_passed(deadline)) {
        return false;
    }
    baton_mutex_lock(&pool->lock);
    if (phase_of(pool) == POOL_OPEN &&
        baton_load(&pool->accepted, BATON_RELAXED) - baton_load(&pool->started, BATON_RELAXED) >=
            pool->backlog) {
        pool->room_wanted = true;
        (void)!baton_condition_wait_until(&pool->room, &pool->lock, deadline);
    }
    baton_mutex_unlock(&pool->lock);
    return true;
}

/* On BATON_OK the job is counted, and the caller holds the door's lock. */
static inline baton_status admit(struct baton_jobs *pool, struct baton_job *job, baton_deadline deadline)
{
    for (;;) {
        baton_biased_mutex_lock(&pool->door);
        const baton_status status = check_admission(pool, job);
        if (BATON_LIKELY(status == BATON_OK)) {
            break;
        }
        baton_biased_mutex_unlock(&pool->door);
        if (status != BATON_FULL) {
            return status;
        }
        if (!await_room(pool, deadline)) {
            return BATON_TIMEOUT;
        }
    }
    COUNT_UP(&pool->accepted, 1);
    if (job->group != NULL) {
        COUNT_UP(&job->group->accepted, 1);
    }
    job->pool = pool;
    set_phase(job, BATON_JOB_AWAITING_WORKER);
    return BATON_OK;
}

static void begin(struct baton_jobs *pool, struct baton_job *job)
{
    baton_mutex_lock(&pool->lock);
    if (job->graph != NULL) {
        baton_graph_reset(job->graph);
    }
    baton_job_begin_locked(job);
    let_go(pool);
}

static BATON_NOINLINE baton_status submit_managed(struct baton_jobs *pool, struct baton_job *job,
                                                  baton_deadline deadline)
{
    if (baton_load(&job->completion_is_due, BATON_RELAXED) != 0) {
        return BATON_BUSY;
    }
    baton_status status = is_whole_graph(job) ? baton_graph_sort(job->graph) : BATON_OK;
    if (status == BATON_OK) {
        status = baton_job_error(job) != NULL ? BATON_INVALID : admit(pool, job, deadline);
    }
    if (status != BATON_OK) {
        return status;
    }
    baton_biased_mutex_unlock(&pool->door);
    if (job->options != NULL) {
        baton_job_reset_counts(job);
    }
    outcome_activate(job);
    begin(pool, job);
    return BATON_OK;
}

/* Under the door's lock. A job that is used again was last written by a worker, and on distant cores fetching
 * it back costs ten submissions. Jobs mostly lie in an array, so fetch one that is still to come. */
static inline void fetch_ahead(struct baton_jobs *pool, const struct baton_job *job)
{
    const uintptr_t stride = (uintptr_t)job - pool->last_job;
    pool->last_job = (uintptr_t)job;
    if (stride - sizeof *job < WIDEST_STRIDE) {
        const uintptr_t ahead = (uintptr_t)job + JOBS_AHEAD * stride;
        baton_prefetch_write((const char *)ahead);
        baton_prefetch_write((const char *)ahead + offsetof(struct baton_job, phase));
    }
}

baton_status baton_jobs_submit(struct baton_jobs *pool, struct baton_job *job, baton_deadline deadline)
{
    if (BATON_UNLIKELY(outcome_is_active(job))) {
        return BATON_BUSY;
    }
    if (BATON_UNLIKELY(!is_plain(job) || job->run == NULL)) {
        return submit_managed(pool, job, deadline);
    }
    const baton_status status = admit(pool, job, deadline);
    if (BATON_UNLIKELY(status != BATON_OK)) {
        return status;
    }
    outcome_activate(job);
    fetch_ahead(pool, job);
    const bool in_inbox = job_inbox_try_push(&pool->inbox, &job);
    baton_biased_mutex_unlock(&pool->door);
    if (BATON_UNLIKELY(!in_inbox)) {
        begin(pool, job);
    } else if (baton_doorbell_ring(&pool->bell)) {
        baton_mutex_lock(&pool->lock);
        pool->watching = false;
        let_go(pool);
    }
    return BATON_OK;
}

static bool is_waiting_to_repeat(const struct baton_job *job)
{
    const uint32_t phase = baton_load(&job->phase, BATON_RELAXED);
    return (phase == BATON_JOB_AWAITING_TIME || phase == BATON_JOB_AWAITING_NEXT_RUN) &&
           (job->options->daily || job->options->period_ticks != 0);
}

static void cancel_managed(struct baton_jobs *pool, bool all)
{
    for (struct baton_job *next = managed_after(pool, &pool->managed); next != NULL;) {
        struct baton_job *const job = next;
        next = managed_after(pool, &job->in_pool);
        if (all || is_waiting_to_repeat(job)) {
            (void)baton_job_cancel_locked(job);
        }
    }
}

void baton_jobs_cancel_group(struct baton_jobs *pool, struct baton_job_group *group)
{
    baton_mutex_lock(&pool->lock);
    baton_biased_mutex_lock(&pool->door);
    baton_store(&group->cancelled, 1U, BATON_RELAXED);
    baton_biased_mutex_unlock(&pool->door);
    for (struct baton_job *next = group->first_managed; next != NULL && next->group == group;) {
        struct baton_job *const job = next;
        next = managed_after(pool, &job->in_pool);
        (void)baton_job_cancel_locked(job);
    }
    baton_jobs_gather_locked(pool);
    while (is_linked(&group->ready) && !list_is_empty(&group->ready)) {
        (void)baton_job_cancel_locked(BATON_CONTAINER_OF(group->ready.next, struct baton_job, in_group));
    }
    let_go(pool);
}

static void enter_phase(struct baton_jobs *pool, enum pool_phase phase)
{
    baton_biased_mutex_lock(&pool->door);
    if (phase > phase_of(pool)) {
        baton_store(&pool->phase, (uint32_t)phase, BATON_RELAXED);
    }
    baton_biased_mutex_unlock(&pool->door);
}

static bool await_drained(struct baton_jobs *pool, baton_deadline deadline)
{
    while (pool->finished != baton_load(&pool->accepted, BATON_RELAXED)) {
        if (baton_deadline_passed(deadline)) {
            if (pool->finished + baton_jobs_unsettled_locked(pool, NULL) !=
                baton_load(&pool->accepted, BATON_RELAXED)) {
                return false;
            }
            deadline = BATON_FOREVER; /* no job is left that could submit another */
        }
        baton_jobs_rouse_locked(pool);
        (void)!baton_condition_wait_until(&pool->drained, &pool->lock, deadline);
    }
    return true;
}

baton_status baton_jobs_shutdown(struct baton_jobs *pool, baton_deadline drain_until)
{
    if (is_called_from(pool)) {
        baton_fatal("a job tried to shut down or destroy its own pool, which waits for that job");
    }
    baton_mutex_lock(&pool->lock);
    enter_phase(pool, POOL_DRAINING);
    baton_condition_broadcast(&pool->room);
    cancel_managed(pool, false);
    const bool drained = await_drained(pool, drain_until);
    if (!drained) {
        enter_phase(pool, POOL_CANCELLING);
        cancel_managed(pool, true);
        baton_jobs_gather_locked(pool);
        for (struct baton_job *job; (job = ready_first(&pool->ready, RANKS - 1)) != NULL;) {
            (void)baton_job_cancel_locked(job);
        }
        (void)await_drained(pool, BATON_FOREVER);
    }
    baton_mutex_unlock(&pool->lock);
    return drained ? BATON_OK : BATON_TIMEOUT;
}

void baton_jobs_destroy(struct baton_jobs *pool)
{
    if (pool == NULL) {
        return;
    }
    (void)baton_jobs_shutdown(pool, BATON_FOREVER);
    baton_mutex_lock(&pool->lock);
    pool->exiting = true;
    COUNT_UP(&pool->offers, 1);
    baton_jobs_rouse_locked(pool);
    baton_condition_signal(&pool->timers_changed);
    baton_mutex_unlock(&pool->lock);
    if (pool->has_timer_thread) {
        baton_jobs_join_thread(pool->timer_thread);
    }
    for (const struct worker *worker = pool->workers; worker != NULL; worker = worker->next) {
        baton_jobs_join_thread(worker->thread);
    }
    while (pool->workers != NULL) {
        struct worker *const worker = pool->workers;
        pool->workers = worker->next;
        free(worker);
    }
    free(pool);
}
