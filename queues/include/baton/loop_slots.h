/* Signals and slots: a typed value goes to any number of receivers, each on its own loop.
 *
 *     BATON_SIGNAL_DEFINE(name, type)
 *
 * declares `struct name`, which is ready when all zero, and:
 *
 *     baton_status name_connect(struct name *, struct baton_owner *receiver, name_slot *, void *context);
 *     bool         name_disconnect(struct name *, name_slot *, void *context);
 *     baton_status name_emit(struct name *, const type *);
 *     void         name_destroy(struct name *);
 *
 * where a slot is `void slot(void *context, const type *value)`.
 *
 * Emit        Slots are reached in the order they were connected. One whose receiver's loop is this thread's
 *             own is called directly. Any other gets a copy of the value, in order with baton_loop_post. If a
 *             loop refuses it, the rest are still reached, and the first refusal is returned.
 * Disconnect  Ends every connection of that slot and context, as closing the receiver does: queued calls are
 *             dropped, and a call that is running on another thread is waited for. False if there was none.
 * Destroy     Frees the connections, after which the signal is as new. Calls that were queued still arrive.
 * Calls       Any thread, but not a signal handler. All but destroy may overlap. A slot may emit, connect,
 *             disconnect, close any owner, and destroy and free the signal that called it, even a queued slot
 *             whose emit has yet to return. A connection made during an emit is not reached by it. Emit holds
 *             the signal's lock, but never while a slot runs.
 */
#ifndef BATON_LOOP_SLOTS_H
#define BATON_LOOP_SLOTS_H

#include <baton/biased_mutex.h>
#include <baton/loop_owner.h>

BATON_BEGIN_C

/* What follows serves the macro. The fields are private. */

struct baton_signal {
    struct baton_biased_mutex lock;
    struct baton_connection *first;
    struct baton_connection *last;
    struct baton_emission *emissions; /* those that are in a slot now */
    uint64_t connections_made;
    uint64_t sweep_at;
};

typedef void baton_any_slot(void);

struct baton_typed_slot {
    void (*invoke)(baton_any_slot *slot, void *context, const void *value); /* restores the types */
    baton_any_slot *slot;
    void *context;
};

baton_status baton_signal_connect(struct baton_signal *signal, struct baton_owner *receiver,
                                  const struct baton_typed_slot *target);
bool baton_signal_disconnect(struct baton_signal *signal, baton_any_slot *slot, const void *context);
baton_status baton_signal_emit(struct baton_signal *signal, const void *value, size_t value_bytes);
void baton_signal_destroy(struct baton_signal *signal);

BATON_END_C

#define BATON_SIGNAL_DEFINE(name, type)                                                                      \
    typedef type name##_value;                                                                               \
    typedef void name##_slot(void *baton_context, const name##_value *baton_value);                          \
    BATON_ASSERT_COPYABLE(name##_value);                                                                     \
    BATON_STATIC_ASSERT(sizeof(name##_value) <= BATON_LOOP_PAYLOAD_MAX_BYTES &&                              \
                            BATON_ALIGNOF(name##_value) <= BATON_LOOP_PAYLOAD_ALIGNMENT,                     \
                        "a signal's value is too large or too aligned to travel in a post: send a pointer"); \
    struct name {                                                                                            \
        struct baton_signal untyped;                                                                         \
    };                                                                                                       \
    BATON_UNUSED static inline void name##_invoke(baton_any_slot *baton_fn, void *baton_context,             \
                                                  const void *baton_value)                                   \
    {                                                                                                        \
        ((name##_slot *)baton_fn)(baton_context, (const name##_value *)baton_value);                         \
    }                                                                                                        \
    BATON_MUST_CHECK BATON_UNUSED static inline baton_status name##_connect(                                 \
        struct name *baton_self, struct baton_owner *baton_receiver, name##_slot *baton_fn,                  \
        void *baton_context)                                                                                 \
    {                                                                                                        \
        const struct baton_typed_slot baton_target = {name##_invoke, (baton_any_slot *)baton_fn,             \
                                                      baton_context};                                        \
        return baton_signal_connect(&baton_self->untyped, baton_receiver, &baton_target);                    \
    }                                                                                                        \
    BATON_UNUSED static inline bool name##_disconnect(struct name *baton_self, name##_slot *baton_fn,        \
                                                      void *baton_context)                                   \
    {                                                                                                        \
        return baton_signal_disconnect(&baton_self->untyped, (baton_any_slot *)baton_fn, baton_context);     \
    }                                                                                                        \
    BATON_MUST_CHECK BATON_UNUSED static inline baton_status name##_emit(struct name *baton_self,            \
                                                                         const name##_value *baton_value)    \
    {                                                                                                        \
        return baton_signal_emit(&baton_self->untyped, baton_value, sizeof *baton_value);                    \
    }                                                                                                        \
    BATON_UNUSED static inline void name##_destroy(struct name *baton_self)                                  \
    {                                                                                                        \
        baton_signal_destroy(&baton_self->untyped);                                                          \
    }

#endif
