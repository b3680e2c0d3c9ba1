/*
 * The race between queues. Each contender is an adapter file (see adapter.h), compiled once for each message
 * size and capacity; this is what a suite sees of them.
 */
#ifndef BENCH_SUITES_QUEUES_RACE_H
#define BENCH_SUITES_QUEUES_RACE_H

#include "harness/sample.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { RACE_MAX_THREADS = 1024, RACE_MAX_BATCH = 256, RACE_MAX_SHAPES = 32, RACE_PRODUCER_SHIFT = 48 };

/* Who may share a queue. Each kind can do the work of those before it. */
enum race_kind { RACE_SPSC, RACE_MPSC, RACE_MPMC };

/* What a call does when the queue is full or empty. */
enum race_waiting { RACE_POLLS, RACE_SPINS, RACE_SLEEPS };

/* Words in a contender's guarantees that the race acts on: it leaves out what the contender cannot do. */
#define RACE_UNBOUNDED "unbounded"
#define RACE_UNORDERED "unordered when a thread stalls"
#define RACE_PRODUCERS_WAIT "producers wait for each other"

/* One that says this gets two set-ups, told apart by sample->setup. The long spin is a baton channel's. */
#define RACE_SETTABLE_SPIN "settable spin"
enum { RACE_DEFAULT_SPIN, RACE_LONG_SPIN };
enum { RACE_LONG_SPIN_NS = 40000 };

struct race_contender {
    const char *name; /* among entries of one name, the narrowest kind that can do the work runs */
    enum bench_origin origin;
    enum race_kind kind;
    enum race_waiting waiting;
    const char *guarantees; /* ordering and bound, as in "FIFO, bounded"; waiting and batch are added */
};

struct race_shape {
    unsigned bytes, capacity;
};

struct race_work {
    enum race_kind kind;
    struct race_shape shape;
    unsigned producers, consumers, batch;
};

/* One thread's end of a queue. */
struct race_port {
    void *queue;      /* from race_create */
    unsigned variant; /* the index into race_contenders: a constant, so a switch on it is free */
    unsigned index;   /* among the producers, or among the consumers */
};

/* A contender as compiled for one shape. */
struct race_entry {
    const struct race_contender *contender;
    struct race_shape shape;
    unsigned variant;
    bool has_batch_calls;
    void *(*create)(struct bench_sample *, const struct race_work *, unsigned variant);
    /* The stream's threads, with the queue's calls inlined. Their argument is a struct race_stream. */
    void (*produce)(struct bench_thread *);
    void (*consume)(struct bench_thread *);
    /* For other experiments: one message whose every word is `tag`, which must not be 0. */
    bool (*push)(void *queue, unsigned index, uint64_t tag);
    bool (*pop)(void *queue, unsigned index, uint64_t *tag);
    struct race_entry *next;
};

void race_register(struct race_entry *entry);

struct race_peer {
    const char *name, *package;
    enum race_kind kind;
};

/* Gives the last case a skipped row for each of these peers that could do its work but was not built. */
void race_add_missing(struct bench_plan *plan, const struct race_peer *peers, size_t count,
                      enum race_kind kind);

/* The compiled shapes whose size is a multiple of `word_bytes`, smallest first. Returns how many. */
size_t race_shapes_of(unsigned word_bytes, struct race_shape shapes[RACE_MAX_SHAPES]);

/* Those whose words hold a whole tag. The others suit only a stream from one producer to one consumer. */
static inline size_t race_shapes(struct race_shape shapes[RACE_MAX_SHAPES])
{
    return race_shapes_of(sizeof(uint64_t), shapes);
}

/* Says whether a contender takes part in a case. */
typedef bool race_filter(const struct race_contender *contender);

/* Adds a case in which producers stream to consumers, with every contender that can do the work. */
void race_add_stream(struct bench_plan *plan, const struct race_work *work, struct bench_case spec,
                     race_filter *takes_part);

/*
 * Adds the contenders to the latest case, for an experiment of the caller's. In `run`, sample->data is the
 * struct race_entry, and race_back_off is what to do when a polling call fails.
 */
void race_add_contenders(struct bench_plan *plan, const struct race_work *work, race_filter *takes_part,
                         void (*run)(struct bench_sample *));
void race_back_off(const struct bench_sample *sample);

/* ---- Between the template and the stream ---- */

struct race_stream {
    const struct race_work *work;
    void *queue;
    bool keeps_order;
    BENCH_ISOLATED unsigned producers_done;
    uint64_t sent_checksum, received, checksum;
};

/* Producer `producer`'s message number `number`, counting from 1. */
static inline uint64_t race_tag(uint64_t producer, uint64_t number)
{
    return producer << RACE_PRODUCER_SHIFT | number;
}

/* A consumer found nothing for the `misses`-th time running. Backs off, or fails the row if messages are
 * lost. */
void race_found_nothing(struct bench_thread *thread, uint64_t misses);
void race_out_of_order(struct bench_thread *thread, uint64_t tag, uint64_t previous)
    __attribute__((noreturn));
void race_producer_done(struct bench_thread *thread);
void race_consumer_done(struct bench_thread *thread, uint64_t received, uint64_t checksum);

#ifdef __cplusplus
}
#endif

#endif
