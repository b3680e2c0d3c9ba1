/* The default back end of <baton/channel.h>: a ring and a link, freestanding over <baton/wait.h>.
 *
 * A back end supplies struct baton_channel, BATON_CHANNEL_STORAGE, and baton_channel_bytes, _init,
 * _send, _recv, _send_n, _recv_n, _close, _count, _poll_send and _poll_recv.
 *
 * A call that need not wait is the ring's own, then a look at the other end's doorbell. An SPSC ring closes
 * by the link's gate; the others are sealed, in the word that their senders compare and swap anyway. */
#ifndef BATON_DETAIL_CHANNEL_OVER_RING_H
#define BATON_DETAIL_CHANNEL_OVER_RING_H

#include <baton/detail/waitpoint.h>
#include <baton/ring.h>

BATON_BEGIN_C

/* Where a channel is. It never changes and may be copied. For a typed channel it is a constant. */
struct baton_channel {
    struct baton_ring ring;
    struct baton_link *link;
};

#define BATON_CHANNEL_RING_spsc BATON_SPSC_DEFINE
#define BATON_CHANNEL_RING_mpsc BATON_MPSC_DEFINE
#define BATON_CHANNEL_RING_mpmc BATON_MPMC_DEFINE

#define BATON_CHANNEL_STORAGE(name, kind, type, capacity)                                           \
    BATON_CHANNEL_RING_##kind(name##_ring, type, capacity) struct name {                            \
        struct baton_link link;                                                                     \
        struct name##_ring ring;                                                                    \
    };                                                                                              \
    BATON_INLINE struct baton_channel name##_view(struct name *baton_self)                          \
    {                                                                                               \
        struct baton_channel baton_view = {name##_ring_view(&baton_self->ring), &baton_self->link}; \
        baton_view.ring.paces = true;                                                               \
        return baton_view;                                                                          \
    }

/* The memory that a channel needs, at any alignment; 0 if the kind is unknown or a size is out of range. */
size_t baton_channel_bytes(enum baton_ring_kind kind, size_t item_size, size_t capacity);

/* BATON_INVALID, with nothing written, if baton_channel_bytes is 0 or exceeds `bytes`. */
BATON_MUST_CHECK baton_status baton_channel_init(struct baton_channel *channel, enum baton_ring_kind kind,
                                                 void *memory, size_t bytes, size_t item_size,
                                                 size_t capacity);

void baton_channel_close(const struct baton_channel *channel);
bool baton_channel_poll_send(const struct baton_channel *channel, const struct baton_watcher *watcher);

/* What the slow paths need of a view. They move no item, so on one core it fits the argument registers. */
#ifdef BATON_SINGLE_CORE
typedef struct {
    void *state;
    struct baton_link *link;
    uint32_t kind;
    uint32_t capacity;
} baton_channel_brief;

BATON_INLINE baton_channel_brief baton_channel_brief_of(const struct baton_channel *channel)
{
    const baton_channel_brief brief = {channel->ring.state, channel->link, channel->ring.kind,
                                       channel->ring.capacity};
    return brief;
}

BATON_INLINE struct baton_channel baton_channel_of_brief(baton_channel_brief brief)
{
    const struct baton_channel channel = {baton_spsc_view((enum baton_ring_kind)brief.kind, brief.state,
                                                          (unsigned char *)brief.state, 0, 1, brief.capacity),
                                          brief.link};
    return channel;
}
#else
typedef struct baton_channel baton_channel_brief;

/* Given the view itself, Clang would pass its address, and forget that a typed channel's is constant. */
BATON_INLINE baton_channel_brief baton_channel_brief_of(const struct baton_channel *channel)
{
    const baton_channel_brief brief = {channel->ring, channel->link};
    return brief;
}

#define baton_channel_of_brief(brief) (brief)
#endif

/* The slow paths take that by value, so that a typed channel builds it only on the way there. The first
 * two return BATON_OK when it is worth trying again. */
baton_status baton_channel_await_room(baton_channel_brief brief, uint32_t losses, baton_deadline deadline);
baton_status baton_channel_await_item(baton_channel_brief brief, baton_deadline deadline);
bool baton_channel_is_exhausted(baton_channel_brief brief);
void baton_channel_pass_on_room(baton_channel_brief brief);
void baton_channel_pass_on_item(baton_channel_brief brief);

/* At -Os the calls of ring.h are not inlined, which would cost a typed channel its constants. So would
 * sharing a view with the code that makes those calls, so a typed one works on a copy. */
#define BATON_CHANNEL_NEEDS_INLINING(channel) \
    (!BATON_RING_FOR_SPEED && __builtin_constant_p((channel)->ring.kind))
#define BATON_CHANNEL_RING_CALL(channel, inlined, call) \
    (!BATON_RING_FOR_SPEED && (inlined) ? BATON_RING_BY_KIND(&(channel)->ring, call) : baton_ring_##call)

BATON_INLINE size_t baton_channel_count(const struct baton_channel *channel)
{
    return baton_ring_count(&channel->ring);
}

/* A select polls each choice three times on its way to sleep and back, so this is inline. */
BATON_INLINE bool baton_channel_poll_recv(const struct baton_channel *channel,
                                          const struct baton_watcher *watcher)
{
    if (watcher != NULL) {
        baton_waitpoint_watch(&channel->link->receivers, watcher);
    }
    return BATON_RING_BY_KIND(&channel->ring, ready(&channel->ring, 1)) ||
           (baton_link_is_finished(channel->link) &&
            baton_channel_is_exhausted(baton_channel_brief_of(channel)));
}

/* On one core, the plain case of a wait needs no view: the ring is empty and open, and a send wakes us. */
BATON_INLINE baton_status baton_channel_wait_for_item(const struct baton_channel *channel, bool inlined,
                                                      baton_deadline deadline)
{
    (void)inlined;
#ifdef BATON_SINGLE_CORE
    if (deadline != BATON_NO_WAIT) {
        struct baton_doorbell *const bell = &channel->link->receivers.bell;
        const uint32_t state = baton_doorbell_begin_nap(bell);
        const bool idle = (state & BATON_DOORBELL_CLOSED) == 0 &&
                          !BATON_CHANNEL_RING_CALL(channel, inlined, ready(&channel->ring, 1));
        if (BATON_LIKELY(baton_doorbell_end_nap(bell, state, deadline, idle))) {
            return BATON_OK;
        }
    }
#endif
    return baton_channel_await_item(baton_channel_brief_of(channel), deadline);
}

BATON_INLINE bool baton_channel_begin_push(const struct baton_channel *channel)
{
    return channel->ring.kind != BATON_RING_SPSC || baton_link_enter(channel->link);
}

BATON_INLINE void baton_channel_end_push(const struct baton_channel *channel, bool pushed)
{
    if (channel->ring.kind == BATON_RING_SPSC) {
        baton_link_leave(channel->link);
    } else if (pushed) {
        baton_waitpoint_notify(&channel->link->receivers);
    }
}

/* Of several that sleep at one end, a ring wakes one, which must see to the others. */
BATON_INLINE void baton_channel_end_send(const struct baton_channel *channel, bool waited)
{
    if (BATON_UNLIKELY(waited) && channel->ring.kind != BATON_RING_SPSC &&
        baton_doorbell_has_sleepers(&channel->link->senders.bell)) {
        baton_channel_pass_on_room(baton_channel_brief_of(channel));
    }
}

BATON_INLINE void baton_channel_end_recv(const struct baton_channel *channel, bool popped, bool waited)
{
    if (popped) {
        baton_waitpoint_notify(&channel->link->senders);
    }
    if (BATON_UNLIKELY(waited) && channel->ring.kind == BATON_RING_MPMC &&
        baton_doorbell_has_sleepers(&channel->link->receivers.bell)) {
        baton_channel_pass_on_item(baton_channel_brief_of(channel));
    }
}

/* On one core, one test shows that a call has nobody to wake and no wake-up to pass on. */
BATON_INLINE bool baton_channel_ends_quietly(const struct baton_waitpoint *other, uint32_t waits)
{
    baton_compiler_fence();
    return !BATON_WAITS_ARE_PACED &&
           BATON_LIKELY((baton_load(&other->bell.state, BATON_RELAXED) | waits) == 0);
}

BATON_INLINE baton_status baton_channel_send_one(const struct baton_channel *channel, bool inlined,
                                                 const void *item, baton_deadline deadline)
{
    for (uint32_t waits = 0;; ++waits) {
        const bool pushed = baton_channel_begin_push(channel) &&
                            BATON_CHANNEL_RING_CALL(channel, inlined, try_push(&channel->ring, item));
        if (pushed && channel->ring.kind != BATON_RING_SPSC &&
            baton_channel_ends_quietly(&channel->link->receivers, waits)) {
            return BATON_OK;
        }
        baton_channel_end_push(channel, pushed);
        if (BATON_LIKELY(pushed)) {
            baton_channel_end_send(channel, waits != 0);
            return BATON_OK;
        }
        const baton_status status =
            baton_channel_await_room(baton_channel_brief_of(channel), waits, deadline);
        if (status != BATON_OK) {
            baton_channel_end_send(channel, true);
            /* The same value, rebuilt, so that at -Os a send that succeeds has no register to move. */
            return status == BATON_CLOSED ? BATON_CLOSED : BATON_TIMEOUT;
        }
    }
}

BATON_INLINE baton_status baton_channel_recv_one(const struct baton_channel *channel, bool inlined,
                                                 void *item, baton_deadline deadline)
{
    for (bool waited = false;; waited = true) {
        if (BATON_LIKELY(BATON_CHANNEL_RING_CALL(channel, inlined, try_pop(&channel->ring, item)))) {
            if (channel->ring.kind != BATON_RING_MPMC ||
                !baton_channel_ends_quietly(&channel->link->senders, waited)) {
                baton_channel_end_recv(channel, true, waited);
            }
            return BATON_OK;
        }
        const baton_status status = baton_channel_wait_for_item(channel, inlined, deadline);
        if (status != BATON_OK) {
            baton_channel_end_recv(channel, false, true);
            return status;
        }
    }
}

#ifdef BATON_SINGLE_CORE
/* At -Os, all channels that are sized at run time share one send and one receive for each sort of ring. */
typedef baton_status baton_channel_send_fn(const struct baton_channel *channel, const void *item,
                                           baton_deadline deadline);
typedef baton_status baton_channel_recv_fn(const struct baton_channel *channel, void *item,
                                           baton_deadline deadline);
baton_channel_send_fn baton_channel_send_small, baton_channel_send_spsc, baton_channel_send_large;
baton_channel_recv_fn baton_channel_recv_small, baton_channel_recv_spsc, baton_channel_recv_large;

#define BATON_CHANNEL_SHARED(call, channel, item, deadline)                                            \
    ((channel)->ring.ahead != 0                ? baton_channel_##call##_small(channel, item, deadline) \
     : (channel)->ring.kind == BATON_RING_SPSC ? baton_channel_##call##_spsc(channel, item, deadline)  \
                                               : baton_channel_##call##_large(channel, item, deadline))
#endif

BATON_MUST_CHECK BATON_INLINE baton_status baton_channel_send(const struct baton_channel *channel,
                                                              const void *item, baton_deadline deadline)
{
#ifdef BATON_SINGLE_CORE
    const uint32_t small_size = baton_multi_small_size(&channel->ring, item);
    if (BATON_LIKELY(small_size != 0)) {
        struct baton_channel narrow = {baton_multi_narrow(&channel->ring, small_size), channel->link};
        return baton_channel_send_one(&narrow, true, item, deadline);
    }
    if (!BATON_RING_FOR_SPEED && !BATON_CHANNEL_NEEDS_INLINING(channel)) {
        return BATON_CHANNEL_SHARED(send, channel, item, deadline);
    }
#endif
    if (BATON_CHANNEL_NEEDS_INLINING(channel)) {
        struct baton_channel own = *channel;
        return baton_channel_send_one(&own, true, item, deadline);
    }
    return baton_channel_send_one(channel, false, item, deadline);
}

BATON_MUST_CHECK BATON_INLINE baton_status baton_channel_recv(const struct baton_channel *channel, void *item,
                                                              baton_deadline deadline)
{
#ifdef BATON_SINGLE_CORE
    const uint32_t small_size = baton_multi_small_size(&channel->ring, item);
    if (BATON_LIKELY(small_size != 0)) {
        struct baton_channel narrow = {baton_multi_narrow(&channel->ring, small_size), channel->link};
        return baton_channel_recv_one(&narrow, true, item, deadline);
    }
    if (!BATON_RING_FOR_SPEED && !BATON_CHANNEL_NEEDS_INLINING(channel)) {
        return BATON_CHANNEL_SHARED(recv, channel, item, deadline);
    }
#endif
    if (BATON_CHANNEL_NEEDS_INLINING(channel)) {
        struct baton_channel own = *channel;
        return baton_channel_recv_one(&own, true, item, deadline);
    }
    return baton_channel_recv_one(channel, false, item, deadline);
}

BATON_MUST_CHECK BATON_INLINE baton_status baton_channel_send_n(const struct baton_channel *channel,
                                                                const void *items, size_t count, size_t *sent,
                                                                baton_deadline deadline)
{
    baton_status status = BATON_OK;
    bool waited = false;
    uint32_t losses = 0;
    size_t done = 0;
    while (done < count && status == BATON_OK) {
        const unsigned char *rest = (const unsigned char *)items + done * channel->ring.item_size;
        const size_t pushed =
            baton_channel_begin_push(channel) ? baton_ring_try_push_n(&channel->ring, rest, count - done) : 0;
        baton_channel_end_push(channel, pushed != 0);
        done += pushed;
        if (BATON_UNLIKELY(done < count)) {
            losses = waited && pushed == 0 ? losses + 1 : 0;
            waited = true;
            status = baton_channel_await_room(baton_channel_brief_of(channel), losses, deadline);
        }
    }
    baton_channel_end_send(channel, waited);
    *sent = done;
    return status;
}

BATON_MUST_CHECK BATON_INLINE baton_status baton_channel_recv_n(const struct baton_channel *channel,
                                                                void *items, size_t most, size_t *received,
                                                                baton_deadline deadline)
{
    baton_status status = BATON_OK;
    bool waited = false;
    size_t popped = 0;
    while (most != 0 && status == BATON_OK) {
        popped = baton_ring_try_pop_n(&channel->ring, items, most);
        if (BATON_LIKELY(popped != 0)) {
            break;
        }
        waited = true;
        status = baton_channel_wait_for_item(channel, false, deadline);
    }
    baton_channel_end_recv(channel, popped != 0, waited);
    *received = popped;
    return status;
}

BATON_END_C

#endif
