/*
 * A queue that its consumer empties in batches: one is due when it reaches a size, or when its oldest item
 * has waited long enough. Producers push single items, and never flush or read a clock.
 *
 *     BATON_BATCH_DEFINE(name, spsc, type, capacity, threshold, max_delay_ticks)      or mpsc
 *
 *     producer  bool   name_try_push(struct name *, const type *), and name_try_push_n
 *     consumer  size_t name_try_pop_batch(struct name *, type items[threshold], baton_ticks now)
 *                   `threshold` items, fewer once the deadline has come, or 0
 *               baton_deadline name_deadline(struct name *)   when to call again at the latest
 *     anyone    name_count, and name_stats with BATON_STATS
 *
 * An item's wait is counted from the consumer's last look before its push. So no call made max_delay_ticks
 * after a push holds that item back, and an item that comes after a long silence goes at once. `now` is any
 * monotonic clock, read before the call. All-zero is empty. Who may call, and what a stalled producer holds
 * up, are as for the ring.
 */
#ifndef BATON_BATCH_H
#define BATON_BATCH_H

#include <baton/detail/bind.h>
#include <baton/mpsc.h>
#include <baton/ring.h>
#include <baton/spsc.h>
#include <baton/time.h>

/* The consumer's own. */
struct baton_batch_timing {
    baton_ticks oldest_since; /* no item in the ring was pushed before this */
    baton_ticks looked_at;    /* the last call that found less than a batch */
};

/* Batching over any ring, also one sized at run time. `threshold` is from 1 to the ring's capacity. */
struct baton_batch {
    struct baton_ring ring;
    struct baton_batch_timing *timing;
    size_t threshold;
    baton_ticks max_delay_ticks;
};

BATON_INLINE baton_deadline baton_batch_deadline(const struct baton_batch *batch)
{
    return baton_ticks_add(batch->timing->oldest_since, batch->max_delay_ticks);
}

BATON_INLINE BATON_MUST_CHECK size_t baton_batch_try_pop_batch(const struct baton_batch *batch, void *items,
                                                               baton_ticks now)
{
    struct baton_batch_timing *const timing = batch->timing;
    const size_t held = baton_ring_count(&batch->ring);
    const bool is_full = held >= batch->threshold;
    const bool is_due = is_full || (held != 0 && now >= baton_batch_deadline(batch));
    const size_t moved = is_due ? baton_ring_try_pop_n(&batch->ring, items, batch->threshold) : 0;

    if (!is_full) {
        timing->looked_at = now;
    }
    /* Either way, everything that the last short look found has now gone. */
    if (moved >= held || moved == batch->threshold) {
        timing->oldest_since = moved >= held ? now : timing->looked_at;
        timing->looked_at = timing->oldest_since;
    }
    return moved;
}

#define BATON_BATCH_RING_spsc BATON_SPSC_DEFINE
#define BATON_BATCH_RING_mpsc BATON_MPSC_DEFINE

#define BATON_BATCH_DEFINE(name, kind, type, capacity, threshold, max_delay_ticks)                       \
    BATON_BATCH_RING_##kind(name##_ring, type, capacity) BATON_STATIC_ASSERT(                            \
        (threshold) >= 1 && (threshold) <= (capacity), "a batch's threshold is 1 to the capacity");      \
    typedef name##_ring_item name##_item;                                                                \
    struct name {                                                                                        \
        struct name##_ring ring;                                                                         \
        struct baton_batch_timing timing;                                                                \
    };                                                                                                   \
    BATON_INLINE struct baton_batch name##_view(struct name *baton_self)                                 \
    {                                                                                                    \
        const struct baton_batch baton_view = {name##_ring_view(&baton_self->ring), &baton_self->timing, \
                                               threshold, max_delay_ticks};                              \
        return baton_view;                                                                               \
    }                                                                                                    \
    BATON_INLINE BATON_MUST_CHECK bool name##_try_push(struct name *baton_self,                          \
                                                       const name##_item *baton_item)                    \
    {                                                                                                    \
        return name##_ring_try_push(&baton_self->ring, baton_item);                                      \
    }                                                                                                    \
    BATON_INLINE BATON_MUST_CHECK size_t name##_try_push_n(                                              \
        struct name *baton_self, const name##_item *baton_items, size_t baton_count)                     \
    {                                                                                                    \
        return name##_ring_try_push_n(&baton_self->ring, baton_items, baton_count);                      \
    }                                                                                                    \
    BATON_INLINE size_t name##_count(struct name *baton_self)                                            \
    {                                                                                                    \
        return name##_ring_count(&baton_self->ring);                                                     \
    }                                                                                                    \
    BATON_IF_STATS(BATON_INLINE struct baton_stats name##_stats(struct name *baton_self) {               \
        return name##_ring_stats(&baton_self->ring);                                                     \
    })                                                                                                   \
    BATON_BIND_CHECKED(baton_batch, name, size_t, try_pop_batch,                                         \
                       (struct name * baton_self, name##_item * baton_items, baton_ticks baton_now),     \
                       (&baton_view, baton_items, baton_now))                                            \
    BATON_BIND(baton_batch, name, baton_deadline, deadline, (struct name * baton_self), (&baton_view))

#endif
