/* baton's typed rings through their zero-copy calls. A batch uses the SPSC ring's spans. */
#include "suites/queues/adapter.h"

#include <baton/ring.h>

#include <string.h>

BATON_SPSC_DEFINE(spsc, struct race_message, RACE_CAPACITY)
BATON_MPSC_DEFINE(mpsc, struct race_message, RACE_CAPACITY)
BATON_MPMC_DEFINE(mpmc, struct race_message, RACE_CAPACITY)

static const struct race_contender race_contenders[] = {
    [RACE_SPSC] = {"baton-in-place", BENCH_BATON, RACE_SPSC, RACE_POLLS, "FIFO, bounded"},
    [RACE_MPSC] = {"baton-in-place", BENCH_BATON, RACE_MPSC, RACE_POLLS, "FIFO, bounded, no batch calls"},
    [RACE_MPMC] = {"baton-in-place", BENCH_BATON, RACE_MPMC, RACE_POLLS, "FIFO, bounded, no batch calls"},
};

#define CALL(port, call, claim)                                       \
    ((port).variant == RACE_SPSC   ? spsc_##call((port).queue, claim) \
     : (port).variant == RACE_MPSC ? mpsc_##call((port).queue, claim) \
                                   : mpmc_##call((port).queue, claim))

static void *race_create(struct bench_sample *sample, const struct race_work *work, unsigned variant)
{
    const size_t bytes[] = {sizeof(struct spsc), sizeof(struct mpsc), sizeof(struct mpmc)};
    (void)work;
    return bench_alloc(sample, bytes[variant]);
}

RACE_INLINE bool race_push(struct race_port port, const struct race_message *message)
{
    struct baton_claim claim;
    struct race_message *slot = CALL(port, try_reserve, &claim);
    if (slot != NULL) {
        *slot = *message;
        CALL(port, commit, &claim);
    }
    return slot != NULL;
}

RACE_INLINE bool race_pop(struct race_port port, struct race_message *message)
{
    struct baton_claim claim;
    const struct race_message *slot = CALL(port, try_acquire, &claim);
    if (slot != NULL) {
        *message = *slot;
        CALL(port, release, &claim);
    }
    return slot != NULL;
}

#define RACE_HAS_BATCH_CALLS

RACE_INLINE size_t race_push_n(struct race_port port, const struct race_message *messages, size_t count)
{
    if (port.variant != RACE_SPSC) {
        size_t moved = 0;
        while (moved < count && race_push(port, &messages[moved])) {
            moved++;
        }
        return moved;
    }
    size_t moved = 0;
    size_t room;
    for (struct race_message *slots;
         moved < count && (slots = spsc_reserve_span(port.queue, &room)) != NULL;) {
        const size_t run = room < count - moved ? room : count - moved;
        memcpy(slots, messages + moved, run * sizeof *messages);
        spsc_commit_span(port.queue, run);
        moved += run;
    }
    return moved;
}

RACE_INLINE size_t race_pop_n(struct race_port port, struct race_message *messages, size_t count)
{
    if (port.variant != RACE_SPSC) {
        return race_pop(port, messages);
    }
    size_t held;
    const struct race_message *slots = spsc_acquire_span(port.queue, &held);
    if (slots == NULL) {
        return 0;
    }
    const size_t run = held < count ? held : count;
    memcpy(messages, slots, run * sizeof *messages);
    spsc_release_span(port.queue, run);
    return run;
}

#include "suites/queues/race_template.h"
