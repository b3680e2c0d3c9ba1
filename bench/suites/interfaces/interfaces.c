/* Suite `interfaces`: every way to call every freestanding primitive, beside the strongest peers. */
#include "suites/interfaces/interfaces.h"

#include "suites/queues/race.h"

#include <string.h>

enum { BATCH = 32 };

static bool passes_pointers(const struct race_contender *contender)
{
    return strstr(contender->guarantees, RACE_BY_POINTER) != NULL;
}

static bool drops_oldest(const struct race_contender *contender)
{
    return strstr(contender->guarantees, RACE_DROPS_OLDEST) != NULL;
}

static bool keeps_latest(const struct race_contender *contender)
{
    return strstr(contender->guarantees, RACE_KEEPS_LATEST) != NULL;
}

/* Of the baselines, the pipe stands beside the byte stream. */
static bool copies_all(const struct race_contender *contender)
{
    if (contender->origin == BENCH_BASELINE) {
        return strcmp(contender->name, "pipe") == 0;
    }
    return !passes_pointers(contender) && !drops_oldest(contender) && !keeps_latest(contender);
}

static struct bench_case case_of(const char *family, const struct race_work *work, const char *summary)
{
    return (struct bench_case){.name = bench_format("%s-%uB-cap%u-batch%u", family, work->shape.bytes,
                                                    work->shape.capacity, work->batch),
                               .summary = summary,
                               .family = family};
}

struct lossy {
    const struct race_entry *entry;
    void *queue;
    BENCH_ISOLATED uint64_t latest, received;
};

static void overwrite(struct bench_thread *thread)
{
    const struct lossy *lossy = thread->arg;
    bench_ready(thread);
    for (uint64_t tag = 1; tag <= thread->ops; tag++) {
        while (!lossy->entry->push(lossy->queue, 0, tag)) {
            race_back_off(thread->sample);
        }
    }
}

/* Messages may be missing, but none is torn, doubled or reordered, and the last arrives. */
static void follow(struct bench_thread *thread)
{
    struct lossy *lossy = thread->arg;
    bench_ready(thread);
    while (lossy->latest < thread->ops) {
        uint64_t tag;
        if (!lossy->entry->pop(lossy->queue, 0, &tag)) {
            race_back_off(thread->sample);
        } else if (tag > lossy->latest) {
            lossy->latest = tag;
            lossy->received++;
        } else {
            race_out_of_order(thread, tag, lossy->latest);
        }
    }
}

static void run_lossy(struct bench_sample *sample)
{
    struct lossy lossy = {.entry = sample->data};
    lossy.queue = lossy.entry->create(sample, sample->config, lossy.entry->variant);
    bench_add_threads(sample, 1, follow, &lossy);
    bench_add_threads(sample, 1, overwrite, &lossy);
    bench_run_threads(sample);
    bench_verify(sample, "the last message", lossy.latest, sample->ops);
    /* A writer is cheap while it shuts the reader out. */
    bench_metric(sample, "written", "per read", (double)sample->ops / (double)lossy.received);
}

static void add_lossy(struct bench_plan *plan, const char *family, const struct race_work *work,
                      race_filter *takes_part)
{
    struct bench_case spec = case_of(family, work, "One message written, while a reader takes what it can");
    spec.config = bench_keep(work, sizeof *work);
    bench_add_case(plan, &spec);
    race_add_contenders(plan, work, takes_part, run_lossy);
}

static void plan_interfaces(struct bench_plan *plan)
{
    static const char *const kinds[] = {[RACE_SPSC] = "spsc", [RACE_MPSC] = "mpsc", [RACE_MPMC] = "mpmc"};
    struct race_shape shapes[RACE_MAX_SHAPES];
    size_t count = race_shapes_of(1, shapes);
    for (enum race_kind kind = RACE_SPSC; kind <= RACE_MPMC; kind++) {
        for (size_t i = 0; i < 2 * count; i++) {
            const struct race_work work = {kind, shapes[i / 2], 1, 1, i % 2 == 0 ? 1 : BATCH};
            race_add_stream(plan, &work,
                            case_of(kinds[kind], &work, "One message from a producer to a consumer"),
                            copies_all);
        }
    }
    count = race_shapes(shapes);
    for (size_t i = 0; i < count; i++) {
        const struct race_work work = {RACE_SPSC, shapes[i], 1, 1, 1};
        race_add_stream(plan, &work,
                        case_of("pool", &work, "One block taken, sent through a ring, and freed"),
                        passes_pointers);
        add_lossy(plan, "drop-oldest", &work, drops_oldest);
        add_lossy(plan, "mailbox", &work, keeps_latest);
    }
}

BENCH_SUITE(interfaces, "Every interface of the freestanding primitives", plan_interfaces)
