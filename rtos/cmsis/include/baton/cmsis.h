/*
 * The settings of the CMSIS-RTOS2 layer, and the memory that its objects take. Only an application that wants
 * to do without the layer's heap needs this header:
 *
 *     static struct baton_cmsis_mutex block;
 *     const osMutexAttr_t attributes = {.cb_mem = &block, .cb_size = sizeof block};
 *
 * The members are private.
 */
#ifndef BATON_CMSIS_H
#define BATON_CMSIS_H

#include <baton/board.h>
#include <baton/rtos/detail/channel_slots.h>
#include <baton/rtos/flags.h>
#include <baton/rtos/mutex.h>
#include <baton/rtos/pool.h>
#include <baton/rtos/semaphore.h>
#include <baton/rtos/task.h>
#include <baton/rtos/timer.h>
#include <cmsis_os2.h>

#if BATON_KERNEL_PRIORITIES < 56
#error \
    "CMSIS-RTOS2 has 56 priorities: define BATON_KERNEL_PRIORITIES=56 for every file, the kernel's included"
#endif

/* For all that the attributes do not supply. It may be 0. */
#ifndef BATON_CMSIS_HEAP_BYTES
#define BATON_CMSIS_HEAP_BYTES (BATON_BOARD_RAM_BYTES < 65536U ? BATON_BOARD_RAM_BYTES / 2U : 32768U)
#endif

#ifndef BATON_CMSIS_DEFAULT_STACK_BYTES
#define BATON_CMSIS_DEFAULT_STACK_BYTES 1024U
#endif

/* Threads of one priority take turns this long. 0: each runs until it waits or yields. */
#ifndef BATON_CMSIS_SLICE_TICKS
#define BATON_CMSIS_SLICE_TICKS 5U
#endif

#ifndef BATON_CMSIS_TIMER_PRIORITY
#define BATON_CMSIS_TIMER_PRIORITY osPriorityHigh
#endif

#ifndef BATON_CMSIS_TIMER_STACK_BYTES
#define BATON_CMSIS_TIMER_STACK_BYTES 512U
#endif

/* What a call takes from its thread's stack. Kernels that trap into a handler for each call take nothing. */
#ifdef __OPTIMIZE__
#define BATON_CMSIS_CALL_BYTES 320U
#else
#define BATON_CMSIS_CALL_BYTES 448U
#endif

/* The `stack_size` of a `stack_mem` on which the thread's own functions may use `bytes`. */
#define BATON_CMSIS_STACK_BYTES(bytes) \
    ((bytes) + BATON_CMSIS_CALL_BYTES + BATON_STACK_RESERVE_BYTES + 2U * BATON_PORT_STACK_ALIGN)

/* The `mq_size` of a message queue. */
#define BATON_CMSIS_QUEUE_BYTES(count, message_bytes)                                            \
    (BATON_ALIGNOF(struct baton_rt_channel_state) - 1U + sizeof(struct baton_rt_channel_state) + \
     BATON_RT_SLOTS_BYTES(message_bytes, count))

/* The `cb_size` of a pool, whose control block ends with a bit for each block. */
#define BATON_CMSIS_POOL_CB_BYTES(count) \
    (sizeof(struct baton_cmsis_pool) + BATON_POOL_WORDS(count) * sizeof(baton_atomic_u32))

/* An id points to one of these. */
struct baton_cmsis_object {
    uint32_t kind;
    const char *name;
    void *heap_storage; /* its stack, blocks or messages, if the heap supplied them */
    bool on_heap;
};

struct baton_cmsis_thread {
    struct baton_cmsis_object object;
    struct baton_task task;
    struct baton_rt_flags flags;
    osThreadFunc_t function;
    void *argument;
    uint32_t stack_bytes; /* as the application asked */
    bool joinable;
};

struct baton_cmsis_timer {
    struct baton_cmsis_object object;
    struct baton_rt_timer timer;
    struct baton_timer_link due; /* in the timer thread's list while `calls_owed` is above 0 */
    uint32_t calls_owed;
    osTimerFunc_t function;
    void *argument;
    bool periodic;
};

struct baton_cmsis_event_flags {
    struct baton_cmsis_object object;
    struct baton_rt_flags flags;
};

struct baton_cmsis_mutex {
    struct baton_cmsis_object object;
    struct baton_rt_mutex mutex;
    uint16_t extra_locks;
    bool recursive;
};

struct baton_cmsis_semaphore {
    struct baton_cmsis_object object;
    struct baton_rt_semaphore semaphore;
};

struct baton_cmsis_pool {
    struct baton_cmsis_object object;
    struct baton_rt_pool waiting;
    struct baton_pool_state state;
    struct baton_pool blocks;
};

struct baton_cmsis_queue {
    struct baton_cmsis_object object;
    struct baton_channel channel;
};

#endif
