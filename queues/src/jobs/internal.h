/* The job pool's insides.
 *
 * A plain job, one with no options and no graph, goes from a submitter through the inbox into a worker's
 * hand, and takes the pool's lock only once a batch. Everything else happens under that lock. Whatever must
 * find a plain job, such as a cancel, first gathers the inbox and the hands into the ready lists.
 *
 * Lock order: the pool's lock, then the door's. Functions named _locked need the pool's lock; whoever
 * makes a job ready, or room in the backlog, rouses the pool before unlocking it, as let_go does. */
#ifndef BATON_JOBS_INTERNAL_H
#define BATON_JOBS_INTERNAL_H

#include "hand.h"
#include "outcome.h"
#include "ready.h"

#include <baton/biased_mutex.h>
#include <baton/detail/pacer.h>
#include <baton/spsc.h>
#include <pthread.h>

#ifndef BATON_JOBS_INBOX_SIZE
#define BATON_JOBS_INBOX_SIZE BATON_JOBS_DEFAULT_BACKLOG /* more spills into the ready lists */
#endif
#ifndef BATON_JOBS_FEWEST_TIMED
#define BATON_JOBS_FEWEST_TIMED 4 /* a smaller hand is seldom timed */
#endif

/* What it costs to share work between cores, and so the time within which a hand is better left to one. */
enum { BRISK_JOB_NS = 100, BRISK_HAND_NS = 200 };

typedef struct baton_job *job_pointer;
/* The door's lock makes all submitters one producer, and the pool's lock all workers one consumer. */
BATON_SPSC_DEFINE(job_inbox, job_pointer, BATON_JOBS_INBOX_SIZE)

enum pool_phase { POOL_OPEN, POOL_DRAINING, POOL_CANCELLING };

struct spinner {
    struct baton_pacer pacer;
    baton_ticks yields_resume_at;
};

struct worker {
    /* Its own. The counts are of plain jobs that the pool has not yet been told about. */
    BATON_CACHE_ALIGNED struct baton_jobs *pool;
    struct baton_job *current;
    BATON_ATOMIC_PTR(struct baton_job_group) group; /* of all the jobs in `finished` */
    uint32_t started;
    baton_atomic_u32 finished; /* others read these two, under the pool's lock */
    uint32_t streak;           /* jobs run since it last ran dry */
    struct spinner spinner;
    struct baton_doorbell raided;

    /* Under the pool's lock. */
    BATON_CACHE_ALIGNED struct baton_timer_link in_sleepers;
    struct baton_condition roused;
    struct worker *next;
    pthread_t thread;
};

struct baton_jobs {
    struct job_inbox inbox;

    /* Written under the door's lock. */
    BATON_CACHE_ALIGNED struct baton_biased_mutex door;
    baton_atomic_u64 accepted;
    uint64_t started_seen;
    uintptr_t last_job; /* only an address */

    /* Watched while a worker sleeps and none searches, so that the next submitter rouses one. */
    BATON_CACHE_ALIGNED struct baton_doorbell bell;

    /* Rarely written. */
    BATON_CACHE_ALIGNED baton_atomic_u32 phase; /* under both locks */
    baton_atomic_u32 urgent;                    /* a hint that something outranks the hands */
    uint32_t size;                              /* how many threads may be awake */
    uint32_t deal_size;
    uint64_t backlog;
    baton_ticks spin_ticks;
    int64_t (*wall_clock_ns)(void);

    BATON_CACHE_ALIGNED baton_atomic_u32 offers; /* changes to tell searchers of work outside the inbox */

    /* The rest is written under the pool's lock. */
    BATON_CACHE_ALIGNED struct baton_mutex lock;
    baton_atomic_u64 started;
    uint64_t finished;
    uint64_t deals;
    uint64_t brisk_ns;             /* the time that all hands so far could have taken and been brisk */
    struct baton_timer_link dealt; /* hands that may hold unclaimed entries, the longest-standing first */
    uint32_t awake;                /* threads that are neither asleep nor waiting inside a job */
    uint32_t searching;            /* those of them that are looking for work, or were roused to */
    struct baton_timer_link sleepers;
    const struct hand *playing; /* the hand that was dealt last, until it has been played */
    bool brisk;                 /* the latest hand's jobs were too short to be worth sharing */
    bool has_standby;           /* a sleeper is checking that a brisk worker keeps going */
    bool watching;
    bool room_wanted;
    bool exiting;
    struct ready_set ready;

    uint32_t threads;
    uint32_t blocked; /* threads waiting inside a job */
    struct worker *workers;
    struct baton_timer_link managed; /* every active job that is not plain and not inside a graph */
    struct baton_condition room;
    struct baton_condition drained;

    struct baton_condition timers_changed;
    baton_deadline timers_wake_at;
    bool has_timer_thread;
    pthread_t timer_thread;
    struct {
        struct baton_job *job; /* its on_timeout is running, so the end of its attempt must wait */
        bool ended;
        bool succeeded;
    } alert;
    struct baton_timer_wheel wheel;
};

static inline bool is_plain(const struct baton_job *job)
{
    return job->options == NULL && job->graph == NULL;
}

static inline struct baton_job *managed_after(const struct baton_jobs *pool,
                                              const struct baton_timer_link *link)
{
    return link->next != &pool->managed ? BATON_CONTAINER_OF(link->next, struct baton_job, in_pool) : NULL;
}

static inline enum pool_phase phase_of(const struct baton_jobs *pool)
{
    return (enum pool_phase)baton_load(&pool->phase, BATON_RELAXED);
}

static inline bool is_outranked(const struct baton_jobs *pool)
{
    return baton_load(&pool->urgent, BATON_RELAXED) != 0;
}

static inline void set_phase(struct baton_job *job, enum baton_job_state phase)
{
    baton_store(&job->phase, (uint32_t)phase, BATON_RELAXED);
}

/* For counters that have one writer at a time, and readers that need no order. */
#define COUNT_UP(counter, by) baton_store(counter, baton_load(counter, BATON_RELAXED) + (by), BATON_RELAXED)
#define COUNT_DOWN(counter) baton_store(counter, baton_load(counter, BATON_RELAXED) - 1, BATON_RELAXED)

/* threads.c: all that the system supplies. */
uint32_t baton_jobs_cpu_count(void);
int baton_jobs_start_thread(pthread_t *thread, void *(*body)(void *), void *arg); /* 0, or an errno value */
void baton_jobs_join_thread(pthread_t thread);
struct worker *baton_jobs_this_worker(void);
void baton_jobs_set_this_worker(struct worker *worker);
bool baton_jobs_stack_is_half_used(void); /* for a worker */
struct spinner *baton_jobs_this_spinner(void);

/* queue.c: where ready jobs wait. */
void baton_jobs_list_locked(struct baton_jobs *pool, struct baton_job *job);
void baton_jobs_unlist_locked(struct baton_jobs *pool, struct baton_job *job);
void baton_jobs_gather_locked(struct baton_jobs *pool);
void baton_jobs_move_to_front_locked(struct baton_jobs *pool, struct baton_job *job);
void baton_jobs_take_back_locked(struct baton_jobs *pool, struct hand *hand, struct haul haul);
/* Deal the most urgent work, that of one listed job, or the plain jobs that lead a group's list. False if
 * there turns out to be none. */
bool baton_jobs_deal_locked(struct baton_jobs *pool, struct hand *hand);
bool baton_jobs_deal_from_locked(struct baton_jobs *pool, struct baton_job *job, struct hand *hand);
bool baton_jobs_deal_group_locked(struct baton_jobs *pool, const struct baton_job_group *group,
                                  struct hand *hand);

/* workers.c */
int baton_jobs_add_worker_locked(struct baton_jobs *pool); /* 0, or an errno value */
void baton_jobs_rouse_locked(struct baton_jobs *pool);

static inline void let_go(struct baton_jobs *pool)
{
    baton_jobs_rouse_locked(pool);
    baton_mutex_unlock(&pool->lock);
}

/* spin.c: true as soon as ready(context) holds; false when it is time to sleep. */
bool baton_jobs_spin(struct spinner *spinner, baton_ready_fn *ready, const void *context,
                     baton_deadline deadline);

/* play.c */
void baton_jobs_play_locked(struct worker *worker, struct hand *hand); /* releases the lock meanwhile */
void baton_jobs_settle_locked(struct worker *worker);
/* Plain jobs that have returned and are not yet counted: those of one group, or with NULL all of them. */
uint64_t baton_jobs_unsettled_locked(const struct baton_jobs *pool, const struct baton_job_group *group);

/* lifecycle.c: from state to state. */
void baton_jobs_count_locked(struct baton_jobs *pool, uint32_t started, uint32_t finished,
                             struct baton_job_group *group);
void baton_job_reset_counts(struct baton_job *job);
void baton_job_begin_locked(struct baton_job *job);
/* Makes the job ready at `due`, which may be BATON_NO_WAIT; or cancels it, if that was asked for. */
void baton_job_queue_locked(struct baton_job *job, enum baton_job_state meanwhile, baton_deadline due);
void baton_job_start_attempt_locked(struct baton_job *job);
void baton_job_end_attempt_locked(struct baton_job *job, bool succeeded);
void baton_job_finish_locked(struct baton_job *job, enum baton_job_state state);
bool baton_job_cancel_locked(struct baton_job *job);
bool baton_job_is_cancelled(const struct baton_job *job);

/* schedule.c: the timer thread, periods and times of day. */
void *baton_jobs_keep_time(void *argument); /* the pool */
void baton_job_set_timer_locked(struct baton_job *job, baton_deadline due);
void baton_job_schedule_first_run_locked(struct baton_job *job);
void baton_job_schedule_next_run_locked(struct baton_job *job);

#endif
