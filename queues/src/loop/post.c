/* The posts that go through a loop's own lanes. */
#include "record.h"

#include <baton/loop_owner.h>

void baton_record_publish_watched(struct baton_loop *loop, struct baton_lane *lane, struct baton_slot *slot,
                                  uint64_t word)
{
    /* The event may lead to the loop's being destroyed before we have rung. */
    baton_loop_begin_visit(loop);
    /* Later posts need not ring: they are behind this one, and the loop will not sleep for good before it. */
    baton_lane_unwatch(lane);
    baton_slot_publish(slot, word);
    baton_loop_ring(loop);
    baton_loop_end_visit(loop);
}

/* Out of line, so that the usual post saves no registers. */
static BATON_NOINLINE baton_status post_unusually(struct baton_loop *loop, baton_handler *fn, void *arg,
                                                  struct baton_lane *lane, uint64_t tail)
{
    struct baton_lane_claim claim;
    const baton_status status = baton_lane_resolve(lane, &loop->storage, tail, 1, 1, &claim);
    if (status == BATON_OK) {
        claim.first->arg = arg;
        baton_record_publish(loop, lane, &claim, (uintptr_t)fn);
    }
    return status;
}

BATON_INLINE baton_status post_to(struct baton_loop *loop, struct baton_lane *lane, baton_handler *fn,
                                  void *arg)
{
    if (BATON_UNLIKELY(fn == NULL)) {
        return BATON_INVALID;
    }
    const uint64_t tail = baton_lane_advance(lane, 1);
    if (BATON_UNLIKELY(!baton_tail_is_plain(tail, 1))) {
        return post_unusually(loop, fn, arg, lane, tail);
    }
    struct baton_slot *const slot = baton_tail_slots(&loop->storage, tail) + baton_tail_index(tail);
    baton_slot_prefetch_ahead(slot, BATON_LANE_PREFETCH_BYTES);
    slot->arg = arg;
    baton_slot_publish(slot, (uintptr_t)fn);
    return BATON_OK;
}

baton_status baton_loop_post(struct baton_loop *loop, void (*fn)(void *), void *arg)
{
    return post_to(loop, &loop->ordered, fn, arg);
}

baton_status baton_loop_post_urgent(struct baton_loop *loop, baton_handler *fn, void *arg)
{
    return post_to(loop, &loop->urgent, fn, arg);
}

/* The first slot goes last. The loop cannot pass it, so it keeps off the lines that are being written. */
static void publish_events(struct baton_loop *loop, const struct baton_lane_claim *claim,
                           const struct baton_event *events)
{
    struct baton_slot *const slots = claim->first;
    const uint32_t count = claim->count;
    for (uint32_t i = 1; i < count; i++) {
        slots[i].arg = events[i].arg;
        baton_store(&slots[i].word, (uintptr_t)events[i].fn, BATON_RELAXED);
    }
    baton_slot_prefetch_ahead(slots + count, BATON_LANE_PREFETCH_BYTES);
    slots->arg = events->arg;
    baton_record_publish(loop, &loop->ordered, claim, (uintptr_t)events->fn);
}

baton_status baton_loop_post_batch(struct baton_loop *loop, const struct baton_event *events, size_t count,
                                   size_t *accepted)
{
    /* A longer claim would only make the loop wait longer for its first event. */
    const uint32_t longest =
        BATON_LANE_SLOTS < BATON_LOOP_TURN_EVENTS ? BATON_LANE_SLOTS : BATON_LOOP_TURN_EVENTS;
    baton_status status = baton_events_are_valid(events, count) ? BATON_OK : BATON_INVALID;
    bool visiting = false;
    size_t posted = 0;
    while (status == BATON_OK && posted < count) {
        struct baton_lane_claim claim;
        const size_t left = count - posted;
        status = baton_lane_claim(&loop->ordered, &loop->storage, 1,
                                  left < longest ? (uint32_t)left : longest, &claim);
        if (status != BATON_OK) {
            break;
        }
        /* The first part may lead to the loop's being destroyed before we claim for the rest. */
        if (claim.count < left && !visiting) {
            baton_loop_begin_visit(loop);
            visiting = true;
        }
        publish_events(loop, &claim, events + posted);
        posted += claim.count;
    }
    if (visiting) {
        baton_loop_end_visit(loop);
    }
    if (accepted != NULL) {
        *accepted = posted;
    }
    return status;
}

baton_status baton_loop_post_copy(struct baton_loop *loop, baton_handler *fn, const void *payload,
                                  size_t payload_bytes)
{
    if (fn == NULL || payload_bytes > BATON_LOOP_PAYLOAD_MAX_BYTES ||
        (payload == NULL && payload_bytes != 0)) {
        return BATON_INVALID;
    }
    struct baton_lane_claim claim;
    const baton_status status = baton_record_claim(loop, &loop->ordered, payload_bytes, &claim);
    if (status == BATON_OK) {
        claim.first->fn = fn;
        baton_record_copy(claim.first + 1, payload, payload_bytes);
        baton_record_publish(loop, &loop->ordered, &claim, baton_record_mark(&claim, BATON_MARK_COPY));
    }
    return status;
}

static bool is_valid(const struct baton_loop *loop, const struct baton_post *post)
{
    const bool payload_fits = post->payload != NULL ? post->payload_bytes <= BATON_LOOP_PAYLOAD_MAX_BYTES
                                                    : post->payload_bytes == 0 && post->construct == NULL;
    return post->fn != NULL && payload_fits && (post->owner == NULL || baton_owner_loop(post->owner) == loop);
}

baton_status baton_loop_post_with(struct baton_loop *loop, const struct baton_post *post)
{
    if (!is_valid(loop, post)) {
        return BATON_INVALID;
    }
    if (post->owner != NULL && baton_owner_is_closed(post->owner)) {
        return BATON_CLOSED;
    }
    struct baton_lane *const lane = post->urgent ? &loop->urgent : &loop->ordered;
    struct baton_lane_claim claim;
    const baton_status status =
        baton_record_claim(loop, lane, sizeof(struct baton_call) + post->payload_bytes, &claim);
    if (status != BATON_OK) {
        return status;
    }
    struct baton_event event = {post->fn, post->arg};
    if (post->payload != NULL) {
        event.arg = baton_record_call(claim.first) + 1;
        if (post->construct != NULL) {
            post->construct(event.arg, post->payload);
        } else {
            baton_record_copy(event.arg, post->payload, post->payload_bytes);
        }
    }
    if (baton_record_commit_call(loop, lane, &claim, event, post->cleanup, post->owner)) {
        return BATON_OK;
    }
    if (post->construct != NULL && post->cleanup != NULL) {
        post->cleanup(event.arg);
    }
    baton_record_withdraw(loop, lane, &claim);
    return BATON_CLOSED;
}
