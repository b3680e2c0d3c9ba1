/* What a loop is made of, and what its parts offer each other. */
#ifndef BATON_LOOP_STATE_H
#define BATON_LOOP_STATE_H

#include "lane.h"
#include "system.h"

#include <baton/biased_mutex.h>
#include <baton/detail/doorbell.h>
#include <baton/detail/pacer.h>
#include <baton/timer_wheel.h>

/* For the few functions whose every cycle shows: where they fall in a cache line changes their speed by a
 * third. */
#define BATON_LOOP_HOT __attribute__((aligned(64)))

/* Blocks that senders may not hold: one for each lane to stand on, and one to move on to. */
enum { BATON_LOOP_OWN_BLOCKS = 3 };

/* Waits for the loop to have run everything that the senders hold now. */
struct baton_flush {
    struct baton_flush *next;
    void (*done)(struct baton_flush *flush);
};

struct baton_senders {
    struct baton_sender *first;
    struct baton_sender *quiet;   /* from this one on, they had nothing at the last full round */
    baton_deadline round_due;     /* until then, a busy loop may pass over those */
    struct baton_flush *flushing; /* done once no sender owes anything */
    struct baton_flush *queued;   /* wait for the next round, so that they cannot put off the others */
    bool settled;                 /* the fence after stop has been paid */
};

struct baton_watches {
    struct baton_watch **by_descriptor;
    size_t capacity;
    uint32_t opened;
};

struct baton_loop {
    struct baton_lane ordered;
    struct baton_lane urgent;
    struct baton_storage storage;

    /* Read often and seldom written. */
    BATON_CACHE_ALIGNED struct baton_doorbell bell;
    BATON_CACHE_ALIGNED baton_atomic_u64 own_thread;
    baton_atomic_u64 timers_due; /* no timer is due before this; written under the lock */
    baton_atomic_u32 watch_count;

    BATON_CACHE_ALIGNED baton_atomic_u32 references; /* the creator's, and one for each owner */
    baton_atomic_u32 visitors;                       /* calls that outlast their effect */
    baton_atomic_u32 open_senders;
    baton_atomic_u32 sender_count; /* with those that are closed and not yet drained */
    baton_atomic_u32 running;

    /* For the thread that runs the loop. */
    BATON_CACHE_ALIGNED const struct baton_slot *interruption; /* looked at before each ordinary event */
    uint32_t urgent_allowance;                                 /* what is left for this turn */
    uint32_t budget;                                           /* events from each source in a turn */
    uint32_t streak;                                           /* posts since the loop last ran dry */
    bool embedded;
    bool parked;
    baton_ticks now;
    baton_ticks polled_at;
    baton_ticks nap_ticks;
    baton_deadline spin_until;
    baton_deadline shrink_at;
    struct baton_senders senders;
    struct baton_pacer pacer;
    struct baton_pacer trailing; /* holds back a loop that has not run dry */
    uint32_t gathered;           /* the slots that its last hold let build up */
    struct baton_poller poller;

    /* The lock guards the owners, the timers and the watches. It is never held while a handler runs. */
    BATON_CACHE_ALIGNED struct baton_biased_mutex lock;
    baton_atomic_u32 progress; /* moves when a closed owner's handler or clean-up has returned */
    bool progress_is_awaited;
    struct baton_watches watches;
    struct baton_timer_wheel wheel;
};

/* loop.c */
void baton_loop_retain(struct baton_loop *loop);
void baton_loop_release(struct baton_loop *loop);

/* Bracket the part of a call that may follow its effect. Destroy waits for it. A reference would not do: the
 * last holder frees the loop, which a signal handler must not. */
void baton_loop_begin_visit(struct baton_loop *loop);
void baton_loop_end_visit(struct baton_loop *loop);

/* For a rare wait on a thread that is a few instructions from done. A yield would keep a less urgent one out.
 */
void baton_loop_nap(void);

/* Call after publishing anything that the loop looks at before it sleeps. */
BATON_INLINE void baton_loop_ring(struct baton_loop *loop)
{
    if (baton_doorbell_ring(&loop->bell)) {
        baton_poller_wake(&loop->poller);
    }
}

BATON_INLINE bool baton_loop_is_stopped(const struct baton_loop *loop)
{
    return baton_doorbell_is_closed(&loop->bell);
}

/* Biased, because it is nearly always the loop's own thread that takes it. */
BATON_INLINE void baton_loop_lock(struct baton_loop *loop)
{
    baton_biased_mutex_lock(&loop->lock);
}

BATON_INLINE void baton_loop_unlock(struct baton_loop *loop)
{
    baton_biased_mutex_unlock(&loop->lock);
}

/* dispatch.c. Runs up to `budget` events of the ordered lane, and returns how many. */
uint32_t baton_dispatch_ordered(struct baton_loop *loop, uint32_t budget);
/* Runs urgent events while the turn's allowance lasts, and sets `interruption`. */
void baton_dispatch_urgent(struct baton_loop *loop);

BATON_INLINE void baton_dispatch_interruptions(struct baton_loop *loop)
{
    if (BATON_UNLIKELY(baton_slot_is_published(loop->interruption))) {
        baton_dispatch_urgent(loop);
    }
}

/* idle.c. Waits until there may be something to do, or the deadline. */
void baton_idle_wait(struct baton_loop *loop, baton_deadline deadline);
/* For a loop that has more ordered posts to run, and nothing else. */
void baton_idle_keep_distance(struct baton_loop *loop);
/* Arranges for the poller to become ready when there is something to do. False if there is already. */
bool baton_idle_park(struct baton_loop *loop, baton_deadline deadline);
void baton_idle_unpark(struct baton_loop *loop);
/* Unmaps some of what a burst left over, once that has lain for a while. */
void baton_idle_shrink_storage(struct baton_loop *loop);

/* sender_drain.c. Runs up to `budget` events of each sender; sets *backlog if one may have more. A turn that
 * is `busy` has run something already. */
uint32_t baton_senders_run(struct baton_loop *loop, uint32_t budget, bool busy, bool *backlog);
/* Also true if an ordered post comes while it looks. */
bool baton_senders_have_work(const struct baton_loop *loop);
/* True once the loop is stopped and no sender can have anything more. */
bool baton_senders_finished(const struct baton_loop *loop);
void baton_senders_flush(struct baton_loop *loop, struct baton_flush *flush);
/* Frees the senders of a finished loop. */
void baton_senders_discard(struct baton_loop *loop);

/* timer.c and watch.c. Each returns how many handlers it ran; a turn spent sorting timers counts as one. */
uint32_t baton_timers_run(struct baton_loop *loop, uint32_t budget);
uint32_t baton_watches_run(struct baton_loop *loop);

#endif
