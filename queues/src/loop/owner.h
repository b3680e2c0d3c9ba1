/* Inside an owner. A watch and a signal's connection are owners too, each the child of the owner it was
 * given, so closing one and closing an owner are the same code. */
#ifndef BATON_LOOP_INTERNAL_OWNER_H
#define BATON_LOOP_INTERNAL_OWNER_H

#include "record.h"

#include <baton/loop_owner.h>

struct baton_owner {
    /* What posters touch. Being open counts as one reference. */
    BATON_CACHE_ALIGNED BATON_ATOMIC_PTR(struct baton_call) inbox; /* newest first, or a mark for "closed" */
    baton_atomic_u32 references;
    struct baton_loop *loop;

    /* Under the loop's lock. */
    BATON_CACHE_ALIGNED TAILQ_HEAD(, baton_call) calls; /* collected from the inbox, oldest first */
    struct baton_timer_link timers;
    LIST_HEAD(, baton_owner) children;
    LIST_ENTRY(baton_owner) in_parent;
    struct baton_owner *parent;
    void (*detach)(struct baton_owner *owner); /* called once, with the lock held, when it closes */
    uint32_t running;                          /* handlers under way, its children's included */
    uint64_t running_on;                       /* the thread that they are on */
    bool closed;
    bool listed;            /* among its parent's children */
    bool release_when_idle; /* closed beneath one of its handlers, which still needs it */
};

/* A zeroed object of `bytes` that begins with an open owner, or NULL. */
struct baton_owner *baton_owner_allocate(struct baton_loop *loop, size_t bytes);

/* With the lock held. False if the parent is closed. A NULL parent is no parent. */
bool baton_owner_set_parent_locked(struct baton_owner *child, struct baton_owner *parent);

/* Bracket a handler of an owner that is open, or of none. Enter gives up the loop's lock, and leave returns
 * without it. The handler may close the owner. */
BATON_INLINE void baton_owner_enter_and_unlock(struct baton_loop *loop, struct baton_owner *owner)
{
    for (; owner != NULL; owner = owner->parent) {
        owner->running++;
        owner->running_on = baton_load(&loop->own_thread, BATON_RELAXED);
    }
    baton_loop_unlock(loop);
}

void baton_owner_leave_closed_and_unlock(struct baton_loop *loop, struct baton_owner *owner);

/* Leave, for a caller that has taken the lock again. The parent of an open owner is open. */
BATON_INLINE void baton_owner_leave_and_unlock(struct baton_loop *loop, struct baton_owner *owner)
{
    if (BATON_UNLIKELY(owner != NULL && owner->closed)) {
        baton_owner_leave_closed_and_unlock(loop, owner);
        return;
    }
    for (; owner != NULL; owner = owner->parent) {
        owner->running--;
    }
    baton_loop_unlock(loop);
}

BATON_INLINE void baton_owner_leave(struct baton_loop *loop, struct baton_owner *owner)
{
    if (owner != NULL) {
        baton_loop_lock(loop);
        baton_owner_leave_and_unlock(loop, owner);
    }
}

/* timer.c. With the lock held: cancels one of the owner's timers and gives its clean-up. False if none is
 * left. */
bool baton_timers_drop_locked(struct baton_owner *owner, struct baton_event *cleanup);

#endif
