/* What a loop does when it has run dry: hold back, spin, give back storage, sleep. */
#include "state.h"

/* A poster that claimed before the loop watched its lane will wake nobody. It is nearly always a few
 * instructions from publishing, or waiting for the loop's CPU, so the loop looks again after ever longer
 * naps. */
#define SHORTEST_NAP_TICKS baton_ticks_from_us(50)
#define LONGEST_NAP_TICKS baton_ticks_from_ms(10)

/* Long enough that a program which bursts again and again maps its storage anew only rarely. */
#define SHRINK_DELAY_TICKS baton_ticks_from_ms(1000)

/* Unmapping this many takes about as long as a turn. */
enum { SHRINK_STEP_BLOCKS = 16 };

/* What the pacer may let build up. Storage grows, so this is only about what keeps a sender in one ring. */
enum { HOLD_CAPACITY = 8192 };

/* About as far as the loop's and a poster's prefetching reach together. */
enum { CLOSE_BEHIND_SLOTS = 512 };

static baton_deadline earlier(baton_deadline first, baton_deadline second)
{
    return first < second ? first : second;
}

static baton_deadline timers_due(const struct baton_loop *loop)
{
    return baton_load(&loop->timers_due, BATON_RELAXED);
}

static bool has_work(const struct baton_loop *loop)
{
    return baton_slot_is_published(loop->ordered.head) || baton_slot_is_published(loop->urgent.head) ||
           baton_senders_have_work(loop);
}

static bool has_work_or_earlier_timer(const void *context)
{
    const struct baton_loop *const loop = context;
    return has_work(loop) || timers_due(loop) < loop->spin_until;
}

static bool has_surplus(const struct baton_loop *loop)
{
    const uint32_t needed = BATON_LOOP_OWN_BLOCKS + baton_load(&loop->sender_count, BATON_RELAXED);
    return baton_load(&loop->storage.mapped, BATON_RELAXED) > needed;
}

void baton_idle_shrink_storage(struct baton_loop *loop)
{
    if (!has_surplus(loop)) {
        loop->shrink_at = BATON_FOREVER;
    } else if (loop->shrink_at == BATON_FOREVER) {
        loop->shrink_at = loop->now + SHRINK_DELAY_TICKS;
    } else if (loop->now >= loop->shrink_at) {
        for (int i = 0; i < SHRINK_STEP_BLOCKS && has_surplus(loop); i++) {
            if (!baton_storage_shrink(&loop->storage)) {
                loop->shrink_at = loop->now + SHRINK_DELAY_TICKS;
                return;
            }
        }
    }
}

static baton_deadline next_nap(struct baton_loop *loop)
{
    loop->nap_ticks =
        loop->nap_ticks == 0 ? SHORTEST_NAP_TICKS : earlier(2 * loop->nap_ticks, LONGEST_NAP_TICKS);
    return loop->now + loop->nap_ticks;
}

bool baton_idle_park(struct baton_loop *loop, baton_deadline deadline)
{
    if (has_work(loop)) {
        return false;
    }
    baton_idle_shrink_storage(loop);
    loop->parked = true;
    baton_doorbell_watch(&loop->bell);
    const bool ordered_is_empty = baton_lane_watch(&loop->ordered, &loop->storage);
    const bool urgent_is_empty = baton_lane_watch(&loop->urgent, &loop->storage);
    if (has_work(loop)) {
        return false;
    }
    loop->now = baton_now();
    deadline = earlier(deadline, earlier(timers_due(loop), loop->shrink_at));
    if (ordered_is_empty && urgent_is_empty) {
        loop->nap_ticks = 0;
    } else {
        deadline = earlier(deadline, next_nap(loop));
    }
    if (deadline <= loop->now) {
        return false;
    }
    baton_poller_set_alarm(&loop->poller, deadline);
    return true;
}

void baton_idle_unpark(struct baton_loop *loop)
{
    if (loop->parked) {
        loop->parked = false;
        baton_doorbell_unwatch(&loop->bell);
        baton_lane_unwatch(&loop->ordered);
        baton_lane_unwatch(&loop->urgent);
    }
}

/* After a run of posts, more are likely. True if they have come. */
static bool await_more_posts(struct baton_loop *loop, baton_deadline deadline)
{
    baton_pacer_hold(&loop->pacer, loop->streak, HOLD_CAPACITY);
    loop->streak = 0;
    loop->nap_ticks = 0;
    loop->spin_until = earlier(deadline, timers_due(loop));
    return baton_pacer_spin(&loop->pacer, has_work_or_earlier_timer, loop, loop->spin_until);
}

/* A loop that is barely faster than a poster never runs dry. It follows line by line, which slows both to
 * the pace of a cache miss. */
void baton_idle_keep_distance(struct baton_loop *loop)
{
    const uint32_t before = baton_lane_backlog(&loop->ordered, &loop->storage, CLOSE_BEHIND_SLOTS);
    if (before < CLOSE_BEHIND_SLOTS) {
        baton_pacer_hold(&loop->trailing, loop->gathered + 2, HOLD_CAPACITY);
        loop->gathered = baton_lane_backlog(&loop->ordered, &loop->storage, BATON_LANE_SLOTS) - before;
    }
}

void baton_idle_wait(struct baton_loop *loop, baton_deadline deadline)
{
    /* This leaves the clock some microseconds behind, so that the next event does not wait for it. */
    if (timers_due(loop) <= loop->now || (loop->streak != 0 && await_more_posts(loop, deadline))) {
        return;
    }
    const bool sleeps = baton_idle_park(loop, deadline);
    if (sleeps) {
        baton_poller_poll(&loop->poller, true);
    }
    baton_idle_unpark(loop);
    loop->now = baton_now();
    if (sleeps) {
        loop->polled_at = loop->now;
    }
}
