#include <baton/detail/doorbell.h>
#include <baton/wait.h>

/* Fenced rings before the fence is dropped: about as many as cost the same as one heavy fence. */
#ifndef BATON_DOORBELL_PATIENCE
#define BATON_DOORBELL_PATIENCE 256U
#endif

enum {
    WAITING = BATON_DOORBELL_ASLEEP | BATON_DOORBELL_WATCHED,
    FENCE_FLAGS = BATON_DOORBELL_UNFENCED | BATON_DOORBELL_REFENCING
};

static bool has_sleepers(uint32_t state)
{
    return state >= BATON_DOORBELL_SLEEPER;
}

static bool is_unfenced(uint32_t state)
{
    return (state & BATON_DOORBELL_QUIET) != 0;
}

static uint32_t load_after_fence(const struct baton_doorbell *bell)
{
    /* Pairs with the fences in announce and settle: they see our store, or we see their flag. */
    baton_fence(BATON_SEQ_CST);
    return baton_load(&bell->state, BATON_RELAXED);
}

static uint32_t clear_flags(struct baton_doorbell *bell, uint32_t flags)
{
    return baton_fetch_and(&bell->state, ~flags, BATON_RELAXED);
}

static void count_unanswered_ring(struct baton_doorbell *bell)
{
    if (BATON_DOORBELL_QUIET == 0 || !baton_heavy_fence_available()) {
        return;
    }
    const uint32_t rings = baton_load(&bell->unanswered, BATON_RELAXED) + 1;
    baton_store(&bell->unanswered, rings, BATON_RELAXED);
    if (rings >= BATON_DOORBELL_PATIENCE) {
        (void)baton_fetch_or(&bell->state, BATON_DOORBELL_UNFENCED, BATON_RELAXED);
    }
}

/* On one core, the ringer that cleared ASLEEP may stay preempted for long, so nobody counts on its wake. */
static bool must_wake(uint32_t state)
{
    return BATON_DOORBELL_QUIET == 0 ? has_sleepers(state) : (state & BATON_DOORBELL_ASLEEP) != 0;
}

bool baton_doorbell_ring_fenced(struct baton_doorbell *bell)
{
    uint32_t state = load_after_fence(bell);
    if (state == 0) {
        count_unanswered_ring(bell);
    }
    if ((state & WAITING) == 0 && !must_wake(state)) {
        return false;
    }
    /* For the same reason the watch stays, until the caller has woken the watcher. */
    state = clear_flags(bell, BATON_DOORBELL_QUIET == 0 ? BATON_DOORBELL_ASLEEP : WAITING);
    if (must_wake(state)) {
        baton_wake_one(&bell->state);
    }
    return (state & BATON_DOORBELL_WATCHED) != 0;
}

bool baton_doorbell_is_open_fenced(const struct baton_doorbell *bell)
{
    return (load_after_fence(bell) & BATON_DOORBELL_CLOSED) == 0;
}

/* UNFENCED stays set until the heavy fence is over, so a waiter that arrives meanwhile pays as well.
 * REFENCING keeps the state from being quiet between the fence and the clearing. */
static uint32_t restore_fences(struct baton_doorbell *bell)
{
    const uint32_t before = baton_fetch_or(&bell->state, BATON_DOORBELL_REFENCING, BATON_RELAXED);
    /* Stands in for the fence that each ringer left out. */
    baton_heavy_fence();
    if ((before & BATON_DOORBELL_REFENCING) != 0) {
        return before;
    }
    return clear_flags(bell, FENCE_FLAGS) & ~(uint32_t)FENCE_FLAGS;
}

/* Returns the state to sleep on. */
static uint32_t announce(struct baton_doorbell *bell, uint32_t flag)
{
    uint32_t state = baton_fetch_or(&bell->state, flag, BATON_RELAXED);
    if (BATON_DOORBELL_QUIET != 0) {
        baton_store(&bell->unanswered, 0U, BATON_RELAXED);
    }
    if (is_unfenced(state)) {
        state = restore_fences(bell);
    }
    /* Pairs with the fence in load_after_fence. */
    baton_fence(BATON_SEQ_CST);
    return state | flag;
}

/* The last sleeper takes ASLEEP with it, which saves the next ringer a system call. */
static void leave(struct baton_doorbell *bell)
{
    uint32_t state = baton_load(&bell->state, BATON_RELAXED);
    uint32_t next;
    do {
        next = state - BATON_DOORBELL_SLEEPER;
        if (!has_sleepers(next)) {
            next &= ~(uint32_t)BATON_DOORBELL_ASLEEP;
        }
    } while (!baton_cas_weak(&bell->state, &state, next, BATON_RELAXED, BATON_RELAXED));
}

/* The word needs no generation count. If it returns to the value that we sleep on, another sleeper has set
 * ASLEEP again and then looked for the same work, and it passes on what it does not take. */
bool baton_doorbell_wait(struct baton_doorbell *bell, baton_ready_fn *ready, const void *context,
                         baton_deadline deadline)
{
    bool found = false;
    bool expired = false;
    (void)baton_fetch_add(&bell->state, BATON_DOORBELL_SLEEPER, BATON_RELAXED);
    while (!found && !expired) {
        const uint32_t state = announce(bell, BATON_DOORBELL_ASLEEP);
        found = ready(context);
        if (!found) {
            expired = baton_sleep_while(&bell->state, state, deadline) == BATON_TIMEOUT;
            /* The ringer has this line, and leave will want it: fetch it beside the work. */
            baton_prefetch_write(&bell->state);
            found = ready(context);
        }
    }
    leave(bell);
    return found;
}

#ifdef BATON_SINGLE_CORE
uint32_t baton_doorbell_begin_nap(struct baton_doorbell *bell)
{
    (void)baton_fetch_add(&bell->state, BATON_DOORBELL_SLEEPER, BATON_RELAXED);
    return announce(bell, BATON_DOORBELL_ASLEEP);
}

bool baton_doorbell_end_nap(struct baton_doorbell *bell, uint32_t state, baton_deadline deadline, bool idle)
{
    const bool woken = idle && baton_sleep_while(&bell->state, state, deadline) == BATON_OK;
    leave(bell);
    return woken;
}
#endif

void baton_doorbell_pass_on(struct baton_doorbell *bell, baton_ready_fn *ready, const void *context)
{
    if (!baton_doorbell_has_sleepers(bell)) {
        return;
    }
    (void)announce(bell, BATON_DOORBELL_ASLEEP);
    if (ready(context) && (clear_flags(bell, BATON_DOORBELL_ASLEEP) & BATON_DOORBELL_ASLEEP) != 0) {
        baton_wake_one(&bell->state);
    }
}

void baton_doorbell_watch(struct baton_doorbell *bell)
{
    (void)announce(bell, BATON_DOORBELL_WATCHED);
}

void baton_doorbell_unwatch(struct baton_doorbell *bell)
{
    (void)clear_flags(bell, BATON_DOORBELL_WATCHED);
}

bool baton_doorbell_raise(struct baton_doorbell *bell, uint32_t flag)
{
    /* Release, pairs with the acquire in is_raised. */
    const uint32_t state = baton_fetch_or(&bell->state, flag, BATON_RELEASE);
    if (has_sleepers(state)) {
        baton_wake_all(&bell->state);
    }
    return (state & BATON_DOORBELL_WATCHED) != 0;
}

void baton_doorbell_settle(const struct baton_doorbell *bell)
{
    if (is_unfenced(baton_load(&bell->state, BATON_RELAXED))) {
        /* Stands in for the fence that a ringer left out on entering its gate. */
        baton_heavy_fence();
    } else {
        /* Pairs with the fence in load_after_fence. */
        baton_fence(BATON_SEQ_CST);
    }
}
