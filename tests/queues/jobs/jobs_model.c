/* The whole job pool under the model checker. A lost wake-up shows as a deadlock, and each job is freed the
 * moment that it is final. */
#include "jobs_model_world.h"

static struct baton_jobs *the_pool;
static uint32_t runs[4];
static baton_atomic_u32 latch;
static struct baton_job shared_job;

static void reset(void)
{
    reset_world();
    memset(pool_threads, 0, sizeof pool_threads);
    memset(runs, 0, sizeof runs);
    memset(&latch, 0, sizeof latch);
    memset(&shared_job, 0, sizeof shared_job);
    pool_threads_used = 0;
    with_timer_thread = false;
    with_small_stacks = false;
}

static void open_pool(uint32_t workers, size_t backlog)
{
    the_pool = baton_jobs_create(&(struct baton_jobs_options){.workers = workers, .backlog = backlog});
    MODEL_REQUIRE(the_pool != NULL);
}

static void close_pool(uint32_t model_threads)
{
    baton_jobs_destroy(the_pool);
    for (uint32_t unused = pool_threads_used + 1; unused < model_threads; unused++) {
        enter_stage(&pool_threads[unused], ENDED);
    }
}

static bool count_a_run(struct baton_job *job, void *count)
{
    (void)job;
    ++*(uint32_t *)count;
    return true;
}

static struct baton_job *submit_new(struct baton_job job)
{
    struct baton_job *const copy = malloc(sizeof *copy);
    *copy = job;
    MODEL_REQUIRE(baton_jobs_submit(the_pool, copy, BATON_FOREVER) == BATON_OK);
    return copy;
}

static enum baton_job_state wait_and_free(struct baton_job *job)
{
    MODEL_REQUIRE(baton_job_wait(job, BATON_FOREVER) == BATON_OK);
    const enum baton_job_state state = baton_job_state(job);
    free(job);
    return state;
}

static void single_jobs(void)
{
    open_pool(1, 0);
    for (uint32_t i = 1; i <= 3; i++) {
        wait_and_free(submit_new((struct baton_job){.run = count_a_run, .arg = &runs[0]}));
        MODEL_REQUIRE(runs[0] == i);
    }
    MODEL_REQUIRE(baton_jobs_shutdown(the_pool, BATON_NO_WAIT) == BATON_OK);
    close_pool(2);
}

static bool await_latch(struct baton_job *job, void *arg)
{
    (void)job;
    (void)arg;
    while (baton_load(&latch, BATON_RELAXED) == 0) {
        (void)baton_sleep_while(&latch, 0, BATON_FOREVER);
    }
    return true;
}

static bool open_latch(struct baton_job *job, void *arg)
{
    (void)job;
    (void)arg;
    baton_store(&latch, 1U, BATON_RELAXED);
    baton_wake_all(&latch);
    return true;
}

/* As after a run of very short jobs, in half of the schedules. */
static void the_pool_was_brisk(void)
{
    baton_mutex_lock(&the_pool->lock);
    the_pool->brisk = model_random(2) == 0;
    baton_mutex_unlock(&the_pool->lock);
}

static void held_up_worker(void)
{
    open_pool(2, 0);
    the_pool_was_brisk();
    struct baton_job *const first = submit_new((struct baton_job){.run = await_latch});
    struct baton_job *const second = submit_new((struct baton_job){.run = open_latch});
    wait_and_free(first);
    wait_and_free(second);
    close_pool(3);
}

static void group_with_a_cancel(void)
{
    open_pool(2, model_random(2));
    struct baton_job_group *const group = calloc(1, sizeof *group);
    struct baton_job *jobs[4];
    for (uint32_t i = 0; i < 4; i++) {
        jobs[i] = submit_new((struct baton_job){.run = count_a_run, .arg = &runs[i], .group = group});
    }
    const uint32_t victim = model_random(4);
    const bool withdrawn = baton_job_cancel(jobs[victim]);
    const bool waits_for_each = model_random(2) == 0;
    for (uint32_t i = 0; i < 4 && waits_for_each; i++) {
        MODEL_REQUIRE(baton_job_wait(jobs[i], BATON_FOREVER) == BATON_OK);
    }
    MODEL_REQUIRE(baton_jobs_wait_group(the_pool, group, waits_for_each ? BATON_NO_WAIT : BATON_FOREVER) ==
                  BATON_OK);
    free(group);
    for (uint32_t i = 0; i < 4; i++) {
        MODEL_REQUIRE(runs[i] == (i == victim && withdrawn ? 0 : 1));
        free(jobs[i]);
    }
    close_pool(3);
}

/* A cancel that comes too late leaves the job to its worker, though something more urgent has turned up. */
static void cancel_against_a_claim(void)
{
    static const struct baton_job_options urgent = {.priority = 1};
    open_pool(1, 0);
    struct baton_job *const first = submit_new((struct baton_job){.run = count_a_run, .arg = &runs[0]});
    struct baton_job *const second = submit_new((struct baton_job){.run = count_a_run, .arg = &runs[1]});
    while (model_random(32) != 0 && baton_job_state(first) != BATON_JOB_SUCCEEDED) {
    }
    const bool withdrawn = baton_job_cancel(second);
    struct baton_job *const holder = submit_new((struct baton_job){.run = await_latch, .options = &urgent});
    wait_and_free(second);
    MODEL_REQUIRE(runs[1] == (withdrawn ? 0 : 1));
    open_latch(NULL, NULL);
    wait_and_free(holder);
    wait_and_free(first);
    close_pool(2);
}

static bool wait_for_a_child(struct baton_job *job, void *arg)
{
    (void)job;
    return wait_and_free(submit_new((struct baton_job){.run = count_a_run, .arg = arg})) ==
               BATON_JOB_SUCCEEDED &&
           *(uint32_t *)arg == 1;
}

static void nested_wait(void)
{
    with_small_stacks = model_random(2) == 0;
    open_pool(2, 0);
    MODEL_REQUIRE(wait_and_free(submit_new((struct baton_job){.run = wait_for_a_child, .arg = &runs[0]})) ==
                  BATON_JOB_SUCCEEDED);
    close_pool(4);
}

static bool wait_for_two_children(struct baton_job *job, void *arg)
{
    (void)job;
    (void)arg;
    struct baton_job_group group = {0};
    struct baton_job *const children[] = {
        submit_new((struct baton_job){.run = count_a_run, .arg = &runs[2], .group = &group}),
        submit_new((struct baton_job){.run = count_a_run, .arg = &runs[3], .group = &group})};
    MODEL_REQUIRE(baton_jobs_wait_group(the_pool, &group, BATON_FOREVER) == BATON_OK);
    free(children[0]);
    free(children[1]);
    return runs[2] == 1 && runs[3] == 1;
}

/* The parent's hand and its children's share one bell, and a cancel may raid either. */
static void nested_hands(void)
{
    open_pool(1, 0);
    struct baton_job *const parent = submit_new((struct baton_job){.run = wait_for_two_children});
    struct baton_job *const next = submit_new((struct baton_job){.run = count_a_run, .arg = &runs[0]});
    struct baton_job *const last = submit_new((struct baton_job){.run = count_a_run, .arg = &runs[1]});
    while (model_random(64) != 0 && baton_job_state(parent) != BATON_JOB_SUCCEEDED) {
    }
    const bool withdrawn = baton_job_cancel(last);
    MODEL_REQUIRE(wait_and_free(parent) == BATON_JOB_SUCCEEDED);
    wait_and_free(next);
    wait_and_free(last);
    MODEL_REQUIRE(runs[0] == 1 && runs[1] == (withdrawn ? 0 : 1));
    close_pool(3);
}

static bool need_the_first_two(struct baton_job *job, void *arg)
{
    return runs[0] + runs[1] == 2 && count_a_run(job, arg);
}

static void graph_that_joins(void)
{
    open_pool(2, 0);
    struct baton_graph *const graph = baton_graph_create(0);
    for (baton_node node = 0; node < 3; node++) {
        baton_graph_add(graph, NULL, node < 2 ? count_a_run : need_the_first_two, &runs[node], NULL);
    }
    baton_graph_depend(graph, 2, 0, 0);
    baton_graph_depend(graph, 2, 1, 0);
    MODEL_REQUIRE(baton_jobs_submit(the_pool, baton_graph_job(graph), BATON_FOREVER) == BATON_OK);
    const bool cancel = model_random(2) == 0;
    if (cancel) {
        (void)baton_job_cancel(baton_graph_job(graph));
    }
    MODEL_REQUIRE(baton_job_wait(baton_graph_job(graph), BATON_FOREVER) == BATON_OK);
    MODEL_REQUIRE(cancel || runs[2] == 1);
    baton_graph_destroy(graph);
    close_pool(3);
}

static bool open_latch_after_the_first(struct baton_job *job, void *arg)
{
    MODEL_REQUIRE(runs[0] == 1);
    return open_latch(job, arg);
}

/* Nodes 0 and 1 share a hand. Its worker is held up in 1 until another has acted on the result of 0. */
static void graph_with_a_held_up_worker(void)
{
    open_pool(2, 0);
    struct baton_graph *const graph = baton_graph_create(0);
    baton_graph_add(graph, NULL, count_a_run, &runs[0], NULL);
    baton_graph_add(graph, NULL, await_latch, NULL, NULL);
    baton_graph_depend(graph, baton_graph_add(graph, NULL, open_latch_after_the_first, NULL, NULL), 0, 0);
    baton_graph_depend(graph, 2, baton_graph_add(graph, NULL, count_a_run, &runs[1], NULL), 0);
    MODEL_REQUIRE(baton_jobs_submit(the_pool, baton_graph_job(graph), BATON_FOREVER) == BATON_OK);
    for (uint32_t looks = 0; looks < 40; looks++) {
        MODEL_REQUIRE(baton_graph_state(graph, 0) != BATON_JOB_SUCCEEDED || runs[0] == 1);
    }
    MODEL_REQUIRE(baton_job_wait(baton_graph_job(graph), BATON_FOREVER) == BATON_OK);
    baton_graph_destroy(graph);
    close_pool(3);
}

enum { RANDOM_NODES = 6 };

static struct random_node {
    uint32_t needs; /* a bit for each node */
    bool fails;
    bool ran;
} random_nodes[RANDOM_NODES];

static bool check_needs(struct baton_job *job, void *arg)
{
    (void)job;
    struct random_node *const node = arg;
    for (uint32_t i = 0; i < RANDOM_NODES; i++) {
        MODEL_REQUIRE((node->needs >> i & 1) == 0 || (random_nodes[i].ran && !random_nodes[i].fails));
    }
    MODEL_REQUIRE(!node->ran);
    node->ran = true;
    return !node->fails;
}

/* Workers pass over nodes, follow chains and raid each other. */
static void random_graph(void)
{
    open_pool(2, 0);
    struct baton_graph *const graph = baton_graph_create(0);
    for (baton_node node = 0; node < RANDOM_NODES; node++) {
        const uint32_t half = model_random(1U << node);
        random_nodes[node] =
            (struct random_node){.needs = half & model_random(1U << node), .fails = model_random(12) == 0};
        baton_graph_add(graph, NULL, check_needs, &random_nodes[node], NULL);
        for (uint32_t needs = random_nodes[node].needs; needs != 0; needs &= needs - 1) {
            baton_graph_depend(graph, node, (baton_node)__builtin_ctz(needs), 0);
        }
    }
    MODEL_REQUIRE(baton_jobs_submit(the_pool, baton_graph_job(graph), BATON_FOREVER) == BATON_OK);
    MODEL_REQUIRE(baton_job_wait(baton_graph_job(graph), BATON_FOREVER) == BATON_OK);
    uint32_t succeeded = 0;
    for (baton_node node = 0; node < RANDOM_NODES; node++) {
        MODEL_REQUIRE(random_nodes[node].ran == ((random_nodes[node].needs & ~succeeded) == 0));
        MODEL_REQUIRE(random_nodes[node].ran == (baton_graph_state(graph, node) != BATON_JOB_SKIPPED));
        succeeded |= (random_nodes[node].ran && !random_nodes[node].fails ? 1U : 0U) << node;
    }
    baton_graph_destroy(graph);
    close_pool(3);
}

static void shutdown_that_cancels(void)
{
    open_pool(1, 0);
    struct baton_job *jobs[3];
    for (uint32_t i = 0; i < 3; i++) {
        jobs[i] = submit_new((struct baton_job){.run = count_a_run, .arg = &runs[i]});
    }
    (void)baton_jobs_shutdown(the_pool, BATON_NO_WAIT);
    for (uint32_t i = 0; i < 3; i++) {
        MODEL_REQUIRE(baton_job_state(jobs[i]) == (runs[i] == 1 ? BATON_JOB_SUCCEEDED : BATON_JOB_CANCELLED));
        free(jobs[i]);
    }
    close_pool(2);
}

static void cancel_against_a_delay(void)
{
    static const struct baton_job_options delayed = {.delay_ticks = 10, .timeout_ticks = 10};
    with_timer_thread = true;
    open_pool(1, 0);
    struct baton_job *const job =
        submit_new((struct baton_job){.run = count_a_run, .arg = &runs[0], .options = &delayed});
    const bool withdrawn = model_random(2) == 0 && baton_job_cancel(job);
    MODEL_REQUIRE(wait_and_free(job) == (withdrawn ? BATON_JOB_CANCELLED : BATON_JOB_SUCCEEDED));
    MODEL_REQUIRE(runs[0] == (withdrawn ? 0 : 1));
    close_pool(3);
}

static bool wait_without_a_spare(struct baton_job *job, void *arg)
{
    (void)job;
    (void)arg;
    MODEL_REQUIRE(baton_jobs_submit(the_pool, &shared_job, BATON_FOREVER) == BATON_OK);
    return baton_job_wait(&shared_job, BATON_FOREVER - 1) == BATON_FULL &&
           baton_job_wait(&shared_job, BATON_FOREVER) == BATON_OK;
}

/* Jobs need no memory. A graph or a spare thread that cannot get any says so, and nothing leaks. */
static void out_of_memory(void)
{
    open_pool(1, 0);
    struct baton_graph *const graph = baton_graph_create(0);
    struct baton_job *const parent = calloc(1, sizeof *parent);
    model_refuse_memory_after(model_random(9));
    baton_graph_add(graph, NULL, count_a_run, &runs[0], NULL);
    baton_graph_depend(graph, 0, baton_graph_add(graph, NULL, count_a_run, &runs[0], NULL), 1);
    MODEL_REQUIRE(baton_jobs_submit(the_pool, baton_graph_job(graph), BATON_FOREVER) == BATON_NO_MEMORY);
    baton_graph_destroy(graph);
    shared_job.run = count_a_run;
    shared_job.arg = &runs[1];
    parent->run = wait_without_a_spare;
    MODEL_REQUIRE(baton_jobs_submit(the_pool, parent, BATON_FOREVER) == BATON_OK);
    MODEL_REQUIRE(wait_and_free(parent) == BATON_JOB_SUCCEEDED && runs[0] == 0 && runs[1] == 1);
    close_pool(2);
}

/* A thread that learns of a job only from its state may use it. */
static void submit_the_shared_job(void)
{
    open_pool(1, 0);
    shared_job.run = count_a_run;
    shared_job.arg = &runs[0];
    MODEL_REQUIRE(baton_jobs_submit(the_pool, &shared_job, BATON_FOREVER) == BATON_OK);
    await_stage_after(&pool_threads[2], UNBORN);
    close_pool(2);
}

static void cancel_the_shared_job(void)
{
    for (uint32_t tries = 0; tries < 20 && !baton_job_cancel(&shared_job); tries++) {
        baton_yield();
    }
    enter_stage(&pool_threads[2], ENDED);
}

enum { RUNS = 5000 };

const struct model_suite model_suite = {
    .scenarios =
        {
            {"single jobs", reset, {single_jobs, pool_thread}, .runs = RUNS},
            {"a bystander cancels",
             reset,
             {submit_the_shared_job, pool_thread, cancel_the_shared_job},
             .runs = RUNS},
            {"a worker is held up", reset, {held_up_worker, pool_thread, pool_thread}, .runs = RUNS},
            {"a group with a cancel", reset, {group_with_a_cancel, pool_thread, pool_thread}, .runs = RUNS},
            {"a cancel against a claim", reset, {cancel_against_a_claim, pool_thread}, .runs = RUNS},
            {"a nested wait", reset, {nested_wait, pool_thread, pool_thread, pool_thread}, .runs = RUNS},
            {"nested hands", reset, {nested_hands, pool_thread, pool_thread}, .runs = RUNS},
            {"a graph that joins", reset, {graph_that_joins, pool_thread, pool_thread}, .runs = RUNS},
            {"a worker is held up in a graph",
             reset,
             {graph_with_a_held_up_worker, pool_thread, pool_thread},
             .runs = RUNS},
            {"a random graph", reset, {random_graph, pool_thread, pool_thread}, .runs = RUNS},
            {"out of memory", reset, {out_of_memory, pool_thread}, .runs = RUNS / 10},
            {"a shutdown that cancels", reset, {shutdown_that_cancels, pool_thread}, .runs = RUNS},
            {"a cancel against a delay",
             reset,
             {cancel_against_a_delay, pool_thread, pool_thread},
             .runs = RUNS},
        },
    .mutates = {"src/jobs/"},
};
