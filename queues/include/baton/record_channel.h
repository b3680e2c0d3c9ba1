/* A record stream plus waiting: whole messages of varying size, from one sender to one receiver.
 *
 *     BATON_RECORD_CHANNEL_DEFINE(name, capacity, max_record_bytes)
 *
 * declares `struct name`, which is ready when all zero, and these calls:
 *
 *     send(channel, record, bytes, deadline)         whole or not at all; BATON_INVALID above the maximum
 *     recv(channel, record, most, &bytes, deadline)  BATON_INVALID if the record exceeds `most`: it stays,
 *                                                    and `bytes` gives its size
 *     close(channel)                                 anyone, at any time
 *     can_send(channel, bytes), can_recv(channel)    choices, for a select or a descriptor
 *
 * Sizes are as in <baton/record_stream.h>. Close, freeing and interrupt handlers are as in <baton/channel.h>.
 */
#ifndef BATON_RECORD_CHANNEL_H
#define BATON_RECORD_CHANNEL_H

#include <baton/record_stream.h>
#include <baton/stream_channel.h>

BATON_BEGIN_C

/* Where a channel is. It never changes and may be copied. For a typed channel it is a constant. */
struct baton_record_channel {
    struct baton_stream_channel bytes;
    uint32_t max_record_bytes;
};

/* The memory that a channel sized at run time needs, at any alignment; 0 if a size is out of range. */
size_t baton_record_channel_bytes(size_t capacity, size_t max_record_bytes);

/* BATON_INVALID, with nothing written, if baton_record_channel_bytes is 0 or exceeds `bytes`. */
BATON_MUST_CHECK baton_status baton_record_channel_init(struct baton_record_channel *channel, void *memory,
                                                        size_t bytes, size_t capacity,
                                                        size_t max_record_bytes);

BATON_INLINE struct baton_record_channel baton_record_channel_view(struct baton_record_stream stream,
                                                                   struct baton_link *link)
{
    const struct baton_record_channel view = {{stream.bytes, link}, stream.max_record_bytes};
    return view;
}

BATON_MUST_CHECK BATON_INLINE baton_status baton_record_channel_send(
    const struct baton_record_channel *channel, const void *record, size_t bytes, baton_deadline deadline)
{
    const struct baton_record_stream stream = {channel->bytes.stream, channel->max_record_bytes};
    baton_status status = bytes > channel->max_record_bytes ? BATON_INVALID : BATON_OK;
    baton_link_begin_call(channel->bytes.link, true);
    while (status == BATON_OK) {
        const bool wrote = baton_link_enter(channel->bytes.link) &&
                           baton_record_stream_try_write(&stream, record, bytes) == BATON_OK;
        baton_stream_channel_end_write(&channel->bytes, wrote);
        if (BATON_LIKELY(wrote)) {
            break;
        }
        status = baton_stream_channel_await_room(baton_stream_channel_copy(&channel->bytes),
                                                 BATON_RECORD_COST(bytes), deadline);
    }
    baton_link_end_call();
    return status;
}

BATON_MUST_CHECK BATON_INLINE baton_status
baton_record_channel_recv(const struct baton_record_channel *channel, void *record, size_t most,
                          size_t *bytes, baton_deadline deadline)
{
    const struct baton_record_stream stream = {channel->bytes.stream, channel->max_record_bytes};
    baton_status status = BATON_OK;
    baton_link_begin_call(channel->bytes.link, false);
    while (status == BATON_OK) {
        status = baton_record_stream_try_read(&stream, record, most, bytes);
        if (BATON_LIKELY(status == BATON_OK)) {
            baton_stream_channel_end_read(&channel->bytes);
            break;
        }
        if (status == BATON_TIMEOUT) {
            status = baton_stream_channel_await_data(baton_stream_channel_copy(&channel->bytes), 1, deadline);
        }
    }
    baton_link_end_call();
    return status;
}

BATON_INLINE void baton_record_channel_close(const struct baton_record_channel *channel)
{
    baton_stream_channel_close(&channel->bytes);
}

/* A record that is too large is refused without waiting, so it needs no room. */
BATON_INLINE size_t baton_record_channel_room_for(size_t bytes, size_t max_record_bytes)
{
    return bytes > max_record_bytes ? 0 : BATON_RECORD_COST(bytes);
}

/* The choice points to `channel`, which must last as long. */
BATON_INLINE struct baton_choice baton_record_channel_can_send(struct baton_record_channel *channel,
                                                               size_t bytes)
{
    return baton_stream_channel_can_send(&channel->bytes,
                                         baton_record_channel_room_for(bytes, channel->max_record_bytes));
}

BATON_INLINE struct baton_choice baton_record_channel_can_recv(struct baton_record_channel *channel)
{
    return baton_stream_channel_can_recv(&channel->bytes, 1);
}

BATON_END_C

#define BATON_RECORD_CHANNEL_DEFINE(name, capacity, max_record_bytes)                                 \
    BATON_RECORD_STREAM_DEFINE(name##_stream, capacity, max_record_bytes)                             \
    struct name {                                                                                     \
        struct baton_link link;                                                                       \
        struct name##_stream stream;                                                                  \
    };                                                                                                \
    BATON_INLINE struct baton_record_channel name##_view(struct name *baton_self)                     \
    {                                                                                                 \
        return baton_record_channel_view(name##_stream_view(&baton_self->stream), &baton_self->link); \
    }                                                                                                 \
    BATON_INLINE struct baton_stream_channel name##_byte_view(struct name *baton_self)                \
    {                                                                                                 \
        return name##_view(baton_self).bytes;                                                         \
    }                                                                                                 \
    BATON_BIND_CHECKED(baton_record_channel, name, baton_status, send,                                \
                       (struct name * baton_self, const void *baton_record, size_t baton_bytes,       \
                        baton_deadline baton_until),                                                  \
                       (&baton_view, baton_record, baton_bytes, baton_until))                         \
    BATON_BIND_CHECKED(baton_record_channel, name, baton_status, recv,                                \
                       (struct name * baton_self, void *baton_record, size_t baton_most,              \
                        size_t *baton_bytes, baton_deadline baton_until),                             \
                       (&baton_view, baton_record, baton_most, baton_bytes, baton_until))             \
    BATON_BIND_VOID(baton_record_channel, name, close, (struct name * baton_self), (&baton_view))     \
    BATON_STREAM_CHANNEL_DEFINE_POLL(name, send, name##_byte_view)                                    \
    BATON_STREAM_CHANNEL_DEFINE_POLL(name, recv, name##_byte_view)                                    \
    BATON_INLINE struct baton_choice name##_can_send(struct name *baton_self, size_t baton_bytes)     \
    {                                                                                                 \
        return baton_choice_of(name##_send_choice, baton_self,                                        \
                               baton_record_channel_room_for(baton_bytes, max_record_bytes));         \
    }                                                                                                 \
    BATON_INLINE struct baton_choice name##_can_recv(struct name *baton_self)                         \
    {                                                                                                 \
        return baton_choice_of(name##_recv_choice, baton_self, 1);                                    \
    }

#endif
