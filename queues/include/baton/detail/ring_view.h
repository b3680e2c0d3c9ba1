/* What every ring shares: its limits, and the view through which it is used. */
#ifndef BATON_DETAIL_RING_VIEW_H
#define BATON_DETAIL_RING_VIEW_H

#include <baton/atomic.h>
#include <baton/compiler.h>
#include <baton/detail/bind.h>
#include <baton/detail/fifo_locked.h>
#include <baton/detail/stats.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Positions and offsets are 32 bits wide; these limits leave them room to tell laps apart. */
#define BATON_RING_MAX_CAPACITY (UINT32_C(1) << 26)
#define BATON_RING_MAX_ITEM_SIZE (UINT32_C(1) << 26)
#define BATON_RING_MAX_PAYLOAD_BYTES (UINT32_C(1) << 30)
#define BATON_RING_FITS(item_size, capacity)                                           \
    ((item_size) >= 1 && (item_size) <= BATON_RING_MAX_ITEM_SIZE && (capacity) >= 1 && \
     (capacity) <= BATON_RING_MAX_CAPACITY &&                                          \
     (uint64_t)(item_size) * (uint64_t)(capacity) <= BATON_RING_MAX_PAYLOAD_BYTES)

/* Geometry is worked out by macros, because a typed ring needs it as constant expressions. */
/* NOLINTBEGIN(bugprone-branch-clone): constant arguments may be equal */
#define BATON_RING_MIN(a, b) ((size_t)(a) < (size_t)(b) ? (size_t)(a) : (size_t)(b))
#define BATON_RING_MAX(a, b) ((size_t)(a) > (size_t)(b) ? (size_t)(a) : (size_t)(b))
/* NOLINTEND(bugprone-branch-clone) */
#define BATON_RING_CLAMP(value, low, high) BATON_RING_MIN(BATON_RING_MAX(value, low), high)
#define BATON_RING_ROUND_UP(value, unit) (((size_t)(value) + (unit)-1) / (unit) * (unit))
#define BATON_RING_AFTER_WORD(item_align) BATON_RING_MAX(item_align, sizeof(uint32_t))

enum baton_ring_kind { BATON_RING_SPSC = 1, BATON_RING_MPSC, BATON_RING_MPMC };

/*
 * Where a ring is and how it is laid out. The ring itself holds no pointers, so each process has a view of
 * its own. A view never changes and may be copied. For a typed ring it is a constant and costs nothing.
 */
struct baton_ring {
    void *state;
    unsigned char *storage;
    enum baton_ring_kind kind;
    uint32_t item_size;
    uint32_t capacity;
    uint32_t item_offset; /* bytes before the first item of a block or slot */
    uint32_t stride;      /* bytes from one block or slot to the next */
    uint32_t period;      /* SPSC: items in a block; otherwise: positions in a lap */
    uint32_t storage_bytes;
    uint32_t ahead; /* MPSC and MPMC: how many slots ahead a producer prefetches; on one core, a small item's
                       size */
    bool paces;     /* a channel's view: it may hold back for long, which a try_ call never does */
};

/* Links a reserve to its commit, or an acquire to its release. It must stay where it is in between. */
struct baton_claim {
#ifdef BATON_SINGLE_CORE
    BATON_ALIGNAS(BATON_MAX_ALIGNMENT) unsigned char item[BATON_MASKED_COPY_MAX_BYTES];
#endif
    uint32_t position;
};

BATON_INLINE uint32_t baton_ring_at_most(size_t wanted, uint32_t limit)
{
    return wanted < limit ? (uint32_t)wanted : limit;
}

/* The sequence word at the start of a block or slot. */
BATON_INLINE baton_atomic_u32 *baton_ring_word(const struct baton_ring *ring, uint32_t offset)
{
    return (baton_atomic_u32 *)(void *)(ring->storage + offset);
}

/* Tells the compiler that a slot's address is not NULL, so that the caller's test for failure folds away. */
BATON_INLINE void *baton_ring_found(void *slot)
{
    if (slot == NULL) {
        __builtin_unreachable();
    }
    return slot;
}

/* Zero, but neither the compiler nor the core knows that before it has `value`, which must be below 2^31. */
BATON_INLINE uint32_t baton_ring_zero_after(uint32_t value)
{
    __asm__("" : "+r"(value));
    return value >> 31;
}

#endif
