/* Writing to a lane: the steps that every kind of post shares. */
#ifndef BATON_LOOP_RECORD_H
#define BATON_LOOP_RECORD_H

#include "state.h"

#include <baton/detail/host_copy.h>

#include <sys/queue.h>

/* The part of a record that has a clean-up or an owner. */
struct baton_call {
    BATON_ALIGNAS(BATON_LOOP_PAYLOAD_ALIGNMENT) void *arg;
    baton_handler *cleanup;
    struct baton_owner *owner; /* NULL once the owner has dropped it; then read under the loop's lock */
    TAILQ_ENTRY(baton_call) in_owner; /* until collected, tqe_next leads to the older ones in its inbox */
    bool owned;
    bool collected;
};

/* post.c: wakes the loop as well. */
void baton_record_publish_watched(struct baton_loop *loop, struct baton_lane *lane, struct baton_slot *slot,
                                  uint64_t word);

/* owner.c. Attach is false if the owner is closed. Run calls fn and the clean-up, unless they were dropped.
 */
bool baton_owner_attach(struct baton_owner *owner, struct baton_call *call);
void baton_owner_run(struct baton_loop *loop, baton_handler *fn, struct baton_call *call);

/* slots.c. Calls the slot, unless it was disconnected. */
void baton_connection_deliver(struct baton_loop *loop, struct baton_connection *connection,
                              const void *value);

/* Most payloads are a word or two, and a call to memcpy would double their cost. */
BATON_INLINE void baton_record_copy(void *to, const void *from, size_t bytes)
{
    if (bytes >= 8 && bytes <= 16) {
        baton_copy_ends(to, from, bytes, 8);
    } else if (bytes != 0) {
        baton_copy(to, from, bytes);
    }
}

BATON_INLINE uint32_t baton_record_slots(size_t body_bytes)
{
    return (uint32_t)(1 + (body_bytes + sizeof(struct baton_slot) - 1) / sizeof(struct baton_slot));
}

/* Claims a first slot and `body_bytes` behind it. */
BATON_INLINE baton_status baton_record_claim(struct baton_loop *loop, struct baton_lane *lane,
                                             size_t body_bytes, struct baton_lane_claim *claim)
{
    const uint32_t count = baton_record_slots(body_bytes);
    const baton_status status = baton_lane_claim(lane, &loop->storage, count, count, claim);
    if (status == BATON_OK) {
        /* Records use up lines faster than single slots do. */
        for (uint32_t i = 0; i < count; i += BATON_CACHE_LINE / sizeof(struct baton_slot)) {
            baton_slot_prefetch_ahead(claim->first + i, 2 * BATON_LANE_PREFETCH_BYTES);
        }
    }
    return status;
}

/* The loop may be destroyed as soon as this has published. */
BATON_INLINE void baton_record_publish(struct baton_loop *loop, struct baton_lane *lane,
                                       const struct baton_lane_claim *claim, uint64_t word)
{
    if (BATON_UNLIKELY(claim->watched)) {
        baton_record_publish_watched(loop, lane, claim->first, word);
    } else {
        baton_slot_publish(claim->first, word);
    }
}

BATON_INLINE uint64_t baton_record_mark(const struct baton_lane_claim *claim, enum baton_mark kind)
{
    return (uint64_t)claim->count * BATON_MARK_KINDS + kind;
}

BATON_INLINE struct baton_call *baton_record_call(struct baton_slot *first)
{
    return (struct baton_call *)(void *)(first + 1);
}

/* Publishes a claimed record as a call, whose payload, if any, is in place. If the owner turns out to be
 * closed it publishes nothing and returns false. */
BATON_INLINE bool baton_record_commit_call(struct baton_loop *loop, struct baton_lane *lane,
                                           const struct baton_lane_claim *claim, struct baton_event event,
                                           baton_handler *cleanup, struct baton_owner *owner)
{
    struct baton_call *const call = baton_record_call(claim->first);
    claim->first->fn = event.fn;
    call->arg = event.arg;
    call->cleanup = cleanup;
    call->owner = owner;
    call->owned = owner != NULL;
    if (owner != NULL && !baton_owner_attach(owner, call)) {
        return false;
    }
    baton_record_publish(loop, lane, claim, baton_record_mark(claim, BATON_MARK_CALL));
    return true;
}

BATON_INLINE void baton_record_withdraw(struct baton_loop *loop, struct baton_lane *lane,
                                        const struct baton_lane_claim *claim)
{
    baton_record_publish(loop, lane, claim, baton_record_mark(claim, BATON_MARK_VOID));
}

BATON_INLINE bool baton_events_are_valid(const struct baton_event *events, size_t count)
{
    bool valid = true;
    for (size_t i = 0; i < count; i++) {
        valid &= events[i].fn != NULL;
    }
    return valid;
}

#endif
