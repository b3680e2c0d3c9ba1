/*
 * <baton/wait.h> on any CMSIS-RTOS2 kernel, for Cortex-M. A thread sleeps on one of its thread flags, with a
 * record on its own stack, so nothing is allocated. It must not be terminated while it sleeps here.
 * Any handler that may call osThreadFlagsSet may wake, and the highest priority wakes first.
 *
 * A kernel may queue each flag that a handler sets, in a queue of fixed size. So between two turns of a
 * thread only a few are set, and the threads that they wake set the rest. One of those outranks every sleeper
 * left.
 */
#include "one_core.h"

#include <cmsis_os2.h>

/* The one thread flag that the application leaves to baton. Some kernels have no more than 24. */
#ifndef BATON_CMSIS_THREAD_FLAG
#define BATON_CMSIS_THREAD_FLAG (UINT32_C(1) << 23)
#endif

/* With the one more that may follow, about half of RTX5's default queue of 16. */
#ifndef BATON_CMSIS_FLAGS_AT_ONCE
#define BATON_CMSIS_FLAGS_AT_ONCE 8U
#endif

/* A sleeper reads the clock well within each lap of the kernel's counter. */
#define LONGEST_SLEEP_TICKS (UINT32_C(1) << 30)

struct sleeper {
    struct sleeper *next;
    const baton_atomic_u32 *word;
    osThreadId_t thread;
    osPriority_t priority;
    bool due; /* it has been woken, but its flag is yet to be set */
};

static struct sleeper *first_sleeper;
static bool some_are_due;
static baton_ticks last_reading;

/* The flags set since a thread last ran here with interrupts unmasked, and the best priority among them. */
static uint32_t queued_flags;
static osPriority_t best_flagged;

/* An unprivileged thread's attempt to mask interrupts is silently ignored. RTX5 makes such threads by
 * default. */
static baton_critical_state enter_or_refuse(void)
{
    const baton_critical_state saved = baton_critical_enter();
    if (can_be_woken()) {
        baton_fatal("an unprivileged thread used a channel: in RTX5, set OS_PRIVILEGE_MODE to 1");
    }
    return saved;
}

/* A whole lap with no call and no timed sleeper is not counted. The clock still never goes back. */
baton_ticks baton_now(void)
{
    const baton_critical_state saved = enter_or_refuse();
    last_reading += (uint32_t)(osKernelGetTickCount() - (uint32_t)last_reading);
    const baton_ticks now = last_reading;
    baton_critical_exit(saved);
    return now;
}

static bool enlist_if_unchanged(struct sleeper *self, uint32_t expected)
{
    const baton_critical_state saved = enter_or_refuse();
    /* Relaxed: a waker changes the word before it enters the critical section. */
    const bool unchanged = baton_load(self->word, BATON_RELAXED) == expected;
    if (unchanged) {
        queued_flags = 0;
        struct sleeper **link = &first_sleeper;
        while (*link != NULL && (*link)->priority >= self->priority) {
            link = &(*link)->next;
        }
        self->next = *link;
        *link = self;
    }
    baton_critical_exit(saved);
    return unchanged;
}

/* False if a waker has already taken the record off, and so has set the flag. */
static bool withdraw(const struct sleeper *self)
{
    const baton_critical_state saved = enter_or_refuse();
    struct sleeper **link = &first_sleeper;
    while (*link != NULL && *link != self) {
        link = &(*link)->next;
    }
    queued_flags = 0;
    const bool listed = *link != NULL;
    if (listed) {
        *link = self->next;
    }
    baton_critical_exit(saved);
    return listed;
}

/*
 * The flag is set inside the critical section: a waker that was preempted after unlinking would hold the
 * sleeper up, or flag a thread that has ended.
 */
BATON_INLINE void flag_locked(struct sleeper **link)
{
    const struct sleeper *const sleeper = *link;
    *link = sleeper->next;
    if (queued_flags++ == 0 || sleeper->priority > best_flagged) {
        best_flagged = sleeper->priority;
    }
    (void)osThreadFlagsSet(sleeper->thread, BATON_CMSIS_THREAD_FLAG);
}

/* Wakes the first sleeper on the word, or with NULL the first that is due. True if it set that one's flag. */
BATON_INLINE bool wake_first(const baton_atomic_u32 *word)
{
    const bool in_a_thread = can_be_woken();
    const baton_critical_state saved = enter_or_refuse();
    if (in_a_thread) {
        queued_flags = 0;
    }
    struct sleeper **link = &first_sleeper;
    while (*link != NULL && (word == NULL ? !(*link)->due : (*link)->word != word || (*link)->due)) {
        link = &(*link)->next;
    }
    const bool flags = *link != NULL && queued_flags < BATON_CMSIS_FLAGS_AT_ONCE;
    if (flags) {
        flag_locked(link);
    } else if (*link != NULL) {
        (*link)->due = true;
        some_are_due = true;
        if (first_sleeper->priority > best_flagged) {
            flag_locked(&first_sleeper);
        }
    } else if (word == NULL) {
        some_are_due = false;
    }
    baton_critical_exit(saved);
    return flags;
}

/* A critical section comes before each look at the flag, so the compiler reads it afresh. */
static BATON_NOINLINE void wake_those_due(void)
{
    while (some_are_due && wake_first(NULL)) {
    }
}

baton_status baton_sleep_while(const baton_atomic_u32 *word, uint32_t expected, baton_deadline deadline)
{
    insist_that_caller_may_sleep();
    if (osKernelGetState() != osKernelRunning) {
        baton_fatal("a call would wait while the kernel is not running: use BATON_NO_WAIT there");
    }
    if (deadline != BATON_FOREVER && osKernelGetTickFreq() != BATON_TICK_HZ) {
        baton_fatal("BATON_TICK_HZ is not the kernel's tick frequency: define it for every file");
    }
    const uint32_t ticks =
        deadline == BATON_FOREVER ? osWaitForever : ticks_to_sleep(deadline, LONGEST_SLEEP_TICKS);
    if (ticks == 0) {
        return baton_load(word, BATON_RELAXED) == expected ? BATON_TIMEOUT : BATON_OK;
    }
    struct sleeper self = {.word = word, .thread = osThreadGetId()};
    self.priority = osThreadGetPriority(self.thread);
    if (enlist_if_unchanged(&self, expected)) {
        const uint32_t flags = osThreadFlagsWait(BATON_CMSIS_THREAD_FLAG, osFlagsWaitAny, ticks);
        if (!withdraw(&self) && (flags & osFlagsError) != 0) {
            (void)osThreadFlagsClear(BATON_CMSIS_THREAD_FLAG);
        }
        if (some_are_due) {
            wake_those_due();
        }
    }
    /* If time ran out, the caller's next sleep reports it. */
    return BATON_OK;
}

void baton_wake_one(const baton_atomic_u32 *word)
{
    (void)wake_first(word);
    /* That passed over any sleeper that is due, whose waker may stay preempted for long. */
    if (some_are_due) {
        wake_those_due();
    }
}

/* Only those asleep now: one that outranks us and goes back to sleep would keep us here for ever. */
void baton_wake_all(const baton_atomic_u32 *word)
{
    const baton_critical_state saved = enter_or_refuse();
    for (struct sleeper *sleeper = first_sleeper; sleeper != NULL; sleeper = sleeper->next) {
        if (sleeper->word == word) {
            sleeper->due = true;
            some_are_due = true;
        }
    }
    baton_critical_exit(saved);
    wake_those_due();
}

void baton_yield(void)
{
    (void)osThreadYield();
}
