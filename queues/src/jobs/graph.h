/* A graph's insides.
 *
 * A plain node, one with no options and no delay before or after it, is a few words. Plain nodes are dealt in
 * an order that puts each after its dependencies, and a worker runs those whose dependencies have succeeded
 * by then, as most have. Only a node that comes too early is examined: it waits on what it lacks, and is
 * queued once that has succeeded. So a run keeps no counts for most nodes, and reads memory in the order that
 * it was written.
 *
 * A plain node that is the only dependent of another, and needs nothing else, is its follower. It is not in
 * the order: it runs straight after that one, so a chain takes the lock no more often than a wide graph does.
 *
 * Any other node also has a full job, which goes the way of all jobs. Full nodes are examined when a run
 * starts. So are all nodes where priorities or a limit must be kept, and all that are left after a failure.
 *
 * While the graph runs, its own job sits in the pool's ready list whenever a node might start, so graphs and
 * single jobs take turns. */
#ifndef BATON_JOBS_GRAPH_H
#define BATON_JOBS_GRAPH_H

#include "internal.h"

#define NO_INDEX UINT32_MAX

enum { NODE_STATE_MASK = 0xff, NEXT_RUN = NODE_STATE_MASK + 1 };

struct graph_node {
    baton_job_fn *run;
    void *arg;
    /* Idle until it has started or is final. The run is added to it, so that a new run need not reset it. */
    baton_atomic_u32 state;
    uint32_t newest_dependency; /* an edge */
    baton_node follower;
    uint32_t leaders; /* how many run before it in its chain */
};

/* A node's part under the pool's lock, kept off the lines that workers write. */
struct graph_wait {
    uint32_t last_waiter; /* an edge, in a circular list of those that wait for this node */
    uint32_t unmet;       /* once it has been examined; 0 if it is ready or skipped */
};

/* What running a plain node does not touch. */
struct graph_label {
    const char *name;
    uint32_t dependents;
    uint32_t full; /* an index into the full nodes */
};

struct full_node {
    struct baton_job job;
    baton_node node;
};

struct graph_edge {
    baton_node dependency;
    baton_node node;
    uint32_t older_dependency; /* the same node's previous edge */
    uint32_t next_waiter;      /* under the pool's lock */
    baton_ticks delay_ticks;
};

struct baton_graph {
    struct baton_job job;
    struct baton_job stand_in; /* what a plain node's function is given */
    uint32_t parallelism;
    bool has_priorities;
    bool has_forward_edge; /* without one, the order of adding will do and there can be no cycle */

    struct graph_node *nodes;
    struct graph_label *labels;
    struct full_node *full_nodes;
    struct graph_edge *edges;
    uint32_t node_count;
    uint32_t full_count;
    uint32_t edge_count;

    /* Made at submission, and kept until the graph changes. */
    bool is_sorted;
    uint32_t order_count;
    baton_node *order; /* the plain nodes that follow none */
    baton_node *queue; /* of plain nodes that were examined and are ready; each enters once a run at most */
    struct graph_wait *waits;

    baton_atomic_u32 run; /* counts in steps of NEXT_RUN; it may wrap, since each run writes every state */
    baton_atomic_u32 stopping;
    baton_status error;
    char error_text[768]; /* also keeps what the lock guards off the lines above */

    /* Written under the pool's lock. */
    bool fresh; /* it has been reset for the next run */
    baton_atomic_u32 started;
    baton_atomic_u32 running; /* hands */
    uint32_t busy;            /* full nodes that are released and not final, and calls that need the graph */
    uint32_t scanned;         /* how much of `order` has been dealt or examined */
    uint32_t succeeded;       /* nodes without a follower: one for each in `order`, and each full one */
    uint32_t queue_head;
    uint32_t queue_tail;
    struct ready_set ready; /* full nodes */
};

static inline bool is_whole_graph(const struct baton_job *job)
{
    return job->graph != NULL && job == &job->graph->job;
}

static inline bool is_node(const struct baton_job *job)
{
    return job->graph != NULL && job != &job->graph->job;
}

/* Its ready nodes start by priority, and then in the order that they became ready. */
static inline bool keeps_turns(const struct baton_graph *graph)
{
    return graph->has_priorities || graph->parallelism != UINT32_MAX;
}

static inline bool is_stopping(const struct baton_graph *graph)
{
    return baton_load(&graph->stopping, BATON_RELAXED) != 0;
}

/* NULL for a plain node. */
static inline struct baton_job *full_job(const struct baton_graph *graph, baton_node node)
{
    const uint32_t full = graph->full_count != 0 ? graph->labels[node].full : NO_INDEX;
    return full != NO_INDEX ? &graph->full_nodes[full].job : NULL;
}

static inline enum baton_job_state node_state(const struct baton_graph *graph, baton_node node)
{
    /* Acquire, pairs with the release in set_node_state: we see all that a final node wrote. */
    const uint32_t word = baton_load(&graph->nodes[node].state, BATON_ACQUIRE);
    const uint32_t state = word - baton_load(&graph->run, BATON_RELAXED);
    return state <= NODE_STATE_MASK ? (enum baton_job_state)state : BATON_JOB_IDLE;
}

static inline void set_node_state(struct baton_graph *graph, baton_node node, enum baton_job_state state)
{
    const uint32_t word = baton_load(&graph->run, BATON_RELAXED) + (uint32_t)state;
    /* Release, pairs with the acquire in node_state. */
    baton_store(&graph->nodes[node].state, word, BATON_RELEASE);
}

/* graph_build.c: marks the graph as unusable, and appends to the reason. */
__attribute__((format(printf, 3, 4))) void baton_graph_fail(struct baton_graph *graph, baton_status error,
                                                            const char *format, ...);
void baton_graph_blame(struct baton_graph *graph, const char *name, baton_node node);
/* On failure the array stays as it was, and the graph has failed. */
void *baton_graph_resize(struct baton_graph *graph, void *array, size_t count, size_t item_bytes);

/* graph_sort.c */
baton_status baton_graph_sort(struct baton_graph *graph);

/* graph_ready.c: which nodes may start. The caller holds the graph open, by a hand or by `busy`. */
/* For a node that is in no hand, queue or list: finds out whether it is ready, or passes on its result. */
void baton_graph_place_locked(struct baton_graph *graph, baton_node node);
void baton_graph_examine_more_locked(struct baton_graph *graph, uint32_t most);

/* graph_run.c */
void baton_graph_reset(struct baton_graph *graph);
/* Starts the graph if need be, and deals plain nodes, one full node's job, or nothing. */
void baton_graph_deal_locked(struct baton_graph *graph, struct hand *hand);
/* Without the lock. Returns how many entries it played, and adds the followers that it ran. */
uint32_t baton_graph_play(struct hand *hand, uint32_t *followers);
void baton_graph_take_back_locked(struct hand *hand, struct haul haul);
/* Lists the graph's job or takes it off the list, to match whether a node might start. If the run is over it
 * ends it, and the graph may then be freed. */
void baton_graph_review_locked(struct baton_graph *graph);
void baton_graph_finish_full_node_locked(struct baton_job *job, enum baton_job_state state);
void baton_graph_stop_locked(struct baton_graph *graph);
void baton_graph_cancel_unstarted(struct baton_graph *graph);

/* status.c: NULL, or what is wrong with the options. */
const char *baton_job_options_error(const struct baton_job_options *options, bool inside_graph);

#endif
