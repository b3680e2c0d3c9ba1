/*
 * A ring for one producer and one consumer in which a push never fails: when it is full, the oldest item
 * goes.
 *
 *     BATON_DROP_OLDEST_DEFINE(name, type, capacity)
 *
 *     producer  bool name_push(struct name *, const type *)     true if it dropped an item
 *               type *name_reserve(struct name *), then bool name_commit(struct name *)   the same, in place
 *     consumer  bool name_try_pop(struct name *, type *)
 *               const type *name_try_acquire(struct name *)     pops in place;
 *                                                               valid until the next successful pop
 *     anyone    name_count, name_dropped (modulo 2^32), and name_stats with BATON_STATS
 *
 * All-zero is empty. It holds exactly `capacity` items, drops one only to make room, and never tears or
 * reorders them: accepted = received + dropped + held. Either side may be an interrupt or signal handler, or
 * another process. A push is wait-free. A pop is lock-free: it tries again only if the item that it chose was
 * dropped meanwhile. A stalled side holds up nothing.
 *
 * Items never move. Each side owns a spare buffer, and swaps it for the one in a slot with one atomic
 * operation. So it takes capacity + 2 items, a word for each slot, and five more words.
 */
#ifndef BATON_DROP_OLDEST_H
#define BATON_DROP_OLDEST_H

#include <baton/detail/bind.h>
#include <baton/status.h>

#define BATON_DROP_OLDEST_MAX_CAPACITY (UINT32_C(1) << 24)

/*
 * A position is a lap above an index. A slot's word is a lap, a "full" bit and a buffer. Each holder of a
 * buffer stores it exclusive-or its own number (a slot's index, capacity, capacity + 1), so in the zero state
 * all differ.
 */
struct baton_drop_oldest_state {
    BATON_CACHE_ALIGNED baton_atomic_u32 tail;
    baton_atomic_u32 dropped;
    uint32_t producer_buffer;
    BATON_STATS_MEMBER
    BATON_CACHE_ALIGNED baton_atomic_u32 head;
    uint32_t consumer_buffer;
};

/* Where a ring is. A view never changes and may be copied. For a typed ring it is a constant and costs
 * nothing. */
struct baton_drop_oldest {
    struct baton_drop_oldest_state *state;
    baton_atomic_u32 *words;
    unsigned char *buffers;
    size_t item_bytes;
    uint32_t capacity;
    uint32_t full_bit; /* above every buffer's number, and half a lap */
};

BATON_INLINE struct baton_drop_oldest baton_drop_oldest_view(struct baton_drop_oldest_state *state,
                                                             baton_atomic_u32 *words, void *buffers,
                                                             size_t item_bytes, uint32_t capacity)
{
    const struct baton_drop_oldest view = {
        state,      words,    (unsigned char *)buffers,
        item_bytes, capacity, UINT32_C(1) << (32 - __builtin_clz(capacity + 1))};
    return view;
}

/*
 * A ring sized at run time, in the caller's storage: `capacity` words, and buffers for capacity + 2 items.
 * It writes only the view, so zero `state` and `words` first for a new ring.
 */
BATON_INLINE BATON_MUST_CHECK baton_status baton_drop_oldest_attach(struct baton_drop_oldest *ring,
                                                                    struct baton_drop_oldest_state *state,
                                                                    baton_atomic_u32 *words, void *buffers,
                                                                    size_t item_bytes, size_t capacity)
{
    if (state == NULL || words == NULL || buffers == NULL || capacity == 0 ||
        capacity > BATON_DROP_OLDEST_MAX_CAPACITY || item_bytes == 0 ||
        item_bytes > SIZE_MAX / (capacity + 2)) {
        return BATON_INVALID;
    }
    *ring = baton_drop_oldest_view(state, words, buffers, item_bytes, (uint32_t)capacity);
    return BATON_OK;
}

BATON_INLINE uint32_t baton_drop_oldest_lap(const struct baton_drop_oldest *ring)
{
    return ring->full_bit * 2;
}

BATON_INLINE uint32_t baton_drop_oldest_index(const struct baton_drop_oldest *ring, uint32_t position)
{
    return position & (ring->full_bit - 1);
}

BATON_INLINE uint32_t baton_drop_oldest_next(const struct baton_drop_oldest *ring, uint32_t position)
{
    const uint32_t index = baton_drop_oldest_index(ring, position);
    return index + 1 < ring->capacity ? position + 1 : position - index + baton_drop_oldest_lap(ring);
}

/* The position of the item that a word describes, or none that exists if the slot is empty. */
BATON_INLINE uint32_t baton_drop_oldest_holds(const struct baton_drop_oldest *ring, uint32_t word,
                                              uint32_t index)
{
    return (word - baton_drop_oldest_index(ring, word) + index) ^ ring->full_bit;
}

/* Exact while no other call is in flight. */
BATON_INLINE size_t baton_drop_oldest_count(const struct baton_drop_oldest *ring)
{
    const uint32_t head = baton_load(&ring->state->head, BATON_RELAXED);
    const uint32_t tail = baton_load(&ring->state->tail, BATON_RELAXED);
    const bool wrapped = baton_drop_oldest_index(ring, tail) < baton_drop_oldest_index(ring, head);
    const uint32_t distance = tail - head - (wrapped ? baton_drop_oldest_lap(ring) - ring->capacity : 0);

    /* The consumer can take an item before its push has moved the tail. */
    return head == baton_drop_oldest_next(ring, tail) ? 0
           : distance < ring->capacity                ? distance
                                                      : ring->capacity;
}

BATON_INLINE uint32_t baton_drop_oldest_dropped(const struct baton_drop_oldest *ring)
{
    return baton_load(&ring->state->dropped, BATON_RELAXED);
}

BATON_INLINE void *baton_drop_oldest_reserve(const struct baton_drop_oldest *ring)
{
    return ring->buffers + (ring->state->producer_buffer ^ ring->capacity) * ring->item_bytes;
}

BATON_INLINE bool baton_drop_oldest_commit(const struct baton_drop_oldest *ring)
{
    struct baton_drop_oldest_state *const state = ring->state;
    const uint32_t tail = baton_load(&state->tail, BATON_RELAXED);
    const uint32_t index = baton_drop_oldest_index(ring, tail);
    const uint32_t word = (tail - index) | ring->full_bit | (state->producer_buffer ^ ring->capacity ^ index);

    /* Pairs with try_acquire: release our item to its load, and acquire the buffer that its swap gave up. */
    const uint32_t old = baton_exchange(&ring->words[index], word, BATON_ACQ_REL);
    const bool dropped = (old & ring->full_bit) != 0;
    state->producer_buffer = baton_drop_oldest_index(ring, old) ^ index ^ ring->capacity;

    /* Release, pairs with the acquire in baton_drop_oldest_oldest: the slots behind the tail are as it says.
     */
    baton_store(&state->tail, baton_drop_oldest_next(ring, tail), BATON_RELEASE);
    if (dropped) {
        baton_store(&state->dropped, baton_drop_oldest_dropped(ring) + 1, BATON_RELAXED);
    }
    BATON_STATS_LEVEL(state, (uint32_t)baton_drop_oldest_count(ring), false);
    BATON_STATS_DROP(state, dropped, false);
    return dropped;
}

BATON_INLINE bool baton_drop_oldest_push(const struct baton_drop_oldest *ring, const void *item)
{
    baton_copy(baton_drop_oldest_reserve(ring), item, ring->item_bytes);
    return baton_drop_oldest_commit(ring);
}

/* Where a consumer that has been lapped goes on, having found the item at position `found`. */
BATON_INLINE uint32_t baton_drop_oldest_oldest(const struct baton_drop_oldest *ring, uint32_t found)
{
    /* Acquire, pairs with the release in baton_drop_oldest_commit. */
    const uint32_t tail = baton_load(&ring->state->tail, BATON_ACQUIRE);
    return (tail == found ? baton_drop_oldest_next(ring, tail) : tail) - baton_drop_oldest_lap(ring);
}

/* After 2^30 or so unread pushes the lap number comes round. The item before `head` still being there shows
 * it. */
BATON_INLINE bool baton_drop_oldest_follows_unread(const struct baton_drop_oldest *ring, uint32_t head)
{
    const uint32_t index = baton_drop_oldest_index(ring, head);
    const uint32_t before = (index != 0 ? index : ring->capacity) - 1;
    const uint32_t word = baton_load(&ring->words[before], BATON_RELAXED);
    return (word & ring->full_bit) != 0 &&
           baton_drop_oldest_next(ring, baton_drop_oldest_holds(ring, word, before)) == head;
}

BATON_INLINE BATON_MUST_CHECK const void *baton_drop_oldest_try_acquire(const struct baton_drop_oldest *ring)
{
    struct baton_drop_oldest_state *const state = ring->state;
    const uint32_t consumer = ring->capacity + 1;
    uint32_t head = baton_load(&state->head, BATON_RELAXED);

    for (;;) {
        const uint32_t index = baton_drop_oldest_index(ring, head);
        /* Acquire, pairs with the exchange in baton_drop_oldest_commit: the item is written before we read
         * it. */
        uint32_t word = baton_load(&ring->words[index], BATON_ACQUIRE);
        if ((word & ring->full_bit) == 0) {
            return NULL;
        }
        const uint32_t found = baton_drop_oldest_holds(ring, word, index);
        if (found != head || baton_drop_oldest_follows_unread(ring, head)) {
            head = baton_drop_oldest_oldest(ring, found);
            continue;
        }
        /* Release, pairs with the same exchange: we have finished reading the buffer that we hand over. */
        if (baton_cas(&ring->words[index], &word, state->consumer_buffer ^ consumer ^ index, BATON_RELEASE,
                      BATON_RELAXED)) {
            const uint32_t buffer = baton_drop_oldest_index(ring, word) ^ index;
            state->consumer_buffer = buffer ^ consumer;
            baton_store(&state->head, baton_drop_oldest_next(ring, head), BATON_RELAXED);
            return ring->buffers + buffer * ring->item_bytes;
        }
    }
}

BATON_INLINE BATON_MUST_CHECK bool baton_drop_oldest_try_pop(const struct baton_drop_oldest *ring, void *item)
{
    const void *const oldest = baton_drop_oldest_try_acquire(ring);
    if (oldest != NULL) {
        baton_copy(item, oldest, ring->item_bytes);
    }
    return oldest != NULL;
}

#define BATON_DROP_OLDEST_DEFINE(name, type, capacity)                                                     \
    typedef __typeof__(type) name##_item;                                                                  \
    BATON_ASSERT_COPYABLE(name##_item);                                                                    \
    BATON_STATIC_ASSERT((capacity) >= 1 && (capacity) <= BATON_DROP_OLDEST_MAX_CAPACITY,                   \
                        "a drop-oldest ring's capacity is 1 to 2^24");                                     \
    struct name {                                                                                          \
        struct baton_drop_oldest_state state;                                                              \
        baton_atomic_u32 words[capacity];                                                                  \
        BATON_CACHE_ALIGNED name##_item buffers[(capacity) + 2];                                           \
    };                                                                                                     \
    BATON_INLINE struct baton_drop_oldest name##_view(struct name *baton_self)                             \
    {                                                                                                      \
        return baton_drop_oldest_view(&baton_self->state, baton_self->words, baton_self->buffers,          \
                                      sizeof(name##_item), capacity);                                      \
    }                                                                                                      \
    BATON_BIND(baton_drop_oldest, name, bool, push,                                                        \
               (struct name * baton_self, const name##_item *baton_item), (&baton_view, baton_item))       \
    BATON_BIND(baton_drop_oldest, name, name##_item *, reserve, (struct name * baton_self), (&baton_view)) \
    BATON_BIND(baton_drop_oldest, name, bool, commit, (struct name * baton_self), (&baton_view))           \
    BATON_BIND_CHECKED(baton_drop_oldest, name, bool, try_pop,                                             \
                       (struct name * baton_self, name##_item * baton_item), (&baton_view, baton_item))    \
    BATON_BIND_CHECKED(baton_drop_oldest, name, const name##_item *, try_acquire,                          \
                       (struct name * baton_self), (&baton_view))                                          \
    BATON_BIND(baton_drop_oldest, name, size_t, count, (struct name * baton_self), (&baton_view))          \
    BATON_BIND(baton_drop_oldest, name, uint32_t, dropped, (struct name * baton_self), (&baton_view))      \
    BATON_BIND_STATS(name)

#endif
