/* Every way of posting keeps the same promises: order, exactly once, stop, the limit, no memory. */
#include "fixture.h"

#include <errno.h>
#include <sys/mman.h>

enum way { POST, URGENT, COPY, WITH, BATCH, SENDER, SENDER_BATCH, WAYS };
enum { POSTERS = 3, BATCH_MOST = 700 };

/* The linker sends the library's two system calls here. */
static bool refuse_memory;
static baton_atomic_u32 wakes;
/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses the names */
void *__real_mmap(void *address, size_t bytes, int protection, int flags, int descriptor, off_t offset);
void *__wrap_mmap(void *address, size_t bytes, int protection, int flags, int descriptor, off_t offset);
void *__wrap_mmap(void *address, size_t bytes, int protection, int flags, int descriptor, off_t offset)
{
    return refuse_memory ? MAP_FAILED : __real_mmap(address, bytes, protection, flags, descriptor, offset);
}

int __real_eventfd_write(int descriptor, uint64_t value);
int __wrap_eventfd_write(int descriptor, uint64_t value);
int __wrap_eventfd_write(int descriptor, uint64_t value)
{
    baton_fetch_add(&wakes, 1, BATON_RELAXED);
    return __real_eventfd_write(descriptor, value);
}
/* NOLINTEND(bugprone-reserved-identifier) */

struct poster {
    enum way way;
    uint32_t index;
    uint32_t wanted;
    uint32_t accepted;
    struct baton_sender *sender;
    uint64_t random;
};

static uint32_t received[POSTERS];

static void receive(void *arg)
{
    const uintptr_t number = (uintptr_t)arg;
    TEST_REQUIRE(number / POSTERS == received[number % POSTERS]++);
}

struct payload {
    void *number;
    uint16_t filler_bytes;
    uint8_t filler[BATON_LOOP_PAYLOAD_MAX_BYTES - sizeof(void *) - sizeof(uint16_t)];
};

static void receive_copy(void *arg)
{
    const struct payload *const payload = arg;
    TEST_REQUIRE((uintptr_t)arg % BATON_LOOP_PAYLOAD_ALIGNMENT == 0);
    for (size_t i = 0; i < payload->filler_bytes; i++) {
        TEST_REQUIRE(payload->filler[i] == 0xff);
    }
    receive(payload->number);
}

static struct poster make_poster(int way, uint32_t index, uint32_t wanted)
{
    struct poster poster = {(enum way)way, index, wanted, 0, NULL, test_seed() + index};
    received[index] = 0;
    if (way >= SENDER) {
        poster.sender = baton_sender_open(loop);
        TEST_REQUIRE(poster.sender != NULL);
    }
    return poster;
}

static void *number_of(const struct poster *poster, size_t ahead)
{
    return (void *)(((uintptr_t)poster->accepted + ahead) * POSTERS + poster->index);
}

static baton_status post_batch(struct poster *poster, size_t *accepted)
{
    struct baton_event events[BATCH_MOST];
    const size_t size = 1 + test_random_below(&poster->random, BATCH_MOST);
    for (size_t i = 0; i < size; i++) {
        events[i] = (struct baton_event){receive, number_of(poster, i)};
    }
    const baton_status status = poster->way == BATCH
                                    ? baton_loop_post_batch(loop, events, size, accepted)
                                    : baton_sender_post_batch(poster->sender, events, size, accepted);
    TEST_REQUIRE((status == BATON_OK) == (*accepted == size));
    return status;
}

static baton_status post_payload(struct poster *poster)
{
    struct payload payload;
    const uint32_t most = test_random_below(&poster->random, 32) == 0 ? sizeof payload.filler : 64;
    payload.number = number_of(poster, 0);
    payload.filler_bytes = (uint16_t)test_random_below(&poster->random, most + 1);
    memset(payload.filler, 0xff, payload.filler_bytes);
    const size_t bytes = offsetof(struct payload, filler) + payload.filler_bytes;
    const struct baton_post post = {.fn = receive_copy, .payload = &payload, .payload_bytes = bytes};
    return poster->way == COPY ? baton_loop_post_copy(loop, receive_copy, &payload, bytes)
                               : baton_loop_post_with(loop, &post);
}

static baton_status post_next(struct poster *poster)
{
    size_t accepted = 0;
    baton_status status = BATON_OK;
    if (poster->way == BATCH || poster->way == SENDER_BATCH) {
        status = post_batch(poster, &accepted);
    } else {
        status = poster->way == POST     ? baton_loop_post(loop, receive, number_of(poster, 0))
                 : poster->way == URGENT ? baton_loop_post_urgent(loop, receive, number_of(poster, 0))
                 : poster->way == SENDER ? baton_sender_post(poster->sender, receive, number_of(poster, 0))
                                         : post_payload(poster);
        accepted = status == BATON_OK;
    }
    poster->accepted += (uint32_t)accepted;
    return status;
}

static baton_status post_until_refused(struct poster *poster)
{
    baton_status status = BATON_OK;
    while (status == BATON_OK && poster->accepted < poster->wanted) {
        status = post_next(poster);
    }
    return status;
}

static void *post_through_the_limit(void *poster)
{
    while (post_until_refused(poster) == BATON_FULL) {
        baton_yield();
    }
    return NULL;
}

static void race(int way, uint32_t wanted, bool stop_midway)
{
    struct poster posters[POSTERS];
    pthread_t threads[POSTERS];
    create_loop(10 * BATON_LOOP_BLOCK_BYTES);
    for (uint32_t i = 0; i < POSTERS; i++) {
        posters[i] = make_poster(way < WAYS ? way : (int)(COPY + 2 * i - i / 2), i, wanted);
    }
    start_loop_thread();
    for (uint32_t i = 0; i < POSTERS; i++) {
        threads[i] = test_start_thread(post_through_the_limit, &posters[i]);
    }
    if (stop_midway) {
        test_sleep_ms(1);
        stop_loop_thread();
    }
    for (uint32_t i = 0; i < POSTERS; i++) {
        test_join_thread(threads[i]);
        baton_sender_close(posters[i].sender);
    }
    if (!stop_midway) {
        stop_loop_thread();
    }
    /* Before destroy: run itself must have delivered everything. */
    for (uint32_t i = 0; i < POSTERS; i++) {
        ck_assert_uint_eq(received[i], posters[i].accepted);
        ck_assert(stop_midway || received[i] >= wanted);
    }
    destroy_loop();
}

START_TEST(racing_posters_keep_their_order_and_lose_nothing)
{
    race(_i, 12000, false);
}
END_TEST

START_TEST(a_post_that_races_stop_runs_or_is_refused)
{
    for (int round = 0; round < 3; round++) {
        race(_i, 100000000, true);
    }
}
END_TEST

START_TEST(destroy_runs_what_was_accepted_and_stop_is_final)
{
    create_loop(0);
    struct poster poster = make_poster(_i, 0, 5000);
    REQUIRE_OK(post_until_refused(&poster));
    baton_loop_stop(loop);
    baton_loop_stop(loop);
    ck_assert_int_eq(post_next(&poster), BATON_CLOSED);
    baton_sender_close(poster.sender);
    ck_assert_uint_eq(received[0], 0);
    destroy_loop();
    ck_assert_uint_eq(received[0], poster.accepted);
}
END_TEST

static void fill_and_recover(int way, size_t limit_bytes, baton_status refusal)
{
    create_loop(limit_bytes);
    struct poster poster = make_poster(way, 0, 100000000);
    refuse_memory = refusal == BATON_NO_MEMORY;
    ck_assert_int_eq(post_until_refused(&poster), refusal);
    ck_assert_int_eq(post_until_refused(&poster), refusal);
    ck_assert_uint_le(baton_loop_storage_bytes(loop), limit_bytes);
    run_until_idle();
    ck_assert_uint_eq(received[0], poster.accepted);
    refuse_memory = false;
    REQUIRE_OK(post_next(&poster));

    /* Stopping needs no storage. */
    refuse_memory = refusal == BATON_NO_MEMORY;
    ck_assert_int_eq(post_until_refused(&poster), refusal);
    baton_sender_close(poster.sender);
    destroy_loop();
    refuse_memory = false;
    ck_assert_uint_eq(received[0], poster.accepted);
}

START_TEST(the_limit_refuses_loses_nothing_and_passes)
{
    fill_and_recover(_i, 5 * BATON_LOOP_BLOCK_BYTES, BATON_FULL);
}
END_TEST

START_TEST(no_memory_refuses_loses_nothing_and_passes)
{
    fill_and_recover(_i, BATON_LOOP_STORAGE_DEFAULT_BYTES, BATON_NO_MEMORY);
}
END_TEST

START_TEST(storage_does_not_grow_while_the_loop_keeps_up)
{
    create_loop(0);
    struct poster poster = make_poster(_i, 0, 20000);
    while (poster.accepted < poster.wanted) {
        for (const uint32_t until = poster.accepted + 100; poster.accepted < until;) {
            REQUIRE_OK(post_next(&poster));
        }
        run_until_idle();
    }
    ck_assert_uint_le(baton_loop_storage_bytes(loop), 3 * BATON_LOOP_BLOCK_BYTES);
    baton_sender_close(poster.sender);
    destroy_loop();
}
END_TEST

START_TEST(only_the_first_post_to_a_sleeping_loop_makes_a_system_call)
{
    create_loop(0);
    struct poster poster = make_poster(_i, 0, 100);
    REQUIRE_OK(post_next(&poster));
    ck_assert_uint_eq(baton_load(&wakes, BATON_RELAXED), 0);
    /* Between its turns, an embedded loop counts as asleep. */
    (void)baton_loop_descriptor(loop);
    run_until_idle();
    baton_store(&wakes, 0, BATON_RELAXED);
    poster.wanted += 2000;
    REQUIRE_OK(post_until_refused(&poster));
    ck_assert_uint_eq(baton_load(&wakes, BATON_RELAXED), 1);
    baton_sender_close(poster.sender);
    destroy_loop();
}
END_TEST

static pthread_mutex_t turns = PTHREAD_MUTEX_INITIALIZER;

static void *post_in_turns(void *shared)
{
    struct poster *const poster = shared;
    for (int i = 0; i < 3000; i++) {
        pthread_mutex_lock(&turns);
        poster->way = i % 3 == 0 ? COPY : i % 3 == 1 ? WITH : POST;
        REQUIRE_OK(post_next(poster));
        pthread_mutex_unlock(&turns);
    }
    return NULL;
}

START_TEST(there_is_one_order_across_threads)
{
    create_loop(0);
    struct poster poster = make_poster(POST, 0, 0);
    start_loop_thread();
    const pthread_t other = test_start_thread(post_in_turns, &poster);
    post_in_turns(&poster);
    test_join_thread(other);
    stop_loop_thread();
    ck_assert_uint_eq(received[0], 6000);
    destroy_loop();
}
END_TEST

START_TEST(bad_arguments_are_refused_whole)
{
    const struct baton_loop_options tiny = {BATON_LOOP_STORAGE_MIN_BYTES - 1};
    ck_assert(baton_loop_create(&tiny) == NULL && errno == EINVAL);
    refuse_memory = true;
    ck_assert(baton_loop_create(NULL) == NULL && errno == ENOMEM);
    refuse_memory = false;

    create_loop(SIZE_MAX);
    struct baton_sender *const sender = baton_sender_open(loop);
    const struct baton_event events[] = {{never, NULL}, {NULL, NULL}};
    const char large[BATON_LOOP_PAYLOAD_MAX_BYTES + 1] = {0};
    const struct baton_post too_large = {.fn = never, .payload = large, .payload_bytes = sizeof large};
    size_t accepted = 1;
    ck_assert_int_eq(baton_loop_post(loop, NULL, NULL), BATON_INVALID);
    ck_assert_int_eq(baton_sender_post(sender, NULL, NULL), BATON_INVALID);
    ck_assert_int_eq(baton_loop_post_batch(loop, events, 2, &accepted), BATON_INVALID);
    ck_assert_uint_eq(accepted, 0);
    ck_assert_int_eq(baton_sender_post_batch(sender, events, 2, NULL), BATON_INVALID);
    ck_assert_int_eq(baton_loop_post_copy(loop, never, large, sizeof large), BATON_INVALID);
    ck_assert_int_eq(baton_loop_post_with(loop, &too_large), BATON_INVALID);
    REQUIRE_OK(baton_loop_post_batch(loop, NULL, 0, NULL));
    REQUIRE_OK(baton_sender_post_batch(sender, NULL, 0, NULL));
    baton_sender_close(sender);
    destroy_loop();
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("loop post");
    TCase *const tests = test_add_case(suite, "post");
    /* The last round mixes the ways. */
    tcase_add_loop_test(tests, racing_posters_keep_their_order_and_lose_nothing, 0, WAYS + 1);
    tcase_add_loop_test(tests, a_post_that_races_stop_runs_or_is_refused, 0, WAYS + 1);
    tcase_add_loop_test(tests, destroy_runs_what_was_accepted_and_stop_is_final, 0, WAYS);
    tcase_add_loop_test(tests, the_limit_refuses_loses_nothing_and_passes, 0, WAYS);
    tcase_add_loop_test(tests, no_memory_refuses_loses_nothing_and_passes, 0, WAYS);
    tcase_add_loop_test(tests, storage_does_not_grow_while_the_loop_keeps_up, 0, WAYS);
    tcase_add_loop_test(tests, only_the_first_post_to_a_sleeping_loop_makes_a_system_call, 0, WAYS);
    tcase_add_test(tests, there_is_one_order_across_threads);
    tcase_add_test(tests, bad_arguments_are_refused_whole);
    return suite;
}
