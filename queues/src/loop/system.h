/* All that the core of the loop asks of the operating system. system.c is Linux; a model supplies its own. */
#ifndef BATON_LOOP_SYSTEM_H
#define BATON_LOOP_SYSTEM_H

#include <baton/compiler.h>
#include <baton/time.h>

/* Zeroed and aligned to a page, or NULL. Neither takes a lock nor changes errno. */
void *baton_pages_map(size_t bytes);
void baton_pages_unmap(void *pages, size_t bytes);

/* Not zero, and never given to another thread, even after this one has ended. */
uint64_t baton_thread_identity(void);

/* eventfd_write and close, but not cancellation points: a thread that ended there would take a wake-up or a
 * lock with it. */
bool baton_system_raise_event(int descriptor);
void baton_system_close(int descriptor);

/* Enough to spread the cost of epoll_wait, few enough to keep a turn short. */
enum { BATON_POLLER_BATCH = 256 };

struct baton_readiness {
    uint64_t key; /* what the descriptor was registered with; never 0 */
    uint32_t events;
};

/* Where the loop sleeps. Only wake may be called from another thread. */
struct baton_poller {
    int epoll;
    int wakeup;
    int alarm;
    baton_deadline alarm_at;
    uint32_t ready_count;
    struct baton_readiness ready[BATON_POLLER_BATCH];
};

/* On failure errno says why, and nothing is left open. */
bool baton_poller_open(struct baton_poller *poller);
void baton_poller_close(struct baton_poller *poller);

/* Ends the current or the next wait. Leaves errno alone. */
void baton_poller_wake(const struct baton_poller *poller);

/* Has a wait end at the deadline, in place of the one set before. */
void baton_poller_set_alarm(struct baton_poller *poller, baton_deadline deadline);

/* Fills `ready`. With `block`, first waits for a descriptor, a wake, the alarm or a signal. */
void baton_poller_poll(struct baton_poller *poller, bool block);

#endif
