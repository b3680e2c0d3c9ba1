/* The timer wheel's shape on hosts: 11 levels of 64 slots, which span all 64 bits of time.
 *
 * A deadline is read as digits of 6 bits. Its level is the highest digit in which it differs from the
 * cursor, and its slot is that digit. Slots are numbered in the order in which they come due.
 * timer_slots_compact.h supplies the same names. */
#ifndef BATON_DETAIL_TIMER_SLOTS_WIDE_H
#define BATON_DETAIL_TIMER_SLOTS_WIDE_H

#include <baton/compiler.h>
#include <baton/time.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    BATON_TIMER_DIGIT_BITS = 6, /* one 64-bit word maps a level */
    BATON_TIMER_DIGITS = 1 << BATON_TIMER_DIGIT_BITS,
    BATON_TIMER_LEVELS = (64 + BATON_TIMER_DIGIT_BITS - 1) / BATON_TIMER_DIGIT_BITS,
    BATON_TIMER_SLOTS = BATON_TIMER_LEVELS * BATON_TIMER_DIGITS,
    BATON_TIMER_CURSOR_JUMPS = 0, /* whether entering a slot can pass a deadline */
};

/* Which slots may hold a timer. */
struct baton_timer_marks {
    uint64_t levels;
    uint64_t digits[BATON_TIMER_LEVELS];
    baton_ticks sorted_until; /* no timer due before this stands behind a later one in its list */
};

BATON_INLINE baton_ticks baton_timer_sorted_until(const struct baton_timer_marks *marks)
{
    return marks->sorted_until;
}

BATON_INLINE void baton_timer_set_sorted_until(struct baton_timer_marks *marks, baton_ticks time)
{
    marks->sorted_until = time;
}

BATON_INLINE void baton_timer_slot_mark(struct baton_timer_marks *marks, unsigned slot)
{
    marks->digits[slot / BATON_TIMER_DIGITS] |= UINT64_C(1) << (slot % BATON_TIMER_DIGITS);
    marks->levels |= UINT64_C(1) << (slot / BATON_TIMER_DIGITS);
}

BATON_INLINE void baton_timer_slot_unmark(struct baton_timer_marks *marks, unsigned slot)
{
    const unsigned level = slot / BATON_TIMER_DIGITS;
    const uint64_t digits = marks->digits[level] & ~(UINT64_C(1) << (slot % BATON_TIMER_DIGITS));
    marks->digits[level] = digits;
    marks->levels &= ~((uint64_t)(digits == 0) << level);
}

BATON_INLINE bool baton_timer_slot_any(const struct baton_timer_marks *marks)
{
    return marks->levels != 0;
}

BATON_INLINE unsigned baton_timer_slot_first(const struct baton_timer_marks *marks)
{
    const unsigned level = (unsigned)__builtin_ctzll(marks->levels);
    return level * BATON_TIMER_DIGITS + (unsigned)__builtin_ctzll(marks->digits[level]);
}

/* The deadline must not be before the cursor. */
BATON_INLINE unsigned baton_timer_slot_of(baton_ticks cursor, baton_ticks deadline)
{
    const unsigned highest_bit = 63U ^ (unsigned)__builtin_clzll((cursor ^ deadline) | 1U);
    const unsigned level = highest_bit / BATON_TIMER_DIGIT_BITS;
    const unsigned digit = (unsigned)(deadline >> (level * BATON_TIMER_DIGIT_BITS)) % BATON_TIMER_DIGITS;
    return level * BATON_TIMER_DIGITS + digit;
}

/* Whether the slot covers a single tick. */
BATON_INLINE bool baton_timer_slot_is_exact(unsigned slot)
{
    return slot < BATON_TIMER_DIGITS;
}

/* The first tick that the slot covers. */
BATON_INLINE baton_ticks baton_timer_slot_start(baton_ticks cursor, unsigned slot)
{
    const unsigned shift = slot / BATON_TIMER_DIGITS * BATON_TIMER_DIGIT_BITS;
    const baton_ticks higher_digits = (cursor >> shift) & ~(baton_ticks)(BATON_TIMER_DIGITS - 1);
    return (higher_digits | slot % BATON_TIMER_DIGITS) << shift;
}

/* Where the cursor goes when the slot's start has passed. */
BATON_INLINE baton_ticks baton_timer_slot_entry(unsigned slot, baton_ticks start, baton_ticks now)
{
    (void)slot;
    (void)now;
    return start;
}

#endif
