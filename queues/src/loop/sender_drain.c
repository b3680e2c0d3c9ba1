/* The loop's side of its senders. */
#include "sender.h"

#include <stdlib.h>

/* A look at an idle sender takes up to 8 ns, so this keeps such looks under a tenth of a busy loop's time. */
#define ROUND_TICKS_PER_SENDER ((baton_ticks)100)

/* This many are looked at in every turn. */
enum { FEW_SENDERS = 32 };

void baton_sender_enlist(void *sender)
{
    struct baton_sender *const newest = sender;
    newest->next = newest->loop->senders.first;
    newest->loop->senders.first = newest;
}

static void recycle(struct baton_loop *loop, const struct baton_segment *segment)
{
    baton_storage_give(&loop->storage, segment->block, sizeof *segment);
}

void baton_sender_free(struct baton_loop *loop, struct baton_sender *sender)
{
    if (sender->reading != NULL) {
        recycle(loop, sender->reading);
    }
    baton_fetch_sub(&loop->sender_count, 1, BATON_RELAXED);
    free(sender);
}

static struct baton_segment *next_segment(const struct baton_segment *segment)
{
    /* Acquire, pairs with the release in move_on. */
    return baton_load(&segment->next, BATON_ACQUIRE);
}

static void obey(struct baton_sender *sender, uint64_t command)
{
    sender->escaped = command == BATON_WORD_COMMAND;
    if (!sender->escaped) {
        sender->fn = (baton_handler *)(uintptr_t)(command ^ BATON_WORD_COMMAND);
    }
}

static BATON_NOINLINE BATON_LOOP_HOT void run_words(struct baton_loop *loop, struct baton_sender *sender,
                                                    const uint64_t *words, size_t count)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        uint64_t word = words[i];
        if (BATON_UNLIKELY(baton_word_is_command(word))) {
            obey(sender, word);
            continue;
        }
        if (BATON_UNLIKELY(sender->escaped)) {
            sender->escaped = false;
            word |= BATON_WORD_COMMAND;
        }
        baton_dispatch_interruptions(loop);
        sender->fn((void *)(uintptr_t)word);
    }
}

/* Counts in words. Returns less than the budget if it caught up with the sender; with `thorough`, only if
 * there is nothing more. */
static uint32_t run_sender(struct baton_loop *loop, struct baton_sender *sender, uint32_t budget,
                           bool thorough)
{
    uint32_t ran = 0;
    while (ran < budget) {
        struct baton_segment *const segment = sender->reading;
        size_t count = 0;
        const uint64_t *const words = baton_word_ring_acquire_span(&segment->ring, &count);
        if (count != 0) {
            /* A short span after the first ends where the sender is writing. Looking there again would find a
             * few more every time, and take the cache line from the sender for each few. */
            const bool caught_up = ran != 0 && count < baton_word_ring_view(&segment->ring).period;
            count = count < budget - ran ? count : budget - ran;
            run_words(loop, sender, words, count);
            baton_word_ring_release_span(&segment->ring, count);
            ran += (uint32_t)count;
            if (caught_up && !thorough && next_segment(segment) == NULL) {
                break;
            }
            continue;
        }
        struct baton_segment *const next = next_segment(segment);
        if (next == NULL) {
            break;
        }
        /* It may have filled between our look and its moving on. */
        if (!baton_word_ring_ready(&segment->ring, 1)) {
            sender->reading = next;
            recycle(loop, segment);
        }
    }
    return ran;
}

static void start_flush(struct baton_senders *senders)
{
    senders->flushing = senders->queued;
    senders->queued = NULL;
    for (struct baton_sender *sender = senders->first; sender != NULL; sender = sender->next) {
        sender->owed = 0;
        for (const struct baton_segment *at = sender->reading; at != NULL; at = next_segment(at)) {
            sender->owed += BATON_SENDER_RING_WORDS;
        }
    }
}

static void finish_flush(struct baton_senders *senders)
{
    while (senders->flushing != NULL) {
        struct baton_flush *const flush = senders->flushing;
        senders->flushing = flush->next;
        flush->done(flush);
    }
}

void baton_senders_flush(struct baton_loop *loop, struct baton_flush *flush)
{
    flush->next = loop->senders.queued;
    loop->senders.queued = flush;
}

static bool is_flushing(const struct baton_senders *senders)
{
    return senders->flushing != NULL || senders->queued != NULL;
}

/* Sets *finished if the sender is closed and has nothing more. */
static uint32_t serve(struct baton_loop *loop, struct baton_sender *sender, uint32_t budget, bool *finished)
{
    /* Both come before the look at its events, which is then the last that is needed. The acquire pairs
     * with the release in baton_sender_close. */
    const bool closed = baton_load(&sender->closed, BATON_ACQUIRE) != 0;
    sender->sealed = sender->sealed || (loop->senders.settled && baton_gate_is_clear(&sender->gate));
    const uint32_t ran = run_sender(loop, sender, budget, closed || sender->owed != 0);
    const bool dry = ran < budget;
    sender->owed = dry || sender->owed < ran ? 0 : sender->owed - ran;
    *finished = closed && dry;
    return ran;
}

static void prepare_round(struct baton_loop *loop)
{
    struct baton_senders *const senders = &loop->senders;
    if (senders->flushing == NULL && senders->queued != NULL) {
        start_flush(senders);
    }
    if (!senders->settled && senders->first != NULL && baton_loop_is_stopped(loop)) {
        baton_doorbell_settle(&loop->bell);
        senders->settled = true;
    }
}

/* Senders that have events move ahead of those that have none, so that a round can stop short. */
uint32_t baton_senders_run(struct baton_loop *loop, uint32_t budget, bool busy, bool *backlog)
{
    struct baton_senders *const senders = &loop->senders;
    prepare_round(loop);
    const bool may_stop_short = loop->now < senders->round_due && !is_flushing(senders) && !senders->settled;
    struct baton_sender *first_quiet = NULL;
    uint32_t quiet_count = 0;
    uint32_t total = 0;
    bool owing = false;
    for (struct baton_sender **link = &senders->first; *link != NULL;) {
        struct baton_sender *const sender = *link;
        if (sender == senders->quiet && may_stop_short && (busy || total != 0)) {
            return total;
        }
        bool finished = false;
        const uint32_t ran = serve(loop, sender, budget, &finished);
        total += ran;
        *backlog |= ran >= budget;
        owing |= sender->owed != 0;
        if (finished) {
            *link = sender->next;
            baton_sender_free(loop, sender);
        } else if (ran != 0 && first_quiet != NULL) {
            *link = sender->next;
            baton_sender_enlist(sender);
        } else {
            quiet_count += ran == 0 ? 1 : 0;
            first_quiet = first_quiet == NULL && ran == 0 ? sender : first_quiet;
            link = &sender->next;
        }
    }
    senders->quiet = first_quiet;
    senders->round_due = quiet_count > FEW_SENDERS ? loop->now + quiet_count * ROUND_TICKS_PER_SENDER : 0;
    if (!owing) {
        finish_flush(senders);
    }
    return total;
}

static bool has_events(const struct baton_sender *sender)
{
    return baton_word_ring_ready(&sender->reading->ring, 1) ||
           baton_load(&sender->reading->next, BATON_RELAXED) != NULL;
}

bool baton_senders_have_work(const struct baton_loop *loop)
{
    for (const struct baton_sender *sender = loop->senders.first; sender != NULL; sender = sender->next) {
        if (baton_slot_is_published(loop->ordered.head) || has_events(sender) ||
            baton_load(&sender->closed, BATON_RELAXED) != 0 ||
            (loop->senders.settled && !sender->sealed && baton_gate_is_clear(&sender->gate))) {
            return true;
        }
    }
    return is_flushing(&loop->senders);
}

bool baton_senders_finished(const struct baton_loop *loop)
{
    for (const struct baton_sender *sender = loop->senders.first; sender != NULL; sender = sender->next) {
        if (!sender->sealed || has_events(sender)) {
            return false;
        }
    }
    return !is_flushing(&loop->senders);
}

void baton_senders_discard(struct baton_loop *loop)
{
    while (loop->senders.first != NULL) {
        struct baton_sender *const sender = loop->senders.first;
        loop->senders.first = sender->next;
        baton_sender_free(loop, sender);
    }
}
