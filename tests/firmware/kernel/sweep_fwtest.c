/*
 * Lands an interrupt on every instruction of a scene: a send, receive, timeout, lock or call, with all the
 * switches that follow. The handler does one of several things to the same objects. Afterwards every accepted
 * message must have been received exactly once, nobody may wait for what is there, and the lists must be
 * sound.
 */
#include "sweep.h"

#include <string.h>

enum { CAPACITY = 2 };

/* Too large to be copied in one critical section. The first and last words are the same. */
struct large {
    uint32_t words[9];
};

BATON_CHANNEL_DEFINE(rings, mpmc, uint32_t, CAPACITY)
BATON_CHANNEL_DEFINE(slots, priority, uint32_t, CAPACITY)
BATON_CHANNEL_DEFINE(larges, priority, struct large, CAPACITY)
BATON_RT_SERVICE_DEFINE(echoes, uint32_t, uint32_t)

static struct rings ring;
static struct slots slotted;
static struct baton_rt_mutex mutexes[2];
static struct echoes service;
static struct larges large_slotted;
static enum sort { RING, SLOTS, LARGE_SLOTS, SORTS } sort;

/* Each message is a different bit. */
static uint32_t next_message;
static uint32_t accepted;
static uint32_t delivered;
static bool drained_to_the_close;

static void tally(uint32_t *set, uint32_t messages)
{
    const baton_critical_state saved = baton_critical_enter();
    BATON_CHECK(messages != 0 && (*set & messages) == 0);
    *set |= messages;
    baton_critical_exit(saved);
}

static uint32_t new_message(void)
{
    const baton_critical_state saved = baton_critical_enter();
    const uint32_t message = UINT32_C(1) << next_message++;
    baton_critical_exit(saved);
    return message;
}

BATON_INLINE void send_by(baton_deadline deadline)
{
    const uint32_t message = new_message();
    const struct large large = {{message, [8] = message}};
    /* Later messages are more urgent, so each has to find its place. */
    const uint8_t priority = (uint8_t)(9 - next_message);
    if ((sort == RING    ? rings_send(&ring, &message, deadline)
         : sort == SLOTS ? slots_send_priority(&slotted, &message, priority, deadline)
                         : larges_send_priority(&large_slotted, &large, priority, deadline)) == BATON_OK) {
        tally(&accepted, message);
    }
}

BATON_INLINE void receive_by(baton_deadline deadline)
{
    struct large large = {{0}};
    const bool too_late = drained_to_the_close;
    if ((sort == RING    ? rings_recv(&ring, large.words, deadline)
         : sort == SLOTS ? slots_recv(&slotted, large.words, deadline)
                         : larges_recv(&large_slotted, &large, deadline)) == BATON_OK) {
        BATON_CHECK(!too_late && large.words[8] == (sort == LARGE_SLOTS ? large.words[0] : 0));
        tally(&delivered, large.words[0]);
    }
}

static struct baton_channel view(void)
{
    return sort == RING    ? rings_view(&ring)
           : sort == SLOTS ? slots_view(&slotted)
                           : larges_view(&large_slotted);
}

static void send(void)
{
    send_by(BATON_FOREVER);
}

static void send_timed(void)
{
    send_by(baton_now() + 1);
}

static void try_send(void)
{
    send_by(BATON_NO_WAIT);
}

static void receive(void)
{
    receive_by(BATON_FOREVER);
}

static void receive_timed(void)
{
    receive_by(baton_now() + 1);
}

static void try_receive(void)
{
    receive_by(BATON_NO_WAIT);
}

static void send_batch(void)
{
    const struct baton_channel channel = view();
    const uint32_t messages[] = {new_message(), new_message(), new_message()};
    static struct large large[3];
    for (size_t index = 0; index < 3; index++) {
        large[index].words[0] = large[index].words[8] = messages[index];
    }
    size_t sent = 0;
    (void)!baton_channel_send_n(&channel, sort == LARGE_SLOTS ? (const void *)large : messages, 3, &sent,
                                BATON_NO_WAIT);
    while (sent > 0) {
        tally(&accepted, messages[--sent]);
    }
}

static void select_and_receive(void)
{
    struct baton_channel channel = view();
    const struct baton_choice choice = baton_channel_can_recv(&channel);
    size_t chosen = 0;
    CHECK_OK(baton_select(&choice, 1, &chosen, BATON_FOREVER));
    try_receive();
}

static void close_channel(void)
{
    const struct baton_channel channel = view();
    baton_channel_close(&channel);
}

static void close_and_drain(void)
{
    close_channel();
    for (size_t count = 0; count < CAPACITY; count++) {
        try_receive();
    }
    drained_to_the_close = true;
}

/* Timeouts run at the tick's priority, so the alarm may interrupt them too. */
static void tick(void)
{
    call_from(FROM_INTERRUPT, baton_tick_handler);
}

static void promote_first_worker(void)
{
    baton_task_set_priority(&workers[0], HIGHEST);
}

static void suspend_and_resume_actor(void)
{
    baton_task_suspend(&workers[2]);
    baton_task_resume(&workers[2]);
}

static void hold_and_receive(void)
{
    CHECK_OK(baton_rt_mutex_lock(&mutexes[0], BATON_FOREVER));
    receive();
    baton_rt_mutex_unlock(&mutexes[0]);
}

static void hold_and_lock(void)
{
    CHECK_OK(baton_rt_mutex_lock(&mutexes[1], BATON_FOREVER));
    CHECK_OK(baton_rt_mutex_lock(&mutexes[0], BATON_FOREVER));
    baton_rt_mutex_unlock(&mutexes[1]);
    baton_rt_mutex_unlock(&mutexes[0]);
}

static void lock_timed(void)
{
    if (baton_rt_mutex_lock(&mutexes[1], baton_now() + 1) == BATON_OK) {
        baton_rt_mutex_unlock(&mutexes[1]);
    }
}

static void serve_once(void)
{
    uint32_t value = 0;
    if (echoes_accept(&service, &value, baton_now() + 2) == BATON_OK && echoes_reply(&service, &value)) {
        tally(&delivered, value);
    }
}

static void call_timed(void)
{
    const uint32_t message = new_message();
    uint32_t reply = 0;
    if (echoes_call(&service, &message, &reply, baton_now() + 1) == BATON_OK) {
        tally(&accepted, reply);
    }
}

/* Workers a and b go first, if given. Then comes the swept part: worker c, and after it `finale` in the
 * runner. */
struct scene {
    const char *name;
    bool full;
    bool uses_channel;
    action *parts[3];
    action *finale;
    action *handlers[4];
};

static const struct scene scenes[] = {
    {"send_and_receive",
     false,
     true,
     {NULL, NULL, send},
     try_receive,
     {try_send, try_receive, close_and_drain}},
    {"hand_over",
     false,
     true,
     {NULL, NULL, receive},
     try_send,
     {try_send, close_channel, suspend_and_resume_actor}},
    {"receive_times_out",
     false,
     true,
     {receive, receive, receive_timed},
     tick,
     {try_send, close_channel, tick, promote_first_worker}},
    {"send_times_out", true, true, {send, NULL, send_timed}, tick, {try_receive, close_channel}},
    {"room_for_a_sender", true, true, {NULL, send, send_timed}, try_receive, {try_receive, tick}},
    {"batch", false, true, {NULL, NULL, receive}, send_batch, {try_send, try_receive}},
    {"select", false, true, {NULL, NULL, select_and_receive}, NULL, {try_send, close_channel}},
    {"lock_times_out",
     false,
     false,
     {hold_and_receive, hold_and_lock, lock_timed},
     tick,
     {promote_first_worker, try_send}},
    {"unlock",
     false,
     false,
     {hold_and_receive, hold_and_lock, lock_timed},
     try_send,
     {tick, promote_first_worker}},
    {"call", false, false, {serve_once, NULL, call_timed}, NULL, {tick, promote_first_worker}},
};

static const struct scene *scene;

static void play_parts(void *unused)
{
    (void)unused;
    for (uint32_t cue = 0; baton_task_await(&cue, BATON_FOREVER) == BATON_OK;) {
        scene->parts[my_index()]();
    }
}

static void cue(size_t index)
{
    if (scene->parts[index] != NULL) {
        baton_task_notify(&workers[index], 1);
    }
}

static void check_nobody_waits_needlessly(void)
{
    const struct baton_channel channel = view();
    const size_t count = baton_channel_count(&channel);
    const bool closed = (channel.state->fifo.count & BATON_RT_CLOSED) != 0;
    for (size_t index = 0; index < 3; index++) {
        action *const part = scene->parts[index];
        if (workers[index].awaiting_notification.first == NULL && scene->uses_channel) {
            BATON_CHECK(!closed && count == (part == send || part == send_timed ? CAPACITY : 0));
        }
    }
}

static void check_inheritance(void)
{
    for (size_t index = 0; index < 3; index++) {
        unsigned best = workers[index].base_priority;
        for (size_t other = 0; other < 3; other++) {
            const struct baton_task_info info = baton_task_inspect(&workers[other]);
            best = info.waits_for == &workers[index] && info.priority < best ? info.priority : best;
        }
        BATON_CHECK_EQ(workers[index].priority, best);
    }
}

static void prepare(void)
{
    memset(&ring, 0, sizeof ring);
    memset(&slotted, 0, sizeof slotted);
    memset(&large_slotted, 0, sizeof large_slotted);
    next_message = accepted = delivered = 0;
    drained_to_the_close = false;
    /* A slot that has been used before takes a shorter path than a new one. */
    try_send();
    try_receive();
    for (size_t count = 0; scene->full && count < CAPACITY; count++) {
        try_send();
    }
    cue(0);
    cue(1);
}

static void act(void)
{
    cue(2);
    if (scene->finale != NULL) {
        scene->finale();
    }
}

static void verify(void)
{
    check_nobody_waits_needlessly();
    check_inheritance();
    close_channel();
    for (size_t count = 0; count < CAPACITY; count++) {
        try_receive();
        tick();
    }
    for (size_t index = 0; index < 3; index++) {
        BATON_CHECK(workers[index].awaiting_notification.first != NULL);
    }
    BATON_CHECK_EQ(delivered, accepted);
    if (workers[0].priority != LOWER) {
        baton_task_set_priority(&workers[0], LOWER);
    }
}

void run_tests(void)
{
    if (!prepare_to_sweep()) {
        return;
    }
    start(0, play_parts, LOWER);
    start(1, play_parts, LOW);
    start(2, play_parts, HIGH);
    for (scene = scenes; scene != scenes + sizeof scenes / sizeof scenes[0]; scene++) {
        baton_test_begin(scene->name);
        for (size_t index = 0; index < 4 && scene->handlers[index] != NULL; index++) {
            for (sort = RING; sort < (scene->uses_channel ? SORTS : SLOTS); sort++) {
                sweep(prepare, act, scene->handlers[index], verify);
            }
        }
        baton_test_pass();
    }
}
