/* What the files of suite `jobs` share: the work itself, and the drivers that time a pool. */
#ifndef BENCH_JOBS_JOBS_H
#define BENCH_JOBS_JOBS_H

#include "harness/sample.h"

#ifdef __cplusplus
extern "C" {
#endif

enum jobs_workload { JOBS_STREAM, JOBS_LATENCY, JOBS_FAN, JOBS_CHAIN, JOBS_RANDOM };

/* The set-ups of a pool that runs beside its submitters. */
enum { JOBS_WORKER_EACH_CPU, JOBS_ONE_WORKER_FEWER };

/* The set-ups of two peers, for graphs. */
enum { JOBS_FLOW_TASKS, JOBS_FLOW_LIGHTWEIGHT };
enum { JOBS_OPENMP_COUNTERS, JOBS_OPENMP_DEPEND };

enum { JOBS_MOST_SUBMITTERS = 16 };

/* A case's config. */
struct jobs_config {
    enum jobs_workload workload;
    unsigned submitters;
    uint64_t work_turns; /* 0: an empty job */
    uint64_t gap_ns;     /* between submissions, for latency */
    uint32_t nodes;
};

/* Lists of nodes: node n's is items[first[n]] up to items[first[n + 1]]. */
struct jobs_lists {
    uint32_t *first;
    uint32_t *items;
};

/* ---- work.c: the same calls for every contender, never inlined ---- */

extern struct jobs_config jobs_case;

/* Measured once for all contenders, when the cases are planned. */
uint64_t jobs_turns_for(uint64_t work_ns);
void jobs_work(void);

void jobs_prepare(struct bench_sample *sample);
unsigned jobs_worker_count(const struct bench_sample *sample);
/* Job `index` of a stream or a latency run. */
void jobs_do(uint64_t index);
void jobs_spin_until_due(uint64_t index);
void jobs_verify(struct bench_sample *sample);
/* Each submitter calls `submit_all`, which submits `count` jobs and waits for them. Before the clock starts
 * it calls `warm_up`, which may be NULL. */
void jobs_time_submitters(struct bench_sample *sample, void (*submit_all)(unsigned submitter, uint64_t count),
                          void (*warm_up)(uint64_t count));

/* The index of a submitter's job. In a latency run it returns when that job is due. */
static inline uint64_t jobs_next(unsigned submitter, uint64_t sequence)
{
    if (jobs_case.gap_ns != 0) {
        jobs_spin_until_due(sequence);
    }
    return sequence * jobs_case.submitters + submitter;
}

/* ---- graphs.c ---- */

extern struct jobs_lists jobs_dependencies; /* each is of a lower number */

/* A node works out its depth from its dependencies'. */
void jobs_do_node(uint32_t node);
/* Reports building and the first run as "once", later runs as "time", and "memory". */
void jobs_time_graph(struct bench_sample *sample, void (*build)(void), void (*run)(void));

/* ---- counters.c: dependencies as a user would add them to a pool that has none ---- */

extern struct jobs_lists jobs_successors;
extern uint32_t *jobs_unmet;

void jobs_build_counters(void);
void jobs_reset_counters(void);

static inline bool jobs_is_root(uint32_t node)
{
    return jobs_dependencies.first[node] == jobs_dependencies.first[node + 1];
}

/* Submits each successor of a finished node that has no other unmet dependency. */
static inline void jobs_release_successors(uint32_t node, void (*submit)(uint32_t))
{
    for (uint32_t i = jobs_successors.first[node]; i < jobs_successors.first[node + 1]; i++) {
        if (__atomic_sub_fetch(&jobs_unmet[jobs_successors.items[i]], 1, __ATOMIC_ACQ_REL) == 0) {
            submit(jobs_successors.items[i]);
        }
    }
}

static inline void jobs_submit_roots(void (*submit)(uint32_t))
{
    jobs_reset_counters();
    for (uint32_t node = 0; node < jobs_case.nodes; node++) {
        if (jobs_is_root(node)) {
            submit(node);
        }
    }
}

/* ---- bare_pool.c: waiting and graphs for a pool that can only be pushed to ---- */

/* The pool calls jobs_bare_task for each item, which is never NULL. */
void jobs_time_bare_pool(struct bench_sample *sample, void (*push)(void *item));
void jobs_bare_task(void *item);
void jobs_start_bare_workers(struct bench_sample *sample, void *(*work)(void *));

/* ---- The contenders. Each calls jobs_prepare first. ---- */

void jobs_run_baton(struct bench_sample *sample);
void jobs_run_baton_with_options(struct bench_sample *sample);
void jobs_run_baton_spinning(struct bench_sample *sample);
void jobs_run_channel_pool(struct bench_sample *sample);
void jobs_run_mutex_pool(struct bench_sample *sample);
void jobs_run_thread_each(struct bench_sample *sample);
BENCH_OPTIONAL void jobs_run_glib(struct bench_sample *sample);
BENCH_OPTIONAL void jobs_run_libuv(struct bench_sample *sample);
BENCH_OPTIONAL void jobs_run_tbb_task_group(struct bench_sample *sample);
BENCH_OPTIONAL void jobs_run_tbb_flow_graph(struct bench_sample *sample);
BENCH_OPTIONAL void jobs_run_openmp(struct bench_sample *sample);

void jobs_start_tbb_workers(void);

#ifdef __cplusplus
}
#endif

#endif
