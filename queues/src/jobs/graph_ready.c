/* Which nodes of a running graph may start: waiting for dependencies, and passing results on to the waiters.
 * A node is examined at most once a run, and nothing here recurses, so depth costs no stack. */
#include "graph.h"

static void release(struct baton_graph *graph, baton_node node)
{
    set_node_state(graph, node, BATON_JOB_AWAITING_WORKER);
    struct baton_job *const job = full_job(graph, node);
    if (job == NULL) {
        *(graph->queued++ == 0 ? &graph->first_queued : &graph->nodes[graph->last_queued].next) = node;
        graph->last_queued = node;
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
    if (--graph->nodes[edge->node].unmet == 0) {
        release(graph, edge->node);
    }
}

static void add_waiter(struct baton_graph *graph, uint32_t edge)
{
    struct graph_edge *const edges = graph->edges;
    uint32_t *const last = &graph->nodes[edges[edge].dependency].last_waiter;
    edges[edge].next_waiter = *last != NO_INDEX ? edges[*last].next_waiter : edge;
    edges[*last != NO_INDEX ? *last : edge].next_waiter = edge;
    *last = edge;
}

/* The node is final. Its waiters are a step nearer to starting, or they are skipped, and so are theirs. */
static void tell_waiters(struct baton_graph *graph, baton_node node, bool succeeded)
{
    for (baton_node skipped = BATON_NO_NODE;; node = skipped, skipped = graph->nodes[node].next) {
        const uint32_t last = graph->nodes[node].last_waiter;
        graph->nodes[node].last_waiter = NO_INDEX;
        for (uint32_t edge = last, told = NO_INDEX; told != last; told = edge) {
            edge = graph->edges[edge].next_waiter;
            const baton_node waiter = graph->edges[edge].node;
            if (node_state(graph, waiter) != BATON_JOB_AWAITING_DEPENDENCY) {
                continue; /* another dependency has failed it */
            }
            if (succeeded) {
                meet_dependency(graph, &graph->edges[edge]);
            } else {
                set_node_state(graph, waiter, BATON_JOB_SKIPPED);
                graph->nodes[waiter].next = skipped;
                skipped = waiter;
            }
        }
        if (skipped == BATON_NO_NODE) {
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
            set_node_state(graph, node, BATON_JOB_SKIPPED);
            tell_waiters(graph, node, false);
            return;
        }
        if (state != BATON_JOB_SUCCEEDED) {
            add_waiter(graph, edge);
            unmet++;
        }
    }
    if (unmet == 0) {
        release(graph, node);
    } else {
        graph->nodes[node].unmet = unmet;
        set_node_state(graph, node, BATON_JOB_AWAITING_DEPENDENCY);
    }
}

void baton_graph_examine_the_rest_locked(struct baton_graph *graph)
{
    while (graph->scanned < graph->order_count) {
        examine(graph, graph->order[graph->scanned++]);
    }
}

void baton_graph_place_locked(struct baton_graph *graph, baton_node node)
{
    const enum baton_job_state state = node_state(graph, node);
    graph->succeeded += state == BATON_JOB_SUCCEEDED ? 1 : 0;
    if (is_stopping(graph)) {
        return;
    }
    if (state == BATON_JOB_SUCCEEDED) {
        tell_waiters(graph, node, true);
    } else if (state == BATON_JOB_IDLE) {
        examine(graph, node);
    } else if (state == BATON_JOB_AWAITING_WORKER) {
        release(graph, node);
    } else {
        tell_waiters(graph, node, false);
        baton_graph_examine_the_rest_locked(graph); /* so that what is skipped says so at once */
    }
}
