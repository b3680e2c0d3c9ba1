#include <baton/rtos/detail/channel_claims.h>

BATON_INLINE void hand_over_locked(struct baton_wait_queue *queue, struct baton_rt_claim *claim)
{
    struct baton_task *const waiter = queue->first;
    ((struct baton_rt_claim *)waiter->wait_data)->slot = claim->slot;
    claim->slot = NULL;
    baton_rt_wake_first_locked(queue, waiter);
}

static void free_locked(struct baton_rt_claim *claim, baton_critical_state saved)
{
    struct baton_rt_slot_book *const book = claim->book;
    if (book->senders.first != NULL) {
        hand_over_locked(&book->senders, claim);
    } else {
        baton_rt_slot_give_locked(book, claim->slot);
        claim->slot = NULL;
        baton_rt_changed_locked(&book->state.fifo.count, &book->state.gate, saved);
    }
}

void baton_rt_undo_claim_locked(struct baton_undo *undo, struct baton_task *task, baton_critical_state saved)
{
    struct baton_rt_claim *const claim = BATON_CONTAINER_OF(undo, struct baton_rt_claim, undo);
    (void)task;
    if (claim->slot != NULL) {
        free_locked(claim, saved);
    }
}

void baton_rt_release_slot(struct baton_rt_claim *claim, baton_critical_state saved)
{
    free_locked(claim, saved);
    baton_rt_leave(saved);
}

/*
 * Moves *after one slot towards where `priority` belongs, and says whether it has arrived. Any queued slot
 * that is no less urgent is a sound place to go on from, whatever happened during the last breath. Some
 * queued slot is less urgent.
 */
BATON_INLINE bool find_place_locked(const struct baton_rt_slot_book *book, unsigned priority,
                                    struct baton_rt_slot **after)
{
    if (*after != NULL && (!(*after)->queued || (*after)->priority > priority)) {
        *after = NULL;
    }
    struct baton_rt_slot *const next = *after == NULL ? book->first : (*after)->next;
    if (priority == BATON_RT_URGENT || next->priority > priority) {
        return true;
    }
    *after = next;
    return false;
}

BATON_INLINE void insert_locked(struct baton_rt_slot_book *book, struct baton_rt_slot **link,
                                struct baton_rt_slot *slot)
{
    slot->next = *link;
    slot->queued = true;
    *link = slot;
    book->state.fifo.count++;
    BATON_RT_NOTE_LEVEL(&book->state);
}

BATON_INLINE baton_status publish_locked(struct baton_rt_claim *claim, unsigned priority,
                                         baton_critical_state saved)
{
    struct baton_rt_slot_book *const book = claim->book;
    for (struct baton_rt_slot *after = NULL; !baton_rt_slots_closed_locked(book); baton_rt_breathe(saved)) {
        if (book->state.gate.waiters.first != NULL) {
            hand_over_locked(&book->state.gate.waiters, claim);
            return BATON_OK;
        }
        if (baton_rt_slots_empty_locked(book) ||
            (priority != BATON_RT_URGENT && book->last->priority <= priority)) {
            baton_rt_slot_append_locked(book, claim->slot, book->state.fifo.count);
        } else if (find_place_locked(book, priority, &after)) {
            insert_locked(book, after == NULL ? &book->first : &after->next, claim->slot);
        } else {
            continue;
        }
        claim->slot = NULL;
        baton_rt_changed_locked(&book->state.fifo.count, &book->state.gate, saved);
        return BATON_OK;
    }
    free_locked(claim, saved);
    return BATON_CLOSED;
}

baton_status baton_rt_publish_slot(struct baton_rt_claim *claim, baton_critical_state saved,
                                   unsigned priority)
{
    const baton_status status = publish_locked(claim, priority, saved);
    baton_rt_leave(saved);
    return status;
}

/* Where no slot that has been given back is at hand. */
baton_status baton_rt_claim_free_slot(struct baton_rt_claim *claim, baton_critical_state saved,
                                      uint32_t item_size, uint32_t capacity, baton_deadline deadline)
{
    struct baton_rt_slot_book *const book = claim->book;
    const bool closed = baton_rt_slots_closed_locked(book);
    if (!closed) {
        if (book->state.fifo.head == capacity) {
            return baton_rt_wait(&book->senders, BATON_WAITS_TO_SEND, claim, deadline, saved);
        }
        claim->slot = baton_rt_slot_take_new_locked(book, item_size);
    }
    baton_critical_exit(saved);
    return closed ? BATON_CLOSED : BATON_OK;
}

baton_status baton_rt_slots_send(const struct baton_channel *channel, const void *item, unsigned priority,
                                 baton_deadline deadline)
{
    baton_rt_check_may_wait(deadline);
    return baton_rt_has_small_items(channel) && priority != BATON_RT_URGENT &&
                   baton_rt_slots_send_briefly(channel, item, (uint8_t)priority)
               ? BATON_OK
               : baton_rt_send_by_claim(channel, item, priority, deadline);
}

baton_status baton_rt_slots_recv(const struct baton_channel *channel, void *item, uint8_t *priority,
                                 baton_deadline deadline)
{
    baton_rt_check_may_wait(deadline);
    return baton_rt_has_small_items(channel) && baton_rt_slots_recv_briefly(channel, item, priority)
               ? BATON_OK
               : baton_rt_recv_by_claim(channel, item, priority, deadline);
}

void baton_rt_slots_discard(const struct baton_channel *channel)
{
    struct baton_rt_claim claim = {.book = baton_rt_book_of(channel)};
    const baton_critical_state saved = baton_rt_enter();
    if (!baton_rt_slots_empty_locked(claim.book)) {
        claim.slot = baton_rt_slot_unlink_locked(claim.book);
        free_locked(&claim, saved);
    }
    baton_rt_leave(saved);
}

bool baton_rt_slots_claimed_by(const struct baton_channel *channel, const struct baton_task *task)
{
    if (task == &baton_idle_task || task->undo == NULL ||
        task->undo->run_locked != baton_rt_undo_claim_locked) {
        return false;
    }
    const struct baton_rt_claim *const claim = BATON_CONTAINER_OF(task->undo, struct baton_rt_claim, undo);
    return claim->slot != NULL && claim->book == baton_rt_book_of(channel);
}

baton_status baton_rt_slots_send_n(const struct baton_channel *channel, const void *items, size_t count,
                                   size_t *sent, baton_deadline deadline)
{
    for (*sent = 0; *sent < count; ++*sent) {
        const void *const item = (const unsigned char *)items + *sent * channel->item_size;
        const baton_status status = baton_rt_slots_send(channel, item, BATON_RT_LAST_PRIORITY, deadline);
        if (status != BATON_OK) {
            return status;
        }
    }
    return BATON_OK;
}

baton_status baton_rt_slots_recv_n(const struct baton_channel *channel, void *items, size_t most,
                                   size_t *received, baton_deadline deadline)
{
    for (*received = 0; *received < most; ++*received) {
        void *const item = (unsigned char *)items + *received * channel->item_size;
        const baton_status status =
            baton_rt_slots_recv(channel, item, NULL, *received == 0 ? deadline : BATON_NO_WAIT);
        if (status != BATON_OK) {
            return *received == 0 ? status : BATON_OK;
        }
    }
    return BATON_OK;
}
