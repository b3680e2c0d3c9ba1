/*
 * Typed wrappers: each makes a constant view and passes it on.
 *
 * A DEFINE expands among the user's own names, so every parameter and local in one starts with baton_. Any
 * other name could shadow a global, or capture a name in one of the macro's arguments.
 */
#ifndef BATON_DETAIL_BIND_H
#define BATON_DETAIL_BIND_H

#include <baton/detail/stats.h>

/* A call costs as much as a push, so wrappers are always inlined in builds that ask for speed. */
#if defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define BATON_RING_FOR_SPEED 1
#define BATON_RING_HOT BATON_INLINE
#else
#define BATON_RING_FOR_SPEED 0
#define BATON_RING_HOT BATON_UNUSED static inline
#endif
#define BATON_RING_CALL BATON_UNUSED static inline

/*
 * Defines name_call(parameters), whose first is `baton_self`, as family_call(arguments), whose first is
 * `&baton_view`. That is not const, or g++ would keep it in memory and lose its constants.
 */
#define BATON_WRAP(family, name, result, call, parameters, arguments)             \
    result name##_##call parameters                                               \
    {                                                                             \
        __typeof__(name##_view(baton_self)) baton_view = name##_view(baton_self); \
        return (result)family##_##call arguments;                                 \
    }

/* The same for a call with no result, which C does not let a function return. */
#define BATON_WRAP_VOID(family, name, call, parameters, arguments)                \
    void name##_##call parameters                                                 \
    {                                                                             \
        __typeof__(name##_view(baton_self)) baton_view = name##_view(baton_self); \
        family##_##call arguments;                                                \
    }

#define BATON_BIND BATON_UNUSED static inline BATON_WRAP
#define BATON_BIND_CHECKED BATON_MUST_CHECK BATON_BIND
#define BATON_BIND_VOID BATON_UNUSED static inline BATON_WRAP_VOID

#define BATON_BIND_HOT BATON_RING_HOT BATON_WRAP
#define BATON_BIND_HOT_CHECKED BATON_MUST_CHECK BATON_BIND_HOT
#define BATON_BIND_HOT_VOID BATON_RING_HOT BATON_WRAP_VOID

#define BATON_BIND_STATS(name)                                                             \
    BATON_IF_STATS(BATON_INLINE struct baton_stats name##_stats(struct name *baton_self) { \
        return BATON_STATS_READ(&baton_self->state);                                       \
    })

#endif
