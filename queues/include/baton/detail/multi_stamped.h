/* The calls of the MPSC and MPMC rings across cores. The protocol is in multi_slots.h. */
#ifndef BATON_DETAIL_MULTI_STAMPED_H
#define BATON_DETAIL_MULTI_STAMPED_H

#include <baton/detail/multi_slots.h>
#include <baton/detail/ring_copy.h>

BATON_INLINE uint32_t baton_multi_count(const struct baton_ring *ring)
{
    struct baton_multi_state *state = baton_multi_state_of(ring);
    const uint32_t head = baton_load(&state->head, BATON_RELAXED) & ~BATON_MULTI_FLAG;
    const uint32_t tail = baton_load(&state->tail, BATON_RELAXED) & ~BATON_MULTI_FLAG;
    if (tail - head > ring->period) {
        return tail - head > INT32_MAX ? 0 : ring->capacity;
    }
    return baton_multi_distance(ring, head, tail);
}

BATON_INLINE void baton_multi_record(const struct baton_ring *ring, size_t refused)
{
    BATON_STATS_LEVEL(baton_multi_state_of(ring), baton_multi_count(ring), true);
    BATON_STATS_DROP(baton_multi_state_of(ring), refused, true);
    (void)ring;
    (void)refused;
}

BATON_INLINE size_t baton_multi_try_push_n(const struct baton_ring *ring, const void *items, size_t count)
{
    uint32_t position = 0;
    const uint32_t claimed =
        count == 0 ? 0 : baton_multi_claim_free(ring, baton_ring_at_most(count, ring->capacity), &position);
    baton_multi_record(ring, count - claimed);
    struct baton_multi_slot slot = baton_multi_slot_at(ring, position);
    for (size_t i = 0; i < claimed; i++) {
        baton_ring_copy(ring, baton_multi_item(ring, slot),
                        (const unsigned char *)items + i * ring->item_size);
        baton_multi_publish(ring, slot);
        baton_multi_step(ring, &slot);
    }
    return claimed;
}

BATON_INLINE size_t baton_multi_try_pop_n(const struct baton_ring *ring, void *items, size_t count)
{
    uint32_t position = 0;
    const uint32_t claimed =
        baton_multi_claim_published(ring, baton_ring_at_most(count, ring->capacity), false, &position);
    if (claimed == 0) {
        return 0;
    }
    struct baton_multi_slot slot = baton_multi_slot_at(ring, position);
    for (size_t i = 0; i < claimed; i++) {
        baton_ring_copy(ring, (unsigned char *)items + i * ring->item_size, baton_multi_item(ring, slot));
        baton_multi_vacate(ring, slot);
        baton_multi_step(ring, &slot);
    }
    baton_multi_finish_pop(ring, baton_multi_after(ring, position, claimed));
    return claimed;
}

BATON_INLINE bool baton_multi_try_push(const struct baton_ring *ring, const void *item)
{
    uint32_t position = 0;
    const uint32_t claimed = baton_multi_claim_free(ring, 1, &position);
    baton_multi_record(ring, 1 - claimed);
    if (claimed != 0) {
        const struct baton_multi_slot slot = baton_multi_slot_at(ring, position);
        baton_ring_copy_in(ring, baton_multi_item(ring, slot), item);
        baton_multi_publish(ring, slot);
    }
    return claimed != 0;
}

BATON_INLINE bool baton_multi_try_pop(const struct baton_ring *ring, void *item)
{
    struct baton_multi_state *state = baton_multi_state_of(ring);
    uint32_t position = 0;
    if (baton_multi_claim_published(ring, 1, false, &position) == 0) {
        if (ring->kind == BATON_RING_MPSC) {
            state->empty_at = position;
        }
        return false;
    }
    const struct baton_multi_slot slot = baton_multi_slot_at(ring, position);
    baton_ring_copy_out(ring, item, baton_multi_item(ring, slot));
    baton_multi_vacate(ring, slot);
    if (ring->kind == BATON_RING_MPSC &&
        position - state->empty_at < BATON_MULTI_CLOSE_BEHIND * BATON_MULTI_STEP) {
        /* Makes the next pop wait for this word, or the core would speculate into slots being written.
         * Further behind, speculation is what overlaps the cache misses. */
        position += baton_ring_zero_after(baton_load(baton_ring_word(ring, slot.offset), BATON_RELAXED) / 2);
    }
    baton_multi_finish_pop(ring, baton_multi_after(ring, position, 1));
    return true;
}

BATON_INLINE bool baton_multi_try_peek(const struct baton_ring *ring, void *item)
{
    uint32_t position = 0;
    if (baton_multi_claim_published(ring, 1, true, &position) == 0) {
        return false;
    }
    baton_ring_copy_out(ring, item, baton_multi_item(ring, baton_multi_slot_at(ring, position)));
    if (ring->kind == BATON_RING_MPMC) {
        /* Release, pairs with the compare-and-swap in baton_multi_claim_published. */
        baton_store(&baton_multi_state_of(ring)->head, position, BATON_RELEASE);
    }
    return true;
}

BATON_INLINE void *baton_multi_try_reserve(const struct baton_ring *ring, struct baton_claim *claim)
{
    claim->position = 0;
    const uint32_t claimed = baton_multi_claim_free(ring, 1, &claim->position);
    baton_multi_record(ring, 1 - claimed);
    return claimed != 0 ? baton_multi_item(ring, baton_multi_slot_at(ring, claim->position)) : NULL;
}

BATON_INLINE void baton_multi_commit(const struct baton_ring *ring, const struct baton_claim *claim)
{
    baton_multi_publish(ring, baton_multi_slot_at(ring, claim->position));
}

BATON_INLINE void *baton_multi_try_acquire(const struct baton_ring *ring, struct baton_claim *claim)
{
    claim->position = 0;
    const uint32_t claimed = baton_multi_claim_published(ring, 1, false, &claim->position);
    return claimed != 0 ? baton_multi_item(ring, baton_multi_slot_at(ring, claim->position)) : NULL;
}

BATON_INLINE void baton_multi_release(const struct baton_ring *ring, const struct baton_claim *claim)
{
    baton_multi_vacate(ring, baton_multi_slot_at(ring, claim->position));
    baton_multi_finish_pop(ring, baton_multi_after(ring, claim->position, 1));
}

/* Whether `count` slots from `cursor`, the head or the tail, are in `phase`. True if the cursor moves
 * meanwhile. */
BATON_INLINE bool baton_multi_probe(const struct baton_ring *ring, baton_atomic_u32 *cursor, uint32_t count,
                                    uint32_t phase)
{
    const uint32_t seen = baton_load(cursor, BATON_RELAXED);
    return baton_multi_scan(ring, seen, count, phase) == count || baton_load(cursor, BATON_RELAXED) != seen;
}

BATON_INLINE bool baton_multi_ready(const struct baton_ring *ring, uint32_t count)
{
    return baton_multi_probe(ring, &baton_multi_state_of(ring)->head, count, BATON_MULTI_PUBLISHED);
}

BATON_INLINE bool baton_multi_has_room(const struct baton_ring *ring)
{
    struct baton_multi_state *state = baton_multi_state_of(ring);
    if (ring->kind == BATON_RING_MPMC) {
        return baton_multi_probe(ring, &state->tail, 1, BATON_MULTI_FREE);
    }
    const uint32_t tail = baton_load(&state->tail, BATON_RELAXED) & ~BATON_MULTI_FLAG;
    return tail - baton_load(&state->head, BATON_RELAXED) != ring->period;
}

BATON_INLINE uint32_t baton_multi_push_position(const struct baton_ring *ring)
{
    return baton_load(&baton_multi_state_of(ring)->tail, BATON_RELAXED) / BATON_MULTI_STEP;
}

BATON_INLINE uint32_t baton_multi_pop_position(const struct baton_ring *ring)
{
    return baton_load(&baton_multi_state_of(ring)->head, BATON_RELAXED) / BATON_MULTI_STEP;
}

BATON_INLINE void baton_multi_seal(const struct baton_ring *ring)
{
    /* Release, pairs with the acquire in baton_multi_sealed: what came before sealing is seen with it. */
    (void)baton_fetch_or(&baton_multi_state_of(ring)->tail, BATON_MULTI_FLAG, BATON_RELEASE);
}

BATON_INLINE bool baton_multi_sealed(const struct baton_ring *ring)
{
    /* Acquire, pairs with the release in baton_multi_seal. */
    return (baton_load(&baton_multi_state_of(ring)->tail, BATON_ACQUIRE) & BATON_MULTI_FLAG) != 0;
}

#endif
