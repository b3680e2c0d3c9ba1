/* The floor of each case: the same sections with no lock, each thread on data of its own. */
#include "contenders.h"
#include "race.h"

#include <baton/mutex.h>

static _Thread_local struct race_data own = {.product = 1};
static struct baton_mutex totals;

RACE_SECTION(write_own, race_write, racer->data = &own, bench_escape(&own))
RACE_SECTION(read_own, race_read, racer->data = &own, bench_escape(&own))

static void body_no_lock(struct bench_thread *thread)
{
    const struct race *race = thread->arg;
    race_loop(thread, write_own, read_own);
    bench_done(thread);
    baton_mutex_lock(&totals);
    race->data->writes += own.writes;
    race->data->product *= own.product;
    baton_mutex_unlock(&totals);
}

void race_no_lock(struct bench_sample *sample)
{
    static struct race_config config;
    config = *(const struct race_config *)sample->config;
    if (config.outside_steps == 0 && config.read_threshold == 0) {
        config.threads = 1; /* nothing in such a case may overlap, so more threads cannot be faster */
    }
    sample->config = &config;
    race_run(sample, race_prepare(sample, body_no_lock));
}
