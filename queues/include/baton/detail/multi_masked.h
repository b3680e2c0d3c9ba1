/*
 * The MPSC and MPMC rings on one core, where a few instructions with interrupts masked beat any protocol.
 * An item joins the queue only once it is complete, so a preempted producer hides nobody's message.
 *
 * Small items are copied masked, and their claims carry the item. Large ones stay in private slots and are
 * copied unmasked; the ring then queues slot numbers, which lie in front of the items. Batches unmask between
 * items, so the masked span depends on neither the item size nor the count.
 */
#ifndef BATON_DETAIL_MULTI_MASKED_H
#define BATON_DETAIL_MULTI_MASKED_H

#include <baton/detail/ring_copy.h>

#define BATON_MULTI_NUMBER_BYTES(size, align, capacity)                        \
    (((size) > BATON_MASKED_COPY_MAX_BYTES || (align) > BATON_MAX_ALIGNMENT) * \
     BATON_RING_ROUND_UP(sizeof(uint32_t) * (size_t)(capacity), align))
#define BATON_MULTI_BYTES(size, align, capacity) \
    (BATON_MULTI_NUMBER_BYTES(size, align, capacity) + (size_t)(size) * (size_t)(capacity))

/* More than any capacity, so that the test for room refuses a sealed ring too. */
#define BATON_MULTI_SEALED UINT32_C(0x40000000)

struct baton_multi_state {
    struct baton_fifo fifo;
    uint32_t held;     /* room taken by reserves and acquires in flight, and BATON_MULTI_SEALED */
    uint32_t reserved; /* the reserves among those */
    struct baton_slots pool;
    bool pinned; /* a peek is copying the oldest item */
    BATON_STATS_MEMBER
};

BATON_INLINE struct baton_ring baton_multi_view(enum baton_ring_kind kind, void *state,
                                                unsigned char *storage, size_t item_size, size_t item_align,
                                                size_t capacity)
{
    const size_t number_bytes = BATON_MULTI_NUMBER_BYTES(item_size, item_align, capacity);
    const struct baton_ring view = {state,
                                    storage,
                                    kind,
                                    (uint32_t)item_size,
                                    (uint32_t)capacity,
                                    (uint32_t)number_bytes,
                                    (uint32_t)item_size,
                                    (uint32_t)capacity,
                                    (uint32_t)BATON_MULTI_BYTES(item_size, item_align, capacity),
                                    number_bytes == 0 ? (uint32_t)item_size : 0,
                                    false};
    return view;
}

BATON_INLINE uint32_t baton_multi_likely_bytes(const void *item)
{
    return baton_likely_bytes(item) <= BATON_MASKED_COPY_MAX_BYTES ? baton_likely_bytes(item) : 0;
}

/*
 * For a view of any kind that is not a constant: its item size, if it is one of these rings with small items
 * and that size is the likely one for `item`, or nothing is likely. Else 0.
 */
BATON_INLINE uint32_t baton_multi_small_size(const struct baton_ring *ring, const void *item)
{
    if (!BATON_RING_FOR_SPEED || __builtin_constant_p(ring->kind)) {
        return 0;
    }
    const uint32_t likely = baton_multi_likely_bytes(item);
    return likely == 0 ? ring->ahead : BATON_LIKELY(ring->ahead == likely) ? likely : 0;
}

/* The same view with all that this shows as constants. On one core, MPSC and MPMC are the same ring. */
BATON_INLINE struct baton_ring baton_multi_narrow(const struct baton_ring *ring, uint32_t small_size)
{
    struct baton_ring view = *ring;
    view.storage = (unsigned char *)__builtin_assume_aligned(ring->storage, 4);
    view.kind = BATON_RING_MPMC;
    view.item_size = small_size;
    view.item_offset = 0;
    return view;
}

BATON_INLINE struct baton_multi_state *baton_multi_state_of(const struct baton_ring *ring)
{
    return (struct baton_multi_state *)ring->state;
}

BATON_INLINE bool baton_multi_is_large(const struct baton_ring *ring)
{
    return ring->item_offset != 0;
}

BATON_INLINE unsigned char *baton_multi_item(const struct baton_ring *ring, uint32_t slot)
{
    return ring->storage + ring->item_offset + (size_t)slot * ring->item_size;
}

BATON_INLINE uint32_t *baton_multi_numbers(const struct baton_ring *ring)
{
    return (uint32_t *)(void *)ring->storage;
}

/* Whether one more item may come in. */
BATON_INLINE bool baton_multi_admit_locked(const struct baton_ring *ring)
{
    struct baton_multi_state *state = baton_multi_state_of(ring);
    if (state->fifo.count + state->held >= ring->capacity) {
        BATON_STATS_DROP(state, 1, false);
        return false;
    }
    BATON_STATS_LEVEL(state, state->fifo.count + state->reserved + 1, false);
    return true;
}

BATON_INLINE bool baton_multi_can_take_locked(const struct baton_ring *ring)
{
    const struct baton_multi_state *state = baton_multi_state_of(ring);
    return state->fifo.count != 0 && !(baton_multi_is_large(ring) && state->pinned);
}

BATON_INLINE void baton_multi_copy_small(const struct baton_ring *ring, void *to, const void *from)
{
    /* At -Os a Cortex-M0 would call libgcc for the jump. Without unaligned words the loop is quick enough. */
    const bool by_table = BATON_RING_FOR_SPEED || BATON_COPY_UNALIGNED_WORDS;
    /* In a build for size, only a narrowed view, which all channels share, is worth a copy of its own. */
    if ((!BATON_RING_FOR_SPEED && !__builtin_constant_p(ring->kind)) ||
        __builtin_constant_p(ring->item_size) ||
        (baton_multi_likely_bytes(to) | baton_multi_likely_bytes(from)) != 0) {
        baton_ring_copy(ring, to, from);
    } else if (!by_table || !baton_copy_few_words(to, from, ring->item_size)) {
        baton_copy_ragged((unsigned char *)to, (const unsigned char *)from, ring->item_size);
    }
}

BATON_INLINE void baton_multi_append_locked(const struct baton_ring *ring, const void *item)
{
    const uint32_t slot = baton_fifo_push_locked(&baton_multi_state_of(ring)->fifo, ring->capacity);
    baton_multi_copy_small(ring, baton_multi_item(ring, slot), item);
}

BATON_INLINE void baton_multi_remove_locked(const struct baton_ring *ring, void *item)
{
    const uint32_t slot = baton_fifo_pop_locked(&baton_multi_state_of(ring)->fifo, ring->capacity);
    baton_multi_copy_small(ring, item, baton_multi_item(ring, slot));
}

BATON_INLINE void *baton_multi_try_reserve(const struct baton_ring *ring, struct baton_claim *claim)
{
    struct baton_multi_state *state = baton_multi_state_of(ring);
    void *item = NULL;
    claim->position = 0;
    const baton_critical_state saved = baton_critical_enter();
    if (baton_multi_admit_locked(ring)) {
        state->held++;
        state->reserved++;
        item = claim->item;
        if (baton_multi_is_large(ring)) {
            claim->position =
                baton_slots_take_locked(&state->pool, baton_multi_item(ring, 0), ring->item_size);
            item = baton_multi_item(ring, claim->position);
        }
    }
    baton_critical_exit(saved);
    return item;
}

BATON_INLINE void baton_multi_commit(const struct baton_ring *ring, const struct baton_claim *claim)
{
    struct baton_multi_state *state = baton_multi_state_of(ring);
    const baton_critical_state saved = baton_critical_enter();
    state->held--;
    state->reserved--;
    if (baton_multi_is_large(ring)) {
        baton_multi_numbers(ring)[baton_fifo_push_locked(&state->fifo, ring->capacity)] = claim->position;
    } else {
        baton_multi_append_locked(ring, claim->item);
    }
    baton_critical_exit(saved);
}

BATON_INLINE void *baton_multi_try_acquire(const struct baton_ring *ring, struct baton_claim *claim)
{
    struct baton_multi_state *state = baton_multi_state_of(ring);
    void *item = NULL;
    claim->position = 0;
    const baton_critical_state saved = baton_critical_enter();
    if (baton_multi_can_take_locked(ring)) {
        state->held++;
        if (baton_multi_is_large(ring)) {
            claim->position = baton_multi_numbers(ring)[baton_fifo_pop_locked(&state->fifo, ring->capacity)];
            item = baton_multi_item(ring, claim->position);
        } else {
            baton_multi_remove_locked(ring, claim->item);
            item = claim->item;
        }
    }
    baton_critical_exit(saved);
    return item;
}

BATON_INLINE void baton_multi_release(const struct baton_ring *ring, const struct baton_claim *claim)
{
    struct baton_multi_state *state = baton_multi_state_of(ring);
    const baton_critical_state saved = baton_critical_enter();
    state->held--;
    if (baton_multi_is_large(ring)) {
        baton_slots_give_locked(&state->pool, baton_multi_item(ring, 0), ring->item_size, claim->position);
    }
    baton_critical_exit(saved);
}

BATON_INLINE bool baton_multi_try_push(const struct baton_ring *ring, const void *item)
{
    if (baton_multi_is_large(ring)) {
        struct baton_claim claim;
        void *slot = baton_multi_try_reserve(ring, &claim);
        if (slot != NULL) {
            baton_ring_copy(ring, slot, item);
            baton_multi_commit(ring, &claim);
        }
        return slot != NULL;
    }
    const baton_critical_state saved = baton_critical_enter();
    const bool admitted = baton_multi_admit_locked(ring);
    if (admitted) {
        baton_multi_append_locked(ring, item);
    }
    baton_critical_exit(saved);
    return admitted;
}

BATON_INLINE bool baton_multi_try_pop(const struct baton_ring *ring, void *item)
{
    if (baton_multi_is_large(ring)) {
        struct baton_claim claim;
        const void *slot = baton_multi_try_acquire(ring, &claim);
        if (slot != NULL) {
            baton_ring_copy(ring, item, slot);
            baton_multi_release(ring, &claim);
        }
        return slot != NULL;
    }
    const baton_critical_state saved = baton_critical_enter();
    const bool found = baton_multi_can_take_locked(ring);
    if (found) {
        baton_multi_remove_locked(ring, item);
    }
    baton_critical_exit(saved);
    return found;
}

BATON_INLINE bool baton_multi_try_peek(const struct baton_ring *ring, void *item)
{
    struct baton_multi_state *state = baton_multi_state_of(ring);
    baton_critical_state saved = baton_critical_enter();
    const bool found = baton_multi_can_take_locked(ring);
    if (found && baton_multi_is_large(ring)) {
        const uint32_t slot = baton_multi_numbers(ring)[state->fifo.head];
        state->pinned = true;
        baton_critical_exit(saved);
        baton_ring_copy(ring, item, baton_multi_item(ring, slot));
        saved = baton_critical_enter();
        state->pinned = false;
    } else if (found) {
        baton_ring_copy(ring, item, baton_multi_item(ring, state->fifo.head));
    }
    baton_critical_exit(saved);
    return found;
}

BATON_INLINE size_t baton_multi_try_push_n(const struct baton_ring *ring, const void *items, size_t count)
{
    for (size_t moved = 0; moved < count; moved++) {
        if (!baton_multi_try_push(ring, (const unsigned char *)items + moved * ring->item_size)) {
            BATON_STATS_DROP(baton_multi_state_of(ring), count - moved - 1, true);
            return moved;
        }
    }
    return count;
}

BATON_INLINE size_t baton_multi_try_pop_n(const struct baton_ring *ring, void *items, size_t count)
{
    size_t moved = 0;
    while (moved < count && baton_multi_try_pop(ring, (unsigned char *)items + moved * ring->item_size)) {
        moved++;
    }
    return moved;
}

/* The counts and flags as they stood at one instant. */
struct baton_multi_snapshot {
    uint32_t head, queued, held, reserved;
    bool sealed;
};

BATON_INLINE struct baton_multi_snapshot baton_multi_look(const struct baton_ring *ring)
{
    const struct baton_multi_state *state = baton_multi_state_of(ring);
    const baton_critical_state saved = baton_critical_enter();
    const struct baton_multi_snapshot now = {state->fifo.head, state->fifo.count,
                                             state->held & ~BATON_MULTI_SEALED, state->reserved,
                                             state->held >= BATON_MULTI_SEALED};
    baton_critical_exit(saved);
    return now;
}

BATON_INLINE uint32_t baton_multi_count(const struct baton_ring *ring)
{
    const struct baton_multi_snapshot now = baton_multi_look(ring);
    return now.queued + now.reserved;
}

BATON_INLINE bool baton_multi_ready(const struct baton_ring *ring, uint32_t count)
{
    return baton_multi_look(ring).queued >= count;
}

BATON_INLINE bool baton_multi_has_room(const struct baton_ring *ring)
{
    const struct baton_multi_snapshot now = baton_multi_look(ring);
    return now.queued + now.held < ring->capacity;
}

BATON_INLINE uint32_t baton_multi_push_position(const struct baton_ring *ring)
{
    const struct baton_multi_snapshot now = baton_multi_look(ring);
    return now.head + now.queued;
}

BATON_INLINE uint32_t baton_multi_pop_position(const struct baton_ring *ring)
{
    return baton_multi_look(ring).head;
}

BATON_INLINE void baton_multi_seal(const struct baton_ring *ring)
{
    const baton_critical_state saved = baton_critical_enter();
    baton_multi_state_of(ring)->held |= BATON_MULTI_SEALED;
    baton_critical_exit(saved);
}

BATON_INLINE bool baton_multi_sealed(const struct baton_ring *ring)
{
    return baton_multi_look(ring).sealed;
}

#endif
