/* How channels wait on a host: lost wake-ups, signals, idle cost, one CPU, and freeing. */
#include "support/test.h"

#include <baton/channel.h>
#include <baton/stream_channel.h>
#include <baton/wait.h>

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

BATON_CHANNEL_DEFINE(lane, spsc, uint64_t, 1024)
BATON_CHANNEL_DEFINE(pool, mpmc, uint64_t, 64)

static struct lane requests;
static struct lane replies;
static struct pool jobs;

static void send_value(struct lane *lane, uint64_t value)
{
    TEST_REQUIRE(lane_send(lane, &value, BATON_FOREVER) == BATON_OK);
}

static void expect_value(struct lane *lane, uint64_t expected)
{
    uint64_t value = ~expected;
    TEST_REQUIRE(lane_recv(lane, &value, BATON_FOREVER) == BATON_OK && value == expected);
}

static uint64_t thread_cpu_ns(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (uint64_t)used.tv_sec * 1000000000U + (uint64_t)used.tv_nsec;
}

static long thread_sleeps(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

static void *echo(void *unused)
{
    uint64_t value;
    while (lane_recv(&requests, &value, BATON_FOREVER) == BATON_OK) {
        send_value(&replies, value);
    }
    return unused;
}

/* Each round ends with a lone message and no rescue timer. The pauses straddle the end of the receiver's
 * spin, and the bursts make the sender drop its fence. */
START_TEST(no_wake_up_is_lost)
{
    uint64_t random = test_seed();
    const pthread_t thread = test_start_thread(echo, NULL);
    for (uint64_t round = 0; round < 3000; ++round) {
        const uint32_t burst = round % 16 == 0 ? 300 : 0;
        for (uint64_t value = 0; value < burst; ++value) {
            send_value(&requests, value);
        }
        const baton_deadline pause = baton_now() + test_random_below(&random, 40000);
        while (baton_now() < pause) {
        }
        send_value(&requests, burst);
        for (uint64_t value = 0; value <= burst; ++value) {
            expect_value(&replies, value);
        }
    }
    lane_close(&requests);
    test_join_thread(thread);
}
END_TEST

static bool never(const void *unused)
{
    return unused != NULL;
}

START_TEST(the_fence_is_dropped_in_a_stream_and_restored_by_a_sleeper)
{
    const struct baton_doorbell *bell = &requests.link.receivers.bell;
    uint64_t value = 0;
    ck_assert(!baton_doorbell_is_quiet(bell));
    for (; value < 1000; ++value) {
        send_value(&requests, value);
        expect_value(&requests, value);
    }
    ck_assert(baton_doorbell_is_quiet(bell) == baton_heavy_fence_available());
    ck_assert(!baton_doorbell_wait(&requests.link.receivers.bell, never, NULL, BATON_NO_WAIT));
    ck_assert(!baton_doorbell_is_quiet(bell));
}
END_TEST

START_TEST(an_idle_receiver_sleeps)
{
    enum { IDLE_MS = 200 };
    const struct baton_choice choice = lane_can_recv(&requests);
    const uint64_t cpu_before_ns = thread_cpu_ns();
    const long sleeps_before = thread_sleeps();
    uint64_t value;
    size_t chosen = 0;
    TEST_REQUIRE(lane_recv(&requests, &value, baton_after_ms(IDLE_MS / 2)) == BATON_TIMEOUT);
    TEST_REQUIRE(baton_select(&choice, 1, &chosen, baton_after_ms(IDLE_MS / 2)) == BATON_TIMEOUT);
    ck_assert_int_lt(thread_sleeps() - sleeps_before, 20);
    ck_assert_uint_lt(thread_cpu_ns() - cpu_before_ns, IDLE_MS * 1000000U / 4);
}
END_TEST

BATON_STREAM_CHANNEL_DEFINE(byte_pipe, 64)

static struct byte_pipe bytes;

static void *trickle(void *unused)
{
    for (size_t total = 0, sent = 0; total < 50; total += sent) {
        test_sleep_ms(1);
        TEST_REQUIRE(byte_pipe_send(&bytes, "x", 1, &sent, BATON_FOREVER) == BATON_OK);
    }
    return unused;
}

START_TEST(bytes_below_the_trigger_level_wake_nobody)
{
    const pthread_t thread = test_start_thread(trickle, NULL);
    const long sleeps_before = thread_sleeps();
    char text[50];
    size_t received = 0;
    TEST_REQUIRE(byte_pipe_recv(&bytes, text, sizeof text, sizeof text, &received, BATON_FOREVER) ==
                 BATON_OK);
    ck_assert_int_lt(thread_sleeps() - sleeps_before, 20);
    ck_assert_uint_eq(received, sizeof text);
    test_join_thread(thread);
}
END_TEST

/* ---- Signals ---- */

static baton_atomic_u32 pestering_is_over;
static baton_atomic_u32 signals_taken;

static void count_signal(int number)
{
    (void)number;
    baton_fetch_add(&signals_taken, 1U, BATON_RELAXED);
}

static void *pester(void *victim)
{
    while (baton_load(&pestering_is_over, BATON_RELAXED) == 0) {
        pthread_kill(*(pthread_t *)victim, SIGUSR1);
        test_sleep_ms(1);
    }
    return NULL;
}

/* The signals stop only after the waits do, so a timeout that restarted would never end. */
START_TEST(signals_neither_cut_nor_restart_a_timeout)
{
    const struct sigaction action = {.sa_handler = count_signal, .sa_flags = _i == 0 ? 0 : SA_RESTART};
    const struct baton_choice choice = lane_can_recv(&requests);
    pthread_t self = pthread_self();
    sigaction(SIGUSR1, &action, NULL);
    const pthread_t thread = test_start_thread(pester, &self);
    while (baton_load(&signals_taken, BATON_RELAXED) < 10) {
        uint64_t value;
        size_t chosen = 0;
        baton_deadline deadline = baton_after_ms(20);
        TEST_REQUIRE(lane_recv(&requests, &value, deadline) == BATON_TIMEOUT && baton_now() >= deadline);
        deadline = baton_after_ms(20);
        TEST_REQUIRE(baton_select(&choice, 1, &chosen, deadline) == BATON_TIMEOUT && baton_now() >= deadline);
    }
    baton_store(&pestering_is_over, 1U, BATON_RELAXED);
    test_join_thread(thread);
}
END_TEST

/* ---- One CPU ---- */

START_TEST(two_threads_share_one_cpu)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    const pthread_t thread = test_start_thread(echo, NULL);
    for (uint64_t value = 0; value < 2000; ++value) {
        send_value(&requests, value);
        expect_value(&replies, value);
    }
    lane_close(&requests);
    test_join_thread(thread);
}
END_TEST

/* ---- Many sleepers ---- */

static void *work(void *total)
{
    uint64_t value;
    while (pool_recv(&jobs, &value, BATON_FOREVER) == BATON_OK) {
        *(uint64_t *)total += value;
    }
    return NULL;
}

static void *work_by_select(void *total)
{
    const struct baton_choice choice = pool_can_recv(&jobs);
    baton_status status = BATON_OK;
    size_t chosen = 0;
    while (status != BATON_CLOSED) {
        uint64_t value = 0;
        TEST_REQUIRE(baton_select(&choice, 1, &chosen, BATON_FOREVER) == BATON_OK);
        status = pool_recv(&jobs, &value, BATON_NO_WAIT);
        *(uint64_t *)total += value;
    }
    return NULL;
}

START_TEST(more_selects_than_lanes_share_a_channel_with_receivers)
{
    enum { SELECTS = BATON_SELECT_LANES + 4, WORKERS = SELECTS + 4, JOBS = 2000 };
    pthread_t threads[WORKERS];
    uint64_t totals[WORKERS] = {0};
    for (size_t index = 0; index < WORKERS; ++index) {
        threads[index] = test_start_thread(index < SELECTS ? work_by_select : work, &totals[index]);
    }
    for (uint64_t job = 1; job <= JOBS; ++job) {
        TEST_REQUIRE(pool_send(&jobs, &job, BATON_FOREVER) == BATON_OK);
        if (job % 200 == 0) {
            test_sleep_ms(1);
        }
    }
    pool_close(&jobs);
    uint64_t total = 0;
    for (size_t index = 0; index < WORKERS; ++index) {
        test_join_thread(threads[index]);
        total += totals[index];
    }
    ck_assert_uint_eq(total, JOBS * (JOBS + 1) / 2);
}
END_TEST

static void *flood(void *unused)
{
    const uint64_t nothing = 0;
    while (pool_send(&jobs, &nothing, BATON_FOREVER) == BATON_OK) {
    }
    return unused;
}

static void *send_slowly(void *unused)
{
    for (uint64_t job = 1; job <= 20; ++job) {
        test_sleep_ms(1);
        TEST_REQUIRE(pool_send(&jobs, &job, BATON_FOREVER) == BATON_OK);
    }
    pool_close(&jobs);
    return unused;
}

/* The flood ends only when the slow sender has got through. */
START_TEST(a_flood_does_not_starve_a_slow_sender)
{
    const pthread_t threads[] = {test_start_thread(flood, NULL), test_start_thread(send_slowly, NULL)};
    uint64_t total = 0;
    for (uint64_t value; pool_recv(&jobs, &value, BATON_FOREVER) == BATON_OK; total += value) {
        for (const baton_deadline handled = baton_after_us(2); baton_now() < handled;) {
        }
    }
    test_join_thread(threads[0]);
    test_join_thread(threads[1]);
    ck_assert_uint_eq(total, 20 * 21 / 2);
}
END_TEST

/* ---- Freeing: ASan and TSan see any later access ---- */

static void *answer_and_close(void *unused)
{
    uint64_t address;
    while (lane_recv(&requests, &address, BATON_FOREVER) == BATON_OK) {
        struct pool *reply = (struct pool *)(uintptr_t)address;
        TEST_REQUIRE(pool_send(reply, &address, BATON_FOREVER) == BATON_OK);
        pool_close(reply);
    }
    return unused;
}

START_TEST(the_receiver_may_free_on_closed)
{
    const pthread_t thread = test_start_thread(answer_and_close, NULL);
    for (uint32_t round = 0; round < 3000; ++round) {
        struct pool *reply =
            memset(aligned_alloc(BATON_ALIGNOF(struct pool), sizeof *reply), 0, sizeof *reply);
        const struct baton_choice choice = pool_can_recv(reply);
        uint64_t value = 0;
        size_t chosen = 0;
        send_value(&requests, (uintptr_t)reply);
        TEST_REQUIRE(pool_recv(reply, &value, BATON_FOREVER) == BATON_OK && value == (uintptr_t)reply);
        TEST_REQUIRE(round % 2 == 0 || baton_select(&choice, 1, &chosen, BATON_FOREVER) == BATON_OK);
        TEST_REQUIRE(pool_recv(reply, &value, BATON_FOREVER) == BATON_CLOSED);
        free(reply);
    }
    lane_close(&requests);
    test_join_thread(thread);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("channel waiting");
    TCase *tests = test_add_case(suite, "waiting");
    tcase_add_test(tests, no_wake_up_is_lost);
    tcase_add_test(tests, the_fence_is_dropped_in_a_stream_and_restored_by_a_sleeper);
    tcase_add_test(tests, an_idle_receiver_sleeps);
    tcase_add_test(tests, bytes_below_the_trigger_level_wake_nobody);
    tcase_add_loop_test(tests, signals_neither_cut_nor_restart_a_timeout, 0, 2);
    tcase_add_test(tests, two_threads_share_one_cpu);
    tcase_add_test(tests, more_selects_than_lanes_share_a_channel_with_receivers);
    tcase_add_test(tests, a_flood_does_not_starve_a_slow_sender);
    tcase_add_test(tests, the_receiver_may_free_on_closed);
    return suite;
}
