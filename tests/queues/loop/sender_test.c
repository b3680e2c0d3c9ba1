/* What is particular to senders. post_test.c has what they share with the other posts. */
#include "fixture.h"

#include <baton/loop_timer.h>

#include <errno.h>

static uint64_t wanted_random;

/* A third of them look like the commands in a sender's ring. */
static struct baton_event random_event(uint64_t *random);

static void check_event(baton_handler *fn, const void *arg)
{
    const struct baton_event wanted = random_event(&wanted_random);
    TEST_REQUIRE(fn == wanted.fn && arg == wanted.arg);
}

static void first_handler(void *arg)
{
    check_event(first_handler, arg);
}

static void second_handler(void *arg)
{
    check_event(second_handler, arg);
}

static struct baton_event random_event(uint64_t *random)
{
    const uint64_t command = UINT64_C(0xf9) << 56;
    const uint64_t any = test_random(random);
    const uint64_t args[] = {0, UINT64_MAX, any, any >> 8, command, command | any >> 8};
    void *const arg = (void *)(uintptr_t)args[test_random_below(random, 6)];
    return (struct baton_event){test_random_below(random, 3) == 0 ? first_handler : second_handler, arg};
}

START_TEST(any_handler_and_any_argument_travel_through_a_sender_that_keeps_filling_up)
{
    uint64_t random = wanted_random = test_seed();
    create_loop(BATON_LOOP_STORAGE_MIN_BYTES);
    struct baton_sender *const sender = baton_sender_open(loop);
    for (int round = 0; round < 30000; round++) {
        struct baton_event events[5];
        const size_t size = round % 2 == 0 ? 1 : 5;
        for (size_t i = 0; i < size; i++) {
            events[i] = random_event(&random);
        }
        size_t sent = 0;
        if ((size == 1 ? baton_sender_post(sender, events->fn, events->arg)
                       : baton_sender_post_batch(sender, events, size, &sent)) != BATON_OK) {
            run_until_idle();
            REQUIRE_OK(baton_sender_post_batch(sender, events + sent, size - sent, NULL));
        }
    }
    baton_sender_close(sender);
    destroy_loop();
    ck_assert_uint_eq(wanted_random, random);
}
END_TEST

START_TEST(idle_senders_cannot_take_the_last_blocks)
{
    uint64_t ran = 0;
    create_loop(5 * BATON_LOOP_BLOCK_BYTES);
    struct baton_sender *const senders[] = {baton_sender_open(loop), baton_sender_open(loop)};
    ck_assert(senders[0] != NULL && senders[1] != NULL);
    TEST_REQUIRE(baton_sender_open(loop) == NULL && errno == ENOBUFS);
    for (int i = 0; i < 8000; i++) {
        REQUIRE_OK(baton_loop_post(loop, count, &ran));
    }
    baton_sender_close(senders[0]);
    run_until_idle();
    struct baton_sender *const third = baton_sender_open(loop);
    ck_assert_ptr_nonnull(third);
    baton_sender_close(third);
    baton_sender_close(senders[1]);
    destroy_loop();
}
END_TEST

START_TEST(a_sender_of_a_stopped_loop_refuses)
{
    create_loop(0);
    baton_loop_stop(loop);
    struct baton_sender *const sender = baton_sender_open(loop);
    ck_assert_int_eq(baton_sender_post(sender, never, NULL), BATON_CLOSED);
    baton_sender_close(sender);
    destroy_loop();
}
END_TEST

static struct latch stall;

static void copy_after_stalling(void *copy, const void *payload)
{
    wait_at_latch(&stall);
    memcpy(copy, payload, 2);
}

static void *post_and_stall(void *unused)
{
    const struct baton_post post = {
        .fn = note, .payload = "a", .payload_bytes = 2, .construct = copy_after_stalling};
    REQUIRE_OK(baton_loop_post_with(loop, &post));
    return unused;
}

START_TEST(a_stalled_poster_holds_up_later_posts_and_nothing_else)
{
    baton_atomic_u32 ran = {0};
    struct baton_loop_timer timer;
    create_loop(0);
    struct baton_sender *const sender = baton_sender_open(loop);
    const pthread_t poster = test_start_thread(post_and_stall, NULL);
    await_count(&stall.entered, 1);
    start_loop_thread();
    REQUIRE_OK(baton_loop_post(loop, note, text("b")));
    REQUIRE_OK(baton_loop_post(loop, raise_count, &ran));
    REQUIRE_OK(baton_sender_post(sender, raise_count, &ran));
    REQUIRE_OK(baton_loop_post_urgent(loop, raise_count, &ran));
    baton_loop_timer_init(&timer, loop, raise_count, &ran);
    REQUIRE_OK(baton_loop_timer_start(&timer, baton_after_ms(2)));
    await_count(&ran, 3);
    ck_assert_str_eq(trace, "");
    raise_count(&stall.opened);
    await_count(&ran, 4);
    ck_assert_str_eq(trace, "ab");
    test_join_thread(poster);
    baton_sender_close(sender);
    stop_loop_thread();
    destroy_loop();
}
END_TEST

enum { CROWD = 100, CROWD_EVENTS = 300 };

static struct {
    struct baton_sender *senders[CROWD];
    uint64_t random;
    uint32_t in_flight;
    uint32_t ran;
} crowd;

static void count_crowd_event(void *unused)
{
    (void)unused;
    crowd.in_flight--;
    crowd.ran++;
}

/* Keeps every turn busy, and now and then wakes a sender or replaces it. */
static void stir_crowd(void *unused)
{
    if (crowd.ran + crowd.in_flight < CROWD_EVENTS && crowd.in_flight < 4) {
        struct baton_sender **const sender = &crowd.senders[test_random_below(&crowd.random, CROWD)];
        REQUIRE_OK(baton_sender_post(*sender, count_crowd_event, NULL));
        crowd.in_flight++;
        if (test_random_below(&crowd.random, 4) == 0) {
            baton_sender_close(*sender);
            *sender = baton_sender_open(loop);
        }
    }
    if (crowd.ran == CROWD_EVENTS) {
        baton_loop_stop(loop);
    } else {
        REQUIRE_OK(baton_loop_post(loop, stir_crowd, unused));
    }
}

START_TEST(a_busy_loop_hears_every_one_of_many_idle_senders)
{
    create_loop(0);
    crowd.random = test_seed();
    for (size_t i = 0; i < CROWD; i++) {
        crowd.senders[i] = baton_sender_open(loop);
    }
    REQUIRE_OK(baton_loop_post(loop, stir_crowd, NULL));
    REQUIRE_OK(baton_loop_run(loop));
    for (size_t i = 0; i < CROWD; i++) {
        baton_sender_close(crowd.senders[i]);
    }
    destroy_loop();
    ck_assert_uint_eq(crowd.ran, CROWD_EVENTS);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("loop sender");
    TCase *const tests = test_add_case(suite, "sender");
    tcase_add_test(tests, any_handler_and_any_argument_travel_through_a_sender_that_keeps_filling_up);
    tcase_add_test(tests, idle_senders_cannot_take_the_last_blocks);
    tcase_add_test(tests, a_sender_of_a_stopped_loop_refuses);
    tcase_add_test(tests, a_stalled_poster_holds_up_later_posts_and_nothing_else);
    tcase_add_test(tests, a_busy_loop_hears_every_one_of_many_idle_senders);
    return suite;
}
