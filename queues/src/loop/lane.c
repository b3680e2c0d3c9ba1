#include "lane.h"

#include <string.h>

struct baton_slot baton_silent_slot;

static uint64_t make_tail(baton_block_id block, uint32_t index, uint64_t flags)
{
    return (uint64_t)index << BATON_TAIL_INDEX_SHIFT | flags | block;
}

/* Claims that missed the block run the index past its end. */
static uint32_t next_unclaimed(uint64_t tail)
{
    return baton_tail_index(tail) < BATON_LANE_SLOTS ? baton_tail_index(tail) : BATON_LANE_SLOTS;
}

baton_status baton_lane_open(struct baton_lane *lane, struct baton_storage *storage)
{
    const baton_status status = baton_storage_take(storage, &lane->head_block);
    if (status == BATON_OK) {
        lane->head = baton_storage_memory(storage, lane->head_block);
        baton_store(&lane->tail, make_tail(lane->head_block, 0, 0), BATON_RELAXED);
    }
    return status;
}

void baton_lane_close(struct baton_lane *lane, const struct baton_storage *storage)
{
    /* Acquire, pairs with the release in install_block: the block is mapped and zeroed. */
    const uint64_t tail = baton_fetch_or(&lane->tail, BATON_TAIL_CLOSED, BATON_ACQUIRE);
    if ((tail & BATON_TAIL_CLOSED) == 0) {
        baton_slot_publish(baton_tail_slots(storage, tail) + next_unclaimed(tail), BATON_MARK_END);
    }
}

/* Puts a new block behind a full one, and claims its first `count` slots. BATON_BUSY if the lane is not full
 * any more. Replacing any full block is right, so it does not matter if one was recycled meanwhile. */
static baton_status install_block(struct baton_lane *lane, struct baton_storage *storage, uint32_t count,
                                  struct baton_lane_claim *claim)
{
    baton_block_id block = 0;
    baton_status taken = BATON_BUSY;
    uint64_t tail = baton_load(&lane->tail, BATON_RELAXED);
    while ((tail & BATON_TAIL_CLOSED) == 0 && baton_tail_index(tail) >= BATON_LANE_SLOTS) {
        if (taken != BATON_OK) {
            taken = baton_storage_take(storage, &block);
        }
        const uint64_t watched = tail & BATON_TAIL_WATCHED;
        if (taken != BATON_OK) {
            /* Takes back the missed claims, or enough refusals would wrap the index. */
            const uint64_t full = make_tail(tail & BATON_TAIL_BLOCK, BATON_LANE_SLOTS, watched);
            if (baton_cas(&lane->tail, &tail, full, BATON_RELAXED, BATON_RELAXED)) {
                return taken;
            }
            continue;
        }
        /* Release, pairs with the acquire of every claim: the new block is ready. Acquire, pairs with this
         * release in the thread that installed the old one. */
        if (baton_cas(&lane->tail, &tail, make_tail(block, count, watched), BATON_ACQ_REL, BATON_RELAXED)) {
            *claim = (struct baton_lane_claim){baton_storage_memory(storage, block), count, watched != 0};
            for (size_t at = 0; at < BATON_LANE_PREFETCH_BYTES; at += BATON_CACHE_LINE) {
                baton_prefetch_write((char *)claim->first + at);
            }
            struct baton_slot *const last = baton_tail_slots(storage, tail) + BATON_LANE_SLOTS;
            last->next = block;
            baton_slot_publish(last, BATON_MARK_LINK);
            return BATON_OK;
        }
    }
    if (taken == BATON_OK) {
        baton_storage_give(storage, block, 0);
    }
    return BATON_BUSY;
}

baton_status baton_lane_resolve(struct baton_lane *lane, struct baton_storage *storage, uint64_t tail,
                                uint32_t least, uint32_t most, struct baton_lane_claim *claim)
{
    for (; (tail & BATON_TAIL_CLOSED) == 0; tail = baton_lane_advance(lane, most)) {
        const uint32_t room = BATON_LANE_SLOTS - next_unclaimed(tail);
        if (room > 0) {
            struct baton_slot *const first = baton_tail_slots(storage, tail) + baton_tail_index(tail);
            if (room >= least) {
                *claim = (struct baton_lane_claim){first, room < most ? room : most,
                                                   (tail & BATON_TAIL_WATCHED) != 0};
                return BATON_OK;
            }
            baton_slot_publish(first, BATON_MARK_SKIP);
        }
        const baton_status status = install_block(lane, storage, most, claim);
        if (status != BATON_BUSY) {
            return status;
        }
    }
    return BATON_CLOSED;
}

void baton_lane_follow(struct baton_lane *lane, struct baton_storage *storage, enum baton_mark mark)
{
    if (mark == BATON_MARK_LINK) {
        const baton_block_id finished = lane->head_block;
        lane->head_block = lane->head->next;
        lane->head = baton_storage_memory(storage, lane->head_block);
        lane->claimed = 0;
        /* Here and not in the next taker, which would hold up the lane meanwhile. */
        memset(baton_storage_memory(storage, finished), 0,
               (BATON_LANE_SLOTS + 1) * sizeof(struct baton_slot));
        baton_storage_give(storage, finished, 0);
    } else if (mark == BATON_MARK_SKIP) {
        lane->head = (struct baton_slot *)baton_storage_memory(storage, lane->head_block) + BATON_LANE_SLOTS;
    } else {
        lane->head = &baton_silent_slot;
        lane->ended = true;
    }
}

uint32_t baton_lane_backlog(struct baton_lane *lane, const struct baton_storage *storage, uint32_t enough)
{
    if (lane->ended) {
        return enough;
    }
    const uint32_t head =
        (uint32_t)(lane->head - (struct baton_slot *)baton_storage_memory(storage, lane->head_block));
    if (lane->claimed < head + enough) {
        const uint64_t tail = baton_load(&lane->tail, BATON_RELAXED);
        lane->claimed =
            next_unclaimed(tail) + ((tail & BATON_TAIL_BLOCK) != lane->head_block ? BATON_LANE_SLOTS : 0);
    }
    return lane->claimed - head;
}

bool baton_lane_watch(struct baton_lane *lane, const struct baton_storage *storage)
{
    if (lane->ended) {
        return true;
    }
    /* Claims and this are changes of one word, so each claim either sees the flag or is seen here. */
    const uint64_t tail = baton_fetch_or(&lane->tail, BATON_TAIL_WATCHED, BATON_RELAXED);
    return (tail & (BATON_TAIL_CLOSED | BATON_TAIL_BLOCK)) == lane->head_block &&
           baton_tail_slots(storage, tail) + next_unclaimed(tail) == lane->head;
}
