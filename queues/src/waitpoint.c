#include <baton/detail/waitpoint.h>
#include <baton/wait.h>

static void watch_bell(struct baton_waitpoint *point, uint32_t lanes)
{
#ifdef BATON_SINGLE_CORE
    const baton_critical_state saved = baton_critical_enter();
    point->watches++;
#endif
    if (lanes != 0) {
        /* Release, pairs with the acquire in tell_watchers: a ring of an earlier watch may take our lane, and
         * must then see that we sleep on it. */
        (void)baton_fetch_or(&point->lanes, lanes, BATON_RELEASE);
    }
    /* Release, pairs with the fence in acquire_watchers: whoever sees WATCHED sees who watches. */
    baton_fence(BATON_RELEASE);
    baton_doorbell_watch(&point->bell);
#ifdef BATON_SINGLE_CORE
    baton_critical_exit(saved);
#endif
}

static void acquire_watchers(void)
{
    /* Acquire, pairs with the fence in watch_bell. */
    baton_fence(BATON_ACQUIRE);
}

static void set_beacon(struct baton_beacon *beacon)
{
    beacon->set(beacon);
}

/* The last step of a close cannot reach the beacon, so it stays set from the first until that one. After it,
 * only a send that is still under way can keep the choice from being ready, and that rings when it ends. */
static bool is_closing(const struct baton_doorbell *bell)
{
    return baton_doorbell_is_closed(bell) && !baton_doorbell_is_raised(bell, BATON_DOORBELL_FINISHED);
}

/* Clears first, so that whatever happens after the look sets it again. */
static void refresh_beacon(struct baton_beacon *beacon)
{
    beacon->clear(beacon);
    /* In a stream more has come by now, and a watch would cost a heavy fence. */
    if (beacon->choice.poll(&beacon->choice, NULL)) {
        beacon->set(beacon);
        return;
    }
    watch_bell(beacon->point, 0);
    if (is_closing(&beacon->point->bell) || beacon->choice.poll(&beacon->choice, NULL)) {
        beacon->set(beacon);
    }
}

static void with_beacon(struct baton_waitpoint *point, void (*action)(struct baton_beacon *))
{
    if (baton_load(&point->beacon, BATON_RELAXED) == NULL) {
        return;
    }
    /* Acquire, pairs with the release in detach: a user that it did not count sees no beacon. */
    (void)baton_fetch_add(&point->beacon_users, 1U, BATON_ACQUIRE);
    /* Acquire, pairs with the release in attach_beacon: its fields are set. */
    struct baton_beacon *beacon = baton_load(&point->beacon, BATON_ACQUIRE);
    if (beacon != NULL) {
        action(beacon);
    }
    /* Release, pairs with the acquire in detach: our use ends before the beacon does. */
    (void)baton_fetch_sub(&point->beacon_users, 1U, BATON_RELEASE);
}

static void attach_beacon(struct baton_waitpoint *point, struct baton_beacon *beacon)
{
    struct baton_beacon *none = NULL;
    beacon->point = point;
    /* Release, pairs with the acquire in with_beacon. */
    if (baton_cas(&point->beacon, &none, beacon, BATON_RELEASE, BATON_RELAXED)) {
        refresh_beacon(beacon);
    } else {
        beacon->point = NULL;
    }
}

void baton_beacon_detach(struct baton_beacon *beacon)
{
    struct baton_waitpoint *point = beacon->point;
    baton_store(&point->beacon, (struct baton_beacon *)NULL, BATON_RELAXED);
    /* Release and acquire, pair with the two changes of the count in with_beacon. */
    while (baton_fetch_add(&point->beacon_users, 0U, BATON_ACQ_REL) != 0) {
        baton_yield();
    }
}

void baton_waitpoint_watch(struct baton_waitpoint *point, const struct baton_watcher *watcher)
{
    if (watcher == NULL) {
        return;
    }
    if (watcher->beacon != NULL) {
        attach_beacon(point, watcher->beacon);
        return;
    }
    watch_bell(point, watcher->lanes);
}

#ifdef BATON_SINGLE_CORE

/* A ringer may stay preempted for long, so the watch outlasts its wake-up and the next ringer repeats that.
 * It ends only if nobody has begun to watch since, as a watcher that has just been woken may have. */
static void tell_watchers(struct baton_waitpoint *point)
{
    baton_critical_state saved = baton_critical_enter();
    const uint32_t watches = point->watches;
    const uint32_t lanes = baton_load(&point->lanes, BATON_RELAXED);
    baton_critical_exit(saved);

    baton_select_wake(lanes);
    with_beacon(point, set_beacon);

    saved = baton_critical_enter();
    if (point->watches == watches) {
        baton_store(&point->lanes, 0U, BATON_RELAXED);
        baton_doorbell_unwatch(&point->bell);
    }
    baton_critical_exit(saved);
}

#else

static void tell_watchers(struct baton_waitpoint *point)
{
    acquire_watchers();
    /* Acquire, pairs with the release in watch. */
    baton_select_wake(baton_exchange(&point->lanes, 0U, BATON_ACQUIRE));
    with_beacon(point, set_beacon);
}

#endif

void baton_waitpoint_notify_fenced(struct baton_waitpoint *point)
{
    if (baton_doorbell_ring_fenced(&point->bell)) {
        tell_watchers(point);
    }
}

#if BATON_WAITS_ARE_PACED

/* A thread that is awake takes every slot before a sleeper can wake. So a call that keeps missing its turn is
 * starving, and the others stand aside when they next have to wait. A look in vain is one miss, and there are
 * two to a wake-up or a lost race. */
#ifndef BATON_MISSES_BEFORE_STARVING
#define BATON_MISSES_BEFORE_STARVING 4U
#endif

enum {
    LONGEST_ASIDE_MS = 10,     /* a few time slices, after which the starving thread counts as stalled */
    LOOKS_OF_COURTESY = 32,    /* longer than a send takes between far cores */
    STACK_GRAIN_BYTES = 16384, /* the smallest stack that a host gives a thread */
    WEIGHT_BYTES = 64,         /* a cache line; at 16, small rings held back too long */
    MOST_WEIGHT = 8,           /* makes two of the largest items a batch */
    STREAM_MEMORY = 16         /* waits: each of several senders finds the ring full between two batches */
};

/* The word `starving` counts in steps of ONE_STARVING. Its flag spares the one that is served a system call,
 * in which it could lose its slot. */
enum { SOMEONE_IS_ASIDE = 1, ONE_STARVING = 2 };

struct turn {
    struct baton_waitpoint *point;
    const struct baton_wait *wait;
    uint32_t *looks; /* a count that the look keeps */
};

static bool has_lost_too_often(const struct baton_wait *wait)
{
    return wait->losses >= BATON_MISSES_BEFORE_STARVING / 2;
}

static bool is_ready_in_turn(const void *context)
{
    const struct turn *turn = (const struct turn *)context;
    if (turn->wait->ready(turn->wait->context)) {
        return true;
    }
    if (*turn->looks < BATON_MISSES_BEFORE_STARVING && ++*turn->looks == BATON_MISSES_BEFORE_STARVING) {
        (void)baton_fetch_add(&turn->point->starving, ONE_STARVING, BATON_RELAXED);
    }
    return false;
}

static bool sleep_in_turn(struct baton_waitpoint *point, const struct baton_wait *wait,
                          baton_deadline deadline, bool urgently)
{
    uint32_t misses = urgently ? BATON_MISSES_BEFORE_STARVING - 1 : 2 * wait->losses;
    const struct turn turn = {point, wait, &misses};
    const bool found = baton_doorbell_wait(&point->bell, is_ready_in_turn, &turn, deadline);
    if (misses == BATON_MISSES_BEFORE_STARVING &&
        (baton_fetch_sub(&point->starving, ONE_STARVING, BATON_RELAXED) & SOMEONE_IS_ASIDE) != 0) {
        (void)baton_fetch_and(&point->starving, ~(uint32_t)SOMEONE_IS_ASIDE, BATON_RELAXED);
        baton_wake_all(&point->starving);
    }
    return found;
}

/* Until one has been served. Among many senders, some are starving at all times. */
static void stand_aside(struct baton_waitpoint *point, const struct baton_wait *wait, baton_deadline deadline)
{
    if (baton_load(&point->starving, BATON_RELAXED) < ONE_STARVING) {
        return;
    }
    const baton_deadline limit = baton_after_ms(LONGEST_ASIDE_MS);
    /* An earlier wait of this call may have taken a wake-up. */
    baton_doorbell_pass_on(&point->bell, wait->ready, wait->context);
    const uint32_t starving = baton_fetch_or(&point->starving, SOMEONE_IS_ASIDE, BATON_RELAXED);
    if (starving >= ONE_STARVING) {
        (void)baton_sleep_while(&point->starving, starving | SOMEONE_IS_ASIDE,
                                limit < deadline ? limit : deadline);
    }
}

/* Returns how many items this end has moved since it last had to wait. */
static uint32_t hold_back(struct baton_waitpoint *point, const struct baton_wait *wait)
{
    const uint32_t moved = wait->position - baton_load(&point->dry_position, BATON_RELAXED);
    baton_store(&point->dry_position, wait->position, BATON_RELAXED);
    /* What a hold saves is cache lines, so in a run a large item counts as several. */
    const uint32_t weight =
        wait->item_size < MOST_WEIGHT * WEIGHT_BYTES ? 1 + wait->item_size / WEIGHT_BYTES : MOST_WEIGHT;
    (wait->for_room ? baton_pacer_rest : baton_pacer_hold)(&point->pacer, moved > 1 ? moved * weight : moved,
                                                           wait->capacity * weight);
    return moved;
}

static bool is_streaming(struct baton_waitpoint *point, bool moved_a_batch)
{
    const uint32_t waits_left = moved_a_batch ? STREAM_MEMORY : baton_load(&point->streaming, BATON_RELAXED);
    baton_store(&point->streaming, waits_left != 0 ? waits_left - 1 : 0, BATON_RELAXED);
    return waits_left != 0;
}

/* Leaves the room to a starving thread, and for some looks after it has woken, while it takes its share. */
static bool is_ready_after_the_starving(const void *context)
{
    const struct turn *turn = (const struct turn *)context;
    if (baton_load(&turn->point->starving, BATON_RELAXED) >= ONE_STARVING) {
        *turn->looks = LOOKS_OF_COURTESY;
    }
    if (*turn->looks != 0) {
        --*turn->looks;
        return false;
    }
    return turn->wait->ready(turn->wait->context);
}

/* Notes this wait. True if one of the last few was this thread's too; threads are told by their stacks. A
 * wrong answer changes only who waits longer. */
static bool is_regular(struct baton_waitpoint *point, const struct baton_wait *wait)
{
    const uint32_t self = (uint32_t)((uintptr_t)wait / STACK_GRAIN_BYTES);
    const uint32_t waits = baton_load(&point->waits, BATON_RELAXED);
    bool known = false;
    for (uint32_t index = 0; index < BATON_RECENT_WAITERS; ++index) {
        known |= baton_load(&point->recent_waiters[index], BATON_RELAXED) == self;
    }
    baton_store(&point->recent_waiters[waits % BATON_RECENT_WAITERS], self, BATON_RELAXED);
    baton_store(&point->waits, waits + 1, BATON_RELAXED);
    return known;
}

/* An occasional sender, which finds the ring just as another left it, is starving from its first miss and
 * does not spin. It may be using the receiver's CPU, and a scheduler is slow to hand that back to a thread
 * that has spun or yielded. */
static bool wait_in_turn(struct baton_waitpoint *point, const struct baton_wait *wait,
                         baton_deadline deadline)
{
    if (!is_regular(point, wait) && wait->position == baton_load(&point->dry_position, BATON_RELAXED)) {
        return baton_pacer_glance(&point->pacer, wait->ready, wait->context) ||
               sleep_in_turn(point, wait, deadline, true);
    }
    if (has_lost_too_often(wait)) {
        return sleep_in_turn(point, wait, deadline, true);
    }
    stand_aside(point, wait, deadline);
    /* A yield to a slow peer would lose our place for a time slice. */
    const bool may_yield = is_streaming(point, hold_back(point, wait) >= wait->capacity / 2);
    uint32_t looks = 0;
    const struct turn turn = {point, wait, &looks};
    return baton_pacer_poll(&point->pacer, is_ready_after_the_starving, &turn, deadline, may_yield) ||
           sleep_in_turn(point, wait, deadline, false);
}

static bool wait_freely(struct baton_waitpoint *point, const struct baton_wait *wait, baton_deadline deadline)
{
    (void)hold_back(point, wait);
    return baton_pacer_spin(&point->pacer, wait->ready, wait->context, deadline) ||
           baton_doorbell_wait(&point->bell, wait->ready, wait->context, deadline);
}

static bool await(struct baton_waitpoint *point, const struct baton_wait *wait, baton_deadline deadline)
{
    return (wait->takes_turns ? wait_in_turn : wait_freely)(point, wait, deadline);
}

#else

static bool await(struct baton_waitpoint *point, const struct baton_wait *wait, baton_deadline deadline)
{
    return baton_doorbell_wait(&point->bell, wait->ready, wait->context, deadline);
}

#endif

baton_status baton_waitpoint_wait(struct baton_waitpoint *point, const struct baton_wait *wait,
                                  baton_deadline deadline)
{
    if (!baton_deadline_passed(deadline) && await(point, wait, deadline)) {
        return BATON_OK;
    }
    with_beacon(point, refresh_beacon);
    return BATON_TIMEOUT;
}

static void close_waitpoint(struct baton_waitpoint *point)
{
    if (baton_doorbell_close(&point->bell)) {
        tell_watchers(point);
    }
}

void baton_link_close(struct baton_link *link)
{
    close_waitpoint(&link->receivers);
    close_waitpoint(&link->senders);
    /* A receiver that sees FINISHED may free the link, so we cannot ask it which lanes watch. */
    if (baton_doorbell_raise(&link->receivers.bell, BATON_DOORBELL_FINISHED)) {
        acquire_watchers();
        baton_select_wake(UINT32_MAX);
    }
}

bool baton_link_sender_is_done(struct baton_link *link)
{
    if (!baton_link_is_finished(link)) {
        return false;
    }
    if (baton_load(&link->receivers.peer_is_done, BATON_RELAXED) != 0) {
        return true;
    }
    baton_doorbell_settle(&link->receivers.bell);
    const bool done = baton_gate_is_clear(&link->senders.gate);
    baton_store(&link->receivers.peer_is_done, done ? 1U : 0U, BATON_RELAXED);
    return done;
}
