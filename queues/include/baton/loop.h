/* The event loop: any thread posts calls, and one thread runs them. Linux only.
 *
 * Calls      The posts, baton_sender_open and baton_loop_stop may overlap anything, on any thread. A sender
 *            serves one thread at a time. One thread at a time runs the loop, and a handler may not.
 *            baton_loop_stop and the posts to a loop may be called from a signal handler, and are not
 *            cancellation points.
 * Order      If one post returns before another starts, it runs first, whichever threads made them. Urgent
 *            posts keep that order among themselves and overtake the rest. A sender keeps order only within
 *            itself, and after whatever was posted before it was opened.
 * Delivery   What a call accepted runs exactly once. A post that races stop runs, or gets BATON_CLOSED.
 * Progress   Posting takes no lock and never waits. It makes a system call only to wake a sleeping loop or to
 *            map more storage. A poster that stalls inside a post delays the delivery of later posts, and of
 *            a sender opened meanwhile; never another poster, an open sender, a timer or a descriptor.
 * Memory     16 bytes for each waiting event, in recycled blocks of 64 KiB, up to the storage limit. A loop
 *            holds two blocks and each sender one. What a burst leaves over is given back within seconds.
 * Freeing    The loop may be destroyed once every call on it has returned or has taken effect: the thread
 *            whose post or stop ended the loop need not have returned from that call. Destroy waits for it.
 *
 * The rest of the loop: loop_call.h, loop_coalesce.h, loop_os_signal.h, loop_owner.h, loop_slots.h,
 * loop_timer.h, loop_watch.h and, for C++, loop.hpp. */
#ifndef BATON_LOOP_H
#define BATON_LOOP_H

#include <baton/compiler.h>
#include <baton/status.h>
#include <baton/time.h>

BATON_BEGIN_C

#define BATON_LOOP_BLOCK_BYTES ((size_t)64 * 1024)
#define BATON_LOOP_STORAGE_MIN_BYTES (4 * BATON_LOOP_BLOCK_BYTES)
#define BATON_LOOP_STORAGE_DEFAULT_BYTES ((size_t)256 * 1024 * 1024)

/* The largest payload that travels by value, and how the handler's copy is aligned. */
#define BATON_LOOP_PAYLOAD_MAX_BYTES 4096
#define BATON_LOOP_PAYLOAD_ALIGNMENT 16

/* The most that one turn runs from each source: ordered posts, urgent posts, each sender, the timers. */
#define BATON_LOOP_TURN_EVENTS 256

struct baton_loop;
struct baton_sender;
struct baton_owner;

typedef void baton_handler(void *arg);

struct baton_event {
    baton_handler *fn;
    void *arg;
};

/* Zero selects a field's default. */
struct baton_loop_options {
    size_t storage_limit_bytes; /* rounded down to whole blocks; anything above 64 GiB counts as 64 GiB */
};

/* NULL options select the defaults. Returns NULL and sets errno: EINVAL for a limit below the minimum,
 * ENOMEM, or EMFILE, since a loop holds three descriptors. */
BATON_MUST_CHECK struct baton_loop *baton_loop_create(const struct baton_loop_options *options);

/* Stops the loop and runs, on this thread, whatever was accepted and has not run. It is a broken contract if
 * a sender is open or the loop is running. Owners and watches may be closed later. NULL is ignored. */
void baton_loop_destroy(struct baton_loop *loop);

/* Final, and allowed before run. Later posts get BATON_CLOSED, and timers and watches fall silent. What was
 * posted before still runs. */
void baton_loop_stop(struct baton_loop *loop);

/* Running. Each of these makes the caller the loop's own thread. */

/* Returns BATON_OK once the loop is stopped and all that it accepted has run. */
baton_status baton_loop_run(struct baton_loop *loop);

/* Waits until there is something to do, then runs one turn. Returns BATON_OK; BATON_TIMEOUT if there was
 * nothing by the deadline; or BATON_CLOSED once the loop is stopped and all that it accepted has run. */
baton_status baton_loop_run_once(struct baton_loop *loop, baton_deadline deadline);

/* Runs until the deadline (BATON_TIMEOUT), or until BATON_CLOSED as above. The loop can be run again. */
baton_status baton_loop_run_until(struct baton_loop *loop, baton_deadline deadline);

/* The same, but returns BATON_OK as soon as done(arg) holds. That is asked at the start and after each turn.
 */
baton_status baton_loop_run_until_done(struct baton_loop *loop, bool (*done)(void *arg), void *arg,
                                       baton_deadline deadline);

/* For embedding: a descriptor that polls readable whenever baton_loop_run_once(loop, BATON_NO_WAIT) should be
 * called. It belongs to the loop. Ask for it on the thread that will run the loop, which becomes its own. */
int baton_loop_descriptor(struct baton_loop *loop);

/* A loop's own thread is the one that last ran or adopted it. Adopt it to have blocking calls and signals run
 * directly before the first run; disown it before another thread takes over. */
bool baton_loop_is_own_thread(const struct baton_loop *loop);
void baton_loop_adopt(struct baton_loop *loop);
void baton_loop_disown(struct baton_loop *loop);

/* How much storage for events is mapped now. Any thread may ask. */
size_t baton_loop_storage_bytes(const struct baton_loop *loop);

/* Posting. A refused post has no effect, and returns BATON_CLOSED after stop, BATON_FULL at the storage
 * limit, BATON_NO_MEMORY, or BATON_INVALID for a NULL handler or too large a payload. */

BATON_MUST_CHECK baton_status baton_loop_post(struct baton_loop *loop, void (*fn)(void *), void *arg);

/* Runs before the next ordinary event. */
BATON_MUST_CHECK baton_status baton_loop_post_urgent(struct baton_loop *loop, baton_handler *fn, void *arg);

/* fn gets a copy of the payload, which lasts until it returns. */
BATON_MUST_CHECK baton_status baton_loop_post_copy(struct baton_loop *loop, baton_handler *fn,
                                                   const void *payload, size_t payload_bytes);

/* Posts the events in order; other threads' posts may come between them. After an error, the first *accepted
 * of them still run. `accepted` may be NULL. */
BATON_MUST_CHECK baton_status baton_loop_post_batch(struct baton_loop *loop, const struct baton_event *events,
                                                    size_t count, size_t *accepted);

/* A post with every option. Leave zero what you do not need. */
struct baton_post {
    baton_handler *fn;
    void *arg;
    /* Gets what fn gets, exactly once for an accepted post: after fn, or in its place if the owner closes. */
    baton_handler *cleanup;
    struct baton_owner *owner; /* of this loop; see loop_owner.h */
    bool urgent;
    /* If not NULL, fn gets a copy of the payload in place of `arg`. */
    const void *payload;
    size_t payload_bytes;
    /* Makes that copy where memcpy will not do. If the post is refused after all, cleanup undoes it. */
    void (*construct)(void *copy, const void *payload);
};

BATON_MUST_CHECK baton_status baton_loop_post_with(struct baton_loop *loop, const struct baton_post *post);

/* Senders: a private lane for one thread, with no atomic read-modify-write on its fast path. */

/* Returns NULL and sets errno to ENOMEM, or to ENOBUFS at the storage limit. A sender of a stopped loop
 * opens, and its posts get BATON_CLOSED. */
BATON_MUST_CHECK struct baton_sender *baton_sender_open(struct baton_loop *loop);

BATON_MUST_CHECK baton_status baton_sender_post(struct baton_sender *sender, void (*fn)(void *), void *arg);
BATON_MUST_CHECK baton_status baton_sender_post_batch(struct baton_sender *sender,
                                                      const struct baton_event *events, size_t count,
                                                      size_t *accepted);

/* What it posted still runs. NULL is ignored. */
void baton_sender_close(struct baton_sender *sender);

BATON_END_C

#endif
