/*
 * Scenes for masked-probe.sh. The first is the case `isr-message`. The others come in pairs, small and large,
 * to show that the masked span does not grow. The tick is an interrupt that the scenes raise themselves.
 */
#include "rig.h"

enum {
    FEW = 8,
    GROUPS = 4,
    MANY = 32,
    LONG_TICKS = 20000,
    LARGEST_BYTES = 1024,
    FIRST_WAITER_PRIORITY = 8,
    LOWEST = BATON_KERNEL_PRIORITIES - 1
};

/* The probe knows these by name. `noipa` keeps each one a function of its own. */
#define MARKER(name)                              \
    static __attribute__((noipa)) void name(void) \
    {                                             \
    }

/* NOLINTBEGIN(clang-diagnostic-unknown-attributes): only GCC builds the image */
MARKER(scene_masked)
MARKER(scene_masked_batch)
MARKER(scene_masked_bytes_64)
MARKER(scene_masked_bytes_1024)
MARKER(scene_masked_waiters_8)
MARKER(scene_masked_waiters_32)
MARKER(scene_masked_timers_8)
MARKER(scene_masked_timers_32)
MARKER(scene_masked_chain_8)
MARKER(scene_masked_chain_32)
MARKER(scene_masked_lending)
MARKER(scene_masked_priority)
MARKER(end_of_scene)
/* NOLINTEND(clang-diagnostic-unknown-attributes) */

BATON_CHANNEL_DEFINE(messages, mpmc, struct message, MANY)
BATON_CHANNEL_DEFINE(ranked, priority, struct message, FEW)
BATON_RT_SERVICE_DEFINE(echoes, struct message, struct message)

static struct messages channel;
static struct message outgoing = RIG_MESSAGE;
static struct message incoming;
static struct baton_task crowd[MANY];
static uint32_t served;

void baton_soft0_handler(void)
{
    const baton_status status BATON_UNUSED = messages_send(&channel, &outgoing, BATON_NO_WAIT);
}

void baton_soft1_handler(void)
{
    baton_tick_handler();
}

static void spawn(size_t index, baton_task_fn *entry, unsigned priority)
{
    static BATON_STACK(stacks[MANY], 256);
    const struct baton_task_config config = {.entry = entry,
                                             .argument = (void *)index,
                                             .stack = stacks[index],
                                             .stack_bytes = sizeof stacks[index],
                                             .priority = priority};
    BATON_CHECK_EQ(baton_task_spawn(&crowd[index], &config), BATON_OK);
}

static void receive(void *unused)
{
    (void)unused;
    while (messages_recv(&channel, &incoming, BATON_FOREVER) == BATON_OK) {
        served++;
    }
}

static void interrupt_to_task(void)
{
    served = 0;
    rig_start_helper(receive, RIG_HIGH);
    scene_masked();
    for (outgoing.serial = 1; outgoing.serial <= FEW; outgoing.serial++) {
        baton_soft_irq_raise(BATON_SOFT0);
    }
    end_of_scene();
    rig_stop_helper();
    BATON_CHECK(served == FEW && rig_is_message(&incoming, FEW));
}

static void batch(void)
{
    static struct message items[MANY];
    size_t sent = 0;
    size_t received = 0;
    channel = (struct messages){.state.fifo.head = MANY / 2 - 1};
    scene_masked_batch();
    BATON_CHECK(messages_send_n(&channel, items, MANY, &sent, BATON_NO_WAIT) == BATON_OK &&
                messages_recv_n(&channel, items, MANY, &received, BATON_NO_WAIT) == BATON_OK);
    end_of_scene();
    BATON_CHECK_EQ(received, MANY);
}

static struct baton_channel sized;
static uint32_t large_in[LARGEST_BYTES / 4];

static void receive_large(void *unused)
{
    (void)unused;
    while (baton_channel_recv(&sized, large_in, BATON_FOREVER) == BATON_OK) {
    }
}

static void large_message(void (*scene)(void), size_t bytes)
{
    static unsigned char memory[LARGEST_BYTES + 64];
    static uint32_t large_out[LARGEST_BYTES / 4];
    BATON_CHECK_EQ(baton_channel_init(&sized, BATON_RING_MPMC, memory, sizeof memory, bytes, 1), BATON_OK);
    large_out[bytes / 4 - 1] = bytes;
    rig_start_helper(receive_large, RIG_HIGH);
    scene();
    BATON_CHECK_EQ(baton_channel_send(&sized, large_out, BATON_FOREVER), BATON_OK);
    end_of_scene();
    rig_stop_helper();
    BATON_CHECK_EQ(large_in[bytes / 4 - 1], bytes);
}

static struct baton_rt_flags flags;

static void wait_for_flags(void *index)
{
    if (baton_rt_flags_wait(&flags, (uintptr_t)index % 2 + 1, BATON_FLAGS_ANY, NULL, BATON_FOREVER) !=
        BATON_TIMEOUT) {
        served++;
    }
    baton_task_suspend(baton_task_self());
}

static void delete_crowd(size_t count)
{
    for (size_t index = 0; index < count; index++) {
        baton_task_delete(&crowd[index]);
    }
}

/* Later waiters go ahead of earlier ones; a set wakes half of them, and a close the rest. */
static void waiters(void (*scene)(void), size_t count)
{
    flags = (struct baton_rt_flags){0};
    served = 0;
    scene();
    for (size_t index = 0; index < count; index++) {
        spawn(index, wait_for_flags, FIRST_WAITER_PRIORITY - index * GROUPS / count);
    }
    (void)baton_rt_flags_set(&flags, 1);
    baton_rt_flags_close(&flags);
    end_of_scene();
    delete_crowd(count);
    BATON_CHECK_EQ(served, count);
}

static void sleep_a_while(void *index)
{
    baton_task_sleep_until(baton_now() + 8 + (uintptr_t)index % GROUPS);
    served++;
    baton_task_suspend(baton_task_self());
}

static void timers(void (*scene)(void), size_t count)
{
    served = 0;
    scene();
    for (size_t index = 0; index < count; index++) {
        spawn(index, sleep_a_while, FIRST_WAITER_PRIORITY);
    }
    for (uint32_t tick = 0; tick < 16; tick++) {
        baton_soft_irq_raise(BATON_SOFT1);
    }
    end_of_scene();
    delete_crowd(count);
    BATON_CHECK_EQ(served, count);
}

static struct baton_rt_mutex links[MANY + 1];

static void hold_one_and_want_another(void *argument)
{
    const size_t index = (uintptr_t)argument;
    BATON_CHECK_EQ(baton_rt_mutex_lock(&links[index + 1], BATON_FOREVER), BATON_OK);
    BATON_CHECK_EQ(baton_rt_mutex_lock(&links[index], BATON_FOREVER), BATON_OK);
}

/* A priority travels down a chain of mutexes to the driver, and is taken back. */
static void chain(void (*scene)(void), size_t count)
{
    __builtin_memset(links, 0, sizeof links);
    BATON_CHECK_EQ(baton_rt_mutex_lock(&links[0], BATON_FOREVER), BATON_OK);
    for (size_t index = 0; index < count; index++) {
        spawn(index, hold_one_and_want_another, FIRST_WAITER_PRIORITY);
        baton_task_yield();
    }
    scene();
    baton_task_set_priority(&crowd[count - 1], RIG_HIGH);
    const unsigned inherited = baton_task_self()->priority;
    baton_task_set_priority(&crowd[count - 1], FIRST_WAITER_PRIORITY);
    end_of_scene();
    for (size_t index = count; index-- > 0;) {
        baton_task_delete(&crowd[index]);
    }
    baton_rt_mutex_unlock(&links[0]);
    BATON_CHECK_EQ(inherited, RIG_HIGH);
}

static struct echoes service;

static void serve(void *unused)
{
    (void)unused;
    static struct message relayed;
    baton_status status = echoes_accept(&service, &relayed, BATON_FOREVER);
    while (status == BATON_OK) {
        status = echoes_reply_and_accept(&service, &relayed, &relayed, baton_now() + LONG_TICKS);
    }
}

static void call_and_lock(void *unused)
{
    (void)unused;
    for (served = 0; served < 3; served++) {
        const baton_deadline deadline = served < 2 ? baton_now() + LONG_TICKS : BATON_FOREVER;
        BATON_CHECK_EQ(echoes_call(&service, &outgoing, &incoming, deadline), BATON_OK);
    }
    BATON_CHECK_EQ(baton_rt_mutex_lock(&links[0], baton_now() + LONG_TICKS), BATON_OK);
    baton_rt_mutex_unlock(&links[0]);
    served++;
    baton_task_suspend(baton_task_self());
}

/* A task lends its priority to a server, with a timeout and without, and then to a mutex's holder. */
static void lending(void)
{
    BATON_CHECK_EQ(baton_rt_mutex_lock(&links[0], BATON_FOREVER), BATON_OK);
    spawn(0, serve, FIRST_WAITER_PRIORITY);
    scene_masked_lending();
    spawn(1, call_and_lock, RIG_HIGH);
    baton_rt_mutex_unlock(&links[0]);
    end_of_scene();
    delete_crowd(2);
    BATON_CHECK(served == 4 && rig_is_message(&incoming, outgoing.serial));
}

/* Each message of the second half passes some of the first. */
static void ordered_messages(void)
{
    static struct ranked ordered;
    scene_masked_priority();
    for (uint8_t index = 0; index < FEW; index++) {
        BATON_CHECK_EQ(ranked_send_priority(&ordered, &outgoing, index % GROUPS, BATON_NO_WAIT), BATON_OK);
    }
    for (served = 0; ranked_recv(&ordered, &incoming, BATON_NO_WAIT) == BATON_OK;) {
        served++;
    }
    BATON_CHECK_EQ(ranked_send(&ordered, &outgoing, BATON_NO_WAIT), BATON_OK);
    end_of_scene();
    BATON_CHECK_EQ(served, FEW);
}

void rig_main(void)
{
    baton_tick_stop();
    baton_soft_irq_enable(BATON_SOFT0, BATON_IRQ_NORMAL);
    baton_soft_irq_enable(BATON_SOFT1, BATON_IRQ_LOWEST);
    baton_task_set_priority(baton_task_self(), LOWEST);

    baton_test_begin("scenes");
    interrupt_to_task();
    batch();
    large_message(scene_masked_bytes_64, 64);
    large_message(scene_masked_bytes_1024, LARGEST_BYTES);
    waiters(scene_masked_waiters_8, FEW);
    waiters(scene_masked_waiters_32, MANY);
    timers(scene_masked_timers_8, FEW);
    timers(scene_masked_timers_32, MANY);
    chain(scene_masked_chain_8, FEW);
    chain(scene_masked_chain_32, MANY);
    lending();
    ordered_messages();
    baton_test_pass();
}
