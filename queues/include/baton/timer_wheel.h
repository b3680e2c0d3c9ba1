/* A hierarchical timer wheel (Varghese and Lauck): intrusive, freestanding, with 64-bit time in any unit.
 *
 * Calls      No two calls on one wheel may overlap: use one thread, a lock or masked interrupts. Any call
 *            may come between two steps of expiry, so a callback may add, cancel or re-arm any timer.
 * Time       The wheel reads no clock. Its time is the latest `now` that expiry was given, and a deadline
 *            before that time counts as that time. Every 64-bit value is a valid deadline.
 * Order      A timer never fires before its deadline. Timers fire by deadline, and equal ones in the order
 *            in which they were added or re-armed. The compact shape has one exception: if expiry is
 *            not called for over 2^BATON_TIMER_SPAN_BITS ticks, the timers of the spans that went by fire
 *            in the order of adding.
 * Cost       Add, cancel, re-arm and one step of expiry take constant time. Before it fires, a timer moves
 *            down at most once a level. Empty stretches of time cost nothing.
 * Memory     A timer is two pointers and a deadline. A wheel is 11 KiB on a host and 288 bytes on a
 *            microcontroller. All-zero wheels and timers are ready. Neither may move while in use.
 *
 * BATON_TIMER_WHEEL_COMPACT, 0 or 1, overrides the choice of shape; a whole program must agree on it. */
#ifndef BATON_TIMER_WHEEL_H
#define BATON_TIMER_WHEEL_H

#include <baton/compiler.h>
#include <baton/detail/timer_lists.h>
#include <baton/time.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

BATON_BEGIN_C

/* struct baton_timer        Embed it in your object, and get the object back with BATON_CONTAINER_OF. You may
 *                           read its `deadline`, which keeps its value after it fires or is cancelled.
 * struct baton_timer_wheel  You may read its time, `now`. */

enum baton_timer_step {
    BATON_TIMER_IDLE,    /* nothing more is due */
    BATON_TIMER_WORKING, /* call again */
    BATON_TIMER_FIRED,   /* one timer was handed out; call again */
};

typedef void baton_timer_handler(struct baton_timer *timer, void *context);

/* True from add until the timer is cancelled or fires. */
BATON_INLINE bool baton_timer_pending(const struct baton_timer *timer)
{
    return timer->link.prev != NULL;
}

/* baton_timer_add for a caller who knows that the deadline is not before the wheel's time. */
BATON_INLINE void baton_timer_add_ahead(struct baton_timer_wheel *wheel, struct baton_timer *timer,
                                        baton_ticks deadline)
{
    timer->deadline = deadline;
    if (BATON_UNLIKELY(deadline < baton_timer_sorted_until(&wheel->marks))) {
        baton_timer_set_sorted_until(&wheel->marks, deadline);
    }
    struct baton_timer_link *const list = baton_timer_list_for(wheel, deadline);
    baton_timer_link_between(&timer->link, list->prev, list);
}

/* The timer must not be pending: if it may be, use baton_timer_rearm. */
BATON_INLINE void baton_timer_add(struct baton_timer_wheel *wheel, struct baton_timer *timer,
                                  baton_ticks deadline)
{
    baton_timer_add_ahead(wheel, timer, deadline < wheel->now ? wheel->now : deadline);
}

/* True if the timer was pending; it will then not fire, and may be freed. */
BATON_INLINE bool baton_timer_cancel(struct baton_timer *timer)
{
    if (!baton_timer_pending(timer)) {
        return false;
    }
    baton_timer_unlink(&timer->link);
    timer->link.prev = NULL;
    return true;
}

/* Gives a new deadline to a timer that is idle or pending. */
BATON_INLINE void baton_timer_rearm(struct baton_timer_wheel *wheel, struct baton_timer *timer,
                                    baton_ticks deadline)
{
    if (baton_timer_pending(timer)) {
        baton_timer_unlink(&timer->link);
    }
    baton_timer_add(wheel, timer, deadline);
}

/* Moves *due on by whole periods, at least one, until it is after `now`, so that the series never drifts.
 * Returns how many periods it passed over. It saturates at the last tick. A period of 0 counts as 1. */
static inline uint64_t baton_period_advance(baton_ticks *due, baton_ticks period, baton_ticks now)
{
    const baton_ticks step = period == 0 ? 1 : period;
    const baton_ticks late = now > *due ? now - *due : 0;
    const uint64_t missed = late < step ? 0 : late / step;
    const baton_ticks latest = *due + missed * step;
    *due = step > UINT64_MAX - latest ? UINT64_MAX : latest + step;
    return missed;
}

/* Re-arms a timer that has fired, for the next multiple of `period` after its deadline that is still
 * ahead. Missed periods are not made up; their number is returned. */
static inline uint64_t baton_timer_repeat(struct baton_timer_wheel *wheel, struct baton_timer *timer,
                                          baton_ticks period)
{
    baton_ticks due = timer->deadline;
    const uint64_t missed = baton_period_advance(&due, period, wheel->now);
    baton_timer_rearm(wheel, timer, due);
    return missed;
}

/* One bounded step of expiry, with no loop in it: it moves or fires at most one timer. On
 * BATON_TIMER_FIRED, *fired is that timer, now idle. A `now` before the wheel's time counts as that time. */
BATON_INLINE enum baton_timer_step baton_timer_wheel_step(struct baton_timer_wheel *wheel, baton_ticks now,
                                                          struct baton_timer **fired)
{
    if (now > wheel->now) {
        wheel->now = now;
    }
    if (baton_timer_is_cascading(wheel)) {
        baton_timer_cascade_one(wheel);
        return BATON_TIMER_WORKING;
    }
    if (baton_timer_slot_any(&wheel->marks)) {
        const unsigned slot = baton_timer_slot_first(&wheel->marks);
        struct baton_timer_link *const list = &wheel->lists[slot];
        if (list->next == list) {
            baton_timer_list_retire(wheel, slot);
            return BATON_TIMER_WORKING;
        }
        const baton_ticks start = baton_timer_slot_start(wheel->cursor, slot);
        if (start <= wheel->now) {
            *fired = baton_timer_slot_open(wheel, slot, start);
            return *fired != NULL ? BATON_TIMER_FIRED : BATON_TIMER_WORKING;
        }
    }
    wheel->cursor = wheel->now;
    return BATON_TIMER_IDLE;
}

/* Calls `handler` for each timer that is due at `now`, in at most `max_steps` steps (SIZE_MAX: no limit).
 * Returns true if nothing more is due. A timer that a handler adds for `now` or earlier fires in the same
 * call, after those that were already due. */
BATON_INLINE bool baton_timer_wheel_expire(struct baton_timer_wheel *wheel, baton_ticks now, size_t max_steps,
                                           baton_timer_handler *handler, void *context)
{
    for (size_t steps = 0; steps < max_steps; steps++) {
        struct baton_timer *fired = NULL;
        const enum baton_timer_step step = baton_timer_wheel_step(wheel, now, &fired);
        if (step == BATON_TIMER_IDLE) {
            return true;
        }
        if (step == BATON_TIMER_FIRED) {
            handler(fired, context);
        }
    }
    return false;
}

/* When to call expiry next: never after the earliest deadline, and UINT64_MAX if no timer is pending.
 * It is that deadline if the timer has a slot to itself; otherwise it is when their slot must move down.
 * Straight after expiry went idle it has no loop to run and is after the wheel's time; later it also
 * clears the slots that cancels have emptied. */
BATON_INLINE baton_ticks baton_timer_wheel_next(struct baton_timer_wheel *wheel)
{
    if (baton_timer_has_more_to_move(wheel)) {
        return wheel->cursor;
    }
    unsigned slot = 0;
    if (!baton_timer_first_in_use(wheel, &slot)) {
        return UINT64_MAX;
    }
    const struct baton_timer_link *const list = &wheel->lists[slot];
    return list->next == list->prev ? baton_timer_of(list->next)->deadline
                                    : baton_timer_slot_start(wheel->cursor, slot);
}

/* A pending timer with the earliest deadline, or NULL. It may read every timer of the first slot in use. The
 * compact shape always does; the wide one only during expiry or when the answer has changed, and it takes
 * amortised constant time for timers that were added in the order of their deadlines. To decide how long to
 * sleep, baton_timer_wheel_next will do. */
BATON_INLINE struct baton_timer *baton_timer_wheel_earliest(struct baton_timer_wheel *wheel)
{
    unsigned slot = 0;
    if (BATON_LIKELY(!baton_timer_is_cascading(wheel) && baton_timer_first_in_use(wheel, &slot))) {
        struct baton_timer *const front = baton_timer_of(wheel->lists[slot].next);
        if (BATON_LIKELY(front->deadline <= baton_timer_sorted_until(&wheel->marks))) {
            return front;
        }
    }
    return baton_timer_search_earliest(wheel);
}

BATON_END_C

#endif
