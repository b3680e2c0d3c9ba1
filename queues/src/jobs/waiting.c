/* Waiting for a job or a group, from outside the pool or from inside a job.
 *
 * A waiting worker runs only what it waits for. Any other job might in turn wait for the one beneath it on
 * the stack, and the stack would grow with the queue. Once half of the stack is used, it runs nothing. */
#include "graph.h"

#include <baton/fatal.h>

/* A nested job that another worker takes costs its parent a thread, however little stack that has used. So
 * the last threads are kept for when no other can go on, and each of those gets to fill its stack. */
enum { SPARE_FREELY_BELOW = BATON_JOBS_MOST_THREADS / 4 * 3 };

/* What is waited for: a job, or else a group. */
struct goal {
    struct baton_jobs *pool;
    struct baton_job *job;
    struct baton_job_group *group;
};

/* For a group, exact only under the pool's lock. */
static bool is_reached(const void *context)
{
    const struct goal *const goal = context;
    if (goal->job != NULL) {
        return !outcome_is_active(goal->job);
    }
    return baton_load(&goal->group->finished, BATON_RELAXED) ==
           baton_load(&goal->group->accepted, BATON_RELAXED);
}

static struct baton_job *listed_part(const struct goal *goal)
{
    if (goal->job != NULL) {
        return is_linked(&goal->job->in_ready) ? goal->job : NULL;
    }
    const struct baton_timer_link *const ready = &goal->group->ready;
    return is_linked(ready) && !list_is_empty(ready)
               ? BATON_CONTAINER_OF(ready->next, struct baton_job, in_group)
               : NULL;
}

/* Gathering empties every worker's hand, so it comes last. */
static struct baton_job *find_part_locked(const struct goal *goal)
{
    if (listed_part(goal) == NULL) {
        baton_jobs_gather_locked(goal->pool);
    }
    return listed_part(goal);
}

static void run_unstarted_parts(struct worker *worker, const struct goal *goal)
{
    struct baton_jobs *const pool = worker->pool;
    baton_mutex_lock(&pool->lock);
    baton_jobs_settle_locked(worker);
    for (struct baton_job *part; (part = find_part_locked(goal)) != NULL;) {
        struct hand hand;
        if (goal->group != NULL && is_plain(part) ? baton_jobs_deal_group_locked(pool, goal->group, &hand)
                                                  : baton_jobs_deal_from_locked(pool, part, &hand)) {
            baton_jobs_play_locked(worker, &hand);
        }
    }
    let_go(pool);
}

/* The jobs that are queued ahead of them might each wait as well, and each need a thread. */
static void hurry_parts_locked(const struct goal *goal)
{
    baton_jobs_gather_locked(goal->pool);
    if (listed_part(goal) == NULL) {
        return;
    }
    if (goal->job != NULL) {
        baton_jobs_move_to_front_locked(goal->pool, goal->job);
        return;
    }
    /* Those that have gone to the front lead the group's list, so waiting again reads only the new ones. */
    for (struct baton_job *last;
         !(last = BATON_CONTAINER_OF(goal->group->ready.prev, struct baton_job, in_group))->went_to_front;) {
        baton_jobs_move_to_front_locked(goal->pool, last);
    }
}

/* Gives the worker's place to a spare thread. False if there is none and no other thread can go on. */
static bool step_aside(struct worker *worker, const struct goal *goal)
{
    struct baton_jobs *const pool = worker->pool;
    baton_mutex_lock(&pool->lock);
    baton_jobs_settle_locked(worker);
    if (goal->pool == pool) {
        hurry_parts_locked(goal);
    }
    if (pool->threads - pool->blocked <= (pool->threads < SPARE_FREELY_BELOW ? pool->size : 1)) {
        (void)baton_jobs_add_worker_locked(pool);
    }
    const bool others_can_go_on = pool->threads - pool->blocked > 1;
    if (others_can_go_on) {
        pool->brisk = false;
        pool->blocked++;
        pool->awake--;
    }
    let_go(pool);
    return others_can_go_on;
}

static void step_back(struct worker *worker)
{
    struct baton_jobs *const pool = worker->pool;
    baton_mutex_lock(&pool->lock);
    pool->blocked--;
    pool->awake++;
    baton_mutex_unlock(&pool->lock);
}

/* Every job has returned, and a worker is on its way to say so. */
static bool is_all_but_counted(const struct goal *goal)
{
    return baton_load(&goal->group->finished, BATON_RELAXED) +
               baton_jobs_unsettled_locked(goal->pool, goal->group) ==
           baton_load(&goal->group->accepted, BATON_RELAXED);
}

static baton_status await_group(const struct goal *goal, baton_deadline deadline)
{
    struct baton_jobs *const pool = goal->pool;
    struct baton_job_group *const group = goal->group;
    baton_mutex_lock(&pool->lock);
    bool reached = false;
    while (!(reached = is_reached(goal))) {
        const bool is_late = baton_deadline_passed(deadline);
        if (is_late && !is_all_but_counted(goal)) {
            break;
        }
        group->awaited = true;
        /* Not for ever, since another job may join the group meanwhile. */
        (void)!baton_condition_wait_until(&group->done, &pool->lock, is_late ? baton_after_ms(1) : deadline);
    }
    if (reached) {
        baton_store(&group->cancelled, 0U, BATON_RELAXED);
    }
    baton_mutex_unlock(&pool->lock);
    return reached ? BATON_OK : BATON_TIMEOUT;
}

static baton_status await_goal(const struct goal *goal, baton_deadline deadline)
{
    return goal->job != NULL ? outcome_await(goal->job, deadline) : await_group(goal, deadline);
}

static void refuse_waiting_for_oneself(const struct baton_job *current, const struct goal *goal)
{
    const struct baton_job *const whole = is_node(current) ? &current->graph->job : current;
    if (goal->job != NULL ? goal->job == current || goal->job == whole : goal->group == whole->group) {
        baton_fatal("a job waited for itself, or for its own graph or group");
    }
}

static baton_status wait_for(const struct goal *goal, baton_deadline deadline)
{
    struct worker *const worker = baton_jobs_this_worker();
    /* A job run here could outlast a deadline, so a wait that has one leaves it to a spare. */
    if (worker != NULL && deadline == BATON_FOREVER) {
        refuse_waiting_for_oneself(worker->current, goal);
        if (worker->pool == goal->pool && !baton_jobs_stack_is_half_used()) {
            run_unstarted_parts(worker, goal);
        }
    }
    if (is_reached(goal) || deadline == BATON_NO_WAIT ||
        baton_jobs_spin(baton_jobs_this_spinner(), is_reached, goal, deadline)) {
        const baton_status status = await_goal(goal, BATON_NO_WAIT);
        if (status == BATON_OK || deadline == BATON_NO_WAIT) {
            return status;
        }
    }
    if (worker == NULL) {
        return await_goal(goal, deadline);
    }
    if (!step_aside(worker, goal)) {
        return BATON_FULL;
    }
    const baton_status status = await_goal(goal, deadline);
    step_back(worker);
    return status;
}

baton_status baton_job_wait(struct baton_job *job, baton_deadline deadline)
{
    const uint32_t outcome = outcome_read(job);
    if ((outcome & OUTCOME_ACTIVE) == 0) {
        return outcome == BATON_JOB_IDLE ? BATON_INVALID : BATON_OK;
    }
    return wait_for(&(struct goal){.pool = job->pool, .job = job}, deadline);
}

baton_status baton_jobs_wait_group(struct baton_jobs *pool, struct baton_job_group *group,
                                   baton_deadline deadline)
{
    return wait_for(&(struct goal){.pool = pool, .group = group}, deadline);
}
