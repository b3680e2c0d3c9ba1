/*
 * An adapter enters a queue in the race. It is one C or C++ file of this form:
 *
 *     #include "suites/queues/adapter.h"
 *
 *     static const struct race_contender race_contenders[] = {
 *         {"mine", BENCH_USER, RACE_SPSC, RACE_POLLS, "FIFO, bounded"},
 *     };
 *
 *     static void *race_create(struct bench_sample *sample, const struct race_work *work, unsigned variant);
 *     RACE_INLINE bool race_push(struct race_port port, const struct race_message *message);
 *     RACE_INLINE bool race_pop(struct race_port port, struct race_message *message);
 *
 *     #include "suites/queues/race_template.h"
 *
 * race_create returns an empty queue for RACE_CAPACITY messages; each sample has its own process, so nothing
 * need be freed. The other two return false when the queue is full or empty, unless they wait. A file may
 * list up to six contenders, told apart by `variant`. A queue with batch calls also defines
 * RACE_HAS_BATCH_CALLS and these, which return how many messages moved:
 *
 *     RACE_INLINE size_t race_push_n(struct race_port, const struct race_message *messages, size_t count);
 *     RACE_INLINE size_t race_pop_n(struct race_port, struct race_message *messages, size_t count);
 *
 * Defining RACE_ONLY_BATCH_CALLS instead lets it leave out race_push and race_pop.
 *
 * The file is compiled once for each pair of RACE_BYTES and RACE_CAPACITY, so all that it defines is static.
 */
#ifndef BENCH_SUITES_QUEUES_ADAPTER_H
#define BENCH_SUITES_QUEUES_ADAPTER_H

/* Peers race as release builds. readerwriterqueue's assertions, for one, write to a line that both sides
 * share. */
#ifndef NDEBUG
#define NDEBUG
#endif

#include "suites/queues/race.h"

#ifndef RACE_BYTES
#define RACE_BYTES 8
#endif
#ifndef RACE_CAPACITY
#define RACE_CAPACITY 4096
#endif

#if RACE_BYTES < 1 || RACE_BYTES > 4096 || RACE_CAPACITY < 1
#error "a shape needs a message size of 1 to 4096 bytes, and a capacity of at least 1"
#elif RACE_BYTES % 8 == 0
typedef uint64_t race_word;
#elif !defined(RACE_INTERFACES)
#error "only scripts/race.sh --interfaces takes a message size that is not a multiple of 8"
#elif RACE_BYTES % 4 == 0
typedef uint32_t race_word;
#else
typedef uint8_t race_word;
#endif

/* Ends a contender's name where one file is built in several ways. */
#ifndef RACE_BUILD
#define RACE_BUILD ""
#endif

#define RACE_WORDS (RACE_BYTES / sizeof(race_word))
#define RACE_INLINE static inline __attribute__((always_inline))

#ifdef __cplusplus
/* Unnamed, or the linker would merge a peer's templates across message sizes. */
namespace
{
#endif

/* No word is ever 0. */
struct race_message {
    race_word words[RACE_WORDS];
};

#ifdef __cplusplus
} // namespace
#endif

#endif
