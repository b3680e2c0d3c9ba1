/*
 * What lock_model.c puts in place of thread_registry.c and backoff.c: records tied to the model's threads,
 * and chance in place of every decision that the clock makes.
 */
#ifndef TESTS_LOCKS_LOCK_MODEL_WORLD_H
#define TESTS_LOCKS_LOCK_MODEL_WORLD_H

#include "model/model.h"

#include <baton/detail/backoff.h>
#include <baton/detail/thread_record.h>
#include <baton/mutex.h>
#include <baton/wait.h>

#include <string.h>

static struct baton_thread_record stand_in;
static struct baton_thread_record *record_of[MODEL_MAX_THREADS];
static uint32_t thread_without_record;

static void reset_world(void)
{
    memset(baton_threads.records, 0, MODEL_MAX_THREADS * sizeof *baton_threads.records);
    memset(&baton_threads.used, 0, sizeof baton_threads.used);
    memset(&baton_mutex_alarms, 0, sizeof baton_mutex_alarms);
    stand_in = (struct baton_thread_record){.inside = {&stand_in}, .index = BATON_THREAD_RECORDS};
    memset(record_of, 0, sizeof record_of);
    thread_without_record = model_random(2 * MODEL_MAX_THREADS);
}

struct baton_thread_record *baton_thread_self(void)
{
    return record_of[model_thread()] != NULL ? record_of[model_thread()] : &stand_in;
}

struct baton_thread_record *baton_thread_enrol(void)
{
    if (record_of[model_thread()] == NULL && model_thread() != thread_without_record) {
        record_of[model_thread()] = baton_thread_take_record();
    }
    return baton_thread_self();
}

static void exit_thread(void)
{
    if (record_of[model_thread()] != NULL) {
        baton_thread_give_back_record(record_of[model_thread()]);
    }
}

bool baton_backoff_pause(BATON_UNUSED struct baton_backoff *backoff,
                         BATON_UNUSED enum baton_patience patience)
{
    baton_spin_hint();
    return baton_spinning_can_pay() && model_random(3) != 0;
}

struct baton_contest baton_backoff_join_contest(BATON_UNUSED const baton_atomic_u32 *history)
{
    return (struct baton_contest){0, (enum baton_heat)model_random(BATON_HEAT_TAKING_TURNS + 1)};
}

/* These write as the real ones do, so that a write to a freed lock shows. */
void baton_backoff_note_win(baton_atomic_u32 *history, BATON_UNUSED struct baton_contest contest)
{
    baton_store(history, 0, BATON_RELAXED);
}

void baton_backoff_note_turn(baton_atomic_u32 *history)
{
    baton_store(history, 0, BATON_RELAXED);
}

bool baton_backoff_sit_out_turn(const struct baton_mutex *mutex, bool (*is_held)(const struct baton_mutex *),
                                BATON_UNUSED baton_deadline deadline)
{
    return (is_held == NULL || is_held(mutex)) && model_random(2) == 0;
}

bool baton_backoff_has_waited_a_turn(BATON_UNUSED baton_ticks since)
{
    return model_random(4) == 0;
}

bool baton_backoff_is_starving(BATON_UNUSED baton_ticks since)
{
    return model_random(2) == 0;
}

#endif
