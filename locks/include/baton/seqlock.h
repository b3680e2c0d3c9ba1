/*
 * A seqlock: one writer publishes a small value, and any number of readers copy it without writing to shared
 * memory. All-zero holds an all-zero value. Freestanding; it needs no compare-and-swap.
 *
 *     BATON_SEQLOCK_DEFINE(name, type)                   declares struct name
 *     void name_write(struct name *, const type *);      never waits; writes must not overlap each other
 *     bool name_try_read(const struct name *, type *);   false, with the output untouched, if a write cut in
 *     void name_read(const struct name *, type *);       tries until it succeeds
 *
 * Fair:       no. A read repeats whenever a write finishes during it, so ceaseless writes can starve readers.
 * Sleeps:     never.
 * Priorities: safe, and an interrupt or signal handler may be the writer or a reader. There are two copies
 *             of the value and the writer fills the spare one, so a stalled writer holds up nobody.
 *
 * Several writers need a lock of their own around name_write. A reader gets a whole value, never one older
 * than it got before, and sees whatever the writer did before writing it. A reader that stalls for an exact
 * multiple of 2^32 writes can get a torn value. It takes twice the value, in whole words, plus one word.
 * The fences follow Boehm, "Can Seqlocks Get Along with Programming Language Memory Models?".
 */
#ifndef BATON_SEQLOCK_H
#define BATON_SEQLOCK_H

#include <baton/atomic.h>
#include <baton/compiler.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The value moves in the widest words that are atomic everywhere on the target. */
#if UINTPTR_MAX > UINT32_MAX
typedef uint64_t baton_seqlock_word;
typedef baton_atomic_u64 baton_seqlock_cell;
#else
typedef uint32_t baton_seqlock_word;
typedef baton_atomic_u32 baton_seqlock_cell;
#endif

#define BATON_SEQLOCK_WORDS(bytes) (((bytes) + sizeof(baton_seqlock_word) - 1) / sizeof(baton_seqlock_word))

/* `copies` has room for two values of `bytes` each, in whole words. */
BATON_INLINE void baton_seqlock_write(baton_atomic_u32 *version, baton_seqlock_cell *copies,
                                      const void *value, size_t bytes)
{
    const uint32_t next = baton_load(version, BATON_RELAXED) + 1;
    baton_seqlock_cell *spare = copies + (next % 2) * BATON_SEQLOCK_WORDS(bytes);
    /* Release, pairs with the fence in try_read: whoever sees a word below sees that its copy was retired. */
    baton_fence(BATON_RELEASE);
#pragma GCC unroll 8
    for (size_t done = 0; done < bytes; done += sizeof(baton_seqlock_word)) {
        baton_seqlock_word word = 0;
        baton_copy(&word, (const char *)value + done,
                   bytes - done < sizeof word ? bytes - done : sizeof word);
        baton_store(&spare[done / sizeof word], word, BATON_RELAXED);
    }
    /* Release, pairs with the first load in try_read: the copy is whole before anyone is sent to it. */
    baton_store(version, next, BATON_RELEASE);
}

/* Fills `value`, which is whole only if this returns true. */
BATON_INLINE bool baton_seqlock_try_read(const baton_atomic_u32 *version, const baton_seqlock_cell *copies,
                                         void *value, size_t bytes)
{
    /* Acquire, pairs with the last store in write. */
    const uint32_t seen = baton_load(version, BATON_ACQUIRE);
    const baton_seqlock_cell *current = copies + (seen % 2) * BATON_SEQLOCK_WORDS(bytes);
    const size_t whole_words = bytes / sizeof(baton_seqlock_word);
#pragma GCC unroll 8 /* so that a small value stays in registers */
    for (size_t i = 0; i < whole_words; i++) {
        const baton_seqlock_word word = baton_load(&current[i], BATON_RELAXED);
        baton_copy((char *)value + i * sizeof word, &word, sizeof word);
    }
    if (bytes % sizeof(baton_seqlock_word) != 0) {
        const baton_seqlock_word word = baton_load(&current[whole_words], BATON_RELAXED);
        baton_copy((char *)value + whole_words * sizeof word, &word, bytes % sizeof word);
    }
    /* Acquire, pairs with the fence in write: if a word was overwritten, the version below has moved on. */
    baton_fence(BATON_ACQUIRE);
    return baton_load(version, BATON_RELAXED) == seen;
}

#define BATON_SEQLOCK_DEFINE(name, type)                                                                 \
    BATON_ASSERT_COPYABLE(type);                                                                         \
    struct name {                                                                                        \
        baton_atomic_u32 version;                                                                        \
        baton_seqlock_cell copies[2 * BATON_SEQLOCK_WORDS(sizeof(type))];                                \
    };                                                                                                   \
    BATON_INLINE void name##_write(struct name *baton_self, type const *baton_value)                     \
    {                                                                                                    \
        baton_seqlock_write(&baton_self->version, baton_self->copies, baton_value, sizeof(type));        \
    }                                                                                                    \
    BATON_MUST_CHECK BATON_INLINE bool name##_try_read(const struct name *baton_self, type *baton_value) \
    {                                                                                                    \
        baton_seqlock_word baton_words[BATON_SEQLOCK_WORDS(sizeof(type))];                               \
        if (!baton_seqlock_try_read(&baton_self->version, baton_self->copies, baton_words,               \
                                    sizeof baton_words)) {                                               \
            return false;                                                                                \
        }                                                                                                \
        baton_copy((void *)baton_value, baton_words, sizeof(type));                                      \
        return true;                                                                                     \
    }                                                                                                    \
    BATON_INLINE void name##_read(const struct name *baton_self, type *baton_value)                      \
    {                                                                                                    \
        while (!baton_seqlock_try_read(&baton_self->version, baton_self->copies, (void *)baton_value,    \
                                       sizeof(type))) {                                                  \
            baton_spin_hint();                                                                           \
        }                                                                                                \
    }

#endif
