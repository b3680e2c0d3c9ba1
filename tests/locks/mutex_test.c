/* The condition variable, unlocking by a store, and misuse of each lock.
 * The rest is in lock_contract_test.c. */
#include "support/test.h"

#include <baton/biased_mutex.h>
#include <baton/mutex.h>
#include <baton/rwlock.h>

enum { WAITERS = 4, ITEMS = 2000 };

/* Each test has a process of its own. */
static struct baton_mutex mutex;
static struct baton_condition filled;
static struct baton_condition emptied;
static uint32_t slot;
static uint32_t waiting;
static uint64_t total;

static void *consume(BATON_UNUSED void *unused)
{
    for (uint32_t i = 0; i < ITEMS / WAITERS; i++) {
        baton_mutex_lock(&mutex);
        while (slot == 0) {
            baton_condition_wait(&filled, &mutex);
        }
        total += slot;
        slot = 0;
        baton_mutex_unlock(&mutex);
        baton_condition_signal(&emptied);
    }
    return NULL;
}

START_TEST(no_signal_is_lost)
{
    pthread_t consumers[WAITERS];
    for (uint32_t i = 0; i < WAITERS; i++) {
        consumers[i] = test_start_thread(consume, NULL);
    }
    for (uint32_t item = 1; item <= ITEMS; item++) {
        baton_mutex_lock(&mutex);
        while (slot != 0) {
            baton_condition_wait(&emptied, &mutex);
        }
        slot = item;
        baton_condition_signal(&filled);
        baton_mutex_unlock(&mutex);
    }
    for (uint32_t i = 0; i < WAITERS; i++) {
        test_join_thread(consumers[i]);
    }
    ck_assert_uint_eq(total, (uint64_t)ITEMS * (ITEMS + 1) / 2);
}
END_TEST

static void *await_broadcast(BATON_UNUSED void *unused)
{
    baton_mutex_lock(&mutex);
    waiting++;
    baton_condition_signal(&emptied);
    while (slot == 0) {
        ck_assert_int_eq(baton_condition_wait_until(&filled, &mutex, baton_after_ms(3600000)), BATON_OK);
    }
    total++;
    baton_mutex_unlock(&mutex);
    return NULL;
}

START_TEST(a_broadcast_wakes_everyone_as_the_count_wraps)
{
    pthread_t waiters[WAITERS];
    baton_store(&filled.wakes, UINT32_MAX, BATON_RELAXED);
    for (uint32_t i = 0; i < WAITERS; i++) {
        waiters[i] = test_start_thread(await_broadcast, NULL);
    }
    baton_mutex_lock(&mutex);
    while (waiting < WAITERS) {
        baton_condition_wait(&emptied, &mutex);
    }
    slot = 1;
    baton_mutex_unlock(&mutex);
    baton_condition_broadcast(&filled);
    for (uint32_t i = 0; i < WAITERS; i++) {
        test_join_thread(waiters[i]);
    }
    ck_assert_uint_eq(total, WAITERS);
}
END_TEST

START_TEST(a_waiter_does_not_spin_in_a_crowd)
{
    const pthread_t first = test_start_thread(await_broadcast, NULL);
    const pthread_t second = test_start_thread(await_broadcast, NULL);
    while (baton_load(&filled.sleepers, BATON_RELAXED) < 2) {
        baton_yield();
    }
    baton_mutex_lock(&mutex);
    const uint32_t debt = baton_load(&filled.spin_debt, BATON_RELAXED);
    ck_assert_int_eq(baton_condition_wait_until(&filled, &mutex, BATON_NO_WAIT), BATON_TIMEOUT);
    ck_assert_uint_eq(baton_load(&filled.spin_debt, BATON_RELAXED), debt); /* an attempt would add to it */
    slot = 1;
    baton_condition_broadcast(&filled);
    baton_mutex_unlock(&mutex);
    test_join_thread(first);
    test_join_thread(second);
}
END_TEST

START_TEST(a_timed_wait_ends_on_time_with_the_mutex_held)
{
    const baton_deadline deadline = _i == 0 ? BATON_NO_WAIT : baton_after_ms(3);
    baton_condition_signal(&filled); /* with nobody waiting, this is forgotten */
    baton_mutex_lock(&mutex);
    while (baton_condition_wait_until(&filled, &mutex, deadline) == BATON_OK) {
    }
    ck_assert_uint_ge(baton_now(), deadline);
    ck_assert(!baton_mutex_try_lock(&mutex));
}
END_TEST

static bool has_state(uint32_t bit)
{
    return (baton_load(&mutex.state, BATON_RELAXED) & bit) != 0;
}

static void use_steadily(void)
{
    for (uint32_t i = 0; i < BATON_MUTEX_USES_TO_UNFENCE; i++) {
        baton_mutex_lock(&mutex);
        baton_mutex_unlock(&mutex);
    }
    ck_assert(has_state(BATON_MUTEX_UNFENCED) == baton_heavy_fence_available());
}

static void *visit(BATON_UNUSED void *unused)
{
    baton_mutex_lock(&mutex);
    total++;
    baton_mutex_unlock(&mutex);
    return NULL;
}

START_TEST(sleepers_on_a_mutex_in_steady_use_share_one_heavy_fence)
{
    pthread_t visitors[WAITERS];
    for (uint32_t round = 1; round <= 3; round++) {
        use_steadily();
        baton_mutex_lock(&mutex);
        for (uint32_t i = 0; i < WAITERS; i++) {
            visitors[i] = test_start_thread(visit, NULL);
        }
        while (!has_state(BATON_MUTEX_SLEEPERS)) {
            baton_yield();
        }
        baton_mutex_unlock(&mutex);
        for (uint32_t i = 0; i < WAITERS; i++) {
            test_join_thread(visitors[i]);
        }
        ck_assert_uint_eq(total, (uint64_t)round * WAITERS);
        ck_assert_uint_eq(baton_load(&baton_mutex_alarms.count, BATON_RELAXED),
                          baton_heavy_fence_available() ? round : 0);
    }
}
END_TEST

START_TEST(a_waiter_that_gives_up_leaves_the_mutex_as_fast_as_before)
{
    use_steadily();
    baton_mutex_lock(&mutex);
    ck_assert_int_eq(baton_mutex_lock_until(&mutex, baton_after_ms(1)), BATON_TIMEOUT);
    baton_mutex_unlock(&mutex);
    use_steadily();
}
END_TEST

static struct baton_biased_mutex biased;
static struct baton_rwlock rwlock;

static void unlock_free_mutex(void)
{
    baton_mutex_unlock(&mutex);
}

static void unlock_free_biased_mutex(void)
{
    baton_biased_mutex_unlock(&biased);
}

static void read_unlock_free_rwlock(void)
{
    baton_rwlock_read_unlock(&rwlock);
}

static void write_unlock_free_rwlock(void)
{
    baton_rwlock_write_unlock(&rwlock);
}

static void read_twice(void)
{
    baton_rwlock_read_lock(&rwlock);
    baton_rwlock_read_lock(&rwlock);
}

static void write_while_reading(void)
{
    baton_rwlock_read_lock(&rwlock);
    baton_rwlock_write_lock(&rwlock);
}

START_TEST(misuse_is_named)
{
    test_expect_fatal(unlock_free_mutex, "not locked");
    test_expect_fatal(unlock_free_biased_mutex, "not locked");
    test_expect_fatal(read_unlock_free_rwlock, "not reading");
    test_expect_fatal(write_unlock_free_rwlock, "not held for writing");
    test_expect_fatal(read_twice, "already reading");
    test_expect_fatal(write_while_reading, "is reading");
    use_steadily();
    test_expect_fatal(unlock_free_mutex, "not locked");
}
END_TEST

START_TEST(a_holder_cannot_take_the_biased_mutex_again)
{
    for (uint32_t i = 0; i < 200; i++) {
        baton_biased_mutex_lock(&biased);
        ck_assert(!baton_biased_mutex_try_lock(&biased));
        baton_biased_mutex_unlock(&biased);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("mutex");
    TCase *condition = test_add_case(suite, "condition");
    tcase_add_test(condition, no_signal_is_lost);
    tcase_add_test(condition, a_broadcast_wakes_everyone_as_the_count_wraps);
    tcase_add_test(condition, a_waiter_does_not_spin_in_a_crowd);
    tcase_add_loop_test(condition, a_timed_wait_ends_on_time_with_the_mutex_held, 0, 2);

    TCase *unfenced = test_add_case(suite, "unfenced");
    tcase_add_test(unfenced, sleepers_on_a_mutex_in_steady_use_share_one_heavy_fence);
    tcase_add_test(unfenced, a_waiter_that_gives_up_leaves_the_mutex_as_fast_as_before);

    TCase *misuse = test_add_case(suite, "misuse");
    tcase_add_test(misuse, misuse_is_named);
    tcase_add_test(misuse, a_holder_cannot_take_the_biased_mutex_again);
    return suite;
}
