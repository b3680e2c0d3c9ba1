/* A job's way from accepted to final: queueing, attempts, retries, cancelling and completion. */
#include "graph.h"

#include <baton/loop.h>

void baton_jobs_count_locked(struct baton_jobs *pool, uint32_t started, uint32_t finished,
                             struct baton_job_group *group)
{
    COUNT_UP(&pool->started, started);
    pool->finished += finished;
    if (group != NULL) {
        COUNT_UP(&group->finished, finished);
        if (group->awaited &&
            baton_load(&group->finished, BATON_RELAXED) == baton_load(&group->accepted, BATON_RELAXED)) {
            group->awaited = false;
            baton_condition_broadcast(&group->done);
        }
    }
    if (phase_of(pool) != POOL_OPEN && pool->finished == baton_load(&pool->accepted, BATON_RELAXED)) {
        baton_condition_broadcast(&pool->drained);
    }
}

static bool is_flagged(const struct baton_job *job, uint32_t flags)
{
    return (baton_load(&job->outcome, BATON_RELAXED) & flags) != 0 ||
           (job->group != NULL && baton_load(&job->group->cancelled, BATON_RELAXED) != 0);
}

bool baton_job_is_cancelled(const struct baton_job *job)
{
    return is_flagged(job, OUTCOME_CANCEL) || phase_of(job->pool) == POOL_CANCELLING ||
           (is_node(job) && baton_load(&job->graph->stopping, BATON_RELAXED) != 0);
}

bool baton_job_should_stop(const struct baton_job *job)
{
    return is_flagged(job, OUTCOME_OVERTIME) || baton_job_is_cancelled(job);
}

void baton_job_reset_counts(struct baton_job *job)
{
    job->retries_left = job->options->retries;
    baton_store(&job->attempts, 0U, BATON_RELAXED);
    baton_store(&job->runs, 0U, BATON_RELAXED);
    baton_store(&job->failed_runs, 0U, BATON_RELAXED);
    baton_store(&job->missed_runs, 0U, BATON_RELAXED);
    baton_store(&job->completion, (uint32_t)BATON_OK, BATON_RELAXED);
}

/* A group's jobs are kept together in the list, so that cancelling it need not read the others. */
static void manage(struct baton_job *job)
{
    struct baton_job_group *const group = job->group;
    const bool has_company = group != NULL && group->first_managed != NULL;
    list_append(has_company ? &group->first_managed->in_pool : &job->pool->managed, &job->in_pool);
    if (group != NULL) {
        group->first_managed = job;
    }
}

static void stop_managing(struct baton_job *job)
{
    list_remove(&job->in_pool); /* it still points at what followed it */
    if (job->group != NULL && job->group->first_managed == job) {
        struct baton_job *const next = managed_after(job->pool, &job->in_pool);
        job->group->first_managed = next != NULL && next->group == job->group ? next : NULL;
    }
}

void baton_job_begin_locked(struct baton_job *job)
{
    if (!is_plain(job)) {
        job->in_backlog = true;
        manage(job);
    }
    if (job->options != NULL) {
        baton_job_schedule_first_run_locked(job);
    } else {
        baton_job_queue_locked(job, BATON_JOB_AWAITING_WORKER, BATON_NO_WAIT);
    }
}

void baton_job_queue_locked(struct baton_job *job, enum baton_job_state meanwhile, baton_deadline due)
{
    if (baton_job_is_cancelled(job)) {
        baton_job_finish_locked(job, BATON_JOB_CANCELLED);
    } else if (!baton_deadline_passed(due)) {
        set_phase(job, meanwhile);
        baton_job_set_timer_locked(job, due);
    } else if (is_node(job)) {
        set_phase(job, BATON_JOB_AWAITING_WORKER);
        ready_insert(&job->graph->ready, job, false);
        baton_graph_review_locked(job->graph);
    } else {
        set_phase(job, BATON_JOB_AWAITING_WORKER);
        baton_jobs_list_locked(job->pool, job);
    }
}

void baton_job_start_attempt_locked(struct baton_job *job)
{
    set_phase(job, BATON_JOB_RUNNING);
    if (job->in_backlog) {
        job->in_backlog = false;
        baton_jobs_count_locked(job->pool, 1, 0, NULL);
    }
    if (job->options != NULL) {
        COUNT_UP(&job->attempts, 1);
        if (job->options->timeout_ticks != 0) {
            baton_job_set_timer_locked(job, baton_after_ticks(job->options->timeout_ticks));
        }
    }
}

/* True if the job goes on, to a retry or to its next run. */
static bool goes_on(struct baton_job *job, enum baton_job_state result)
{
    const struct baton_job_options *const options = job->options;
    if (result != BATON_JOB_SUCCEEDED && job->retries_left > 0) {
        job->retries_left--;
        baton_job_queue_locked(job, BATON_JOB_AWAITING_RETRY,
                               baton_after_ticks(options->retry_interval_ticks));
        return true;
    }
    COUNT_UP(&job->runs, 1);
    COUNT_UP(&job->failed_runs, result != BATON_JOB_SUCCEEDED ? 1U : 0U);
    const bool repeats = options->period_ticks != 0 || options->daily;
    const bool was_last =
        options->most_runs != 0 && baton_load(&job->runs, BATON_RELAXED) == options->most_runs;
    if (!repeats || was_last || phase_of(job->pool) != POOL_OPEN) {
        return false;
    }
    job->retries_left = options->retries;
    baton_job_schedule_next_run_locked(job);
    return true;
}

void baton_job_end_attempt_locked(struct baton_job *job, bool succeeded)
{
    enum baton_job_state result = BATON_JOB_SUCCEEDED;
    if (!succeeded) {
        result = baton_job_is_cancelled(job) ? BATON_JOB_CANCELLED : BATON_JOB_FAILED;
    }
    if (job->options != NULL) {
        struct baton_jobs *const pool = job->pool;
        if (pool->alert.job == job) {
            pool->alert.ended = true;
            pool->alert.succeeded = succeeded;
            return;
        }
        if (!baton_timer_cancel(&job->timer) && job->options->timeout_ticks != 0) {
            (void)baton_fetch_and(&job->outcome, ~(uint32_t)OUTCOME_OVERTIME, BATON_RELAXED);
            result = result == BATON_JOB_FAILED ? BATON_JOB_TIMED_OUT : result;
        }
        if (result != BATON_JOB_CANCELLED && goes_on(job, result)) {
            return;
        }
    }
    baton_job_finish_locked(job, result);
}

/* On the loop. It is posted a moment before the job becomes final, so that a refusal can be recorded. */
static void deliver_completion(void *argument)
{
    struct baton_job *const job = argument;
    (void)outcome_await(job, BATON_FOREVER);
    baton_store(&job->completion_is_due, 0U, BATON_RELAXED);
    job->options->on_completion(job, job->arg);
}

void baton_job_finish_locked(struct baton_job *job, enum baton_job_state state)
{
    if (is_node(job)) {
        baton_graph_finish_full_node_locked(job, state);
        return;
    }
    struct baton_jobs *const pool = job->pool;
    struct baton_job_group *const group = job->group;
    const bool in_backlog = is_plain(job) || job->in_backlog; /* a plain job gets here only unstarted */
    job->in_backlog = false;
    if (!is_plain(job)) {
        stop_managing(job);
    }
    if (job->graph != NULL && job->graph->fresh) {
        baton_graph_cancel_unstarted(job->graph);
    }
    if (job->options != NULL && job->options->loop != NULL) {
        const baton_status posted = baton_loop_post(job->options->loop, deliver_completion, job);
        baton_store(&job->completion, (uint32_t)posted, BATON_RELAXED);
        baton_store(&job->completion_is_due, posted == BATON_OK ? 1U : 0U, BATON_RELAXED);
    }
    outcome_finish(job, state);
    baton_jobs_count_locked(pool, in_backlog ? 1 : 0, 1, group);
}

bool baton_job_cancel_locked(struct baton_job *job)
{
    if (outcome_flag(job, OUTCOME_CANCEL) == 0) {
        return false;
    }
    struct baton_graph *const graph = job->graph;
    const uint32_t phase = baton_load(&job->phase, BATON_RELAXED);
    if (phase == BATON_JOB_RUNNING) {
        if (is_whole_graph(job) && baton_load(&graph->started, BATON_RELAXED) != 0) {
            baton_graph_stop_locked(graph);
        }
        return false;
    }
    if (is_node(job)) {
        if (is_linked(&job->in_ready)) {
            ready_remove(&graph->ready, job);
        }
    } else if (is_linked(&job->in_ready)) {
        baton_jobs_unlist_locked(job->pool, job);
    } else if (!baton_timer_pending(&job->timer)) {
        return false; /* a worker has just taken it, or its submitter is about to see the flag */
    }
    baton_timer_cancel(&job->timer);
    baton_job_finish_locked(job, BATON_JOB_CANCELLED);
    return true;
}

bool baton_job_cancel(struct baton_job *job)
{
    if (!outcome_is_active(job)) {
        return false;
    }
    struct baton_jobs *const pool = job->pool;
    baton_mutex_lock(&pool->lock);
    if (is_plain(job) && !is_linked(&job->in_ready)) {
        baton_jobs_gather_locked(pool);
    }
    const bool withdrawn = baton_job_cancel_locked(job);
    let_go(pool);
    return withdrawn;
}
