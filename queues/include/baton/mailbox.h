/*
 * A mailbox that holds the latest value, for one writer and one reader.
 *
 *     BATON_MAILBOX_DEFINE(name, type)
 *
 *     writer  bool name_write(struct name *, const type *)   true if it replaced a value that was never read
 *             type *name_reserve(struct name *), then bool name_commit(struct name *)   the same, in place
 *     reader  bool name_try_read(struct name *, type *)      false, copying nothing, if there is no new value
 *             const type *name_latest(struct name *)         new or not, in place;
 *                                                            valid until the reader's next call
 *     anyone  bool name_is_fresh(struct name *), and name_stats with BATON_STATS
 *
 * All-zero holds an all-zero value that counts as read. Either side may be an interrupt or signal handler, or
 * another process. Every call is wait-free, a value is never torn, and a stalled side holds up nothing. It is
 * a triple buffer: three values and three words, each on its own cache line on a host. For many readers, see
 * <baton/seqlock.h>.
 *
 * For a size known only at run time, the baton_mailbox_ calls give indices into three buffers of your own.
 */
#ifndef BATON_MAILBOX_H
#define BATON_MAILBOX_H

#include <baton/detail/bind.h>

/* Each word stores its buffer's index exclusive-or one of these, so that in the zero state they differ. */
enum { BATON_MAILBOX_WRITER = 1, BATON_MAILBOX_READER = 2, BATON_MAILBOX_FRESH = 4 };

struct baton_mailbox {
    BATON_CACHE_ALIGNED uint32_t writing;
    BATON_STATS_MEMBER
    BATON_CACHE_ALIGNED baton_atomic_u32 between;
    BATON_CACHE_ALIGNED uint32_t reading;
};

/* The buffer to fill before baton_mailbox_commit. It holds some old value. */
BATON_INLINE uint32_t baton_mailbox_write_index(const struct baton_mailbox *mailbox)
{
    return mailbox->writing ^ BATON_MAILBOX_WRITER;
}

BATON_INLINE bool baton_mailbox_commit(struct baton_mailbox *mailbox)
{
    const uint32_t filled = baton_mailbox_write_index(mailbox) | BATON_MAILBOX_FRESH;
    /* Pairs with the exchange in refresh: release our value, and acquire the end of its reads of the buffer
     * we get. */
    const uint32_t old = baton_exchange(&mailbox->between, filled, BATON_ACQ_REL);
    const bool replaced = (old & BATON_MAILBOX_FRESH) != 0;

    mailbox->writing = (old % BATON_MAILBOX_FRESH) ^ BATON_MAILBOX_WRITER;
    BATON_STATS_LEVEL(mailbox, 1, false);
    BATON_STATS_DROP(mailbox, replaced, false);
    return replaced;
}

BATON_INLINE bool baton_mailbox_is_fresh(const struct baton_mailbox *mailbox)
{
    return (baton_load(&mailbox->between, BATON_RELAXED) & BATON_MAILBOX_FRESH) != 0;
}

/* The buffer that the last refresh left with the reader. */
BATON_INLINE uint32_t baton_mailbox_read_index(const struct baton_mailbox *mailbox)
{
    return mailbox->reading ^ BATON_MAILBOX_READER;
}

/* Takes the new value, if there is one. */
BATON_INLINE bool baton_mailbox_refresh(struct baton_mailbox *mailbox)
{
    if (!baton_mailbox_is_fresh(mailbox)) {
        return false;
    }
    /* Pairs with the exchange in commit: acquire its value, and release the buffer that we have finished
     * reading. */
    const uint32_t fresh =
        baton_exchange(&mailbox->between, baton_mailbox_read_index(mailbox), BATON_ACQ_REL);
    mailbox->reading = (fresh % BATON_MAILBOX_FRESH) ^ BATON_MAILBOX_READER;
    return true;
}

#define BATON_MAILBOX_DEFINE(name, type)                                                                  \
    typedef __typeof__(type) name##_item;                                                                 \
    BATON_ASSERT_COPYABLE(name##_item);                                                                   \
    struct name {                                                                                         \
        struct baton_mailbox state;                                                                       \
        struct {                                                                                          \
            BATON_CACHE_ALIGNED name##_item value;                                                        \
        } buffers[3];                                                                                     \
    };                                                                                                    \
    BATON_INLINE name##_item *name##_reserve(struct name *baton_self)                                     \
    {                                                                                                     \
        return &baton_self->buffers[baton_mailbox_write_index(&baton_self->state)].value;                 \
    }                                                                                                     \
    BATON_INLINE bool name##_commit(struct name *baton_self)                                              \
    {                                                                                                     \
        return baton_mailbox_commit(&baton_self->state);                                                  \
    }                                                                                                     \
    BATON_INLINE bool name##_write(struct name *baton_self, const name##_item *baton_value)               \
    {                                                                                                     \
        baton_copy(name##_reserve(baton_self), baton_value, sizeof(name##_item));                         \
        return name##_commit(baton_self);                                                                 \
    }                                                                                                     \
    BATON_INLINE bool name##_is_fresh(const struct name *baton_self)                                      \
    {                                                                                                     \
        return baton_mailbox_is_fresh(&baton_self->state);                                                \
    }                                                                                                     \
    BATON_INLINE const name##_item *name##_latest(struct name *baton_self)                                \
    {                                                                                                     \
        baton_mailbox_refresh(&baton_self->state);                                                        \
        return &baton_self->buffers[baton_mailbox_read_index(&baton_self->state)].value;                  \
    }                                                                                                     \
    BATON_INLINE BATON_MUST_CHECK bool name##_try_read(struct name *baton_self, name##_item *baton_value) \
    {                                                                                                     \
        if (!name##_is_fresh(baton_self)) {                                                               \
            return false;                                                                                 \
        }                                                                                                 \
        baton_copy(baton_value, name##_latest(baton_self), sizeof(name##_item));                          \
        return true;                                                                                      \
    }                                                                                                     \
    BATON_BIND_STATS(name)

#endif
