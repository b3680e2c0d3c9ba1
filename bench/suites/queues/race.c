/* Keeps the list of adapters, enters them in cases, and runs and verifies a stream. */
#include "suites/queues/race.h"

#include <baton/atomic.h>

#include <inttypes.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

/* Constructors fill this, so it cannot be passed around. Sorted by name, so link order does not matter. */
static struct race_entry *entries;

void race_register(struct race_entry *entry)
{
    struct race_entry **link = &entries;
    while (*link != NULL && strcmp((*link)->contender->name, entry->contender->name) <= 0) {
        link = &(*link)->next;
    }
    entry->next = *link;
    *link = entry;
}

static int compare_shapes(const void *left, const void *right)
{
    const struct race_shape *a = left;
    const struct race_shape *b = right;
    return a->bytes != b->bytes ? (a->bytes > b->bytes) - (a->bytes < b->bytes)
                                : (a->capacity > b->capacity) - (a->capacity < b->capacity);
}

size_t race_shapes_of(unsigned word_bytes, struct race_shape shapes[RACE_MAX_SHAPES])
{
    size_t count = 0;
    for (const struct race_entry *entry = entries; entry != NULL && count < RACE_MAX_SHAPES;
         entry = entry->next) {
        if (entry->shape.bytes % word_bytes == 0 &&
            bsearch(&entry->shape, shapes, count, sizeof *shapes, compare_shapes) == NULL) {
            shapes[count++] = entry->shape;
            qsort(shapes, count, sizeof *shapes, compare_shapes);
        }
    }
    return count;
}

/* Every polling contender, baton too, gets the best of these. 0 pauses means yielding the CPU. */
static const struct {
    const char *name;
    unsigned pauses;
} back_offs[] = {{"yield", 0}, {"pause-1", 1}, {"pause-16", 16}, {"pause-128", 128}};

void race_back_off(const struct bench_sample *sample)
{
    const unsigned pauses = back_offs[sample->setup].pauses;
    if (pauses == 0) {
        sched_yield();
    }
    for (unsigned i = 0; i < pauses; i++) {
        baton_spin_hint();
    }
}

static bool can_do(const struct race_entry *entry, const struct race_work *work, race_filter *takes_part)
{
    return compare_shapes(&entry->shape, &work->shape) == 0 && entry->contender->kind >= work->kind &&
           takes_part(entry->contender);
}

/* The narrowest entry of that name that can do the work, or NULL. */
static const struct race_entry *best_named(const char *name, const struct race_work *work,
                                           race_filter *takes_part)
{
    const struct race_entry *best = NULL;
    for (const struct race_entry *entry = entries; entry != NULL; entry = entry->next) {
        if (strcmp(entry->contender->name, name) == 0 && can_do(entry, work, takes_part) &&
            (best == NULL || entry->contender->kind < best->contender->kind)) {
            best = entry;
        }
    }
    return best;
}

static bool spins_on_a_shared_cpu(const struct race_contender *contender, const struct race_work *work,
                                  unsigned cpus)
{
    return contender->waiting == RACE_SPINS
               ? work->producers + work->consumers > cpus
               : work->producers > cpus && strstr(contender->guarantees, RACE_PRODUCERS_WAIT) != NULL;
}

static void add_contenders(struct bench_plan *plan, const struct race_work *work, race_filter *takes_part,
                           void (*run)(struct bench_sample *), unsigned cpus)
{
    static const char *const waiting[] = {
        [RACE_POLLS] = "polls", [RACE_SPINS] = "spins", [RACE_SLEEPS] = "sleeps"};
    /* Where threads share a CPU, pausing only burns the time that the other side needs. */
    const size_t setups =
        work->producers + work->consumers > cpus ? 1 : sizeof back_offs / sizeof back_offs[0];
    for (const struct race_entry *entry = entries; entry != NULL; entry = entry->next) {
        const struct race_contender *contender = entry->contender;
        if (entry != best_named(contender->name, work, takes_part)) {
            continue;
        }
        struct bench_contender row = {.name = contender->name,
                                      .origin = contender->origin,
                                      .guarantees = bench_format("%s, %s, batch %u", contender->guarantees,
                                                                 waiting[contender->waiting],
                                                                 entry->has_batch_calls ? work->batch : 1),
                                      .run = run,
                                      .data = entry};
        if (spins_on_a_shared_cpu(contender, work, cpus) && bench_scale(plan) != BENCH_FULL) {
            row.skip = "spins through whole time slices on a shared CPU; only --full tries it";
        }
        for (size_t i = 0; contender->waiting == RACE_POLLS && i < setups; i++) {
            row.setups[i] = back_offs[i].name;
        }
        if (setups > 1 && strstr(contender->guarantees, RACE_SETTABLE_SPIN) != NULL) {
            row.setups[RACE_DEFAULT_SPIN] = "its default spin";
            row.setups[RACE_LONG_SPIN] = bench_format("spin set to %d us", RACE_LONG_SPIN_NS / 1000);
        }
        bench_add_contender(plan, &row);
    }
}

void race_add_contenders(struct bench_plan *plan, const struct race_work *work, race_filter *takes_part,
                         void (*run)(struct bench_sample *))
{
    add_contenders(plan, work, takes_part, run, bench_cpu_count(plan));
}

static bool was_built(const char *name)
{
    const struct race_entry *entry = entries;
    while (entry != NULL && strcmp(entry->contender->name, name) != 0) {
        entry = entry->next;
    }
    return entry != NULL;
}

void race_add_missing(struct bench_plan *plan, const struct race_peer *peers, size_t count,
                      enum race_kind kind)
{
    for (const struct race_peer *peer = peers; peer < peers + count; peer++) {
        if (peer->kind >= kind && !was_built(peer->name)) {
            bench_add_contender(plan, &(struct bench_contender){.name = peer->name,
                                                                .origin = BENCH_PEER,
                                                                .package = peer->package});
        }
    }
}

void race_found_nothing(struct bench_thread *thread, uint64_t misses)
{
    /* Counted only once the producers are done: far longer than any queue takes to show a message. */
    enum { PATIENCE = 1 << 15, NOTICE = 1 << 10 };
    static _Thread_local uint64_t misses_while_sending;
    const struct race_stream *stream = thread->arg;
    if (misses == 1) {
        misses_while_sending = 0;
    } else if (misses % NOTICE == 0) {
        if (__atomic_load_n(&stream->producers_done, __ATOMIC_ACQUIRE) < stream->work->producers) {
            misses_while_sending = misses;
        } else if (misses - misses_while_sending > PATIENCE) {
            bench_fail(thread->sample, "messages were lost: all were sent, but the queue stays empty");
        }
    }
    race_back_off(thread->sample);
}

void race_out_of_order(struct bench_thread *thread, uint64_t tag, uint64_t previous)
{
    const uint64_t number_mask = race_tag(1, 0) - 1;
    bench_fail(thread->sample,
               "a message was lost, doubled, reordered or damaged: producer %" PRIu64 "'s number %" PRIu64
               " came after %" PRIu64,
               tag >> RACE_PRODUCER_SHIFT, tag & number_mask, previous & number_mask);
}

void race_producer_done(struct bench_thread *thread)
{
    struct race_stream *stream = thread->arg;
    const uint64_t count = thread->ops;
    const uint64_t numbers = count % 2 == 0 ? count / 2 * (count + 1) : (count + 1) / 2 * count;
    const uint64_t tags = race_tag(thread->index, 0) * count + numbers;
    const unsigned bytes = stream->work->shape.bytes;
    __atomic_fetch_add(&stream->sent_checksum, bytes % sizeof tags == 0 ? tags * (bytes / sizeof tags) : 0,
                       __ATOMIC_RELAXED);
    __atomic_fetch_add(&stream->producers_done, 1, __ATOMIC_RELEASE);
}

void race_consumer_done(struct bench_thread *thread, uint64_t received, uint64_t checksum)
{
    struct race_stream *stream = thread->arg;
    bench_done(thread);
    __atomic_fetch_add(&stream->received, received, __ATOMIC_RELAXED);
    __atomic_fetch_add(&stream->checksum, checksum, __ATOMIC_RELAXED);
}

static void run_stream(struct bench_sample *sample)
{
    const struct race_entry *entry = sample->data;
    const struct race_work *work = sample->config;
    if (work->producers > RACE_MAX_THREADS || work->consumers > RACE_MAX_THREADS ||
        work->batch > RACE_MAX_BATCH) {
        bench_skip(sample, "the race takes at most %d threads a side and batches of %d", RACE_MAX_THREADS,
                   RACE_MAX_BATCH);
    }
    struct race_stream stream = {.work = work,
                                 .queue = entry->create(sample, work, entry->variant),
                                 .keeps_order = work->producers + work->consumers == 2 ||
                                                strstr(entry->contender->guarantees, RACE_UNORDERED) == NULL};
    bench_add_threads(sample, work->consumers, entry->consume, &stream);
    bench_add_threads(sample, work->producers, entry->produce, &stream);
    bench_run_threads(sample);
    uint64_t tag;
    const bool left_over = entry->contender->waiting == RACE_POLLS && entry->pop(stream.queue, 0, &tag);
    bench_verify(sample, "messages received", stream.received + left_over, sample->ops);
    bench_verify(sample, "checksum", stream.checksum, stream.sent_checksum);
}

void race_add_stream(struct bench_plan *plan, const struct race_work *work, struct bench_case spec,
                     race_filter *takes_part)
{
    const struct bench_case sizes = {.params = {{"producers", work->producers},
                                                {"consumers", work->consumers},
                                                {"bytes", work->shape.bytes},
                                                {"capacity", work->shape.capacity},
                                                {"batch", work->batch}}};
    memcpy(spec.params, sizes.params, sizeof spec.params);
    spec.config = bench_keep(work, sizeof *work);
    spec.ops_multiple = (uint64_t)work->producers * work->consumers * work->batch;
    /* Two laps, unless that would keep the slowest contenders busy for seconds. */
    enum { LONGEST_LAP = 4096 };
    spec.min_ops = 2 * (uint64_t)(work->shape.capacity < LONGEST_LAP ? work->shape.capacity : LONGEST_LAP);
    bench_add_case(plan, &spec);
    add_contenders(plan, work, takes_part, run_stream, spec.cpus != 0 ? spec.cpus : bench_cpu_count(plan));
}
