/* The slow paths of the default channel back end. Another back end leaves this file out. */
#include <baton/detail/channel_over_ring.h>

static bool has_one_sender(const struct baton_channel *channel)
{
    return channel->ring.kind == BATON_RING_SPSC;
}

static bool refuses_sends(const struct baton_channel *channel)
{
    return has_one_sender(channel) ? baton_link_is_closed(channel->link) : baton_multi_sealed(&channel->ring);
}

/* A sealed ring counts what senders have claimed and not yet published. */
BATON_INLINE bool is_exhausted(const struct baton_channel *channel)
{
    return BATON_UNLIKELY(baton_link_is_finished(channel->link)) &&
           (!has_one_sender(channel) || baton_link_sender_is_done(channel->link)) &&
           baton_ring_count(&channel->ring) == 0;
}

static bool can_send(const void *context)
{
    const struct baton_channel *channel = (const struct baton_channel *)context;
    return baton_ring_has_room(&channel->ring) || refuses_sends(channel);
}

static bool can_recv(const void *context)
{
    const struct baton_channel *channel = (const struct baton_channel *)context;
    return baton_ring_ready(&channel->ring, 1) || is_exhausted(channel);
}

enum {
    LINK_ALIGN = BATON_ALIGNOF(struct baton_link),
    LINK_BYTES = LINK_ALIGN - 1 + sizeof(struct baton_link)
};

size_t baton_channel_bytes(enum baton_ring_kind kind, size_t item_size, size_t capacity)
{
    const size_t ring_bytes = baton_ring_bytes(kind, item_size, capacity);
    return ring_bytes == 0 ? 0 : LINK_BYTES + ring_bytes;
}

baton_status baton_channel_init(struct baton_channel *channel, enum baton_ring_kind kind, void *memory,
                                size_t bytes, size_t item_size, size_t capacity)
{
    unsigned char *start = (unsigned char *)memory;
    if (start == NULL || bytes < LINK_BYTES ||
        baton_ring_init(&channel->ring, kind, start + LINK_BYTES, bytes - LINK_BYTES, item_size, capacity) !=
            BATON_OK) {
        return BATON_INVALID;
    }
    channel->ring.paces = true;
    start += (0 - (uintptr_t)start) % LINK_ALIGN;
    channel->link = (struct baton_link *)__builtin_memset(start, 0, sizeof *channel->link);
    return BATON_OK;
}

void baton_channel_close(const struct baton_channel *channel)
{
    struct baton_link *link = channel->link;
    if (!has_one_sender(channel)) {
        baton_multi_seal(&channel->ring);
    }
    baton_link_close(link);
}

bool baton_channel_poll_send(const struct baton_channel *channel, const struct baton_watcher *watcher)
{
    if (watcher != NULL) {
        baton_waitpoint_watch(&channel->link->senders, watcher);
    }
    return can_send(channel);
}

bool baton_channel_is_exhausted(baton_channel_brief brief)
{
    const struct baton_channel channel = baton_channel_of_brief(brief);
    return is_exhausted(&channel);
}

baton_status baton_channel_await_room(baton_channel_brief brief, uint32_t losses, baton_deadline deadline)
{
    const struct baton_channel channel = baton_channel_of_brief(brief);
    if (refuses_sends(&channel)) {
        return BATON_CLOSED;
    }
    const struct baton_wait wait = {.ready = can_send,
                                    .context = &channel,
                                    .position =
                                        BATON_WAITS_ARE_PACED ? baton_ring_push_position(&channel.ring) : 0,
                                    .capacity = channel.ring.capacity,
                                    .item_size = channel.ring.item_size,
                                    .for_room = true,
                                    .takes_turns = !has_one_sender(&channel),
                                    .losses = losses};
    return baton_waitpoint_wait(&channel.link->senders, &wait, deadline);
}

baton_status baton_channel_await_item(baton_channel_brief brief, baton_deadline deadline)
{
    const struct baton_channel channel = baton_channel_of_brief(brief);
    if (is_exhausted(&channel)) {
        return BATON_CLOSED;
    }
    const struct baton_wait wait = {.ready = can_recv,
                                    .context = &channel,
                                    .position =
                                        BATON_WAITS_ARE_PACED ? baton_ring_pop_position(&channel.ring) : 0,
                                    .capacity = channel.ring.capacity,
                                    .item_size = channel.ring.item_size};
    return baton_waitpoint_wait(&channel.link->receivers, &wait, deadline);
}

void baton_channel_pass_on_room(baton_channel_brief brief)
{
    const struct baton_channel channel = baton_channel_of_brief(brief);
    baton_doorbell_pass_on(&channel.link->senders.bell, can_send, &channel);
}

void baton_channel_pass_on_item(baton_channel_brief brief)
{
    const struct baton_channel channel = baton_channel_of_brief(brief);
    baton_doorbell_pass_on(&channel.link->receivers.bell, can_recv, &channel);
}

#ifdef BATON_SINGLE_CORE

BATON_INLINE struct baton_ring as_small(const struct baton_ring *ring)
{
    return baton_multi_narrow(ring, ring->ahead);
}

BATON_INLINE struct baton_ring as_spsc(const struct baton_ring *ring)
{
    struct baton_ring view = *ring;
    view.kind = BATON_RING_SPSC;
    return view;
}

BATON_INLINE struct baton_ring as_large(const struct baton_ring *ring)
{
    if (!baton_multi_is_large(ring)) {
        __builtin_unreachable();
    }
    struct baton_ring view = *ring;
    view.kind = BATON_RING_MPMC;
    return view;
}

/* Each sort of ring has functions of its own, so that none pays for the tests and registers of another. */
#define DEFINE_CALLS(sort)                                                                        \
    baton_status baton_channel_send_##sort(const struct baton_channel *channel, const void *item, \
                                           baton_deadline deadline)                               \
    {                                                                                             \
        const struct baton_channel view = {as_##sort(&channel->ring), channel->link};             \
        return baton_channel_send_one(&view, true, item, deadline);                               \
    }                                                                                             \
    baton_status baton_channel_recv_##sort(const struct baton_channel *channel, void *item,       \
                                           baton_deadline deadline)                               \
    {                                                                                             \
        const struct baton_channel view = {as_##sort(&channel->ring), channel->link};             \
        return baton_channel_recv_one(&view, true, item, deadline);                               \
    }

DEFINE_CALLS(small)
DEFINE_CALLS(spsc)
DEFINE_CALLS(large)
#undef DEFINE_CALLS

#endif
