/* Batches of small items, in steps that each copy one bounded run with interrupts masked. */
#ifndef BATON_RTOS_DETAIL_CHANNEL_BATCH_H
#define BATON_RTOS_DETAIL_CHANNEL_BATCH_H

#include <baton/detail/ring_view.h>
#include <baton/rtos/detail/channel_ring.h>

BATON_BEGIN_C

/* Twice as much would take a typed step past 40 instructions. */
#define BATON_RT_BATCH_STEP_BYTES 128U

/* These go on from the *moved items that have been dealt with. */
baton_status baton_rt_ring_send_rest(const struct baton_channel *channel, const void *items, size_t count,
                                     size_t *moved, baton_deadline deadline);
baton_status baton_rt_ring_recv_rest(const struct baton_channel *channel, void *items, size_t most,
                                     size_t *moved, baton_deadline deadline);

BATON_INLINE void baton_rt_copy_piece(unsigned char **to, const unsigned char **from, size_t bytes,
                                      size_t piece)
{
    if ((bytes & piece) != 0) {
        baton_copy_aligned(*to, *from, piece);
        *to += piece;
        *from += piece;
    }
}

/* A run that is shorter than a step is one piece for each bit of its length, with no loop. */
BATON_INLINE void baton_rt_copy_run(const struct baton_channel *channel, unsigned char *to,
                                    const unsigned char *from, uint32_t run)
{
    const size_t bytes = (size_t)run * channel->item_size;
    if (!BATON_KERNEL_INLINE || !channel->word_aligned) {
        baton_rt_copy(to, from, bytes);
    } else if (BATON_LIKELY(bytes == BATON_RT_BATCH_STEP_BYTES)) {
        baton_copy_aligned(to, from, BATON_RT_BATCH_STEP_BYTES);
    } else {
        baton_rt_copy_piece(&to, &from, bytes, 64);
        baton_rt_copy_piece(&to, &from, bytes, 32);
        baton_rt_copy_piece(&to, &from, bytes, 16);
        baton_rt_copy_piece(&to, &from, bytes, 8);
        baton_rt_copy_piece(&to, &from, bytes, 4);
    }
}

/* Items that may have to be copied by bytes get a shorter step. */
BATON_INLINE uint32_t baton_rt_step_of(const struct baton_channel *channel)
{
    return (channel->word_aligned ? BATON_RT_BATCH_STEP_BYTES : BATON_MASKED_COPY_MAX_BYTES) /
           channel->item_size;
}

/* These two end the critical section, and return where the next run's items are. */
BATON_INLINE const unsigned char *baton_rt_ring_put_run(const struct baton_channel *channel,
                                                        const unsigned char *items, uint32_t tail,
                                                        uint32_t run, baton_critical_state saved)
{
    channel->state->fifo.count += run;
    BATON_RT_NOTE_LEVEL(channel->state);
    baton_rt_copy_run(channel, baton_rt_ring_slot(channel, tail), items, run);
    baton_critical_exit(saved);
    return items + (size_t)run * channel->item_size;
}

BATON_INLINE unsigned char *baton_rt_ring_get_run(const struct baton_channel *channel, unsigned char *items,
                                                  uint32_t run, baton_critical_state saved)
{
    const struct baton_fifo fifo = channel->state->fifo;
    channel->state->fifo.head = baton_fifo_at_locked(&fifo, channel->capacity, run);
    channel->state->fifo.count = fifo.count - run;
    baton_rt_copy_run(channel, items, baton_rt_ring_slot(channel, fifo.head), run);
    baton_critical_exit(saved);
    return items + (size_t)run * channel->item_size;
}

/* A typed channel's whole step is worth a branch of its own, because its length is a constant. */
BATON_INLINE bool baton_rt_is_whole_step(const struct baton_channel *channel, size_t left, uint32_t start,
                                         uint32_t count)
{
    const uint32_t step = baton_rt_step_of(channel);
    return __builtin_constant_p(step) && step <= channel->capacity &&
           BATON_LIKELY(left >= step && start <= channel->capacity - step &&
                        count <= channel->capacity - step);
}

/* These two move runs while nobody else needs to hear of it, and return how many items they moved. */
BATON_INLINE size_t baton_rt_ring_put_runs(const struct baton_channel *channel, const unsigned char *items,
                                           size_t count)
{
    const uint32_t step = baton_rt_step_of(channel);
    size_t left = count;
    while (left != 0) {
        const baton_critical_state saved = baton_rt_enter();
        const struct baton_fifo fifo = channel->state->fifo;
        const uint32_t tail = baton_fifo_at_locked(&fifo, channel->capacity, fifo.count);
        if (baton_rt_is_whole_step(channel, left, tail, fifo.count)) {
            items = baton_rt_ring_put_run(channel, items, tail, step, saved);
            left -= step;
        } else if (fifo.count < channel->capacity) {
            const uint32_t room = channel->capacity - (tail > fifo.count ? tail : fifo.count);
            const uint32_t run = baton_ring_at_most(baton_ring_at_most(left, step), room);
            items = baton_rt_ring_put_run(channel, items, tail, run, saved);
            left -= run;
        } else {
            baton_critical_exit(saved);
            break;
        }
    }
    return count - left;
}

BATON_INLINE size_t baton_rt_ring_get_runs(const struct baton_channel *channel, unsigned char *items,
                                           size_t count)
{
    const uint32_t step = baton_rt_step_of(channel);
    size_t left = count;
    while (left != 0) {
        const baton_critical_state saved = baton_rt_enter();
        const struct baton_fifo fifo = channel->state->fifo;
        /* Too few items and any flag both make the difference large. */
        if (baton_rt_is_whole_step(channel, left, fifo.head, fifo.count - step)) {
            items = baton_rt_ring_get_run(channel, items, step, saved);
            left -= step;
        } else if (baton_rt_plainly_available(fifo.count)) {
            const uint32_t there = baton_ring_at_most(fifo.count, channel->capacity - fifo.head);
            const uint32_t run = baton_ring_at_most(baton_ring_at_most(left, step), there);
            items = baton_rt_ring_get_run(channel, items, run, saved);
            left -= run;
        } else {
            baton_critical_exit(saved);
            break;
        }
    }
    return count - left;
}

BATON_INLINE baton_status baton_rt_ring_send_n(const struct baton_channel *channel, const void *items,
                                               size_t count, size_t *sent, baton_deadline deadline)
{
    baton_rt_check_may_wait(deadline);
    const bool typed = baton_rt_is_inline(channel);
    *sent = typed ? baton_rt_ring_put_runs(channel, (const unsigned char *)items, count) : 0;
    struct baton_channel view;
    return *sent == count
               ? BATON_OK
               : baton_rt_ring_send_rest(baton_rt_in_memory(channel, &view), items, count, sent, deadline);
}

BATON_INLINE baton_status baton_rt_ring_recv_n(const struct baton_channel *channel, void *items, size_t most,
                                               size_t *received, baton_deadline deadline)
{
    baton_rt_check_may_wait(deadline);
    const bool typed = baton_rt_is_inline(channel);
    *received = typed ? baton_rt_ring_get_runs(channel, (unsigned char *)items, most) : 0;
    struct baton_channel view;
    return *received == most
               ? BATON_OK
               : baton_rt_ring_recv_rest(baton_rt_in_memory(channel, &view), items, most, received, deadline);
}

BATON_END_C

#endif
