/*
 * How the locks pass time before they sleep. Nothing here affects correctness, so a model replaces it.
 * Pauses are timed by the clock, because a spin hint lasts from 1 to 140 cycles, depending on the processor.
 */
#ifndef BATON_DETAIL_BACKOFF_H
#define BATON_DETAIL_BACKOFF_H

#include <baton/atomic.h>
#include <baton/compiler.h>
#include <baton/time.h>

#include <stdbool.h>
#include <stdint.h>

/* How often something must happen before a lock changes mode. A model run is too short for the real counts.
 */
#ifdef BATON_ATOMIC_BACKEND
#define BATON_TUNED_COUNT(count) 1
#else
#define BATON_TUNED_COUNT(count) (count)
#endif

BATON_BEGIN_C

struct baton_mutex;

/* One bout of spinning. Start from zero. */
struct baton_backoff {
    baton_ticks began;
};

enum baton_patience {
    BATON_PATIENCE_BRIEF, /* for a reply from a thread that may not be listening */
    BATON_PATIENCE_FULL,  /* for the end of a critical section */
};

/* Pauses, for longer as the bout goes on. Returns false, with no pause, when it is time to stop spinning. */
bool baton_backoff_pause(struct baton_backoff *backoff, enum baton_patience patience);

/*
 * Threads that come straight back for a lock get more done by taking long turns than by passing its cache
 * line to and fro. A lock keeps one word of history, from which a waiter tells whether that is happening.
 */
enum baton_heat {
    BATON_HEAT_COLD = 0,         /* each further contest in quick succession adds one */
    BATON_HEAT_HOT = 3,          /* which seldom happens by chance */
    BATON_HEAT_TAKING_TURNS = 4, /* a turn has just ended */
};

struct baton_contest {
    baton_ticks began;
    enum baton_heat heat;
};

struct baton_contest baton_backoff_join_contest(const baton_atomic_u32 *history);
void baton_backoff_note_win(baton_atomic_u32 *history, struct baton_contest contest);
void baton_backoff_note_turn(baton_atomic_u32 *history);

/*
 * Stays away from a lock, for one turn at most, while sharing it would gain nothing: while its use count
 * climbs faster than a cache line can travel, or climbs with the lock held at every look. A NULL `is_held`
 * leaves out the second test. Returns whether it sat out the whole turn.
 */
bool baton_backoff_sit_out_turn(const struct baton_mutex *mutex, bool (*is_held)(const struct baton_mutex *),
                                baton_deadline deadline);

/* Whether a thread that began to wait at `since` has let a whole turn go by. */
bool baton_backoff_has_waited_a_turn(baton_ticks since);

/* Whether a thread that began to wait at `since` should now be served ahead of running threads. */
bool baton_backoff_is_starving(baton_ticks since);

BATON_END_C

#endif
