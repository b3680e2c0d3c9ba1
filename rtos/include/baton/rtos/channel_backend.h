/*
 * What stands behind <baton/channel.h> in the kernel; include that header, not this one.
 *
 * Every kind takes any number of senders and receivers. Waiters are served by priority, and a send to a
 * waiting receiver goes straight into its buffer. Any context may close, count, and send or receive with
 * BATON_NO_WAIT. A channel takes 16 bytes beyond its items; one of items above 32 bytes, or of kind
 * `priority`, takes 32, and 8 more for each item.
 *
 * The kernel adds these calls to a channel:
 *
 *     send_urgent(channel, &item, deadline)              goes ahead of all that is queued, also after waiting
 *
 * and one more kind, `priority`, which delivers priority 0 first and equals in order. A plain send has 255.
 *
 *     send_priority(channel, &item, priority, deadline)
 *     recv_priority(channel, &item, &priority, deadline)
 *
 * With BATON_STATS, stats(channel) gives the most items held at once, and how many timed out unsent.
 */
#ifndef BATON_RTOS_CHANNEL_BACKEND_H
#define BATON_RTOS_CHANNEL_BACKEND_H

#include <baton/detail/ring_view.h>
#include <baton/rtos/detail/channel_batch.h>
#include <baton/rtos/detail/channel_claims.h>
#include <baton/select.h>

BATON_BEGIN_C

#define BATON_RT_SLOTTED(ordered, item_size) ((ordered) || (item_size) > BATON_MASKED_COPY_MAX_BYTES)
#define BATON_RT_RING_ITEM_SIZE(ordered, item_size) \
    ((uint8_t)(BATON_RT_SLOTTED(ordered, item_size) ? 0 : (item_size)))

/* The memory that a channel needs, at any alignment; 0 if the kind is unknown or a size is out of range. */
size_t baton_channel_bytes(enum baton_ring_kind kind, size_t item_size, size_t capacity);
size_t baton_priority_channel_bytes(size_t item_size, size_t capacity);

/* Set up an empty channel. BATON_INVALID, with nothing written, if the above is 0 or exceeds `bytes`. */
BATON_MUST_CHECK baton_status baton_channel_init(struct baton_channel *channel, enum baton_ring_kind kind,
                                                 void *memory, size_t bytes, size_t item_size,
                                                 size_t capacity);
BATON_MUST_CHECK baton_status baton_priority_channel_init(struct baton_channel *channel, void *memory,
                                                          size_t bytes, size_t item_size, size_t capacity);

void baton_channel_close(const struct baton_channel *channel);
size_t baton_channel_count(const struct baton_channel *channel);
bool baton_channel_poll_send(const struct baton_channel *channel, const struct baton_watcher *watcher);
bool baton_channel_poll_recv(const struct baton_channel *channel, const struct baton_watcher *watcher);

#ifdef BATON_STATS
BATON_INLINE struct baton_stats baton_channel_stats(const struct baton_channel *channel)
{
    return BATON_STATS_READ(channel->state);
}

BATON_INLINE baton_status baton_rt_count_unsent(const struct baton_channel *channel, size_t count,
                                                const size_t *sent, baton_status status)
{
    BATON_STATS_DROP(channel->state, status == BATON_TIMEOUT ? count - (sent != NULL ? *sent : 0) : 0, true);
    return status;
}
#define BATON_RT_COUNT_UNSENT baton_rt_count_unsent
#else
#define BATON_RT_COUNT_UNSENT(channel, count, sent, status) (status)
#endif

BATON_INLINE baton_status baton_rt_send(const struct baton_channel *channel, const void *item,
                                        baton_deadline deadline)
{
    return BATON_UNLIKELY(baton_rt_is_slotted(channel))
               ? baton_rt_slotted_send(channel, item, BATON_RT_LAST_PRIORITY, deadline)
               : baton_rt_ring_send(channel, item, false, deadline);
}

BATON_INLINE baton_status baton_rt_recv(const struct baton_channel *channel, void *item,
                                        baton_deadline deadline)
{
    return BATON_UNLIKELY(baton_rt_is_slotted(channel)) ? baton_rt_slotted_recv(channel, item, NULL, deadline)
                                                        : baton_rt_ring_recv(channel, item, deadline);
}

/*
 * Where the compiler sees the item of a channel that is sized at run time, the call is compiled for items
 * of that size, as a typed one is, and goes out of line if the channel turns out to be any other.
 */
BATON_INLINE uint32_t baton_rt_guess_size(const struct baton_channel *channel, const void *item)
{
    return BATON_KERNEL_INLINE && !__builtin_constant_p(channel->item_size) ? baton_likely_bytes(item) : 0;
}

BATON_INLINE bool baton_rt_is_as_guessed(const struct baton_channel *channel, uint32_t bytes)
{
    return bytes == (BATON_RT_SLOTTED(false, bytes) ? channel->item_size : channel->ring_item_size);
}

BATON_INLINE struct baton_channel baton_rt_as_guessed(const struct baton_channel *channel, uint32_t bytes)
{
    const struct baton_channel view = {channel->state, bytes, channel->capacity,
                                       BATON_RT_RING_ITEM_SIZE(false, bytes), false};
    return view;
}

BATON_INLINE BATON_MUST_CHECK baton_status baton_channel_send(const struct baton_channel *channel,
                                                              const void *item, baton_deadline deadline)
{
    const uint32_t guess = baton_rt_guess_size(channel, item);
    struct baton_channel view;
    baton_status status = BATON_OK;
    if (guess != 0 && BATON_LIKELY(baton_rt_is_as_guessed(channel, guess))) {
        struct baton_channel guessed = baton_rt_as_guessed(channel, guess);
        status = baton_rt_send(&guessed, item, deadline);
    } else if (guess == 0 && (BATON_KERNEL_INLINE || __builtin_constant_p(channel->item_size))) {
        status = baton_rt_send(channel, item, deadline);
    } else {
        status = baton_rt_sized_send(baton_rt_in_memory(channel, &view), item, deadline);
    }
    return BATON_RT_COUNT_UNSENT(channel, 1, NULL, status);
}

BATON_INLINE BATON_MUST_CHECK baton_status baton_channel_recv(const struct baton_channel *channel, void *item,
                                                              baton_deadline deadline)
{
    const uint32_t guess = baton_rt_guess_size(channel, item);
    if (guess != 0 && BATON_LIKELY(baton_rt_is_as_guessed(channel, guess))) {
        struct baton_channel guessed = baton_rt_as_guessed(channel, guess);
        return baton_rt_recv(&guessed, item, deadline);
    }
    struct baton_channel view;
    return guess == 0 && (BATON_KERNEL_INLINE || __builtin_constant_p(channel->item_size))
               ? baton_rt_recv(channel, item, deadline)
               : baton_rt_sized_recv(baton_rt_in_memory(channel, &view), item, deadline);
}

BATON_INLINE BATON_MUST_CHECK baton_status baton_channel_send_urgent(const struct baton_channel *channel,
                                                                     const void *item,
                                                                     baton_deadline deadline)
{
    struct baton_channel view;
    return BATON_RT_COUNT_UNSENT(
        channel, 1, NULL,
        baton_rt_is_slotted(channel)
            ? baton_rt_slots_send(baton_rt_in_memory(channel, &view), item, BATON_RT_URGENT, deadline)
            : baton_rt_ring_send(channel, item, true, deadline));
}

BATON_INLINE BATON_MUST_CHECK baton_status baton_channel_send_n(const struct baton_channel *channel,
                                                                const void *items, size_t count, size_t *sent,
                                                                baton_deadline deadline)
{
    struct baton_channel view;
    return BATON_RT_COUNT_UNSENT(
        channel, count, sent,
        baton_rt_is_slotted(channel)
            ? baton_rt_slots_send_n(baton_rt_in_memory(channel, &view), items, count, sent, deadline)
            : baton_rt_ring_send_n(channel, items, count, sent, deadline));
}

BATON_INLINE BATON_MUST_CHECK baton_status baton_channel_recv_n(const struct baton_channel *channel,
                                                                void *items, size_t most, size_t *received,
                                                                baton_deadline deadline)
{
    struct baton_channel view;
    return baton_rt_is_slotted(channel)
               ? baton_rt_slots_recv_n(baton_rt_in_memory(channel, &view), items, most, received, deadline)
               : baton_rt_ring_recv_n(channel, items, most, received, deadline);
}

/* For a channel from baton_priority_channel_init; a plain ring gives BATON_INVALID. */
BATON_INLINE BATON_MUST_CHECK baton_status baton_channel_send_priority(const struct baton_channel *channel,
                                                                       const void *item, uint8_t priority,
                                                                       baton_deadline deadline)
{
    return BATON_RT_COUNT_UNSENT(channel, 1, NULL,
                                 baton_rt_is_slotted(channel)
                                     ? baton_rt_slotted_send(channel, item, priority, deadline)
                                     : BATON_INVALID);
}

BATON_INLINE BATON_MUST_CHECK baton_status baton_channel_recv_priority(const struct baton_channel *channel,
                                                                       void *item, uint8_t *priority,
                                                                       baton_deadline deadline)
{
    return baton_rt_is_slotted(channel) ? baton_rt_slotted_recv(channel, item, priority, deadline)
                                        : BATON_INVALID;
}

BATON_END_C

#define BATON_RT_ORDERED_spsc false
#define BATON_RT_ORDERED_mpsc false
#define BATON_RT_ORDERED_mpmc false
#define BATON_RT_ORDERED_priority true

#define BATON_RT_STORAGE_BYTES(slotted, item_size, capacity) \
    ((slotted) ? BATON_RT_SLOTS_BYTES(item_size, capacity) : (size_t)(item_size) * (capacity))

/* Views are not const, here and above, or g++ would keep them in memory and lose their constants. */
#define BATON_RT_CALLS_spsc(name, type)
#define BATON_RT_CALLS_mpsc(name, type)
#define BATON_RT_CALLS_mpmc(name, type)
#define BATON_RT_CALLS_priority(name, type)                                                                  \
    BATON_RING_CALL BATON_MUST_CHECK baton_status name##_send_priority(                                      \
        struct name *baton_self, const type *baton_item, uint8_t baton_priority, baton_deadline baton_until) \
    {                                                                                                        \
        struct baton_channel baton_view = name##_view(baton_self);                                           \
        return baton_channel_send_priority(&baton_view, baton_item, baton_priority, baton_until);            \
    }                                                                                                        \
    BATON_RING_CALL BATON_MUST_CHECK baton_status name##_recv_priority(                                      \
        struct name *baton_self, type *baton_item, uint8_t *baton_priority, baton_deadline baton_until)      \
    {                                                                                                        \
        struct baton_channel baton_view = name##_view(baton_self);                                           \
        return baton_channel_recv_priority(&baton_view, baton_item, baton_priority, baton_until);            \
    }

#define BATON_CHANNEL_STORAGE(name, kind, type, capacity)                                                    \
    BATON_ASSERT_COPYABLE(type);                                                                             \
    BATON_STATIC_ASSERT(BATON_RING_FITS(sizeof(type), capacity),                                             \
                        "a channel's capacity is 1 to 2^26, with items of at most 64 MiB and 1 GiB in all"); \
    struct name {                                                                                            \
        struct baton_rt_channel_state state;                                                                 \
        unsigned char storage[BATON_RT_STORAGE_BYTES(                                                        \
            BATON_RT_SLOTTED(BATON_RT_ORDERED_##kind, sizeof(type)), sizeof(type), capacity)];               \
    };                                                                                                       \
    BATON_INLINE struct baton_channel name##_view(struct name *baton_self)                                   \
    {                                                                                                        \
        struct baton_channel baton_view = {                                                                  \
            (struct baton_rt_channel_state *)(void *)baton_self, sizeof(type), capacity,                     \
            BATON_RT_RING_ITEM_SIZE(BATON_RT_ORDERED_##kind, sizeof(type)), BATON_ALIGNOF(type) >= 4};       \
        return baton_view;                                                                                   \
    }                                                                                                        \
    BATON_RING_CALL BATON_MUST_CHECK baton_status name##_send_urgent(                                        \
        struct name *baton_self, const type *baton_item, baton_deadline baton_until)                         \
    {                                                                                                        \
        struct baton_channel baton_view = name##_view(baton_self);                                           \
        return baton_channel_send_urgent(&baton_view, baton_item, baton_until);                              \
    }                                                                                                        \
    BATON_IF_STATS(BATON_RING_CALL struct baton_stats name##_stats(struct name *baton_self) {                \
        return BATON_STATS_READ(&baton_self->state);                                                         \
    })                                                                                                       \
    BATON_RT_CALLS_##kind(name, type)

#endif
