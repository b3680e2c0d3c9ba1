/* Background jobs: a pool of worker threads, and graphs of jobs that depend on each other. Hosts only.
 *
 * Calls      Any thread may make any call, and so may a job, except shutdown and destroy. None is for a
 *            signal handler. One thread at a time builds a graph, and not while it is in a pool.
 * Outcome    Every accepted job reaches exactly one final state. Jobs live in memory only.
 * Order      Higher priorities start first. Within one, jobs are dealt to workers in the order they became
 *            ready, a few at a time; what is dealt to a worker that is held up is taken over by others.
 *            A graph with no priorities and no limit deals its ready jobs in any order. In any graph, a job
 *            with options or a delay, or that a delay counts from, goes ahead of its equals.
 * Waiting    A job may wait for others. Its worker runs what it waits for if that has not started, and
 *            otherwise a spare thread stands in, so only a circle of waits can deadlock.
 * Progress   Calls take locks, and wait for jobs only where they take a deadline. Idle workers sleep.
 * Memory     You own each job, and the pool allocates nothing for it. A job and its options must stay in
 *            place until it is final; it may then be freed, or submitted again. A group must stay until a
 *            wait for it has succeeded. A job can count on about half of a default stack. */
#ifndef BATON_JOBS_H
#define BATON_JOBS_H

#include <baton/atomic.h>
#include <baton/mutex.h>
#include <baton/status.h>
#include <baton/time.h>
#include <baton/timer_wheel.h>

BATON_BEGIN_C

struct baton_graph;
struct baton_job;
struct baton_jobs;
struct baton_loop;

enum {
    BATON_JOB_LOWEST_PRIORITY = -3,
    BATON_JOB_HIGHEST_PRIORITY = 3,
    BATON_JOBS_DEFAULT_BACKLOG = 16384,
    BATON_JOBS_MOST_THREADS = 4096, /* workers and spares together */
};

enum baton_job_state {
    BATON_JOB_IDLE, /* never accepted */
    BATON_JOB_AWAITING_WORKER,
    BATON_JOB_AWAITING_TIME, /* its delay, a delay after a dependency, or its first time of day */
    BATON_JOB_AWAITING_RETRY,
    BATON_JOB_AWAITING_NEXT_RUN,
    BATON_JOB_AWAITING_GRAPH,      /* its graph has not started */
    BATON_JOB_AWAITING_DEPENDENCY, /* baton_graph_blocker says which */
    BATON_JOB_AWAITING_SLOT,       /* its graph is at its limit on parallelism */
    BATON_JOB_RUNNING,
    /* The final states. */
    BATON_JOB_SUCCEEDED,
    BATON_JOB_FAILED,
    BATON_JOB_TIMED_OUT,
    BATON_JOB_CANCELLED,
    BATON_JOB_SKIPPED, /* a dependency did not succeed; baton_graph_blocker says which */
};

/* Returns whether the work succeeded. */
typedef bool baton_job_fn(struct baton_job *job, void *arg);
typedef void baton_job_notice(struct baton_job *job, void *arg);

/* Zero leaves a feature off. Many jobs may share one set. Times are ticks: see baton_ticks_from_ms. */
struct baton_job_options {
    int priority;
    baton_ticks delay_ticks; /* before the first run; in a graph, from when its dependencies are met */

    uint32_t retries; /* further attempts after one that failed or timed out */
    baton_ticks retry_interval_ticks;

    /* An attempt that lasts this long is asked to stop, and on_timeout is called on the pool's timer thread,
     * which it must not hold up. The attempt counts as timed out if it then returns false. */
    baton_ticks timeout_ticks;
    baton_job_notice *on_timeout;

    /* Repeating, by period or daily, goes on after a failed run. Runs never overlap: one that falls due
     * during another is dropped and counted as missed. Not for the jobs inside a graph. */
    baton_ticks period_ticks;
    bool daily;
    uint32_t time_of_day_s; /* local time, from midnight */
    uint32_t most_runs;     /* the last one's result is the final state */

    /* Posted to `loop` when the job is final. Keep the job until then, unless its report says that the loop
     * refused. Not for the jobs inside a graph. */
    struct baton_loop *loop;
    baton_job_notice *on_completion;
};

/* Counts jobs of one pool. All-zero is ready. Wait for it before freeing it. The fields are private. */
struct baton_job_group {
    baton_atomic_u64 accepted;
    baton_atomic_u64 finished;
    baton_atomic_u32 cancelled;
    bool awaited;
    struct baton_condition done;
    struct baton_timer_link ready;
    struct baton_job *first_managed;
};

/* Zero it, then set the first four fields; only `run` is needed. A job without options is the fastest. */
struct baton_job {
    baton_job_fn *run;
    void *arg;
    struct baton_job_group *group;
    const struct baton_job_options *options;

    /* Private. The fast path touches nothing from `in_ready` on. */
    struct baton_jobs *pool;
    struct baton_graph *graph; /* the graph that it stands for, or is part of */
    baton_atomic_u32 outcome;
    baton_atomic_u32 phase;
    uint32_t retries_left;
    bool in_backlog;
    bool went_to_front;
    struct baton_timer_link in_ready;
    struct baton_timer_link in_group;
    struct baton_timer_link in_pool;
    struct baton_timer timer;
    uint64_t due; /* a time, or for a daily job a date */
    baton_atomic_u32 attempts;
    baton_atomic_u32 runs;
    baton_atomic_u32 failed_runs;
    baton_atomic_u32 missed_runs;
    baton_atomic_u32 completion;
    baton_atomic_u32 completion_is_due;
};

/* ---- The pool ---- */

/* Zero selects a field's default. */
struct baton_jobs_options {
    uint32_t workers; /* by default, one for each CPU that the caller may use */
    size_t backlog;   /* the most jobs that may be accepted and not yet started; a graph counts as one */
    /* How much longer than the usual moment one idle worker spins. It saves a wake-up and costs a CPU. */
    baton_ticks spin_ticks;
    int64_t (*wall_clock_ns)(void); /* since 1970, for daily jobs; by default CLOCK_REALTIME */
};

/* NULL options select the defaults. Returns NULL and sets errno: EINVAL for too many workers, ENOMEM or
 * EAGAIN. The pool's threads block all asynchronous signals. */
BATON_MUST_CHECK struct baton_jobs *baton_jobs_create(const struct baton_jobs_options *options);

/* Refuses new jobs from outside, ends repetition, and drains until the deadline: BATON_FOREVER runs all that
 * was accepted, BATON_NO_WAIT none of it. Then it cancels the rest and waits for running jobs to return.
 * Every job is final afterwards. Returns BATON_OK if the pool drained in time, else BATON_TIMEOUT. */
baton_status baton_jobs_shutdown(struct baton_jobs *pool, baton_deadline drain_until);

/* Drains the pool and frees it. Other threads' calls on it must have returned. NULL is ignored. */
void baton_jobs_destroy(struct baton_jobs *pool);

/* Waits until the deadline for room in the backlog, except that the pool's own jobs never wait, and may
 * exceed it. A refused job is unchanged: BATON_TIMEOUT, BATON_CLOSED, BATON_CANCELLED (its group is),
 * BATON_BUSY (it is in a pool already, or its on_completion is still to come), or BATON_INVALID
 * (baton_job_error says why). */
BATON_MUST_CHECK baton_status baton_jobs_submit(struct baton_jobs *pool, struct baton_job *job,
                                                baton_deadline deadline);

/* ---- One job ---- */

/* BATON_OK once it is final, BATON_TIMEOUT, or BATON_INVALID if it was never accepted. Inside a job it may
 * also return BATON_FULL: every thread is waiting, and no spare can be started. */
BATON_MUST_CHECK baton_status baton_job_wait(struct baton_job *job, baton_deadline deadline);

/* True if the job was waiting, and is now final without having been started again. Otherwise it was final
 * already, or it is running: then it is asked to stop, and will not be retried or repeated. */
bool baton_job_cancel(struct baton_job *job);

/* For a running job to poll: it was cancelled, or has timed out, or the same befell its group, graph or
 * pool. A job that gives up returns false; one that returns true has succeeded all the same. */
bool baton_job_should_stop(const struct baton_job *job);

/* A final state makes all that the job wrote visible. */
enum baton_job_state baton_job_state(const struct baton_job *job);
const char *baton_job_state_name(enum baton_job_state state);

/* Why submit would call this job, or this graph's job, invalid; otherwise NULL. */
const char *baton_job_error(const struct baton_job *job);

/* Kept only for a job that has options. */
struct baton_job_counts {
    uint32_t attempts; /* started, over all runs */
    uint32_t runs;     /* ended; a run includes its retries */
    uint32_t failed_runs;
    uint32_t missed_runs;
    baton_status completion; /* once it is final: what the loop said to the post */
};

struct baton_job_counts baton_job_report(const struct baton_job *job);

/* ---- Groups ---- */

/* BATON_OK once every job of the group is final; the group is then as new. Otherwise as baton_job_wait. */
BATON_MUST_CHECK baton_status baton_jobs_wait_group(struct baton_jobs *pool, struct baton_job_group *group,
                                                    baton_deadline deadline);

/* Cancels each job of the group, which refuses new ones until it has been waited for. */
void baton_jobs_cancel_group(struct baton_jobs *pool, struct baton_job_group *group);

/* ---- Graphs ---- */

/* A job in a graph. They are numbered from 0 in the order of adding. */
typedef uint32_t baton_node;

#define BATON_NO_NODE UINT32_MAX
#define BATON_GRAPH_MOST_NODES (UINT32_C(1) << 28)
#define BATON_GRAPH_MOST_DEPENDENCIES (UINT32_C(1) << 30)

/* `parallelism` is the most of its jobs that run at once, or 0 for no limit. NULL if out of memory. */
BATON_MUST_CHECK struct baton_graph *baton_graph_create(uint32_t parallelism);
/* The graph must not be in a pool. NULL is ignored. */
void baton_graph_destroy(struct baton_graph *graph);

/* The name and the options may be NULL, and are not copied. Priorities rank the graph's own ready jobs.
 * The job that `run` is given is only for asking about: whether to stop, its state and its report.
 * After an error in building, add returns BATON_NO_NODE and the graph is refused when it is submitted, so
 * it is enough to check there. */
baton_node baton_graph_add(struct baton_graph *graph, const char *name, baton_job_fn *run, void *arg,
                           const struct baton_job_options *options);
/* `node` starts no sooner than `delay_ticks` after `dependency` has succeeded. */
baton_status baton_graph_depend(struct baton_graph *graph, baton_node node, baton_node dependency,
                                baton_ticks delay_ticks);

/* The job that stands for the whole graph: give it options, a group and an arg, then submit, wait for or
 * cancel it like any other. It succeeds if all of the graph's jobs do. Each run or retry starts them all
 * afresh. Submitting refuses a cycle, which baton_job_error then names, and may return BATON_NO_MEMORY. */
struct baton_job *baton_graph_job(struct baton_graph *graph);

/* As baton_job_state and baton_job_report, for the graph's latest run. An unknown node is idle. */
enum baton_job_state baton_graph_state(const struct baton_graph *graph, baton_node node);
struct baton_job_counts baton_graph_report(const struct baton_graph *graph, baton_node node);
const char *baton_graph_name(const struct baton_graph *graph, baton_node node);

/* A dependency of `node` that has not succeeded, by preference one that never will; or BATON_NO_NODE. */
baton_node baton_graph_blocker(const struct baton_graph *graph, baton_node node);

BATON_END_C

#endif
