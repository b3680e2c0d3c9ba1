/* Sleeping, waking and closing. No wait here has a deadline unless the scenario is about one, so a lost
 * wake-up is a deadlock. */
#include "model_setting.h"

#include <baton/channel_in_place.h>

BATON_CHANNEL_DEFINE(lone, spsc, uint32_t, 1)
BATON_CHANNEL_DEFINE(funnel, mpsc, uint32_t, 1)
BATON_CHANNEL_DEFINE(open_floor, mpmc, uint32_t, 2)

static struct {
    struct baton_channel channel;
    void *memory;
    uint32_t sent[MODEL_MAX_THREADS]; /* a bit for each message */
    uint32_t received[MODEL_MAX_THREADS];
    uint32_t farewell; /* written before a close */
} world;

static void start(void *memory, struct baton_channel channel)
{
    memset(&world, 0, sizeof world);
    world.memory = memory;
    world.channel = channel;
    maybe_drop_fences(channel.link);
}

static void set_up_spsc(void)
{
    struct lone *channel = allocate_zeroed(sizeof *channel);
    start(channel, lone_view(channel));
}

static void set_up_mpsc(void)
{
    struct funnel *channel = allocate_zeroed(sizeof *channel);
    start(channel, funnel_view(channel));
}

static void set_up_mpmc(void)
{
    struct open_floor *channel = allocate_zeroed(sizeof *channel);
    start(channel, open_floor_view(channel));
}

static void set_up_either_multi(void)
{
    (model_random(2) == 0 ? set_up_mpsc : set_up_mpmc)();
}

static void set_up_any(void)
{
    (model_random(2) == 0 ? set_up_spsc : set_up_either_multi)();
}

static uint32_t message_of(uint32_t index)
{
    return 1U << (4 * model_thread() + index);
}

static baton_status send_either_way(uint32_t message)
{
    if (model_random(3) != 0) {
        return baton_channel_send(&world.channel, &message, BATON_FOREVER);
    }
    struct baton_claim claim;
    void *slot = NULL;
    const baton_status status = baton_channel_reserve(&world.channel, &claim, &slot, BATON_FOREVER);
    if (status == BATON_OK) {
        *(uint32_t *)slot = message;
        baton_channel_commit(&world.channel, &claim);
    }
    return status;
}

static baton_status recv_either_way(uint32_t *message, baton_deadline deadline)
{
    if (model_random(3) != 0) {
        return baton_channel_recv(&world.channel, message, deadline);
    }
    struct baton_claim claim;
    void *item = NULL;
    const baton_status status = baton_channel_acquire(&world.channel, &claim, &item, deadline);
    if (status == BATON_OK) {
        *message = *(const uint32_t *)item;
        baton_channel_release(&world.channel, &claim);
    }
    return status;
}

static baton_status send_nth(uint32_t index)
{
    const uint32_t message = message_of(index);
    const baton_status status = send_either_way(message);
    if (status == BATON_OK) {
        world.sent[model_thread()] += message;
    } else {
        MODEL_REQUIRE(status == BATON_CLOSED && world.farewell == 1);
    }
    return status;
}

static baton_status receive(baton_deadline deadline)
{
    uint32_t message = 0;
    const baton_status status = recv_either_way(&message, deadline);
    world.received[model_thread()] += message;
    return status;
}

static void send_one(void)
{
    (void)send_nth(0);
}

static void send_two(void)
{
    const baton_status first = send_nth(0);
    const baton_status second = send_nth(1);
    MODEL_REQUIRE(first == BATON_OK || second == BATON_CLOSED);
}

static void send_three_at_once(void)
{
    const uint32_t batch[] = {message_of(0), message_of(1), message_of(2)};
    size_t sent = 0;
    MODEL_REQUIRE(baton_channel_send_n(&world.channel, batch, 3, &sent, BATON_FOREVER) == BATON_OK);
    world.sent[model_thread()] = batch[0] + batch[1] + batch[2];
}

static void recv_one(void)
{
    MODEL_REQUIRE(receive(BATON_FOREVER) == BATON_OK);
}

static void recv_two(void)
{
    recv_one();
    recv_one();
}

static void recv_in_batches(uint32_t count)
{
    while (count != 0) {
        uint32_t batch[2] = {0, 0};
        size_t received = 0;
        MODEL_REQUIRE(baton_channel_recv_n(&world.channel, batch, 2, &received, BATON_FOREVER) == BATON_OK);
        world.received[model_thread()] += batch[0] + batch[1];
        count -= (uint32_t)received;
    }
}

static void recv_five_in_batches(void)
{
    recv_in_batches(5);
}

/* If it takes the only message, it leaves another for the patient receiver. */
static void recv_or_give_up(void)
{
    const baton_deadline deadline = baton_after_ms(1);
    if (receive(deadline) == BATON_OK) {
        send_one();
    } else {
        MODEL_REQUIRE(baton_now() >= deadline);
    }
}

static void recv_until_closed(void)
{
    while (receive(BATON_FOREVER) == BATON_OK) {
    }
    MODEL_REQUIRE(world.farewell == 1);
    MODEL_REQUIRE(receive(BATON_NO_WAIT) == BATON_CLOSED);
}

static void close_channel(void)
{
    world.farewell = 1;
    baton_channel_close(&world.channel);
}

static void send_and_close(void)
{
    send_one();
    close_channel();
}

static void recv_and_free(void)
{
    recv_until_closed();
    free(world.memory);
    world.memory = NULL;
}

/* As an interrupt handler would find them, the others are stopped wherever they are. */
static void interrupt_with_send_and_close(void)
{
    const uint32_t message = message_of(0);
    model_stall_others(80);
    if (baton_channel_send(&world.channel, &message, BATON_NO_WAIT) == BATON_OK) {
        world.sent[model_thread()] += message;
    }
    close_channel();
    model_resume_others();
}

static void all_arrived_once(void)
{
    uint32_t balance = 0;
    for (uint32_t thread = 0; thread < MODEL_MAX_THREADS; ++thread) {
        balance += world.sent[thread] - world.received[thread];
    }
    MODEL_REQUIRE(balance == 0);
    free(world.memory);
}

#define SCENARIO(words, prepare, ...)                                                                       \
    {                                                                                                       \
        .name = words, .set_up = prepare, .threads = {__VA_ARGS__}, .check = all_arrived_once, .runs = 8000 \
    }

const struct model_suite model_suite = {
    .scenarios =
        {
            SCENARIO("each end wakes the other", set_up_any, send_two, recv_two),
            SCENARIO("close races a lone sender", set_up_spsc, send_two, recv_until_closed, close_channel),
            SCENARIO("the receiver frees on close", set_up_any, send_and_close, recv_and_free),
            SCENARIO("close races several senders", set_up_either_multi, send_two, send_one,
                     recv_until_closed, close_channel),
            SCENARIO("close reaches several receivers", set_up_mpmc, send_one, recv_until_closed,
                     recv_until_closed, close_channel),
            SCENARIO("two senders, two receivers", set_up_mpmc, send_one, send_one, recv_one, recv_one),
            SCENARIO("a batch wakes three receivers", set_up_mpmc, send_three_at_once, recv_one, recv_one,
                     recv_one),
            SCENARIO("a batch wakes several senders", set_up_either_multi, send_three_at_once, send_one,
                     send_one, recv_five_in_batches),
            SCENARIO("a handler waits for nobody", set_up_either_multi, send_two, recv_until_closed,
                     interrupt_with_send_and_close),
            SCENARIO("a timeout swallows no wake-up", set_up_mpmc, send_one, recv_or_give_up, recv_one),
        },
    .mutates = {"doorbell."},
};
