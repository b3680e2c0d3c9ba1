/* Sending and receiving on a channel without a copy.
 *
 *     BATON_CHANNEL_DEFINE_IN_PLACE(name)        after the channel's own DEFINE
 *
 * adds these calls, which a channel sized at run time has under the name baton_channel:
 *
 *     reserve(channel, &claim, &slot, deadline)   waits for a slot to fill; commit(channel, &claim) sends it
 *     acquire(channel, &claim, &item, deadline)   waits for an item to use; release(channel, &claim) frees it
 *
 * A pair is one send or one receive of <baton/channel.h>, and is stalled for as long as it is open. So a
 * reserve that returned BATON_OK must be committed, and is then delivered even if the channel was closed
 * meanwhile. An end that takes one thread takes one pair at a time. On failure the pointer is set to NULL.
 *
 * baton's kernel has its own channels, without these calls. */
#ifndef BATON_CHANNEL_IN_PLACE_H
#define BATON_CHANNEL_IN_PLACE_H

#include <baton/channel.h>

#ifndef BATON_CHANNEL_BACKEND

BATON_MUST_CHECK BATON_INLINE baton_status baton_channel_reserve(const struct baton_channel *channel,
                                                                 struct baton_claim *claim, void **slot,
                                                                 baton_deadline deadline)
{
    for (uint32_t waits = 0;; ++waits) {
        *slot = baton_channel_begin_push(channel) ? baton_ring_try_reserve(&channel->ring, claim) : NULL;
        if (BATON_LIKELY(*slot != NULL)) {
            baton_channel_end_send(channel, waits != 0);
            return BATON_OK;
        }
        baton_channel_end_push(channel, false);
        const baton_status status =
            baton_channel_await_room(baton_channel_brief_of(channel), waits, deadline);
        if (status != BATON_OK) {
            baton_channel_end_send(channel, true);
            return status;
        }
    }
}

BATON_INLINE void baton_channel_commit(const struct baton_channel *channel, const struct baton_claim *claim)
{
    baton_ring_commit(&channel->ring, claim);
    baton_channel_end_push(channel, true);
}

BATON_MUST_CHECK BATON_INLINE baton_status baton_channel_acquire(const struct baton_channel *channel,
                                                                 struct baton_claim *claim, void **item,
                                                                 baton_deadline deadline)
{
    for (bool waited = false;; waited = true) {
        *item = baton_ring_try_acquire(&channel->ring, claim);
        if (BATON_LIKELY(*item != NULL)) {
            baton_channel_end_recv(channel, false, waited);
            return BATON_OK;
        }
        const baton_status status = baton_channel_wait_for_item(channel, false, deadline);
        if (status != BATON_OK) {
            baton_channel_end_recv(channel, false, true);
            return status;
        }
    }
}

BATON_INLINE void baton_channel_release(const struct baton_channel *channel, const struct baton_claim *claim)
{
    baton_ring_release(&channel->ring, claim);
    baton_channel_end_recv(channel, true, false);
}

#define BATON_CHANNEL_DEFINE_PAIR(name, begin, end)                                        \
    BATON_RING_HOT BATON_MUST_CHECK baton_status name##_##begin(                           \
        struct name *baton_self, struct baton_claim *baton_held, name##_item **baton_item, \
        baton_deadline baton_until)                                                        \
    {                                                                                      \
        struct baton_channel baton_view = name##_view(baton_self);                         \
        void *baton_found;                                                                 \
        const baton_status baton_result =                                                  \
            baton_channel_##begin(&baton_view, baton_held, &baton_found, baton_until);     \
        *baton_item = (name##_item *)baton_found;                                          \
        return baton_result;                                                               \
    }                                                                                      \
    BATON_BIND_HOT_VOID(baton_channel, name, end,                                          \
                        (struct name * baton_self, const struct baton_claim *baton_held),  \
                        (&baton_view, baton_held))

#define BATON_CHANNEL_DEFINE_IN_PLACE(name)          \
    BATON_CHANNEL_DEFINE_PAIR(name, reserve, commit) \
    BATON_CHANNEL_DEFINE_PAIR(name, acquire, release)

#endif

#endif
