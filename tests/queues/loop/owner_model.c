/* What hangs on the loop: owners, slots, timers, blocking calls and coalescing, each against its hardest
 * race. */
#include "model_system.h"

#include <baton/loop_call.h>
#include <baton/loop_coalesce.h>
#include <baton/loop_slots.h>
#include <baton/loop_timer.h>

BATON_SIGNAL_DEFINE(number_signal, uint32_t)

/* Plain fields, freed straight after close: any later or concurrent use is reported. */
struct object {
    uint32_t ran;
    uint32_t cleaned;
    struct baton_loop_timer timer;
};

static struct baton_owner *owner;
static struct object *object;
static struct number_signal numbers;
static struct baton_coalescer coalescer;
static uint32_t accepted;
static uint32_t cleaned;

static void set_up(void)
{
    create_loop(16);
}

static void touch(void *arg)
{
    ((struct object *)arg)->ran++;
}

static void clean(void *arg)
{
    ((struct object *)arg)->cleaned++;
}

static void touch_slot(void *arg, const uint32_t *number)
{
    MODEL_REQUIRE(*number == 7);
    touch(arg);
}

static void set_up_owner(void)
{
    set_up();
    owner = baton_owner_retain(baton_owner_open(loop));
    object = calloc(1, sizeof *object);
    accepted = 0;
}

static void post_owned(void)
{
    for (int i = 0; i < 2; i++) {
        accepted += baton_owner_post(owner, touch, object, clean) == BATON_OK;
    }
    baton_owner_release(owner);
}

static void close_and_free(void)
{
    baton_owner_close(owner);
    cleaned = object->cleaned;
    free(object);
    baton_loop_stop(loop);
}

static void check_cleaned(void)
{
    MODEL_REQUIRE(cleaned == accepted);
    baton_loop_destroy(loop);
}

static void set_up_signal(void)
{
    set_up_owner();
    baton_owner_release(owner);
    memset(&numbers, 0, sizeof numbers);
    MODEL_REQUIRE(number_signal_connect(&numbers, owner, touch_slot, object) == BATON_OK);
}

/* Direct or queued, by the thread that it is on. */
static void emit_seven(void)
{
    const uint32_t seven = 7;
    (void)!number_signal_emit(&numbers, &seven);
}

static void emit_and_destroy(void)
{
    emit_seven();
    emit_seven();
    number_signal_destroy(&numbers);
}

static void emit_and_run_loop(void)
{
    baton_loop_adopt(loop);
    emit_seven();
    run_loop();
}

static void disconnect_and_free(void)
{
    MODEL_REQUIRE(number_signal_disconnect(&numbers, touch_slot, object));
    free(object);
    baton_loop_stop(loop);
}

static struct number_signal *doomed;
static baton_atomic_u32 slot_entered;

static void announce_entry(void *context, const uint32_t *number)
{
    (void)context;
    (void)number;
    baton_store(&slot_entered, 1, BATON_RELAXED);
    baton_wake_one(&slot_entered);
}

static void set_up_doomed_signal(void)
{
    set_up();
    owner = baton_owner_open(loop);
    doomed = calloc(1, sizeof *doomed);
    baton_store(&slot_entered, 0, BATON_RELAXED);
    MODEL_REQUIRE(number_signal_connect(doomed, owner, announce_entry, NULL) == BATON_OK);
}

static void emit_directly(void)
{
    const uint32_t seven = 7;
    baton_loop_adopt(loop);
    MODEL_REQUIRE(number_signal_emit(doomed, &seven) == BATON_OK);
}

/* As a queued slot of the same emit may. */
static void free_doomed_signal(void)
{
    while (baton_load(&slot_entered, BATON_RELAXED) == 0) {
        (void)baton_sleep_while(&slot_entered, 0, BATON_FOREVER);
    }
    number_signal_destroy(doomed);
    free(doomed);
}

static void close_and_destroy(void)
{
    baton_owner_close(owner);
    baton_loop_destroy(loop);
}

static void set_up_owned_timer(void)
{
    set_up_owner();
    baton_owner_release(owner);
    baton_loop_timer_init_owned(&object->timer, owner, clean, object, clean);
    accepted = baton_loop_timer_start(&object->timer, BATON_NO_WAIT) == BATON_OK;
}

static void read_and_stop(void *letter)
{
    read_letter(letter);
    baton_loop_stop(loop);
}

static void start_and_maybe_cancel(void)
{
    static struct baton_loop_timer timer;
    struct letter *const letter = write_letter(0);
    baton_loop_timer_init(&timer, loop, read_and_stop, letter);
    MODEL_REQUIRE(baton_loop_timer_start(&timer, BATON_NO_WAIT) == BATON_OK);
    letter->accepted = model_random(2) == 0 || !baton_loop_timer_cancel(&timer);
    if (letter->accepted == 0) {
        baton_loop_stop(loop);
    }
}

static void *reply_with_letter(void *letter)
{
    read_letter(letter);
    return letter;
}

static void call_loop(void)
{
    struct letter *const letter = write_letter(0);
    void *reply = NULL;
    const baton_deadline deadline = model_random(2) == 0 ? BATON_FOREVER : baton_after_ms(1);
    letter->accepted = baton_loop_call(loop, reply_with_letter, letter, &reply, deadline) == BATON_OK;
    MODEL_REQUIRE(letter->accepted == 0 || (reply == letter && letter->read == 1));
}

static void call_and_stop(void)
{
    call_loop();
    baton_loop_stop(loop);
}

static void send_and_wait(void)
{
    struct baton_sender *const sender = baton_sender_open(loop);
    for (uint32_t i = 0; i < 3; i++) {
        write_letter(i)->accepted = 1;
        MODEL_REQUIRE(baton_sender_post(sender, read_letter, &letters[model_thread()][i]) == BATON_OK);
    }
    MODEL_REQUIRE(baton_loop_barrier(loop, BATON_FOREVER) == BATON_OK);
    MODEL_REQUIRE(letters[model_thread()][2].read == 1);
    baton_sender_close(sender);
    baton_loop_stop(loop);
}

/* Relaxed, so that only the coalescer can make a change visible to the run that follows it. */
static baton_atomic_u32 changes[2];

static void stop_when_both_changed(void *unused)
{
    (void)unused;
    if (baton_load(&changes[0], BATON_RELAXED) != 0 && baton_load(&changes[1], BATON_RELAXED) != 0) {
        baton_loop_stop(loop);
    }
}

static void set_up_coalescer(void)
{
    set_up();
    memset(changes, 0, sizeof changes);
    baton_coalescer_init(&coalescer, loop, NULL, stop_when_both_changed, NULL);
}

static void change_and_post(void)
{
    baton_store(&changes[model_thread() - 1], 1, BATON_RELAXED);
    (void)!baton_coalescer_post(&coalescer);
}

const struct model_suite model_suite = {
    .scenarios =
        {
            {"posts against close",
             set_up_owner,
             {run_loop, post_owned, close_and_free},
             check_cleaned,
             2000},
            {"emits against close",
             set_up_signal,
             {run_loop, emit_and_destroy, close_and_free},
             check_cleaned,
             1000},
            {"direct and queued slots against disconnect",
             set_up_signal,
             {emit_and_run_loop, emit_seven, disconnect_and_free},
             close_and_destroy,
             1000},
            {"a direct slot against destroy",
             set_up_doomed_signal,
             {emit_directly, free_doomed_signal},
             close_and_destroy,
             500},
            {"a timer against close", set_up_owned_timer, {run_loop, close_and_free}, check_cleaned, 500},
            {"a timer against sleep and cancel",
             set_up,
             {run_loop, start_and_maybe_cancel},
             check_and_destroy,
             1000},
            {"calls against deadlines and stop",
             set_up,
             {run_loop, call_loop, call_and_stop},
             check_and_destroy,
             1000},
            {"a barrier behind a sender", set_up, {run_loop, send_and_wait}, check_and_destroy, 500},
            {"coalescing misses no change",
             set_up_coalescer,
             {run_loop, change_and_post, change_and_post},
             check_and_destroy,
             3000},
        },
    .mutates = {"loop/owner.", "loop/call.c", "loop/coalesce.c", "loop/slots.c", "loop/timer.c"},
};
