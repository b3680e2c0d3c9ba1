/* What a job or a graph says about itself. */
#include "graph.h"

enum baton_job_state baton_job_state(const struct baton_job *job)
{
    const uint32_t outcome = outcome_read(job);
    return (enum baton_job_state)((outcome & OUTCOME_ACTIVE) != 0 ? baton_load(&job->phase, BATON_RELAXED)
                                                                  : outcome);
}

const char *baton_job_state_name(enum baton_job_state state)
{
    static const char *const names[] = {
        [BATON_JOB_IDLE] = "idle",
        [BATON_JOB_AWAITING_WORKER] = "waiting for a worker",
        [BATON_JOB_AWAITING_TIME] = "waiting for its time",
        [BATON_JOB_AWAITING_RETRY] = "waiting to retry",
        [BATON_JOB_AWAITING_NEXT_RUN] = "waiting for its next run",
        [BATON_JOB_AWAITING_GRAPH] = "waiting for its graph to start",
        [BATON_JOB_AWAITING_DEPENDENCY] = "waiting for a dependency",
        [BATON_JOB_AWAITING_SLOT] = "waiting for a slot in its graph",
        [BATON_JOB_RUNNING] = "running",
        [BATON_JOB_SUCCEEDED] = "succeeded",
        [BATON_JOB_FAILED] = "failed",
        [BATON_JOB_TIMED_OUT] = "timed out",
        [BATON_JOB_CANCELLED] = "cancelled",
        [BATON_JOB_SKIPPED] = "skipped",
    };
    return (size_t)state < sizeof names / sizeof names[0] ? names[state] : "unknown state";
}

struct baton_job_counts baton_job_report(const struct baton_job *job)
{
    return (struct baton_job_counts){
        .attempts = baton_load(&job->attempts, BATON_RELAXED),
        .runs = baton_load(&job->runs, BATON_RELAXED),
        .failed_runs = baton_load(&job->failed_runs, BATON_RELAXED),
        .missed_runs = baton_load(&job->missed_runs, BATON_RELAXED),
        .completion = (baton_status)baton_load(&job->completion, BATON_RELAXED),
    };
}

const char *baton_job_options_error(const struct baton_job_options *options, bool inside_graph)
{
    if (options == NULL) {
        return NULL;
    }
    const bool repeats = options->daily || options->period_ticks != 0;
    const struct {
        bool broken;
        const char *rule;
    } rules[] = {
        {options->priority < BATON_JOB_LOWEST_PRIORITY || options->priority > BATON_JOB_HIGHEST_PRIORITY,
         "the priority is not from -3 to 3"},
        {options->on_timeout != NULL && options->timeout_ticks == 0, "on_timeout needs timeout_ticks"},
        {options->daily && (options->period_ticks != 0 || options->delay_ticks != 0),
         "a daily job takes no period and no delay"},
        {options->time_of_day_s >= 24 * 60 * 60, "time_of_day_s is not below 86400"},
        {options->time_of_day_s != 0 && !options->daily, "time_of_day_s needs daily"},
        {options->most_runs != 0 && !repeats, "most_runs needs period_ticks or daily"},
        {(options->loop == NULL) != (options->on_completion == NULL), "loop and on_completion go together"},
        {inside_graph && (repeats || options->loop != NULL),
         "only a whole graph can repeat or post its completion"},
    };
    for (size_t i = 0; i < sizeof rules / sizeof rules[0]; i++) {
        if (rules[i].broken) {
            return rules[i].rule;
        }
    }
    return NULL;
}

const char *baton_job_error(const struct baton_job *job)
{
    if (is_node(job)) {
        return "a job inside a graph is submitted with its graph";
    }
    if (job->graph != NULL && job->graph->error != BATON_OK) {
        return job->graph->error_text;
    }
    if (job->graph == NULL && job->run == NULL) {
        return "the job has no function to run";
    }
    return baton_job_options_error(job->options, false);
}

const char *baton_graph_name(const struct baton_graph *graph, baton_node node)
{
    return node < graph->node_count ? graph->labels[node].name : NULL;
}

baton_node baton_graph_blocker(const struct baton_graph *graph, baton_node node)
{
    baton_node blocker = BATON_NO_NODE;
    uint32_t edge = node < graph->node_count ? graph->nodes[node].newest_dependency : NO_INDEX;
    for (; edge != NO_INDEX; edge = graph->edges[edge].older_dependency) {
        const baton_node dependency = graph->edges[edge].dependency;
        const enum baton_job_state state = node_state(graph, dependency);
        if (state > BATON_JOB_SUCCEEDED) {
            return dependency;
        }
        blocker = state != BATON_JOB_SUCCEEDED ? dependency : blocker;
    }
    return blocker;
}

static enum baton_job_state reason_for_waiting(const struct baton_graph *graph, baton_node node)
{
    const struct baton_job *const job = full_job(graph, node);
    if (job != NULL && outcome_is_active(job)) {
        const enum baton_job_state phase = baton_job_state(job);
        if (phase != BATON_JOB_AWAITING_WORKER) {
            return phase;
        }
    } else if (baton_graph_blocker(graph, node) != BATON_NO_NODE) {
        return BATON_JOB_AWAITING_DEPENDENCY;
    } else if (baton_load(&graph->started, BATON_RELAXED) == 0) {
        return BATON_JOB_AWAITING_GRAPH;
    }
    return baton_load(&graph->running, BATON_RELAXED) >= graph->parallelism ? BATON_JOB_AWAITING_SLOT
                                                                            : BATON_JOB_AWAITING_WORKER;
}

enum baton_job_state baton_graph_state(const struct baton_graph *graph, baton_node node)
{
    if (node >= graph->node_count) {
        return BATON_JOB_IDLE;
    }
    /* The node's own word is read last, since it overrules a reason that has gone out of date. */
    const enum baton_job_state reason =
        outcome_is_active(&graph->job) ? reason_for_waiting(graph, node) : BATON_JOB_IDLE;
    const enum baton_job_state state = node_state(graph, node);
    return state != BATON_JOB_IDLE ? state : reason;
}

struct baton_job_counts baton_graph_report(const struct baton_graph *graph, baton_node node)
{
    const struct baton_job *const job = node < graph->node_count ? full_job(graph, node) : NULL;
    return job != NULL ? baton_job_report(job) : (struct baton_job_counts){0};
}
