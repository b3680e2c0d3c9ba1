/* Putting each node after its dependencies, and refusing a cycle. */
#include "graph.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_NAMES_IN_A_CYCLE = 8,
    MOST_FOLLOWERS = 31, /* in a row, before other work gets a turn */
};

enum mark { UNSEEN, ON_PATH, LISTED };

/* A depth-first search, with the edges that led to where it stands in place of recursion. */
struct walk {
    uint8_t *marks;
    uint32_t *path;
};

/* The node that this one can follow, if any. With priorities or a limit, it must take its turn. */
static struct graph_node *leader_of(const struct baton_graph *graph, baton_node node)
{
    const uint32_t edge = graph->nodes[node].newest_dependency;
    if (edge == NO_INDEX || graph->edges[edge].older_dependency != NO_INDEX || keeps_turns(graph)) {
        return NULL;
    }
    const baton_node leader = graph->edges[edge].dependency;
    return graph->labels[leader].dependents == 1 && full_job(graph, leader) == NULL &&
                   graph->nodes[leader].leaders < MOST_FOLLOWERS
               ? &graph->nodes[leader]
               : NULL;
}

/* Its dependencies have been listed. */
static void list(struct baton_graph *graph, baton_node node)
{
    graph->nodes[node].follower = BATON_NO_NODE;
    graph->waits[node].last_waiter = NO_INDEX;
    if (full_job(graph, node) != NULL) {
        return;
    }
    struct graph_node *const leader = leader_of(graph, node);
    graph->nodes[node].leaders = leader != NULL ? leader->leaders + 1 : 0;
    if (leader != NULL) {
        leader->follower = node;
    } else {
        graph->order[graph->order_count++] = node;
    }
}

/* The path's last edge leads back to one of its nodes. */
static void name_the_cycle(struct baton_graph *graph, const uint32_t *path, uint32_t length)
{
    const struct graph_edge *const edges = graph->edges;
    while (edges[path[0]].node != edges[path[length - 1]].dependency) {
        path++;
        length--;
    }
    uint32_t lowest = 0;
    for (uint32_t i = 1; i < length; i++) {
        lowest = edges[path[i]].node < edges[path[lowest]].node ? i : lowest;
    }
    baton_graph_fail(graph, BATON_INVALID, "a cycle of %u: ", length);
    for (uint32_t i = 0; i < length && i < MOST_NAMES_IN_A_CYCLE; i++) {
        const baton_node node = edges[path[(lowest + i) % length]].node;
        baton_graph_blame(graph, graph->labels[node].name, node);
        baton_graph_fail(graph, BATON_INVALID, " needs ");
    }
    baton_graph_fail(graph, BATON_INVALID, "%s", length > MOST_NAMES_IN_A_CYCLE ? "... needs " : "");
    baton_graph_blame(graph, graph->labels[edges[path[lowest]].node].name, edges[path[lowest]].node);
}

static void list_after_its_dependencies(struct baton_graph *graph, struct walk walk, baton_node node)
{
    uint32_t depth = 0;
    uint32_t edge = graph->nodes[node].newest_dependency;
    walk.marks[node] = ON_PATH;
    for (;;) {
        if (edge == NO_INDEX) {
            walk.marks[node] = LISTED;
            list(graph, node);
            if (depth == 0) {
                return;
            }
            edge = walk.path[--depth];
            node = graph->edges[edge].node;
        }
        const baton_node dependency = graph->edges[edge].dependency;
        if (walk.marks[dependency] == LISTED) {
            edge = graph->edges[edge].older_dependency;
            continue;
        }
        walk.path[depth++] = edge;
        if (walk.marks[dependency] == ON_PATH) {
            name_the_cycle(graph, walk.path, depth);
            return;
        }
        node = dependency;
        edge = graph->nodes[node].newest_dependency;
        walk.marks[node] = ON_PATH;
    }
}

static void list_by_search(struct baton_graph *graph)
{
    const struct walk walk = {baton_graph_resize(graph, NULL, graph->node_count, sizeof *walk.marks),
                              baton_graph_resize(graph, NULL, graph->node_count, sizeof *walk.path)};
    if (graph->error == BATON_OK) {
        memset(walk.marks, UNSEEN, graph->node_count);
    }
    for (baton_node node = 0; node < graph->node_count && graph->error == BATON_OK; node++) {
        if (walk.marks[node] == UNSEEN) {
            list_after_its_dependencies(graph, walk, node);
        }
    }
    free(walk.marks);
    free(walk.path);
}

baton_status baton_graph_sort(struct baton_graph *graph)
{
    if (graph->is_sorted || graph->node_count == 0) {
        return graph->error;
    }
    graph->is_sorted = true;
    graph->order_count = 0;
    graph->order = baton_graph_resize(graph, graph->order, graph->node_count, sizeof *graph->order);
    graph->queue = baton_graph_resize(graph, graph->queue, graph->node_count, sizeof *graph->queue);
    graph->waits = baton_graph_resize(graph, graph->waits, graph->node_count, sizeof *graph->waits);
    if (graph->has_forward_edge) {
        list_by_search(graph);
    } else if (graph->error == BATON_OK) {
        for (baton_node node = 0; node < graph->node_count; node++) {
            list(graph, node);
        }
    }
    return graph->error;
}
