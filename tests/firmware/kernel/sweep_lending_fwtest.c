/*
 * Lands an interrupt on every instruction of a call or a lock that lends a priority to one other task, where
 * the two change places directly, and of a large call to a better server. Afterwards a call that succeeded
 * has its whole reply, every priority is what the waiters make it, and everyone can go on.
 */
#include "sweep.h"

enum { OWNER, CALLER, MEDDLER, LARGE_WORDS = 10 };

static struct baton_rt_service service;
static struct baton_rt_mutex mutex;

static const struct scene {
    const char *name;
    size_t words; /* of each message; 0 for the mutex */
    unsigned owner_priority;
    bool replies_apart;
} scenes[] =
    {
        {"lending_call", 1, LOW, false},
        {"lending_call_with_separate_reply", 1, LOW, true},
        {"large_lending_call", LARGE_WORDS, LOW, false},
        {"large_call", LARGE_WORDS, HIGHER, false},
        {"lending_lock", 0, LOW, false},
},
  *scene;

static uint32_t serial;
static uint32_t finished_calls;

static void serve(void *unused)
{
    uint32_t message[LARGE_WORDS];
    const size_t bytes = scene->words * sizeof message[0];
    (void)unused;
    for (baton_status status = BATON_TIMEOUT;;) {
        if (status != BATON_OK) {
            status = baton_rt_service_accept(&service, message, bytes, BATON_FOREVER);
            continue;
        }
        for (size_t index = scene->words; index-- > 0;) {
            BATON_CHECK(message[index] == message[0]);
            message[index] = ~message[index];
        }
        if (scene->replies_apart) {
            (void)baton_rt_service_reply(&service, message, bytes, true);
            status = BATON_TIMEOUT;
        } else {
            status = baton_rt_service_reply_and_accept(&service, message, bytes, true, message, bytes,
                                                       baton_now() + 1);
        }
    }
}

static void call(baton_deadline deadline)
{
    uint32_t request[LARGE_WORDS];
    uint32_t reply[LARGE_WORDS] = {0};
    serial++;
    for (size_t index = 0; index < scene->words; index++) {
        request[index] = serial;
    }
    const baton_status status =
        baton_rt_service_call(&service, request, scene->words * sizeof serial, true, reply, deadline);
    BATON_CHECK(status == BATON_OK || (status == BATON_TIMEOUT && baton_now() >= deadline));
    for (size_t index = 0; index < scene->words && status == BATON_OK; index++) {
        BATON_CHECK(reply[index] == ~serial);
    }
}

/* The cue is the number of ticks to allow. Twice, so that the second call meets what the first left. */
static void call_or_lock(void *unused)
{
    (void)unused;
    for (uint32_t ticks = 0; baton_task_await(&ticks, BATON_FOREVER) == BATON_OK; finished_calls++) {
        if (scene->words != 0) {
            call(baton_now() + ticks);
            call(BATON_FOREVER);
        } else if (baton_rt_mutex_lock(&mutex, baton_now() + ticks) != BATON_TIMEOUT) {
            baton_rt_mutex_unlock(&mutex);
        }
    }
}

static void hold_while_the_caller_locks(void *unused)
{
    (void)unused;
    for (uint32_t ticks = 0; baton_task_await(&ticks, BATON_FOREVER) == BATON_OK;) {
        BATON_CHECK(baton_rt_mutex_lock(&mutex, BATON_FOREVER) != BATON_TIMEOUT);
        baton_task_notify(&workers[CALLER], ticks);
        baton_rt_mutex_unlock(&mutex);
    }
}

/* It runs in mid-scene, when a handler has woken it. */
static void meddle(void *unused)
{
    (void)unused;
    for (uint32_t deletes = 0; baton_task_await(&deletes, BATON_FOREVER) == BATON_OK;) {
        const struct baton_task_info caller = baton_task_inspect(&workers[CALLER]);
        BATON_CHECK_EQ(workers[OWNER].priority,
                       caller.waits_for == &workers[OWNER] && caller.priority < scene->owner_priority
                           ? caller.priority
                           : scene->owner_priority);
        check_kernel_lists();
        baton_task_delete(&workers[CALLER]);
        start(CALLER, call_or_lock, HIGH);
    }
}

static void tick(void)
{
    call_from(FROM_INTERRUPT, baton_tick_handler);
}

static void demote_caller(void)
{
    baton_task_set_priority(&workers[CALLER], LOWER);
}

static void suspend_owner(void)
{
    baton_task_suspend(&workers[OWNER]);
}

static void delete_caller(void)
{
    baton_task_notify(&workers[MEDDLER], 1);
}

static void nothing(void)
{
}

static void act(void)
{
    baton_task_notify(&workers[scene->words != 0 ? CALLER : OWNER], 1);
}

static void verify(void)
{
    baton_task_resume(&workers[OWNER]);
    baton_task_set_priority(&workers[CALLER], HIGH);
    const uint32_t before = finished_calls;
    act();
    BATON_CHECK_EQ(finished_calls, before + 1);
    BATON_CHECK(workers[CALLER].awaiting_notification.first != NULL && mutex.lender.owner == NULL);
    BATON_CHECK(workers[OWNER].priority == scene->owner_priority && workers[CALLER].priority == HIGH);
}

void run_tests(void)
{
    static action *const handlers[] = {tick, demote_caller, suspend_owner, delete_caller};
    if (!prepare_to_sweep()) {
        return;
    }
    start(CALLER, call_or_lock, HIGH);
    start(MEDDLER, meddle, HIGHEST);
    for (scene = scenes; scene != scenes + sizeof scenes / sizeof scenes[0]; scene++) {
        baton_test_begin(scene->name);
        start(OWNER, scene->words != 0 ? serve : hold_while_the_caller_locks, scene->owner_priority);
        for (size_t index = 0; index < sizeof handlers / sizeof handlers[0]; index++) {
            sweep(nothing, act, handlers[index], verify);
        }
        baton_task_delete(&workers[OWNER]);
        baton_test_pass();
    }
}
