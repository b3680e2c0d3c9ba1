/* baton's byte and record streams, typed and sized at run time. A batch is one write of bytes. */
#include "suites/queues/adapter.h"

#include <baton/record_stream.h>

BATON_STREAM_DEFINE(bytes, (size_t)RACE_BYTES *RACE_CAPACITY)
BATON_RECORD_STREAM_DEFINE(records, BATON_RECORD_COST(RACE_BYTES) * RACE_CAPACITY, RACE_BYTES)

enum { BYTES, BYTES_AT_RUN_TIME, RECORDS, RECORDS_AT_RUN_TIME };

static const struct race_contender race_contenders[] = {
    [BYTES] = {"baton-stream", BENCH_BATON, RACE_SPSC, RACE_POLLS, "FIFO, bounded"},
    [BYTES_AT_RUN_TIME] = {"baton-stream-run-time", BENCH_BATON, RACE_SPSC, RACE_POLLS, "FIFO, bounded"},
    [RECORDS] = {"baton-records", BENCH_BATON, RACE_SPSC, RACE_POLLS, "FIFO, bounded, no batch calls"},
    [RECORDS_AT_RUN_TIME] = {"baton-records-run-time", BENCH_BATON, RACE_SPSC, RACE_POLLS,
                             "FIFO, bounded, no batch calls"},
};

struct queue {
    struct baton_stream byte_view;
    struct baton_record_stream record_view;
    BENCH_ISOLATED union {
        struct bytes bytes;
        struct records records;
    };
};

static void *race_create(struct bench_sample *sample, const struct race_work *work, unsigned variant)
{
    struct queue *queue = bench_alloc(sample, sizeof *queue);
    (void)work;
    (void)variant;
    queue->byte_view = bytes_view(&queue->bytes);
    queue->record_view = records_view(&queue->records);
    return queue;
}

#define CALL(port, kind, family, call, ...)                                      \
    ((port).variant == BYTES || (port).variant == RECORDS                        \
         ? kind##s_##call(&((struct queue *)(port).queue)->kind##s, __VA_ARGS__) \
         : family##_##call(&((struct queue *)(port).queue)->kind##_view, __VA_ARGS__))

#define RACE_HAS_BATCH_CALLS

RACE_INLINE bool race_push(struct race_port port, const struct race_message *message)
{
    return port.variant < RECORDS
               ? CALL(port, byte, baton_stream, try_write, message, RACE_BYTES)
               : CALL(port, record, baton_record_stream, try_write, message, RACE_BYTES) == BATON_OK;
}

RACE_INLINE bool race_pop(struct race_port port, struct race_message *message)
{
    size_t size;
    return port.variant < RECORDS
               ? CALL(port, byte, baton_stream, try_read, message, RACE_BYTES) == RACE_BYTES
               : CALL(port, record, baton_record_stream, try_read, message, RACE_BYTES, &size) == BATON_OK &&
                     size == RACE_BYTES;
}

RACE_INLINE size_t race_push_n(struct race_port port, const struct race_message *messages, size_t count)
{
    if (port.variant < RECORDS) {
        return CALL(port, byte, baton_stream, try_write_some, messages, count * RACE_BYTES) / RACE_BYTES;
    }
    size_t moved = 0;
    while (moved < count && race_push(port, &messages[moved])) {
        moved++;
    }
    return moved;
}

RACE_INLINE size_t race_pop_n(struct race_port port, struct race_message *messages, size_t count)
{
    return port.variant < RECORDS
               ? CALL(port, byte, baton_stream, try_read, messages, count * RACE_BYTES) / RACE_BYTES
               : race_pop(port, messages);
}

#include "suites/queues/race_template.h"
