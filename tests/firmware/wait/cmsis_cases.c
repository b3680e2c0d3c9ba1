/* What a one-core back end promises among threads of chosen priorities. They run at osPriorityNormal. */
#include "handler_cases.h"

#include <baton/channel.h>
#include <baton/harness.h>
#include <baton/wait.h>
#include <cmsis_os2.h>

#include <string.h>

/* At 64 ns an instruction, the alarm can be moved across the whole of a send that wakes a select. */
enum { SWEEP_INSTRUCTIONS = 700, ALARM_NS = 40000, CROWD = 24, MOST_FLAGS = 9 };

BATON_CHANNEL_DEFINE(words, mpmc, uint32_t, 2)

static struct words channels[CROWD];
static osThreadId_t threads[CROWD];
static _Atomic uint32_t received;
static _Atomic uint32_t cut_ins;
static _Atomic uint32_t flags_set;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming): the linker's names */
uint32_t __real_osThreadFlagsSet(osThreadId_t thread, uint32_t flags);
uint32_t __wrap_osThreadFlagsSet(osThreadId_t thread, uint32_t flags);

uint32_t __wrap_osThreadFlagsSet(osThreadId_t thread, uint32_t flags)
{
    flags_set++;
    return __real_osThreadFlagsSet(thread, flags);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-identifier-naming) */

static void start(size_t index, osThreadFunc_t body, struct words *channel, int priority)
{
    const osThreadAttr_t attributes = {
        .attr_bits = osThreadJoinable, .priority = (osPriority_t)priority, .stack_size = 512};
    threads[index] = osThreadNew(body, channel, &attributes);
    BATON_CHECK(threads[index] != NULL);
}

static void finish(size_t count)
{
    for (size_t index = 0; index < CROWD; index++) {
        words_close(&channels[index]);
    }
    for (size_t index = 0; index < count; index++) {
        BATON_CHECK_EQ(osThreadJoin(threads[index]), osOK);
    }
    memset(channels, 0, sizeof channels);
    received = 0;
}

static void send(struct words *channel)
{
    BATON_CHECK_EQ(words_send(channel, &(uint32_t){1}, BATON_NO_WAIT), BATON_OK);
}

static void select_and_count(void *channel)
{
    const struct baton_choice choice = words_can_recv(channel);
    size_t chosen = 0;
    uint32_t item = 0;
    while (baton_select(&choice, 1, &chosen, BATON_FOREVER) == BATON_OK &&
           words_recv(channel, &item, BATON_NO_WAIT) == BATON_OK) {
        received++;
    }
}

/* The selecting thread outranks this one, so it has emptied the channel by the time that the send returns. */
static void cut_in(void *channel)
{
    while (osThreadFlagsWait(3, osFlagsWaitAny, osWaitForever) == 1) {
        send(channel);
        BATON_CHECK_EQ(words_count(channel), 0);
        cut_ins++;
    }
}

static void wake_second_sender(void)
{
    baton_alarm_stop();
    (void)osThreadFlagsSet(threads[1], 1);
}

static void a_preempted_sender_delays_no_select(void)
{
    start(0, select_and_count, channels, osPriorityRealtime);
    start(1, cut_in, channels, osPriorityHigh);
    for (uint32_t delay = 0; delay < SWEEP_INSTRUCTIONS; delay++) {
        baton_alarm_start(ALARM_NS, wake_second_sender, BATON_IRQ_NORMAL);
        baton_delay_instructions(delay);
        send(channels);
        while (cut_ins == delay) {
        }
    }
    BATON_CHECK_EQ(received, 2 * SWEEP_INSTRUCTIONS);
    (void)osThreadFlagsSet(threads[1], 2);
    finish(2);
}

static baton_atomic_u32 generation;

static void count_generations(void *unused)
{
    (void)unused;
    for (uint32_t seen = 0; seen != UINT32_MAX; received = seen) {
        (void)baton_sleep_while(&generation, seen, BATON_FOREVER);
        seen = baton_load(&generation, BATON_RELAXED);
    }
}

static void cut_in_and_wake_one(void *unused)
{
    (void)unused;
    while (osThreadFlagsWait(3, osFlagsWaitAny, osWaitForever) == 1) {
        const uint32_t next = baton_fetch_add(&generation, 1U, BATON_RELAXED) + 1;
        baton_wake_one(&generation);
        BATON_CHECK_EQ(received, next);
        cut_ins++;
    }
}

static void a_preempted_wake_of_all_delays_no_wake_of_one(void)
{
    cut_ins = 0;
    start(0, count_generations, NULL, osPriorityRealtime);
    start(1, cut_in_and_wake_one, NULL, osPriorityHigh);
    for (uint32_t delay = 0; delay < SWEEP_INSTRUCTIONS; delay++) {
        baton_alarm_start(ALARM_NS, wake_second_sender, BATON_IRQ_NORMAL);
        baton_delay_instructions(delay);
        baton_wake_all(&generation);
        while (cut_ins == delay) {
        }
    }
    (void)osThreadFlagsSet(threads[1], 2);
    baton_store(&generation, UINT32_MAX, BATON_RELAXED);
    baton_wake_all(&generation);
    finish(2);
}

static void receive_and_count(void *channel)
{
    uint32_t item = 0;
    (void)!words_recv(channel, &item, BATON_FOREVER);
    received++;
}

static bool crowd_shares_a_channel;

/* The last thread is the best and is not sent anything, and the first few cannot run before the test does. */
static void wake_the_crowd(void)
{
    baton_alarm_stop();
    flags_set = 0;
    for (size_t index = 0; index < CROWD - 1; index++) {
        crowd_shares_a_channel ? words_close(channels) : send(&channels[index]);
    }
    BATON_CHECK_BETWEEN(flags_set, 1, MOST_FLAGS);
    cut_ins = 1;
}

static void one_interrupt_sets_few_flags_and_wakes_everyone(void)
{
    for (int shared = 0; shared < 2; shared++) {
        crowd_shares_a_channel = shared != 0;
        for (size_t index = 0; index < CROWD; index++) {
            start(index, receive_and_count, &channels[shared && index < CROWD - 1 ? 0 : index],
                  (index < CROWD / 2 ? osPriorityLow : osPriorityNormal) + (int)index % (CROWD / 2) + 1);
        }
        BATON_CHECK_EQ(osDelay(20), osOK);
        cut_ins = 0;
        baton_alarm_start(ALARM_NS, wake_the_crowd, BATON_IRQ_NORMAL);
        while (cut_ins == 0) {
        }
        BATON_CHECK_EQ(received, CROWD / 2 - 1);
        BATON_CHECK_EQ(osDelay(20), osOK);
        BATON_CHECK_EQ(received, CROWD - 1);
        finish(CROWD);
    }
}

const struct contract_case cmsis_cases[] = {
    CONTRACT_ALONE(a_preempted_sender_delays_no_select),
    CONTRACT_ALONE(a_preempted_wake_of_all_delays_no_wake_of_one),
    CONTRACT_ALONE(one_interrupt_sets_few_flags_and_wakes_everyone),
    {NULL, NULL, false},
};
