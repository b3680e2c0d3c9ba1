/* An owned call lies in a lane like any other, and is also on its owner's list. Closing walks that list, runs
 * each clean-up and leaves a husk in the lane, which the loop passes over without touching the owner. */
#include "owner.h"

#include <baton/fatal.h>
#include <baton/wait.h>

#include <stdlib.h>
#include <string.h>

/* Its address in an inbox means "closed". */
static struct baton_call closed_mark;

struct baton_owner *baton_owner_allocate(struct baton_loop *loop, size_t bytes)
{
    struct baton_owner *const owner = aligned_alloc(BATON_ALIGNOF(struct baton_owner), bytes);
    if (owner == NULL) {
        return NULL;
    }
    memset(owner, 0, bytes);
    baton_store(&owner->references, 1, BATON_RELAXED);
    TAILQ_INIT(&owner->calls);
    owner->timers.next = &owner->timers;
    owner->timers.prev = &owner->timers;
    owner->loop = loop;
    baton_loop_retain(loop);
    return owner;
}

struct baton_owner *baton_owner_open(struct baton_loop *loop)
{
    return baton_owner_allocate(loop, sizeof(struct baton_owner));
}

struct baton_owner *baton_owner_retain(struct baton_owner *owner)
{
    baton_fetch_add(&owner->references, 1, BATON_RELAXED);
    return owner;
}

void baton_owner_release(struct baton_owner *owner)
{
    /* Pairs with itself: every holder's use of the owner ends before the last one frees it. */
    while (owner != NULL && baton_fetch_sub(&owner->references, 1, BATON_ACQ_REL) == 1) {
        if (!owner->closed) {
            baton_fatal("baton_owner_release: the last reference to an open owner must go through close");
        }
        struct baton_owner *const parent = owner->parent;
        baton_loop_release(owner->loop);
        free(owner);
        owner = parent;
    }
}

bool baton_owner_is_closed(const struct baton_owner *owner)
{
    return baton_load(&owner->inbox, BATON_RELAXED) == &closed_mark;
}

struct baton_loop *baton_owner_loop(const struct baton_owner *owner)
{
    return owner->loop;
}

bool baton_owner_set_parent_locked(struct baton_owner *child, struct baton_owner *parent)
{
    if (parent == NULL || parent->closed) {
        return parent == NULL;
    }
    child->parent = baton_owner_retain(parent);
    child->listed = true;
    LIST_INSERT_HEAD(&parent->children, child, in_parent);
    return true;
}

baton_status baton_owner_post(struct baton_owner *owner, baton_handler *fn, void *arg, baton_handler *cleanup)
{
    const struct baton_post post = {.fn = fn, .arg = arg, .cleanup = cleanup, .owner = owner};
    return baton_loop_post_with(owner->loop, &post);
}

bool baton_owner_attach(struct baton_owner *owner, struct baton_call *call)
{
    struct baton_call *newest = baton_load(&owner->inbox, BATON_RELAXED);
    while (newest != &closed_mark) {
        TAILQ_NEXT(call, in_owner) = newest;
        /* Release, pairs with the acquire in collect: the call is filled in. */
        if (baton_cas_weak(&owner->inbox, &newest, call, BATON_RELEASE, BATON_RELAXED)) {
            return true;
        }
    }
    return false;
}

/* Moves the inbox to the end of the list, turning it round, and leaves `mark` in it. */
static void collect(struct baton_owner *owner, struct baton_call *mark)
{
    /* Acquire, pairs with the release in attach. */
    struct baton_call *call = baton_exchange(&owner->inbox, mark, BATON_ACQUIRE);
    for (struct baton_call *newer = NULL; call != NULL;) {
        struct baton_call *const older = TAILQ_NEXT(call, in_owner);
        if (newer == NULL) {
            TAILQ_INSERT_TAIL(&owner->calls, call, in_owner);
        } else {
            TAILQ_INSERT_BEFORE(newer, call, in_owner);
        }
        call->collected = true;
        newer = call;
        call = older;
    }
}

/* These two are a condition variable for the loop's lock, which both are called with. */
static void await_progress(struct baton_loop *loop)
{
    const uint32_t seen = baton_load(&loop->progress, BATON_RELAXED);
    loop->progress_is_awaited = true;
    baton_loop_unlock(loop);
    (void)baton_sleep_while(&loop->progress, seen, BATON_FOREVER);
    baton_loop_lock(loop);
}

static void report_progress(struct baton_loop *loop)
{
    if (loop->progress_is_awaited) {
        loop->progress_is_awaited = false;
        baton_fetch_add(&loop->progress, 1, BATON_RELAXED);
        baton_wake_all(&loop->progress);
    }
}

static void unlist(struct baton_owner *owner)
{
    if (owner->listed) {
        owner->listed = false;
        LIST_REMOVE(owner, in_parent);
    }
}

/* From here on nothing of this owner or its children starts. */
static void seal(struct baton_owner *owner)
{
    owner->closed = true;
    collect(owner, &closed_mark);
    if (owner->detach != NULL) {
        owner->detach(owner);
    }
    for (struct baton_owner *child = LIST_FIRST(&owner->children); child != NULL;
         child = LIST_NEXT(child, in_parent)) {
        seal(child);
    }
}

static void clean_unlocked(struct baton_loop *loop, struct baton_event cleanup)
{
    if (cleanup.fn != NULL) {
        baton_loop_unlock(loop);
        cleanup.fn(cleanup.arg);
        baton_loop_lock(loop);
    }
}

/* For the thread that sealed the owner, once no handler of it runs elsewhere. True if that thread must give
 * up the reference for being open; otherwise a handler beneath it will. */
static bool drop_everything(struct baton_owner *owner)
{
    struct baton_loop *const loop = owner->loop;
    for (struct baton_call *call = NULL; (call = TAILQ_FIRST(&owner->calls)) != NULL;) {
        TAILQ_REMOVE(&owner->calls, call, in_owner);
        clean_unlocked(loop, (struct baton_event){call->cleanup, call->arg});
        call->owner = NULL;
        report_progress(loop);
    }
    for (struct baton_event cleanup; baton_timers_drop_locked(owner, &cleanup);) {
        clean_unlocked(loop, cleanup);
    }
    for (struct baton_owner *child = NULL; (child = LIST_FIRST(&owner->children)) != NULL;) {
        unlist(child); /* NOLINT(clang-analyzer-unix.Malloc): it misses that this moves the list's head */
        if (drop_everything(child)) {
            /* Never the last hold on the loop, whose lock we have: the parent has one too. */
            baton_owner_release(child);
        }
    }
    owner->release_when_idle = owner->running != 0;
    return !owner->release_when_idle;
}

void baton_owner_close(struct baton_owner *owner)
{
    if (owner == NULL) {
        return;
    }
    struct baton_loop *const loop = owner->loop;
    baton_loop_lock(loop);
    const bool first = !owner->closed;
    if (first) {
        unlist(owner);
        seal(owner);
    }
    /* A handler on this thread is beneath this call. It may have disowned or destroyed the loop since. */
    while (owner->running != 0 && owner->running_on != baton_thread_identity()) {
        await_progress(loop);
    }
    const bool release = first && drop_everything(owner);
    baton_loop_unlock(loop);
    if (release) {
        baton_owner_release(owner);
    }
}

/* Returns the owner if the reference for its being open is now ours to give up. */
static struct baton_owner *count_out(struct baton_owner *owner)
{
    if (owner == NULL || --owner->running != 0 || !owner->closed) {
        return NULL;
    }
    report_progress(owner->loop);
    return owner->release_when_idle ? owner : NULL;
}

void baton_owner_leave_closed_and_unlock(struct baton_loop *loop, struct baton_owner *owner)
{
    struct baton_owner *const unwanted[] = {count_out(owner), count_out(owner->parent)};
    baton_loop_unlock(loop);
    baton_owner_release(unwanted[0]);
    baton_owner_release(unwanted[1]);
}

void baton_owner_run(struct baton_loop *loop, baton_handler *fn, struct baton_call *call)
{
    baton_loop_lock(loop);
    /* Another thread is closing the owner, and needs the call's memory until it has cleaned it up. */
    while (call->owner != NULL && BATON_UNLIKELY(call->owner->closed)) {
        await_progress(loop);
    }
    struct baton_owner *const owner = call->owner;
    if (owner == NULL) {
        baton_loop_unlock(loop);
        return;
    }
    if (!call->collected) {
        collect(owner, NULL);
    }
    TAILQ_REMOVE(&owner->calls, call, in_owner);
    baton_owner_enter_and_unlock(loop, owner);
    fn(call->arg);
    if (call->cleanup != NULL) {
        call->cleanup(call->arg);
    }
    baton_owner_leave(loop, owner);
}
