/* Building a graph. */
#include "graph.h"

#include <baton/fatal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

struct baton_graph *baton_graph_create(uint32_t parallelism)
{
    struct baton_graph *const graph = calloc(1, sizeof *graph);
    if (graph != NULL) {
        graph->job.graph = graph;
        graph->stand_in.graph = graph;
        /* It reads as running, but is not active, so that no call can change it. */
        baton_store(&graph->stand_in.outcome, (uint32_t)BATON_JOB_RUNNING, BATON_RELAXED);
        graph->parallelism = parallelism != 0 ? parallelism : UINT32_MAX;
        ready_init(&graph->ready);
    }
    return graph;
}

static void require_idle(const struct baton_graph *graph)
{
    if (outcome_is_active(&graph->job)) {
        baton_fatal("a graph was changed or destroyed while it was in a pool");
    }
}

void baton_graph_destroy(struct baton_graph *graph)
{
    if (graph == NULL) {
        return;
    }
    require_idle(graph);
    void *const parts[] = {graph->nodes, graph->labels, graph->full_nodes, graph->edges,
                           graph->order, graph->queue,  graph->waits,      graph};
    for (size_t i = 0; i < sizeof parts / sizeof parts[0]; i++) {
        free(parts[i]);
    }
}

void baton_graph_fail(struct baton_graph *graph, baton_status error, const char *format, ...)
{
    const size_t used = strlen(graph->error_text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(graph->error_text + used, sizeof graph->error_text - used, format, arguments);
    va_end(arguments);
    graph->error = error;
}

void baton_graph_blame(struct baton_graph *graph, const char *name, baton_node node)
{
    if (name != NULL) {
        baton_graph_fail(graph, BATON_INVALID, "%.64s", name);
    } else {
        baton_graph_fail(graph, BATON_INVALID, "#%u", node);
    }
}

void *baton_graph_resize(struct baton_graph *graph, void *array, size_t count, size_t item_bytes)
{
    if (graph->error != BATON_OK) {
        return array;
    }
    void *const resized = reallocarray(array, count, item_bytes);
    if (resized == NULL) {
        baton_graph_fail(graph, BATON_NO_MEMORY, "out of memory");
    }
    return resized != NULL ? resized : array;
}

/* Makes room for one more. An array is full when its count is a power of two. */
static inline void *grow(struct baton_graph *graph, void *array, uint32_t count, size_t item_bytes)
{
    if (BATON_LIKELY((count & (count - 1)) != 0 || (count > 0 && count < FIRST_CAPACITY))) {
        return array;
    }
    return baton_graph_resize(graph, array, count == 0 ? FIRST_CAPACITY : 2 * (size_t)count, item_bytes);
}

static void make_full(struct baton_graph *graph, baton_node node, const struct baton_job_options *options)
{
    if (full_job(graph, node) != NULL) {
        return;
    }
    graph->full_nodes = grow(graph, graph->full_nodes, graph->full_count, sizeof *graph->full_nodes);
    if (graph->error == BATON_OK) {
        const struct graph_node *const plain = &graph->nodes[node];
        graph->labels[node].full = graph->full_count;
        graph->full_nodes[graph->full_count++] = (struct full_node){
            {.run = plain->run, .arg = plain->arg, .options = options, .graph = graph}, node};
        graph->has_priorities |= options->priority != 0;
    }
}

baton_node baton_graph_add(struct baton_graph *graph, const char *name, baton_job_fn *run, void *arg,
                           const struct baton_job_options *options)
{
    require_idle(graph);
    if (graph->error != BATON_OK) {
        return BATON_NO_NODE;
    }
    const baton_node node = graph->node_count;
    const char *const fault =
        run == NULL ? "it has no function to run" : baton_job_options_error(options, true);
    if (fault != NULL) {
        baton_graph_blame(graph, name, node);
        baton_graph_fail(graph, BATON_INVALID, ": %s", fault);
    } else if (node == BATON_GRAPH_MOST_NODES) {
        baton_graph_fail(graph, BATON_FULL, "the graph has more than %u jobs", node);
    }
    graph->nodes = grow(graph, graph->nodes, node, sizeof *graph->nodes);
    graph->labels = grow(graph, graph->labels, node, sizeof *graph->labels);
    if (graph->error != BATON_OK) {
        return BATON_NO_NODE;
    }
    graph->nodes[node] = (struct graph_node){.run = run, .arg = arg, .newest_dependency = NO_INDEX};
    graph->labels[node] = (struct graph_label){.name = name, .full = NO_INDEX};
    graph->node_count++;
    graph->is_sorted = false;
    if (options != NULL) {
        make_full(graph, node, options);
    }
    return graph->error == BATON_OK ? node : BATON_NO_NODE;
}

static bool has_own_delay(const struct baton_graph *graph, baton_node node)
{
    const struct baton_job *const job = full_job(graph, node);
    return job != NULL && job->options->delay_ticks != 0;
}

baton_status baton_graph_depend(struct baton_graph *graph, baton_node node, baton_node dependency,
                                baton_ticks delay_ticks)
{
    static const struct baton_job_options no_options = {0};
    require_idle(graph);
    if (graph->error != BATON_OK) {
        return graph->error;
    }
    const uint32_t edge = graph->edge_count;
    if (node >= graph->node_count || dependency >= graph->node_count) {
        baton_graph_fail(graph, BATON_INVALID, "#%u was made to depend on #%u, but the graph has %u jobs",
                         node, dependency, graph->node_count);
    } else if (edge == BATON_GRAPH_MOST_DEPENDENCIES) {
        baton_graph_fail(graph, BATON_FULL, "the graph has more than %u dependencies", edge);
    } else if (delay_ticks != 0 || has_own_delay(graph, node)) {
        make_full(graph, node, &no_options);
        /* A plain node's success may go unnoticed until its hand ends, which would start the delay late. */
        make_full(graph, dependency, &no_options);
    }
    graph->edges = grow(graph, graph->edges, edge, sizeof *graph->edges);
    if (graph->error != BATON_OK) {
        return graph->error;
    }
    uint32_t *const newest = &graph->nodes[node].newest_dependency;
    graph->edges[edge] = (struct graph_edge){dependency, node, *newest, NO_INDEX, delay_ticks};
    *newest = graph->edge_count++;
    graph->labels[dependency].dependents++;
    graph->has_forward_edge |= dependency >= node;
    graph->is_sorted = false;
    return BATON_OK;
}

struct baton_job *baton_graph_job(struct baton_graph *graph)
{
    return &graph->job;
}
