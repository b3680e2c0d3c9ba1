/* The loops that every contender runs, compiled around its adapter's calls. An adapter includes this last. */
#ifndef BENCH_SUITES_QUEUES_RACE_TEMPLATE_H
#define BENCH_SUITES_QUEUES_RACE_TEMPLATE_H

#include "suites/queues/adapter.h"

#define RACE_VARIANTS (sizeof race_contenders / sizeof race_contenders[0])

#ifdef RACE_ONLY_BATCH_CALLS
RACE_INLINE bool race_push(struct race_port port, const struct race_message *message)
{
    return race_push_n(port, message, 1) != 0;
}

RACE_INLINE bool race_pop(struct race_port port, struct race_message *message)
{
    return race_pop_n(port, message, 1) != 0;
}
#endif

#if defined(RACE_HAS_BATCH_CALLS) || defined(RACE_ONLY_BATCH_CALLS)
#define RACE_BATCHES true
#else
/* Such a queue runs the single-message loop in every case. */
#define RACE_BATCHES false
#define race_push_n(port, messages, count) ((void)(count), (size_t)race_push(port, messages))
#define race_pop_n(port, messages, count) ((void)(count), (size_t)race_pop(port, messages))
#endif

/* A narrow word has room only for the lowest bits of a message's number. */
#define RACE_IS_NARROW (sizeof(race_word) < sizeof(uint64_t))

RACE_INLINE race_word race_word_of(uint64_t tag)
{
    return (race_word)(RACE_IS_NARROW ? 2 * tag + 1 : tag);
}

RACE_INLINE void race_fill(struct race_message *message, uint64_t tag)
{
#pragma GCC unroll 32
    for (size_t i = 0; i < RACE_WORDS; i++) {
        message->words[i] = race_word_of(tag);
    }
}

RACE_INLINE uint64_t race_sum(const struct race_message *message)
{
    uint64_t sum = 0;
#pragma GCC unroll 32
    for (size_t i = 0; i < RACE_WORDS; i++) {
        sum += message->words[i];
    }
    return sum;
}

RACE_INLINE struct race_port race_port_of(const struct bench_thread *thread, unsigned variant)
{
    const struct race_port port = {((const struct race_stream *)thread->arg)->queue, variant, thread->index};
    return port;
}

/* The batch size to use, or 0 for single calls. */
RACE_INLINE size_t race_batch(const struct bench_thread *thread)
{
    const unsigned batch = RACE_BATCHES ? ((const struct race_stream *)thread->arg)->work->batch : 1;
    return batch > 1 ? batch : 0;
}

RACE_INLINE void race_produce(struct bench_thread *thread, unsigned variant)
{
    const struct race_port port = race_port_of(thread, variant);
    const size_t batch = race_batch(thread);
    const uint64_t end = race_tag(port.index, thread->ops + 1);
    uint64_t tag = race_tag(port.index, 1);
    BENCH_ISOLATED struct race_message messages[RACE_MAX_BATCH];
    bench_ready(thread);
    for (; batch == 0 && tag != end; tag++) {
        struct race_message message;
        race_fill(&message, tag);
        while (__builtin_expect(!race_push(port, &message), 0)) {
            race_back_off(thread->sample);
        }
    }
    while (tag != end) {
        const size_t count = end - tag < batch ? (size_t)(end - tag) : batch;
        for (size_t i = 0; i < count; i++) {
            race_fill(&messages[i], tag++);
        }
        for (size_t sent = 0; (sent += race_push_n(port, messages + sent, count - sent)) < count;) {
            race_back_off(thread->sample);
        }
    }
    race_producer_done(thread);
}

/*
 * Checks that a producer's numbers rise, and returns the message's share of the checksum. `latest` is the
 * last tag seen, and `latest_of` that of each other producer, so a run from one producer stays in registers.
 * Narrow messages come from one producer, and add nothing to the checksum unless they are torn.
 */
RACE_INLINE uint64_t race_check(struct bench_thread *thread, const struct race_message *message,
                                uint64_t *latest, uint64_t *latest_of)
{
    const uint64_t tag = message->words[0];
    if (RACE_IS_NARROW) {
        if (__builtin_expect(tag != race_word_of(++*latest), 0)) {
            race_out_of_order(thread, tag / 2, *latest - 1);
        }
        return race_sum(message) - tag * RACE_WORDS;
    }
    if (__builtin_expect(tag != *latest + 1, 0)) {
        latest_of[*latest >> RACE_PRODUCER_SHIFT] = *latest;
        const uint64_t producer = tag >> RACE_PRODUCER_SHIFT;
        if (producer >= RACE_MAX_THREADS) {
            race_out_of_order(thread, tag, 0);
        }
        /* A lone consumer must see every number; one of several sees gaps. */
        const uint64_t previous = race_tag(producer, 0) | latest_of[producer];
        if ((thread->count == 1 ? tag != previous + 1 : tag <= previous) &&
            ((const struct race_stream *)thread->arg)->keeps_order) {
            race_out_of_order(thread, tag, previous);
        }
    }
    *latest = tag;
    return race_sum(message);
}

/* Each consumer takes its share of the messages, so no end marker is needed, even by one that waits. */
RACE_INLINE void race_consume(struct bench_thread *thread, unsigned variant)
{
    const struct race_port port = race_port_of(thread, variant);
    const size_t batch = race_batch(thread);
    uint64_t latest_of[RACE_MAX_THREADS] = {0};
    uint64_t latest = 0;
    uint64_t checksum = 0;
    uint64_t left = thread->ops;
    BENCH_ISOLATED struct race_message messages[RACE_MAX_BATCH];
    bench_ready(thread);
    for (; batch == 0 && left != 0; left--) {
        struct race_message message;
        for (uint64_t misses = 1; __builtin_expect(!race_pop(port, &message), 0); misses++) {
            race_found_nothing(thread, misses);
        }
        checksum += race_check(thread, &message, &latest, latest_of);
    }
    while (left != 0) {
        const size_t wanted = left < batch ? (size_t)left : batch;
        size_t count;
        for (uint64_t misses = 1; (count = race_pop_n(port, messages, wanted)) == 0; misses++) {
            race_found_nothing(thread, misses);
        }
        for (size_t i = 0; i < count; i++) {
            checksum += race_check(thread, &messages[i], &latest, latest_of);
        }
        left -= count;
    }
    race_consumer_done(thread, thread->ops - left, checksum);
}

RACE_INLINE bool race_push_tag(struct race_port port, uint64_t tag)
{
    struct race_message message;
    race_fill(&message, tag);
    return race_push(port, &message);
}

/* A torn message comes out as 0, which no sender uses. */
RACE_INLINE bool race_pop_tag(struct race_port port, uint64_t *tag)
{
    struct race_message message;
    if (!race_pop(port, &message)) {
        return false;
    }
    *tag = race_sum(&message) == message.words[0] * RACE_WORDS ? message.words[0] : 0;
    return true;
}

/* Aligned, so that the order of linking does not move a loop across a fetch boundary. */
#define RACE_LOOP __attribute__((aligned(64))) static

/* A variant beyond the adapter's list is never registered, so the compiler drops its functions. */
#define RACE_INSTANTIATE(n)                                                    \
    RACE_LOOP void race_produce_##n(struct bench_thread *thread)               \
    {                                                                          \
        if (n < RACE_VARIANTS) {                                               \
            race_produce(thread, n);                                           \
        }                                                                      \
    }                                                                          \
    RACE_LOOP void race_consume_##n(struct bench_thread *thread)               \
    {                                                                          \
        if (n < RACE_VARIANTS) {                                               \
            race_consume(thread, n);                                           \
        }                                                                      \
    }                                                                          \
    static bool race_push_##n(void *race_queue, unsigned index, uint64_t tag)  \
    {                                                                          \
        const struct race_port port = {race_queue, n, index};                  \
        return n < RACE_VARIANTS && race_push_tag(port, tag);                  \
    }                                                                          \
    static bool race_pop_##n(void *race_queue, unsigned index, uint64_t *tag)  \
    {                                                                          \
        const struct race_port port = {race_queue, n, index};                  \
        return n < RACE_VARIANTS && race_pop_tag(port, tag);                   \
    }                                                                          \
    __attribute__((constructor)) static void race_register_##n(void)           \
    {                                                                          \
        static struct race_entry entry = {&race_contenders[n % RACE_VARIANTS], \
                                          {RACE_BYTES, RACE_CAPACITY},         \
                                          n,                                   \
                                          RACE_BATCHES,                        \
                                          race_create,                         \
                                          race_produce_##n,                    \
                                          race_consume_##n,                    \
                                          race_push_##n,                       \
                                          race_pop_##n,                        \
                                          NULL};                               \
        if (n < RACE_VARIANTS) {                                               \
            race_register(&entry);                                             \
        }                                                                      \
    }

typedef char race_at_most_six_contenders_a_file[RACE_VARIANTS <= 6 ? 1 : -1];

RACE_INSTANTIATE(0)
RACE_INSTANTIATE(1)
RACE_INSTANTIATE(2)
RACE_INSTANTIATE(3)
RACE_INSTANTIATE(4)
RACE_INSTANTIATE(5)

#endif
