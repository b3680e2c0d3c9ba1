/* The calls on a channel of slots that copy with interrupts unmasked, while a claim keeps the slot private.
 */
#ifndef BATON_RTOS_DETAIL_CHANNEL_CLAIMS_H
#define BATON_RTOS_DETAIL_CHANNEL_CLAIMS_H

#include <baton/rtos/detail/channel_slots.h>

BATON_BEGIN_C

void baton_rt_undo_claim_locked(struct baton_undo *undo, struct baton_task *task, baton_critical_state saved);

/* The general paths of each half of a call. They end the critical section. */
baton_status baton_rt_claim_free_slot(struct baton_rt_claim *claim, baton_critical_state saved,
                                      uint32_t item_size, uint32_t capacity, baton_deadline deadline);
baton_status baton_rt_publish_slot(struct baton_rt_claim *claim, baton_critical_state saved,
                                   unsigned priority);
void baton_rt_release_slot(struct baton_rt_claim *claim, baton_critical_state saved);

/*
 * Makes the claim the caller's unfinished business, and returns the task to clear that in. Only a task can be
 * deleted in the middle of a call, so any other caller's note goes to the idle task, which never is.
 */
BATON_INLINE struct baton_task *baton_rt_stake(struct baton_rt_claim *claim, struct baton_rt_slot_book *book)
{
    struct baton_task *self = baton_kernel.running;
    if (BATON_UNLIKELY(self == NULL || baton_port_in_interrupt())) {
        self = &baton_idle_task;
    }
    claim->undo.run_locked = baton_rt_undo_claim_locked;
    claim->book = book;
    claim->slot = NULL;
    baton_compiler_fence();
    self->undo = &claim->undo;
    return self;
}

BATON_INLINE void baton_rt_copy_unmasked(const struct baton_channel *channel, void *to, const void *from)
{
    if (__builtin_constant_p(channel->item_size) && channel->word_aligned &&
        channel->item_size <= 2 * BATON_COPY_PIECE_BYTES) {
        baton_copy_aligned(to, from, channel->item_size);
    } else if (!baton_copy_in_place(to, from, channel->item_size)) {
        baton_rt_copy(to, from, channel->item_size);
    }
}

BATON_INLINE baton_status baton_rt_send_by_claim(const struct baton_channel *channel, const void *item,
                                                 unsigned priority, baton_deadline deadline)
{
    struct baton_rt_slot_book *const book = baton_rt_book_of(channel);
    struct baton_rt_claim claim;
    struct baton_task *const self = baton_rt_stake(&claim, book);
    baton_status status = BATON_OK;

    const baton_critical_state saved = baton_rt_enter_to_wait(deadline);
    struct baton_rt_slot *slot = book->free;
    if (BATON_LIKELY(slot != NULL && !baton_rt_slots_closed_locked(book))) {
        book->free = slot->next;
        claim.slot = slot;
        baton_critical_exit(saved);
    } else {
        status = baton_rt_claim_free_slot(&claim, saved, channel->item_size, channel->capacity, deadline);
        slot = claim.slot;
        if (status != BATON_OK) {
            self->undo = NULL;
            return status;
        }
    }
    /* This makes an urgent item's 0. */
    slot->priority = (uint8_t)priority;
    baton_rt_copy_unmasked(channel, baton_rt_item_in(slot), item);

    baton_port_mask();
    const uint32_t word = book->state.fifo.count;
    if (BATON_LIKELY(word <= BATON_RT_COUNT && book->state.gate.waiters.first == NULL &&
                     (word == 0 || priority == BATON_RT_LAST_PRIORITY))) {
        baton_rt_slot_append_locked(book, slot, word);
        self->undo = NULL;
        baton_critical_exit(saved);
        return BATON_OK;
    }
    status = baton_rt_publish_slot(&claim, saved, priority);
    self->undo = NULL;
    return status;
}

BATON_INLINE baton_status baton_rt_recv_by_claim(const struct baton_channel *channel, void *item,
                                                 uint8_t *priority, baton_deadline deadline)
{
    struct baton_rt_slot_book *const book = baton_rt_book_of(channel);
    struct baton_rt_claim claim;
    struct baton_task *const self = baton_rt_stake(&claim, book);
    struct baton_rt_slot *slot = NULL;

    const baton_critical_state saved = baton_rt_enter_to_wait(deadline);
    if (BATON_LIKELY(!baton_rt_slots_empty_locked(book))) {
        slot = baton_rt_slot_unlink_locked(book);
        claim.slot = slot;
        baton_critical_exit(saved);
    } else if (baton_rt_slots_closed_locked(book)) {
        self->undo = NULL;
        baton_critical_exit(saved);
        return BATON_CLOSED;
    } else {
        claim.buffer = item;
        claim.priority = 0;
        const baton_status status =
            baton_rt_wait(&book->state.gate.waiters, BATON_WAITS_TO_RECEIVE, &claim, deadline, saved);
        slot = claim.slot;
        if (slot == NULL) {
            self->undo = NULL;
            if (priority != NULL && status == BATON_OK) {
                *priority = claim.priority;
            }
            return status;
        }
    }
    if (priority != NULL) {
        *priority = slot->priority;
    }
    baton_rt_copy_unmasked(channel, item, baton_rt_item_in(slot));

    baton_port_mask();
    self->undo = NULL;
    if (BATON_LIKELY(book->state.fifo.count <= BATON_RT_COUNT && book->senders.first == NULL)) {
        baton_rt_slot_give_locked(book, slot);
        baton_critical_exit(saved);
    } else {
        baton_rt_release_slot(&claim, saved);
    }
    return BATON_OK;
}

/* A typed channel has its common case inline. */
BATON_INLINE baton_status baton_rt_slotted_send(const struct baton_channel *channel, const void *item,
                                                uint8_t priority, baton_deadline deadline)
{
    if (baton_rt_is_inline(channel)) {
        if (!baton_rt_has_small_items(channel)) {
            return baton_rt_send_by_claim(channel, item, priority, deadline);
        }
        baton_rt_check_may_wait(deadline);
        if (baton_rt_slots_send_briefly(channel, item, priority)) {
            return BATON_OK;
        }
    }
    struct baton_channel view;
    return baton_rt_slots_send(baton_rt_in_memory(channel, &view), item, priority, deadline);
}

BATON_INLINE baton_status baton_rt_slotted_recv(const struct baton_channel *channel, void *item,
                                                uint8_t *priority, baton_deadline deadline)
{
    if (baton_rt_is_inline(channel)) {
        if (!baton_rt_has_small_items(channel)) {
            return baton_rt_recv_by_claim(channel, item, priority, deadline);
        }
        baton_rt_check_may_wait(deadline);
        if (baton_rt_slots_recv_briefly(channel, item, priority)) {
            return BATON_OK;
        }
    }
    struct baton_channel view;
    return baton_rt_slots_recv(baton_rt_in_memory(channel, &view), item, priority, deadline);
}

BATON_END_C

#endif
