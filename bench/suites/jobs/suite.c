/* Suite `jobs`: which pools race at which work. docs/jobs.md explains the method. */
#include "jobs.h"

#include "suites/redis/redis.h"

enum {
    THOUSAND = 1000,
    MILLION = 1000000,
    US = 1000,
    ROUNDS_WHEN_LARGE = 3, /* below the full scale */
};

static const struct pool_kind {
    struct bench_contender row;
    bool runs_beside_submitters; /* so the number of workers is worth racing */
    uint32_t most_nodes;         /* below the full scale, where time is short */
} pools[] = {
    {{"baton", BENCH_BATON, "bounded, states, cancel, sleeps", .run = jobs_run_baton}, true, MILLION},
    {{"channel-pool", BENCH_BASELINE, "FIFO, bounded, sleeps", .run = jobs_run_channel_pool}, true, 30000},
    {{"thread-each", BENCH_BASELINE, "unbounded", .run = jobs_run_thread_each}, false, THOUSAND},
    {{"mutex-pool", BENCH_BASELINE, "FIFO, unbounded, sleeps", .run = jobs_run_mutex_pool}, true, MILLION},
    {{"gthreadpool", BENCH_PEER, "FIFO, unbounded, sleeps", .run = jobs_run_glib,
      .package = "libglib2.0-dev"},
     true,
     30000},
    {{"libuv", BENCH_PEER, "FIFO, unbounded, cancel, sleeps", .run = jobs_run_libuv, .package = "libuv1-dev"},
     true,
     THOUSAND},
    {{"tbb-task-group", BENCH_PEER, "unordered, unbounded; the waiter runs jobs",
      .run = jobs_run_tbb_task_group, .package = "libtbb-dev"},
     false,
     MILLION},
    {{"openmp", BENCH_PEER, "unordered, spins; the submitter runs jobs", .run = jobs_run_openmp,
      .package = "a compiler with OpenMP"},
     false,
     MILLION},
};

static void add_pools(struct bench_plan *plan, const struct jobs_config *config)
{
    for (size_t i = 0; i < sizeof pools / sizeof pools[0]; i++) {
        struct bench_contender row = pools[i].row;
        if (config->nodes == 0 && pools[i].runs_beside_submitters) {
            row.setups[JOBS_WORKER_EACH_CPU] = "a worker for each CPU";
            row.setups[JOBS_ONE_WORKER_FEWER] = "one worker fewer";
        }
        /* `depend` puts a task's whole list on the stack, and takes quadratic time over a wide fan. */
        if (config->nodes != 0 && row.run == jobs_run_openmp && config->nodes <= THOUSAND) {
            row.setups[JOBS_OPENMP_COUNTERS] = "counters";
            row.setups[JOBS_OPENMP_DEPEND] = "depend";
        }
        if (config->nodes > THOUSAND && row.run == jobs_run_thread_each) {
            row.skip = "too many threads";
        } else if (config->nodes > pools[i].most_nodes && bench_scale(plan) != BENCH_FULL) {
            row.skip = "slow at this size; runs with --full";
        }
        bench_add_contender(plan, &row);
    }
}

static void plan_stream(struct bench_plan *plan, unsigned submitters, uint64_t work_ns)
{
    const struct jobs_config config = {JOBS_STREAM, submitters, .work_turns = jobs_turns_for(work_ns)};
    const char *const family = work_ns == 0 ? "empty" : "1us";
    bench_add_case(plan, &(struct bench_case){.name = bench_format("%s-%u", family, submitters),
                                              .summary = "submit a job and have it run",
                                              .reference = "mutex-pool",
                                              .family = family,
                                              .params = {{"producers", submitters}, {"work", work_ns}},
                                              .config = bench_keep(&config, sizeof config),
                                              .ops_multiple = submitters,
                                              .stretch = 2,
                                              .unpinned = true});
    add_pools(plan, &config);
    bench_add_contender(plan, &(struct bench_contender){.name = "baton-with-options",
                                                        .origin = BENCH_BATON,
                                                        .guarantees = "as baton, with a priority",
                                                        .run = jobs_run_baton_with_options});
    redis_add_contenders(plan, (struct redis_stream){.producers = submitters,
                                                     .consumers = bench_cpu_count(plan),
                                                     .bytes = sizeof(uint64_t),
                                                     .handle = jobs_do,
                                                     .before = jobs_prepare,
                                                     .after = jobs_verify});
}

static void plan_latency(struct bench_plan *plan, const char *name, uint64_t gap_ns, uint64_t ops)
{
    const struct jobs_config config = {JOBS_LATENCY, 1, .gap_ns = gap_ns};
    bench_add_case(plan,
                   &(struct bench_case){.name = name,
                                        .summary = "from when a job was meant to be submitted to its start",
                                        .reference = "mutex-pool",
                                        .family = "latency",
                                        .params = {{"rate", 1000000000 / gap_ns}},
                                        .config = bench_keep(&config, sizeof config),
                                        .ops = ops,
                                        .unpinned = true,
                                        .rank_by = "p50",
                                        .omit_time = true});
    add_pools(plan, &config);
    bench_add_contender(plan, &(struct bench_contender){.name = "baton-spinning",
                                                        .origin = BENCH_BATON,
                                                        .guarantees = "as baton; one worker spins for 5 ms",
                                                        .run = jobs_run_baton_spinning});
}

static void plan_graph(struct bench_plan *plan, enum jobs_workload shape, const char *family, uint32_t nodes,
                       uint64_t work_ns)
{
    const struct jobs_config config = {shape, 1, .work_turns = jobs_turns_for(work_ns), .nodes = nodes};
    const uint64_t small_runs = bench_by_scale(plan, 1, 3, 5, 30);
    const char *const size = nodes >= MILLION ? "1m" : bench_format("%uk", nodes / THOUSAND);
    bench_add_case(
        plan, &(struct bench_case){
                  .name = bench_format("%s-%s", family, size),
                  .summary = "one node of a graph that is built and has run before; `once` includes building",
                  .reference = "mutex-pool",
                  .family = family,
                  .params = {{"nodes", nodes}, {"work", work_ns}},
                  .config = bench_keep(&config, sizeof config),
                  .ops = nodes * (nodes <= THOUSAND ? small_runs : 1),
                  .max_rounds = nodes >= MILLION && bench_scale(plan) != BENCH_FULL ? ROUNDS_WHEN_LARGE : 0,
                  .unpinned = true,
                  .timeout_s = 120});
    add_pools(plan, &config);
    struct bench_contender flow = {"tbb-flow-graph", BENCH_PEER, "the waiter runs nodes",
                                   .run = jobs_run_tbb_flow_graph, .package = "libtbb-dev"};
    /* Lightweight nodes run their successors by recursion, which a long chain would overflow. */
    /* On a large random graph they are the slower, and racing them takes seconds. */
    const bool too_slow = shape == JOBS_RANDOM && nodes >= MILLION && bench_scale(plan) != BENCH_FULL;
    if ((shape != JOBS_CHAIN || nodes <= THOUSAND) && !too_slow) {
        flow.setups[JOBS_FLOW_TASKS] = "a task for each node";
        flow.setups[JOBS_FLOW_LIGHTWEIGHT] = "lightweight";
    }
    bench_add_contender(plan, &flow);
}

static void plan_jobs(struct bench_plan *plan)
{
    static const uint32_t sizes[] = {THOUSAND, 30000, MILLION};
    static const struct {
        enum jobs_workload shape;
        const char *name;
    } shapes[] = {{JOBS_FAN, "fan"}, {JOBS_CHAIN, "chain"}, {JOBS_RANDOM, "random"}};
    for (uint64_t work_ns = 0; work_ns <= US; work_ns += US) {
        plan_stream(plan, 1, work_ns);
        plan_stream(plan, 4, work_ns);
    }
    plan_latency(plan, "latency-busy", UINT64_C(10) * US, bench_by_scale(plan, 20, 300, 600, 3000));
    plan_latency(plan, "latency-idle", UINT64_C(1000) * US, bench_by_scale(plan, 3, 10, 25, 200));
    for (size_t shape = 0; shape < sizeof shapes / sizeof shapes[0]; shape++) {
        const size_t size_count =
            (size_t)bench_by_scale(plan, 1, 2, shapes[shape].shape == JOBS_FAN ? 2 : 3, 3);
        for (size_t size = 0; size < size_count && size < sizeof sizes / sizeof sizes[0]; size++) {
            plan_graph(plan, shapes[shape].shape, shapes[shape].name, sizes[size], 0);
        }
    }
    plan_graph(plan, JOBS_RANDOM, "random-1us", (uint32_t)bench_by_scale(plan, THOUSAND, 10000, 10000, 10000),
               US);
}

BENCH_SUITE(jobs, "Worker pools: streams of jobs, start latency and dependency graphs", plan_jobs)
