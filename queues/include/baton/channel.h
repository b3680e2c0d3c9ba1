/* Channels: a ring plus waiting, with back-pressure, deadlines, batches and close.
 *
 *     BATON_CHANNEL_DEFINE(name, kind, type, capacity)        kind is spsc, mpsc or mpmc
 *
 * declares `struct name`, which holds exactly `capacity` items and is ready when all zero, and these calls:
 *
 *     send(channel, &item, deadline)                      waits for room
 *     send_n(channel, items, count, &sent, deadline)      waits until all have gone; `sent` says how many did
 *     recv(channel, &item, deadline)                      waits for an item
 *     recv_n(channel, items, most, &received, deadline)   waits for one, and takes up to `most`
 *     close(channel), count(channel)                      anyone, at any time
 *     can_send(channel), can_recv(channel)                choices, for a select or a descriptor
 *
 * A channel sized at run time is a struct baton_channel, set up by baton_channel_init in baton_channel_bytes
 * of the caller's memory. It has the same calls under the name baton_channel.
 *
 * A call that waits returns BATON_OK, BATON_TIMEOUT or BATON_CLOSED. The kind says how many threads may send
 * and receive at once, and the ring's header what a stalled one holds up. An interrupt or signal handler may
 * close, and may send or receive with BATON_NO_WAIT, if the wait back end can wake from there.
 *
 * Of several threads asleep at one end, one is woken and wakes the next: while it is preempted, they sleep.
 *
 * Close is final and wakes everyone. A send that races it is delivered or gets BATON_CLOSED. Receivers get
 * all that was accepted, and then BATON_CLOSED.
 *
 * Freeing. A send still uses the channel after its item can be received, so free a channel only when every
 * call on it has returned. One exception makes that easy: close has made its last access before a receiver
 * gets BATON_CLOSED. If the only other user sends and then closes, the receiver may free on BATON_CLOSED.
 *
 * A channel cannot cross processes. BATON_CHANNEL_BACKEND="<header>" replaces what stands behind this header;
 * detail/channel_over_ring.h, the default, lists what a back end supplies. */
#ifndef BATON_CHANNEL_H
#define BATON_CHANNEL_H

#include <baton/detail/ring_view.h>
#include <baton/select.h>

#ifdef BATON_CHANNEL_BACKEND
#include BATON_CHANNEL_BACKEND
#else
#include <baton/detail/channel_over_ring.h>
#endif

static inline bool baton_channel_send_choice(const struct baton_choice *choice,
                                             const struct baton_watcher *watcher)
{
    return baton_channel_poll_send((const struct baton_channel *)choice->object, watcher);
}

static inline bool baton_channel_recv_choice(const struct baton_choice *choice,
                                             const struct baton_watcher *watcher)
{
    return baton_channel_poll_recv((const struct baton_channel *)choice->object, watcher);
}

/* The choice points to `channel`, which must last as long. */
BATON_INLINE struct baton_choice baton_channel_can_send(struct baton_channel *channel)
{
    return baton_choice_of(baton_channel_send_choice, channel, 1);
}

BATON_INLINE struct baton_choice baton_channel_can_recv(struct baton_channel *channel)
{
    return baton_choice_of(baton_channel_recv_choice, channel, 1);
}

/* The views below are not const, or g++ would keep them in memory and lose their constants. */
#define BATON_CHANNEL_DEFINE_CHOICE(name, call)                                             \
    BATON_RING_CALL bool name##_##call##_choice(const struct baton_choice *baton_chosen,    \
                                                const struct baton_watcher *baton_who)      \
    {                                                                                       \
        struct baton_channel baton_view = name##_view((struct name *)baton_chosen->object); \
        return baton_channel_poll_##call(&baton_view, baton_who);                           \
    }                                                                                       \
    BATON_RING_CALL struct baton_choice name##_can_##call(struct name *baton_self)          \
    {                                                                                       \
        return baton_choice_of(name##_##call##_choice, baton_self, 1);                      \
    }

#define BATON_CHANNEL_DEFINE(name, kind, type, capacity)                                                 \
    typedef __typeof__(type) name##_item;                                                                \
    BATON_CHANNEL_STORAGE(name, kind, name##_item, capacity)                                             \
    BATON_RING_HOT BATON_MUST_CHECK baton_status name##_send(                                            \
        struct name *baton_self, const name##_item *baton_item, baton_deadline baton_until)              \
    {                                                                                                    \
        struct baton_channel baton_view = name##_view(baton_self);                                       \
        return baton_channel_send(&baton_view, baton_item, baton_until);                                 \
    }                                                                                                    \
    BATON_RING_HOT BATON_MUST_CHECK baton_status name##_recv(                                            \
        struct name *baton_self, name##_item *baton_item, baton_deadline baton_until)                    \
    {                                                                                                    \
        struct baton_channel baton_view = name##_view(baton_self);                                       \
        return baton_channel_recv(&baton_view, baton_item, baton_until);                                 \
    }                                                                                                    \
    BATON_RING_CALL BATON_MUST_CHECK baton_status name##_send_n(                                         \
        struct name *baton_self, const name##_item *baton_items, size_t baton_count, size_t *baton_sent, \
        baton_deadline baton_until)                                                                      \
    {                                                                                                    \
        struct baton_channel baton_view = name##_view(baton_self);                                       \
        return baton_channel_send_n(&baton_view, baton_items, baton_count, baton_sent, baton_until);     \
    }                                                                                                    \
    BATON_RING_CALL BATON_MUST_CHECK baton_status name##_recv_n(                                         \
        struct name *baton_self, name##_item *baton_items, size_t baton_most, size_t *baton_received,    \
        baton_deadline baton_until)                                                                      \
    {                                                                                                    \
        struct baton_channel baton_view = name##_view(baton_self);                                       \
        return baton_channel_recv_n(&baton_view, baton_items, baton_most, baton_received, baton_until);  \
    }                                                                                                    \
    BATON_RING_CALL void name##_close(struct name *baton_self)                                           \
    {                                                                                                    \
        struct baton_channel baton_view = name##_view(baton_self);                                       \
        baton_channel_close(&baton_view);                                                                \
    }                                                                                                    \
    BATON_RING_CALL size_t name##_count(struct name *baton_self)                                         \
    {                                                                                                    \
        struct baton_channel baton_view = name##_view(baton_self);                                       \
        return baton_channel_count(&baton_view);                                                         \
    }                                                                                                    \
    BATON_CHANNEL_DEFINE_CHOICE(name, send)                                                              \
    BATON_CHANNEL_DEFINE_CHOICE(name, recv)

#endif
