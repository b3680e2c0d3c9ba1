/* The timer wheel's shape on microcontrollers: one slot for each bit of a span, in 32-bit arithmetic.
 *
 * Slot 0 holds deadlines equal to the cursor, and slot n those whose highest bit that differs from the
 * cursor is bit n - 1. The last slot holds everything beyond the cursor's span of 2^BATON_TIMER_SPAN_BITS
 * ticks, and is sorted again once a span. timer_slots_wide.h supplies the same names. */
#ifndef BATON_DETAIL_TIMER_SLOTS_COMPACT_H
#define BATON_DETAIL_TIMER_SLOTS_COMPACT_H

#include <baton/compiler.h>
#include <baton/time.h>
#include <stdbool.h>
#include <stdint.h>

#ifndef BATON_TIMER_SPAN_BITS
#define BATON_TIMER_SPAN_BITS 30 /* the most that one 32-bit word of marks allows */
#endif
BATON_STATIC_ASSERT(BATON_TIMER_SPAN_BITS >= 1 && BATON_TIMER_SPAN_BITS <= 30,
                    "BATON_TIMER_SPAN_BITS must be from 1 to 30");

enum {
    BATON_TIMER_FAR_SLOT = BATON_TIMER_SPAN_BITS + 1,
    BATON_TIMER_SLOTS = BATON_TIMER_FAR_SLOT + 1,
    BATON_TIMER_CURSOR_JUMPS = 1, /* whether entering a slot can pass a deadline */
};

/* Which slots may hold a timer. Slot 0 is the top bit, so that counting leading zeros finds the first. */
struct baton_timer_marks {
    uint32_t bits;
};

/* This shape remembers nothing of the order within a slot, which would cost every add some instructions. */
BATON_INLINE baton_ticks baton_timer_sorted_until(BATON_UNUSED const struct baton_timer_marks *marks)
{
    return 0;
}

BATON_INLINE void baton_timer_set_sorted_until(BATON_UNUSED struct baton_timer_marks *marks,
                                               BATON_UNUSED baton_ticks time)
{
}

BATON_INLINE void baton_timer_slot_mark(struct baton_timer_marks *marks, unsigned slot)
{
    marks->bits |= UINT32_C(0x80000000) >> slot;
}

BATON_INLINE void baton_timer_slot_unmark(struct baton_timer_marks *marks, unsigned slot)
{
    marks->bits &= ~(UINT32_C(0x80000000) >> slot);
}

BATON_INLINE bool baton_timer_slot_any(const struct baton_timer_marks *marks)
{
    return marks->bits != 0;
}

BATON_INLINE unsigned baton_timer_slot_first(const struct baton_timer_marks *marks)
{
    return (unsigned)__builtin_clz(marks->bits);
}

/* The deadline must not be before the cursor. */
BATON_INLINE unsigned baton_timer_slot_of(baton_ticks cursor, baton_ticks deadline)
{
    const baton_ticks differing = cursor ^ deadline;
    const uint32_t low = (uint32_t)differing;
    /* Arm's instruction counts 32 for zero, so the test costs nothing there. */
    const int zeros = low != 0 ? __builtin_clz(low) : 32;
    const bool far = ((uint32_t)(differing >> 32) | low >> BATON_TIMER_SPAN_BITS) != 0;
    return far ? (unsigned)BATON_TIMER_FAR_SLOT : 32U - (unsigned)zeros;
}

/* Whether the slot covers a single tick. */
BATON_INLINE bool baton_timer_slot_is_exact(unsigned slot)
{
    return slot <= 1;
}

/* The first tick that the slot covers. */
BATON_INLINE baton_ticks baton_timer_slot_start(baton_ticks cursor, unsigned slot)
{
    if (slot == 0) {
        return cursor;
    }
    return (cursor | ((UINT32_C(1) << (slot - 1)) - 1)) + 1;
}

/* Where the cursor goes when the slot's start has passed. It jumps over whole spans. */
BATON_INLINE baton_ticks baton_timer_slot_entry(unsigned slot, baton_ticks start, baton_ticks now)
{
    return slot == BATON_TIMER_FAR_SLOT ? now >> BATON_TIMER_SPAN_BITS << BATON_TIMER_SPAN_BITS : start;
}

#endif
