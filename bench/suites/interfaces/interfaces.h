/* Words in a contender's guarantees that move it from the rings' cases to cases of its own. */
#ifndef BENCH_SUITES_INTERFACES_INTERFACES_H
#define BENCH_SUITES_INTERFACES_INTERFACES_H

#define RACE_BY_POINTER "by pointer"
#define RACE_DROPS_OLDEST "drops the oldest"
#define RACE_KEEPS_LATEST "keeps the latest"

#endif
