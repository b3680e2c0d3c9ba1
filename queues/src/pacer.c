#include <baton/detail/pacer.h>
#include <baton/wait.h>

enum {
    LONGEST_HOLD_US = 8,       /* catching up costs a far sender 1 to 3 us */
    LONGEST_REST_US = 16,      /* about a wake-up, which a blocked sender must allow for anyway */
    MOST_REST_UNITS = 256,     /* enough for the smallest ring that holds back to rest that long */
    FLOOD_ITEMS_PER_US = 48,   /* below this rate the sender has time to spare */
    ITEMS_PER_HOLD_STEP = 32,  /* a step takes as long as this many sends: a small ring holds less */
    WORTHWHILE_BATCH = 16,     /* fewer than this in a hold is a conversation, not a stream */
    POLLS_PER_GLANCE = 32,     /* long enough for a prompt reply from a far core */
    SPIN_US = 40,              /* longer than a wake-up, or two threads that both slept would never stop */
    GRACE_US = 80,             /* outlasts most of a virtual CPU's interruptions */
    TRUSTED_RUN = 8,           /* spins, which may have taken four times the grace */
    MOST_SKIPS = 255,          /* makes a spin that never pays cost 0.1 us a wait */
    WAITS_BEFORE_YIELDING = 8, /* a channel made for one reply has too little to gain */
    MOST_YIELDS = 8,           /* a turn for each thread at 4x oversubscription, twice */
    SLOW_YIELD_US = 500,       /* less than a time slice, and more than filling a large ring */
    SWITCH_US = 1,             /* a yield that is back sooner found no other thread */
    LONGEST_BAN = 65536,       /* waits of 2 us or more, so a lost time slice of 4 ms costs at most 3% */
    BAN_MEMORY = 32            /* about 70 prompt yields make up for a slow one */
};

/* A kernel that counts milliseconds cannot time any of this, and switches tasks too cheaply to need it. */
static const bool clock_is_fine = BATON_TICK_HZ >= 1000000;

struct look {
    baton_ready_fn *ready;
    const void *context;
};

static uint32_t estimate_of(const baton_atomic_u32 *estimate)
{
    return baton_load(estimate, BATON_RELAXED);
}

static void revise(baton_atomic_u32 *estimate, uint32_t value)
{
    if (estimate_of(estimate) != value) {
        baton_store(estimate, value, BATON_RELAXED);
    }
}

static bool is_due(struct baton_pacer_step *step)
{
    const uint32_t skips = estimate_of(&step->skips);
    if (skips != 0) {
        revise(&step->skips, skips - 1);
    }
    return skips == 0;
}

/* Returns `paid`. The first failure costs nothing: every burst ends in one. */
static bool judge(struct baton_pacer_step *step, bool paid)
{
    const uint32_t penalty = paid ? 0 : estimate_of(&step->penalty);
    revise(&step->skips, penalty);
    revise(&step->penalty, paid ? 0 : (2 * penalty + 1) & MOST_SKIPS);
    return paid;
}

/* A hold doubles while less than a quarter of the queue builds up in it. */
static uint32_t fit_hold(uint32_t last, uint32_t moved, uint32_t capacity, uint32_t most)
{
    if (moved > capacity / 2) {
        return (last + 1) / 2;
    }
    return moved <= capacity / 4 && last < most ? 2 * last : last;
}

static uint32_t next_hold(uint32_t last, uint32_t moved, uint32_t capacity)
{
    const bool is_flood = last != 0 && moved >= last * FLOOD_ITEMS_PER_US;
    return is_flood ? fit_hold(last, moved, capacity, LONGEST_HOLD_US) : 1;
}

/* A unit is a microsecond, or less where a ring could fill or drain in that time. */
static void stay_away(struct baton_pacer *pacer, uint32_t units, uint32_t capacity)
{
    const baton_deadline end = baton_after_us(units < LONGEST_REST_US ? units : LONGEST_REST_US);
    revise(&pacer->held, units);
    for (uint32_t steps = capacity / ITEMS_PER_HOLD_STEP * units; steps != 0 && baton_now() < end; --steps) {
        baton_spin_hint();
    }
}

void baton_pacer_hold(struct baton_pacer *pacer, uint32_t moved, uint32_t capacity)
{
    if (!clock_is_fine) {
        return;
    }
    const uint32_t last = estimate_of(&pacer->held);
    if (last != 0) {
        (void)judge(&pacer->holding, moved >= WORTHWHILE_BATCH);
    }
    if (moved < 2 || capacity < ITEMS_PER_HOLD_STEP || !baton_spinning_can_pay() ||
        !is_due(&pacer->holding)) {
        revise(&pacer->held, 0);
        return;
    }
    stay_away(pacer, next_hold(last, moved, capacity), capacity);
}

void baton_pacer_rest(struct baton_pacer *pacer, uint32_t moved, uint32_t capacity)
{
    const uint32_t last = estimate_of(&pacer->held);
    if (!clock_is_fine || capacity < ITEMS_PER_HOLD_STEP || !baton_spinning_can_pay()) {
        return;
    }
    /* A rest that gained nothing has failed only if it cannot grow. */
    if (last == MOST_REST_UNITS || (last != 0 && moved > 1)) {
        (void)judge(&pacer->holding, moved > 1);
    }
    if (moved == 0 || !is_due(&pacer->holding)) {
        revise(&pacer->held, 0);
        return;
    }
    stay_away(pacer, last == 0 ? 1 : fit_hold(last, moved, capacity, MOST_REST_UNITS), capacity);
}

static bool glance(struct look look)
{
    for (uint32_t polls = 0; polls < POLLS_PER_GLANCE; ++polls) {
        if (look.ready(look.context)) {
            return true;
        }
        baton_spin_hint();
    }
    return false;
}

/* The last ban that any pacer chose. On a busy machine, it saves each new channel from learning the hard way.
 */
static baton_atomic_u32 latest_yield_ban;

static void set_yield_ban(struct baton_pacer *pacer, uint32_t ban)
{
    if (ban != estimate_of(&pacer->yield_ban)) {
        revise(&pacer->yield_ban, ban);
        revise(&latest_yield_ban, ban);
    }
}

static bool is_yield_due(struct baton_pacer *pacer)
{
    if (estimate_of(&pacer->has_waited) == 0) {
        const uint32_t ban = estimate_of(&latest_yield_ban);
        revise(&pacer->has_waited, 1);
        revise(&pacer->yield_ban, ban);
        revise(&pacer->yielding.skips, WAITS_BEFORE_YIELDING + ban / 8);
    }
    return is_due(&pacer->yielding);
}

/* A neighbour kept the CPU; had we slept, a wake-up could have taken it back. Once may be chance. */
static void ban_yields(struct baton_pacer *pacer)
{
    const uint32_t ban = estimate_of(&pacer->yield_ban);
    revise(&pacer->yielding.skips, ban);
    set_yield_ban(pacer, ban < LONGEST_BAN / 8 ? 8 * ban + 8 : LONGEST_BAN);
}

/* Yields for as long as that lets other threads run, since any of them may be the one that we wait for. */
static bool give_way(struct baton_pacer *pacer, struct look look)
{
    baton_ticks before = baton_now();
    for (uint32_t yields = 1;; ++yields) {
        baton_yield();
        const bool found = look.ready(look.context);
        const baton_ticks away = baton_now() - before;
        if (away > baton_ticks_from_us(SLOW_YIELD_US)) {
            ban_yields(pacer);
            return found;
        }
        if (found || away < baton_ticks_from_us(SWITCH_US) || yields == MOST_YIELDS) {
            set_yield_ban(pacer, estimate_of(&pacer->yield_ban) * (BAN_MEMORY - 1) / BAN_MEMORY);
            return judge(&pacer->yielding, found);
        }
        before += away;
    }
}

static bool spin(struct look look, baton_deadline limit, baton_deadline deadline)
{
    const baton_deadline end = limit < deadline ? limit : deadline;
    while (!glance(look)) {
        if (baton_now() >= end) {
            return false;
        }
    }
    return true;
}

/* After a run of spins that paid, silence more likely means that the other side was interrupted than that it
 * has stopped. One longer spin ends the run, so that a slow stream cannot live on those. */
static bool spin_as_earned(struct baton_pacer *pacer, struct look look, baton_deadline deadline)
{
    const uint32_t run = estimate_of(&pacer->paying_spins);
    if (spin(look, baton_after_us(SPIN_US), deadline)) {
        revise(&pacer->paying_spins, run < TRUSTED_RUN ? run + 1 : run);
        return true;
    }
    revise(&pacer->paying_spins, 0);
    return run == TRUSTED_RUN && !baton_deadline_passed(deadline) &&
           spin(look, baton_after_us(GRACE_US), deadline);
}

bool baton_pacer_glance(struct baton_pacer *pacer, baton_ready_fn *ready, const void *context)
{
    return clock_is_fine && baton_spinning_can_pay() && is_due(&pacer->glancing) &&
           judge(&pacer->glancing, glance((struct look){ready, context}));
}

bool baton_pacer_spin(struct baton_pacer *pacer, baton_ready_fn *ready, const void *context,
                      baton_deadline deadline)
{
    return baton_pacer_poll(pacer, ready, context, deadline, true);
}

bool baton_pacer_poll(struct baton_pacer *pacer, baton_ready_fn *ready, const void *context,
                      baton_deadline deadline, bool may_yield)
{
    if (!clock_is_fine) {
        return false;
    }
    const struct look look = {ready, context};
    return baton_pacer_glance(pacer, ready, context) ||
           (may_yield && is_yield_due(pacer) && give_way(pacer, look)) ||
           (baton_spinning_can_pay() && is_due(&pacer->spinning) &&
            judge(&pacer->spinning, spin_as_earned(pacer, look, deadline)));
}
