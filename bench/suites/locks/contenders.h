/* Each contender's `run`. A peer's is NULL when its package was missing at build time. */
#ifndef BENCH_LOCKS_CONTENDERS_H
#define BENCH_LOCKS_CONTENDERS_H

#include "harness/suite.h"

#include <baton/compiler.h>

BATON_BEGIN_C

typedef void race_runner(struct bench_sample *sample);

race_runner race_baton_spinlock, race_baton_mutex, race_baton_biased, race_baton_rwlock, race_baton_seqlock,
    race_baton_seqlock_spin;
race_runner race_baton_post, race_baton_call;

race_runner race_no_lock, race_ticket, race_mcs, race_combining;
race_runner race_pthread_plain, race_pthread_adaptive, race_pthread_inherit, race_pthread_spin,
    race_pthread_rwlock;

BENCH_OPTIONAL race_runner race_ck_fas, race_ck_fas_backoff, race_ck_ticket, race_ck_mcs, race_ck_rwlock,
    race_ck_brlock, race_ck_sequence;
BENCH_OPTIONAL race_runner race_tbb_mutex, race_tbb_spin, race_tbb_queuing, race_tbb_rw, race_tbb_spin_rw;
BENCH_OPTIONAL race_runner race_glib_mutex, race_glib_rwlock, race_nsync, race_abseil;

BATON_END_C

#endif
