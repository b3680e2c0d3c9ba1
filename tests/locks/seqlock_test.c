#include "support/test.h"

#include <baton/seqlock.h>

#include <signal.h>
#include <string.h>
#include <sys/time.h>

struct odd {
    uint8_t bytes[7];
};

struct wide {
    uint64_t words[9];
};

BATON_SEQLOCK_DEFINE(shared_odd, struct odd)
BATON_SEQLOCK_DEFINE(shared_wide, struct wide)
BATON_SEQLOCK_DEFINE(shared_text, const char *)

enum { WRITES = 50000, INTERRUPTS = 100 };

static struct shared_wide shared;
static baton_atomic_u32 interrupts;

static void publish(uint64_t number)
{
    struct wide value;
    for (size_t i = 0; i < 9; i++) {
        value.words[i] = number * (i + 1);
    }
    shared_wide_write(&shared, &value);
}

/* A signal handler calls this, so it aborts rather than asserts. */
static uint64_t read_whole(void)
{
    struct wide value;
    shared_wide_read(&shared, &value);
    for (size_t i = 0; i < 9; i++) {
        if (value.words[i] != value.words[0] * (i + 1)) {
            __builtin_trap();
        }
    }
    return value.words[0];
}

START_TEST(values_of_any_size_travel_as_the_version_wraps)
{
    struct shared_odd lock = {0};
    struct odd got = {{1}};
    uint64_t random = test_seed();
    ck_assert(shared_odd_try_read(&lock, &got));
    ck_assert_mem_eq(&got, &(struct odd){{0}}, sizeof got);
    baton_store(&lock.version, UINT32_MAX - 4, BATON_RELAXED);
    for (uint32_t round = 0; round < 10; round++) {
        struct odd sent;
        const uint64_t bits = test_random(&random);
        memcpy(&sent, &bits, sizeof sent);
        shared_odd_write(&lock, &sent);
        ck_assert(shared_odd_try_read(&lock, &got));
        ck_assert_mem_eq(&got, &sent, sizeof got);

        struct odd pair[2] = {{{0}}, {{1}}};
        shared_odd_read(&lock, &pair[0]);
        ck_assert_mem_eq(&pair[0], &sent, sizeof sent);
        ck_assert_uint_eq(pair[1].bytes[0], 1); /* the rest of the last word is not written */
    }

    struct shared_text text = {0};
    const char *word = "word";
    const char *copy = NULL;
    shared_text_write(&text, &word);
    shared_text_read(&text, &copy);
    ck_assert_ptr_eq(copy, word);
}
END_TEST

static void *read_until_last(BATON_UNUSED void *unused)
{
    for (uint64_t latest = 0; latest < WRITES;) {
        const uint64_t number = read_whole();
        TEST_REQUIRE(number >= latest);
        latest = number;
    }
    return NULL;
}

START_TEST(readers_get_whole_values_in_order)
{
    const pthread_t readers[] = {test_start_thread(read_until_last, NULL),
                                 test_start_thread(read_until_last, NULL)};
    for (uint64_t number = 1; number <= WRITES; number++) {
        publish(number);
    }
    test_join_thread(readers[0]);
    test_join_thread(readers[1]);
}
END_TEST

static void read_in_handler(BATON_UNUSED int signal)
{
    (void)read_whole();
    (void)baton_fetch_add(&interrupts, 1, BATON_RELAXED);
}

static void write_in_handler(BATON_UNUSED int signal)
{
    publish(baton_fetch_add(&interrupts, 1, BATON_RELAXED));
}

/* With one copy of the value, a handler that read during a write would spin for ever. */
START_TEST(a_handler_may_interrupt_the_writer_or_a_reader)
{
    const bool handler_reads = _i == 0;
    const struct sigaction action = {.sa_handler = handler_reads ? read_in_handler : write_in_handler};
    const struct itimerval often = {.it_interval.tv_usec = 200, .it_value.tv_usec = 200};
    ck_assert_int_eq(sigaction(SIGALRM, &action, NULL), 0);
    ck_assert_int_eq(setitimer(ITIMER_REAL, &often, NULL), 0);
    for (uint64_t number = 0; baton_load(&interrupts, BATON_RELAXED) < INTERRUPTS; number++) {
        if (handler_reads) {
            publish(number);
        } else {
            (void)read_whole();
        }
    }
    ck_assert_int_eq(setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL), 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("seqlock");
    TCase *cases = test_add_case(suite, "seqlock");
    tcase_add_test(cases, values_of_any_size_travel_as_the_version_wraps);
    tcase_add_test(cases, readers_get_whole_values_in_order);
    tcase_add_loop_test(cases, a_handler_may_interrupt_the_writer_or_a_reader, 0, 2);
    return suite;
}
