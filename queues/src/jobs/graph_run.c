/* A run of a graph: starting it, dealing its nodes, playing them, and ending it. */
#include "graph.h"

#include <string.h>

void baton_graph_reset(struct baton_graph *graph)
{
    for (uint32_t i = 0; i < graph->full_count; i++) {
        struct baton_job *const job = &graph->full_nodes[i].job;
        job->pool = graph->job.pool;
        job->due = BATON_NO_WAIT;
        baton_job_reset_counts(job);
    }
    graph->stand_in.pool = graph->job.pool;
    COUNT_UP(&graph->run, NEXT_RUN);
    baton_store(&graph->stopping, 0U, BATON_RELAXED);
    graph->scanned = 0;
    graph->succeeded = 0;
    graph->queue_head = 0;
    graph->queue_tail = 0;
    graph->fresh = true;
}

void baton_graph_cancel_unstarted(struct baton_graph *graph)
{
    graph->fresh = false;
    for (baton_node node = 0; node < graph->node_count; node++) {
        graph->waits[node].last_waiter = NO_INDEX;
        if (node_state(graph, node) == BATON_JOB_IDLE) {
            set_node_state(graph, node, BATON_JOB_CANCELLED);
        }
    }
}

/* The plain nodes that could be dealt next. The queued ones have waited longer, and are surely ready. */
static uint32_t plain_on_offer(const struct baton_graph *graph)
{
    const uint32_t queued = graph->queue_tail - graph->queue_head;
    return queued != 0 ? queued : graph->order_count - graph->scanned;
}

void baton_graph_review_locked(struct baton_graph *graph)
{
    const uint32_t running = baton_load(&graph->running, BATON_RELAXED);
    const bool has_plain = plain_on_offer(graph) != 0 && !is_stopping(graph);
    const bool might_start = (has_plain || graph->ready.ranks_in_use != 0) && running < graph->parallelism;
    if (might_start && !is_linked(&graph->job.in_ready)) {
        baton_jobs_list_locked(graph->job.pool, &graph->job);
    } else if (!might_start && is_linked(&graph->job.in_ready)) {
        baton_jobs_unlist_locked(graph->job.pool, &graph->job);
    }
    if (running == 0 && graph->busy == 0 && !has_plain) {
        if (is_stopping(graph)) {
            baton_graph_cancel_unstarted(graph);
        }
        baton_store(&graph->started, 0U, BATON_RELAXED);
        baton_job_end_attempt_locked(&graph->job, graph->succeeded == graph->order_count + graph->full_count);
    }
}

/* Priorities and a limit are kept exactly, by dealing one ready node at a time. */
static bool is_dealt_singly(const struct baton_graph *graph)
{
    return keeps_turns(graph) || rank_of(&graph->job) != NORMAL_RANK;
}

static void start(struct baton_graph *graph)
{
    if (!graph->fresh) {
        baton_graph_reset(graph);
    }
    graph->fresh = false;
    baton_store(&graph->started, 1U, BATON_RELAXED);
    baton_job_start_attempt_locked(&graph->job);
    graph->busy++;
    for (uint32_t i = 0; i < graph->full_count; i++) {
        baton_graph_place_locked(graph, graph->full_nodes[i].node);
    }
    if (is_dealt_singly(graph)) {
        baton_graph_examine_more_locked(graph, UINT32_MAX);
    }
    graph->busy--;
}

/* Unless the work is left to one worker, some is left for the others, and other jobs get a turn sooner. */
static uint32_t share_of(const struct baton_graph *graph, uint32_t on_offer)
{
    const struct baton_jobs *const pool = graph->job.pool;
    const uint32_t most = is_dealt_singly(graph) ? 1 : pool->brisk ? HAND_NODES : BATON_JOBS_HAND_SIZE;
    const uint32_t share = pool->brisk ? on_offer : on_offer / pool->size + 1;
    return baton_ring_at_most(baton_ring_at_most(share, on_offer), most);
}

static void deal_plain_nodes(struct baton_graph *graph, struct hand *hand)
{
    hand->graph = graph;
    hand->from_queue = graph->queue_head != graph->queue_tail;
    if (hand->from_queue && !graph->job.pool->brisk && plain_on_offer(graph) < HAND_NODES) {
        /* Or workers would share a narrow front in small hands. */
        baton_graph_examine_more_locked(graph, HAND_NODES);
    }
    hand->count = share_of(graph, plain_on_offer(graph));
    hand->all_ready = hand->from_queue || (graph->full_count == 0 && graph->succeeded == graph->scanned);
    const baton_node *const from = hand->from_queue ? graph->queue : graph->order;
    uint32_t *const position = hand->from_queue ? &graph->queue_head : &graph->scanned;
    for (uint32_t i = 0, first = *position; i < hand->count; i++) {
        hand->nodes[i] = from[first + i];
    }
    *position += hand->count;
}

void baton_graph_deal_locked(struct baton_graph *graph, struct hand *hand)
{
    if (baton_load(&graph->started, BATON_RELAXED) == 0) {
        start(graph);
        if (is_linked(&graph->job.in_ready)) {
            baton_jobs_unlist_locked(graph->job.pool, &graph->job);
        }
    }
    struct baton_job *const full =
        ready_first(&graph->ready, plain_on_offer(graph) != 0 ? NORMAL_RANK : RANKS - 1);
    if (full != NULL) {
        ready_remove(&graph->ready, full);
        hand->jobs[0] = full;
        hand->count = 1;
    } else {
        deal_plain_nodes(graph, hand);
    }
    COUNT_UP(&graph->running, hand->count > 0 ? 1U : 0U);
    baton_graph_review_locked(graph);
}

static bool dependencies_have_succeeded(const struct baton_graph *graph, baton_node node)
{
    uint32_t edge = graph->nodes[node].newest_dependency;
    while (edge != NO_INDEX && node_state(graph, graph->edges[edge].dependency) == BATON_JOB_SUCCEEDED) {
        edge = graph->edges[edge].older_dependency;
    }
    return edge == NO_INDEX;
}

static bool may_be_outranked(const struct baton_graph *graph)
{
    return is_outranked(graph->job.pool) || rank_of(&graph->job) > NORMAL_RANK;
}

/* Runs the node and its followers, and leaves the last one that it got to. False unless all succeeded. */
static inline bool run_chain(struct baton_graph *graph, baton_node *entry, uint32_t *followers)
{
    for (baton_node id = *entry; !is_stopping(graph); ++*followers) {
        const struct graph_node *const node = &graph->nodes[id];
        set_node_state(graph, id, BATON_JOB_RUNNING);
        if (BATON_UNLIKELY(!node->run(&graph->stand_in, node->arg))) {
            set_node_state(graph, id, is_stopping(graph) ? BATON_JOB_CANCELLED : BATON_JOB_FAILED);
            return false;
        }
        set_node_state(graph, id, BATON_JOB_SUCCEEDED);
        if (node->follower == BATON_NO_NODE || may_be_outranked(graph)) {
            return node->follower == BATON_NO_NODE;
        }
        *entry = id = node->follower;
    }
    return false;
}

/* A node that is not ready is passed over, and one that leaves work undone ends the hand. */
uint32_t baton_graph_play(struct hand *hand, uint32_t *followers)
{
    struct baton_graph *const graph = hand->graph;
    const struct baton_jobs *const pool = graph->job.pool;
    const bool all_ready = hand->all_ready;
    for (uint32_t i = 1; i < hand->count && hand->from_queue; i++) {
        baton_prefetch_write(&graph->nodes[hand->nodes[i]]);
    }
    uint32_t played = 0;
    do {
        baton_node *const entry = &hand->nodes[played++];
        if ((all_ready || dependencies_have_succeeded(graph, *entry)) &&
            !run_chain(graph, entry, followers)) {
            break;
        }
    } while (!is_outranked(pool) && hand_claim(hand, played));
    return played;
}

void baton_graph_take_back_locked(struct hand *hand, struct haul haul)
{
    struct baton_graph *const graph = hand->graph;
    if (hand->from_queue) {
        graph->queue_head -= haul.end - haul.first;
        memcpy(&graph->queue[graph->queue_head], &hand->nodes[haul.first],
               (haul.end - haul.first) * sizeof *hand->nodes);
    } else {
        for (uint32_t i = haul.first; i < haul.end; i++) {
            baton_graph_place_locked(graph, hand->nodes[i]);
        }
    }
    for (uint32_t i = hand->harvested; i < haul.played; i++) {
        const baton_node node = hand->nodes[i];
        if (BATON_LIKELY(graph->waits[node].last_waiter == NO_INDEX &&
                         graph->nodes[node].follower == BATON_NO_NODE &&
                         node_state(graph, node) == BATON_JOB_SUCCEEDED)) {
            graph->succeeded++;
        } else {
            baton_graph_place_locked(graph, node);
        }
    }
    hand->harvested = haul.played;
    baton_graph_review_locked(graph);
}

void baton_graph_finish_full_node_locked(struct baton_job *job, enum baton_job_state state)
{
    struct baton_graph *const graph = job->graph;
    const baton_node node = BATON_CONTAINER_OF(job, struct full_node, job)->node;
    set_node_state(graph, node, state);
    outcome_finish(job, state);
    baton_graph_place_locked(graph, node);
    graph->busy--;
    baton_graph_review_locked(graph);
}

void baton_graph_stop_locked(struct baton_graph *graph)
{
    baton_store(&graph->stopping, 1U, BATON_RELAXED);
    graph->busy++;
    for (uint32_t i = 0; i < graph->full_count; i++) {
        (void)baton_job_cancel_locked(&graph->full_nodes[i].job);
    }
    graph->busy--;
    baton_graph_review_locked(graph);
}
