/*
 * A stream of records of varying size from one writer to one reader. Every record is contiguous and 8-byte
 * aligned, so it can be built and parsed in place, or handed to DMA.
 *
 *     BATON_RECORD_STREAM_DEFINE(name, capacity, max_record_bytes)
 *
 *     writer  baton_status name_try_write(struct name *, const void *, size_t bytes)
 *                 whole or not at all: BATON_FULL for lack of room, BATON_INVALID above max_record_bytes
 *             void *name_try_reserve(struct name *, size_t most)
 *                 then name_commit(struct name *, size_t bytes)
 *     reader  baton_status name_try_read(struct name *, void *, size_t most, size_t *bytes)
 *                 BATON_TIMEOUT if empty;
 *                 BATON_INVALID, leaving the record and giving its size, if it exceeds `most`
 *             const void *name_try_acquire(struct name *, size_t *bytes), then name_release(struct name *)
 *     anyone  name_room, name_is_empty, and name_stats with BATON_STATS (a level in bytes, drops in records)
 *
 * A record takes BATON_RECORD_COST(bytes) of the capacity, which is a multiple of 8, and is accepted whenever
 * that much is free, wherever the cursor stands. There is no padding at the wrap: a record that reaches the
 * end runs on into a spill area of max_record_bytes. A record may be empty. Everything else is as in
 * <baton/stream.h>.
 */
#ifndef BATON_RECORD_STREAM_H
#define BATON_RECORD_STREAM_H

#include <baton/stream.h>

/* A 4-byte length comes before each record. The storage starts with a 4-byte gap, so that the records are
 * aligned. */
#define BATON_RECORD_ALIGNMENT 8
#define BATON_RECORD_COST(bytes) (((size_t)(bytes) + sizeof(uint32_t) + 7) / 8 * 8)
#define BATON_RECORD_STREAM_BYTES(capacity, max_record_bytes) \
    ((capacity) + BATON_RECORD_COST(max_record_bytes))
#define BATON_RECORD_STREAM_FITS(capacity, max_record_bytes)                                \
    ((capacity) % BATON_RECORD_ALIGNMENT == 0 && (capacity) <= BATON_STREAM_MAX_CAPACITY && \
     (size_t)(max_record_bytes) < (capacity) && BATON_RECORD_COST(max_record_bytes) <= (capacity))

struct baton_record_stream {
    struct baton_stream bytes;
    uint32_t max_record_bytes;
};

BATON_INLINE struct baton_record_stream baton_record_stream_view(struct baton_stream_state *state,
                                                                 void *storage, size_t capacity,
                                                                 size_t max_record_bytes)
{
    const struct baton_record_stream view = {
        {state, (unsigned char *)storage + sizeof(uint32_t), (uint32_t)capacity}, (uint32_t)max_record_bytes};
    return view;
}

/*
 * A stream sized at run time, in 8-byte aligned storage of BATON_RECORD_STREAM_BYTES(capacity,
 * max_record_bytes). It writes only the view, so zero `state` for a new stream.
 */
BATON_INLINE BATON_MUST_CHECK baton_status baton_record_stream_attach(struct baton_record_stream *stream,
                                                                      struct baton_stream_state *state,
                                                                      void *storage, size_t capacity,
                                                                      size_t max_record_bytes)
{
    if (state == NULL || storage == NULL || (uintptr_t)storage % BATON_RECORD_ALIGNMENT != 0 ||
        !BATON_RECORD_STREAM_FITS(capacity, max_record_bytes)) {
        return BATON_INVALID;
    }
    *stream = baton_record_stream_view(state, storage, capacity, max_record_bytes);
    return BATON_OK;
}

/* The length word at the caller's own position. */
BATON_INLINE unsigned char *baton_record_stream_header(const struct baton_record_stream *stream,
                                                       const baton_atomic_u32 *own)
{
    return (unsigned char *)__builtin_assume_aligned(
        stream->bytes.storage + baton_stream_offset(&stream->bytes, own), sizeof(uint32_t));
}

/* Free capacity, to compare with BATON_RECORD_COST. */
BATON_INLINE size_t baton_record_stream_room(const struct baton_record_stream *stream)
{
    return baton_stream_room(&stream->bytes);
}

BATON_INLINE bool baton_record_stream_is_empty(const struct baton_record_stream *stream)
{
    return baton_stream_count(&stream->bytes) == 0;
}

/* NULL if there is no room, or `most` is above the maximum. A reservation that is never committed costs
 * nothing. */
BATON_INLINE BATON_MUST_CHECK void *baton_record_stream_try_reserve(const struct baton_record_stream *stream,
                                                                    size_t most)
{
    if (most > stream->max_record_bytes ||
        baton_stream_writable(&stream->bytes, BATON_RECORD_COST(most)) < BATON_RECORD_COST(most)) {
        BATON_STATS_DROP(stream->bytes.state, 1, false);
        return NULL;
    }
    return baton_record_stream_header(stream, &stream->bytes.state->tail) + sizeof(uint32_t);
}

/* `bytes` is at most what was reserved. */
BATON_INLINE void baton_record_stream_commit(const struct baton_record_stream *stream, size_t bytes)
{
    const uint32_t length = (uint32_t)bytes;
    baton_copy(baton_record_stream_header(stream, &stream->bytes.state->tail), &length, sizeof length);
    baton_stream_commit(&stream->bytes, BATON_RECORD_COST(bytes));
}

BATON_INLINE BATON_MUST_CHECK baton_status
baton_record_stream_try_write(const struct baton_record_stream *stream, const void *record, size_t bytes)
{
    void *const place = baton_record_stream_try_reserve(stream, bytes);
    if (place == NULL) {
        return bytes > stream->max_record_bytes ? BATON_INVALID : BATON_FULL;
    }
    if (bytes != 0) {
        baton_copy_in(place, record, bytes);
    }
    baton_record_stream_commit(stream, bytes);
    return BATON_OK;
}

BATON_INLINE uint32_t baton_record_stream_oldest_length(const struct baton_record_stream *stream)
{
    uint32_t length;
    baton_copy(&length, baton_record_stream_header(stream, &stream->bytes.state->head), sizeof length);
    return length;
}

/* The oldest record, or NULL. Until it is released it stays the oldest, so this is also how to peek. */
BATON_INLINE BATON_MUST_CHECK const void *
baton_record_stream_try_acquire(const struct baton_record_stream *stream, size_t *bytes)
{
    if (baton_stream_readable(&stream->bytes, 1) == 0) {
        *bytes = 0;
        return NULL;
    }
    *bytes = baton_record_stream_oldest_length(stream);
    return baton_record_stream_header(stream, &stream->bytes.state->head) + sizeof(uint32_t);
}

BATON_INLINE void baton_record_stream_release(const struct baton_record_stream *stream)
{
    baton_stream_release(&stream->bytes, BATON_RECORD_COST(baton_record_stream_oldest_length(stream)));
}

BATON_INLINE BATON_MUST_CHECK baton_status baton_record_stream_try_read(
    const struct baton_record_stream *stream, void *record, size_t most, size_t *bytes)
{
    const void *const oldest = baton_record_stream_try_acquire(stream, bytes);
    if (oldest == NULL || *bytes > most) {
        return oldest == NULL ? BATON_TIMEOUT : BATON_INVALID;
    }
    if (most != 0) {
        baton_copy_out(record, oldest, *bytes);
    }
    baton_stream_release(&stream->bytes, BATON_RECORD_COST(*bytes));
    return BATON_OK;
}

#define BATON_RECORD_STREAM_DEFINE(name, capacity, max_record_bytes)                                   \
    BATON_STATIC_ASSERT(BATON_RECORD_STREAM_FITS(capacity, max_record_bytes),                          \
                        "a record stream's capacity is a multiple of 8, at most 1 GiB, and at least "  \
                        "BATON_RECORD_COST(max_record_bytes)");                                        \
    struct name {                                                                                      \
        struct baton_stream_state state;                                                               \
        BATON_ALIGNAS(BATON_RECORD_ALIGNMENT)                                                          \
        unsigned char storage[BATON_RECORD_STREAM_BYTES(capacity, max_record_bytes)];                  \
    };                                                                                                 \
    BATON_INLINE struct baton_record_stream name##_view(struct name *baton_self)                       \
    {                                                                                                  \
        return baton_record_stream_view(&baton_self->state, baton_self->storage, capacity,             \
                                        max_record_bytes);                                             \
    }                                                                                                  \
    BATON_BIND_HOT_CHECKED(baton_record_stream, name, baton_status, try_write,                         \
                           (struct name * baton_self, const void *baton_record, size_t baton_bytes),   \
                           (&baton_view, baton_record, baton_bytes))                                   \
    BATON_BIND_CHECKED(baton_record_stream, name, void *, try_reserve,                                 \
                       (struct name * baton_self, size_t baton_most), (&baton_view, baton_most))       \
    BATON_BIND_VOID(baton_record_stream, name, commit, (struct name * baton_self, size_t baton_bytes), \
                    (&baton_view, baton_bytes))                                                        \
    BATON_BIND_HOT_CHECKED(                                                                            \
        baton_record_stream, name, baton_status, try_read,                                             \
        (struct name * baton_self, void *baton_record, size_t baton_most, size_t *baton_bytes),        \
        (&baton_view, baton_record, baton_most, baton_bytes))                                          \
    BATON_BIND_CHECKED(baton_record_stream, name, const void *, try_acquire,                           \
                       (struct name * baton_self, size_t * baton_bytes), (&baton_view, baton_bytes))   \
    BATON_BIND_VOID(baton_record_stream, name, release, (struct name * baton_self), (&baton_view))     \
    BATON_BIND(baton_record_stream, name, size_t, room, (struct name * baton_self), (&baton_view))     \
    BATON_BIND(baton_record_stream, name, bool, is_empty, (struct name * baton_self), (&baton_view))   \
    BATON_BIND_STATS(name)

#endif
