/* Playing a hand: running its jobs without the pool's lock, and accounting for them afterwards. */
#include "graph.h"

enum { SMALL_HANDS_PER_TIMING = 16 };

void baton_jobs_settle_locked(struct worker *worker)
{
    const uint32_t finished = baton_load(&worker->finished, BATON_RELAXED);
    if ((worker->started | finished) != 0) {
        baton_jobs_count_locked(worker->pool, worker->started, finished,
                                finished != 0 ? baton_load(&worker->group, BATON_RELAXED) : NULL);
        worker->started = 0;
        baton_store(&worker->finished, 0U, BATON_RELAXED);
    }
}

uint64_t baton_jobs_unsettled_locked(const struct baton_jobs *pool, const struct baton_job_group *group)
{
    uint64_t unsettled = 0;
    for (const struct worker *worker = pool->workers; worker != NULL; worker = worker->next) {
        if (group == NULL || group == baton_load(&worker->group, BATON_RELAXED)) {
            unsettled += baton_load(&worker->finished, BATON_RELAXED);
        }
    }
    return unsettled;
}

static inline bool call(struct worker *worker, struct baton_job *job)
{
    worker->current = job;
    set_phase(job, BATON_JOB_RUNNING);
    return job->run(job, job->arg);
}

/* A group's count may lag while another of its jobs runs, since the group is not finished then anyway. */
static inline void run_plain(struct worker *worker, struct baton_job *job)
{
    struct baton_job_group *const group = job->group;
    if (BATON_UNLIKELY(group != baton_load(&worker->group, BATON_RELAXED) &&
                       baton_load(&worker->finished, BATON_RELAXED) != 0)) {
        baton_mutex_lock(&worker->pool->lock);
        baton_jobs_settle_locked(worker);
        let_go(worker->pool);
    }
    enum baton_job_state state = BATON_JOB_SUCCEEDED;
    if (!call(worker, job)) {
        state = baton_job_is_cancelled(job) ? BATON_JOB_CANCELLED : BATON_JOB_FAILED;
    }
    /* First, so that whoever sees the job final finds it in the count. */
    baton_store(&worker->group, group, BATON_RELAXED);
    COUNT_UP(&worker->finished, 1);
    outcome_finish(job, state);
}

/* Returns how many entries it finished. */
static uint32_t play_plain(struct worker *worker, struct hand *hand)
{
    for (uint32_t i = 1; i < hand->count; i++) {
        baton_prefetch_write(&hand->jobs[i]->run);
        baton_prefetch_write(&hand->jobs[i]->phase);
    }
    for (uint32_t played = 0;; worker->started++) {
        run_plain(worker, hand->jobs[played++]);
        if (is_outranked(worker->pool) || !hand_claim(hand, played)) {
            return played;
        }
    }
}

/* Reading the clock costs as much as a few short jobs, so small hands are timed only now and then, and only
 * while they come without pause. */
static bool is_sampled(const struct worker *worker)
{
    return worker->streak >= BATON_JOBS_FEWEST_TIMED && worker->pool->deals % SMALL_HANDS_PER_TIMING == 0;
}

/* Returns 0 if the hand is not timed. */
static baton_ticks let_go_and_start_clock(struct worker *worker, bool timed)
{
    let_go(worker->pool);
    return timed && worker->pool->size > 1 ? baton_now() : 0;
}

static void stop_clock_and_lock(struct worker *worker, baton_ticks start, uint32_t jobs)
{
    struct baton_jobs *const pool = worker->pool;
    const uint64_t brisk_ns = BRISK_HAND_NS + (uint64_t)jobs * BRISK_JOB_NS;
    const bool brisk = start != 0 && baton_now() - start < brisk_ns;
    baton_mutex_lock(&pool->lock);
    pool->brisk = start != 0 ? brisk : pool->brisk;
    pool->brisk_ns += brisk_ns;
    worker->streak += jobs;
}

static void attempt_managed(struct worker *worker, struct baton_job *job)
{
    baton_job_start_attempt_locked(job);
    /* A job outside a graph took the lock to get here, so leaving such jobs to one worker saves nothing. */
    worker->pool->brisk &= job->graph != NULL;
    const baton_ticks start = let_go_and_start_clock(worker, job->graph != NULL && is_sampled(worker));
    const bool succeeded = call(worker, job);
    stop_clock_and_lock(worker, start, 1);
    if (job->graph != NULL) {
        COUNT_DOWN(&job->graph->running);
        baton_graph_review_locked(job->graph);
    }
    baton_job_end_attempt_locked(job, succeeded);
}

static void play_batch(struct worker *worker, struct hand *hand)
{
    struct baton_jobs *const pool = worker->pool;
    hand_open(hand, &worker->raided, &pool->lock);
    hand->harvested = 0;
    hand->dealt_at = pool->deals;
    hand->in_dealt.prev = NULL;
    if (hand->count > 1) {
        list_append(&pool->dealt, &hand->in_dealt);
    }
    const baton_ticks start =
        let_go_and_start_clock(worker, hand->count >= BATON_JOBS_FEWEST_TIMED || is_sampled(worker));
    uint32_t followers = 0;
    const uint32_t played =
        hand->graph != NULL ? baton_graph_play(hand, &followers) : play_plain(worker, hand);
    stop_clock_and_lock(worker, start, played + followers);
    baton_jobs_take_back_locked(pool, hand, hand_close(hand, played));
}

void baton_jobs_play_locked(struct worker *worker, struct hand *hand)
{
    struct baton_jobs *const pool = worker->pool;
    struct baton_job *const outer = worker->current;
    pool->playing = hand;
    pool->deals++;
    if (hand->graph != NULL) {
        worker->current = &hand->graph->stand_in;
        play_batch(worker, hand);
        COUNT_DOWN(&hand->graph->running);
        baton_graph_review_locked(hand->graph);
    } else if (is_plain(hand->jobs[0])) {
        baton_jobs_count_locked(pool, 1, 0, NULL);
        play_batch(worker, hand);
        baton_jobs_settle_locked(worker);
    } else {
        attempt_managed(worker, hand->jobs[0]);
    }
    pool->playing = pool->playing == hand ? NULL : pool->playing;
    worker->current = outer;
}
