/* Every lock, the condition variable and the counter. The checker itself finds sections that overlap. */
#define COMBINING_MAX_BATCHES 1U

#include "lock_kinds.h"
#include "lock_model_world.h"

#include <baton/counter.h>

#include <stdlib.h>

enum { USERS = 3, USES = 3 };

static const struct lock_kind *kind;
static union any_lock locks[2];
static uint32_t counts[2];
static uint32_t writes_by[MODEL_MAX_THREADS];

static void set_up(enum lock_kind_id id)
{
    reset_world();
    kind = &lock_kinds[id];
    memset(locks, 0, sizeof locks);
    memset(counts, 0, sizeof counts);
    memset(writes_by, 0, sizeof writes_by);
}

#define DEFINE_SET_UP(name, id) \
    static void name(void)      \
    {                           \
        set_up(id);             \
    }

DEFINE_SET_UP(set_up_mutex, MUTEX)
DEFINE_SET_UP(set_up_biased_mutex, BIASED_MUTEX)
DEFINE_SET_UP(set_up_rwlock, RWLOCK)
DEFINE_SET_UP(set_up_spinlock, SPINLOCK)
DEFINE_SET_UP(set_up_ticket_lock, TICKET_LOCK)
DEFINE_SET_UP(set_up_mcs_lock, MCS_LOCK)
DEFINE_SET_UP(set_up_combining_lock, COMBINING_LOCK)

static void increment(void *count)
{
    baton_spin_hint();
    ++*(uint32_t *)count;
}

static void inspect(void *count)
{
    baton_spin_hint();
    MODEL_REQUIRE(*(const uint32_t *)count <= USERS * USES);
}

static void use_once(uint32_t which, bool writing)
{
    const uint32_t dice = model_random(8);
    const baton_deadline deadline = dice == 0 ? BATON_NO_WAIT : dice == 1 ? baton_after_ms(1) : BATON_FOREVER;
    if (!(writing ? kind->write(&locks[which], deadline, increment, &counts[which])
                  : kind->read(&locks[which], deadline, inspect, &counts[which]))) {
        MODEL_REQUIRE(baton_deadline_passed(deadline));
    } else if (writing) {
        writes_by[model_thread()]++;
    }
}

static void use(void)
{
    for (uint32_t i = 0; i < USES; i++) {
        use_once(0, model_random(3) == 0);
    }
    exit_thread();
}

static void read_inner(BATON_UNUSED void *unused)
{
    use_once(1, false);
}

/* Moves its one mark from lock to lock, and sometimes needs two. */
static void use_two_locks(void)
{
    for (uint32_t i = 0; i < USES; i++) {
        if (model_random(4) == 0) {
            MODEL_REQUIRE(kind->read(&locks[0], BATON_FOREVER, read_inner, NULL));
        } else {
            use_once(model_random(2), model_random(3) == 0);
        }
    }
    exit_thread();
}

static void check_counts(void)
{
    MODEL_REQUIRE(counts[0] + counts[1] == writes_by[0] + writes_by[1] + writes_by[2]);
}

static void set_up_unfenced(void)
{
    model_set_heavy_fence(true);
    model_set_spinning_can_pay(false);
    set_up(MUTEX);
    baton_store(&locks[0].mutex.state, BATON_MUTEX_UNFENCED, BATON_RELAXED);
}

/* With no later use to rescue a sleeper that an unlock overlooked. */
static void write_once(void)
{
    MODEL_REQUIRE(kind->write(&locks[0], BATON_FOREVER, increment, &counts[0]));
}

/* Begins to unlock as a waiter raises the alarm, which chance alone seldom arranges. Even so, only
 * about one run in ten thousand needs the alarm's ordering. */
static void hold_until_alarm(void)
{
    while (baton_load(&baton_mutex_alarms.count, BATON_RELAXED) == 0) {
        baton_spin_hint();
    }
    baton_mutex_unlock(&locks[0].mutex);
}

static void set_up_held_unfenced(void)
{
    set_up_unfenced();
    baton_mutex_lock(&locks[0].mutex);
}

static void just_unlock(void)
{
    baton_mutex_unlock(&locks[0].mutex);
}

/* Runs out of time at its alarm, when another may have gone to sleep on the strength of its SLEEPERS. */
static void write_or_give_up(void)
{
    (void)kind->write(&locks[0], baton_now() + baton_ticks_from_us(1), increment, &counts[0]);
}

static struct referenced {
    union any_lock lock;
    uint32_t dropped;
} * referenced;

static void set_up_freeing(void)
{
    set_up((enum lock_kind_id)model_random(SLEEPING_LOCK_KINDS));
    referenced = calloc(1, sizeof *referenced);
}

static void drop_reference(void *was_last)
{
    *(bool *)was_last = ++referenced->dropped == USERS;
}

static void free_if_last(void)
{
    bool was_last = false;
    MODEL_REQUIRE(kind->read(&referenced->lock, BATON_FOREVER, inspect, &referenced->dropped));
    MODEL_REQUIRE(kind->write(&referenced->lock, BATON_FOREVER, drop_reference, &was_last));
    if (was_last) {
        free(referenced);
    }
}

static struct baton_condition filled;
static uint32_t items;

static void set_up_condition(void)
{
    set_up(MUTEX);
    filled = (struct baton_condition){0};
    items = 0;
}

static void take_item(void)
{
    baton_mutex_lock(&locks[0].mutex);
    while (items == 0) {
        const baton_deadline deadline = model_random(4) == 0 ? baton_after_ms(1) : BATON_FOREVER;
        MODEL_REQUIRE(baton_condition_wait_until(&filled, &locks[0].mutex, deadline) == BATON_OK ||
                      baton_deadline_passed(deadline));
    }
    items--;
    baton_mutex_unlock(&locks[0].mutex);
}

static void give_two_items(void)
{
    const uint32_t at_once = 1 + model_random(2);
    for (uint32_t given = 0; given < 2; given += at_once) {
        baton_mutex_lock(&locks[0].mutex);
        items += at_once;
        baton_mutex_unlock(&locks[0].mutex);
        (at_once == 1 ? baton_condition_signal : baton_condition_broadcast)(&filled);
    }
}

static struct baton_counter counter;

static void set_up_counter(void)
{
    reset_world();
    memset(counter.shards, 0, MODEL_MAX_THREADS * sizeof *counter.shards);
}

static void add_and_exit(void)
{
    for (uint32_t i = 0; i < USES; i++) {
        baton_counter_add(&counter, 1);
    }
    exit_thread();
}

static void check_counter(void)
{
    MODEL_REQUIRE(baton_counter_read(&counter) == (int64_t)USERS * USES);
}

const struct model_suite model_suite = {
    .scenarios =
        {
            {"mutex", set_up_mutex, {use, use, use}, check_counts, 10000},
            {"unfenced-mutex", set_up_unfenced, {write_once, write_once}, NULL, 0},
            {"unlock-at-alarm", set_up_held_unfenced, {hold_until_alarm, write_once}, NULL, 100000},
            {"alarm-then-timeout",
             set_up_held_unfenced,
             {just_unlock, write_once, write_or_give_up},
             NULL,
             0},
            {"biased-mutex", set_up_biased_mutex, {use, use, use}, check_counts, 10000},
            {"rwlock", set_up_rwlock, {use, use, use}, check_counts, 10000},
            {"two-biased-mutexes", set_up_biased_mutex, {use_two_locks, use_two_locks}, check_counts, 0},
            {"two-rwlocks", set_up_rwlock, {use_two_locks, use_two_locks}, check_counts, 0},
            {"spinlock", set_up_spinlock, {use, use, use}, check_counts, 1000},
            {"ticket-lock", set_up_ticket_lock, {use, use, use}, check_counts, 1000},
            {"mcs-lock", set_up_mcs_lock, {use, use, use}, check_counts, 1000},
            {"combining-lock", set_up_combining_lock, {use, use, use}, check_counts, 1000},
            {"last-user-frees", set_up_freeing, {free_if_last, free_if_last, free_if_last}, NULL, 0},
            {"condition", set_up_condition, {give_two_items, take_item, take_item}, NULL, 0},
            {"counter", set_up_counter, {add_and_exit, add_and_exit, add_and_exit}, check_counter, 500},
        },
    .mutates = {"baton/mutex.h", "src/mutex.c", "biased_mutex.", "rwlock.", "spinlock.", "thread_record.",
                "locks/baselines/"},
};
