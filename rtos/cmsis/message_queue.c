/* Message queues: each is a channel of kind `priority`, whose priorities run the other way. */
#include "layer.h"

#include <baton/rtos/channel_backend.h>

static const struct baton_channel *channel_of(osMessageQueueId_t mq_id)
{
    return &((const struct baton_cmsis_queue *)mq_id)->channel;
}

osMessageQueueId_t osMessageQueueNew(uint32_t msg_count, uint32_t msg_size, const osMessageQueueAttr_t *attr)
{
    attr = OR_DEFAULTS(attr, osMessageQueueAttr_t);
    const size_t bytes = baton_priority_channel_bytes(msg_size, msg_count);
    if (bytes == 0 || (attr->mq_mem != NULL ? attr->mq_size < msg_count * msg_size : attr->mq_size != 0)) {
        return NULL;
    }
    /* Room for the messages alone is valid, but leaves none for their order. */
    const bool supplied = attr->mq_size >= bytes;
    struct baton_cmsis_queue *const queue =
        baton_cmsis_create(&(struct blueprint){.kind = KIND_QUEUE,
                                               OBJECT(struct baton_cmsis_queue, attr),
                                               .heap_storage_bytes = supplied ? 0 : bytes});
    if (queue != NULL &&
        baton_priority_channel_init(&queue->channel, supplied ? attr->mq_mem : queue->object.heap_storage,
                                    bytes, msg_size, msg_count) != BATON_OK) {
        baton_fatal("the kernel refused a queue whose sizes were valid");
    }
    return queue;
}

/* The threads that are copying a message, or have been handed a slot for that and are yet to run. */
static uint32_t count_copiers_locked(const struct baton_channel *channel, bool only_suspended)
{
    uint32_t count = 0;
    for (const struct baton_task *task = baton_task_next(NULL); task != NULL; task = baton_task_next(task)) {
        count += baton_rt_slots_claimed_by(channel, task) && (task->suspended || !only_suspended);
    }
    return count;
}

osStatus_t osMessageQueueDelete(osMessageQueueId_t mq_id)
{
    struct baton_cmsis_queue *const queue = mq_id;
    const bool can_wait = may_wait();
    const osStatus_t status = baton_cmsis_lock_object(KIND_QUEUE, queue);
    if (status != osOK) {
        return status;
    }
    /* First, so that no handler can hand over another message. */
    queue->object.kind = KIND_DELETED;
    if (count_copiers_locked(&queue->channel, can_wait) != 0) {
        queue->object.kind = KIND_QUEUE;
        baton_cmsis_unlock();
        return osErrorResource;
    }
    baton_channel_close(&queue->channel);
    /* The memory must outlast the copies. */
    while (count_copiers_locked(&queue->channel, false) != 0) {
        baton_cmsis_unlock();
        baton_task_sleep_until(ticks_now() + 1);
        baton_cmsis_lock();
    }
    baton_cmsis_destroy_locked(&queue->object);
    baton_cmsis_unlock();
    return osOK;
}

osStatus_t osMessageQueueReset(osMessageQueueId_t mq_id)
{
    const osStatus_t status = baton_cmsis_lock_object(KIND_QUEUE, mq_id);
    if (status == osOK) {
        for (size_t left = baton_channel_count(channel_of(mq_id)); left != 0; left--) {
            baton_rt_slots_discard(channel_of(mq_id));
        }
        baton_cmsis_unlock();
    }
    return status;
}

static uint8_t reversed(uint8_t priority)
{
    return (uint8_t)(BATON_RT_LAST_PRIORITY - priority);
}

static BATON_NOINLINE osStatus_t put_by_claim(const struct baton_channel *channel, const void *msg_ptr,
                                              uint8_t msg_prio, uint32_t timeout)
{
    return status_of_wait(baton_rt_send_by_claim(channel, msg_ptr, reversed(msg_prio), deadline_for(timeout)),
                          timeout);
}

static BATON_NOINLINE osStatus_t get_by_claim(const struct baton_channel *channel, void *msg_ptr,
                                              uint8_t *msg_prio, uint32_t timeout)
{
    const baton_status status = baton_rt_recv_by_claim(channel, msg_ptr, msg_prio, deadline_for(timeout));
    if (status == BATON_OK && msg_prio != NULL) {
        *msg_prio = reversed(*msg_prio);
    }
    return status_of_wait(status, timeout);
}

osStatus_t osMessageQueuePut(osMessageQueueId_t mq_id, const void *msg_ptr, uint8_t msg_prio,
                             uint32_t timeout)
{
    if (!accepts_wait(KIND_QUEUE, mq_id, timeout) || msg_ptr == NULL) {
        return osErrorParameter;
    }
    const struct baton_channel *const channel = channel_of(mq_id);
    if (BATON_LIKELY(baton_rt_has_small_items(channel) &&
                     baton_rt_slots_send_briefly(channel, msg_ptr, reversed(msg_prio)))) {
        return osOK;
    }
    return put_by_claim(channel, msg_ptr, msg_prio, timeout);
}

osStatus_t osMessageQueueGet(osMessageQueueId_t mq_id, void *msg_ptr, uint8_t *msg_prio, uint32_t timeout)
{
    if (!accepts_wait(KIND_QUEUE, mq_id, timeout) || msg_ptr == NULL) {
        return osErrorParameter;
    }
    const struct baton_channel *const channel = channel_of(mq_id);
    if (BATON_UNLIKELY(!baton_rt_has_small_items(channel) ||
                       !baton_rt_slots_recv_briefly(channel, msg_ptr, msg_prio))) {
        return get_by_claim(channel, msg_ptr, msg_prio, timeout);
    }
    if (msg_prio != NULL) {
        *msg_prio = reversed(*msg_prio);
    }
    return osOK;
}

uint32_t osMessageQueueGetCount(osMessageQueueId_t mq_id)
{
    return is_a(KIND_QUEUE, mq_id) ? (uint32_t)baton_channel_count(channel_of(mq_id)) : 0;
}

uint32_t osMessageQueueGetSpace(osMessageQueueId_t mq_id)
{
    if (!is_a(KIND_QUEUE, mq_id)) {
        return 0;
    }
    /* A slot that a thread holds is neither queued nor free, and a put must not fail after "there is space".
     */
    const struct baton_channel *const channel = channel_of(mq_id);
    const bool locks = !in_handler();
    if (locks) {
        baton_cmsis_lock();
    }
    const uint32_t taken = count_copiers_locked(channel, false) + (uint32_t)baton_channel_count(channel);
    if (locks) {
        baton_cmsis_unlock();
    }
    return taken < channel->capacity ? channel->capacity - taken : 0;
}

uint32_t osMessageQueueGetCapacity(osMessageQueueId_t mq_id)
{
    return is_a(KIND_QUEUE, mq_id) ? channel_of(mq_id)->capacity : 0;
}

uint32_t osMessageQueueGetMsgSize(osMessageQueueId_t mq_id)
{
    return is_a(KIND_QUEUE, mq_id) ? channel_of(mq_id)->item_size : 0;
}

const char *osMessageQueueGetName(osMessageQueueId_t mq_id)
{
    return name_of(KIND_QUEUE, mq_id);
}
