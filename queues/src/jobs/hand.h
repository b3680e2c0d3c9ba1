/* A hand: the batch of work that a worker plays without the pool's lock. It lives on that worker's stack.
 *
 * The worker claims entries from the front. Whoever holds the pool's lock may raid the hand: it takes the
 * unclaimed entries, and learns which are finished, namely all before the one last claimed. So a worker that
 * is held up in one job hides neither the jobs behind it nor the results before it.
 *
 * The two meet at the worker's doorbell. A claim rings it and a raid watches it, so either the raid sees the
 * claim or the worker hears of the raid, and asks under the lock how it ended. While raids are rare, a claim
 * needs no locked instruction. */
#ifndef BATON_JOBS_HAND_H
#define BATON_JOBS_HAND_H

#include <baton/detail/doorbell.h>
#include <baton/jobs.h>

#ifndef BATON_JOBS_HAND_SIZE
#define BATON_JOBS_HAND_SIZE 64 /* spreads a contended lock's cost thinly even over empty jobs */
#endif

enum { HAND_NODES = 4 * BATON_JOBS_HAND_SIZE }; /* a node costs about a quarter of a job */

struct hand {
    BATON_CACHE_ALIGNED baton_atomic_u32 claimed;
    baton_atomic_u32 end; /* `count`, until a raid */
    uint32_t count;       /* as dealt */
    bool from_queue;      /* its nodes have been examined */
    bool all_ready;       /* each node's dependencies have succeeded, or come before it in this hand */
    struct baton_doorbell *bell;
    struct baton_mutex *lock;  /* the pool's */
    struct baton_graph *graph; /* whose plain nodes these are; NULL for jobs */

    /* Under the pool's lock. */
    uint32_t harvested; /* played nodes that the graph has been told about */
    uint64_t dealt_at;
    struct baton_timer_link in_dealt;

    union {
        struct baton_job *jobs[BATON_JOBS_HAND_SIZE];
        baton_node nodes[HAND_NODES];
    };
};

/* What is taken from a hand: news of the entries before `played`, and those from `first` up to `end`. */
struct haul {
    uint32_t played;
    uint32_t first;
    uint32_t end;
};

/* The first entry counts as claimed. */
static inline void hand_open(struct hand *hand, struct baton_doorbell *bell, struct baton_mutex *lock)
{
    hand->bell = bell;
    hand->lock = lock;
    baton_store(&hand->claimed, 1U, BATON_RELAXED);
    baton_store(&hand->end, hand->count, BATON_RELAXED);
}

/* For the worker, which has played `played` entries: whether the next is its own. A hand that it played in a
 * wait meanwhile may have answered the bell, but it then took the pool's lock, and so sees `end`. */
static inline bool hand_claim(struct hand *hand, uint32_t played)
{
    if (played >= baton_load(&hand->end, BATON_RELAXED)) {
        return false;
    }
    /* Release, pairs with the acquire in hand_raid: what the played entries wrote is visible. */
    baton_store(&hand->claimed, played + 1, BATON_RELEASE);
    if (!baton_doorbell_ring(hand->bell)) {
        return true;
    }
    /* A raid that saw the claim left the entry to us, and its cancel has called the job running. */
    baton_mutex_lock(hand->lock);
    const bool is_ours = played < baton_load(&hand->end, BATON_RELAXED);
    baton_mutex_unlock(hand->lock);
    return is_ours;
}

/* At most once for a hand. */
static inline struct haul hand_raid(struct hand *hand)
{
    baton_doorbell_watch(hand->bell);
    /* Acquire, pairs with the release in hand_claim. */
    const uint32_t claimed = baton_load(&hand->claimed, BATON_ACQUIRE);
    baton_store(&hand->end, claimed, BATON_RELAXED);
    return (struct haul){claimed - 1, claimed, hand->count};
}

/* For the worker, back under the pool's lock: what it leaves. */
static inline struct haul hand_close(const struct hand *hand, uint32_t played)
{
    return (struct haul){played, played, baton_load(&hand->end, BATON_RELAXED)};
}

#endif
