/* baton's intrusive list, with one producer that reuses its nodes as liburcu's adapter does. */
#include "suites/queues/adapter.h"

#include <baton/list.h>

static const struct race_contender race_contenders[] = {
    {"baton-list", BENCH_BATON, RACE_MPSC, RACE_POLLS, "FIFO, bounded by its nodes"},
};

struct node {
    struct baton_list_node link;
    baton_atomic_u32 in_use;
    struct race_message message;
};

struct queue {
    struct baton_list list;
    BENCH_ISOLATED size_t used;
    BENCH_ISOLATED struct node nodes[RACE_CAPACITY];
};

static void *race_create(struct bench_sample *sample, const struct race_work *work, unsigned variant)
{
    (void)variant;
    if (work->producers > 1) {
        bench_skip(sample, "this adapter has nodes for one producer");
    }
    return bench_alloc(sample, sizeof(struct queue));
}

RACE_INLINE bool race_push(struct race_port port, const struct race_message *message)
{
    struct queue *queue = port.queue;
    struct node *node = &queue->nodes[queue->used % RACE_CAPACITY];
    if (baton_load(&node->in_use, BATON_ACQUIRE) != 0) {
        return false;
    }
    queue->used++;
    baton_store(&node->in_use, 1, BATON_RELAXED);
    node->message = *message;
    baton_list_push(&queue->list, &node->link);
    return true;
}

RACE_INLINE bool race_pop(struct race_port port, struct race_message *message)
{
    struct baton_list_node *link = baton_list_try_pop(&((struct queue *)port.queue)->list);
    if (link == NULL) {
        return false;
    }
    struct node *node = BATON_CONTAINER_OF(link, struct node, link);
    *message = node->message;
    baton_store(&node->in_use, 0, BATON_RELEASE);
    return true;
}

#include "suites/queues/race_template.h"
