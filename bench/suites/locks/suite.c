/* Suite `locks`: which cases there are, and who races in each. race.h is the work. */
#include "contenders.h"
#include "race.h"

enum { SHORT_STEPS = 25, LONG_STEPS = 1000, GAP_STEPS = 400, PER_MILLION = 1000000 };

/* Which cases an entrant races in. */
enum {
    WRITES = 1U << 0,
    READS = 1U << 1,
    /* These peers collapse when threads outnumber CPUs, as the baselines of the same designs show, so only a
     * full run spends time on them there. */
    NEEDS_CPUS = 1U << 2,
};

struct entrant {
    const char *name;
    race_runner *run;
    enum bench_origin origin;
    unsigned races_in;
    const char *guarantees;
    const char *package;
};

static const struct entrant entrants[] = {
    {"baton-mutex", race_baton_mutex, BENCH_BATON, WRITES | READS, "no starvation, sleeps", NULL},
    {"baton-biased", race_baton_biased, BENCH_BATON, WRITES | READS, "no starvation, sleeps", NULL},
    {"baton-spinlock", race_baton_spinlock, BENCH_BATON, WRITES, "unfair, spins, yields", NULL},
    {"baton-rwlock", race_baton_rwlock, BENCH_BATON, READS, "readers share, no starvation, sleeps", NULL},
    {"baton-seqlock", race_baton_seqlock, BENCH_BATON, READS, "readers work on a copy, writers sleep", NULL},
    {"baton-seqlock-spin", race_baton_seqlock_spin, BENCH_BATON, READS,
     "readers work on a copy, writers spin", NULL},
    {"baton-post", race_baton_post, BENCH_BATON, WRITES, "owner thread, no reply, sleeps", NULL},
    {"baton-call", race_baton_call, BENCH_BATON, WRITES | READS, "owner thread, replies, sleeps", NULL},

    {"ticket", race_ticket, BENCH_BASELINE, WRITES, "FIFO, spins", NULL},
    {"mcs", race_mcs, BENCH_BASELINE, WRITES, "FIFO, spins", NULL},
    {"combining", race_combining, BENCH_BASELINE, WRITES, "FIFO, spins, the holder runs sections", NULL},
    {"pthread-mutex", race_pthread_plain, BENCH_BASELINE, WRITES | READS, "unfair, sleeps", NULL},
    {"pthread-adaptive", race_pthread_adaptive, BENCH_BASELINE, WRITES, "unfair, sleeps", NULL},
    {"pthread-inherit", race_pthread_inherit, BENCH_BASELINE, WRITES, "priority inheritance, sleeps", NULL},
    {"pthread-spin", race_pthread_spin, BENCH_BASELINE, WRITES, "unfair, spins", NULL},
    {"pthread-rwlock", race_pthread_rwlock, BENCH_BASELINE, READS, "readers share and go first, sleeps",
     NULL},

    {"ck-fas", race_ck_fas, BENCH_PEER, WRITES | NEEDS_CPUS, "unfair, spins", "libck-dev"},
    {"ck-fas-backoff", race_ck_fas_backoff, BENCH_PEER, WRITES | READS, "unfair, spins, backs off",
     "libck-dev"},
    {"ck-ticket", race_ck_ticket, BENCH_PEER, WRITES | NEEDS_CPUS, "FIFO, spins", "libck-dev"},
    {"ck-mcs", race_ck_mcs, BENCH_PEER, WRITES | NEEDS_CPUS, "FIFO, spins", "libck-dev"},
    {"ck-rwlock", race_ck_rwlock, BENCH_PEER, READS, "readers share, spins", "libck-dev"},
    {"ck-brlock", race_ck_brlock, BENCH_PEER, READS, "registered readers share, spins", "libck-dev"},
    {"ck-sequence", race_ck_sequence, BENCH_PEER, READS, "readers work on a copy, spins", "libck-dev"},
    {"tbb-mutex", race_tbb_mutex, BENCH_PEER, WRITES, "unfair, sleeps", "libtbb-dev"},
    {"tbb-spin", race_tbb_spin, BENCH_PEER, WRITES | READS, "unfair, spins, yields", "libtbb-dev"},
    {"tbb-queuing", race_tbb_queuing, BENCH_PEER, WRITES | NEEDS_CPUS, "FIFO, spins, yields", "libtbb-dev"},
    {"tbb-rw", race_tbb_rw, BENCH_PEER, READS, "readers share, sleeps", "libtbb-dev"},
    {"tbb-spin-rw", race_tbb_spin_rw, BENCH_PEER, READS, "readers share, spins, yields", "libtbb-dev"},
    {"glib-mutex", race_glib_mutex, BENCH_PEER, WRITES, "unfair, sleeps", "libglib2.0-dev"},
    {"glib-rwlock", race_glib_rwlock, BENCH_PEER, READS, "readers share, sleeps", "libglib2.0-dev"},
    {"nsync", race_nsync, BENCH_PEER, WRITES | READS, "readers share, no starvation, sleeps", "libnsync-dev"},
    {"abseil", race_abseil, BENCH_PEER, WRITES | READS, "readers share, sleeps", "libabsl-dev"},

    {"no-lock", race_no_lock, BENCH_LIMIT, WRITES | READS, "the work alone, on private data", NULL},
};

/* Which thread counts a family has in runs short of a full one, which has them all. */
enum {
    ALONE = 1U << 0,
    UP_TO_CPUS = 1U << 1,
    TWICE_CPUS = 1U << 2,
    FOUR_TIMES_CPUS = 1U << 3,
    ALL_COUNTS = 15
};

struct family {
    const char *name;
    const char *summary;
    uint32_t section_steps;
    uint32_t outside_steps;
    uint32_t reads_per_million;
    unsigned counts;
};

static const struct family families[] = {
    {"empty", "lock, add one, unlock", 0, 0, 0, ALL_COUNTS},
    {"short", "lock, 25 multiplications, unlock", SHORT_STEPS, 0, 0, ALL_COUNTS},
    {"long", "lock, 1,000 multiplications, unlock", LONG_STEPS, 0, 0, ALL_COUNTS},
    {"spaced", "a short section, then about 400 multiplications unlocked", SHORT_STEPS, GAP_STEPS, 0,
     UP_TO_CPUS | TWICE_CPUS},
    {"read50", "a short section; half only read", SHORT_STEPS, 0, 500000, UP_TO_CPUS},
    {"read90", "a short section; 90% only read", SHORT_STEPS, 0, 900000, UP_TO_CPUS | TWICE_CPUS},
    {"read99", "a short section; 99% only read", SHORT_STEPS, 0, 990000, UP_TO_CPUS | TWICE_CPUS},
    {"read99-long", "a long section; 99% only read", LONG_STEPS, 0, 990000, UP_TO_CPUS},
    {"read-mostly", "an empty section; ten in a million write", 0, 0, 999990, UP_TO_CPUS},
};

static unsigned classify(unsigned threads, unsigned cpus)
{
    if (threads > cpus) {
        return threads > 2 * cpus ? FOUR_TIMES_CPUS : TWICE_CPUS;
    }
    return (threads == 1 ? ALONE : 0U) | (threads > 1 || cpus == 1 ? UP_TO_CPUS : 0U);
}

static void add_case(struct bench_plan *plan, const struct family *family, unsigned threads)
{
    const unsigned cpus = bench_cpu_count(plan);
    const struct race_config config = {
        .threads = threads,
        .section_steps = family->section_steps,
        .outside_steps = family->outside_steps,
        .read_threshold = (uint32_t)(((uint64_t)family->reads_per_million << 32) / PER_MILLION),
    };
    bench_add_case(
        plan, &(struct bench_case){
                  .name = bench_format("%s-%u", family->name, threads),
                  .summary = family->summary,
                  .reference = "pthread-mutex",
                  .family = family->name,
                  .params = {{"threads", threads}, {"work", family->section_steps}},
                  .config = bench_keep(&config, sizeof config),
                  .until_time_is_up = true,
                  /* Threads that share a CPU each need a time slice before their shares mean anything. */
                  .stretch = (threads + cpus - 1) / cpus,
              });

    const bool spare_the_collapsed = threads > cpus && bench_scale(plan) != BENCH_FULL;
    for (size_t i = 0; i < sizeof entrants / sizeof *entrants; i++) {
        const struct entrant *entrant = &entrants[i];
        if ((entrant->races_in & (family->reads_per_million != 0 ? READS : WRITES)) != 0) {
            const bool spared = spare_the_collapsed && (entrant->races_in & NEEDS_CPUS) != 0;
            bench_add_contender(plan, &(struct bench_contender){
                                          .name = entrant->name,
                                          .origin = entrant->origin,
                                          .guarantees = entrant->guarantees,
                                          .run = entrant->run,
                                          .package = entrant->package,
                                          .skip = spared ? "spins on a shared CPU; runs with --full" : NULL,
                                      });
        }
    }
}

static void plan_locks(struct bench_plan *plan)
{
    unsigned counts[BENCH_MAX_THREAD_COUNTS];
    const size_t count_total = bench_thread_counts(plan, counts);
    for (size_t f = 0; f < sizeof families / sizeof *families; f++) {
        for (size_t c = 0; c < count_total; c++) {
            if (bench_scale(plan) == BENCH_FULL ||
                (families[f].counts & classify(counts[c], bench_cpu_count(plan))) != 0) {
                add_case(plan, &families[f], counts[c]);
            }
        }
    }
}

BENCH_SUITE(locks, "Share data under a lock, or post the work to its owner", plan_locks)
