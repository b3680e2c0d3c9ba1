/*
 * Copies into and out of a queue on a 64-bit host, in a build that asks for speed. Elsewhere, memcpy.
 *
 * A producer's stores miss the cache and leave the core in order, so it runs only as far ahead as its store
 * buffer is long. memcpy would first stage a freshly built struct on the stack, which doubles the stores, and
 * a wide load of narrow stores waits for all of them. Read as words, the fields stay in registers.
 */
#ifndef BATON_DETAIL_HOST_COPY_H
#define BATON_DETAIL_HOST_COPY_H

#include <baton/atomic.h>

/*
 * Asks for lines, ready for writing. Unrolled, each instruction would step by whole blocks, and the core
 * would follow that stride into the other side's lines.
 */
BATON_INLINE void baton_prefetch_lines(const unsigned char *start, uint32_t bytes)
{
#pragma GCC unroll 1
    for (uint32_t done = 0; done < bytes; done += BATON_CACHE_LINE) {
        baton_prefetch_write(start + done);
    }
}

/* Copies `bytes`, from `piece` to twice that, as a first and a last piece that may overlap. */
BATON_INLINE void baton_copy_ends(void *to, const void *from, size_t bytes, size_t piece)
{
    baton_copy(to, from, piece);
    baton_copy((unsigned char *)to + bytes - piece, (const unsigned char *)from + bytes - piece, piece);
}

#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__) && __SIZEOF_POINTER__ == 8 && \
    __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__

#define BATON_HAS_HOST_COPY 1

/* The most that goes in as words, and that comes out in words or pieces. Above these, memcpy is as good. */
#define BATON_COPY_IN_WORDS_BYTES 256U
#define BATON_COPY_SMALL_BYTES 64U
/* Beyond so many fields, the extra stores cost more between far cores than a stalled load. */
#define BATON_COPY_FIELDS 5U

/* Where the size is known only at run time, a small copy still avoids a call. */
BATON_INLINE void baton_copy_short(void *to, const void *from, size_t bytes)
{
    if (__builtin_constant_p(bytes)) {
        baton_copy(to, from, bytes);
        return;
    }
    /* Hides the objects, or the compiler would warn about the branches that are too large for them, and the
     * size, or GCC would take a bound on it as a reason for slow string instructions. */
    __asm__("" : "+r"(to), "+r"(from), "+r"(bytes));
    if (bytes == 8) {
        baton_copy(to, from, 8);
    } else if (bytes > BATON_COPY_SMALL_BYTES || bytes < 4) {
        baton_copy(to, from, bytes);
    } else if (bytes > 32) {
        baton_copy_ends(to, from, bytes, 32);
    } else if (bytes > 16) {
        baton_copy_ends(to, from, bytes, 16);
    } else if (bytes > 8) {
        baton_copy_ends(to, from, bytes, 8);
    } else {
        baton_copy_ends(to, from, bytes, 4);
    }
}

#ifdef __clang__
BATON_INLINE uint32_t baton_copy_read_half(const unsigned char *from)
{
    uint32_t half;
    baton_copy(&half, from, 4);
    return half;
}
#else
/* GCC serves a read from a register only if it lies within one field, and joins single bytes again itself.
 * Here and down to the pop, some may be padding or a union's unused part, which memcpy would copy too. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
BATON_INLINE uint32_t baton_copy_join_bytes(const unsigned char *from)
{
    return from[0] | (uint32_t)from[1] << 8 | (uint32_t)from[2] << 16 | (uint32_t)from[3] << 24;
}

/* GCC cannot join the bytes of a float or a double. The two results are always equal, and it sees that where
 * the whole read is served as well as its bytes are. */
BATON_INLINE uint32_t baton_copy_read_half(const unsigned char *from)
{
    uint32_t half;
    baton_copy(&half, from, 4);
    const uint32_t joined = baton_copy_join_bytes(from);
    const uint32_t rejoined = baton_copy_join_bytes((const unsigned char *)&half);
    return __builtin_constant_p(rejoined == joined) ? half : joined;
}
#endif

BATON_INLINE uint64_t baton_copy_read_pair(const unsigned char *from)
{
    return baton_copy_read_half(from) | (uint64_t)baton_copy_read_half(from + 4) << 32;
}

/* `bytes` is a constant here and below. The loops' bounds are fixed, since Clang unrolls before it inlines.
 */
BATON_INLINE void baton_copy_words_in(unsigned char *to, const unsigned char *from, size_t bytes)
{
    if (bytes % 4 != 0 || bytes > BATON_COPY_IN_WORDS_BYTES) {
        baton_copy(to, from, bytes);
        return;
    }
    if (bytes == 16) {
        /* Gathering a lone vector costs more than the store that it saves. */
        const uint64_t first = baton_copy_read_pair(from);
        const uint64_t second = baton_copy_read_pair(from + 8);
        baton_copy(to, &first, 8);
        baton_copy(to + 8, &second, 8);
        return;
    }
#pragma GCC unroll 16
    for (size_t at = 0; at < BATON_COPY_IN_WORDS_BYTES; at += 16) {
        if (at + 16 <= bytes) {
            const uint64_t pairs __attribute__((vector_size(16))) = {baton_copy_read_pair(from + at),
                                                                     baton_copy_read_pair(from + at + 8)};
            baton_copy(to + at, &pairs, 16);
        }
    }
    if (bytes % 16 >= 8) {
        const uint64_t pair = baton_copy_read_pair(from + bytes / 16 * 16);
        baton_copy(to + bytes / 16 * 16, &pair, 8);
    }
    if (bytes % 8 != 0) {
        const uint32_t half = baton_copy_read_half(from + bytes - 4);
        baton_copy(to + bytes - 4, &half, 4);
    }
}

#ifndef __clang__
#pragma GCC diagnostic pop
#endif

BATON_INLINE void baton_copy_words_out(unsigned char *to, const unsigned char *from, size_t bytes)
{
    if (bytes % 8 != 0 || bytes > BATON_COPY_SMALL_BYTES) {
        baton_copy(to, from, bytes);
        return;
    }
#pragma GCC unroll 8
    for (size_t at = 0; at < BATON_COPY_SMALL_BYTES; at += 8) {
        if (at < bytes) {
            baton_copy(to + at, from + at, 8);
        }
    }
}

/* With the size unknown, the object stays on the stack, but a load can be fed from one store of its width. */
BATON_INLINE bool baton_copy_fields(void *to, const void *from, size_t bytes, size_t field)
{
    if (bytes <= 8 || bytes > BATON_COPY_FIELDS * field || bytes % field != 0) {
        return false;
    }
    __asm__("" : "+r"(to), "+r"(from));
    for (size_t at = 0; at < bytes; at += field) {
        baton_copy((unsigned char *)to + at, (const unsigned char *)from + at, field);
    }
    return true;
}

/* Copies what the caller may have only just written. A size known only at run time is likely its object's. */
BATON_INLINE void baton_copy_in(void *to, const void *from, size_t bytes)
{
    const size_t object_bytes = __builtin_object_size(from, 0);
    if (__builtin_constant_p(bytes)) {
        baton_copy_words_in((unsigned char *)to, (const unsigned char *)from, bytes);
    } else if (object_bytes <= 8 && BATON_LIKELY(bytes == object_bytes)) {
        baton_copy(to, from, object_bytes);
    } else if (!baton_copy_fields(to, from, bytes, 8) && !baton_copy_fields(to, from, bytes, 4)) {
        baton_copy_short(to, from, bytes);
    }
}

/* Copies what the caller will read next. */
BATON_INLINE void baton_copy_out(void *to, const void *from, size_t bytes)
{
    const size_t object_bytes = __builtin_object_size(to, 0);
    if (__builtin_constant_p(bytes)) {
        baton_copy_words_out((unsigned char *)to, (const unsigned char *)from, bytes);
    } else if (object_bytes <= BATON_COPY_IN_WORDS_BYTES && BATON_LIKELY(bytes == object_bytes)) {
        baton_copy_words_out((unsigned char *)to, (const unsigned char *)from, object_bytes);
    } else {
        baton_copy_short(to, from, bytes);
    }
}

#else

#define BATON_HAS_HOST_COPY 0
#define baton_copy_short baton_copy
#define baton_copy_in baton_copy
#define baton_copy_out baton_copy

#endif
#endif
