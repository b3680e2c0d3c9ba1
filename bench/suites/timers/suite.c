/* Suite `timers`: which stores of timers race at which work. docs/timers.md explains the method. */
#include "timers.h"

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

enum {
    THOUSAND = 1000,
    MILLION = 1000000,
    LONGEST_SORTED_LIST = 10000,
    ROUNDS_AT_A_MILLION = 3, /* below the full scale: filling the stores takes most of the suite's time */
};

enum store_trait {
    NO_NEXT_QUERY = 1 << 0,
    SEARCHES_LINEARLY = 1 << 1,
    VISITS_EVERY_TICK = 1 << 2,
    SLOW_TO_FILL = 1 << 3, /* a million timers only at the full scale */
    HAS_COMMON_TIMEOUTS = 1 << 4,
    SLOW_TO_EXPIRE =
        1 << 5, /* seconds for a million, so below the full scale it does that in one case only */
};

static const struct store_kind {
    const char *name;
    enum bench_origin origin;
    const char *guarantees;
    void (*run)(struct bench_sample *);
    const char *package;
    unsigned traits;
} stores[] = {
    {"baton-wheel", BENCH_BATON, "ordered, 1 ns; next may be early", timers_run_wheel, NULL, 0},
    {"sorted-list", BENCH_BASELINE, "ordered, 1 ns", timers_run_sorted_list, NULL,
     SEARCHES_LINEARLY | SLOW_TO_FILL},
    {"binary-heap", BENCH_BASELINE, "ordered, 1 ns", timers_run_binary_heap, NULL, SLOW_TO_FILL},
    {"4-ary-heap", BENCH_BASELINE, "ordered, 1 ns", timers_run_quaternary_heap, NULL, 0},
    {"skip-list", BENCH_BASELINE, "ordered, 1 ns", timers_run_skip_list, NULL, SLOW_TO_FILL},
    {"hashed-wheel", BENCH_BASELINE, "1 ms, unordered within it", timers_run_hashed_wheel, NULL,
     NO_NEXT_QUERY | VISITS_EVERY_TICK},
    {"red-black-tree", BENCH_BASELINE, "ordered, 1 ns", timers_run_red_black_tree, "libbsd-dev",
     SLOW_TO_FILL},
    {"libev", BENCH_PEER, "ordered, a double", timers_run_libev, "libev-dev", NO_NEXT_QUERY},
    {"libuv", BENCH_PEER, "ordered, 1 ms", timers_run_libuv, "libuv1-dev", SLOW_TO_EXPIRE},
    {"libevent", BENCH_PEER, "ordered, 1 us", timers_run_libevent, "libevent-dev",
     NO_NEXT_QUERY | HAS_COMMON_TIMEOUTS | SLOW_TO_EXPIRE},
};

static const struct workload_kind {
    enum timer_workload workload;
    const char *name;
    const char *summary;
} workloads[] = {
    {TIMERS_ADD, "add", "add a timer due within 10 s, filling an empty store"},
    {TIMERS_CANCEL, "cancel", "cancel a random timer"},
    {TIMERS_REARM, "rearm", "a heartbeat: move a random timer to 10 s from a clock that advances"},
    {TIMERS_EXPIRE, "expire", "fire a timer, emptying a full store in order"},
    {TIMERS_NEXT, "next", "ask how long the loop may sleep"},
    {TIMERS_SPARSE, "sparse", "add a timer due within an hour, and fire it"},
};

static const char *why_skipped(const struct bench_plan *plan, unsigned traits, enum timer_workload workload,
                               uint64_t timers)
{
    if ((traits & NO_NEXT_QUERY) != 0 && workload == TIMERS_NEXT) {
        return "it has no such query";
    }
    if ((traits & SEARCHES_LINEARLY) != 0 && workload != TIMERS_REARM && timers > LONGEST_SORTED_LIST) {
        return "filling it takes quadratic time";
    }
    const bool full = bench_scale(plan) == BENCH_FULL;
    if ((traits & VISITS_EVERY_TICK) != 0 && workload == TIMERS_SPARSE && timers >= MILLION) {
        return "it passes over each timer about a hundred times";
    }
    const bool slow =
        (traits & SLOW_TO_FILL) != 0 || ((traits & SLOW_TO_EXPIRE) != 0 && workload == TIMERS_SPARSE);
    if (slow && timers >= MILLION && !full) {
        return "slow at this size; runs with --full";
    }
    return NULL;
}

static uint64_t ops_for(const struct bench_plan *plan, enum timer_workload workload, uint64_t timers)
{
    const uint64_t ops = bench_by_scale(plan, THOUSAND, 50000, 100000, 500000);
    if (workload == TIMERS_NEXT) {
        return 10 * ops;
    }
    if (workload == TIMERS_REARM || (workload == TIMERS_CANCEL && ops < timers)) {
        return ops;
    }
    return (ops + timers - 1) / timers * timers; /* whole laps */
}

static void plan_store_case(struct bench_plan *plan, const struct workload_kind *kind, uint64_t timers,
                            const char *size_name)
{
    const bool few_rounds = timers >= MILLION && bench_scale(plan) != BENCH_FULL;
    bench_add_case(plan, &(struct bench_case){.name = bench_format("%s-%s", kind->name, size_name),
                                              .summary = kind->summary,
                                              .reference = "4-ary-heap",
                                              .family = kind->name,
                                              .params = {{"timers", timers}},
                                              .config = &kind->workload,
                                              .ops = ops_for(plan, kind->workload, timers),
                                              .max_rounds = few_rounds ? ROUNDS_AT_A_MILLION : 0,
                                              .cpus = 1,
                                              .timeout_s = 60});
    for (size_t i = 0; i < COUNT_OF(stores); i++) {
        const struct store_kind *const store = &stores[i];
        struct bench_contender contender = {.name = store->name,
                                            .origin = store->origin,
                                            .guarantees = store->guarantees,
                                            .run = store->run,
                                            .package = store->package,
                                            .skip = why_skipped(plan, store->traits, kind->workload, timers)};
        if ((store->traits & HAS_COMMON_TIMEOUTS) != 0 && kind->workload == TIMERS_REARM) {
            contender.setups[TIMERS_SETUP_HEAP] = "heap";
            contender.setups[TIMERS_SETUP_COMMON_TIMEOUT] = "common timeout";
        }
        bench_add_contender(plan, &contender);
    }
    if (kind->workload == TIMERS_NEXT) {
        bench_add_contender(plan, &(struct bench_contender){.name = "baton-wheel-earliest",
                                                            .origin = BENCH_BATON,
                                                            .guarantees = "exact; remembers its answer",
                                                            .run = timers_run_wheel,
                                                            .data = &timers_exact_query});
    }
}

static void plan_remote_case(struct bench_plan *plan, unsigned producers)
{
    static const struct bench_contender services[] = {
        {"baton-loop", BENCH_BATON, "never early, any thread may cancel", .run = timers_remote_loop},
        {"locked-heap", BENCH_BASELINE, "never early, any thread may cancel",
         .run = timers_remote_locked_heap},
        {"libev", BENCH_PEER, "delay starts on the loop, which alone may cancel", .run = timers_remote_libev,
         .setups = {[TIMERS_SETUP_DEFAULT] = "default back end", [TIMERS_SETUP_PRECISE] = "select"},
         .package = "libev-dev"},
        {"libuv", BENCH_PEER, "delay rounded down to 0 ms; only the loop may cancel",
         .run = timers_remote_libuv, .package = "libuv1-dev"},
        {"libevent", BENCH_PEER, "any thread may cancel", .run = timers_remote_libevent,
         .setups = {[TIMERS_SETUP_DEFAULT] = "coarse clock", [TIMERS_SETUP_PRECISE] = "precise timer"},
         .package = "libevent-dev"},
    };
    bench_add_case(plan, &(struct bench_case){
                             .name = bench_format("remote-%u", producers),
                             .summary = "start a timer of up to 0.1 ms on another thread, which fires it",
                             .reference = "locked-heap",
                             .family = "remote",
                             .params = {{"producers", producers}},
                             .ops = bench_by_scale(plan, 1000, 40000, 80000, 400000)});
    for (size_t i = 0; i < COUNT_OF(services); i++) {
        bench_add_contender(plan, &services[i]);
    }
}

static void plan_timers(struct bench_plan *plan)
{
    static const struct {
        uint64_t timers;
        const char *name;
    } sizes[] = {{THOUSAND, "1k"}, {100000, "100k"}, {MILLION, "1m"}};
    const size_t size_count = (size_t)bench_by_scale(plan, 1, 2, 3, 3);
    for (size_t kind = 0; kind < COUNT_OF(workloads); kind++) {
        for (size_t size = 0; size < size_count; size++) {
            plan_store_case(plan, &workloads[kind], sizes[size].timers, sizes[size].name);
        }
    }
    plan_remote_case(plan, 1);
    plan_remote_case(plan, 4);
    if (bench_scale(plan) == BENCH_FULL) {
        plan_remote_case(plan, 16);
    }
    timers_plan_lateness(plan);
}

BENCH_SUITE(timers, "Stores of timers, timers across threads, and how late a sleeper wakes", plan_timers)
