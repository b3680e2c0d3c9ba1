/* The mutex orders every access to a condition that matters, so all of them are relaxed. */
#include <baton/mutex.h>

#include <baton/detail/backoff.h>
#include <baton/wait.h>

/* A spin in vain may keep the signaller off the CPU, so spinning goes on only while four in five succeed. */
enum {
    DEBT_OF_A_MISS = 4,
    MOST_DEBT_TO_SPIN = 8,
    MOST_WAITS_BETWEEN_SPINS = 64, /* spreads a spin in vain to a few percent of the cost of sleeping */
};

/*
 * One signal ends every spin as a success, so a crowd of idle waiters would never stop spinning. The second
 * is for threads that answer each other on one condition: the one just signalled is still counted.
 */
enum { MOST_WAITERS_TO_SPIN = 2 };

/* In `wakes`. Whoever clears the flag wakes every sleeper. */
enum { SOMEONE_ASLEEP = 1, ONE_SIGNAL = 2 };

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
    (void)baton_fetch_or(&condition->wakes, SOMEONE_ASLEEP, BATON_RELAXED);
    (void)baton_sleep_while(&condition->wakes, wakes | SOMEONE_ASLEEP, deadline);
    (void)baton_fetch_sub(&condition->sleepers, 1, BATON_RELAXED);
}

baton_status baton_condition_wait_until(struct baton_condition *condition, struct baton_mutex *mutex,
                                        baton_deadline deadline)
{
    const uint32_t wakes = baton_load(&condition->wakes, BATON_RELAXED);
    const uint32_t others = baton_fetch_add(&condition->waiters, 1, BATON_RELAXED);
    baton_mutex_unlock(mutex);
    const bool sleeps = others >= MOST_WAITERS_TO_SPIN || !spin_for_signal(condition, wakes, deadline);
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

static void wake_waiters(struct baton_condition *condition, bool all)
{
    if (baton_load(&condition->waiters, BATON_RELAXED) == 0) {
        return;
    }
    /* Waking a lone sleeper as if it were all spares further signals their system calls until it has run. */
    const bool wake_all = all || baton_load(&condition->sleepers, BATON_RELAXED) <= 1;
    const uint32_t cleared = wake_all ? SOMEONE_ASLEEP : 0;
    uint32_t wakes = baton_load(&condition->wakes, BATON_RELAXED);
    while (!baton_cas(&condition->wakes, &wakes, (wakes + ONE_SIGNAL) & ~cleared, BATON_RELAXED,
                      BATON_RELAXED)) {
    }
    if ((wakes & SOMEONE_ASLEEP) != 0) {
        (wake_all ? baton_wake_all : baton_wake_one)(&condition->wakes);
    }
}

void baton_condition_signal(struct baton_condition *condition)
{
    wake_waiters(condition, false);
}

void baton_condition_broadcast(struct baton_condition *condition)
{
    wake_waiters(condition, true);
}
