/* What the channel models share: the shipped select with two lanes that can be reset, and a
 * pacer that stands for every way of spinning, which is to look or not. Include it once in a model. */
#ifndef TESTS_CHANNEL_MODEL_SETTING_H
#define TESTS_CHANNEL_MODEL_SETTING_H

#include "model/model.h"

#define BATON_SELECT_LANES 2U
#include "../../../queues/src/select.c" /* NOLINT(bugprone-suspicious-include) */

#include <baton/detail/waitpoint.h>

#include <stdlib.h>
#include <string.h>

void baton_pacer_hold(struct baton_pacer *pacer, uint32_t moved, uint32_t capacity)
{
    (void)pacer;
    (void)moved;
    (void)capacity;
}

void baton_pacer_rest(struct baton_pacer *pacer, uint32_t moved, uint32_t capacity)
{
    baton_pacer_hold(pacer, moved, capacity);
}

bool baton_pacer_glance(struct baton_pacer *pacer, baton_ready_fn *ready, const void *context)
{
    return baton_pacer_spin(pacer, ready, context, BATON_FOREVER);
}

bool baton_pacer_spin(struct baton_pacer *pacer, baton_ready_fn *ready, const void *context,
                      baton_deadline deadline)
{
    (void)pacer;
    (void)deadline;
    return model_random(2) == 0 && ready(context);
}

bool baton_pacer_poll(struct baton_pacer *pacer, baton_ready_fn *ready, const void *context,
                      baton_deadline deadline, bool may_yield)
{
    (void)may_yield;
    return baton_pacer_spin(pacer, ready, context, deadline);
}

static inline void reset_select(void)
{
    memset(all_lanes, 0, sizeof all_lanes);
}

/* A ring that nobody answers lets ringers drop their fence, so some runs start that way. */
static inline void maybe_drop_fences(struct baton_link *link)
{
    if (model_random(2) == 0) {
        baton_waitpoint_notify(&link->receivers);
        baton_waitpoint_notify(&link->senders);
    }
}

static inline void *allocate_zeroed(size_t bytes)
{
    return memset(aligned_alloc(BATON_CACHE_LINE, bytes), 0, bytes);
}

#endif
