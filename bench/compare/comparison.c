#include "compare/comparison.h"

#include "compare/drift.h"
#include "compare/observe.h"
#include "compare/widen.h"
#include "support/map.h"
#include "support/memory.h"
#include "support/text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The chance of any false verdict in a whole comparison, were samples independent. */
#define FALSE_ALARMS 0.05
/* Real noise has heavy tails, so even a lone row is judged as one of this many. */
#define FEWEST_TESTS 20
/* A smaller change is never reported, and "same" rules out the larger one. */
#define LEAST_CHANGE 0.02
#define SAME_WITHIN 0.10
#define DEFAULT_THRESHOLD 0.05
/* A run's samples share its luck, so two runs differ by more than their samples suggest: by at least this
 * deviation, and by this share of the samples' variance. Both were chosen on repeated runs of one build. */
#define LEAST_RUN_DEVIATION 0.005
#define SHARED_LUCK 0.4
/* A few samples can agree by chance. A row that looks quieter than its neighbours takes on their noise, as if
 * that came from this many more samples. */
#define BORROWED_FREEDOM 20.0
/* The coarsest emulated counter steps by about 0.015 for each operation of a sample. */
#define COUNTER_STEP_PER_OP 0.02

/* One side of a row, in logarithms. */
struct estimate {
    double value;
    double within, freedom; /* the variance that the samples show, and its degrees of freedom */
    double between;         /* the variance from run to run */
};

static bool is_exact(const struct comparison *comparison, const struct row *row)
{
    bool emulated = true;
    for (size_t i = 0; i < comparison->file_count; i++) {
        emulated = emulated && json_is_true(json_object_get(comparison->files[i]->machine, "emulated"));
    }
    return emulated || same_text(row->metric, "instructions") || same_text(row->metric, "bytes") ||
           strstr(row->unit, "instr") != NULL;
}

/* The geometric mean of the files' medians, and exactly their value where they agree. */
static double side_median(const struct comparison *comparison, const struct pair *pair, enum side side)
{
    double first = NAN;
    double logs = 0;
    double files = 0;
    for (size_t i = 0; i < comparison->file_count; i++) {
        const struct observation *seen = &pair->observations[i];
        if (seen->present && side_of(comparison, i) == side) {
            if (seen->median == 0) {
                return 0;
            }
            first = files++ == 0 ? seen->median : first;
            logs += seen->value - log(first);
        }
    }
    return first * exp(logs / files);
}

static struct estimate estimate_side(const struct comparison *comparison, struct drifts *const drifts[],
                                     const struct pair *pair, enum side side)
{
    struct estimate sum = {0};
    double files = 0;
    double squares = 0;
    for (size_t i = 0; i < comparison->file_count; i++) {
        const struct observation *seen = &pair->observations[i];
        if (seen->present && side_of(comparison, i) == side) {
            const struct drift drift = drift_for(drifts[i], pair);
            const double value = seen->value - drift.shift;
            files++;
            squares += value * value;
            sum.value += value;
            const double own = seen->variance * (double)seen->count;
            const double borrowed = fmax(own, usual_variance(drifts[i], pair));
            const double variance =
                (seen->freedom * own + BORROWED_FREEDOM * borrowed) / (seen->freedom + BORROWED_FREEDOM);
            sum.within += variance / (double)seen->count;
            sum.freedom += seen->freedom > 0 ? seen->freedom + BORROWED_FREEDOM : 0;
            sum.between +=
                fmax(drift.variance, SHARED_LUCK * variance) + LEAST_RUN_DEVIATION * LEAST_RUN_DEVIATION;
        }
    }
    /* Several files show the variance between runs directly. */
    const double shown = files > 1 ? (squares - sum.value * sum.value / files) / (files - 1) : 0;
    return (struct estimate){.value = sum.value / files,
                             .within = sum.within / files / files,
                             .freedom = sum.freedom + files - 1,
                             .between = fmax(sum.between / files, shown) / files};
}

/* A mean of instructions also depends on where a tick and the counter's steps fell. The samples show that,
 * unless they all happened to fall alike. */
static double reading_error(const struct pair *pair)
{
    double error = 0;
    for (enum side side = SIDE_OLD; side < SIDE_COUNT; side++) {
        const struct row *row = pair->rows[side];
        if (same_text(row->unit, "instructions/op")) {
            error = fmax(error, fmax(COUNTER_STEP_PER_OP, row->summary.max - row->summary.min));
        }
    }
    return error;
}

static void measure(const struct comparison *comparison, struct drifts *const drifts[], struct pair *pair,
                    double z)
{
    const double moved = fabs(pair->medians[SIDE_NEW] - pair->medians[SIDE_OLD]);
    const double raw = moved <= reading_error(pair) ? 1 : pair->medians[SIDE_NEW] / pair->medians[SIDE_OLD];
    pair->ratio = pair->low = pair->high = raw;
    pair->drift = 1;
    if (pair->is_exact || (raw == 1 && pair->medians[SIDE_OLD] == 0)) {
        return;
    }
    const struct estimate old = estimate_side(comparison, drifts, pair, SIDE_OLD);
    const struct estimate new = estimate_side(comparison, drifts, pair, SIDE_NEW);
    if (old.freedom == 0 || new.freedom == 0 || raw == 0 || isinf(raw)) {
        pair->low = 0;
        pair->high = INFINITY;
        return;
    }
    const double noise = hypot(student_t(z, old.freedom + new.freedom) * sqrt(old.within + new.within),
                               z * sqrt(old.between + new.between));
    /* If the cores were nearer in one run than the other, a row may have moved further than the round trip
     * did: a ticket lock was seen to slow eightfold. */
    const double factor = exp(noise + 2 * pair->cores_moved);
    pair->ratio = exp(new.value - old.value);
    pair->drift = raw / pair->ratio;
    pair->low = pair->ratio / factor;
    pair->high = pair->ratio * factor;
}

static enum verdict judge(const struct pair *pair)
{
    const double least = pair->is_exact ? 0 : LEAST_CHANGE;
    if (pair->low > 1 && pair->ratio > 1 + least) {
        return VERDICT_SLOWER;
    }
    if (pair->high < 1 && pair->ratio < 1 / (1 + least)) {
        return VERDICT_FASTER;
    }
    return pair->low > 1 / (1 + SAME_WITHIN) && pair->high < 1 + SAME_WITHIN ? VERDICT_SAME
                                                                             : VERDICT_INCONCLUSIVE;
}

static enum verdict classify(const struct pair *pair)
{
    const struct row *old = pair->rows[SIDE_OLD];
    const struct row *new = pair->rows[SIDE_NEW];
    if (old == NULL || new == NULL) {
        return old == NULL ? VERDICT_ADDED : VERDICT_MISSING;
    }
    if (old->status != ROW_OK || new->status != ROW_OK) {
        return old->status == ROW_OK && new->status != ROW_SKIPPED ? VERDICT_BROKE : VERDICT_NOT_MEASURED;
    }
    return same_text(old->unit, new->unit) ? VERDICT_INCONCLUSIVE : VERDICT_OTHER_UNIT;
}

/* Among one side's files a failure outweighs a measurement, and a measurement a skip. */
static int weight_of(const struct row *row)
{
    return row->status == ROW_SKIPPED ? -1 : (int)row->status;
}

static void pair_rows(struct comparison *comparison)
{
    json_t *places = json_object();
    for (size_t file = 0; file < comparison->file_count; file++) {
        for (size_t i = 0; i < comparison->files[file]->row_count; i++) {
            const struct row *row = comparison->files[file]->rows[i];
            if (row_is_round_trip(row)) {
                continue;
            }
            const size_t place =
                map_place(places, MAP_KEY(row->suite, row->case_name, row->metric, row->contender),
                          comparison->pair_count);
            if (place == comparison->pair_count) {
                APPEND(comparison->pairs, comparison->pair_count, (struct pair){0});
            }
            const struct row **weightiest = &comparison->pairs[place].rows[side_of(comparison, file)];
            *weightiest = *weightiest == NULL || weight_of(row) > weight_of(*weightiest) ? row : *weightiest;
        }
    }
    json_decref(places);
}

static bool is_chosen(const struct pair *pair, const regex_t *filter)
{
    const struct row *row = pair_row(pair);
    return filter_matches(filter, row->suite, row->case_name, row->contender);
}

/* Returns how many of the chosen rows are tested against noise. */
static size_t observe_pairs(struct comparison *comparison, const regex_t *filter)
{
    size_t tests = 0;
    for (struct pair *pair = comparison->pairs; pair < comparison->pairs + comparison->pair_count; pair++) {
        pair->verdict = classify(pair);
        if (pair_has_ratio(pair)) {
            pair->is_exact = is_exact(comparison, pair_row(pair));
            observe(comparison, pair);
            pair->medians[SIDE_OLD] = side_median(comparison, pair, SIDE_OLD);
            pair->medians[SIDE_NEW] = side_median(comparison, pair, SIDE_NEW);
            tests += !pair->is_exact && is_chosen(pair, filter);
        }
    }
    return tests;
}

/* Rows that the filter leaves out still serve as controls. */
void compare_files(struct comparison *comparison, const regex_t *filter)
{
    pair_rows(comparison);
    const size_t tests = observe_pairs(comparison, filter);
    const double z = normal_quantile(FALSE_ALARMS / 2 / fmax((double)tests, FEWEST_TESTS));
    struct drifts **drifts = allocate(comparison->file_count, sizeof(struct drifts *));
    for (size_t i = 0; i < comparison->file_count; i++) {
        drifts[i] = drifts_in(comparison, i);
    }
    for (struct pair *pair = comparison->pairs; pair < comparison->pairs + comparison->pair_count; pair++) {
        if (pair_has_ratio(pair)) {
            measure(comparison, drifts, pair, z);
        }
        free(pair->observations);
        pair->observations = NULL;
    }
    widen_intervals(comparison);
    size_t kept = 0;
    for (size_t i = 0; i < comparison->pair_count; i++) {
        struct pair pair = comparison->pairs[i];
        if (is_chosen(&pair, filter)) {
            pair.verdict = pair_has_ratio(&pair) ? judge(&pair) : pair.verdict;
            comparison->pairs[kept++] = pair;
        }
    }
    comparison->pair_count = kept;
    for (size_t i = 0; i < comparison->file_count; i++) {
        drifts_destroy(drifts[i]);
    }
    free(drifts);
}

bool pair_is_regression(const struct pair *pair, double threshold)
{
    const double allowed = threshold >= 0 ? threshold : pair->is_exact ? 0 : DEFAULT_THRESHOLD;
    /* A rival that does not do the job, such as a racing increment, has no speed worth guarding. */
    const bool counts = !row_is_control(pair_row(pair)) || pair_row(pair)->unranked == NULL;
    return pair->verdict == VERDICT_BROKE ||
           (counts && pair->verdict == VERDICT_SLOWER && pair->ratio > (1 + allowed) * (1 + 4 * DBL_EPSILON));
}
