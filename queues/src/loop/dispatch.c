/* The loop's side of its two lanes: reading slots and calling what they hold. */
#include "record.h"

static void run_call(struct baton_loop *loop, baton_handler *fn, struct baton_call *call)
{
    if (call->owned) {
        baton_owner_run(loop, fn, call);
        return;
    }
    fn(call->arg);
    if (call->cleanup != NULL) {
        call->cleanup(call->arg);
    }
}

/* Deals with the mark at `slot`, and returns the slot to read next. */
static struct baton_slot *follow_mark(struct baton_loop *loop, struct baton_lane *lane,
                                      struct baton_slot *slot, uint64_t word)
{
    const enum baton_mark kind = (enum baton_mark)(word % BATON_MARK_KINDS);
    if (kind == BATON_MARK_COPY) {
        slot->fn(slot + 1);
    } else if (kind == BATON_MARK_CALL) {
        run_call(loop, slot->fn, baton_record_call(slot));
    } else if (kind == BATON_MARK_SIGNAL) {
        baton_connection_deliver(loop, slot->connection, slot + 1);
    } else if (kind != BATON_MARK_VOID) {
        lane->head = slot;
        baton_lane_follow(lane, &loop->storage, kind);
        return lane->head;
    }
    return slot + word / BATON_MARK_KINDS;
}

BATON_INLINE uint32_t drain(struct baton_loop *loop, struct baton_lane *lane, uint32_t budget,
                            bool interruptible)
{
    struct baton_slot *slot = lane->head;
    uint32_t ran = 0;
    for (; ran < budget; ran++) {
        const uint64_t word = baton_slot_read(slot);
        if (word == 0) {
            break;
        }
        /* After the read, so that an urgent post which came before this one is seen. */
        if (interruptible) {
            baton_dispatch_interruptions(loop);
        }
        if (BATON_LIKELY(word >= BATON_MARK_LIMIT)) {
            ((baton_handler *)(uintptr_t)word)(slot->arg);
            slot++;
        } else {
            slot = follow_mark(loop, lane, slot, word);
        }
    }
    lane->head = slot;
    return ran;
}

uint32_t baton_dispatch_ordered(struct baton_loop *loop, uint32_t budget)
{
    return drain(loop, &loop->ordered, budget, true);
}

BATON_NOINLINE void baton_dispatch_urgent(struct baton_loop *loop)
{
    loop->urgent_allowance -= drain(loop, &loop->urgent, loop->urgent_allowance, false);
    loop->interruption = loop->urgent_allowance > 0 ? loop->urgent.head : &baton_silent_slot;
}
