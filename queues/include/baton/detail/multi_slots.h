/*
 * How the MPSC and MPMC rings claim slots across cores. A producer claims slots with one compare-and-swap on
 * the tail, fills them, and publishes each through the word in front of it. MPMC follows Vyukov's bounded
 * queue: consumers claim in the same way and hand a slot back through its word. The MPSC consumer never
 * writes to a slot; it moves the head, which producers read only when the room they last saw is used up.
 *
 * A position is a lap number above twice a slot index, so any capacity wraps cleanly at 2^32 without a
 * division. Its lowest bit is a flag: sealed in the tail, pinned by a peek in the head. A slot's word holds
 * its lap while it is free, and its lap plus one once it is published.
 */
#ifndef BATON_DETAIL_MULTI_SLOTS_H
#define BATON_DETAIL_MULTI_SLOTS_H

#include <baton/detail/host_copy.h>
#include <baton/detail/ring_view.h>

#define BATON_MULTI_FLAG 1U
#define BATON_MULTI_STEP 2U
#define BATON_MULTI_FREE 0U
#define BATON_MULTI_PUBLISHED 1U

/* How far ahead a producer prefetches (the best of 128 to 4,096 bytes), and how much at once. */
#define BATON_MULTI_AHEAD_BYTES 384U
#define BATON_MULTI_PREFETCH_BYTES 1024U

/* For this many items after finding the ring empty, the MPSC consumer treads softly (the best of 0 to 512).
 */
#define BATON_MULTI_CLOSE_BEHIND 512U

/*
 * Spin hints before retrying a lost compare-and-swap: about as long as the cache miss that a retry at once
 * would cost on far cores. A channel, which may pace, takes the best of 4 to 1,000 from its second loss on.
 */
#ifndef BATON_MULTI_BACK_OFF
#define BATON_MULTI_BACK_OFF 32U
#endif
#define BATON_MULTI_LONG_BACK_OFF (6 * BATON_MULTI_BACK_OFF)

#define BATON_MULTI_STRIDE(size, align) \
    (BATON_RING_AFTER_WORD(align) + BATON_RING_ROUND_UP(size, sizeof(uint32_t)))
#define BATON_MULTI_BYTES(size, align, capacity) (BATON_MULTI_STRIDE(size, align) * (size_t)(capacity))

struct baton_multi_state {
    BATON_CACHE_ALIGNED baton_atomic_u32 tail;
    baton_atomic_u32 room_end; /* MPSC: a lap past the head, when a producer last looked */
    BATON_STATS_MEMBER
    BATON_CACHE_ALIGNED baton_atomic_u32 head;
    uint32_t empty_at; /* MPSC: the consumer's own; the head when a pop last found nothing */
};

BATON_INLINE struct baton_ring baton_multi_view(enum baton_ring_kind kind, void *state,
                                                unsigned char *storage, size_t item_size, size_t item_align,
                                                size_t capacity)
{
    const uint32_t last_position = (uint32_t)capacity * BATON_MULTI_STEP - 1;
    const struct baton_ring view = {
        state,
        storage,
        kind,
        (uint32_t)item_size,
        (uint32_t)capacity,
        (uint32_t)BATON_RING_AFTER_WORD(item_align),
        (uint32_t)BATON_MULTI_STRIDE(item_size, item_align),
        (UINT32_MAX >> __builtin_clz(last_position)) + 1,
        (uint32_t)BATON_MULTI_BYTES(item_size, item_align, capacity),
        (uint32_t)BATON_RING_MIN(BATON_MULTI_AHEAD_BYTES / BATON_MULTI_STRIDE(item_size, item_align) + 2,
                                 capacity / 16),
        false};
    return view;
}

BATON_INLINE struct baton_multi_state *baton_multi_state_of(const struct baton_ring *ring)
{
    return (struct baton_multi_state *)ring->state;
}

BATON_INLINE uint32_t baton_multi_lap(const struct baton_ring *ring, uint32_t position)
{
    return position & ~(ring->period - 1);
}

BATON_INLINE uint32_t baton_multi_index(const struct baton_ring *ring, uint32_t position)
{
    return (position & (ring->period - 1)) / BATON_MULTI_STEP;
}

/* The positions at the end of each lap that name no slot: none if the capacity is a power of two. */
BATON_INLINE uint32_t baton_multi_gap(const struct baton_ring *ring)
{
    return ring->period - ring->capacity * BATON_MULTI_STEP;
}

/* The position `count` slots on, for a count up to the capacity. */
BATON_INLINE uint32_t baton_multi_after(const struct baton_ring *ring, uint32_t position, uint32_t count)
{
    const bool wraps = baton_multi_index(ring, position) + count >= ring->capacity;
    return position + count * BATON_MULTI_STEP + (wraps ? baton_multi_gap(ring) : 0);
}

/* The slots from one position to another that is at most a lap on. */
BATON_INLINE uint32_t baton_multi_distance(const struct baton_ring *ring, uint32_t from, uint32_t to)
{
    const bool wraps = baton_multi_lap(ring, from) != baton_multi_lap(ring, to);
    return (to - from - (wraps ? baton_multi_gap(ring) : 0)) / BATON_MULTI_STEP;
}

/* A position taken apart, so that a batch steps from slot to slot without multiplying. */
struct baton_multi_slot {
    uint32_t offset;
    uint32_t lap;
};

BATON_INLINE struct baton_multi_slot baton_multi_slot_at(const struct baton_ring *ring, uint32_t position)
{
    const struct baton_multi_slot slot = {baton_multi_index(ring, position) * ring->stride,
                                          baton_multi_lap(ring, position)};
    return slot;
}

BATON_INLINE void baton_multi_step(const struct baton_ring *ring, struct baton_multi_slot *slot)
{
    slot->offset += ring->stride;
    if (BATON_UNLIKELY(slot->offset == ring->storage_bytes)) {
        slot->offset = 0;
        slot->lap += ring->period;
    }
}

BATON_INLINE void *baton_multi_item(const struct baton_ring *ring, struct baton_multi_slot slot)
{
    return baton_ring_found(ring->storage + slot.offset + ring->item_offset);
}

/* How many slots in a row from `position`, up to `wanted`, are in `phase`: free or published. */
BATON_INLINE uint32_t baton_multi_scan(const struct baton_ring *ring, uint32_t position, uint32_t wanted,
                                       uint32_t phase)
{
    struct baton_multi_slot slot = baton_multi_slot_at(ring, position);
    uint32_t found = 0;
    /* Acquire, pairs with the releases in publish and vacate: the slot's last user is done with it. */
    while (found < wanted &&
           baton_load(baton_ring_word(ring, slot.offset), BATON_ACQUIRE) == slot.lap + phase) {
        baton_multi_step(ring, &slot);
        found++;
    }
    return found;
}

/*
 * MPSC: how many slots from `tail` are free. Reads the head only if too few are known to be, and once just
 * before there would be too few to prefetch in.
 */
BATON_INLINE uint32_t baton_multi_room(const struct baton_ring *ring, uint32_t tail, uint32_t wanted)
{
    struct baton_multi_state *state = baton_multi_state_of(ring);
    /* Acquire, pairs with the release below: we inherit what that producer learnt from the consumer. */
    uint32_t known_end = baton_load(&state->room_end, BATON_ACQUIRE);
    const uint32_t known = baton_multi_distance(ring, tail, known_end);
    const uint32_t margin = 2 * ring->ahead;
    if (BATON_LIKELY(known_end - tail <= ring->period &&
                     (known >= wanted + margin || (known >= wanted && known < margin)))) {
        return known;
    }
    /* Acquire, pairs with the release in baton_multi_finish_pop: its reads end before we overwrite. */
    const uint32_t end = baton_load(&state->head, BATON_ACQUIRE) + ring->period;
    if (end != known_end) {
        /* Not a plain store: a producer that stalled here could put back a value from long ago. */
        (void)baton_cas(&state->room_end, &known_end, end, BATON_RELEASE, BATON_RELAXED);
    }
    return end - tail <= ring->period ? baton_multi_distance(ring, tail, end) : 0;
}

/* Fetches `count` slots some way ahead of `position` for writing, if they are among the `room` that are free.
 */
BATON_INLINE void baton_multi_prefetch(const struct baton_ring *ring, uint32_t position, uint32_t count,
                                       uint32_t room)
{
    if (ring->ahead != 0 && room >= count + ring->ahead) {
        const uint32_t offset =
            baton_fifo_wrap(baton_multi_index(ring, position) + ring->ahead, ring->capacity) * ring->stride;
        const uint32_t bytes =
            count == 1 ? ring->stride
                       : baton_ring_at_most((size_t)count * ring->stride, ring->storage_bytes - offset);
        baton_prefetch_lines(ring->storage + offset, baton_ring_at_most(bytes, BATON_MULTI_PREFETCH_BYTES));
    }
}

/*
 * Lets the winner keep the cache line for a run of items; retrying at once would move it for every one.
 * A retry that the core only guesses at takes the line just the same.
 */
BATON_UNUSED BATON_COLD BATON_NOINLINE static void baton_multi_back_off(uint32_t hints)
{
    for (uint32_t i = 0; i < hints; i++) {
        baton_spin_hint();
    }
    baton_cpu_stop_speculating();
}

/* Claims up to `wanted` slots, from 1 to the capacity, for writing. Returns how many, from `*first` on. */
BATON_INLINE uint32_t baton_multi_claim_free(const struct baton_ring *ring, uint32_t wanted, uint32_t *first)
{
    baton_atomic_u32 *shared_tail = &baton_multi_state_of(ring)->tail;
    const bool one_consumer = ring->kind == BATON_RING_MPSC;
    uint32_t hints = BATON_MULTI_BACK_OFF;
    for (uint32_t full_at = BATON_MULTI_FLAG;;) {
        /* Acquire, pairs with the release below: what we read next is no older than the tail's writer saw. */
        uint32_t tail = baton_load(shared_tail, BATON_ACQUIRE);
        if (BATON_UNLIKELY((tail & BATON_MULTI_FLAG) != 0 || tail == full_at)) {
            return 0;
        }
        const uint32_t room = one_consumer ? baton_multi_room(ring, tail, wanted)
                                           : baton_multi_scan(ring, tail, wanted, BATON_MULTI_FREE);
        const uint32_t count = baton_ring_at_most(wanted, room);
        const uint32_t next = baton_multi_after(ring, tail, count);
        *first = tail;
        if (BATON_UNLIKELY(count == 0)) {
            /* Full only if the tail is still there: others may have done a lap since we read it. */
            full_at = tail;
            continue;
        }
        /* The compare-and-swap waits for our earlier stores, so each must find its line already here. */
        baton_multi_prefetch(ring, tail, count, one_consumer ? room : ring->capacity);
        if (BATON_LIKELY(baton_cas(shared_tail, &tail, next, BATON_RELEASE, BATON_RELAXED))) {
            return count;
        }
        baton_multi_back_off(hints);
        hints = ring->paces ? BATON_MULTI_LONG_BACK_OFF : hints;
    }
}

BATON_INLINE void baton_multi_publish(const struct baton_ring *ring, struct baton_multi_slot slot)
{
    /* Release, pairs with the acquire in baton_multi_scan: the item is written before a consumer reads it. */
    baton_store(baton_ring_word(ring, slot.offset), slot.lap + BATON_MULTI_PUBLISHED, BATON_RELEASE);
}

/* Claims up to `wanted` published slots for reading. With `pin`, holds the head where it is instead. */
BATON_INLINE uint32_t baton_multi_claim_published(const struct baton_ring *ring, uint32_t wanted, bool pin,
                                                  uint32_t *first)
{
    baton_atomic_u32 *shared_head = &baton_multi_state_of(ring)->head;
    uint32_t hints = BATON_MULTI_BACK_OFF;
    for (uint32_t empty_at = BATON_MULTI_FLAG;;) {
        uint32_t head = baton_load(shared_head, BATON_RELAXED);
        *first = head;
        if (ring->kind == BATON_RING_MPSC) {
            return baton_multi_scan(ring, head, wanted, BATON_MULTI_PUBLISHED);
        }
        if (BATON_UNLIKELY((head & BATON_MULTI_FLAG) != 0 || head == empty_at)) {
            return 0;
        }
        const uint32_t count = baton_multi_scan(ring, head, wanted, BATON_MULTI_PUBLISHED);
        if (count == 0) {
            /* Empty only if the head is still there. */
            empty_at = head;
            continue;
        }
        const uint32_t next = pin ? head | BATON_MULTI_FLAG : baton_multi_after(ring, head, count);
        /* Acquire, pairs with the release in try_peek: its read ends before we free the slot. */
        if (BATON_LIKELY(baton_cas(shared_head, &head, next, BATON_ACQUIRE, BATON_RELAXED))) {
            return count;
        }
        baton_multi_back_off(hints);
        hints = ring->paces ? BATON_MULTI_LONG_BACK_OFF : hints;
    }
}

/* A consumer hands slots back with vacate for each, then finish_pop once. Each kind needs one of the two. */
BATON_INLINE void baton_multi_vacate(const struct baton_ring *ring, struct baton_multi_slot slot)
{
    if (ring->kind == BATON_RING_MPMC) {
        /* Release, pairs with the acquire in baton_multi_scan: our read ends before a producer overwrites. */
        baton_store(baton_ring_word(ring, slot.offset), slot.lap + ring->period, BATON_RELEASE);
    }
}

BATON_INLINE void baton_multi_finish_pop(const struct baton_ring *ring, uint32_t next)
{
    if (ring->kind == BATON_RING_MPSC) {
        /* Release, pairs with the acquire of the head in baton_multi_room. */
        baton_store(&baton_multi_state_of(ring)->head, next, BATON_RELEASE);
    }
}

#endif
