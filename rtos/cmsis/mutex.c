/* Mutexes. The kernel's always inherit priority and are always robust; this adds recursion and deletion. */
#include "layer.h"

osMutexId_t osMutexNew(const osMutexAttr_t *attr)
{
    attr = OR_DEFAULTS(attr, osMutexAttr_t);
    struct baton_cmsis_mutex *const mutex =
        baton_cmsis_create(&(struct blueprint){.kind = KIND_MUTEX, OBJECT(struct baton_cmsis_mutex, attr)});
    if (mutex != NULL) {
        mutex->recursive = (attr->attr_bits & osMutexRecursive) != 0;
    }
    return mutex;
}

osStatus_t osMutexDelete(osMutexId_t mutex_id)
{
    struct baton_cmsis_mutex *const mutex = mutex_id;
    const osStatus_t status = baton_cmsis_lock_object(KIND_MUTEX, mutex);
    if (status != osOK) {
        return status;
    }
    baton_cmsis_destroy_locked(&mutex->object);
    if (baton_rt_mutex_owner(&mutex->mutex) != NULL) {
        const baton_critical_state saved = baton_rt_enter();
        baton_rt_wake_all_locked(&mutex->mutex.lender.waiters, BATON_CLOSED, saved);
        baton_rt_mutex_pass_on(&mutex->mutex, saved);
    }
    baton_cmsis_unlock();
    return osOK;
}

static bool is_mine(const struct baton_cmsis_mutex *mutex)
{
    return started() && mutex->mutex.lender.owner == baton_task_self();
}

/* The count that the last holder left. The mutex may have been deleted since it was handed over. */
BATON_COLD static osStatus_t take_over(struct baton_cmsis_mutex *mutex)
{
    if (baton_cmsis_lock_object(KIND_MUTEX, mutex) == osOK) {
        if (is_mine(mutex)) {
            mutex->extra_locks = 0;
        }
        baton_cmsis_unlock();
    }
    return osOK;
}

static osStatus_t lock_again_locked(struct baton_cmsis_mutex *mutex)
{
    if (!mutex->recursive || mutex->extra_locks == UINT16_MAX) {
        return osErrorResource;
    }
    mutex->extra_locks++;
    return osOK;
}

/* This and the release check the id in the critical section, or they could act on a deleted mutex. */
osStatus_t osMutexAcquire(osMutexId_t mutex_id, uint32_t timeout)
{
    struct baton_cmsis_mutex *const mutex = mutex_id;
    if (in_handler()) {
        return osErrorISR;
    }
    osStatus_t result = osOK;
    const baton_critical_state saved = baton_critical_enter();
    if (!is_a(KIND_MUTEX, mutex)) {
        result = osErrorParameter;
    } else if (!started()) {
        result = osError;
    } else if (mutex->mutex.lender.owner == NULL) {
        baton_rt_own_locked(&mutex->mutex.lender, baton_task_self());
    } else if (is_mine(mutex)) {
        result = lock_again_locked(mutex);
    } else {
        const baton_status status = baton_rt_mutex_contend(&mutex->mutex, saved, deadline_for(timeout));
        return status == BATON_ABANDONED ? take_over(mutex) : status_of_wait(status, timeout);
    }
    baton_critical_exit(saved);
    return result;
}

osStatus_t osMutexRelease(osMutexId_t mutex_id)
{
    struct baton_cmsis_mutex *const mutex = mutex_id;
    if (in_handler()) {
        return osErrorISR;
    }
    osStatus_t result = osOK;
    const baton_critical_state saved = baton_critical_enter();
    if (!is_a(KIND_MUTEX, mutex)) {
        result = osErrorParameter;
    } else if (!is_mine(mutex)) {
        result = osErrorResource;
    } else if (mutex->extra_locks != 0) {
        mutex->extra_locks--;
    } else if (mutex->mutex.lender.waiters.first == NULL &&
               baton_task_self()->owned == &mutex->mutex.lender) {
        baton_rt_disown_latest_locked(&mutex->mutex.lender);
    } else {
        /* This may take many steps, and lets interrupts in between them. */
        baton_rt_mutex_pass_on(&mutex->mutex, saved);
        return osOK;
    }
    baton_critical_exit(saved);
    return result;
}

osThreadId_t osMutexGetOwner(osMutexId_t mutex_id)
{
    const struct baton_cmsis_mutex *const mutex = mutex_id;
    return check_thread_call(KIND_MUTEX, mutex) == osOK ? thread_of(baton_rt_mutex_owner(&mutex->mutex))
                                                        : NULL;
}

const char *osMutexGetName(osMutexId_t mutex_id)
{
    return name_of(KIND_MUTEX, mutex_id);
}
