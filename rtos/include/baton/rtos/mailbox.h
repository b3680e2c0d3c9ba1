/*
 * The library's latest-value mailbox, plus waiting for a new value. It has one writer and one reader, and
 * either may be a handler. Values of any size are copied with interrupts unmasked and are never torn.
 *
 *     BATON_RT_MAILBOX_DEFINE(name, type)
 *
 * declares `struct name`, which is ready when all zero, and these calls:
 *
 *     writer  write(mailbox, &value)              never waits; replaces a value that has not been read
 *     reader  read(mailbox, &value, deadline)     waits for a value that it has not read yet
 *             latest(mailbox)                     new or not, in place; valid until the reader's next call
 *             can_read(mailbox)                   a choice for baton_select
 *     anyone  close(mailbox)                      final; the reader still gets the last value
 */
#ifndef BATON_RTOS_MAILBOX_H
#define BATON_RTOS_MAILBOX_H

#include <baton/mailbox.h>
#include <baton/rtos/semaphore.h>

BATON_BEGIN_C

/* For a size known only at run time, these go with the indices of <baton/mailbox.h>. */
baton_status baton_rt_mailbox_commit(struct baton_mailbox *mailbox, struct baton_rt_semaphore *fresh);
BATON_MUST_CHECK baton_status baton_rt_mailbox_refresh(struct baton_mailbox *mailbox,
                                                       struct baton_rt_semaphore *fresh,
                                                       baton_deadline deadline);

BATON_END_C

#define BATON_RT_MAILBOX_DEFINE(name, type)                                                                \
    BATON_MAILBOX_DEFINE(name##_values, type)                                                              \
    struct name {                                                                                          \
        struct baton_rt_semaphore fresh;                                                                   \
        struct name##_values values;                                                                       \
    };                                                                                                     \
    BATON_INLINE baton_status name##_write(struct name *baton_self, const name##_values_item *baton_value) \
    {                                                                                                      \
        baton_copy(name##_values_reserve(&baton_self->values), baton_value, sizeof *baton_value);          \
        return baton_rt_mailbox_commit(&baton_self->values.state, &baton_self->fresh);                     \
    }                                                                                                      \
    BATON_INLINE const name##_values_item *name##_latest(struct name *baton_self)                          \
    {                                                                                                      \
        const baton_status baton_stale_is_fine BATON_UNUSED =                                              \
            baton_rt_mailbox_refresh(&baton_self->values.state, &baton_self->fresh, BATON_NO_WAIT);        \
        return &baton_self->values.buffers[baton_mailbox_read_index(&baton_self->values.state)].value;     \
    }                                                                                                      \
    BATON_INLINE BATON_MUST_CHECK baton_status name##_read(                                                \
        struct name *baton_self, name##_values_item *baton_value, baton_deadline baton_until)              \
    {                                                                                                      \
        const baton_status baton_outcome =                                                                 \
            baton_rt_mailbox_refresh(&baton_self->values.state, &baton_self->fresh, baton_until);          \
        if (baton_outcome == BATON_OK) {                                                                   \
            baton_copy(                                                                                    \
                baton_value,                                                                               \
                &baton_self->values.buffers[baton_mailbox_read_index(&baton_self->values.state)].value,    \
                sizeof *baton_value);                                                                      \
        }                                                                                                  \
        return baton_outcome;                                                                              \
    }                                                                                                      \
    BATON_INLINE struct baton_choice name##_can_read(struct name *baton_self)                              \
    {                                                                                                      \
        return baton_rt_semaphore_can_take(&baton_self->fresh);                                            \
    }                                                                                                      \
    BATON_INLINE void name##_close(struct name *baton_self)                                                \
    {                                                                                                      \
        baton_rt_semaphore_close(&baton_self->fresh);                                                      \
    }

#endif
