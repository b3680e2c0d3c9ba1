/*
 * A stream of bytes from one writer to one reader.
 *
 *     BATON_STREAM_DEFINE(name, capacity)
 *
 *     writer  bool   name_try_write(struct name *, const void *, size_t bytes)        all of them, or none
 *             size_t name_try_write_some(struct name *, const void *, size_t bytes)   as many as fit
 *             void  *name_reserve(struct name *, size_t *bytes)
 *                 then name_commit(struct name *, size_t bytes)
 *     reader  size_t name_try_read(struct name *, void *, size_t most), and name_try_peek, which leaves them
 *             const void *name_acquire(struct name *, size_t *bytes)
 *                 then name_release(struct name *, size_t bytes)
 *     anyone  name_count, name_room, and name_stats with BATON_STATS
 *
 * Reserve and acquire give the longest contiguous region, which ends where the storage does, or NULL if there
 * is no room or no data. Commit and release take any part of it from its start, and may be called again for
 * more.
 *
 * All-zero is empty. It holds exactly `capacity` bytes. Either side may be an interrupt or signal handler, or
 * another process. Every call is wait-free and uses only loads and stores, and a stalled side holds up
 * nothing that it had finished. It takes 16 bytes beside the data; on a host, two cache lines.
 *
 * See also <baton/record_stream.h> for messages of varying size, and <baton/dma_stream.h> for DMA.
 */
#ifndef BATON_STREAM_H
#define BATON_STREAM_H

#include <baton/detail/bind.h>
#include <baton/detail/cursor.h>
#include <baton/detail/host_copy.h>
#include <baton/status.h>

#define BATON_STREAM_MAX_CAPACITY (UINT32_C(1) << 30)

/* Each side remembers how far the other had got, and looks again only when that is not far enough. */
struct baton_stream_state {
    BATON_CACHE_ALIGNED baton_atomic_u32 tail;
    uint32_t head_seen;
    BATON_STATS_MEMBER
    BATON_CACHE_ALIGNED baton_atomic_u32 head;
    uint32_t tail_seen;
};

/* Where a stream is. A view never changes and may be copied. For a typed stream it is a constant and costs
 * nothing. */
struct baton_stream {
    struct baton_stream_state *state;
    unsigned char *storage;
    uint32_t capacity;
};

/* A stream sized at run time, in the caller's storage. It writes only the view, so zero `state` for a new
 * stream. */
BATON_INLINE BATON_MUST_CHECK baton_status baton_stream_attach(struct baton_stream *stream,
                                                               struct baton_stream_state *state,
                                                               void *storage, size_t capacity)
{
    if (state == NULL || storage == NULL || capacity == 0 || capacity > BATON_STREAM_MAX_CAPACITY) {
        return BATON_INVALID;
    }
    const struct baton_stream view = {state, (unsigned char *)storage, (uint32_t)capacity};
    *stream = view;
    return BATON_OK;
}

BATON_INLINE uint32_t baton_stream_advance(const struct baton_stream *stream, const baton_atomic_u32 *own,
                                           size_t bytes)
{
    return baton_cursor_after(stream->capacity, baton_load(own, BATON_RELAXED), (uint32_t)bytes);
}

/* Where in the storage the caller's own position is. */
BATON_INLINE uint32_t baton_stream_offset(const struct baton_stream *stream, const baton_atomic_u32 *own)
{
    return baton_cursor_index(stream->capacity, baton_load(own, BATON_RELAXED));
}

/* Exact while no other call is in flight. The reader can count on at least this much, and the writer on the
 * room. */
BATON_INLINE size_t baton_stream_count(const struct baton_stream *stream)
{
    return baton_cursor_count(stream->capacity, &stream->state->head, &stream->state->tail);
}

BATON_INLINE size_t baton_stream_room(const struct baton_stream *stream)
{
    return stream->capacity - baton_stream_count(stream);
}

/* For the writer: how many of `wanted` bytes there is room for. */
BATON_INLINE size_t baton_stream_writable(const struct baton_stream *stream, size_t wanted)
{
    struct baton_stream_state *const state = stream->state;
    const uint32_t tail = baton_load(&state->tail, BATON_RELAXED);

    if (BATON_LIKELY(wanted <=
                     stream->capacity - baton_cursor_distance(stream->capacity, state->head_seen, tail))) {
        return wanted;
    }
    /* Acquire, pairs with the release in baton_stream_release: its reads end before we overwrite. */
    state->head_seen = baton_load(&state->head, BATON_ACQUIRE);
    const uint32_t room = stream->capacity - baton_cursor_distance(stream->capacity, state->head_seen, tail);
    return wanted < room ? wanted : room;
}

/* For the reader: how many of `wanted` bytes are there. */
BATON_INLINE size_t baton_stream_readable(const struct baton_stream *stream, size_t wanted)
{
    struct baton_stream_state *const state = stream->state;
    const uint32_t head = baton_load(&state->head, BATON_RELAXED);

    if (BATON_LIKELY(wanted <= baton_cursor_distance(stream->capacity, head, state->tail_seen))) {
        return wanted;
    }
    /* Acquire, pairs with the release in baton_stream_commit: the bytes are written before we read them. */
    state->tail_seen = baton_load(&state->tail, BATON_ACQUIRE);
    const uint32_t count = baton_cursor_distance(stream->capacity, head, state->tail_seen);
    return wanted < count ? wanted : count;
}

/*
 * For a writer that has filled `bytes`: takes as many back from the reader before they are needed, if the
 * reader is known to have left them.
 */
BATON_INLINE void baton_stream_prefetch(const struct baton_stream *stream, uint32_t bytes)
{
    /* Enough to cover the round trip between far cores. */
    const uint32_t ahead_bytes = 512;
    const uint32_t most_bytes = 1024;
    const uint32_t tail = baton_load(&stream->state->tail, BATON_RELAXED);
    const uint32_t span = bytes < most_bytes ? bytes : most_bytes;
    const uint32_t start = bytes + ahead_bytes;

    if (tail % BATON_CACHE_LINE + bytes >= BATON_CACHE_LINE &&
        baton_cursor_distance(stream->capacity, stream->state->head_seen, tail) + start + span +
                BATON_CACHE_LINE <=
            stream->capacity) {
        const uint32_t offset =
            baton_fifo_wrap(baton_cursor_index(stream->capacity, tail) + start, stream->capacity);
        const uint32_t to_end = stream->capacity - offset;
        baton_prefetch_lines(stream->storage + offset, span < to_end ? span : to_end);
    }
}

BATON_INLINE void baton_stream_commit(const struct baton_stream *stream, size_t bytes)
{
    if (BATON_CACHE_LINE >= 32) {
        baton_stream_prefetch(stream, (uint32_t)bytes);
    }
    /* Release, pairs with the acquire in baton_stream_readable. */
    baton_store(&stream->state->tail, baton_stream_advance(stream, &stream->state->tail, bytes),
                BATON_RELEASE);
    BATON_STATS_LEVEL(stream->state, (uint32_t)baton_stream_count(stream), false);
}

BATON_INLINE void baton_stream_release(const struct baton_stream *stream, size_t bytes)
{
    /* Release, pairs with the acquire in baton_stream_writable. */
    baton_store(&stream->state->head, baton_stream_advance(stream, &stream->state->head, bytes),
                BATON_RELEASE);
}

BATON_INLINE BATON_MUST_CHECK void *baton_stream_reserve(const struct baton_stream *stream, size_t *bytes)
{
    const uint32_t offset = baton_stream_offset(stream, &stream->state->tail);
    *bytes = baton_stream_writable(stream, stream->capacity - offset);
    return *bytes != 0 ? stream->storage + offset : NULL;
}

BATON_INLINE BATON_MUST_CHECK const void *baton_stream_acquire(const struct baton_stream *stream,
                                                               size_t *bytes)
{
    const uint32_t offset = baton_stream_offset(stream, &stream->state->head);
    *bytes = baton_stream_readable(stream, stream->capacity - offset);
    return *bytes != 0 ? stream->storage + offset : NULL;
}

/* Copies in and commits bytes that are known to fit. One commit, so the reader never sees a part of them. */
BATON_INLINE void baton_stream_append(const struct baton_stream *stream, const void *data, size_t bytes)
{
    const uint32_t offset = baton_stream_offset(stream, &stream->state->tail);
    const size_t to_end = stream->capacity - offset;

    if (bytes == 0) {
        return;
    }
    if (BATON_LIKELY(bytes <= to_end)) {
        baton_copy_in(stream->storage + offset, data, bytes);
    } else {
        baton_copy(stream->storage + offset, data, to_end);
        baton_copy(stream->storage, (const unsigned char *)data + to_end, bytes - to_end);
    }
    baton_stream_commit(stream, bytes);
}

BATON_INLINE BATON_MUST_CHECK bool baton_stream_try_write(const struct baton_stream *stream, const void *data,
                                                          size_t bytes)
{
    if (baton_stream_writable(stream, bytes) < bytes) {
        BATON_STATS_DROP(stream->state, bytes, false);
        return false;
    }
    baton_stream_append(stream, data, bytes);
    return true;
}

BATON_INLINE BATON_MUST_CHECK size_t baton_stream_try_write_some(const struct baton_stream *stream,
                                                                 const void *data, size_t bytes)
{
    const size_t fitting = baton_stream_writable(stream, bytes);
    baton_stream_append(stream, data, fitting);
    BATON_STATS_DROP(stream->state, bytes - fitting, false);
    return fitting;
}

BATON_INLINE BATON_MUST_CHECK size_t baton_stream_try_peek(const struct baton_stream *stream, void *data,
                                                           size_t most)
{
    const size_t bytes = baton_stream_readable(stream, most);
    const uint32_t offset = baton_stream_offset(stream, &stream->state->head);
    const size_t to_end = stream->capacity - offset;

    if (BATON_UNLIKELY(bytes > to_end)) {
        baton_copy(data, stream->storage + offset, to_end);
        baton_copy((unsigned char *)data + to_end, stream->storage, bytes - to_end);
    } else if (bytes != 0) {
        baton_copy_out(data, stream->storage + offset, bytes);
    }
    return bytes;
}

BATON_INLINE BATON_MUST_CHECK size_t baton_stream_try_read(const struct baton_stream *stream, void *data,
                                                           size_t most)
{
    const size_t bytes = baton_stream_try_peek(stream, data, most);
    if (bytes != 0) {
        baton_stream_release(stream, bytes);
    }
    return bytes;
}

/* The storage starts and ends on a multiple of `alignment`. */
#define BATON_ALIGNED_STREAM_DEFINE(name, capacity, alignment)                                       \
    BATON_STATIC_ASSERT((capacity) >= 1 && (capacity) <= BATON_STREAM_MAX_CAPACITY,                  \
                        "a stream holds 1 byte to 1 GiB");                                           \
    struct name {                                                                                    \
        struct baton_stream_state state;                                                             \
        BATON_ALIGNAS(alignment) unsigned char storage[capacity];                                    \
    };                                                                                               \
    BATON_INLINE struct baton_stream name##_view(struct name *baton_self)                            \
    {                                                                                                \
        const struct baton_stream baton_view = {&baton_self->state, baton_self->storage, capacity};  \
        return baton_view;                                                                           \
    }                                                                                                \
    BATON_BIND_HOT_CHECKED(baton_stream, name, bool, try_write,                                      \
                           (struct name * baton_self, const void *baton_data, size_t baton_bytes),   \
                           (&baton_view, baton_data, baton_bytes))                                   \
    BATON_BIND_CHECKED(baton_stream, name, size_t, try_write_some,                                   \
                       (struct name * baton_self, const void *baton_data, size_t baton_bytes),       \
                       (&baton_view, baton_data, baton_bytes))                                       \
    BATON_BIND_CHECKED(baton_stream, name, void *, reserve,                                          \
                       (struct name * baton_self, size_t * baton_bytes), (&baton_view, baton_bytes)) \
    BATON_BIND_VOID(baton_stream, name, commit, (struct name * baton_self, size_t baton_bytes),      \
                    (&baton_view, baton_bytes))                                                      \
    BATON_BIND_HOT_CHECKED(baton_stream, name, size_t, try_read,                                     \
                           (struct name * baton_self, void *baton_data, size_t baton_most),          \
                           (&baton_view, baton_data, baton_most))                                    \
    BATON_BIND_CHECKED(baton_stream, name, size_t, try_peek,                                         \
                       (struct name * baton_self, void *baton_data, size_t baton_most),              \
                       (&baton_view, baton_data, baton_most))                                        \
    BATON_BIND_CHECKED(baton_stream, name, const void *, acquire,                                    \
                       (struct name * baton_self, size_t * baton_bytes), (&baton_view, baton_bytes)) \
    BATON_BIND_VOID(baton_stream, name, release, (struct name * baton_self, size_t baton_bytes),     \
                    (&baton_view, baton_bytes))                                                      \
    BATON_BIND(baton_stream, name, size_t, count, (struct name * baton_self), (&baton_view))         \
    BATON_BIND(baton_stream, name, size_t, room, (struct name * baton_self), (&baton_view))          \
    BATON_BIND_STATS(name)

#define BATON_STREAM_DEFINE(name, capacity) BATON_ALIGNED_STREAM_DEFINE(name, capacity, BATON_CACHE_LINE)

#endif
