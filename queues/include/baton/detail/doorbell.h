/* The doorbell: what stands between "publish" and "is anyone asleep?". An event count in one word.
 *
 * A ringer publishes its work, then calls ring. A waiter announces itself, looks for work once more, and only
 * then sleeps. A store-load fence on each side means that one of them sees the other, so no wake-up is lost.
 *
 * Fences. Once a long run of rings has found nobody waiting, ringers drop their fence, and a ring is one load
 * and one comparison. The next waiter pays for all of them with baton_heavy_fence(), which also puts their
 * fence back. Where there is no heavy fence they never drop it.
 *
 * Waiters. Sleepers (wait, pass_on) sleep on the doorbell itself. Any number may, if all wait for the same
 * thing: a ring wakes one, and that one wakes the next if work is left. A watcher (watch, unwatch) sleeps
 * somewhere else, such as in epoll, and the one ringer that gets `true` wakes it.
 *
 * Closing. A lone ringer that publishes with plain stores brackets them with its own gate. After close, and
 * then settle, a gate that is seen clear lets nothing more through, and all that it let through is visible.
 *
 * Every call may overlap any other. All but wait and settle may be made in an interrupt or signal handler if
 * the back end's wake may. All-zero is ready. Keep a doorbell off the cache lines that are written often. */
#ifndef BATON_DETAIL_DOORBELL_H
#define BATON_DETAIL_DOORBELL_H

#include <baton/atomic.h>
#include <baton/compiler.h>
#include <baton/status.h>
#include <baton/time.h>

#include <stdbool.h>
#include <stdint.h>

BATON_BEGIN_C

enum {
    BATON_DOORBELL_ASLEEP = 1,    /* the next ring must wake a sleeper */
    BATON_DOORBELL_WATCHED = 2,   /* the next ring must report a watcher */
    BATON_DOORBELL_UNFENCED = 4,  /* ringers may have left out their fence */
    BATON_DOORBELL_REFENCING = 8, /* a waiter is in the heavy fence, and will then clear UNFENCED */
    BATON_DOORBELL_CLOSED = 16,
    BATON_DOORBELL_FINISHED = 32, /* for the owner: a second step of closing */
    BATON_DOORBELL_SLEEPER = 64   /* the rest of the word counts the threads inside wait */
};

/* The one state in which a ringer has nothing to do. On one core a fence costs nothing, so none is dropped.
 */
#ifdef BATON_SINGLE_CORE
#define BATON_DOORBELL_QUIET 0U
#else
#define BATON_DOORBELL_QUIET ((uint32_t)BATON_DOORBELL_UNFENCED)
#endif

struct baton_doorbell {
    baton_atomic_u32 state;
    baton_atomic_u32 unanswered; /* fenced rings since anyone waited; an estimate */
};

struct baton_gate {
    baton_atomic_u32 inside;
};

/* "Would a try now get somewhere?" It must not wait, and must be true once the doorbell is closed for good.
 */
typedef bool baton_ready_fn(const void *context);

bool baton_doorbell_ring_fenced(struct baton_doorbell *bell);
bool baton_doorbell_is_open_fenced(const struct baton_doorbell *bell);

/* Sleeps until ready(context) holds, and returns true, or until the deadline. Whatever the result, the caller
 * may have been given a wake-up meant for another: after taking its share it calls wait again, or pass_on. */
bool baton_doorbell_wait(struct baton_doorbell *bell, baton_ready_fn *ready, const void *context,
                         baton_deadline deadline);
void baton_doorbell_pass_on(struct baton_doorbell *bell, baton_ready_fn *ready, const void *context);

#ifdef BATON_SINGLE_CORE
/* One round of wait in two halves, so that the look for work between them can be inline. The second sleeps
 * if `idle`, and returns whether it did and was in time. */
uint32_t baton_doorbell_begin_nap(struct baton_doorbell *bell);
bool baton_doorbell_end_nap(struct baton_doorbell *bell, uint32_t state, baton_deadline deadline, bool idle);
#endif

/* After watch, either the caller sees the work or one ring returns true. A watch lasts until then; on one
 * core it lasts until unwatch, and every ring returns true meanwhile. */
void baton_doorbell_watch(struct baton_doorbell *bell);
void baton_doorbell_unwatch(struct baton_doorbell *bell);

/* Sets CLOSED or FINISHED for good and wakes every sleeper. True if the caller must wake the watcher. It
 * makes one access to the doorbell, so a thread that has seen the flag may free it. */
BATON_MUST_CHECK bool baton_doorbell_raise(struct baton_doorbell *bell, uint32_t flag);

/* Call after seeing the doorbell closed and before looking at the gates. */
void baton_doorbell_settle(const struct baton_doorbell *bell);

BATON_INLINE bool baton_doorbell_is_quiet(const struct baton_doorbell *bell)
{
    /* Keeps the load behind the caller's store. The heavy fence in a waiter makes this a full fence. */
    baton_compiler_fence();
    return baton_load(&bell->state, BATON_RELAXED) == BATON_DOORBELL_QUIET;
}

/* Call after publishing. True if the caller must wake the watcher. */
BATON_MUST_CHECK BATON_INLINE bool baton_doorbell_ring(struct baton_doorbell *bell)
{
    return BATON_UNLIKELY(!baton_doorbell_is_quiet(bell)) && baton_doorbell_ring_fenced(bell);
}

BATON_MUST_CHECK BATON_INLINE bool baton_doorbell_close(struct baton_doorbell *bell)
{
    return baton_doorbell_raise(bell, BATON_DOORBELL_CLOSED);
}

BATON_INLINE bool baton_doorbell_is_raised(const struct baton_doorbell *bell, uint32_t flag)
{
    /* Acquire, pairs with the release in raise: what came before the close is over. */
    return (baton_load(&bell->state, BATON_ACQUIRE) & flag) != 0;
}

BATON_INLINE bool baton_doorbell_is_closed(const struct baton_doorbell *bell)
{
    return baton_doorbell_is_raised(bell, BATON_DOORBELL_CLOSED);
}

BATON_INLINE bool baton_doorbell_has_sleepers(const struct baton_doorbell *bell)
{
    return baton_load(&bell->state, BATON_RELAXED) >= BATON_DOORBELL_SLEEPER;
}

/* The half of enter that makes no call. If it is false, go on with enter. */
BATON_MUST_CHECK BATON_INLINE bool baton_gate_enter_quietly(struct baton_gate *gate,
                                                            const struct baton_doorbell *bell)
{
    baton_store(&gate->inside, 1U, BATON_RELAXED);
    return baton_doorbell_is_quiet(bell);
}

/* False if the doorbell is closed. Either way the caller then leaves, and rings: someone may wait for that.
 */
BATON_MUST_CHECK BATON_INLINE bool baton_gate_enter(struct baton_gate *gate,
                                                    const struct baton_doorbell *bell)
{
    return BATON_LIKELY(baton_gate_enter_quietly(gate, bell)) || baton_doorbell_is_open_fenced(bell);
}

BATON_INLINE void baton_gate_leave(struct baton_gate *gate)
{
    /* Release, pairs with the acquire in is_clear: what went through the gate is visible. */
    baton_store(&gate->inside, 0U, BATON_RELEASE);
}

/* A refused ringer makes this false for a moment, so remember a true answer. */
BATON_INLINE bool baton_gate_is_clear(const struct baton_gate *gate)
{
    /* Acquire, pairs with the release in leave. */
    return baton_load(&gate->inside, BATON_ACQUIRE) == 0;
}

BATON_END_C

#endif
