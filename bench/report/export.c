#include "report/export.h"

#include "support/memory.h"
#include "support/text.h"

#include <stdlib.h>

static void put_field(FILE *out, const char *text, char separator)
{
    put_csv(out, text == NULL ? "" : text);
    fputc(separator, out);
}

void export_csv(FILE *out, const struct results *results, const regex_t *filter)
{
    fputs(
        "suite,case,contender,origin,metric,unit,status,median,lower_quartile,upper_quartile,min,max,samples,"
        "guarantees,setup,unranked,reason\n",
        out);
    for (size_t i = 0; i < results->row_count; i++) {
        const struct row *row = results->rows[i];
        if (!filter_matches(filter, row->suite, row->case_name, row->contender)) {
            continue;
        }
        const char *const labels[] = {
            row->suite,  row->case_name, row->contender,           origin_names[row->origin],
            row->metric, row->unit,      status_names[row->status]};
        for (size_t j = 0; j < COUNT_OF(labels); j++) {
            put_field(out, labels[j], ',');
        }
        const struct summary *of = &row->summary;
        if (row->status == ROW_OK) {
            fprintf(out, "%.15g,%.15g,%.15g,%.15g,%.15g,%zu,", of->median, of->low, of->high, of->min,
                    of->max, row->sample_count);
        } else {
            fputs(",,,,,0,", out);
        }
        put_field(out, row->guarantees, ',');
        put_field(out, row->setup, ',');
        put_field(out, row->unranked, ',');
        put_field(out, row->reason, '\n');
    }
}

static const struct row *sibling(const struct results *results, const struct row *row, const char *metric)
{
    struct row like = *row;
    like.metric = metric;
    const struct row *found = results_find(results, &like);
    const bool pairs_up = found != NULL && found->status == row->status &&
                          found->sample_count == row->sample_count && same_text(found->unit, row->unit);
    return pairs_up ? found : NULL;
}

static json_t *repetition(const struct row *row, const struct row *cpu, const char *name, size_t index)
{
    const bool measured = row->status == ROW_OK;
    const char *unit = row_time_unit(row);
    const bool is_time = measured && unit != NULL;
    json_t *object = json_pack(
        "{s:s, s:s, s:s, s:I, s:I, s:i, s:I, s:f, s:f, s:s, s:s}", "name", name, "run_name", name, "run_type",
        "iteration", "repetitions", (json_int_t)(measured ? row->sample_count : 1), "repetition_index",
        (json_int_t)index, "threads", 1, "iterations", (json_int_t)(row->ops > 0 ? row->ops : 1), "real_time",
        is_time ? row->samples[index] : 0.0, "cpu_time", is_time ? cpu->samples[index] : 0.0, "time_unit",
        is_time ? unit : "ns", "label", row->unit);
    if (!measured) {
        const bool skipped = row->status == ROW_SKIPPED;
        json_object_set_new(object, skipped ? "skipped" : "error_occurred", json_true());
        json_object_set_new(object, skipped ? "skip_message" : "error_message", json_string(row->reason));
    } else if (!is_time && json_object_get(object, row->metric) == NULL) {
        /* Instructions, cycles and bytes go in a user counter, so that no tool takes them for time. */
        json_object_set_new(object, row->metric, json_real(row->samples[index]));
    }
    return object;
}

static void put_and_free(FILE *out, const char *before, json_t *object)
{
    char *text = json_dumps(object, JSON_REAL_PRECISION(15));
    fprintf(out, "%s%s", before, text);
    free(text);
    json_decref(object);
}

/* A line at a time: as one tree, the repetitions would take a hundred times the memory of their samples. */
void export_gbench(FILE *out, const struct results *results, const regex_t *filter)
{
    put_and_free(out, "{\"context\": ",
                 json_pack("{s:s, s:s, s:I, s:s, s:s, s:s}", "date", results_text(results->run, "date"),
                           "executable", "baton-bench", "num_cpus",
                           (json_int_t)json_number_value(json_object_get(results->machine, "cpus")),
                           "machine", results_text(results->machine, "name"), "commit",
                           results_text(results->build, "commit"), "compiler",
                           results_text(results->build, "compiler")));
    fputs(",\n \"benchmarks\": [", out);
    const char *separator = "\n  ";
    for (size_t i = 0; i < results->row_count; i++) {
        const struct row *row = results->rows[i];
        const bool shown_as_cpu_time = same_text(row->metric, "cpu") && sibling(results, row, "time") != NULL;
        if (shown_as_cpu_time || !filter_matches(filter, row->suite, row->case_name, row->contender)) {
            continue;
        }
        const bool is_main = same_text(row->metric, "time");
        const struct row *cpu = is_main ? sibling(results, row, "cpu") : NULL;
        char *name = format_text("%s/%s/%s%s%s", row->suite, row->case_name, row->contender,
                                 is_main ? "" : "/", is_main ? "" : row->metric);
        for (size_t j = 0; j < (row->status == ROW_OK ? row->sample_count : 1); j++) {
            put_and_free(out, separator, repetition(row, cpu == NULL ? row : cpu, name, j));
            separator = ",\n  ";
        }
        free(name);
    }
    fputs("\n ]}\n", out);
}
