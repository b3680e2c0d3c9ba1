/* Running a loop. It goes in turns, and each turn gives every source of work a bounded share. */
#include "state.h"

#include <baton/fatal.h>

/* Turns shrink to about this, so that slow handlers keep a timer or a descriptor waiting no longer. */
#define TURN_TICKS baton_ticks_from_us(200)

/* A busy loop asks about descriptors this often, which keeps epoll_wait to about 1% of its time. */
#define POLL_INTERVAL_TICKS baton_ticks_from_us(25)

struct goal {
    baton_deadline deadline;
    bool one_turn;
    bool (*done)(void *arg);
    void *arg;
};

struct turn {
    uint32_t ran;
    bool more_posts; /* the ordered lane used its whole share, so there is no point in waiting */
    bool backlog;    /* so did another source */
};

static uint32_t run_descriptors(struct baton_loop *loop, bool poll_now)
{
    const bool watching = baton_load(&loop->watch_count, BATON_RELAXED) != 0;
    const bool due = poll_now ? watching || loop->embedded
                              : watching && loop->now - loop->polled_at >= POLL_INTERVAL_TICKS;
    if (due && loop->poller.ready_count == 0) {
        baton_poller_poll(&loop->poller, false);
        loop->polled_at = loop->now;
    }
    return loop->poller.ready_count != 0 ? baton_watches_run(loop) : 0;
}

static struct turn run_turn(struct baton_loop *loop, uint32_t budget, bool poll_now)
{
    struct turn turn = {0};
    loop->urgent_allowance = BATON_LOOP_TURN_EVENTS;
    loop->interruption = loop->urgent.head;
    baton_dispatch_interruptions(loop);

    uint32_t posts = baton_dispatch_ordered(loop, budget);
    turn.more_posts = posts == budget;
    posts += baton_senders_run(loop, budget, posts != 0, &turn.backlog);
    if (baton_load(&loop->timers_due, BATON_RELAXED) <= loop->now) {
        turn.ran += baton_timers_run(loop, budget);
    }
    turn.ran += run_descriptors(loop, poll_now);

    posts += BATON_LOOP_TURN_EVENTS - loop->urgent_allowance;
    loop->streak += posts;
    turn.ran += posts;
    turn.backlog |= loop->urgent_allowance == 0;
    return turn;
}

static void fit_budget(struct baton_loop *loop, baton_ticks turn_ticks, const struct turn *turn)
{
    if (turn_ticks > TURN_TICKS) {
        loop->budget = (uint32_t)(loop->budget * TURN_TICKS / turn_ticks) + 1;
    } else if (turn->ran >= loop->budget && turn_ticks < TURN_TICKS / 2) {
        loop->budget = loop->budget < BATON_LOOP_TURN_EVENTS / 2 ? loop->budget * 2 : BATON_LOOP_TURN_EVENTS;
    }
}

static bool is_finished(const struct baton_loop *loop)
{
    return loop->ordered.ended && loop->urgent.ended && baton_senders_finished(loop);
}

static baton_status run_turns(struct baton_loop *loop, const struct goal *goal)
{
    if (goal->done != NULL && goal->done(goal->arg)) {
        return BATON_OK;
    }
    loop->now = baton_now();
    loop->senders.round_due = 0;
    for (bool first = true;; first = false) {
        const baton_ticks started = loop->now;
        const struct turn turn =
            run_turn(loop, goal->one_turn ? BATON_LOOP_TURN_EVENTS : loop->budget, first);
        if (goal->done != NULL && goal->done(goal->arg)) {
            return BATON_OK;
        }
        if (is_finished(loop)) {
            return BATON_CLOSED;
        }
        if (goal->one_turn && turn.ran != 0) {
            return BATON_OK;
        }
        loop->now = baton_now();
        if (loop->now >= goal->deadline) {
            return BATON_TIMEOUT;
        }
        fit_budget(loop, loop->now - started, &turn);
        /* A loop with steady work never parks. */
        baton_idle_shrink_storage(loop);
        if (!turn.backlog && turn.more_posts) {
            baton_idle_keep_distance(loop);
        } else if (!turn.backlog) {
            baton_idle_wait(loop, goal->deadline);
        }
    }
}

static baton_status run_for(struct baton_loop *loop, struct goal goal)
{
    if (baton_exchange(&loop->running, 1, BATON_RELAXED) != 0) {
        baton_fatal("the loop is running already, on another thread or beneath this handler");
    }
    baton_loop_adopt(loop);
    baton_idle_unpark(loop);
    const baton_status status = run_turns(loop, &goal);
    /* The host waits in our place. It must also hear of work that is left, and of the end. */
    if (loop->embedded && (status == BATON_CLOSED || !baton_idle_park(loop, BATON_FOREVER))) {
        baton_poller_wake(&loop->poller);
    }
    baton_store(&loop->running, 0, BATON_RELAXED);
    return status;
}

baton_status baton_loop_run(struct baton_loop *loop)
{
    (void)run_for(loop, (struct goal){.deadline = BATON_FOREVER});
    return BATON_OK;
}

baton_status baton_loop_run_once(struct baton_loop *loop, baton_deadline deadline)
{
    return run_for(loop, (struct goal){.deadline = deadline, .one_turn = true});
}

baton_status baton_loop_run_until(struct baton_loop *loop, baton_deadline deadline)
{
    return run_for(loop, (struct goal){.deadline = deadline});
}

baton_status baton_loop_run_until_done(struct baton_loop *loop, bool (*done)(void *arg), void *arg,
                                       baton_deadline deadline)
{
    return run_for(loop, (struct goal){.deadline = deadline, .done = done, .arg = arg});
}

int baton_loop_descriptor(struct baton_loop *loop)
{
    baton_loop_adopt(loop);
    if (!loop->embedded) {
        loop->embedded = true;
        /* The first turn arms the rest. */
        baton_poller_wake(&loop->poller);
    }
    return loop->poller.epoll;
}
