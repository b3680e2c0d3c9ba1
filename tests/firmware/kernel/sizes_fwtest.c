/* Messages of every size and alignment arrive whole, and nothing beside them is written. */
#include "fixture.h"

#include <baton/ring.h>

#include <string.h>

enum { LARGEST = 200, CAPACITY = 2, MARGIN = 4, UNTOUCHED = 0xA5 };

static uint32_t sent_words[(LARGEST + MARGIN) / 4];
static uint32_t received_words[(LARGEST + 3 * MARGIN) / 4];
static uint32_t memory[(CAPACITY * (LARGEST + 16) + 160) / 4];

static size_t size;
static unsigned char *sent;
static unsigned char *received;
static struct baton_channel channel;

static void check_received(void)
{
    const unsigned char *const all = (const unsigned char *)received_words;
    for (const unsigned char *byte = all; byte != received + size + MARGIN; byte++) {
        BATON_CHECK(*byte ==
                    (byte >= received && byte < received + size ? sent[byte - received] : UNTOUCHED));
    }
    memset(received_words, UNTOUCHED, sizeof received_words);
    sent[0]++;
}

static void at_every_size(void (*carry)(void))
{
    for (size_t index = 0; index < sizeof sent_words; index++) {
        ((unsigned char *)sent_words)[index] = (unsigned char)(index + 1);
    }
    memset(received_words, UNTOUCHED, sizeof received_words);
    for (size = 1; size <= LARGEST; size += size < 72 ? 1 : 4) {
        feed_watchdog();
        /* Both ends aligned, either one, and neither. */
        for (size_t skew = 0; skew < 4; skew++) {
            sent = (unsigned char *)sent_words + skew % 2;
            received = (unsigned char *)received_words + MARGIN + skew / 2 * 2;
            carry();
        }
    }
}

static void through_a_ring(void)
{
    static struct baton_ring ring;
    CHECK_OK(baton_ring_init(&ring, size % 8 < 4 ? BATON_RING_MPMC : BATON_RING_SPSC, memory, sizeof memory,
                             size, CAPACITY));
    for (size_t count = 0; count < CAPACITY; count++) {
        BATON_CHECK(baton_ring_try_push(&ring, sent) && baton_ring_try_pop(&ring, received));
        check_received();
    }
}

static void receive_once(void *unused)
{
    (void)unused;
    CHECK_OK(baton_channel_recv(&channel, received, BATON_FOREVER));
}

static void queue_and_hand_over(void)
{
    for (size_t count = 0; count < CAPACITY; count++) {
        CHECK_OK(baton_channel_send(&channel, sent, BATON_NO_WAIT));
        receive_once(NULL);
        check_received();
    }
    start(0, receive_once, HIGH);
    CHECK_OK(baton_channel_send(&channel, sent, BATON_NO_WAIT));
    check_received();
}

static void through_both_sorts_of_channel(void)
{
    CHECK_OK(baton_channel_init(&channel, BATON_RING_MPMC, memory, sizeof memory, size, CAPACITY));
    queue_and_hand_over();
    CHECK_OK(baton_priority_channel_init(&channel, memory, sizeof memory, size, CAPACITY));
    queue_and_hand_over();
}

static struct baton_rt_service service;

static void echo(void *unused)
{
    static uint32_t request[LARGEST / 4];
    (void)unused;
    baton_status status = baton_rt_service_accept(&service, request, size, BATON_FOREVER);
    while (status == BATON_OK) {
        status =
            baton_rt_service_reply_and_accept(&service, request, size, false, request, size, BATON_FOREVER);
    }
}

static void through_a_service(void)
{
    start(0, echo, size % 8 < 4 ? HIGH : LOW);
    for (size_t count = 0; count < 2; count++) {
        CHECK_OK(baton_rt_service_call(&service, sent, size, false, received, BATON_FOREVER));
        check_received();
    }
    baton_task_delete(&workers[0]);
}

static void rings_carry_every_size(void)
{
    at_every_size(through_a_ring);
}

static void channels_carry_every_size(void)
{
    at_every_size(through_both_sorts_of_channel);
}

static void services_carry_every_size(void)
{
    at_every_size(through_a_service);
}

/* The calls guess the item's size from these objects. A guess that is too large must not be acted on. */
#define DEFINE_GUESS_TEST(name, words)                                        \
    static void name(void)                                                    \
    {                                                                         \
        uint32_t out[words];                                                  \
        for (size_t round = 0; round < (size_t)2 * (words); round++) {        \
            uint32_t in[words] = {0};                                         \
            prepare_to_guess(round, out, words);                              \
            CHECK_OK(baton_channel_send(&channel, out, BATON_NO_WAIT));       \
            CHECK_OK(baton_channel_recv(&channel, in, BATON_NO_WAIT));        \
            for (size_t index = 0; index < (words); index++) {                \
                BATON_CHECK_EQ(in[index], index < size / 4 ? out[index] : 0); \
            }                                                                 \
        }                                                                     \
    }

static void prepare_to_guess(size_t round, uint32_t *out, size_t words)
{
    size = 4 * (round / 2 + 1);
    memcpy(out, sent_words, 4 * words);
    CHECK_OK(round % 2 == 0 ? baton_priority_channel_init(&channel, memory, sizeof memory, size, 1)
                            : baton_channel_init(&channel, BATON_RING_MPMC, memory, sizeof memory, size, 1));
}

DEFINE_GUESS_TEST(a_small_object_may_be_larger_than_its_item, 4)
DEFINE_GUESS_TEST(a_large_object_may_be_larger_than_its_item, 10)

/* A sender that knows its own item to be aligned knows nothing of the receiver's. */
static void an_aligned_item_reaches_an_unaligned_receiver(void)
{
    static uint32_t out[4] = {1, 2, 3, 4};
    size = sizeof out;
    sent = (unsigned char *)out;
    received = (unsigned char *)received_words + 1;
    CHECK_OK(baton_channel_init(&channel, BATON_RING_MPMC, memory, sizeof memory, size, 1));
    start(0, receive_once, HIGH);
    CHECK_OK(baton_channel_send(&channel, out, BATON_NO_WAIT));
    check_received();
}

void run_tests(void)
{
    RUN(rings_carry_every_size);
    RUN(channels_carry_every_size);
    RUN(services_carry_every_size);
    RUN(a_small_object_may_be_larger_than_its_item);
    RUN(a_large_object_may_be_larger_than_its_item);
    RUN(an_aligned_item_reaches_an_unaligned_receiver);
}
