/* The channels that the program has named, and their statistics. */
#include "shell_internal.h"

#include <baton/rtos/inspect.h>
#include <baton/rtos/scheduler.h>

#include <inttypes.h>
#include <stdio.h>

struct named_channel {
    const char *name;
    struct baton_channel channel;
};

static struct named_channel channels[BATON_SHELL_CHANNELS];
static size_t channel_count;

baton_status baton_shell_add_channel(const char *name, struct baton_channel channel)
{
    if (name == NULL || channel.state == NULL) {
        return BATON_INVALID;
    }
    const baton_critical_state saved = baton_rt_enter();
    const bool fits = channel_count < BATON_SHELL_CHANNELS;
    if (fits) {
        channels[channel_count++] = (struct named_channel){name, channel};
    }
    baton_critical_exit(saved);
    return fits ? BATON_OK : BATON_FULL;
}

static bool has_queue(const struct baton_channel *channel, const struct baton_wait_queue *queue)
{
    return queue == &channel->state->gate.waiters ||
           (baton_rt_is_slotted(channel) && queue == &baton_rt_book_of(channel)->senders);
}

const char *baton_shell_channel_name(const struct baton_wait_queue *queue)
{
    for (size_t index = 0; index < channel_count; index++) {
        if (has_queue(&channels[index].channel, queue)) {
            return channels[index].name;
        }
    }
    return NULL;
}

static unsigned count_waiters(const struct baton_channel *channel)
{
    unsigned waiters = 0;
    baton_scheduler_lock();
    for (const struct baton_task *task = baton_task_next(NULL); task != NULL; task = baton_task_next(task)) {
        waiters += has_queue(channel, task->waits_on) ? 1 : 0;
    }
    baton_scheduler_unlock();
    return waiters;
}

void baton_shell_list_channels(const char *const *arguments)
{
    (void)arguments;
    if (channel_count == 0) {
        puts("the program has named no channel with baton_shell_add_channel");
        return;
    }
    puts("NAME          ITEM CAPACITY     HELD     PEAK    REFUSED WAITERS STATE");
    for (size_t index = 0; index < channel_count; index++) {
        const struct baton_channel *const channel = &channels[index].channel;
        printf("%-12s %5" PRIu32 " %8" PRIu32 " %8u", channels[index].name, channel->item_size,
               channel->capacity, (unsigned)baton_channel_count(channel));
#ifdef BATON_STATS
        const struct baton_stats stats = baton_channel_stats(channel);
        printf(" %8" PRIu32 " %10" PRIu32, stats.high_water, stats.dropped);
#else
        printf(" %8s %10s", "-", "-");
#endif
        printf(" %7u %s\n", count_waiters(channel),
               (channel->state->fifo.count & BATON_RT_CLOSED) != 0 ? "closed" : "open");
    }
}
