/* baton's drop-oldest ring and mailbox, and how Concurrency Kit would do the same. */
#include "suites/interfaces/interfaces.h"
#include "suites/queues/adapter.h"

#include <baton/drop_oldest.h>
#include <baton/mailbox.h>

#include <ck_ring.h>
#include <ck_sequence.h>

enum { DROP_OLDEST, CK_RING, MAILBOX, CK_SEQUENCE };

static const struct race_contender race_contenders[] = {
    [DROP_OLDEST] = {"baton-drop-oldest", BENCH_BATON, RACE_SPSC, RACE_POLLS, RACE_DROPS_OLDEST},
    [CK_RING] = {"ck_ring-dropping", BENCH_PEER, RACE_SPSC, RACE_POLLS, RACE_DROPS_OLDEST},
    [MAILBOX] = {"baton-mailbox", BENCH_BATON, RACE_SPSC, RACE_POLLS, RACE_KEEPS_LATEST},
    [CK_SEQUENCE] = {"ck_sequence", BENCH_PEER, RACE_SPSC, RACE_POLLS,
                     RACE_KEEPS_LATEST ", a writer can starve the reader"},
};

BATON_DROP_OLDEST_DEFINE(newest, struct race_message, RACE_CAPACITY)
BATON_MAILBOX_DEFINE(mailbox, struct race_message)
CK_RING_PROTOTYPE(message, race_message)

/* A power of two, and one slot stays empty. */
#define CK_SLOTS (2U << (31 - __builtin_clz(RACE_CAPACITY)))

struct queue {
    struct newest newest;
    struct mailbox mailbox;
    BENCH_ISOLATED struct ck_sequence sequence;
    struct race_message value;
    BENCH_ISOLATED unsigned version_read;
    BENCH_ISOLATED struct ck_ring ring;
    BENCH_ISOLATED struct race_message slots[];
};

static void *race_create(struct bench_sample *sample, const struct race_work *work, unsigned variant)
{
    struct queue *queue = bench_alloc(sample, sizeof *queue + CK_SLOTS * sizeof queue->slots[0]);
    (void)work;
    (void)variant;
    ck_ring_init(&queue->ring, CK_SLOTS);
    return queue;
}

RACE_INLINE bool race_push(struct race_port port, const struct race_message *message)
{
    struct queue *queue = port.queue;
    if (port.variant == DROP_OLDEST) {
        newest_push(&queue->newest, message);
    } else if (port.variant == MAILBOX) {
        mailbox_write(&queue->mailbox, message);
    } else if (port.variant == CK_SEQUENCE) {
        ck_sequence_write_begin(&queue->sequence);
        queue->value = *message;
        ck_sequence_write_end(&queue->sequence);
    } else {
        /* The producer makes room as a second consumer. ck only reads through the pointer, but does not say
         * so. */
        struct race_message dropped;
        while (!ck_ring_enqueue_spmc_message(&queue->ring, queue->slots,
                                             (struct race_message *)(uintptr_t)message)) {
            ck_ring_dequeue_spmc_message(&queue->ring, queue->slots, &dropped);
        }
    }
    return true;
}

RACE_INLINE bool read_sequence(struct queue *queue, struct race_message *message)
{
    const unsigned version = ck_sequence_read_begin(&queue->sequence);
    if (version == queue->version_read) {
        return false;
    }
    *message = queue->value;
    if (ck_sequence_read_retry(&queue->sequence, version)) {
        return false;
    }
    queue->version_read = version;
    return true;
}

RACE_INLINE bool race_pop(struct race_port port, struct race_message *message)
{
    struct queue *queue = port.queue;
    return port.variant == DROP_OLDEST ? newest_try_pop(&queue->newest, message)
           : port.variant == MAILBOX   ? mailbox_try_read(&queue->mailbox, message)
           : port.variant == CK_RING   ? ck_ring_dequeue_spmc_message(&queue->ring, queue->slots, message)
                                       : read_sequence(queue, message);
}

#include "suites/queues/race_template.h"
