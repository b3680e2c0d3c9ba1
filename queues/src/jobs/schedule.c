/* The pool's timer thread, and when delayed, periodic and daily jobs fall due. */
#include "graph.h"

#include <time.h>

#define NS_PER_S INT64_C(1000000000)

enum {
    S_PER_DAY = 86400,
    STEPS_PER_TURN = 256, /* then the workers get the lock */
    FURTHEST_DAYS = 2,    /* a daily run further off than this means that the date was set back */
};

void baton_job_set_timer_locked(struct baton_job *job, baton_deadline due)
{
    struct baton_jobs *const pool = job->pool;
    baton_timer_add(&pool->wheel, &job->timer, due);
    if (due < pool->timers_wake_at) {
        pool->timers_wake_at = BATON_NO_WAIT;
        baton_condition_signal(&pool->timers_changed);
    }
}

/* A date is a count of local days since 1970. A time that the clocks skip is read as if they had not. */
static int64_t occurrence_ns(uint64_t date, uint32_t time_of_day_s)
{
    const time_t as_if_utc = (time_t)(date * S_PER_DAY + time_of_day_s);
    struct tm local;
    gmtime_r(&as_if_utc, &local);
    local.tm_isdst = -1;
    return (int64_t)mktime(&local) * NS_PER_S;
}

static uint64_t first_date_after(int64_t wall_ns, uint32_t time_of_day_s)
{
    const time_t now = (time_t)(wall_ns / NS_PER_S);
    struct tm local;
    tzset();
    localtime_r(&now, &local);
    const uint64_t today = (uint64_t)(timegm(&local) / S_PER_DAY);
    return occurrence_ns(today, time_of_day_s) > wall_ns ? today : today + 1;
}

/* The wall clock can be set at any moment, so look at it again every second. */
static void await_time_of_day(struct baton_job *job, enum baton_job_state meanwhile)
{
    const uint32_t time_of_day_s = job->options->time_of_day_s;
    const int64_t wall_ns = job->pool->wall_clock_ns();
    if (occurrence_ns(job->due, time_of_day_s) - wall_ns > NS_PER_S * S_PER_DAY * FURTHEST_DAYS) {
        job->due = first_date_after(wall_ns, time_of_day_s);
    }
    const int64_t wait_ns = occurrence_ns(job->due, time_of_day_s) - wall_ns;
    if (wait_ns <= 0 || baton_job_is_cancelled(job)) {
        baton_job_queue_locked(job, meanwhile, BATON_NO_WAIT);
        return;
    }
    set_phase(job, meanwhile);
    baton_job_set_timer_locked(job,
                               baton_after_ticks((baton_ticks)(wait_ns < NS_PER_S ? wait_ns : NS_PER_S)));
}

void baton_job_schedule_first_run_locked(struct baton_job *job)
{
    const struct baton_job_options *const options = job->options;
    const bool repeats = options->daily || options->period_ticks != 0;
    if (repeats && phase_of(job->pool) != POOL_OPEN) {
        baton_job_finish_locked(job, BATON_JOB_CANCELLED);
    } else if (options->daily) {
        job->due = first_date_after(job->pool->wall_clock_ns(), options->time_of_day_s);
        await_time_of_day(job, BATON_JOB_AWAITING_TIME);
    } else {
        job->due =
            repeats || options->delay_ticks != 0 ? baton_after_ticks(options->delay_ticks) : BATON_NO_WAIT;
        baton_job_queue_locked(job, BATON_JOB_AWAITING_TIME, job->due);
    }
}

/* By the timer even if it is already due: an empty graph runs under the lock, and would never let go. */
static void await_next_period(struct baton_job *job)
{
    if (baton_job_is_cancelled(job)) {
        baton_job_finish_locked(job, BATON_JOB_CANCELLED);
    } else {
        set_phase(job, BATON_JOB_AWAITING_NEXT_RUN);
        baton_job_set_timer_locked(job, job->due);
    }
}

void baton_job_schedule_next_run_locked(struct baton_job *job)
{
    const struct baton_job_options *const options = job->options;
    if (options->daily) {
        const uint64_t ahead = first_date_after(job->pool->wall_clock_ns(), options->time_of_day_s);
        const uint64_t missed = ahead > job->due + 1 ? ahead - (job->due + 1) : 0;
        job->due += 1 + missed;
        COUNT_UP(&job->missed_runs, (uint32_t)missed);
        await_time_of_day(job, BATON_JOB_AWAITING_NEXT_RUN);
    } else {
        const uint64_t missed = baton_period_advance(&job->due, options->period_ticks, baton_now());
        COUNT_UP(&job->missed_runs, (uint32_t)missed);
        await_next_period(job);
    }
}

static void time_out(struct baton_job *job)
{
    struct baton_jobs *const pool = job->pool;
    (void)outcome_flag(job, OUTCOME_OVERTIME);
    pool->alert.job = job;
    pool->alert.ended = false;
    if (is_whole_graph(job)) {
        baton_graph_stop_locked(job->graph);
    }
    if (job->options->on_timeout != NULL) {
        let_go(pool);
        job->options->on_timeout(job, job->arg);
        baton_mutex_lock(&pool->lock);
    }
    pool->alert.job = NULL;
    if (pool->alert.ended) {
        baton_job_end_attempt_locked(job, pool->alert.succeeded);
    }
}

static void on_timer(struct baton_timer *timer, void *context)
{
    (void)context;
    struct baton_job *const job = BATON_CONTAINER_OF(timer, struct baton_job, timer);
    const enum baton_job_state phase = (enum baton_job_state)baton_load(&job->phase, BATON_RELAXED);
    if (phase == BATON_JOB_RUNNING) {
        time_out(job);
    } else if (phase != BATON_JOB_AWAITING_RETRY && job->options != NULL && job->options->daily) {
        await_time_of_day(job, phase);
    } else {
        baton_job_queue_locked(job, phase, BATON_NO_WAIT);
    }
}

void *baton_jobs_keep_time(void *argument)
{
    struct baton_jobs *const pool = argument;
    baton_mutex_lock(&pool->lock);
    while (!pool->exiting) {
        pool->timers_wake_at = BATON_NO_WAIT;
        const bool idle = baton_timer_wheel_expire(&pool->wheel, baton_now(), STEPS_PER_TURN, on_timer, NULL);
        baton_jobs_rouse_locked(pool);
        if (idle && !pool->exiting) {
            pool->timers_wake_at = baton_timer_wheel_next(&pool->wheel);
            (void)!baton_condition_wait_until(&pool->timers_changed, &pool->lock, pool->timers_wake_at);
        } else {
            baton_mutex_unlock(&pool->lock);
            baton_mutex_lock(&pool->lock);
        }
    }
    baton_mutex_unlock(&pool->lock);
    return NULL;
}
