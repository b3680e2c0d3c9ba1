/* A byte stream plus waiting, from one sender to one receiver.
 *
 *     BATON_STREAM_CHANNEL_DEFINE(name, capacity)
 *
 * declares `struct name`, which holds exactly `capacity` bytes and is ready when all zero, and these calls:
 *
 *     send(channel, data, bytes, &sent, deadline)            waits until all have gone, and counts them
 *     recv(channel, data, least, most, &received, deadline)  waits for `least`, and takes up to `most`
 *     close(channel), count(channel)                         anyone, at any time
 *     can_send(channel, bytes), can_recv(channel, bytes)     choices, for a select or a descriptor
 *
 * `least` is a trigger level: the sender does not wake the receiver for less, unless it needs the room. At
 * the deadline or the close, recv takes what there is. It returns BATON_OK whenever it took anything, so
 * check `received`. Both calls may move more than the capacity; a choice asks for the capacity at most.
 *
 * Close, freeing and interrupt handlers are as in <baton/channel.h>. This code stands on <baton/wait.h>
 * alone, whatever the channel back end. For whole messages of varying size, see <baton/record_channel.h>. */
#ifndef BATON_STREAM_CHANNEL_H
#define BATON_STREAM_CHANNEL_H

#include <baton/detail/waitpoint.h>
#include <baton/stream.h>

BATON_BEGIN_C

/* Where a channel is. It never changes and may be copied. For a typed channel it is a constant. */
struct baton_stream_channel {
    struct baton_stream stream;
    struct baton_link *link;
};

/* The memory that a channel sized at run time needs, at any alignment; 0 if the capacity is out of range. */
size_t baton_stream_channel_bytes(size_t capacity);

/* BATON_INVALID, with nothing written, if baton_stream_channel_bytes is 0 or exceeds `bytes`. */
BATON_MUST_CHECK baton_status baton_stream_channel_init(struct baton_stream_channel *channel, void *memory,
                                                        size_t bytes, size_t capacity);

/* Not API. The first two return BATON_OK when it is worth trying again. */
baton_status baton_stream_channel_await_room(struct baton_stream_channel channel, size_t bytes,
                                             baton_deadline deadline);
baton_status baton_stream_channel_await_data(struct baton_stream_channel channel, size_t bytes,
                                             baton_deadline deadline);
void baton_stream_channel_hold_back(struct baton_link *link, uint32_t capacity);
void baton_stream_channel_notify_fenced(struct baton_stream_channel channel, struct baton_waitpoint *point);
bool baton_stream_channel_poll_send(const struct baton_stream_channel *channel, size_t bytes,
                                    const struct baton_watcher *watcher);
bool baton_stream_channel_poll_recv(const struct baton_stream_channel *channel, size_t bytes,
                                    const struct baton_watcher *watcher);
baton_poll_fn baton_stream_channel_send_choice;
baton_poll_fn baton_stream_channel_recv_choice;

/* Given the view itself, Clang would pass its address, and forget that a typed channel's is constant. */
BATON_INLINE struct baton_stream_channel baton_stream_channel_copy(const struct baton_stream_channel *channel)
{
    const struct baton_stream_channel copy = {channel->stream, channel->link};
    return copy;
}

/* A stream's position counts bytes, and pacing wants messages, so each end counts its own calls. */
BATON_INLINE void baton_stream_channel_notify(const struct baton_stream_channel *channel,
                                              struct baton_waitpoint *own, struct baton_waitpoint *other,
                                              bool moved)
{
    baton_store(&own->calls, baton_load(&own->calls, BATON_RELAXED) + (moved ? 1U : 0U), BATON_RELAXED);
    if (BATON_UNLIKELY(!baton_doorbell_is_quiet(&other->bell))) {
        baton_stream_channel_notify_fenced(baton_stream_channel_copy(channel), other);
    }
}

BATON_INLINE void baton_stream_channel_end_write(const struct baton_stream_channel *channel, bool wrote)
{
    baton_gate_leave(&channel->link->senders.gate);
    baton_stream_channel_notify(channel, &channel->link->senders, &channel->link->receivers, wrote);
}

BATON_INLINE void baton_stream_channel_end_read(const struct baton_stream_channel *channel)
{
    baton_stream_channel_notify(channel, &channel->link->receivers, &channel->link->senders, true);
}

BATON_MUST_CHECK BATON_INLINE baton_status
baton_stream_channel_send(const struct baton_stream_channel *channel, const void *data, size_t bytes,
                          size_t *sent, baton_deadline deadline)
{
    baton_status status = BATON_OK;
    size_t done = 0;
    baton_link_begin_call(channel->link, true);
    while (done < bytes && status == BATON_OK) {
        const size_t written = baton_link_enter(channel->link)
                                   ? baton_stream_try_write_some(
                                         &channel->stream, (const unsigned char *)data + done, bytes - done)
                                   : 0;
        baton_stream_channel_end_write(channel, written != 0);
        done += written;
        if (BATON_UNLIKELY(done < bytes)) {
            status = baton_stream_channel_await_room(baton_stream_channel_copy(channel), 1, deadline);
        }
    }
    baton_link_end_call();
    *sent = done;
    return status;
}

BATON_INLINE size_t baton_stream_channel_take(const struct baton_stream_channel *channel, void *data,
                                              size_t most)
{
    const size_t taken = baton_stream_try_read(&channel->stream, data, most);
    if (taken != 0) {
        baton_stream_channel_end_read(channel);
    }
    return taken;
}

/* A receiver with a large buffer empties the stream in each call, so its calls do not show a flood. Now and
 * then it counts the sender's instead, which costs that end a cache miss. */
BATON_INLINE void baton_stream_channel_keep_distance(const struct baton_stream_channel *channel, size_t most)
{
#if BATON_WAITS_ARE_PACED
    const uint32_t reads_for_each_count = 64;
    const struct baton_waitpoint *point = &channel->link->receivers;
    if (BATON_UNLIKELY(baton_load(&point->calls, BATON_RELAXED) % reads_for_each_count == 0 ||
                       baton_load(&point->pacer.held, BATON_RELAXED) != 0) &&
        baton_stream_readable(&channel->stream, most) < most) {
        baton_stream_channel_hold_back(channel->link, channel->stream.capacity);
    }
#endif
    (void)channel;
    (void)most;
}

/* A `least` of 0 counts as 1, and one above `most` as `most`. */
BATON_MUST_CHECK BATON_INLINE baton_status
baton_stream_channel_recv(const struct baton_stream_channel *channel, void *data, size_t least, size_t most,
                          size_t *received, baton_deadline deadline)
{
    const size_t asked = least == 0 ? 1 : least;
    const size_t wanted = asked < most ? asked : most;
    baton_status status = BATON_OK;
    size_t done = 0;
    baton_link_begin_call(channel->link, false);
    if (wanted < most && deadline != BATON_NO_WAIT) {
        baton_stream_channel_keep_distance(channel, most);
    }
    while (done < wanted) {
        done += baton_stream_channel_take(channel, (unsigned char *)data + done, most - done);
        if (BATON_LIKELY(done >= wanted) || status != BATON_OK) {
            break;
        }
        status = baton_stream_channel_await_data(baton_stream_channel_copy(channel), wanted - done, deadline);
    }
    baton_link_end_call();
    *received = done;
    return done != 0 ? BATON_OK : status;
}

BATON_INLINE void baton_stream_channel_close(const struct baton_stream_channel *channel)
{
    baton_link_begin_close();
    baton_link_close(channel->link);
    baton_link_end_close();
}

BATON_INLINE size_t baton_stream_channel_count(const struct baton_stream_channel *channel)
{
    return baton_stream_count(&channel->stream);
}

/* The choice points to `channel`, which must last as long. */
BATON_INLINE struct baton_choice baton_stream_channel_can_send(struct baton_stream_channel *channel,
                                                               size_t bytes)
{
    return baton_choice_of(baton_stream_channel_send_choice, channel, bytes);
}

BATON_INLINE struct baton_choice baton_stream_channel_can_recv(struct baton_stream_channel *channel,
                                                               size_t bytes)
{
    return baton_choice_of(baton_stream_channel_recv_choice, channel, bytes);
}

BATON_END_C

/* `bytes_of` gives the struct baton_stream_channel of a `struct name *`. */
#define BATON_STREAM_CHANNEL_DEFINE_POLL(name, call, bytes_of)                                        \
    BATON_UNUSED static inline bool name##_##call##_choice(const struct baton_choice *baton_choice,   \
                                                           const struct baton_watcher *baton_watcher) \
    {                                                                                                 \
        const struct baton_stream_channel baton_view = bytes_of((struct name *)baton_choice->object); \
        return baton_stream_channel_poll_##call(&baton_view, baton_choice->amount, baton_watcher);    \
    }

#define BATON_STREAM_CHANNEL_DEFINE(name, capacity)                                                        \
    BATON_STREAM_DEFINE(name##_stream, capacity)                                                           \
    struct name {                                                                                          \
        struct baton_link link;                                                                            \
        struct name##_stream stream;                                                                       \
    };                                                                                                     \
    BATON_INLINE struct baton_stream_channel name##_view(struct name *baton_self)                          \
    {                                                                                                      \
        const struct baton_stream_channel baton_view = {name##_stream_view(&baton_self->stream),           \
                                                        &baton_self->link};                                \
        return baton_view;                                                                                 \
    }                                                                                                      \
    BATON_BIND_CHECKED(baton_stream_channel, name, baton_status, send,                                     \
                       (struct name * baton_self, const void *baton_data, size_t baton_bytes,              \
                        size_t *baton_sent, baton_deadline baton_until),                                   \
                       (&baton_view, baton_data, baton_bytes, baton_sent, baton_until))                    \
    BATON_BIND_CHECKED(baton_stream_channel, name, baton_status, recv,                                     \
                       (struct name * baton_self, void *baton_data, size_t baton_least, size_t baton_most, \
                        size_t *baton_received, baton_deadline baton_until),                               \
                       (&baton_view, baton_data, baton_least, baton_most, baton_received, baton_until))    \
    BATON_BIND_VOID(baton_stream_channel, name, close, (struct name * baton_self), (&baton_view))          \
    BATON_BIND(baton_stream_channel, name, size_t, count, (struct name * baton_self), (&baton_view))       \
    BATON_STREAM_CHANNEL_DEFINE_POLL(name, send, name##_view)                                              \
    BATON_STREAM_CHANNEL_DEFINE_POLL(name, recv, name##_view)                                              \
    BATON_INLINE struct baton_choice name##_can_send(struct name *baton_self, size_t baton_bytes)          \
    {                                                                                                      \
        return baton_choice_of(name##_send_choice, baton_self, baton_bytes);                               \
    }                                                                                                      \
    BATON_INLINE struct baton_choice name##_can_recv(struct name *baton_self, size_t baton_bytes)          \
    {                                                                                                      \
        return baton_choice_of(name##_recv_choice, baton_self, baton_bytes);                               \
    }

#endif
