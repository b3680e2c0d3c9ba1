/* Random graphs against a plain model. Each is run several times, with other failures, other slow jobs and
 * now and then a cancel, and grows in between. */
#include "fixture.h"

enum { MOST_NODES = 1200, MOST_NEEDS = 3, RUNS = 6, SHAPES = 32 };

static struct random_node {
    baton_node id;
    uint32_t needs[MOST_NEEDS]; /* earlier entries */
    uint32_t need_count;
    bool fails;
    bool dawdles;
    bool cancels;
    uint32_t runs;
} nodes[MOST_NODES];

static struct shape {
    uint32_t workers;
    uint32_t parallelism;
    uint32_t reach; /* how far back a dependency may be; 1 makes chains */
    bool added_in_order;
    bool has_options;
} shape;

static uint64_t seed;
static struct baton_graph *graph;
static baton_atomic_u32 running_now;

static bool one_in(uint32_t odds)
{
    return odds != 0 && test_random_below(&seed, odds) == 0;
}

static bool check_dependencies(struct baton_job *job, void *arg)
{
    (void)job;
    struct random_node *const node = arg;
    TEST_REQUIRE(baton_fetch_add(&running_now, 1, BATON_RELAXED) <
                 (shape.parallelism != 0 ? shape.parallelism : shape.workers));
    for (uint32_t i = 0; i < node->need_count; i++) {
        TEST_REQUIRE(nodes[node->needs[i]].runs == 1 && !nodes[node->needs[i]].fails);
    }
    if (node->dawdles) {
        test_sleep_ms(1);
    }
    if (node->cancels) {
        TEST_REQUIRE(!baton_job_cancel(baton_graph_job(graph)));
    }
    node->runs++;
    (void)baton_fetch_sub(&running_now, 1, BATON_RELAXED);
    return !node->fails;
}

static void grow(uint32_t first, uint32_t end)
{
    static const struct baton_job_options watched = {.timeout_ticks = UINT64_MAX};
    for (uint32_t i = 0; i < end - first; i++) {
        struct random_node *const node = &nodes[first + (shape.added_in_order ? i : i * 7 % (end - first))];
        node->id = baton_graph_add(graph, NULL, check_dependencies, node,
                                   shape.has_options && one_in(5) ? &watched : NULL);
    }
    for (uint32_t i = first; i < end; i++) {
        nodes[i].need_count = i == 0 ? 0 : one_in(3) ? test_random_below(&seed, MOST_NEEDS + 1) : 1;
        for (uint32_t need = 0; need < nodes[i].need_count; need++) {
            nodes[i].needs[need] = i - 1 - test_random_below(&seed, i < shape.reach ? i : shape.reach);
            TEST_REQUIRE(baton_graph_depend(graph, nodes[i].id, nodes[nodes[i].needs[need]].id, 0) ==
                         BATON_OK);
        }
    }
}

static enum baton_job_state expected_state(const struct random_node *node)
{
    for (uint32_t need = 0; need < node->need_count; need++) {
        if (baton_graph_state(graph, nodes[node->needs[need]].id) != BATON_JOB_SUCCEEDED) {
            return BATON_JOB_SKIPPED;
        }
    }
    return node->fails ? BATON_JOB_FAILED : BATON_JOB_SUCCEEDED;
}

static void run_and_check(uint32_t count)
{
    const uint32_t failure_odds = one_in(2) ? 0 : 200;
    const uint32_t dawdling_odds = one_in(2) ? 0 : 150;
    const uint32_t canceller = one_in(4) ? test_random_below(&seed, count) : count;
    for (uint32_t i = 0; i < count; i++) {
        nodes[i].fails = one_in(failure_odds);
        nodes[i].dawdles = one_in(dawdling_odds);
        nodes[i].cancels = i == canceller;
        nodes[i].runs = 0;
    }
    submit(baton_graph_job(graph));
    const enum baton_job_state whole = final_state(baton_graph_job(graph));
    const bool cancelled = canceller < count && nodes[canceller].runs == 1;
    bool all_succeeded = true;
    for (uint32_t i = 0; i < count; i++) {
        const enum baton_job_state state = baton_graph_state(graph, nodes[i].id);
        const enum baton_job_state expected = expected_state(&nodes[i]);
        if (cancelled && state == BATON_JOB_CANCELLED) {
            TEST_REQUIRE(nodes[i].runs <= (nodes[i].fails ? 1U : 0U));
        } else {
            TEST_REQUIRE(state == expected && nodes[i].runs == (expected == BATON_JOB_SKIPPED ? 0U : 1U));
        }
        TEST_REQUIRE((baton_graph_blocker(graph, nodes[i].id) != BATON_NO_NODE) ==
                     (expected == BATON_JOB_SKIPPED));
        all_succeeded &= state == BATON_JOB_SUCCEEDED;
    }
    TEST_REQUIRE(whole == (all_succeeded ? BATON_JOB_SUCCEEDED
                           : cancelled   ? BATON_JOB_CANCELLED
                                         : BATON_JOB_FAILED));
}

START_TEST(each_job_runs_once_after_its_dependencies_or_is_skipped_for_one)
{
    static const uint32_t reaches[] = {1, 3, 40, MOST_NODES};
    seed = test_seed() + (uint64_t)_i;
    shape.reach = reaches[_i % 4];
    shape.added_in_order = (_i & 4) == 0;
    shape.has_options = _i / 8 == 2;
    shape.parallelism = _i / 8 == 3 ? 1 + test_random_below(&seed, 2) : 0;
    shape.workers = 1 + test_random_below(&seed, 4);
    open_pool(shape.workers, 0);
    graph = baton_graph_create(shape.parallelism);
    ck_assert_ptr_nonnull(graph);
    for (uint32_t count = 0; count < MOST_NODES; count += MOST_NODES / 2) {
        grow(count, count + MOST_NODES / 2);
        for (int run = 0; run < RUNS / 2; run++) {
            run_and_check(count + MOST_NODES / 2);
        }
    }
    baton_jobs_destroy(pool);
    baton_graph_destroy(graph);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("jobs");
    tcase_add_loop_test(test_add_case(suite, "random graphs"),
                        each_job_runs_once_after_its_dependencies_or_is_skipped_for_one, 0, SHAPES);
    return suite;
}
