/*
 * The kernel's data. The critical section guards all of it, which is also what orders every access to it.
 *
 * A task is in at most one circular list, through `next` and `prev`: the ready list of its level, or the wait
 * queue of an object. In none, it points to itself. So the usual move, from being alone in one list to being
 * alone in another, writes no link.
 */
#ifndef BATON_RTOS_DETAIL_STATE_H
#define BATON_RTOS_DETAIL_STATE_H

#include <baton/atomic.h>
#include <baton/rtos/port.h>
#include <baton/status.h>
#include <baton/time.h>
#include <baton/timer_wheel.h>

BATON_BEGIN_C

/* A priority, or one of the two values beyond them. */
typedef uint16_t baton_level;
#define BATON_IDLE_LEVEL BATON_KERNEL_PRIORITIES
#define BATON_NO_LEVEL UINT16_MAX

/* With 32 priorities the idle task needs no bit, because an empty word has 32 leading zeros. */
#define BATON_READY_WORDS (BATON_KERNEL_PRIORITIES <= 32 ? 1 : BATON_KERNEL_PRIORITIES / 32 + 1)

struct baton_link;
struct baton_task;

/* Highest priority first, and in order of arrival among equals. */
struct baton_wait_queue {
    struct baton_task *first;
};

/* The waiting side of an object that can be closed, and chosen in a select. */
struct baton_rt_gate {
    struct baton_wait_queue waiters;
    uint32_t lanes; /* the selects to wake at its next change */
};

/* An object whose waiters lend their priority to its owner: a mutex or a service. */
struct baton_lender {
    struct baton_wait_queue waiters;
    struct baton_task *owner;
    struct baton_lender *next_owned;
    /* What the owner's end does to it; NULL for a mutex. */
    void (*abandon_locked)(struct baton_lender *, baton_critical_state saved);
};

/* A kernel call's unfinished business, to be undone if its task is deleted. */
struct baton_undo {
    void (*run_locked)(struct baton_undo *, struct baton_task *, baton_critical_state saved);
};

/* An entry of the timer wheel: a software timer, or with no handler, a task's timeout. */
struct baton_alarm {
    struct baton_timer timer;
    void (*expire_locked)(struct baton_alarm *, baton_critical_state saved);
};

enum baton_wait_kind {
    BATON_WAITS_UNKNOWN, /* not waiting, or BATON_KERNEL_WAIT_KINDS is off */
    BATON_WAITS_TIME,
    BATON_WAITS_NOTIFICATION,
    BATON_WAITS_TASK,
    BATON_WAITS_TO_SEND,
    BATON_WAITS_TO_RECEIVE,
    BATON_WAITS_SEMAPHORE,
    BATON_WAITS_MUTEX,
    BATON_WAITS_FLAGS,
    BATON_WAITS_BLOCK,
    BATON_WAITS_REPLY,
    BATON_WAITS_REQUEST,
    BATON_WAITS_WORD, /* in baton_sleep_while, as under a select or a stream */
};

/* Small members come first, where the shortest instructions reach them. */
struct baton_task {
    void *context;
    struct baton_task *prev;
    uintptr_t bar; /* see `rank`; just before `next`, so that a yield loads both at once */
    struct baton_task *next;
    struct baton_wait_queue *waits_on; /* NULL unless it is pending or delayed */
    uint32_t outcome;                  /* the baton_status of its last wait */
    union {
        void *wait_data;   /* the buffer or request that its waker fills in */
        uint32_t woken_by; /* or the notification that ended its wait */
    };
    bool alive;
    bool suspended;
    bool shielded;         /* it has started to run, so its ceiling applies until it waits or yields */
    bool unsettled;        /* it is in the kernel's list of that name */
    uint16_t transfer;     /* how it sends, while it waits to */
    baton_level priority;  /* what it has inherited included */
    baton_level threshold; /* or BATON_NO_LEVEL */
    baton_level ceiling;   /* the threshold, or 0 while it cannot be preempted at all */
    baton_level base_priority;
    /* Derived by baton_rt_refresh_locked. */
    baton_level level; /* its ready list: the priority, or when shielded the ceiling if that is higher */
    uint32_t level_bit;
    /* A woken task takes the inline path if its rank is below the chosen task's bar. Both are the address of
     * the ready list, unless something about the task needs the general path. */
    uintptr_t rank;
    uint32_t notifications;
    struct baton_wait_queue awaiting_notification; /* only ever holds this task */
    struct baton_wait_queue asleep;                /* likewise */
    struct baton_wait_queue joiners;
    struct baton_lender *owned; /* most recent first */
    struct baton_lender *lends_to;
    struct baton_undo *undo;
    struct baton_link *link; /* the stream that `undo` is about, if any */
    struct baton_task *next_unsettled;
    struct baton_task *next_alive;
    const char *name;
    unsigned char *stack_limit;
    unsigned char *stack_top;
    uint8_t wait_kind;
    uint8_t scheduler_locks;
    uint16_t slice_ticks;
    uint16_t slice_used_ticks;
    bool suspends_at_unlock;
    bool is_cmsis_thread; /* so it lies inside a struct baton_cmsis_thread */
    struct baton_alarm timeout;
#if BATON_KERNEL_CPU_TIME
    uint64_t cpu_counts;
#endif
};

struct baton_kernel_state {
    struct baton_task *running;             /* whose registers the processor holds; NULL before the start */
    struct baton_task *chosen;              /* who runs once no handler does and nothing is masked */
    uint32_t ready_bits[BATON_READY_WORDS]; /* level 0 is the top bit of word 0 */
    uint32_t ready_words;                   /* which of several words are not empty */
    uint32_t holds;                         /* see baton_rt_hold_locked */
    bool cooperative;
    struct baton_task *unsettled; /* tasks whose priority may be out of date */
    struct baton_task *alive;
    baton_ticks now;
};

extern struct baton_kernel_state baton_kernel;
extern struct baton_task baton_idle_task;

struct baton_ready_lists {
    struct baton_task *none; /* stays NULL: as a bar, its address is below every rank and leads to no task */
    struct baton_task *first[BATON_IDLE_LEVEL + 1]; /* meaningful only where the level's bit is set */
};

extern struct baton_ready_lists baton_rt_lists;
#define BATON_RT_BARRED ((uintptr_t)&baton_rt_lists.none)
#define baton_rt_ready (baton_rt_lists.first)

BATON_END_C

#endif
