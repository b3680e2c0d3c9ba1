#include <baton/mutex.h>

#include <baton/detail/backoff.h>
#include <baton/fatal.h>
#include <baton/wait.h>

enum {
    LOOKS_FOR_A_HOLDER = BATON_TUNED_COUNT(8), /* each finds a busy holder half of the time */
    MOST_OVERTAKES = BATON_TUNED_COUNT(4),     /* seldom reached unless the mutex is saturated */
};

struct baton_mutex_alarms baton_mutex_alarms;

static bool is_held(const struct baton_mutex *mutex)
{
    return (baton_load(&mutex->state, BATON_RELAXED) & BATON_MUTEX_HELD) != 0;
}

/* Gives up early on being overtaken again and again, since a claim will then be quicker. */
static bool spin_until_taken(struct baton_mutex *mutex)
{
    struct baton_backoff backoff = {0};
    const uint32_t uses_before = baton_load(&mutex->uses, BATON_RELAXED);
    while (is_held(mutex) || !baton_mutex_try_lock(mutex)) {
        if (baton_load(&mutex->uses, BATON_RELAXED) - uses_before > MOST_OVERTAKES ||
            !baton_backoff_pause(&backoff, BATON_PATIENCE_FULL)) {
            return false;
        }
    }
    return true;
}

/* Changes a claim, provided that the mutex is held and its claim bits are `from`. */
static bool change_claim(struct baton_mutex *mutex, uint32_t from, uint32_t to)
{
    uint32_t state = baton_load(&mutex->state, BATON_RELAXED);
    while ((state & ~(uint32_t)BATON_MUTEX_SLEEPERS) == (BATON_MUTEX_HELD | from)) {
        if (baton_cas(&mutex->state, &state, (state & ~from) | to, BATON_RELAXED, BATON_RELAXED)) {
            return true;
        }
    }
    return false;
}

static bool is_handed_over(const struct baton_mutex *mutex)
{
    /* Acquire, pairs with the release in hand_over: we see what the last holder wrote. */
    return (baton_load(&mutex->handover, BATON_ACQUIRE) & BATON_HANDOVER_DONE) != 0;
}

static bool await_handover(struct baton_mutex *mutex, baton_deadline deadline)
{
    struct baton_backoff backoff = {0};
    while (!is_handed_over(mutex)) {
        if (baton_backoff_pause(&backoff, BATON_PATIENCE_FULL)) {
            continue;
        }
        if (baton_deadline_passed(deadline)) {
            return false;
        }
        /* A claimant that gives up leaves ASLEEP behind, which costs its successor one idle wake. */
        const uint32_t handover = baton_fetch_or(&mutex->handover, BATON_HANDOVER_ASLEEP, BATON_RELAXED);
        if ((handover & BATON_HANDOVER_DONE) == 0) {
            (void)baton_sleep_while(&mutex->handover, handover | BATON_HANDOVER_ASLEEP, deadline);
        }
    }
    return true;
}

/* Asks the holder for the mutex. Fails if it is free, unfenced or claimed, or if the deadline passes. */
static bool take_by_claim(struct baton_mutex *mutex, baton_deadline deadline)
{
    if (!change_claim(mutex, 0, BATON_MUTEX_CLAIMED)) {
        return false;
    }
    /* Acquire, pairs with the release below: the DONE that we wait for is not our predecessor's. */
    baton_fence(BATON_ACQUIRE);
    if (!await_handover(mutex, deadline)) {
        if (change_claim(mutex, BATON_MUTEX_CLAIMED, 0)) {
            return false;
        }
        (void)await_handover(mutex, BATON_FOREVER);
    }
    (void)baton_fetch_and(&mutex->handover, ~(uint32_t)(BATON_HANDOVER_ASLEEP | BATON_HANDOVER_DONE),
                          BATON_RELAXED);
    /* Release, pairs with the next claimant's fence above. */
    (void)baton_fetch_sub(&mutex->state, BATON_MUTEX_CLAIMED | BATON_MUTEX_PROMISED, BATON_RELEASE);
    return true;
}

/* A holder that locks again at once is rarely seen without the mutex, so ask for it before sleeping. */
static bool take_by_brief_claim(struct baton_mutex *mutex)
{
    return baton_spinning_can_pay() && take_by_claim(mutex, BATON_NO_WAIT);
}

/* Slipping in between two of the holder's sections would not end its turn, so wait to catch it holding. */
static bool take_turn(struct baton_mutex *mutex)
{
    for (uint32_t look = 0; look < LOOKS_FOR_A_HOLDER; look++) {
        if (take_by_claim(mutex, BATON_NO_WAIT)) {
            return true;
        }
        baton_spin_hint();
    }
    if (!baton_mutex_try_lock(mutex)) {
        return false;
    }
    baton_backoff_note_turn(&mutex->history);
    return true;
}

/* For a thread that has been woken. */
static bool take_awake(struct baton_mutex *mutex, baton_ticks since, baton_deadline deadline)
{
    if (baton_backoff_is_starving(since)) {
        return take_by_claim(mutex, deadline) || spin_until_taken(mutex) || take_by_claim(mutex, deadline);
    }
    return spin_until_taken(mutex) || take_by_brief_claim(mutex);
}

/* The holder may have looked at the state before we set SLEEPERS, and be about to store over it. */
static void raise_alarm(void)
{
    /* Release, pairs with the acquire in unlock: a holder that has already counted this alarm sees SLEEPERS.
     */
    (void)baton_fetch_add(&baton_mutex_alarms.count, 1, BATON_RELEASE);
    baton_heavy_fence(); /* pairs with the compiler fence in unlock: we see its store, or it sees the alarm */
}

static baton_status take_or_sleep(struct baton_mutex *mutex, baton_ticks since, baton_deadline deadline)
{
    const uint32_t held_with_sleepers = BATON_MUTEX_HELD | BATON_MUTEX_SLEEPERS;
    /* An unlock clears SLEEPERS and wakes one. Whoever slept sets it again for the rest, however it leaves.
     */
    for (;;) {
        /* Acquire, pairs with the release in unlock, in case this takes the mutex. */
        const uint32_t state = baton_fetch_or(&mutex->state, held_with_sleepers, BATON_ACQUIRE);
        if ((state & BATON_MUTEX_HELD) == 0) {
            return BATON_OK;
        }
        if (state == (BATON_MUTEX_HELD | BATON_MUTEX_UNFENCED)) {
            raise_alarm();
            continue;
        }
        if (baton_deadline_passed(deadline)) {
            return BATON_TIMEOUT;
        }
        (void)baton_sleep_while(&mutex->state, state | held_with_sleepers, deadline);
        if (!baton_deadline_passed(deadline) && take_awake(mutex, since, deadline)) {
            (void)baton_fetch_or(&mutex->state, BATON_MUTEX_SLEEPERS, BATON_RELAXED);
            return BATON_OK;
        }
    }
}

/* The next unlock that sees an objector ends UNFENCED, and it does not come back while one remains. */
static void object_to_unfenced(struct baton_mutex *mutex)
{
    (void)baton_fetch_add(&mutex->handover, BATON_HANDOVER_ONE_OBJECTOR, BATON_RELAXED);
}

/* Spares a claim its failure, and a sleeper its heavy fence, if the holder unlocks soon. */
static void spin_while_held_unfenced(const struct baton_mutex *mutex)
{
    struct baton_backoff backoff = {0};
    while (baton_load(&mutex->state, BATON_RELAXED) == (BATON_MUTEX_HELD | BATON_MUTEX_UNFENCED) &&
           baton_backoff_pause(&backoff, BATON_PATIENCE_FULL)) {
    }
}

static void withdraw_objection(struct baton_mutex *mutex)
{
    (void)baton_fetch_sub(&mutex->handover, BATON_HANDOVER_ONE_OBJECTOR, BATON_RELAXED);
}

baton_status baton_mutex_lock_contended(struct baton_mutex *mutex, baton_deadline deadline)
{
    if (baton_deadline_passed(deadline)) {
        return BATON_TIMEOUT;
    }
    /* A chance collision with a short section is over by now. Counted as a contest, it could start turns. */
    baton_spin_hint();
    if (!is_held(mutex) && baton_mutex_try_lock(mutex)) {
        return BATON_OK;
    }
    const struct baton_contest contest = baton_backoff_join_contest(&mutex->history);
    const bool taking_turns = contest.heat == BATON_HEAT_TAKING_TURNS;
    const bool our_turn = contest.heat >= BATON_HEAT_HOT &&
                          baton_backoff_sit_out_turn(mutex, taking_turns ? is_held : NULL, deadline);
    if (!our_turn && spin_until_taken(mutex)) {
        baton_backoff_note_win(&mutex->history, contest);
        return BATON_OK;
    }
    object_to_unfenced(mutex);
    spin_while_held_unfenced(mutex);
    const bool taken =
        (our_turn && (take_turn(mutex) || spin_until_taken(mutex))) || take_by_brief_claim(mutex);
    const baton_status status = taken ? BATON_OK : take_or_sleep(mutex, contest.began, deadline);
    withdraw_objection(mutex);
    return status;
}

void baton_mutex_lock_after_sleep(struct baton_mutex *mutex)
{
    if (!baton_mutex_try_lock(mutex)) {
        object_to_unfenced(mutex);
        (void)take_or_sleep(mutex, baton_now(), BATON_FOREVER);
        withdraw_objection(mutex);
    }
}

static void hand_over(struct baton_mutex *mutex)
{
    baton_backoff_note_turn(&mutex->history);
    /* Release, pairs with the acquire in is_handed_over: the claimant sees what we wrote. */
    if ((baton_fetch_or(&mutex->handover, BATON_HANDOVER_DONE, BATON_RELEASE) & BATON_HANDOVER_ASLEEP) != 0) {
        baton_wake_one(&mutex->handover);
    }
}

static uint32_t state_after_unlock(const struct baton_mutex *mutex, uint32_t state)
{
    if ((state & BATON_MUTEX_CLAIMED) != 0) {
        return BATON_MUTEX_HELD | BATON_MUTEX_CLAIMED | BATON_MUTEX_PROMISED;
    }
    const bool unfence = baton_load(&mutex->uses, BATON_RELAXED) % BATON_MUTEX_USES_TO_UNFENCE == 0 &&
                         !baton_mutex_has_objectors(mutex) && baton_heavy_fence_available();
    return unfence ? BATON_MUTEX_UNFENCED : 0;
}

/* Once another thread can have the mutex, this uses only its address: that thread may free it. */
void baton_mutex_unlock_fenced(struct baton_mutex *mutex)
{
    uint32_t state = baton_load(&mutex->state, BATON_RELAXED);
    if ((state & BATON_MUTEX_HELD) == 0) {
        baton_fatal("baton_mutex_unlock: the mutex is not locked");
    }
    /* Release, pairs with the acquire in try_lock: the next holder sees what we wrote. */
    while (
        !baton_cas(&mutex->state, &state, state_after_unlock(mutex, state), BATON_RELEASE, BATON_RELAXED)) {
    }
    if ((state & BATON_MUTEX_CLAIMED) != 0) {
        hand_over(mutex);
    }
    /* Also after a hand-over, or two threads could pass the mutex between them for ever. */
    if ((state & BATON_MUTEX_SLEEPERS) != 0) {
        baton_wake_one(&mutex->state);
    }
}
