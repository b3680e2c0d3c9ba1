/* The pacer: what a thread does between finding nothing to do and going to sleep.
 *
 * Hold. A consumer that has caught up with a stream keeps stealing the cache line that the producer writes.
 * So it stays away for a microsecond, or up to eight in a flood, and a batch builds up. Only a thread that
 * has just moved two items or more without waiting holds back, so a lone message is never delayed.
 *
 * Rest. A producer that finds the queue full does the same, for up to 16 microseconds, until some room has
 * built up. It needs no flood to do so: its item would only have waited behind the others.
 *
 * Spin. Then it polls for a prompt reply, offers its CPU in case the other side shares it, and polls for
 * about as long as a sleep and a wake-up would take; three times that, once, after a run of such polls that
 * paid.
 *
 * Each step is given up, for ever longer, while it does not pay: a hold that gathers no batch, a poll or
 * yield that finds nothing, a yield that loses a time slice. A single CPU leaves only the yield, and a clock
 * coarser than a microsecond leaves nothing. A pacer changes timing only, never a result.
 *
 * One pacer serves one side of a queue. Threads may share it. All-zero is ready. */
#ifndef BATON_DETAIL_PACER_H
#define BATON_DETAIL_PACER_H

#include <baton/detail/doorbell.h>

BATON_BEGIN_C

struct baton_pacer_step {
    baton_atomic_u32 skips;   /* chances to let pass before the next try */
    baton_atomic_u32 penalty; /* what the next failure sets `skips` to */
};

struct baton_pacer {
    struct baton_pacer_step holding;
    struct baton_pacer_step glancing;
    struct baton_pacer_step yielding;
    struct baton_pacer_step spinning;
    baton_atomic_u32 paying_spins; /* in a row, up to a limit */
    baton_atomic_u32 has_waited;
    baton_atomic_u32 yield_ban; /* the yields to skip after the next one that loses a time slice */
    baton_atomic_u32 held;      /* the last hold, which the next call judges; 0 if there was none */
};

/* Call on running dry. `moved` counts the items since the last call. `capacity` is how many can build up. */
void baton_pacer_hold(struct baton_pacer *pacer, uint32_t moved, uint32_t capacity);

/* The same for a producer, on finding no room. */
void baton_pacer_rest(struct baton_pacer *pacer, uint32_t moved, uint32_t capacity);

/* True as soon as ready(context) holds; false when it is time to sleep, or the deadline has come. */
bool baton_pacer_spin(struct baton_pacer *pacer, baton_ready_fn *ready, const void *context,
                      baton_deadline deadline);

/* Only its first poll. */
bool baton_pacer_glance(struct baton_pacer *pacer, baton_ready_fn *ready, const void *context);

/* All of it, with the yield optional. */
bool baton_pacer_poll(struct baton_pacer *pacer, baton_ready_fn *ready, const void *context,
                      baton_deadline deadline, bool may_yield);

BATON_END_C

#endif
