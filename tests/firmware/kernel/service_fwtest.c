#include "fixture.h"

#include <string.h>

struct page {
    unsigned char bytes[75];
};

BATON_RT_SERVICE_DEFINE(doubler, uint32_t, uint32_t)
BATON_RT_SERVICE_DEFINE(mirror, struct page, struct page)

static struct doubler front;
static struct doubler back;
static struct baton_rt_semaphore proceed;
static unsigned priority_while_serving;

static void double_each(void *unused)
{
    uint32_t value = 0;
    (void)unused;
    CHECK_OK(doubler_accept(&front, &value, BATON_FOREVER));
    for (;;) {
        priority_while_serving = baton_task_inspect(baton_task_self()).priority;
        value *= 2;
        if (value % 4 == 0) {
            CHECK_OK(doubler_reply_and_accept(&front, &value, &value, BATON_FOREVER));
        } else {
            BATON_CHECK(doubler_reply(&front, &value));
            CHECK_OK(doubler_accept(&front, &value, BATON_FOREVER));
        }
    }
}

static void server_runs_at_the_better_priority(void)
{
    static const unsigned priorities[] = {HIGH, MIDDLE, LOWER};
    for (size_t index = 0; index < 3; index++) {
        start(0, double_each, priorities[index]);
        for (uint32_t value = 1; value <= 4; value++) {
            uint32_t reply = 0;
            CHECK_OK(doubler_call(&front, &value, &reply, BATON_FOREVER));
            BATON_CHECK_EQ(reply, value * 2);
            BATON_CHECK_EQ(priority_while_serving, index == 0 ? HIGH : MIDDLE);
            CHECK_PRIORITY(&workers[0], priorities[index]);
        }
        baton_task_delete(&workers[0]);
    }
}

static void call_and_note(void *unused)
{
    const uint32_t value = (uint32_t)my_index();
    uint32_t reply = 0;
    (void)unused;
    const baton_status status = doubler_call(&front, &value, &reply, BATON_FOREVER);
    BATON_CHECK(status == BATON_OK ? reply == value * 2 : status == BATON_ABANDONED);
    note(status == BATON_OK ? baton_task_self()->name[0] : '!');
}

static void callers_queue_by_priority_and_lend_to_a_late_server(void)
{
    start(1, call_and_note, HIGH + 1);
    start(2, call_and_note, HIGHER);
    start(3, call_and_note, HIGH);
    start(0, double_each, LOWER);
    let_others_run();
    CHECK_NOTES("cdb");
    BATON_CHECK_EQ(priority_while_serving, HIGH + 1);
}

static void double_when_told(void *unused)
{
    (void)unused;
    for (uint32_t value = 0;;) {
        CHECK_OK(doubler_accept(&front, &value, BATON_FOREVER));
        CHECK_OK(baton_rt_semaphore_take(&proceed, BATON_FOREVER));
        value *= 2;
        note(doubler_reply(&front, &value) ? '+' : '-');
    }
}

/* A server above its caller takes the request inline, and one below takes it from the queue. */
static void at_both_server_priorities(void (*test)(unsigned server_priority))
{
    for (unsigned priority = HIGHEST; priority <= LOWER; priority += LOWER) {
        start(0, double_when_told, priority);
        let_others_run();
        test(priority);
        baton_task_delete(&workers[0]);
    }
}

static void time_out(unsigned server_priority)
{
    const uint32_t value = 21;
    uint32_t reply = 0;
    BATON_CHECK_EQ(doubler_call(&front, &value, &reply, baton_after_ms(1)), BATON_TIMEOUT);
    CHECK_PRIORITY(&workers[0], server_priority);
    /* The late reply belongs to the first call, and must not end the second. */
    start(1, call_and_note, HIGH);
    CHECK_OK(baton_rt_semaphore_give(&proceed));
    CHECK_NOTES("-");
    CHECK_OK(baton_rt_semaphore_give(&proceed));
    let_others_run();
    CHECK_NOTES(server_priority == HIGHEST ? "+b" : "b+");
    BATON_CHECK_EQ(reply, 0);
}

static void delete_caller(unsigned server_priority)
{
    baton_task_delete(start(1, call_and_note, HIGH));
    CHECK_PRIORITY(&workers[0], server_priority);
    CHECK_OK(baton_rt_semaphore_give(&proceed));
    let_others_run();
    CHECK_NOTES("-");
}

static void delete_server(unsigned server_priority)
{
    (void)server_priority;
    start(1, call_and_note, HIGH);
    start(2, call_and_note, HIGHER);
    baton_task_delete(&workers[0]);
    CHECK_NOTES("!!");
}

static void caller_may_time_out_while_it_is_served(void)
{
    at_both_server_priorities(time_out);
}

static void caller_may_be_deleted_while_it_is_served(void)
{
    at_both_server_priorities(delete_caller);
}

static void ending_the_server_fails_its_calls(void)
{
    at_both_server_priorities(delete_server);
}

static void delete_caller_then_reply(void *unused)
{
    uint32_t value = 0;
    (void)unused;
    CHECK_OK(doubler_accept(&front, &value, BATON_FOREVER));
    baton_task_delete(&workers[value]);
    BATON_CHECK(!doubler_reply(&front, &value));
    CHECK_OK(doubler_accept(&front, &value, BATON_FOREVER));
}

static void either_side_may_end_before_the_caller_has_queued(void)
{
    start(0, delete_caller_then_reply, HIGHEST);
    start(1, call_and_note, HIGH);
    start(2, call_and_note, HIGH);
    CHECK_NOTES("!");
}

static void forward(void *unused)
{
    uint32_t value = 0;
    (void)unused;
    CHECK_OK(doubler_accept(&back, &value, BATON_FOREVER));
    CHECK_OK(doubler_call(&front, &value, &value, BATON_FOREVER));
    BATON_CHECK(doubler_reply(&back, &value));
}

static void priority_travels_through_nested_calls(void)
{
    uint32_t value = 8;
    start(0, double_each, LOWER);
    start(1, forward, LOW);
    let_others_run();
    CHECK_OK(doubler_call(&back, &value, &value, BATON_FOREVER));
    BATON_CHECK(value == 16 && priority_while_serving == MIDDLE);
}

static void reply_and_poll(void *unused)
{
    uint32_t value = 0;
    (void)unused;
    CHECK_OK(doubler_accept(&front, &value, BATON_FOREVER));
    start(1, call_and_note, LOW);
    BATON_CHECK_EQ(doubler_reply_and_accept(&front, &value, &value, (baton_deadline)value), BATON_TIMEOUT);
    note_me();
}

/* The request is the server's deadline. Had it given way to its equal, it would have had a call to accept. */
static void a_server_that_does_not_wait_keeps_its_turn(void)
{
    for (uint32_t passed = 0; passed < 2; passed++) {
        uint32_t value = passed != 0 ? (uint32_t)baton_now() : (uint32_t)BATON_NO_WAIT;
        start(0, reply_and_poll, LOW);
        CHECK_OK(doubler_call(&front, &value, &value, BATON_FOREVER));
        let_others_run();
        CHECK_NOTES("a");
        baton_task_delete(&workers[1]);
    }
}

static struct mirror pages;

static void invert_pages(void *unused)
{
    struct page page;
    (void)unused;
    BATON_CHECK_EQ(mirror_accept(&pages, &page, BATON_NO_WAIT), BATON_TIMEOUT);
    CHECK_OK(mirror_accept(&pages, &page, BATON_FOREVER));
    for (;;) {
        for (size_t index = 0; index < sizeof page; index++) {
            page.bytes[index] ^= 0xFF;
        }
        CHECK_OK(mirror_reply_and_accept(&pages, &page, &page, BATON_FOREVER));
    }
}

static void large_messages_travel_whole(void)
{
    static struct page sent[2];
    start(0, invert_pages, HIGH);
    for (size_t index = 0; index < sizeof sent[0]; index++) {
        sent[0].bytes[index] = (unsigned char)index;
    }
    CHECK_OK(mirror_call(&pages, &sent[0], &sent[1], BATON_FOREVER));
    BATON_CHECK_EQ(sent[1].bytes[74], 0xFF - 74);
    CHECK_OK(mirror_call(&pages, &sent[1], &sent[1], BATON_FOREVER));
    BATON_CHECK(memcmp(&sent[0], &sent[1], sizeof sent[0]) == 0);
}

void run_tests(void)
{
    RUN(server_runs_at_the_better_priority);
    RUN(callers_queue_by_priority_and_lend_to_a_late_server);
    RUN(caller_may_time_out_while_it_is_served);
    RUN(caller_may_be_deleted_while_it_is_served);
    RUN(ending_the_server_fails_its_calls);
    RUN(either_side_may_end_before_the_caller_has_queued);
    RUN(priority_travels_through_nested_calls);
    RUN(a_server_that_does_not_wait_keeps_its_turn);
    RUN(large_messages_travel_whole);
}
