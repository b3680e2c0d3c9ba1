/*
 * A byte stream with DMA on one side, one transfer at a time. The other side uses the calls of
 * <baton/stream.h>.
 *
 *     BATON_DMA_STREAM_DEFINE(name, capacity, cache)      cache: a const struct baton_data_cache *, or NULL
 *
 *     DMA reads   const void *name_begin_transmit(struct name *, size_t *bytes); when done, name_release
 *     DMA writes  void *name_begin_receive(struct name *, size_t *bytes); when done, name_end_receive
 *
 * Begin gives the longest contiguous region, or NULL. A transfer may use any part of it from its start.
 * With a cache, the CPU must not write to a stream that DMA writes to: invalidating a line would undo the
 * write. The storage has BATON_DMA_ALIGNMENT to itself at both ends, which must be at least the cache's line.
 * A stream sized at run time must pass baton_data_cache_suits. For circular DMA, see
 * <baton/circular_stream.h>.
 */
#ifndef BATON_DMA_STREAM_H
#define BATON_DMA_STREAM_H

#include <baton/data_cache.h>
#include <baton/stream.h>

/* The longest line among Cortex-M, Cortex-R and most Cortex-A cores. */
#ifndef BATON_DMA_ALIGNMENT
#define BATON_DMA_ALIGNMENT 64
#endif

BATON_INLINE BATON_MUST_CHECK const void *baton_stream_begin_transmit(const struct baton_stream *stream,
                                                                      const struct baton_data_cache *cache,
                                                                      size_t *bytes)
{
    const void *const region = baton_stream_acquire(stream, bytes);
    baton_data_cache_clean(cache, region, *bytes);
    return region;
}

BATON_INLINE BATON_MUST_CHECK void *baton_stream_begin_receive(const struct baton_stream *stream,
                                                               const struct baton_data_cache *cache,
                                                               size_t *bytes)
{
    void *const region = baton_stream_reserve(stream, bytes);
    /* A dirty line, such as start-up's zeroing leaves, could be evicted over what DMA has written. */
    baton_data_cache_invalidate(cache, region, *bytes);
    return region;
}

/* Commits the next `bytes` that DMA wrote. It may be called for each part of a transfer, as at an idle line.
 */
BATON_INLINE void baton_stream_end_receive(const struct baton_stream *stream,
                                           const struct baton_data_cache *cache, size_t bytes)
{
    /* The reader, or speculation, may have fetched these lines during the transfer. */
    baton_data_cache_invalidate(cache, stream->storage + baton_stream_offset(stream, &stream->state->tail),
                                bytes);
    baton_stream_commit(stream, bytes);
}

#define BATON_DMA_STREAM_DEFINE(name, capacity, cache)                                                      \
    BATON_ALIGNED_STREAM_DEFINE(name, capacity, BATON_DMA_ALIGNMENT)                                        \
    BATON_BIND_CHECKED(baton_stream, name, const void *, begin_transmit,                                    \
                       (struct name * baton_self, size_t * baton_bytes), (&baton_view, cache, baton_bytes)) \
    BATON_BIND_CHECKED(baton_stream, name, void *, begin_receive,                                           \
                       (struct name * baton_self, size_t * baton_bytes), (&baton_view, cache, baton_bytes)) \
    BATON_BIND_VOID(baton_stream, name, end_receive, (struct name * baton_self, size_t baton_bytes),        \
                    (&baton_view, cache, baton_bytes))

#endif
