#include <baton/detail/backoff.h>

#include <baton/mutex.h>
#include <baton/wait.h>

/* Host ticks are nanoseconds. */
enum {
    BRIEF_SPIN_NS = 2000,      /* about the cost of the heavy fence that a reply would save */
    FULL_SPIN_NS = 16000,      /* about the cost of sleeping and being woken */
    JUST_NOW_NS = 1000,        /* a few trips of a cache line between distant cores */
    TURN_JUST_ENDED_NS = 4000, /* the several more that a change of turn takes */
    FIRST_LOOK_NS = 500,       /* notices at little cost that a lone visitor has gone */
    SETTLED_NS = 2000,         /* by when the holder has its lines back, and the next look shows its pace */
    LOOK_GROWTH = 4,           /* each look costs the holder a cache miss */
    TURN_NS = 128000,          /* makes those misses and the change of turn a few percent */
    FAST_USE_NS = 100,         /* one trip of a line: a slower holder loses little by sharing */
    STARVING_NS = 1000000      /* handing over to a sleeper idles the lock for a wake-up, so do it rarely */
};

enum { HEAT_BITS = 7 }; /* of a history word; the rest are the low bits of a time */

static void pause_until(baton_ticks end)
{
    do {
        baton_spin_hint();
    } while (baton_now() < end);
}

bool baton_backoff_pause(struct baton_backoff *backoff, enum baton_patience patience)
{
    if (!baton_spinning_can_pay()) {
        return false;
    }
    const baton_ticks now = baton_now();
    if (backoff->began == 0) {
        backoff->began = now;
    }
    const baton_ticks spent = now - backoff->began;
    if (spent >= (patience == BATON_PATIENCE_BRIEF ? BRIEF_SPIN_NS : FULL_SPIN_NS)) {
        return false;
    }
    /* Pauses grow geometrically, and overshoot the event by half the wait at most. */
    pause_until(now + spent / 2);
    return true;
}

struct baton_contest baton_backoff_join_contest(const baton_atomic_u32 *history)
{
    const uint32_t last = baton_load(history, BATON_RELAXED);
    const enum baton_heat heat = (enum baton_heat)(last & HEAT_BITS);
    const baton_ticks now = baton_now();
    const uint32_t age_ns = (uint32_t)now - (last - heat);
    const bool recent = age_ns <= (heat == BATON_HEAT_TAKING_TURNS ? TURN_JUST_ENDED_NS : JUST_NOW_NS);
    return (struct baton_contest){now, recent ? heat : BATON_HEAT_COLD};
}

static void note(baton_atomic_u32 *history, baton_ticks when, uint32_t heat)
{
    baton_store(history, ((uint32_t)when & ~(uint32_t)HEAT_BITS) | heat, BATON_RELAXED);
}

void baton_backoff_note_win(baton_atomic_u32 *history, struct baton_contest contest)
{
    /* A waiter that found the lock hot, and yet had to win it this way, knows better now. */
    note(history, contest.began, contest.heat < BATON_HEAT_HOT ? contest.heat + 1 : BATON_HEAT_COLD);
}

void baton_backoff_note_turn(baton_atomic_u32 *history)
{
    note(history, baton_now(), BATON_HEAT_TAKING_TURNS);
}

bool baton_backoff_sit_out_turn(const struct baton_mutex *mutex, bool (*is_held)(const struct baton_mutex *),
                                baton_deadline deadline)
{
    if (!baton_spinning_can_pay() || deadline <= baton_now() + TURN_NS) {
        return false;
    }
    uint32_t waited_ns = 0;
    for (uint32_t until_ns = FIRST_LOOK_NS; until_ns <= TURN_NS; until_ns *= LOOK_GROWTH) {
        const uint32_t uses_before = baton_load(&mutex->uses, BATON_RELAXED);
        pause_until(baton_now() + (until_ns - waited_ns));
        const uint32_t new_uses = baton_load(&mutex->uses, BATON_RELAXED) - uses_before;
        const bool first_look = waited_ns == 0;
        const bool fast = new_uses >= (first_look ? 2 : (until_ns - waited_ns) / FAST_USE_NS);
        if (!fast && !(is_held != NULL && is_held(mutex) && (new_uses != 0 || until_ns <= SETTLED_NS))) {
            return false;
        }
        if (waited_ns == SETTLED_NS && deadline == BATON_FOREVER) {
            /* Without this, threads that share our CPU would wait a whole time slice for their turns. */
            baton_yield();
        }
        waited_ns = until_ns;
    }
    return true;
}

bool baton_backoff_has_waited_a_turn(baton_ticks since)
{
    return baton_now() - since >= TURN_NS;
}

bool baton_backoff_is_starving(baton_ticks since)
{
    return baton_now() - since >= STARVING_NS;
}
