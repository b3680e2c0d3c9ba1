/* Waiting from outside a channel: by select, and by a beacon that stands in for the descriptor's eventfd. */
#include "model_setting.h"

#include <baton/channel.h>

BATON_CHANNEL_DEFINE(lone, spsc, uint32_t, 1)
BATON_CHANNEL_DEFINE(open_floor, mpmc, uint32_t, 2)

static struct {
    struct lone *lone;
    struct open_floor *open_floor;
} world;

static void set_up(void)
{
    reset_select();
    world.lone = allocate_zeroed(sizeof *world.lone);
    world.open_floor = allocate_zeroed(sizeof *world.open_floor);
    maybe_drop_fences(&world.lone->link);
    maybe_drop_fences(&world.open_floor->link);
}

static void tear_down(void)
{
    free(world.lone);
    free(world.open_floor);
}

static const uint32_t message = 7;

static void send_lone(void)
{
    MODEL_REQUIRE(lone_send(world.lone, &message, BATON_FOREVER) == BATON_OK);
}

static void send_lone_twice(void)
{
    send_lone();
    send_lone();
}

static void send_open(void)
{
    MODEL_REQUIRE(open_floor_send(world.open_floor, &message, BATON_FOREVER) == BATON_OK);
}

static void send_open_twice(void)
{
    send_open();
    send_open();
}

static void close_lone(void)
{
    lone_close(world.lone);
}

static void close_open(void)
{
    open_floor_close(world.open_floor);
}

static void offer_lone(void)
{
    MODEL_REQUIRE(lone_send(world.lone, &message, BATON_NO_WAIT) != BATON_TIMEOUT);
}

static void offer_open(void)
{
    MODEL_REQUIRE(open_floor_send(world.open_floor, &message, BATON_NO_WAIT) != BATON_TIMEOUT);
}

static size_t choose(const struct baton_choice *choices, size_t count)
{
    size_t chosen = SIZE_MAX;
    MODEL_REQUIRE(baton_select(choices, count, &chosen, BATON_FOREVER) == BATON_OK);
    return chosen;
}

static baton_status poll_lone(void)
{
    uint32_t got;
    return lone_recv(world.lone, &got, BATON_NO_WAIT);
}

static baton_status poll_open(void)
{
    uint32_t got;
    return open_floor_recv(world.open_floor, &got, BATON_NO_WAIT);
}

static void offer_and_take_open(void)
{
    offer_open();
    (void)poll_open();
}

static void select_two(void)
{
    const struct baton_choice choices[] = {lone_can_recv(world.lone), open_floor_can_recv(world.open_floor)};
    for (uint32_t round = 0; round < 2; ++round) {
        MODEL_REQUIRE((choose(choices, 2) == 0 ? poll_lone() : poll_open()) == BATON_OK);
    }
}

static void select_one_open(void)
{
    const struct baton_choice choice = open_floor_can_recv(world.open_floor);
    do {
        (void)choose(&choice, 1);
    } while (poll_open() != BATON_OK);
}

static void select_for_room(void)
{
    const struct baton_choice choice = lone_can_send(world.lone);
    send_lone();
    (void)choose(&choice, 1);
    MODEL_REQUIRE(lone_send(world.lone, &message, BATON_NO_WAIT) == BATON_OK);
}

static void recv_lone(void)
{
    uint32_t got;
    MODEL_REQUIRE(lone_recv(world.lone, &got, BATON_FOREVER) == BATON_OK);
}

static void select_until_closed_and_free(void)
{
    const struct baton_choice choice = lone_can_recv(world.lone);
    (void)choose(&choice, 1);
    MODEL_REQUIRE(poll_lone() == BATON_CLOSED);
    free(world.lone);
    world.lone = NULL;
}

/* ---- The beacon. The kernel orders calls on an eventfd, so these are acquire and release. ---- */

struct lamp {
    struct baton_beacon beacon;
    baton_atomic_u32 lit;
};

static baton_atomic_u32 *light_of(struct baton_beacon *beacon)
{
    return &BATON_CONTAINER_OF(beacon, struct lamp, beacon)->lit;
}

static void light(struct baton_beacon *beacon)
{
    (void)baton_exchange(light_of(beacon), 1U, BATON_ACQ_REL);
    baton_wake_all(light_of(beacon));
}

static void darken(struct baton_beacon *beacon)
{
    (void)baton_exchange(light_of(beacon), 0U, BATON_ACQ_REL);
}

static struct lamp *open_lamp(struct baton_choice choice)
{
    struct lamp *lamp = calloc(1, sizeof *lamp);
    lamp->beacon = (struct baton_beacon){.set = light, .clear = darken, .choice = choice};
    (void)choice.poll(&choice, &(struct baton_watcher){.beacon = &lamp->beacon});
    MODEL_REQUIRE(lamp->beacon.point != NULL);
    return lamp;
}

static void close_lamp(struct lamp *lamp)
{
    baton_beacon_detach(&lamp->beacon);
    free(lamp);
}

static void watch_lamp(struct baton_choice choice, baton_status (*poll)(void), baton_status wanted,
                       uint32_t times)
{
    struct lamp *lamp = open_lamp(choice);
    while (times != 0) {
        while (baton_fetch_or(&lamp->lit, 0U, BATON_ACQUIRE) == 0) {
            (void)baton_sleep_while(&lamp->lit, 0, BATON_FOREVER);
        }
        times -= poll() == wanted;
        baton_spin_hint();
    }
    close_lamp(lamp);
}

static void watch_for_two(void)
{
    watch_lamp(lone_can_recv(world.lone), poll_lone, BATON_OK, 2);
}

static void watch_for_close(void)
{
    watch_lamp(lone_can_recv(world.lone), poll_lone, BATON_CLOSED, 1);
}

static void watch_for_open_close(void)
{
    watch_lamp(open_floor_can_recv(world.open_floor), poll_open, BATON_CLOSED, 1);
}

static void open_and_close_lamps(void)
{
    close_lamp(open_lamp(lone_can_recv(world.lone)));
    close_lamp(open_lamp(lone_can_recv(world.lone)));
}

#define SCENARIO(words, ...)                                                                        \
    {                                                                                               \
        .name = words, .set_up = set_up, .threads = {__VA_ARGS__}, .check = tear_down, .runs = 8000 \
    }

const struct model_suite model_suite = {
    .scenarios =
        {
            SCENARIO("a beacon comes and goes under a sender", open_and_close_lamps, send_lone),
            SCENARIO("a beacon shows each message", watch_for_two, send_lone_twice),
            SCENARIO("a beacon shows a close", watch_for_close, close_lone),
            SCENARIO("a beacon's close races a lone sender", watch_for_close, close_lone, offer_lone),
            SCENARIO("a beacon's close races shared ends", watch_for_open_close, close_open, offer_open,
                     offer_and_take_open),
            SCENARIO("select sees a close, and frees", select_until_closed_and_free, close_lone),
            SCENARIO("select waits for room", select_for_room, recv_lone),
            SCENARIO("select on two channels", select_two, send_lone, send_open),
            SCENARIO("two selects on one channel", select_one_open, select_one_open, send_open_twice),
            SCENARIO("two selects, two senders", select_one_open, select_one_open, send_open, send_open),
        },
    .mutates = {"waitpoint."},
};
