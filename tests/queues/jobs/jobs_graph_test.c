/* Graphs: order, limits, failures, cycles, repetition and size. */
#include "fixture.h"

static struct baton_graph *graph;

static void open_graph(uint32_t workers, uint32_t parallelism)
{
    open_pool(workers, 0);
    graph = baton_graph_create(parallelism);
    ck_assert_ptr_nonnull(graph);
}

static void close_graph(void)
{
    baton_jobs_destroy(pool);
    baton_graph_destroy(graph);
}

static baton_node add_letter(char *letter, const struct baton_job_options *options)
{
    return baton_graph_add(graph, NULL, log_letter, letter, options);
}

static enum baton_job_state run_graph(void)
{
    submit(baton_graph_job(graph));
    return final_state(baton_graph_job(graph));
}

static enum baton_job_state state_of(baton_node node)
{
    return baton_graph_state(graph, node);
}

START_TEST(an_empty_graph_succeeds)
{
    open_graph(1, 0);
    ck_assert_int_eq(run_graph(), BATON_JOB_SUCCEEDED);
    ck_assert_int_eq(state_of(0), BATON_JOB_IDLE);
    close_graph();
}
END_TEST

START_TEST(priorities_rank_the_ready_jobs_and_a_graph_can_grow_between_runs)
{
    open_graph(3, 1);
    add_letter(LETTER('d'), &(struct baton_job_options){.priority = -1});
    add_letter(LETTER('c'), NULL);
    const baton_node b = add_letter(LETTER('b'), &(struct baton_job_options){.priority = 3});
    baton_graph_depend(graph, b, add_letter(LETTER('a'), &(struct baton_job_options){.priority = 1}), 0);
    ck_assert_int_eq(run_graph(), BATON_JOB_SUCCEEDED);
    baton_graph_depend(graph, add_letter(LETTER('e'), NULL), 0, 0);
    ck_assert_int_eq(run_graph(), BATON_JOB_SUCCEEDED);
    ck_assert_str_eq(job_log, "abcdabcde");
    close_graph();
}
END_TEST

START_TEST(under_a_limit_a_chain_takes_turns_with_its_equals)
{
    open_graph(1, 1);
    const baton_node a = add_letter(LETTER('a'), NULL);
    baton_graph_depend(graph, add_letter(LETTER('c'), NULL), a, 0);
    add_letter(LETTER('b'), NULL);
    ck_assert_int_eq(run_graph(), BATON_JOB_SUCCEEDED);
    ck_assert_str_eq(job_log, "abc");
    close_graph();
}
END_TEST

START_TEST(each_job_says_what_it_waits_for_and_cancelling_ends_them_all)
{
    open_graph(2, 1);
    const baton_node first = add_letter(LETTER('a'), NULL);
    const baton_node running = baton_graph_add(graph, "running", run_until_stopped, NULL, NULL);
    const baton_node crowded_out = add_letter(LETTER('b'), NULL);
    const baton_node dependent = add_letter(LETTER('c'), NULL);
    const baton_node delayed = add_letter(LETTER('d'), NULL);
    baton_graph_depend(graph, dependent, running, 0);
    baton_graph_depend(graph, dependent, first, 0);
    baton_graph_depend(graph, delayed, first, AN_HOUR);
    submit(baton_graph_job(graph));
    while (state_of(running) != BATON_JOB_RUNNING) {
        test_sleep_ms(1);
    }
    ck_assert_int_eq(state_of(crowded_out), BATON_JOB_AWAITING_SLOT);
    ck_assert_int_eq(state_of(dependent), BATON_JOB_AWAITING_DEPENDENCY);
    ck_assert_str_eq(baton_graph_name(graph, baton_graph_blocker(graph, dependent)), "running");
    ck_assert_int_eq(state_of(delayed), BATON_JOB_AWAITING_TIME);
    ck_assert(!baton_job_cancel(baton_graph_job(graph)));
    ck_assert_int_eq(final_state(baton_graph_job(graph)), BATON_JOB_CANCELLED);
    for (baton_node node = running; node <= delayed; node++) {
        ck_assert_int_eq(state_of(node), BATON_JOB_CANCELLED);
    }
    close_graph();
}
END_TEST

START_TEST(a_graph_that_never_starts_cancels_its_jobs)
{
    open_graph(1, 0);
    add_letter(LETTER('a'), NULL);
    add_letter(LETTER('b'), NULL);
    baton_graph_depend(graph, add_letter(LETTER('c'), NULL), 0, 0);
    baton_graph_job(graph)->options = &(struct baton_job_options){.delay_ticks = AN_HOUR};
    submit(baton_graph_job(graph));
    ck_assert_int_eq(state_of(1), BATON_JOB_AWAITING_GRAPH);
    ck_assert_int_eq(state_of(2), BATON_JOB_AWAITING_DEPENDENCY);
    ck_assert_int_eq(baton_jobs_shutdown(pool, BATON_NO_WAIT), BATON_TIMEOUT);
    ck_assert_int_eq(state_of(1), BATON_JOB_CANCELLED);
    close_graph();
}
END_TEST

static bool note_the_time(struct baton_job *job, void *time)
{
    (void)job;
    *(baton_ticks *)time = baton_now();
    return true;
}

START_TEST(each_delay_counts_from_its_own_dependency)
{
    baton_ticks times[3];
    open_graph(2, 0);
    for (size_t i = 0; i < 3; i++) {
        baton_graph_add(graph, NULL, note_the_time, &times[i], NULL);
    }
    baton_graph_depend(graph, 1, 0, A_MOMENT);
    baton_graph_depend(graph, 2, 0, 5 * A_MOMENT);
    baton_graph_depend(graph, 2, 1, A_MOMENT);
    ck_assert_int_eq(run_graph(), BATON_JOB_SUCCEEDED);
    ck_assert_uint_ge(times[1], times[0] + A_MOMENT);
    ck_assert_uint_ge(times[2], times[0] + 5 * A_MOMENT);
    ck_assert_uint_ge(times[2], times[1] + A_MOMENT);
    close_graph();
}
END_TEST

START_TEST(a_delay_runs_while_the_only_worker_is_in_a_long_job)
{
    const struct baton_job_options an_hour_later = {.delay_ticks = AN_HOUR};
    open_graph(1, 0);
    const baton_node first = add_letter(LETTER('a'), NULL);
    const baton_node long_job = baton_graph_add(graph, NULL, run_until_stopped, NULL, NULL);
    const baton_node delayed = add_letter(LETTER('b'), _i == 0 ? &an_hour_later : NULL);
    baton_graph_depend(graph, delayed, first, _i == 0 ? 0 : AN_HOUR);
    submit(baton_graph_job(graph));
    while (state_of(long_job) != BATON_JOB_RUNNING) {
        test_sleep_ms(1);
    }
    ck_assert_int_eq(state_of(delayed), BATON_JOB_AWAITING_TIME);
    ck_assert(!baton_job_cancel(baton_graph_job(graph)));
    close_graph();
}
END_TEST

START_TEST(a_graph_repeats_and_its_jobs_retry)
{
    open_graph(2, 0);
    add_letter(LETTER('a'), NULL);
    baton_graph_depend(graph, add_letter(LETTER('B'), &(struct baton_job_options){.retries = 1}), 0, 0);
    baton_graph_job(graph)->options = &(struct baton_job_options){.period_ticks = A_MOMENT, .most_runs = 2};
    ck_assert_int_eq(run_graph(), BATON_JOB_FAILED);
    ck_assert_str_eq(job_log, "aBBaBB");
    ck_assert_uint_eq(baton_job_report(baton_graph_job(graph)).failed_runs, 2);
    ck_assert_uint_eq(baton_graph_report(graph, 1).attempts, 2);
    close_graph();
}
END_TEST

/* Its next run is due again before the worker has finished with the last. */
START_TEST(an_empty_graph_with_the_shortest_period_holds_up_nothing)
{
    open_graph(1, 0);
    struct baton_job *const repeating = baton_graph_job(graph);
    repeating->options = &(struct baton_job_options){.period_ticks = 1};
    submit(repeating);
    while (baton_job_report(repeating).runs < 3) {
        test_sleep_ms(1);
    }
    struct baton_job other = {.run = log_letter, .arg = LETTER('a')};
    submit(&other);
    ck_assert_int_eq(final_state(&other), BATON_JOB_SUCCEEDED);
    (void)baton_job_cancel(repeating);
    ck_assert_int_eq(final_state(repeating), BATON_JOB_CANCELLED);
    close_graph();
}
END_TEST

START_TEST(a_graph_that_times_out_stops_its_jobs)
{
    open_graph(1, 0);
    baton_graph_add(graph, NULL, run_until_stopped, NULL, NULL);
    baton_graph_depend(graph, add_letter(LETTER('a'), NULL), 0, 0);
    baton_graph_job(graph)->options = &(struct baton_job_options){.timeout_ticks = A_MOMENT};
    ck_assert_int_eq(run_graph(), BATON_JOB_TIMED_OUT);
    ck_assert_int_eq(state_of(0), BATON_JOB_CANCELLED);
    ck_assert_str_eq(job_log, "");
    close_graph();
}
END_TEST

static bool open_the_gate(struct baton_job *job, void *arg)
{
    (void)job;
    (void)arg;
    open_gate();
    return true;
}

START_TEST(a_held_up_worker_hides_neither_its_results_nor_its_other_jobs)
{
    char letter = 'a';
    open_graph(2, 0);
    for (baton_node node = 0; node < 20; node++) {
        baton_graph_add(graph, NULL, node == (baton_node)_i ? wait_at_gate : log_letter, &letter, NULL);
    }
    const baton_node opener = baton_graph_add(graph, NULL, open_the_gate, NULL, NULL);
    for (baton_node node = 0; node < 20; node++) {
        if (node != (baton_node)_i) {
            baton_graph_depend(graph, opener, node, 0);
        }
    }
    ck_assert_int_eq(run_graph(), BATON_JOB_SUCCEEDED);
    close_graph();
}
END_TEST

START_TEST(a_more_urgent_job_goes_between_two_jobs_of_a_graph)
{
    struct baton_job other = {.run = log_letter, .arg = LETTER('a')};
    const struct baton_job_options one_step = {.priority = _i == 0 ? 1 : -1};
    open_graph(1, 0);
    (_i == 0 ? &other : baton_graph_job(graph))->options = &one_step;
    baton_graph_add(graph, NULL, submit_the_argument, &other, NULL);
    add_letter(LETTER('b'), NULL);
    baton_graph_depend(graph, add_letter(LETTER('c'), NULL), 0, 0);
    ck_assert_int_eq(run_graph(), BATON_JOB_SUCCEEDED);
    close_graph();
    ck_assert_str_eq(job_log, "abc");
}
END_TEST

static bool run_the_graph(struct baton_job *job, void *arg)
{
    (void)job;
    (void)arg;
    return run_graph() == BATON_JOB_SUCCEEDED;
}

START_TEST(a_job_can_run_a_graph_on_one_worker)
{
    open_graph(1, 0);
    add_letter(LETTER('a'), NULL);
    baton_graph_depend(graph, add_letter(LETTER('b'), NULL), 0, A_MOMENT);
    struct baton_job job = {.run = run_the_graph};
    submit(&job);
    ck_assert_int_eq(final_state(&job), BATON_JOB_SUCCEEDED);
    ck_assert_str_eq(job_log, "ab");
    close_graph();
}
END_TEST

static void expect_refusal(const char *reason)
{
    ck_assert_int_eq(baton_jobs_submit(pool, baton_graph_job(graph), BATON_FOREVER), BATON_INVALID);
    ck_assert_str_eq(baton_job_error(baton_graph_job(graph)), reason);
    close_graph();
    ck_assert_str_eq(job_log, "");
}

START_TEST(a_cycle_is_refused_and_named)
{
    static const char *const names[] = {"after", "before", "fetch", "clean", NULL};
    static const baton_node needs[][2] = {{0, 3}, {2, 1}, {3, 2}, {4, 3}, {2, 4}};
    char letter = 'a';
    open_graph(1, 0);
    for (size_t i = 0; i < 5; i++) {
        baton_graph_add(graph, names[i], log_letter, &letter, NULL);
    }
    for (size_t i = 0; i < 5; i++) {
        ck_assert_int_eq(baton_graph_depend(graph, needs[i][0], needs[i][1], 0), BATON_OK);
    }
    expect_refusal("a cycle of 3: fetch needs #4 needs clean needs fetch");

    open_graph(1, 0);
    baton_graph_depend(graph, add_letter(&letter, NULL), 0, 0);
    expect_refusal("a cycle of 1: #0 needs #0");

    open_graph(1, 0);
    add_letter(&letter, NULL);
    for (baton_node node = 0; node < 999; node++) {
        baton_graph_depend(graph, node, add_letter(&letter, NULL), 0);
    }
    baton_graph_depend(graph, 999, 0, 0);
    expect_refusal("a cycle of 1000: #0 needs #1 needs #2 needs #3 needs #4 needs #5 needs #6 needs #7 needs "
                   "... needs #0");
}
END_TEST

START_TEST(a_mistake_in_building_is_reported_at_submission)
{
    open_graph(1, 0);
    ck_assert_int_eq(baton_graph_depend(graph, add_letter(LETTER('a'), NULL), 7, 0), BATON_INVALID);
    ck_assert_uint_eq(add_letter(LETTER('b'), NULL), BATON_NO_NODE);
    expect_refusal("#0 was made to depend on #7, but the graph has 1 jobs");

    open_graph(1, 0);
    baton_graph_add(graph, "fetch", log_letter, NULL, &(struct baton_job_options){.daily = true});
    expect_refusal("fetch: only a whole graph can repeat or post its completion");
}
END_TEST

static bool count_up(struct baton_job *job, void *count)
{
    (void)job;
    return (*(uint32_t *)count)++ != UINT32_MAX;
}

#ifdef __SANITIZE_THREAD__
enum { LONG_CHAIN = 50000 }; /* its shadow memory makes a million too slow */
#else
enum { LONG_CHAIN = 1000000 };
#endif

START_TEST(a_very_long_chain_runs_and_is_skipped_without_recursion)
{
    uint32_t count = 0;
    open_graph(2, 0);
    baton_graph_add(graph, NULL, count_up, &count, NULL);
    for (baton_node node = 1; node < LONG_CHAIN; node++) {
        baton_graph_depend(graph, baton_graph_add(graph, NULL, count_up, &count, NULL), node - 1, 0);
    }
    ck_assert_int_eq(run_graph(), BATON_JOB_SUCCEEDED);
    ck_assert_uint_eq(count, LONG_CHAIN);
    count = UINT32_MAX;
    ck_assert_int_eq(run_graph(), BATON_JOB_FAILED);
    ck_assert_int_eq(state_of(LONG_CHAIN - 1), BATON_JOB_SKIPPED);
    close_graph();
}
END_TEST

START_TEST(a_failure_skips_at_once_what_no_worker_has_come_to)
{
    open_graph(1, 0);
    add_letter(LETTER('A'), NULL);
    baton_graph_add(graph, NULL, run_until_stopped, NULL, NULL);
    baton_node last = 0;
    for (int i = 0; i < 1000; i++) {
        last = baton_graph_add(graph, NULL, run_until_stopped, NULL, NULL);
    }
    baton_graph_depend(graph, last, 0, 0);
    baton_graph_depend(graph, last, 1, 0);
    submit(baton_graph_job(graph));
    while (state_of(1) != BATON_JOB_RUNNING) {
        test_sleep_ms(1);
    }
    ck_assert_int_eq(state_of(last), BATON_JOB_SKIPPED);
    ck_assert(!baton_job_cancel(baton_graph_job(graph)));
    ck_assert_int_eq(final_state(baton_graph_job(graph)), BATON_JOB_CANCELLED);
    ck_assert_int_eq(state_of(last), BATON_JOB_SKIPPED);
    close_graph();
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("jobs");
    TCase *const tests = test_add_case(suite, "graphs");
    tcase_add_test(tests, an_empty_graph_succeeds);
    tcase_add_test(tests, priorities_rank_the_ready_jobs_and_a_graph_can_grow_between_runs);
    tcase_add_test(tests, under_a_limit_a_chain_takes_turns_with_its_equals);
    tcase_add_test(tests, each_job_says_what_it_waits_for_and_cancelling_ends_them_all);
    tcase_add_test(tests, a_graph_that_never_starts_cancels_its_jobs);
    tcase_add_test(tests, each_delay_counts_from_its_own_dependency);
    tcase_add_loop_test(tests, a_delay_runs_while_the_only_worker_is_in_a_long_job, 0, 2);
    tcase_add_test(tests, a_graph_repeats_and_its_jobs_retry);
    tcase_add_test(tests, an_empty_graph_with_the_shortest_period_holds_up_nothing);
    tcase_add_test(tests, a_graph_that_times_out_stops_its_jobs);
    tcase_add_loop_test(tests, a_held_up_worker_hides_neither_its_results_nor_its_other_jobs, 0, 4);
    tcase_add_loop_test(tests, a_more_urgent_job_goes_between_two_jobs_of_a_graph, 0, 2);
    tcase_add_test(tests, a_job_can_run_a_graph_on_one_worker);
    tcase_add_test(tests, a_cycle_is_refused_and_named);
    tcase_add_test(tests, a_mistake_in_building_is_reported_at_submission);
    tcase_add_test(tests, a_very_long_chain_runs_and_is_skipped_without_recursion);
    tcase_add_test(tests, a_failure_skips_at_once_what_no_worker_has_come_to);
    return suite;
}
