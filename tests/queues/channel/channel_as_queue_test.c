/* Channels under the contract of every queue, and with the faults that rings can have. */
#include "queues/ring_wrap.h"
#include "support/queue_contract.h"
#include "support/test.h"

#include <baton/channel_in_place.h>

enum { CAPACITY = 3, KINDS = 3 };

static struct baton_channel channel;

static enum baton_ring_kind make_channel(int index)
{
    static const enum baton_ring_kind kinds[KINDS] = {BATON_RING_SPSC, BATON_RING_MPSC, BATON_RING_MPMC};
    static unsigned char memory[4096];
    ck_assert_int_eq(
        baton_channel_init(&channel, kinds[index], memory, sizeof memory, sizeof(uint64_t), CAPACITY),
        BATON_OK);
    return kinds[index];
}

static size_t push(void *queue, const uint64_t *values, size_t count)
{
    size_t sent = 0;
    const baton_status status = baton_channel_send_n(queue, values, count, &sent, BATON_NO_WAIT);
    TEST_REQUIRE(status == (sent == count ? BATON_OK : BATON_TIMEOUT));
    return sent;
}

static size_t pop(void *queue, uint64_t *values, size_t count)
{
    size_t received = 0;
    const baton_status status = baton_channel_recv_n(queue, values, count, &received, BATON_NO_WAIT);
    TEST_REQUIRE(status == (received != 0 || count == 0 ? BATON_OK : BATON_TIMEOUT));
    return received;
}

START_TEST(keeps_the_queue_contract)
{
    const enum baton_ring_kind kind = make_channel(_i);
    const struct queue_subject subject = {.queue = &channel,
                                          .capacity = CAPACITY,
                                          .producers = kind == BATON_RING_SPSC ? 1 : 2,
                                          .consumers = kind == BATON_RING_MPMC ? 2 : 1,
                                          .push = push,
                                          .pop = pop};
    queue_contract_check_alone(&subject);
    queue_contract_check_threads(&subject);
}
END_TEST

static void *send_and_close(void *count)
{
    for (uint64_t value = 0; value < *(const uint64_t *)count; ++value) {
        TEST_REQUIRE(baton_channel_send(&channel, &value, BATON_FOREVER) == BATON_OK);
    }
    baton_channel_close(&channel);
    return NULL;
}

static uint64_t receive_until_closed(void)
{
    uint64_t count = 0;
    for (uint64_t value; baton_channel_recv(&channel, &value, BATON_FOREVER) == BATON_OK; ++count) {
        TEST_REQUIRE(value == count);
    }
    return count;
}

START_TEST(waits_and_closes_on_either_side_of_the_wrap)
{
    for (uint64_t count = 0; count < 4 * (uint64_t)CAPACITY; ++count) {
        make_channel(_i % KINDS);
        ring_start_before(&channel.ring, _i < KINDS ? 0 : UINT32_C(1) << 31);
        const pthread_t thread = test_start_thread(send_and_close, &count);
        TEST_REQUIRE(receive_until_closed() == count);
        test_join_thread(thread);
    }
}
END_TEST

static void *count_until_closed(void *count)
{
    *(uint64_t *)count = receive_until_closed();
    return NULL;
}

START_TEST(a_reserved_slot_is_delivered_even_after_close)
{
    const uint64_t second = 1;
    const bool shared = make_channel(_i) != BATON_RING_SPSC;
    uint64_t count = 0;
    struct baton_claim claim;
    void *slot = NULL;
    ck_assert_int_eq(baton_channel_reserve(&channel, &claim, &slot, BATON_NO_WAIT), BATON_OK);
    ck_assert(!shared || baton_channel_send(&channel, &second, BATON_NO_WAIT) == BATON_OK);
    baton_channel_close(&channel);
    ck_assert_int_eq(baton_channel_recv(&channel, &count, BATON_NO_WAIT), BATON_TIMEOUT);

    const pthread_t thread = test_start_thread(count_until_closed, &count);
    test_sleep_ms(5);
    *(uint64_t *)slot = 0;
    baton_channel_commit(&channel, &claim);
    test_join_thread(thread);
    ck_assert_uint_eq(count, shared ? 2 : 1);
    ck_assert_int_eq(baton_channel_reserve(&channel, &claim, &slot, BATON_FOREVER), BATON_CLOSED);
    ck_assert_ptr_null(slot);
}
END_TEST

BATON_CHANNEL_DEFINE(single, spsc, uint64_t, 1)
BATON_CHANNEL_DEFINE_IN_PLACE(single)

static struct single typed;

static void *fill_in_place(void *count)
{
    for (uint64_t value = 0; value < *(const uint64_t *)count; ++value) {
        struct baton_claim claim;
        uint64_t *slot = NULL;
        TEST_REQUIRE(single_reserve(&typed, &claim, &slot, BATON_FOREVER) == BATON_OK);
        *slot = value;
        single_commit(&typed, &claim);
    }
    single_close(&typed);
    return NULL;
}

START_TEST(a_typed_channel_works_in_place)
{
    uint64_t count = 1000;
    uint64_t received = 0;
    uint64_t *item = &count;
    struct baton_claim claim;
    ck_assert_int_eq(single_acquire(&typed, &claim, &item, baton_after_ms(1)), BATON_TIMEOUT);
    ck_assert_ptr_null(item);
    const pthread_t thread = test_start_thread(fill_in_place, &count);
    while (single_acquire(&typed, &claim, &item, BATON_FOREVER) == BATON_OK) {
        TEST_REQUIRE(*item == received++);
        single_release(&typed, &claim);
    }
    test_join_thread(thread);
    ck_assert_uint_eq(received, count);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("channel as a queue");
    TCase *tests = test_add_case(suite, "queue");
    tcase_add_loop_test(tests, keeps_the_queue_contract, 0, KINDS);
    tcase_add_loop_test(tests, waits_and_closes_on_either_side_of_the_wrap, 0, 2 * KINDS);
    tcase_add_loop_test(tests, a_reserved_slot_is_delivered_even_after_close, 0, KINDS);
    tcase_add_test(tests, a_typed_channel_works_in_place);
    return suite;
}
