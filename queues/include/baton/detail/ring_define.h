/* The typed wrappers of every ring: each makes a constant view and passes it on. */
#ifndef BATON_DETAIL_RING_DEFINE_H
#define BATON_DETAIL_RING_DEFINE_H

#include <baton/detail/bind.h>
#include <baton/detail/ring_view.h>

/* `family` is baton_spsc or baton_multi, and FAMILY the prefix of its geometry macros. */
#define BATON_RING_DEFINE(name, kind, family, FAMILY, type, capacity)                                       \
    typedef __typeof__(type) name##_item;                                                                   \
    BATON_ASSERT_COPYABLE(name##_item);                                                                     \
    BATON_STATIC_ASSERT(BATON_RING_FITS(sizeof(name##_item), capacity),                                     \
                        "the capacity must be 1 to 2^26, with items of at most 64 MiB and 1 GiB in all");   \
    struct name {                                                                                           \
        struct family##_state state;                                                                        \
        BATON_ALIGNAS(BATON_RING_MAX(BATON_ALIGNOF(name##_item), BATON_ALIGNOF(struct family##_state)))     \
        unsigned char storage[FAMILY##_BYTES(sizeof(name##_item), BATON_ALIGNOF(name##_item), capacity)];   \
    };                                                                                                      \
    BATON_INLINE struct baton_ring name##_view(struct name *baton_self)                                     \
    {                                                                                                       \
        return family##_view(kind, &baton_self->state, baton_self->storage, sizeof(name##_item),            \
                             BATON_ALIGNOF(name##_item), capacity);                                         \
    }                                                                                                       \
    BATON_BIND_HOT_CHECKED(family, name, bool, try_push,                                                    \
                           (struct name * baton_self, const name##_item *baton_item),                       \
                           (&baton_view, baton_item))                                                       \
    BATON_BIND_HOT_CHECKED(family, name, bool, try_pop,                                                     \
                           (struct name * baton_self, name##_item * baton_item), (&baton_view, baton_item)) \
    BATON_BIND_CHECKED(family, name, size_t, try_push_n,                                                    \
                       (struct name * baton_self, const name##_item *baton_items, size_t baton_count),      \
                       (&baton_view, baton_items, baton_count))                                             \
    BATON_BIND_CHECKED(family, name, size_t, try_pop_n,                                                     \
                       (struct name * baton_self, name##_item * baton_items, size_t baton_count),           \
                       (&baton_view, baton_items, baton_count))                                             \
    BATON_BIND_CHECKED(family, name, bool, try_peek, (struct name * baton_self, name##_item * baton_item),  \
                       (&baton_view, baton_item))                                                           \
    BATON_BIND_HOT_CHECKED(family, name, name##_item *, try_reserve,                                        \
                           (struct name * baton_self, struct baton_claim * baton_claim),                    \
                           (&baton_view, baton_claim))                                                      \
    BATON_BIND_HOT_VOID(family, name, commit,                                                               \
                        (struct name * baton_self, const struct baton_claim *baton_claim),                  \
                        (&baton_view, baton_claim))                                                         \
    BATON_BIND_HOT_CHECKED(family, name, name##_item *, try_acquire,                                        \
                           (struct name * baton_self, struct baton_claim * baton_claim),                    \
                           (&baton_view, baton_claim))                                                      \
    BATON_BIND_HOT_VOID(family, name, release,                                                              \
                        (struct name * baton_self, const struct baton_claim *baton_claim),                  \
                        (&baton_view, baton_claim))                                                         \
    BATON_BIND_HOT(family, name, bool, ready, (struct name * baton_self, uint32_t baton_count),             \
                   (&baton_view, baton_count))                                                              \
    BATON_BIND(family, name, size_t, count, (struct name * baton_self), (&baton_view))                      \
    BATON_BIND_STATS(name)

#endif
