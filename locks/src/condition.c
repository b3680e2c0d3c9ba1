/* The mutex orders the predicate, and a waiter's arrival before any signal that it must not miss. */
#include <baton/mutex.h>

#include <baton/detail/backoff.h>
#include <baton/wait.h>

/* A spin in vain may keep the signaller off the CPU, so spinning goes on only while four in five succeed. */
enum {
    DEBT_OF_A_MISS = 4,
    MOST_DEBT_TO_SPIN = 8,
    MOST_WAITS_BETWEEN_SPINS = 64, /* spreads a spin in vain to a few percent of the cost of sleeping */
};

enum { SOMEONE_ASLEEP = 1, ONE_SIGNAL = 2 }; /* in wakes */

static bool is_signalled(const struct baton_condition *condition, uint32_t wakes)
{
    return (baton_load(&condition->wakes, BATON_RELAXED) ^ wakes) >= ONE_SIGNAL;
}

/* Past the limit, debt counts waits, and spinning is tried again each time that it has doubled. */
static bool is_worth_spinning(uint32_t debt)
{
    return debt < MOST_DEBT_TO_SPIN || (debt & (debt - 1)) == 0 || debt % MOST_WAITS_BETWEEN_SPINS == 0;
}

static bool spin_for_signal(struct baton_condition *condition, uint32_t wakes, baton_deadline deadline)
{
    const uint32_t debt = baton_load(&condition->spin_debt, BATON_RELAXED);
    const uint32_t capped = debt < MOST_DEBT_TO_SPIN ? debt : MOST_DEBT_TO_SPIN;
    struct baton_backoff backoff = {0};
    while (is_worth_spinning(debt) && !baton_deadline_passed(deadline) &&
           baton_backoff_pause(&backoff, BATON_PATIENCE_FULL)) {
        if (is_signalled(condition, wakes)) {
            baton_store(&condition->spin_debt, capped > 0 ? capped - 1 : 0, BATON_RELAXED);
            return true;
        }
    }
    baton_store(&condition->spin_debt, debt + (debt < MOST_DEBT_TO_SPIN ? DEBT_OF_A_MISS : 1), BATON_RELAXED);
    return false;
}

static void sleep_for_signal(struct baton_condition *condition, uint32_t wakes, baton_deadline deadline)
{
    (void)baton_fetch_add(&condition->sleepers, 1, BATON_RELAXED);
    /* Release, pairs with the acquire below: whoever clears this flag finds us counted. */
    (void)baton_fetch_or(&condition->wakes, SOMEONE_ASLEEP, BATON_RELEASE);
    (void)baton_sleep_while(&condition->wakes, wakes | SOMEONE_ASLEEP, deadline);
    if (baton_fetch_sub(&condition->sleepers, 1, BATON_RELAXED) == 1) {
        /* Acquire, pairs with the release above. */
        (void)baton_fetch_and(&condition->wakes, ~(uint32_t)SOMEONE_ASLEEP, BATON_ACQUIRE);
        if (baton_load(&condition->sleepers, BATON_RELAXED) != 0) {
            baton_wake_all(&condition->wakes); /* it was a newcomer's flag too */
        }
    }
}

baton_status baton_condition_wait_until(struct baton_condition *condition, struct baton_mutex *mutex,
                                        baton_deadline deadline)
{
    const uint32_t wakes = baton_load(&condition->wakes, BATON_RELAXED);
    (void)baton_fetch_add(&condition->waiters, 1, BATON_RELAXED);
    baton_mutex_unlock(mutex);
    const bool sleeps = !spin_for_signal(condition, wakes, deadline);
    if (sleeps) {
        sleep_for_signal(condition, wakes, deadline);
    }
    (void)baton_fetch_sub(&condition->waiters, 1, BATON_RELAXED);
    /* A waiter that may have used up a signal must not report a timeout. */
    const bool timed_out = !is_signalled(condition, wakes) && baton_deadline_passed(deadline);
    if (sleeps) {
        baton_mutex_lock_after_sleep(mutex);
    } else {
        baton_mutex_lock(mutex);
    }
    return timed_out ? BATON_TIMEOUT : BATON_OK;
}

void baton_condition_wait(struct baton_condition *condition, struct baton_mutex *mutex)
{
    const baton_status always_ok = baton_condition_wait_until(condition, mutex, BATON_FOREVER);
    (void)always_ok;
}

/* Stops the waiters that are not yet asleep, which may then free the condition. Returns whether any may be.
 */
static bool announce_signal(struct baton_condition *condition)
{
    return baton_load(&condition->waiters, BATON_RELAXED) != 0 &&
           (baton_fetch_add(&condition->wakes, ONE_SIGNAL, BATON_RELAXED) & SOMEONE_ASLEEP) != 0;
}

void baton_condition_signal(struct baton_condition *condition)
{
    if (announce_signal(condition)) {
        baton_wake_one(&condition->wakes);
    }
}

void baton_condition_broadcast(struct baton_condition *condition)
{
    if (announce_signal(condition)) {
        baton_wake_all(&condition->wakes);
    }
}
