/* Ordered messages, batches, pools, mailboxes and streams. */
#include "fixture.h"

#include <baton/stream_channel.h>

#include <string.h>

enum { RANKED = 7, LONG = 40, MANY = 70 };

struct triple {
    uint8_t bytes[3];
};

BATON_CHANNEL_DEFINE(ranked, priority, uint32_t, RANKED)
BATON_CHANNEL_DEFINE(longs, mpmc, uint32_t, LONG)
BATON_RT_POOL_DEFINE(blocks, uint64_t, 2)
BATON_RT_POOL_DEFINE(triples, struct triple, MANY)
BATON_RT_MAILBOX_DEFINE(readings, uint64_t)
BATON_STREAM_CHANNEL_DEFINE(serial, 16)

static void priority_channel_matches_a_sorted_list(void)
{
    static struct ranked channel;
    static const uint8_t priorities[] = {0, 1, 2, 254, 255};
    struct {
        uint32_t value;
        uint8_t priority;
    } model[RANKED];
    size_t count = 0;
    uint32_t seed = 3;

    for (uint32_t value = 0; value < 3000; value++) {
        const uint32_t choice = baton_test_random(&seed, 12);
        if (choice < 6) {
            const bool urgent = choice == 5;
            const uint8_t priority = urgent ? 0 : priorities[choice];
            const baton_status status = urgent
                                            ? ranked_send_urgent(&channel, &value, BATON_NO_WAIT)
                                            : ranked_send_priority(&channel, &value, priority, BATON_NO_WAIT);
            BATON_CHECK_EQ(status, count == RANKED ? BATON_TIMEOUT : BATON_OK);
            if (status == BATON_OK) {
                size_t place = count++;
                for (; place > 0 && (urgent || model[place - 1].priority > priority); place--) {
                    model[place] = model[place - 1];
                }
                model[place].value = value;
                model[place].priority = priority;
            }
        } else if (count > 0) {
            uint32_t received = 0;
            uint8_t priority = 0;
            CHECK_OK(ranked_recv_priority(&channel, &received, &priority, BATON_NO_WAIT));
            BATON_CHECK(received == model[0].value && priority == model[0].priority);
            memmove(model, model + 1, --count * sizeof model[0]);
        }
    }
}

static struct longs long_channel;
static uint32_t buffer[LONG + 1];

/* The batches are long enough for the inline steps, and wrap at every offset. */
static void typed_batches_keep_count_and_order(void)
{
    uint32_t next_in = 0;
    uint32_t next_out = 0;
    uint32_t seed = 4;
    for (uint32_t round = 0; round < 600; round++) {
        const size_t wanted = 1 + baton_test_random(&seed, 2) * 31 + baton_test_random(&seed, 10);
        const size_t held = next_in - next_out;
        size_t moved = 0;
        if (baton_test_random(&seed, 2) == 0) {
            for (size_t index = 0; index < wanted; index++) {
                buffer[index] = next_in + (uint32_t)index;
            }
            const baton_status status = longs_send_n(&long_channel, buffer, wanted, &moved, BATON_NO_WAIT);
            BATON_CHECK_EQ(status, wanted <= LONG - held ? BATON_OK : BATON_TIMEOUT);
            BATON_CHECK_EQ(moved, wanted <= LONG - held ? wanted : LONG - held);
            next_in += (uint32_t)moved;
        } else {
            const baton_status status = longs_recv_n(&long_channel, buffer, wanted, &moved, BATON_NO_WAIT);
            BATON_CHECK(status == (held != 0 ? BATON_OK : BATON_TIMEOUT) &&
                        moved == (wanted < held ? wanted : held));
            for (size_t index = 0; index < moved; index++) {
                BATON_CHECK_EQ(buffer[index], next_out++);
            }
        }
    }
}

static void receive_one_batch(void *unused)
{
    uint32_t items[12];
    size_t received = 0;
    (void)unused;
    CHECK_OK(longs_recv_n(&long_channel, items, 12, &received, BATON_FOREVER));
    BATON_CHECK(received == 10 && memcmp(items, buffer, 10 * sizeof items[0]) == 0);
    note_me();
}

static void better_receiver_gets_a_batch_whole(void)
{
    size_t sent = 0;
    memset(&long_channel, 0, sizeof long_channel);
    start(0, receive_one_batch, HIGH);
    CHECK_OK(longs_send_n(&long_channel, buffer, 10, &sent, BATON_FOREVER));
    CHECK_NOTES("a");
}

static struct blocks pool;
static uint64_t *taken[2];

static void allocate(void *unused)
{
    uint64_t *block = NULL;
    (void)unused;
    const baton_status status = blocks_alloc(&pool, &block, BATON_FOREVER);
    BATON_CHECK(status == BATON_OK ? block == taken[0] : status == BATON_CLOSED && block == NULL);
    note(status == BATON_OK ? baton_task_self()->name[0] : '!');
}

static void free_first(void)
{
    CHECK_OK(blocks_free(&pool, taken[0]));
}

static void pool_hands_a_freed_block_to_the_best_waiter(void)
{
    uint64_t *none = NULL;
    CHECK_OK(blocks_alloc(&pool, &taken[0], BATON_NO_WAIT));
    CHECK_OK(blocks_alloc(&pool, &taken[1], BATON_FOREVER));
    BATON_CHECK_EQ(blocks_alloc(&pool, &none, baton_after_ms(1)), BATON_TIMEOUT);
    start(0, allocate, HIGH);
    for (enum context context = 0; context < CONTEXTS; context++) {
        start(1, allocate, HIGHER);
        call_from(context, free_first);
        CHECK_NOTES("b");
    }
    blocks_close(&pool);
    CHECK_NOTES("!");
    free_first();
    BATON_CHECK_EQ(blocks_free(&pool, taken[0]), BATON_INVALID);
    BATON_CHECK_EQ(blocks_available(&pool), 1);
}

/* Three words of bitmap, the last partly used. The pool stays nearly full, so most searches move on. */
static void pool_gives_each_block_to_one_owner(void)
{
    static struct triples many;
    bool held[MANY] = {false};
    size_t count = 0;
    uint32_t seed = 5;

    for (uint32_t step = 0; step < 1500; step++) {
        if (baton_test_random(&seed, 2) == 0) {
            struct triple *block = NULL;
            BATON_CHECK_EQ(triples_alloc(&many, &block, BATON_NO_WAIT),
                           count < MANY ? BATON_OK : BATON_TIMEOUT);
            if (count < MANY) {
                const size_t index = (size_t)(block - many.blocks.blocks);
                BATON_CHECK(index < MANY && !held[index]);
                held[index] = true;
                count++;
            }
        } else {
            const uint32_t offset = baton_test_random(&seed, 3 * MANY + 1);
            const bool valid = offset % 3 == 0 && offset < 3 * MANY && held[offset / 3];
            const void *const block = (const uint8_t *)many.blocks.blocks + offset;
            BATON_CHECK_EQ(triples_free(&many, block), valid ? BATON_OK : BATON_INVALID);
            if (valid) {
                held[offset / 3] = false;
                count--;
            }
        }
        BATON_CHECK_EQ(triples_available(&many), MANY - count);
    }
}

static struct readings mailbox;
static uint64_t reading;

static void write_next(void)
{
    reading += UINT64_C(0x100000001);
    CHECK_OK(readings_write(&mailbox, &reading));
}

static void read_latest(void *unused)
{
    (void)unused;
    for (uint64_t value = 0; readings_read(&mailbox, &value, BATON_FOREVER) == BATON_OK;) {
        BATON_CHECK(value == reading);
        note_me();
    }
    note('!');
}

static void mailbox_gives_the_latest_value_once(void)
{
    write_next();
    write_next();
    start(0, read_latest, HIGH);
    for (enum context context = 0; context < CONTEXTS; context++) {
        call_from(context, write_next);
    }
    CHECK_NOTES("aaaa");
    baton_task_suspend(&workers[0]);
    write_next();
    write_next();
    readings_close(&mailbox);
    BATON_CHECK_EQ(readings_write(&mailbox, &(uint64_t){1}), BATON_CLOSED);
    baton_task_resume(&workers[0]);
    CHECK_NOTES("a!");
    BATON_CHECK(*readings_latest(&mailbox) == reading);
}

static struct baton_rt_flags flags;
static struct baton_rt_semaphore units;

static void select_each_sort(void *unused)
{
    const struct baton_choice choices[] = {baton_rt_flags_any(&flags, 6), baton_rt_semaphore_can_take(&units),
                                           readings_can_read(&mailbox)};
    (void)unused;
    for (size_t chosen = 0; baton_select(choices, 3, &chosen, BATON_FOREVER) == BATON_OK;) {
        note((char)('0' + chosen));
        if (chosen == 1) {
            CHECK_OK(baton_rt_semaphore_take(&units, BATON_NO_WAIT));
        }
        (void)baton_rt_flags_clear(&flags, 6);
        (void)readings_latest(&mailbox);
    }
}

static void select_takes_flags_semaphores_and_mailboxes(void)
{
    memset(&mailbox, 0, sizeof mailbox);
    start(0, select_each_sort, HIGH);
    (void)baton_rt_flags_set(&flags, 1);
    CHECK_OK(baton_rt_semaphore_give(&units));
    call_from(FROM_INTERRUPT, write_next);
    (void)baton_rt_flags_set(&flags, 4);
    CHECK_OK(baton_rt_semaphore_give(&units));
    CHECK_NOTES("1201");
}

static struct serial stream;

static void write_a_byte(void)
{
    size_t sent = 0;
    CHECK_OK(serial_send(&stream, "x", 1, &sent, BATON_NO_WAIT));
}

static void read_three_bytes(void *unused)
{
    char bytes[8];
    size_t received = 0;
    (void)unused;
    CHECK_OK(serial_recv(&stream, bytes, 3, sizeof bytes, &received, BATON_FOREVER));
    note((char)('0' + received));
}

static void stream_wakes_its_reader_at_the_trigger_level(void)
{
    for (enum context context = 0; context < CONTEXTS; context++) {
        start(0, read_three_bytes, HIGH);
        for (int count = 0; count < 3; count++) {
            note('w');
            call_from(context, write_a_byte);
        }
        CHECK_NOTES("www3");
    }
}

void run_tests(void)
{
    RUN(priority_channel_matches_a_sorted_list);
    RUN(typed_batches_keep_count_and_order);
    RUN(better_receiver_gets_a_batch_whole);
    RUN(pool_hands_a_freed_block_to_the_best_waiter);
    RUN(pool_gives_each_block_to_one_owner);
    RUN(mailbox_gives_the_latest_value_once);
    RUN(select_takes_flags_semaphores_and_mailboxes);
    RUN(stream_wakes_its_reader_at_the_trigger_level);
}
