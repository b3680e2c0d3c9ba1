#include "support/test.h"

#include <baton/channel_in_place.h>
#include <baton/descriptor.h>

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

BATON_CHANNEL_DEFINE(inbox, mpsc, uint32_t, 4)

enum { MESSAGES = 10000 };

static struct inbox inbox;
static struct baton_descriptor descriptor;

static bool is_readable(void)
{
    struct pollfd watched = {.fd = descriptor.fd, .events = POLLIN};
    return poll(&watched, 1, 0) == 1 && watched.revents == POLLIN;
}

static baton_status offer(void)
{
    const uint32_t value = 1;
    return inbox_send(&inbox, &value, BATON_NO_WAIT);
}

static baton_status take(void)
{
    uint32_t value;
    return inbox_recv(&inbox, &value, BATON_NO_WAIT);
}

START_TEST(shows_items_until_a_receive_times_out)
{
    ck_assert_int_eq(baton_descriptor_open(&descriptor, inbox_can_recv(&inbox)), BATON_OK);
    ck_assert_int_eq(fcntl(descriptor.fd, F_GETFD), FD_CLOEXEC);
    for (int round = 0; round < 2; ++round) {
        ck_assert(!is_readable());
        ck_assert(offer() == BATON_OK && offer() == BATON_OK && is_readable());
        ck_assert(take() == BATON_OK && is_readable());
        ck_assert_int_eq(take(), BATON_OK);
        ck_assert_int_eq(take(), BATON_TIMEOUT);
    }
    inbox_close(&inbox);
    ck_assert(is_readable() && take() == BATON_CLOSED && is_readable());
    baton_descriptor_close(&descriptor);
}
END_TEST

START_TEST(shows_room_until_a_send_times_out)
{
    ck_assert_int_eq(baton_descriptor_open(&descriptor, inbox_can_send(&inbox)), BATON_OK);
    for (int round = 0; round < 2; ++round) {
        ck_assert(is_readable());
        while (offer() == BATON_OK) {
        }
        ck_assert(!is_readable());
        if (round == 0) {
            ck_assert_int_eq(take(), BATON_OK);
        }
    }
    inbox_close(&inbox);
    ck_assert(is_readable() && offer() == BATON_CLOSED);
    baton_descriptor_close(&descriptor);
}
END_TEST

START_TEST(shows_what_came_before_it_was_opened)
{
    if (_i == 0) {
        ck_assert_int_eq(offer(), BATON_OK);
    } else {
        inbox_close(&inbox);
    }
    ck_assert_int_eq(baton_descriptor_open(&descriptor, inbox_can_recv(&inbox)), BATON_OK);
    ck_assert(is_readable());
    baton_descriptor_close(&descriptor);
}
END_TEST

/* Until the commit there is nothing to receive and no close to report, so a poller must be able to sleep. */
START_TEST(a_close_waits_quietly_for_an_open_reserve)
{
    static const enum baton_ring_kind kinds[] = {BATON_RING_SPSC, BATON_RING_MPSC, BATON_RING_MPMC};
    static unsigned char memory[4096];
    struct baton_channel channel;
    struct baton_claim claim;
    void *slot = NULL;
    uint32_t value = 0;
    size_t chosen = 0;
    ck_assert_int_eq(baton_channel_init(&channel, kinds[_i], memory, sizeof memory, sizeof value, 4),
                     BATON_OK);
    const struct baton_choice choice = baton_channel_can_recv(&channel);
    ck_assert_int_eq(baton_descriptor_open(&descriptor, choice), BATON_OK);
    ck_assert_int_eq(baton_channel_reserve(&channel, &claim, &slot, BATON_NO_WAIT), BATON_OK);
    baton_channel_close(&channel);

    ck_assert_int_eq(baton_channel_recv(&channel, &value, BATON_NO_WAIT), BATON_TIMEOUT);
    ck_assert_int_eq(baton_select(&choice, 1, &chosen, baton_after_ms(1)), BATON_TIMEOUT);
    ck_assert(!is_readable());

    *(uint32_t *)slot = 7;
    baton_channel_commit(&channel, &claim);
    ck_assert(is_readable());
    ck_assert(baton_channel_recv(&channel, &value, BATON_NO_WAIT) == BATON_OK && value == 7);
    ck_assert(baton_channel_recv(&channel, &value, BATON_NO_WAIT) == BATON_CLOSED && is_readable());
    baton_descriptor_close(&descriptor);
}
END_TEST

START_TEST(a_refusal_says_why_and_leaves_nothing_open)
{
    struct baton_descriptor second;
    ck_assert_int_eq(baton_descriptor_open(&second, (struct baton_choice){0}), BATON_INVALID);
    ck_assert_int_eq(baton_descriptor_open(&descriptor, inbox_can_recv(&inbox)), BATON_OK);
    const int next_fd = dup(descriptor.fd);
    close(next_fd);
    ck_assert_int_eq(baton_descriptor_open(&second, inbox_can_recv(&inbox)), BATON_BUSY);
    ck_assert(second.fd == -1 && fcntl(next_fd, F_GETFD) == -1);
    baton_descriptor_close(&second);
    ck_assert(offer() == BATON_OK && is_readable());

    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, limit.rlim_max});
    const baton_status status = baton_descriptor_open(&second, inbox_can_send(&inbox));
    const int error = errno;
    setrlimit(RLIMIT_NOFILE, &limit);
    ck_assert(status == BATON_SYSTEM && error == EMFILE);
    baton_descriptor_close(&descriptor);
    baton_descriptor_close(&descriptor);
}
END_TEST

static void close_behind_its_back(void)
{
    if (baton_descriptor_open(&descriptor, inbox_can_recv(&inbox)) == BATON_OK) {
        close(descriptor.fd);
        (void)offer();
    }
}

START_TEST(closing_the_file_is_a_broken_contract)
{
    test_expect_fatal(close_behind_its_back, "baton_descriptor_close");
}
END_TEST

static void *count_up(void *unused)
{
    for (uint32_t value = 0; value < MESSAGES; ++value) {
        TEST_REQUIRE(inbox_send(&inbox, &value, BATON_FOREVER) == BATON_OK);
    }
    inbox_close(&inbox);
    return unused;
}

static baton_status take_next(uint32_t *expected)
{
    uint32_t value = 0;
    const baton_status status = inbox_recv(&inbox, &value, BATON_NO_WAIT);
    TEST_REQUIRE(status != BATON_OK || value == (*expected)++);
    return status;
}

/* Level-triggered takes one item an event; edge-triggered takes all. Neither has a rescue timer. */
START_TEST(drives_epoll)
{
    const bool edge = _i == 1;
    const int epoll = epoll_create1(EPOLL_CLOEXEC);
    struct epoll_event event = {.events = EPOLLIN | (edge ? EPOLLET : 0)};
    ck_assert_int_eq(baton_descriptor_open(&descriptor, inbox_can_recv(&inbox)), BATON_OK);
    ck_assert_int_eq(epoll_ctl(epoll, EPOLL_CTL_ADD, descriptor.fd, &event), 0);
    const pthread_t thread = test_start_thread(count_up, NULL);
    uint32_t expected = 0;
    baton_status status = BATON_OK;
    while (status != BATON_CLOSED) {
        TEST_REQUIRE(epoll_wait(epoll, &event, 1, -1) == 1 || errno == EINTR);
        do {
            status = take_next(&expected);
        } while (edge && status == BATON_OK);
    }
    test_join_thread(thread);
    ck_assert_uint_eq(expected, MESSAGES);
    baton_descriptor_close(&descriptor);
    close(epoll);
}
END_TEST

/* A write to a closed descriptor would be fatal. */
START_TEST(comes_and_goes_under_a_sender)
{
    const pthread_t thread = test_start_thread(count_up, NULL);
    uint32_t expected = 0;
    baton_status status = BATON_OK;
    while (status != BATON_CLOSED) {
        TEST_REQUIRE(baton_descriptor_open(&descriptor, inbox_can_recv(&inbox)) == BATON_OK);
        (void)poll(&(struct pollfd){.fd = descriptor.fd, .events = POLLIN}, 1, -1);
        do {
            status = take_next(&expected);
        } while (status == BATON_OK);
        baton_descriptor_close(&descriptor);
    }
    test_join_thread(thread);
    ck_assert_uint_eq(expected, MESSAGES);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("channel descriptor");
    TCase *tests = test_add_case(suite, "descriptor");
    tcase_add_test(tests, shows_items_until_a_receive_times_out);
    tcase_add_test(tests, shows_room_until_a_send_times_out);
    tcase_add_loop_test(tests, shows_what_came_before_it_was_opened, 0, 2);
    tcase_add_loop_test(tests, a_close_waits_quietly_for_an_open_reserve, 0, 3);
    tcase_add_test(tests, a_refusal_says_why_and_leaves_nothing_open);
    tcase_add_test(tests, closing_the_file_is_a_broken_contract);
    tcase_add_loop_test(tests, drives_epoll, 0, 2);
    tcase_add_test(tests, comes_and_goes_under_a_sender);
    return suite;
}
