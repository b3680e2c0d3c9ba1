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
    graph->queued = 0;
    graph->fresh = true;
}

void baton_graph_cancel_unstarted(struct baton_graph *graph)
{
    graph->fresh = false;
    for (baton_node node = 0; node < graph->node_count; node++) {
        graph->nodes[node].last_waiter = NO_INDEX;
        if (node_state(graph, node) < BATON_JOB_RUNNING) {
            set_node_state(graph, node, BATON_JOB_CANCELLED);
        }
    }
}

/* The plain nodes that could be dealt next. The queued ones have waited longer, and are surely ready. */
static uint32_t plain_on_offer(const struct baton_graph *graph)
{
    return graph->queued != 0 ? graph->queued : graph->order_count - graph->scanned;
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
        baton_job_end_attempt_locked(&graph->job, graph->succeeded == graph->node_count);
    }
}

/* Priorities and a limit are kept exactly, by dealing one ready node at a time. */
static bool is_dealt_singly(const struct baton_graph *graph)
{
    return graph->has_priorities || rank_of(&graph->job) != NORMAL_RANK || graph->parallelism != UINT32_MAX;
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
        baton_graph_examine_the_rest_locked(graph);
    }
    graph->busy--;
}

static void deal_plain_nodes(struct baton_graph *graph, struct hand *hand)
{
    hand->graph = graph;
    hand->count = baton_jobs_share_locked(graph->job.pool, plain_on_offer(graph),
                                          is_dealt_singly(graph) ? 1 : HAND_NODES);
    if (graph->queued != 0) {
        hand->all_ready = true;
        graph->queued -= hand->count;
        for (uint32_t i = 0; i < hand->count; i++) {
            hand->nodes[i] = graph->first_queued;
            graph->first_queued = graph->nodes[graph->first_queued].next;
        }
    } else if (hand->count != 0) {
        hand->all_ready = graph->full_count == 0 && graph->succeeded == graph->scanned;
        memcpy(hand->nodes, &graph->order[graph->scanned], hand->count * sizeof *hand->nodes);
        graph->scanned += hand->count;
    }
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

static inline bool run_node(struct baton_graph *graph, baton_node node)
{
    set_node_state(graph, node, BATON_JOB_RUNNING);
    if (BATON_UNLIKELY(!graph->nodes[node].run(&graph->stand_in, graph->nodes[node].arg))) {
        set_node_state(graph, node, is_stopping(graph) ? BATON_JOB_CANCELLED : BATON_JOB_FAILED);
        return false;
    }
    set_node_state(graph, node, BATON_JOB_SUCCEEDED);
    return true;
}

/* A node that is not ready is passed over, and a failure ends the hand. */
uint32_t baton_graph_play(struct hand *hand)
{
    struct baton_graph *const graph = hand->graph;
    const struct baton_jobs *const pool = graph->job.pool;
    const bool all_ready = hand->all_ready;
    uint32_t played = 0;
    do {
        const baton_node node = hand->nodes[played++];
        if (is_stopping(graph) ||
            ((all_ready || dependencies_have_succeeded(graph, node)) && !run_node(graph, node))) {
            break;
        }
    } while (!is_outranked(pool) && hand_claim(hand, played));
    return played;
}

void baton_graph_take_back_locked(struct hand *hand, struct haul haul)
{
    struct baton_graph *const graph = hand->graph;
    for (uint32_t i = hand->harvested; i < haul.played; i++) {
        const baton_node node = hand->nodes[i];
        if (BATON_LIKELY(graph->nodes[node].last_waiter == NO_INDEX &&
                         node_state(graph, node) == BATON_JOB_SUCCEEDED)) {
            graph->succeeded++;
        } else {
            baton_graph_place_locked(graph, node);
        }
    }
    hand->harvested = haul.played;
    for (uint32_t i = haul.first; i < haul.end; i++) {
        baton_graph_place_locked(graph, hand->nodes[i]);
    }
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
