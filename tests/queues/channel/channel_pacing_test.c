/* When a thread spins, holds back or rests, and when it gives that up. */
#include "support/test.h"

#include <baton/stream_channel.h>
#include <baton/wait.h>

#include <string.h>

static bool count_look(const void *looks)
{
    (**(uint32_t *const *)looks)++;
    return false;
}

/* As on a CPU that the two ends share: the other side never runs while this one spins. */
START_TEST(spinning_stops_when_it_does_not_pay)
{
    struct baton_pacer pacer = {0};
    uint32_t spins = 0;
    for (uint32_t wait = 0; wait < 2000; ++wait) {
        uint32_t looks = 0;
        uint32_t *const context = &looks;
        TEST_REQUIRE(!baton_pacer_spin(&pacer, count_look, &context, BATON_FOREVER));
        spins += looks != 0;
    }
    ck_assert_uint_le(spins, 60);
    ck_assert(spins >= 4 || !baton_spinning_can_pay());
}
END_TEST

static bool holds(struct baton_pacer *pacer, uint32_t moved)
{
    baton_pacer_hold(pacer, moved, 1024);
    return baton_load(&pacer->held, BATON_RELAXED) != 0;
}

START_TEST(only_a_stream_is_held_back)
{
    struct baton_pacer pacer = {0};
    uint32_t lone = 0;
    uint32_t streaming = 0;
    uint32_t pairs = 0;
    for (uint32_t wait = 0; wait < 1000; ++wait) {
        streaming += holds(&pacer, 200);
        lone += holds(&pacer, 1) || holds(&pacer, 0);
        pacer = (struct baton_pacer){0};
    }
    for (uint32_t wait = 0; wait < 1000; ++wait) {
        pairs += holds(&pacer, 2);
    }
    ck_assert_uint_eq(lone, 0);
    ck_assert_uint_eq(streaming, baton_spinning_can_pay() ? 1000 : 0);
    ck_assert_uint_le(pairs, 20);
}
END_TEST

BATON_STREAM_CHANNEL_DEFINE(wide_pipe, 4096)

static uint32_t holds_of_a_bulk_reader(size_t sends, size_t bytes_each, baton_deadline deadline)
{
    static struct wide_pipe pipe;
    char text[1024] = {0};
    uint32_t held = 0;
    size_t moved = 0;
    memset(&pipe, 0, sizeof pipe);
    for (int round = 0; round < 100; ++round) {
        for (size_t send = 0; send < sends; ++send) {
            TEST_REQUIRE(wide_pipe_send(&pipe, text, bytes_each, &moved, BATON_NO_WAIT) == BATON_OK);
        }
        TEST_REQUIRE(wide_pipe_recv(&pipe, text, 1, sizeof text, &moved, deadline) == BATON_OK);
        held += baton_load(&pipe.link.receivers.pacer.held, BATON_RELAXED) != 0;
    }
    return held;
}

START_TEST(a_bulk_reader_holds_back_only_behind_many_sends)
{
    ck_assert_uint_eq(holds_of_a_bulk_reader(1, 600, BATON_FOREVER), 0);
    ck_assert_uint_eq(holds_of_a_bulk_reader(30, 20, BATON_NO_WAIT), 0);
    ck_assert_uint_eq(holds_of_a_bulk_reader(30, 20, BATON_FOREVER), baton_spinning_can_pay() ? 100 - 64 : 0);
}
END_TEST

static uint32_t rests_in(uint32_t waits, uint32_t moved)
{
    struct baton_pacer pacer = {0};
    uint32_t rests = 0;
    for (uint32_t wait = 0; wait < waits; ++wait) {
        baton_pacer_rest(&pacer, moved, 64);
        rests += baton_load(&pacer.held, BATON_RELAXED) != 0;
    }
    return rests;
}

START_TEST(a_sender_rests_only_while_room_builds_up)
{
    ck_assert_uint_eq(rests_in(100, 0), 0);
    ck_assert_uint_eq(rests_in(100, 2), baton_spinning_can_pay() ? 100 : 0);
    ck_assert_uint_le(rests_in(4000, 1), 400);
}
END_TEST

static bool is_set(const void *context)
{
    return context != NULL;
}

START_TEST(a_run_of_spins_that_paid_earns_one_longer_spin)
{
    struct baton_pacer pacer = {0};
    baton_store(&pacer.glancing.skips, 100U, BATON_RELAXED);
    for (uint32_t wait = 0; wait < 8; ++wait) {
        TEST_REQUIRE(baton_pacer_poll(&pacer, is_set, &pacer, BATON_FOREVER, false) ==
                     baton_spinning_can_pay());
    }
    const baton_deadline earliest = baton_after_us(120);
    TEST_REQUIRE(!baton_pacer_poll(&pacer, is_set, NULL, BATON_FOREVER, false));
    ck_assert(baton_now() >= earliest || !baton_spinning_can_pay());
    ck_assert_uint_eq(baton_load(&pacer.paying_spins, BATON_RELAXED), 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("channel pacing");
    TCase *tests = test_add_case(suite, "pacing");
    tcase_add_test(tests, spinning_stops_when_it_does_not_pay);
    tcase_add_test(tests, only_a_stream_is_held_back);
    tcase_add_test(tests, a_sender_rests_only_while_room_builds_up);
    tcase_add_test(tests, a_bulk_reader_holds_back_only_behind_many_sends);
    tcase_add_test(tests, a_run_of_spins_that_paid_earns_one_longer_spin);
    return suite;
}
