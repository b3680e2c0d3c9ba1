/* The waiting half of a channel, whatever queue carries its data.
 *
 * A waitpoint is where one end waits for the other: a doorbell, the selects and the descriptor that watch it,
 * and the pacing of that end. A link is the two waitpoints of a channel, and the order in which they close.
 * All-zero is ready. */
#ifndef BATON_DETAIL_WAITPOINT_H
#define BATON_DETAIL_WAITPOINT_H

#include <baton/detail/doorbell.h>
#include <baton/detail/pacer.h>
#include <baton/select.h>

BATON_BEGIN_C

/* On one core a thread goes straight to sleep, and priority decides whose turn it is. */
#ifdef BATON_SINGLE_CORE
#define BATON_WAITS_ARE_PACED 0
#else
#define BATON_WAITS_ARE_PACED 1
#endif

enum { BATON_RECENT_WAITERS = 8 };

/* A level that a waitpoint keeps set while its choice may be ready. A descriptor is one. */
struct baton_beacon {
    void (*set)(struct baton_beacon *beacon);
    void (*clear)(struct baton_beacon *beacon);
    struct baton_choice choice;
    struct baton_waitpoint *point; /* set if the choice took the beacon */
};

struct baton_waitpoint {
    /* Read by the other end on every call, and seldom written. */
    BATON_CACHE_ALIGNED struct baton_doorbell bell;
    baton_atomic_u32 lanes;
    baton_atomic_u32 trigger; /* streams: a waiter needs no ring for fewer bytes than this */
    baton_atomic_u32 lacked;  /* streams: the most room that the other end's choice has looked for in vain */
    baton_atomic_u32 beacon_users;
    BATON_ATOMIC_PTR(struct baton_beacon) beacon;

    /* Written by the end that waits here. */
#if BATON_WAITS_ARE_PACED
    BATON_CACHE_ALIGNED struct baton_pacer pacer;
    baton_atomic_u32 dry_position; /* how far this end had come when it last had to wait */
    baton_atomic_u32 streaming;    /* waits for which the last batch still counts as recent */
    baton_atomic_u32 starving;     /* sleepers that have asked the others to stand aside */
    baton_atomic_u32 waits;        /* of threads that take turns; the latest are named below */
    baton_atomic_u32 recent_waiters[BATON_RECENT_WAITERS];
    baton_atomic_u32 sends_seen; /* streams: each end's calls when the receiver last compared them */
    baton_atomic_u32 reads_seen;
#else
    uint32_t watches; /* how often anyone has begun to watch; the critical section guards it */
#endif
    baton_atomic_u32 calls;        /* streams: the calls of this end that moved anything */
    struct baton_gate gate;        /* a lone sender is inside a call */
    baton_atomic_u32 peer_is_done; /* the receiver has seen that gate clear after the close */
};

struct baton_link {
    struct baton_waitpoint receivers;
    struct baton_waitpoint senders;
};

/* One wait. `position` counts the items that this end has moved, and `capacity` how many can build up. */
struct baton_wait {
    baton_ready_fn *ready;
    const void *context;
    uint32_t position;
    uint32_t capacity;
    uint32_t item_size; /* 0 if it varies */
    bool for_room;      /* a sender's wait */
    bool takes_turns;   /* the others stand aside if this one keeps missing its turn */
    uint32_t losses;    /* how often this call has been told to try again, and another thread was quicker */
};

/* BATON_OK when it is worth trying again, or BATON_TIMEOUT. An end that threads share then owes a pass_on. */
baton_status baton_waitpoint_wait(struct baton_waitpoint *point, const struct baton_wait *wait,
                                  baton_deadline deadline);

/* Does nothing if `watcher` is NULL. */
void baton_waitpoint_watch(struct baton_waitpoint *point, const struct baton_watcher *watcher);

/* Returns once no call uses the beacon. */
void baton_beacon_detach(struct baton_beacon *beacon);

void baton_waitpoint_notify_fenced(struct baton_waitpoint *point);

/* Call after making items or room. */
BATON_INLINE void baton_waitpoint_notify(struct baton_waitpoint *point)
{
    if (BATON_UNLIKELY(!baton_doorbell_is_quiet(&point->bell))) {
        baton_waitpoint_notify_fenced(point);
    }
}

/* A stream brackets each send, receive and close with these, for a kernel that can end a thread in mid-call.
 */
#ifdef BATON_THREADS_CAN_BE_DELETED
void baton_link_begin_call(struct baton_link *link, bool sends);
void baton_link_end_call(void);
void baton_link_begin_close(void);
void baton_link_end_close(void);
#else
#define baton_link_begin_call(link, sends) ((void)0)
#define baton_link_end_call() ((void)0)
#define baton_link_begin_close() ((void)0)
#define baton_link_end_close() ((void)0)
#endif

/* A lone sender brackets each attempt with these two, also if the first says that the link is closed. */
BATON_MUST_CHECK BATON_INLINE bool baton_link_enter(struct baton_link *link)
{
    return baton_gate_enter(&link->senders.gate, &link->receivers.bell);
}

BATON_INLINE void baton_link_leave(struct baton_link *link)
{
    baton_gate_leave(&link->senders.gate);
    baton_waitpoint_notify(&link->receivers);
}

/* Turns senders away, wakes them, and last of all tells the receivers. */
void baton_link_close(struct baton_link *link);

/* Senders are being turned away. */
BATON_INLINE bool baton_link_is_closed(const struct baton_link *link)
{
    return baton_doorbell_is_closed(&link->receivers.bell);
}

/* The close has made its last access to the link. */
BATON_INLINE bool baton_link_is_finished(const struct baton_link *link)
{
    return baton_doorbell_is_raised(&link->receivers.bell, BATON_DOORBELL_FINISHED);
}

/* Finished, and the lone sender can add nothing: what the queue holds now is all there is. For the receiver.
 */
bool baton_link_sender_is_done(struct baton_link *link);

BATON_END_C

#endif
