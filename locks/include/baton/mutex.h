/*
 * An adaptive mutex and its condition variable. All-zero is unlocked, and there is nothing to destroy.
 *
 * Fair:       not first come, first served, but nobody starves. A running thread may overtake a waiter; a
 *             waiter that keeps losing claims the mutex, and the next unlock hands it over.
 * Sleeps:     yes, after spinning for about 30 microseconds, and at once on a single CPU. Threads that lock
 *             without pause instead take turns of 128 microseconds, and yield the CPU once in each.
 * Priorities: a waiter ends up asleep, so it cannot lock out a less urgent holder. There is no priority
 *             inheritance: a thread of middle priority can delay both without bound.
 * Cost:       one atomic read-modify-write to lock. A mutex in steady use unlocks with a plain store, and the
 *             first thread to sleep on it then runs a heavy fence, which interrupts the process's running
 *             threads for some microseconds. That recurs at most about once in 1024 acquisitions.
 *
 * It is not recursive, serves one process, and is not for signal or interrupt handlers. A stalled holder
 * holds up every waiter. A mutex may be freed as soon as it is unlocked and nobody else will lock it, even
 * while an earlier unlock has yet to return. A condition may be freed once every wait on it has returned,
 * and so has every signal or broadcast made without the mutex.
 * Each takes 16 bytes. Sleeping follows Drepper, "Futexes Are Tricky".
 */
#ifndef BATON_MUTEX_H
#define BATON_MUTEX_H

#include <baton/atomic.h>
#include <baton/compiler.h>
#include <baton/detail/backoff.h>
#include <baton/status.h>
#include <baton/time.h>
#include <baton/wait.h>

#include <stdbool.h>
#include <stdint.h>

BATON_BEGIN_C

enum {
    BATON_MUTEX_HELD = 1U << 0,
    BATON_MUTEX_SLEEPERS = 1U << 1, /* the next unlock must wake somebody */
    BATON_MUTEX_CLAIMED = 1U << 2,  /* one waiter has asked for a hand-over */
    BATON_MUTEX_PROMISED = 1U << 3, /* the hand-over has begun, and the claim can no longer be withdrawn */
    BATON_MUTEX_UNFENCED = 1U << 4, /* the holder may unlock with a store, which would wipe out the others */
};

enum {
    BATON_HANDOVER_ASLEEP = 1U << 0,
    BATON_HANDOVER_DONE = 1U << 1,
    BATON_HANDOVER_ONE_OBJECTOR = 1U << 2, /* the remaining bits count waiters that need UNFENCED to end */
};

/* Saves about as much time as a heavy fence costs, and takes little out of a turn. Two in a model. */
enum { BATON_MUTEX_USES_TO_UNFENCE = 2 * BATON_TUNED_COUNT(512) };

struct baton_mutex {
    baton_atomic_u32 state;
    baton_atomic_u32 handover; /* where the claimant waits */
    baton_atomic_u32 uses;     /* tells waiters how fast the holder is going; only a hint */
    baton_atomic_u32 history;  /* of contests; only a hint */
};

struct baton_condition {
    baton_atomic_u32 wakes;
    baton_atomic_u32 waiters;
    baton_atomic_u32 sleepers;  /* the waiters that have stopped spinning; only a hint */
    baton_atomic_u32 spin_debt; /* how badly spinning has done of late; only a hint */
};

/*
 * Counts the times that a thread has gone to sleep on an unfenced mutex. An unlock must look for such a
 * thread after its store, when the mutex may already have been freed, so it looks here.
 */
struct baton_mutex_alarms {
    BATON_CACHE_ALIGNED baton_atomic_u32 count;
};

extern struct baton_mutex_alarms baton_mutex_alarms;

/* The slow halves of the calls below. */
baton_status baton_mutex_lock_contended(struct baton_mutex *mutex, baton_deadline deadline);
/* For a thread that may have just taken the holder's CPU, so that spinning would be in vain. */
void baton_mutex_lock_after_sleep(struct baton_mutex *mutex);
void baton_mutex_unlock_fenced(struct baton_mutex *mutex);

/* Takes the mutex if it is free. */
BATON_MUST_CHECK static inline bool baton_mutex_try_lock(struct baton_mutex *mutex)
{
    /* Acquire, pairs with the release in unlock: we see what earlier holders wrote. */
    return (baton_fetch_or(&mutex->state, BATON_MUTEX_HELD, BATON_ACQUIRE) & BATON_MUTEX_HELD) == 0;
}

static inline void baton_mutex_lock(struct baton_mutex *mutex)
{
    if (BATON_UNLIKELY(!baton_mutex_try_lock(mutex))) {
        (void)baton_mutex_lock_contended(mutex, BATON_FOREVER);
    }
}

/* Returns BATON_OK with the mutex held, or BATON_TIMEOUT. A free mutex is taken even after the deadline. */
BATON_MUST_CHECK static inline baton_status baton_mutex_lock_until(struct baton_mutex *mutex,
                                                                   baton_deadline deadline)
{
    return baton_mutex_try_lock(mutex) ? BATON_OK : baton_mutex_lock_contended(mutex, deadline);
}

/* For the holder. Returns the new count. */
BATON_INLINE uint32_t baton_mutex_count_use(struct baton_mutex *mutex)
{
    const uint32_t uses = baton_load(&mutex->uses, BATON_RELAXED) + 1;
    baton_store(&mutex->uses, uses, BATON_RELAXED);
    return uses;
}

BATON_INLINE bool baton_mutex_has_objectors(const struct baton_mutex *mutex)
{
    return baton_load(&mutex->handover, BATON_RELAXED) >= BATON_HANDOVER_ONE_OBJECTOR;
}

BATON_INLINE void baton_mutex_unlock(struct baton_mutex *mutex)
{
    /* Acquire, pairs with the release in raise_alarm: if we count an alarm here, we see its cause below. */
    const uint32_t alarms = baton_load(&baton_mutex_alarms.count, BATON_ACQUIRE);
    const uint32_t uses = baton_mutex_count_use(mutex);
    if (BATON_LIKELY(baton_load(&mutex->state, BATON_RELAXED) == (BATON_MUTEX_HELD | BATON_MUTEX_UNFENCED) &&
                     !baton_mutex_has_objectors(mutex))) {
        /* Release, pairs with the acquire in try_lock: the next holder sees what we wrote. */
        baton_store(&mutex->state, BATON_MUTEX_UNFENCED, BATON_RELEASE);
        baton_compiler_fence(); /* pairs with raise_alarm: it sees the store, or we see its alarm */
        if (BATON_UNLIKELY(baton_load(&baton_mutex_alarms.count, BATON_RELAXED) != alarms)) {
            baton_wake_one(&mutex->state);
        }
        return;
    }
    uint32_t held = BATON_MUTEX_HELD;
    /* Release, as above. */
    if (uses % BATON_MUTEX_USES_TO_UNFENCE == 0 ||
        !baton_cas(&mutex->state, &held, 0, BATON_RELEASE, BATON_RELAXED)) {
        baton_mutex_unlock_fenced(mutex);
    }
}

/*
 * Unlocks the mutex, sleeps until a signal or the deadline, and locks the mutex again, also after a timeout.
 * It spins first, for about 20 microseconds, if that has lately caught the signal and at most one other
 * thread is waiting.
 * Returns BATON_OK or BATON_TIMEOUT. It may return BATON_OK with no signal, so test the predicate in a loop.
 */
BATON_MUST_CHECK baton_status baton_condition_wait_until(struct baton_condition *condition,
                                                         struct baton_mutex *mutex, baton_deadline deadline);

/* The same with no deadline. */
void baton_condition_wait(struct baton_condition *condition, struct baton_mutex *mutex);

/*
 * Wake at least one waiter, or all of them. Change the predicate under the mutex; then call these with or
 * without it. Without it, the one that is woken may be a waiter that arrived during the call. With nobody
 * waiting they cost one load.
 */
void baton_condition_signal(struct baton_condition *condition);
void baton_condition_broadcast(struct baton_condition *condition);

BATON_END_C

#endif
