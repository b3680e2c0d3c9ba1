#include <baton/counter.h>

BATON_STATIC_ASSERT(BATON_THREAD_RECORDS % BATON_COUNTER_SHARDS == 0,
                    "a stand-in must add to the first shard");

void baton_counter_add_shared(struct baton_counter *counter, int64_t amount)
{
    struct baton_counter_shard *shard = &counter->shards[baton_thread_enrol()->index % BATON_COUNTER_SHARDS];
    (void)baton_fetch_add(&shard->shared, (uint64_t)amount, BATON_RELAXED);
}

int64_t baton_counter_read(const struct baton_counter *counter)
{
    uint64_t total = 0;
    /* No thread has written beyond the records in use, and one without a record adds to the first shard. */
    const uint32_t records = baton_load(&baton_threads.used, BATON_RELAXED);
    for (uint32_t i = 0; i == 0 || (i < records && i < BATON_COUNTER_SHARDS); i++) {
        total += baton_load(&counter->shards[i].owned, BATON_RELAXED);
        total += baton_load(&counter->shards[i].shared, BATON_RELAXED);
    }
    return (int64_t)total;
}
