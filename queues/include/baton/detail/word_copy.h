/*
 * Copies for a microcontroller, where choosing how to copy costs memcpy more than a small item's copy does,
 * and where the C library's may move one byte at a time. The two objects must not overlap.
 */
#ifndef BATON_DETAIL_WORD_COPY_H
#define BATON_DETAIL_WORD_COPY_H

#include <baton/atomic.h>
#include <baton/compiler.h>

/* The largest item copied with interrupts masked: two four-word load and store pairs on Cortex-M. */
#define BATON_MASKED_COPY_MAX_BYTES 32U

/* Beyond this, a copy is worth a call. */
#define BATON_COPY_IN_PLACE_BYTES 64U

/* The most that GCC copies in place, with no call, if it knows the size and that both ends are aligned. */
#if BATON_CPU_CORTEX_M && __ARM_ARCH_ISA_THUMB >= 2
#define BATON_COPY_PIECE_BYTES 64U
#else
#define BATON_COPY_PIECE_BYTES 32U
#endif

/* For RISC-V at -Os, GCC would call memcpy for every piece. */
#if defined(__riscv) && defined(__OPTIMIZE_SIZE__)
#define BATON_COPY_PIECES_PAY false
#else
#define BATON_COPY_PIECES_PAY true
#endif

#ifdef __ARM_FEATURE_UNALIGNED
#define BATON_COPY_UNALIGNED_WORDS true
#else
#define BATON_COPY_UNALIGNED_WORDS false
#endif

BATON_INLINE bool baton_are_whole_words(const void *to, const void *from, size_t bytes)
{
    return ((uintptr_t)to | (uintptr_t)from | bytes) % 4 == 0;
}

/* For a constant size of at most four pieces, between word-aligned objects. */
BATON_INLINE void baton_copy_aligned(void *to, const void *from, size_t bytes)
{
    unsigned char *const target = (unsigned char *)__builtin_assume_aligned(to, 4);
    const unsigned char *const source = (const unsigned char *)__builtin_assume_aligned(from, 4);
#pragma GCC unroll 4
    for (size_t done = 0; done < bytes; done += BATON_COPY_PIECE_BYTES) {
        const size_t left = bytes - done;
        baton_copy(target + done, source + done,
                   left < BATON_COPY_PIECE_BYTES ? left : BATON_COPY_PIECE_BYTES);
    }
}

/* Copies whole pieces, and then the last `piece` bytes, which may overlap them. */
BATON_INLINE void baton_copy_in_pieces(unsigned char *to, const unsigned char *from, size_t bytes,
                                       size_t piece)
{
    unsigned char *const last = to + bytes - piece;
    const unsigned char *const last_source = from + bytes - piece;
    do {
        baton_copy_aligned(to, from, piece);
        to += piece;
        from += piece;
    } while (to < last);
    baton_copy_aligned(last, last_source, piece);
}

/* For more than BATON_MASKED_COPY_MAX_BYTES. */
BATON_INLINE void baton_copy_large(void *to, const void *from, size_t bytes)
{
    if (!BATON_COPY_PIECES_PAY || BATON_UNLIKELY(!baton_are_whole_words(to, from, bytes))) {
        baton_copy(to, from, bytes);
    } else if (bytes > 128 && BATON_COPY_PIECE_BYTES == 64) {
        baton_copy_in_pieces((unsigned char *)to, (const unsigned char *)from, bytes, 64);
    } else {
        baton_copy_in_pieces((unsigned char *)to, (const unsigned char *)from, bytes, 32);
    }
}

/* For at most BATON_MASKED_COPY_MAX_BYTES. The fences keep the compiler from making a loop a memcpy. */
BATON_INLINE void baton_copy_ragged(unsigned char *to, const unsigned char *from, size_t bytes)
{
    if (bytes >= 4 && BATON_COPY_UNALIGNED_WORDS) {
        for (; bytes > 4; bytes -= 4) {
            baton_copy(to + bytes - 4, from + bytes - 4, 4);
            baton_compiler_fence();
        }
        baton_copy(to, from, 4);
        return;
    }
    const size_t word_bytes =
        !BATON_COPY_UNALIGNED_WORDS && baton_are_whole_words(to, from, 0) ? bytes / 4 * 4 : 0;
    while (bytes != word_bytes) {
        bytes--;
        baton_copy(to + bytes, from + bytes, 1);
        baton_compiler_fence();
    }
    while (bytes != 0) {
        bytes -= 4;
        baton_copy_aligned(to + bytes, from + bytes, 4);
        baton_compiler_fence();
    }
}

#define BATON_COPY_CASE(words)                                    \
    case words:                                                   \
        baton_copy_aligned(to, from, sizeof(uint32_t) * (words)); \
        return true;

/* Copies up to eight aligned words by one indexed jump. False, with nothing copied, for anything else. */
BATON_INLINE bool baton_copy_few_words(void *to, const void *from, size_t bytes)
{
    /* The rotation takes whatever is not whole words out of the cases' range. */
    const uint32_t ragged_bytes = (uint32_t)(bytes | ((uintptr_t)to | (uintptr_t)from) % 4);
    /* Hides the objects, or the compiler would warn about the cases that are too large for them. */
    __asm__("" : "+r"(to), "+r"(from));
    switch (ragged_bytes >> 2 | ragged_bytes << 30) {
    case 0:
        return true;
        BATON_COPY_CASE(1U)
        BATON_COPY_CASE(2U)
        BATON_COPY_CASE(3U)
        BATON_COPY_CASE(4U)
        BATON_COPY_CASE(5U)
        BATON_COPY_CASE(6U)
        BATON_COPY_CASE(7U)
        BATON_COPY_CASE(8U)
    default:
        return false;
    }
}

BATON_INLINE void baton_copy_any(void *to, const void *from, size_t bytes)
{
    if (bytes > BATON_MASKED_COPY_MAX_BYTES) {
        baton_copy_large(to, from, bytes);
    } else if (!baton_copy_few_words(to, from, bytes)) {
        baton_copy_ragged((unsigned char *)to, (const unsigned char *)from, bytes);
    }
}

/*
 * The size of the object that `item` points to, if the compiler can see it and it is small; else 0.
 * It is the best guess at a size that is known only at run time, and one comparison confirms it.
 */
BATON_INLINE uint32_t baton_likely_bytes(const void *item)
{
    /* Not const, here and below, or C++ would evaluate the built-in before any inlining. */
    size_t bytes = __builtin_object_size(item, 1);
    return bytes <= BATON_COPY_IN_PLACE_BYTES ? (uint32_t)bytes : 0;
}

/* Copies with no call, and returns true, if the size is a small constant and the alignment allows. */
BATON_INLINE bool baton_copy_in_place(void *to, const void *from, size_t bytes)
{
    if (!__builtin_constant_p(bytes) || bytes > BATON_COPY_IN_PLACE_BYTES) {
        return false;
    }
    if (bytes < 4 || (BATON_COPY_UNALIGNED_WORDS && (bytes <= 8 || bytes % 4 != 0))) {
        baton_copy(to, from, bytes);
        return true;
    }
    if (bytes % 4 == 2 && bytes < 16 && BATON_LIKELY(((uintptr_t)to | (uintptr_t)from) % 2 == 0)) {
        /* In an array, every other such item is not aligned to a word. */
#pragma GCC unroll 8
        for (size_t done = 0; done < bytes; done += 2) {
            baton_copy(__builtin_assume_aligned((unsigned char *)to + done, 2),
                       __builtin_assume_aligned((const unsigned char *)from + done, 2), 2);
        }
        return true;
    }
    if (BATON_LIKELY(baton_are_whole_words(to, from, 0))) {
        baton_copy_aligned(to, from, bytes);
        return true;
    }
    return false;
}

BATON_UNUSED BATON_NOINLINE static void baton_copy_out_of_line(void *to, const void *from, size_t bytes)
{
    baton_copy_any(to, from, bytes);
}

BATON_UNUSED BATON_NOINLINE static void baton_copy_large_out_of_line(void *to, const void *from, size_t bytes)
{
    baton_copy_large(to, from, bytes);
}

/* For any size and alignment. What the compiler knows of them decides how much is left to do at run time. */
BATON_INLINE void baton_copy_item(void *to, const void *from, size_t bytes)
{
    const uint32_t likely = baton_likely_bytes(to) != 0 ? baton_likely_bytes(to) : baton_likely_bytes(from);
    bool guessed = !__builtin_constant_p(bytes) && likely != 0 && BATON_LIKELY(bytes == likely);
    if (guessed ? !baton_copy_in_place(to, from, likely) : !baton_copy_in_place(to, from, bytes)) {
        bool large = __builtin_constant_p(bytes) && bytes > BATON_MASKED_COPY_MAX_BYTES;
        (large ? baton_copy_large_out_of_line : baton_copy_out_of_line)(to, from, bytes);
    }
}

#endif
