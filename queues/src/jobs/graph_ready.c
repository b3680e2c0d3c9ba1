/* Which nodes of a running graph may start: waiting for dependencies, and passing results on to the waiters.
 * A node is examined at most once a run, and nothing here recurses, so depth costs no stack. */
#include "graph.h"

static void release(struct baton_graph *graph, baton_node node)
{
    struct baton_job *const job = full_job(graph, node);
    if (job == NULL) {
        graph->queue[graph->queue_tail++] = node;
        return;
    }
    const baton_deadline own =
        job->options->delay_ticks != 0 ? baton_after_ticks(job->options->delay_ticks) : BATON_NO_WAIT;
    graph->busy++;
    set_phase(job, BATON_JOB_AWAITING_WORKER);
    outcome_activate(job);
    baton_job_queue_locked(job, BATON_JOB_AWAITING_TIME, own > job->due ? own : job->due);
}

static void meet_dependency(struct baton_graph *graph, const struct graph_edge *edge)
{
    if (edge->delay_ticks != 0) {
        struct baton_job *const job = full_job(graph, edge->node);
        const baton_deadline due = baton_after_ticks(edge->delay_ticks);
        job->due = due > job->due ? due : job->due;
    }
    if (--graph->waits[edge->node].unmet == 0) {
        release(graph, edge->node);
    }
}

static void add_waiter(struct baton_graph *graph, uint32_t edge)
{
    struct graph_edge *const edges = graph->edges;
    uint32_t *const last = &graph->waits[edges[edge].dependency].last_waiter;
    edges[edge].next_waiter = *last != NO_INDEX ? edges[*last].next_waiter : edge;
    edges[*last != NO_INDEX ? *last : edge].next_waiter = edge;
    *last = edge;
}

static void skip(struct baton_graph *graph, baton_node node)
{
    graph->waits[node].unmet = 0;
    set_node_state(graph, node, BATON_JOB_SKIPPED);
}

/* The node is final, and has no follower unless it failed. Its waiters are a step nearer to starting, or they
 * are skipped, and so are theirs. A skipped node is never queued, so the queue's far end can stack them. */
static void tell_waiters(struct baton_graph *graph, baton_node node, bool succeeded)
{
    for (uint32_t top = graph->node_count;; node = graph->queue[top++]) {
        while (!succeeded && graph->nodes[node].follower != BATON_NO_NODE) {
            node = graph->nodes[node].follower;
            skip(graph, node);
        }
        const uint32_t last = graph->waits[node].last_waiter;
        graph->waits[node].last_waiter = NO_INDEX;
        for (uint32_t edge = last, told = NO_INDEX; told != last; told = edge) {
            edge = graph->edges[edge].next_waiter;
            const baton_node waiter = graph->edges[edge].node;
            if (graph->waits[waiter].unmet != 0 && succeeded) {
                meet_dependency(graph, &graph->edges[edge]);
            } else if (graph->waits[waiter].unmet != 0) {
                skip(graph, waiter);
                graph->queue[--top] = waiter;
            }
        }
        if (top == graph->node_count) {
            return;
        }
    }
}

/* A dependency may finish as we look, but its waiters are told only once we have let go of the lock. */
static void examine(struct baton_graph *graph, baton_node node)
{
    uint32_t unmet = 0;
    for (uint32_t edge = graph->nodes[node].newest_dependency; edge != NO_INDEX;
         edge = graph->edges[edge].older_dependency) {
        const enum baton_job_state state = node_state(graph, graph->edges[edge].dependency);
        if (state > BATON_JOB_SUCCEEDED) {
            skip(graph, node);
            tell_waiters(graph, node, false);
            return;
        }
        if (state != BATON_JOB_SUCCEEDED) {
            add_waiter(graph, edge);
            unmet++;
        }
    }
    graph->waits[node].unmet = unmet;
    if (unmet == 0) {
        release(graph, node);
    }
}

void baton_graph_examine_more_locked(struct baton_graph *graph, uint32_t most)
{
    for (uint32_t i = 0; i < most && graph->scanned < graph->order_count; i++) {
        examine(graph, graph->order[graph->scanned++]);
    }
}

void baton_graph_place_locked(struct baton_graph *graph, baton_node node)
{
    const enum baton_job_state state = node_state(graph, node);
    const baton_node follower = graph->nodes[node].follower;
    graph->succeeded += state == BATON_JOB_SUCCEEDED && follower == BATON_NO_NODE ? 1 : 0;
    if (is_stopping(graph)) {
        return;
    }
    if (state == BATON_JOB_SUCCEEDED && follower != BATON_NO_NODE) {
        release(graph, follower);
    } else if (state == BATON_JOB_SUCCEEDED) {
        tell_waiters(graph, node, true);
    } else if (state == BATON_JOB_IDLE) {
        examine(graph, node);
    } else {
        tell_waiters(graph, node, false);
        baton_graph_examine_more_locked(graph, UINT32_MAX); /* so that what is skipped says so at once */
    }
}
