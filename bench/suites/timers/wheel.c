/* baton's timer wheel, with nanosecond ticks as in the event loop. */
#include "store.h"

#include <baton/timer_wheel.h>

#define STORE_RESOLUTION_NS 1
#define STORE_NEXT_IS_EXACT(store) ((store)->exact_query)

struct entry {
    struct baton_timer timer;
};

struct store {
    struct baton_timer_wheel wheel;
    uint64_t epoch;
    bool exact_query;
};

const char timers_exact_query;

static inline void on_timer(struct baton_timer *timer, void *context)
{
    (void)context;
    entry_fired(BATON_CONTAINER_OF(timer, struct entry, timer));
}

static inline void store_advance(struct store *store, uint64_t now)
{
    baton_timer_wheel_expire(&store->wheel, store->epoch + now, SIZE_MAX, on_timer, NULL);
}

static void store_open(struct store *store, struct bench_sample *sample, size_t capacity, uint64_t span)
{
    (void)capacity;
    (void)span;
    /* Seeds are small numbers. Scattered, they give each round another alignment with the wheel's slots. */
    store->epoch = STORE_EPOCH_NS + sample->seed * UINT64_C(0x9e3779b97f4a7c15) % TIMERS_SPARSE_SPAN_NS;
    store->exact_query = sample->data == &timers_exact_query;
    store_advance(store, 0);
}

static void store_init_entry(struct store *store, struct entry *entry)
{
    (void)store;
    *entry = (struct entry){0};
}

static inline void store_add(struct store *store, struct entry *entry, uint64_t deadline)
{
    baton_timer_add(&store->wheel, &entry->timer, store->epoch + deadline);
}

static inline void store_cancel(struct store *store, struct entry *entry)
{
    (void)store;
    baton_timer_cancel(&entry->timer);
}

static inline void store_rearm(struct store *store, struct entry *entry, uint64_t deadline)
{
    baton_timer_rearm(&store->wheel, &entry->timer, store->epoch + deadline);
}

static inline bool store_pending(const struct entry *entry)
{
    return baton_timer_pending(&entry->timer);
}

static inline uint64_t store_next(struct store *store)
{
    const baton_ticks next = BATON_UNLIKELY(store->exact_query)
                                 ? baton_timer_wheel_earliest(&store->wheel)->deadline
                                 : baton_timer_wheel_next(&store->wheel);
    return next - store->epoch;
}

static inline void store_expire(struct store *store, uint64_t span)
{
    store_advance(store, span);
    store->epoch += span;
}

#include "workloads.h"

void timers_run_wheel(struct bench_sample *sample)
{
    run_workload(sample);
}
