/* Calls that never switch tasks. */
#include "rig.h"

enum { BURST = 32 };

struct large {
    struct message message;
    uint32_t padding[12];
};

BATON_CHANNEL_DEFINE(messages, mpmc, struct message, BURST)
BATON_CHANNEL_DEFINE(words, mpmc, uint32_t, BURST)
BATON_CHANNEL_DEFINE(larges, mpmc, struct large, 4)
BATON_CHANNEL_DEFINE(ranked, priority, struct message, 4)
BATON_RT_POOL_DEFINE(blocks, struct large, 4)
BATON_CHANNEL_DEFINE(pointers, mpmc, struct large *, 4)

static struct messages channel;
static struct message outgoing = RIG_MESSAGE;
static struct message incoming;

/* One loop for every channel, so that the rows differ only in the calls. */
#define DEFINE_SELF(name, send, recv, target, out, in, out_serial, in_serial)                         \
    static bool name(uint32_t operations)                                                             \
    {                                                                                                 \
        uint32_t sum = 0;                                                                             \
        baton_stopwatch_start();                                                                      \
        for (uint32_t serial = operations; serial != 0; serial--) {                                   \
            (out_serial) = serial;                                                                    \
            if (send(target, &(out), BATON_NO_WAIT) != BATON_OK ||                                    \
                recv(target, &(in), BATON_NO_WAIT) != BATON_OK) {                                     \
                return false;                                                                         \
            }                                                                                         \
            sum += (in_serial);                                                                       \
        }                                                                                             \
        baton_stopwatch_stop();                                                                       \
        return rig_sum_is_right(sum, operations) && __builtin_memcmp(&(in), &(out), sizeof(in)) == 0; \
    }

static struct words word_channel;
static uint32_t outgoing_word;
static uint32_t incoming_word;
static struct larges large_channel;
static struct large outgoing_large = {RIG_MESSAGE, {[11] = 1}};
static struct large incoming_large;
static struct ranked ranked_channel;
static struct baton_channel sized;

DEFINE_SELF(self_16, messages_send, messages_recv, &channel, outgoing, incoming, outgoing.serial,
            incoming.serial)
DEFINE_SELF(self_4, words_send, words_recv, &word_channel, outgoing_word, incoming_word, outgoing_word,
            incoming_word)
DEFINE_SELF(self_64, larges_send, larges_recv, &large_channel, outgoing_large, incoming_large,
            outgoing_large.message.serial, incoming_large.message.serial)
DEFINE_SELF(self_priority, ranked_send, ranked_recv, &ranked_channel, outgoing, incoming, outgoing.serial,
            incoming.serial)
DEFINE_SELF(self_run_time, baton_channel_send, baton_channel_recv, &sized, outgoing, incoming,
            outgoing.serial, incoming.serial)

/* As behind a wrapper that takes any message: the compiler cannot see how large it is. */
BATON_INLINE void *hidden(void *message)
{
    __asm__("" : "+r"(message));
    return message;
}

#define SEND_OPAQUE(target, message, deadline) baton_channel_send(target, hidden(message), deadline)
#define RECV_OPAQUE(target, message, deadline) baton_channel_recv(target, hidden(message), deadline)
DEFINE_SELF(self_opaque, SEND_OPAQUE, RECV_OPAQUE, &sized, outgoing, incoming, outgoing.serial,
            incoming.serial)

static bool self_pool(uint32_t operations)
{
    static struct blocks pool;
    static struct pointers pointer_channel;
    uint32_t sum = 0;
    baton_stopwatch_start();
    for (uint32_t serial = operations; serial != 0; serial--) {
        struct large *sent = NULL;
        struct large *received = NULL;
        if (blocks_alloc(&pool, &sent, BATON_NO_WAIT) != BATON_OK) {
            return false;
        }
        sent->message.serial = serial;
        if (pointers_send(&pointer_channel, &sent, BATON_NO_WAIT) != BATON_OK ||
            pointers_recv(&pointer_channel, &received, BATON_NO_WAIT) != BATON_OK) {
            return false;
        }
        sum += received->message.serial;
        (void)blocks_free(&pool, received);
    }
    baton_stopwatch_stop();
    return rig_sum_is_right(sum, operations) && blocks_available(&pool) == 4;
}

static bool burst(uint32_t operations)
{
    uint32_t sum = 0;
    baton_stopwatch_start();
    for (uint32_t first = operations; first != 0; first -= BURST) {
        for (uint32_t serial = first; serial != first - BURST; serial--) {
            outgoing.serial = serial;
            if (messages_send(&channel, &outgoing, BATON_NO_WAIT) != BATON_OK) {
                return false;
            }
        }
        for (uint32_t left = BURST; left != 0; left--) {
            if (messages_recv(&channel, &incoming, BATON_NO_WAIT) != BATON_OK) {
                return false;
            }
            sum += incoming.serial;
        }
    }
    baton_stopwatch_stop();
    return rig_sum_is_right(sum, operations) && rig_is_message(&incoming, 1);
}

/* Each round sends what the last one received, with one message changed, so a fault in any round lasts. */
BATON_INLINE bool batch_from(uint32_t head, uint32_t operations)
{
    static struct message buffers[2][BURST];
    const uint32_t rounds = operations / BURST;
    channel.state.fifo.head = head;
    for (uint32_t index = 0; index < BURST; index++) {
        buffers[rounds % 2][index] = (struct message)RIG_MESSAGE;
        buffers[1 - rounds % 2][index] = (struct message){0};
    }

    baton_stopwatch_start();
    for (uint32_t round = rounds; round != 0; round--) {
        size_t sent = 0;
        size_t received = 0;
        buffers[round % 2][round % BURST].serial += round;
        if (messages_send_n(&channel, buffers[round % 2], BURST, &sent, BATON_NO_WAIT) != BATON_OK ||
            messages_recv_n(&channel, buffers[1 - round % 2], BURST, &received, BATON_NO_WAIT) != BATON_OK ||
            received != BURST) {
            return false;
        }
    }
    baton_stopwatch_stop();

    bool right = true;
    for (uint32_t index = 0; index < BURST; index++) {
        uint32_t serial = 0;
        for (uint32_t round = index; round <= rounds; round += BURST) {
            serial += round;
        }
        right = right && rig_is_message(&buffers[0][index], serial);
    }
    return right;
}

static bool batch(uint32_t operations)
{
    return batch_from(0, operations);
}

/* Every batch wraps round the ring's end, and none of its steps is aligned. */
static bool batch_wrapping(uint32_t operations)
{
    return batch_from(BURST - 3, operations);
}

static bool semaphore(uint32_t operations)
{
    static struct baton_rt_semaphore units;
    baton_stopwatch_start();
    for (uint32_t left = operations; left != 0; left--) {
        if (baton_rt_semaphore_give(&units) != BATON_OK ||
            baton_rt_semaphore_take(&units, BATON_FOREVER) != BATON_OK) {
            return false;
        }
    }
    baton_stopwatch_stop();
    return baton_rt_semaphore_count(&units) == 0;
}

static bool mutex(uint32_t operations)
{
    static struct baton_rt_mutex lock;
    baton_stopwatch_start();
    for (uint32_t left = operations; left != 0; left--) {
        if (baton_rt_mutex_lock(&lock, BATON_FOREVER) != BATON_OK) {
            return false;
        }
        baton_rt_mutex_unlock(&lock);
    }
    baton_stopwatch_stop();
    return baton_rt_mutex_owner(&lock) == NULL;
}

void rig_main(void)
{
    static unsigned char memory[128];
    BATON_CHECK_EQ(baton_channel_init(&sized, BATON_RING_MPMC, memory, sizeof memory, sizeof outgoing, 5),
                   BATON_OK);

    rig_measure("self-16", self_16);
    rig_measure("self-4", self_4);
    rig_measure("self-16-run-time", self_run_time);
    rig_measure("self-16-opaque", self_opaque);
    rig_measure("self-16-priority", self_priority);
    rig_measure("self-64", self_64);
    rig_measure("self-64-pool", self_pool);
    rig_measure("burst", burst);
    rig_measure("batch", batch);
    rig_measure("batch-wrapping", batch_wrapping);
    rig_measure("semaphore", semaphore);
    rig_measure("mutex", mutex);
}
