/* The timer wheel's data and the moves that keep it sorted. <baton/timer_wheel.h> has the contract.
 *
 * A timer sits in the slot of its deadline. The cursor never reaches the start of a wider slot in use
 * without opening it, so the other slots stay right as the cursor moves. */
#ifndef BATON_DETAIL_TIMER_LISTS_H
#define BATON_DETAIL_TIMER_LISTS_H

#include <baton/compiler.h>
#include <baton/time.h>
#include <stddef.h>

#ifndef BATON_TIMER_WHEEL_COMPACT
#if defined(__unix__) || defined(__APPLE__) || defined(_WIN32)
#define BATON_TIMER_WHEEL_COMPACT 0
#else
#define BATON_TIMER_WHEEL_COMPACT 1
#endif
#endif

#if BATON_TIMER_WHEEL_COMPACT
#include <baton/detail/timer_slots_compact.h>
#else
#include <baton/detail/timer_slots_wide.h>
#endif

/* A place in a circular list. The lists' heads are in the wheel, so a timer leaves without its help. */
struct baton_timer_link {
    struct baton_timer_link *next;
    struct baton_timer_link *prev; /* NULL: an idle timer, or an unmarked slot */
};

struct baton_timer {
    struct baton_timer_link link;
    baton_ticks deadline;
};

struct baton_timer_wheel {
    /* One list a slot. They come first, so that a list's address is one shift and add. */
    struct baton_timer_link lists[BATON_TIMER_SLOTS];
    struct baton_timer_link cascading; /* the timers of an opened slot that have yet to move down */
    struct baton_timer_marks marks;    /* a cancel leaves the mark, and expiry clears it */
    baton_ticks cursor;                /* no slot starts before it */
    baton_ticks now;                   /* never before the cursor */
};

BATON_INLINE struct baton_timer *baton_timer_of(struct baton_timer_link *link)
{
    return (struct baton_timer *)(void *)link;
}

BATON_INLINE void baton_timer_link_between(struct baton_timer_link *link, struct baton_timer_link *prev,
                                           struct baton_timer_link *next)
{
    link->next = next;
    link->prev = prev;
    prev->next = link;
    next->prev = link;
}

BATON_INLINE void baton_timer_unlink(const struct baton_timer_link *link)
{
    struct baton_timer_link *const next = link->next;
    struct baton_timer_link *const prev = link->prev;
    prev->next = next;
    next->prev = prev;
}

/* The list for a deadline. Setting a list up on first use is what makes an all-zero wheel ready. */
BATON_INLINE struct baton_timer_link *baton_timer_list_for(struct baton_timer_wheel *wheel,
                                                           baton_ticks deadline)
{
    const unsigned slot = baton_timer_slot_of(wheel->cursor, deadline);
    struct baton_timer_link *list = &wheel->lists[slot];
    __asm__("" : "+r"(list)); /* or GCC works the address out anew for each use */
    if (list->prev == NULL) {
        baton_timer_slot_mark(&wheel->marks, slot);
        list->next = list;
        list->prev = list;
    }
    return list;
}

BATON_INLINE void baton_timer_list_retire(struct baton_timer_wheel *wheel, unsigned slot)
{
    baton_timer_slot_unmark(&wheel->marks, slot);
    wheel->lists[slot].prev = NULL;
}

/* Finds the first slot that holds a timer, and retires the empty ones before it. */
BATON_INLINE bool baton_timer_first_in_use(struct baton_timer_wheel *wheel, unsigned *slot)
{
    while (baton_timer_slot_any(&wheel->marks)) {
        *slot = baton_timer_slot_first(&wheel->marks);
        if (BATON_LIKELY(wheel->lists[*slot].next != &wheel->lists[*slot])) {
            return true;
        }
        baton_timer_list_retire(wheel, *slot);
    }
    return false;
}

/* For a slot in use whose start has passed: returns the timer that fires, or starts a cascade. */
BATON_INLINE struct baton_timer *baton_timer_slot_open(struct baton_timer_wheel *wheel, unsigned slot,
                                                       baton_ticks start)
{
    struct baton_timer_link *const list = &wheel->lists[slot];
    struct baton_timer *const first = baton_timer_of(list->next);
    if (baton_timer_slot_is_exact(slot) || (list->next == list->prev && first->deadline <= wheel->now)) {
        baton_timer_unlink(&first->link);
        first->link.prev = NULL;
        if (list->next == list) {
            baton_timer_list_retire(wheel, slot);
        }
        return first;
    }
    baton_timer_link_between(&wheel->cascading, list->prev, list->next);
    baton_timer_list_retire(wheel, slot);
    wheel->cursor = baton_timer_slot_entry(slot, start, wheel->now);
    return NULL;
}

BATON_INLINE bool baton_timer_is_cascading(const struct baton_timer_wheel *wheel)
{
    return wheel->cascading.prev != NULL;
}

BATON_INLINE bool baton_timer_has_more_to_move(const struct baton_timer_wheel *wheel)
{
    return baton_timer_is_cascading(wheel) && wheel->cascading.next != &wheel->cascading;
}

/* Moves one timer down. It goes from the back of its list to the front of the next, which keeps equal
 * deadlines in order even if more are added before the cascade ends. */
BATON_INLINE void baton_timer_cascade_one(struct baton_timer_wheel *wheel)
{
    struct baton_timer_link *const last = wheel->cascading.prev;
    if (last == &wheel->cascading) {
        wheel->cascading.prev = NULL;
        return;
    }
    baton_timer_unlink(last);
    const baton_ticks deadline = baton_timer_of(last)->deadline;
    const bool jumped_over = BATON_TIMER_CURSOR_JUMPS && deadline < wheel->cursor;
    struct baton_timer_link *const list = baton_timer_list_for(wheel, jumped_over ? wheel->cursor : deadline);
    baton_timer_link_between(last, list, list->next);
}

/* The first of the earliest timers in a list that is not empty, and the time up to which the list is sorted.
 */
static inline struct baton_timer *baton_timer_list_earliest(const struct baton_timer_link *list,
                                                            baton_ticks *sorted_until)
{
    struct baton_timer *earliest = baton_timer_of(list->next);
    baton_ticks latest = 0;
    baton_ticks first_misplaced = UINT64_MAX;
    for (struct baton_timer_link *link = list->next; link != list; link = link->next) {
        const baton_ticks deadline = baton_timer_of(link)->deadline;
        if (deadline >= latest) {
            latest = deadline;
        } else if (deadline < first_misplaced) {
            first_misplaced = deadline;
            earliest = deadline < earliest->deadline ? baton_timer_of(link) : earliest;
        }
    }
    *sorted_until = first_misplaced < latest ? first_misplaced : latest;
    return earliest;
}

/* Reads a slot's timers, and leaves what it learns for the next query. */
static inline struct baton_timer *baton_timer_search_earliest(struct baton_timer_wheel *wheel)
{
    baton_ticks sorted_until = 0;
    struct baton_timer *const moving = baton_timer_has_more_to_move(wheel)
                                           ? baton_timer_list_earliest(&wheel->cascading, &sorted_until)
                                           : NULL;
    unsigned slot = 0;
    if (!baton_timer_first_in_use(wheel, &slot)) {
        return moving;
    }
    struct baton_timer_link *const list = &wheel->lists[slot];
    struct baton_timer *const earliest = baton_timer_list_earliest(list, &sorted_until);
    if (moving != NULL) {
        return earliest->deadline < moving->deadline ? earliest : moving;
    }
    /* A shape whose cursor jumps fires the timers that it jumped over as they stand. */
    if (!BATON_TIMER_CURSOR_JUMPS) {
        baton_timer_unlink(&earliest->link);
        baton_timer_link_between(&earliest->link, list, list->next);
        baton_timer_set_sorted_until(&wheel->marks, sorted_until);
    }
    return earliest;
}

#endif
