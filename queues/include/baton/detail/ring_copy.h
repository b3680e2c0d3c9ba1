/* How an item gets into and out of a ring's slot. */
#ifndef BATON_DETAIL_RING_COPY_H
#define BATON_DETAIL_RING_COPY_H

#include <baton/detail/host_copy.h>
#include <baton/detail/ring_view.h>

BATON_INLINE void baton_ring_copy(const struct baton_ring *ring, void *to, const void *from)
{
    const size_t bytes = ring->item_size;
    /* A build for size leaves the copy to memcpy, unless the items take more room than the code would. */
    if ((BATON_CPU_CORTEX_M || BATON_CPU_BARE_RV32) &&
        (BATON_RING_FOR_SPEED || (__builtin_constant_p(bytes) && bytes > BATON_COPY_IN_PLACE_BYTES))) {
        baton_copy_item(to, from, bytes);
    } else {
        baton_copy_short(to, from, bytes);
    }
}

/* For an item that the caller may have only just written. */
BATON_INLINE void baton_ring_copy_in(const struct baton_ring *ring, void *to, const void *from)
{
    if (BATON_HAS_HOST_COPY) {
        baton_copy_in(to, from, ring->item_size);
    } else {
        baton_ring_copy(ring, to, from);
    }
}

/* For an item that the caller will read next. */
BATON_INLINE void baton_ring_copy_out(const struct baton_ring *ring, void *to, const void *from)
{
    if (BATON_HAS_HOST_COPY) {
        baton_copy_out(to, from, ring->item_size);
    } else {
        baton_ring_copy(ring, to, from);
    }
}

#endif
