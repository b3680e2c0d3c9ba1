/* Where ready jobs wait: the lists, the inbox and the workers' hands, and the order of taking from them. */
#include "graph.h"

enum { STALE_AFTER_DEALS_EACH = 4 }; /* a hand that outlasts this many deals a worker is held up */

static void note_urgency(struct baton_jobs *pool, const struct baton_job *job)
{
    if (rank_of(job) < NORMAL_RANK) {
        baton_store(&pool->urgent, pool->ready.ranks_in_use & ((1U << NORMAL_RANK) - 1), BATON_RELAXED);
    }
}

static void insert(struct baton_jobs *pool, struct baton_job *job, bool at_front)
{
    ready_insert(&pool->ready, job, at_front);
    job->went_to_front = at_front;
    note_urgency(pool, job);
    if (job->group != NULL) {
        if (!is_linked(&job->group->ready)) {
            list_init(&job->group->ready);
        }
        list_append(at_front ? job->group->ready.next : &job->group->ready, &job->in_group);
    }
}

/* Takes no more than the inbox holds, so a busy submitter cannot keep us here. */
static void spill_inbox(struct baton_jobs *pool)
{
    job_pointer job = NULL;
    for (size_t i = 0; i < BATON_JOBS_INBOX_SIZE && job_inbox_try_pop(&pool->inbox, &job); i++) {
        insert(pool, job, false);
    }
}

void baton_jobs_list_locked(struct baton_jobs *pool, struct baton_job *job)
{
    if (rank_of(job) == NORMAL_RANK) {
        spill_inbox(pool); /* those came first */
    }
    insert(pool, job, false);
}

void baton_jobs_unlist_locked(struct baton_jobs *pool, struct baton_job *job)
{
    ready_remove(&pool->ready, job);
    note_urgency(pool, job);
    if (job->group != NULL) {
        list_remove(&job->in_group);
    }
}

void baton_jobs_move_to_front_locked(struct baton_jobs *pool, struct baton_job *job)
{
    baton_jobs_unlist_locked(pool, job);
    insert(pool, job, true);
}

void baton_jobs_take_back_locked(struct baton_jobs *pool, struct hand *hand, struct haul haul)
{
    if (is_linked(&hand->in_dealt)) {
        list_remove(&hand->in_dealt);
    }
    if (hand->graph != NULL) {
        baton_graph_take_back_locked(hand, haul);
        return;
    }
    for (uint32_t i = haul.end; i > haul.first; i--) {
        insert(pool, hand->jobs[i - 1], true);
    }
}

static struct hand *hand_of(struct baton_timer_link *in_dealt)
{
    return BATON_CONTAINER_OF(in_dealt, struct hand, in_dealt);
}

/* Returns how many entries it took. */
static uint32_t raid(struct baton_jobs *pool, struct hand *victim)
{
    const struct haul haul = hand_raid(victim);
    baton_jobs_take_back_locked(pool, victim, haul);
    return haul.end - haul.first;
}

void baton_jobs_gather_locked(struct baton_jobs *pool)
{
    while (!list_is_empty(&pool->dealt)) {
        (void)raid(pool, hand_of(pool->dealt.prev));
    }
    spill_inbox(pool);
}

bool baton_jobs_deal_from_locked(struct baton_jobs *pool, struct baton_job *job, struct hand *hand)
{
    baton_jobs_unlist_locked(pool, job);
    hand->graph = NULL;
    hand->jobs[0] = job;
    hand->count = 1;
    if (job->graph != NULL) {
        baton_graph_deal_locked(job->graph, hand);
    }
    return hand->count > 0;
}

bool baton_jobs_deal_group_locked(struct baton_jobs *pool, const struct baton_job_group *group,
                                  struct hand *hand)
{
    hand->graph = NULL;
    hand->count = 0;
    for (struct baton_timer_link *link = group->ready.next;
         link != &group->ready && hand->count < pool->deal_size;) {
        struct baton_job *const job = BATON_CONTAINER_OF(link, struct baton_job, in_group);
        link = link->next;
        if (!is_plain(job)) {
            break;
        }
        baton_jobs_unlist_locked(pool, job);
        hand->jobs[hand->count++] = job;
    }
    return hand->count > 0;
}

/* Plain jobs from the front of the list, or else from the inbox. */
static bool deal_plain(struct baton_jobs *pool, struct hand *hand, uint32_t most)
{
    hand->graph = NULL;
    hand->count = 0;
    struct baton_job *job = NULL;
    while (hand->count < most && (job = ready_first(&pool->ready, NORMAL_RANK)) != NULL && is_plain(job)) {
        baton_jobs_unlist_locked(pool, job);
        hand->jobs[hand->count++] = job;
    }
    if (hand->count == 0) {
        hand->count = (uint32_t)job_inbox_try_pop_n(&pool->inbox, hand->jobs, pool->deal_size);
    }
    return hand->count > 0;
}

bool baton_jobs_deal_locked(struct baton_jobs *pool, struct hand *hand)
{
    if (!list_is_empty(&pool->dealt) &&
        pool->deals - hand_of(pool->dealt.next)->dealt_at > (uint64_t)STALE_AFTER_DEALS_EACH * pool->size) {
        (void)raid(pool, hand_of(pool->dealt.next));
    }
    for (uint32_t most = pool->deal_size;;) {
        struct baton_job *job = ready_first(&pool->ready, NORMAL_RANK);
        if ((job == NULL || is_plain(job)) && deal_plain(pool, hand, most)) {
            return true;
        }
        if (job == NULL && !list_is_empty(&pool->dealt)) {
            /* The later half is left for the victim, or each would raid the other for every job. */
            most = baton_ring_at_most(raid(pool, hand_of(pool->dealt.next)) / 2 + 1, pool->deal_size);
        } else if (job == NULL && (job = ready_first(&pool->ready, RANKS - 1)) == NULL) {
            return false;
        } else if (baton_jobs_deal_from_locked(pool, job, hand)) {
            return true;
        }
    }
}
