#include <baton/rwlock.h>

#include <baton/detail/backoff.h>
#include <baton/fatal.h>
#include <baton/wait.h>

enum {
    /* Together, enough fences that dropping them pays for the next writer's heavy fence several times over.
     */
    READS_IN_A_SPELL = BATON_TUNED_COUNT(1024),
    QUIET_SPELLS_TO_UNFENCE = BATON_TUNED_COUNT(8),
};

enum { WRITER_ASLEEP = 1, ONE_READER = 2 }; /* in counted_readers */

/* Needs the queue. */
static void add_to_state(struct baton_rwlock *lock, uint32_t bits)
{
    const uint32_t state = baton_load(&lock->state, BATON_RELAXED);
    if ((state & bits) != bits) {
        /* Release, pairs with the acquire in admits: passes on what the last writer wrote. */
        baton_store(&lock->state, state | bits, BATON_RELEASE);
    }
}

static void count_quiet_spell(struct baton_rwlock *lock)
{
    if (baton_heavy_fence_available() && baton_mutex_try_lock(&lock->queue)) {
        if (++lock->quiet_spells >= QUIET_SPELLS_TO_UNFENCE) {
            add_to_state(lock, BATON_RWLOCK_UNFENCED);
        }
        baton_mutex_unlock(&lock->queue);
    }
}

baton_status baton_rwlock_read_lock_fenced(struct baton_rwlock *lock, baton_deadline deadline)
{
    struct baton_thread_record *self = baton_thread_self();
    baton_fence(BATON_SEQ_CST); /* pairs with the fence in shut_out_readers: it sees our mark, or we see it */
    if (BATON_UNLIKELY(!baton_rwlock_admits(lock, self->group_bit))) {
        baton_thread_leave(self);
        return baton_rwlock_read_lock_queued(lock, deadline);
    }
    if (BATON_UNLIKELY(++self->fenced_reads % READS_IN_A_SPELL == 0)) {
        count_quiet_spell(lock);
    }
    return BATON_OK;
}

/* The queue orders this reader after the last writer, and its mark or count before the next. */
baton_status baton_rwlock_read_lock_queued(struct baton_rwlock *lock, baton_deadline deadline)
{
    struct baton_thread_record *self = baton_thread_enrol();
    if (baton_thread_is_inside(self, lock)) {
        baton_fatal("baton_rwlock_read_lock: this thread is already reading under the lock");
    }
    if (baton_mutex_lock_until(&lock->queue, deadline) != BATON_OK) {
        return BATON_TIMEOUT;
    }
    if (baton_thread_try_enter(self, lock)) {
        add_to_state(lock, self->group_bit);
    } else {
        (void)baton_fetch_add(&lock->counted_readers, ONE_READER, BATON_RELAXED);
    }
    baton_mutex_unlock(&lock->queue);
    return BATON_OK;
}

void baton_rwlock_read_unlock_counted(struct baton_rwlock *lock)
{
    /* Release, pairs with the acquire in await_counted_readers: our reads end before the writer's writes. */
    const uint32_t before = baton_fetch_sub(&lock->counted_readers, ONE_READER, BATON_RELEASE);
    if (before < ONE_READER) {
        baton_fatal("baton_rwlock_read_unlock: this thread is not reading under the lock");
    }
    if (before == (ONE_READER | WRITER_ASLEEP)) {
        baton_wake_one(&lock->counted_readers);
    }
}

static baton_status await_counted_readers(struct baton_rwlock *lock, baton_deadline deadline)
{
    struct baton_backoff backoff = {0};
    /* Acquire, pairs with the release in read_unlock_counted. */
    while (baton_load(&lock->counted_readers, BATON_ACQUIRE) >= ONE_READER) {
        if (baton_deadline_passed(deadline)) {
            return BATON_TIMEOUT;
        }
        if (!baton_backoff_pause(&backoff, BATON_PATIENCE_FULL)) {
            const uint32_t readers = baton_fetch_or(&lock->counted_readers, WRITER_ASLEEP, BATON_RELAXED);
            if (readers >= ONE_READER) {
                (void)baton_sleep_while(&lock->counted_readers, readers | WRITER_ASLEEP, deadline);
            }
            (void)baton_fetch_and(&lock->counted_readers, ~(uint32_t)WRITER_ASLEEP, BATON_RELAXED);
        }
    }
    return BATON_OK;
}

static baton_status await_marked_readers(const struct baton_rwlock *lock, uint32_t groups,
                                         baton_deadline deadline)
{
    const uint32_t records = baton_load(&baton_threads.used, BATON_RELAXED);
    for (; groups != 0; groups &= groups - 1) {
        for (uint32_t index = (uint32_t)__builtin_ctz(groups); index < records;
             index += BATON_THREAD_GROUPS) {
            if (baton_thread_await_leave(&baton_threads.records[index], lock, deadline) != BATON_OK) {
                return BATON_TIMEOUT;
            }
        }
    }
    return BATON_OK;
}

/* After this, every reader's mark is visible and no more will get in. Returns the groups that have readers.
 */
static uint32_t shut_out_readers(struct baton_rwlock *lock)
{
    const uint32_t state = baton_load(&lock->state, BATON_RELAXED);
    const uint32_t groups = state & ~BATON_RWLOCK_UNFENCED;
    baton_store(&lock->state, groups | BATON_RWLOCK_WRITER, BATON_RELAXED);
    if ((state & BATON_RWLOCK_UNFENCED) != 0) {
        baton_heavy_fence();        /* pairs with the compiler fence in try_enter */
    } else if (groups != 0) {       /* a group's first reader comes through the queue */
        baton_fence(BATON_SEQ_CST); /* pairs with the fence in read_lock_fenced */
    }
    lock->quiet_spells = 0;
    return groups;
}

baton_status baton_rwlock_write_lock_until(struct baton_rwlock *lock, baton_deadline deadline)
{
    if (baton_mutex_lock_until(&lock->queue, deadline) != BATON_OK) {
        return BATON_TIMEOUT;
    }
    if (await_marked_readers(lock, shut_out_readers(lock), deadline) != BATON_OK ||
        await_counted_readers(lock, deadline) != BATON_OK) {
        baton_rwlock_write_unlock(lock);
        return BATON_TIMEOUT;
    }
    return BATON_OK;
}

void baton_rwlock_write_lock(struct baton_rwlock *lock)
{
    if (baton_thread_is_inside(baton_thread_self(), lock)) {
        baton_fatal("baton_rwlock_write_lock: this thread is reading under the lock");
    }
    const baton_status always_ok = baton_rwlock_write_lock_until(lock, BATON_FOREVER);
    (void)always_ok;
}

void baton_rwlock_write_unlock(struct baton_rwlock *lock)
{
    const uint32_t state = baton_load(&lock->state, BATON_RELAXED);
    if ((state & BATON_RWLOCK_WRITER) == 0) {
        baton_fatal("baton_rwlock_write_unlock: the lock is not held for writing");
    }
    /* Release, pairs with the acquire in admits: readers see what we wrote. */
    baton_store(&lock->state, state & ~BATON_RWLOCK_WRITER, BATON_RELEASE);
    baton_mutex_unlock(&lock->queue);
}
