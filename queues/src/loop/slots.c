/* A connection is an owner, the child of its receiver. Closing the receiver therefore disconnects without
 * knowing the signal, which unlinks the connection when it next comes by.
 *
 * A call has no clean-up, so it is on no list and only has to keep its connection alive. Calls are counted
 * where they begin and where they end, under the lock that each place takes anyway. Unlinking brings the two
 * counts together, and whoever then finds them equal ends the connection. */
#include "owner.h"

#include <baton/loop_slots.h>

struct baton_connection {
    struct baton_owner scope; /* has a reference for the signal and all calls together */

    /* The loop's side. */
    struct baton_typed_slot target;
    uint64_t unfinished; /* under the loop's lock: calls begun, once it is unlinked, less calls ended */

    /* Under the signal's lock. */
    BATON_CACHE_ALIGNED struct baton_connection *next;
    struct baton_connection *previous;
    uint64_t serial;
    uint64_t begun;
    bool linked;
};

/* An emit that has let go of the lock to call a slot. */
struct baton_emission {
    struct baton_emission *other;
    struct baton_connection *upcoming;
    /* The slot's loop. Its lock guards the rest, since the signal's own lock may be freed meanwhile. */
    struct baton_loop *loop;
    bool signal_is_gone;
    bool returning; /* the slot is over, and the emit will take the signal's lock again */
};

static void end_connection(struct baton_connection *connection)
{
    baton_owner_close(&connection->scope);
    baton_owner_release(&connection->scope);
}

static void count_calls(struct baton_connection *connection, uint64_t begun, uint64_t ended)
{
    struct baton_loop *const loop = connection->scope.loop;
    baton_loop_lock(loop);
    connection->unfinished += begun - ended;
    const bool is_over = connection->unfinished == 0;
    baton_loop_unlock(loop);
    if (is_over) {
        end_connection(connection);
    }
}

/* For a connection that has been unlinked. Unless it is closed, its queued calls still arrive. */
static void let_go(struct baton_connection *connection)
{
    count_calls(connection, connection->begun, 0);
}

static void unlink_connection(struct baton_signal *signal, struct baton_connection *connection)
{
    connection->linked = false;
    *(connection->previous != NULL ? &connection->previous->next : &signal->first) = connection->next;
    *(connection->next != NULL ? &connection->next->previous : &signal->last) = connection->previous;
    for (struct baton_emission *emission = signal->emissions; emission != NULL; emission = emission->other) {
        if (emission->upcoming == connection) {
            emission->upcoming = connection->next;
        }
    }
}

static bool remove_if_closed(struct baton_signal *signal, struct baton_connection *connection)
{
    const bool closed = baton_owner_is_closed(&connection->scope);
    if (closed) {
        unlink_connection(signal, connection);
        let_go(connection);
    }
    return closed;
}

/* Keeps a signal that is never emitted from gathering dead connections, in constant time for each connect. */
static void sweep(struct baton_signal *signal)
{
    signal->sweep_at = signal->connections_made + 1;
    for (struct baton_connection *connection = signal->first; connection != NULL;) {
        struct baton_connection *const next = connection->next;
        signal->sweep_at += remove_if_closed(signal, connection) ? 0 : 1;
        connection = next;
    }
}

baton_status baton_signal_connect(struct baton_signal *signal, struct baton_owner *receiver,
                                  const struct baton_typed_slot *target)
{
    if (receiver == NULL || target->slot == NULL) {
        return BATON_INVALID;
    }
    struct baton_loop *const loop = receiver->loop;
    struct baton_connection *const connection =
        (struct baton_connection *)baton_owner_allocate(loop, sizeof *connection);
    if (connection == NULL) {
        return BATON_NO_MEMORY;
    }
    connection->target = *target;
    baton_owner_retain(&connection->scope);
    baton_loop_lock(loop);
    const bool open = baton_owner_set_parent_locked(&connection->scope, receiver);
    baton_loop_unlock(loop);
    if (!open) {
        end_connection(connection);
        return BATON_CLOSED;
    }
    baton_biased_mutex_lock(&signal->lock);
    if (signal->connections_made >= signal->sweep_at) {
        sweep(signal);
    }
    connection->linked = true;
    connection->serial = signal->connections_made++;
    connection->previous = signal->last;
    *(signal->last != NULL ? &signal->last->next : &signal->first) = connection;
    signal->last = connection;
    baton_biased_mutex_unlock(&signal->lock);
    return BATON_OK;
}

bool baton_signal_disconnect(struct baton_signal *signal, baton_any_slot *slot, const void *context)
{
    struct baton_connection *removed = NULL;
    baton_biased_mutex_lock(&signal->lock);
    for (struct baton_connection *connection = signal->first; connection != NULL;) {
        struct baton_connection *const next = connection->next;
        if (connection->target.slot == slot && connection->target.context == context) {
            unlink_connection(signal, connection);
            connection->next = removed;
            removed = connection;
        }
        connection = next;
    }
    baton_biased_mutex_unlock(&signal->lock);

    /* Closing may wait for a slot, which may want the lock. */
    bool was_connected = false;
    while (removed != NULL) {
        struct baton_connection *const connection = removed;
        removed = removed->next;
        was_connected |= !baton_owner_is_closed(&connection->scope);
        baton_owner_close(&connection->scope);
        let_go(connection);
    }
    return was_connected;
}

/* Tells each emit that is in a slot not to come back. False if one is on its way back already. */
static bool dismiss_emissions(struct baton_signal *signal)
{
    for (bool returning = false; signal->emissions != NULL && !returning;) {
        struct baton_emission *const emission = signal->emissions;
        struct baton_loop *const loop = emission->loop;
        baton_loop_lock(loop);
        returning = emission->returning;
        if (!returning) {
            emission->signal_is_gone = true;
            signal->emissions = emission->other;
        }
        baton_loop_unlock(loop);
    }
    return signal->emissions == NULL;
}

void baton_signal_destroy(struct baton_signal *signal)
{
    baton_biased_mutex_lock(&signal->lock);
    /* A queued slot cannot know whether its emit has returned. */
    while (!dismiss_emissions(signal)) {
        baton_biased_mutex_unlock(&signal->lock);
        baton_loop_nap();
        baton_biased_mutex_lock(&signal->lock);
    }
    struct baton_connection *connection = signal->first;
    signal->first = NULL;
    signal->last = NULL;
    baton_biased_mutex_unlock(&signal->lock);
    while (connection != NULL) {
        struct baton_connection *const next = connection->next;
        let_go(connection);
        connection = next;
    }
}

/* Calls the slot unless it is closed. Returns with the loop's lock held, and the slot's end not yet told. */
BATON_INLINE bool call_slot(struct baton_loop *loop, struct baton_connection *connection, const void *value)
{
    baton_loop_lock(loop);
    if (connection->scope.closed) {
        return false;
    }
    baton_owner_enter_and_unlock(loop, &connection->scope);
    connection->target.invoke(connection->target.slot, connection->target.context, value);
    baton_loop_lock(loop);
    return true;
}

void baton_connection_deliver(struct baton_loop *loop, struct baton_connection *connection, const void *value)
{
    const bool called = call_slot(loop, connection, value);
    const bool is_over = --connection->unfinished == 0;
    baton_owner_leave_and_unlock(loop, called ? &connection->scope : NULL);
    if (BATON_UNLIKELY(is_over)) {
        end_connection(connection);
    }
}

static baton_status enqueue(struct baton_connection *connection, const void *value, size_t value_bytes)
{
    struct baton_loop *const loop = connection->scope.loop;
    struct baton_lane_claim claim;
    const baton_status status = baton_record_claim(loop, &loop->ordered, value_bytes, &claim);
    if (status == BATON_OK) {
        connection->begun++;
        claim.first->connection = connection;
        baton_record_copy(claim.first + 1, value, value_bytes);
        baton_record_publish(loop, &loop->ordered, &claim, baton_record_mark(&claim, BATON_MARK_SIGNAL));
    }
    return status;
}

/* Called with the signal's lock held, and returns with it unless a slot destroyed the signal. */
static void call_directly(struct baton_signal *signal, struct baton_connection *connection, const void *value,
                          struct baton_emission *emission)
{
    struct baton_loop *const loop = connection->scope.loop;
    emission->loop = loop;
    emission->returning = false;
    emission->other = signal->emissions;
    signal->emissions = emission;
    connection->begun++;
    /* A biased mutex is fast only outside another. */
    baton_biased_mutex_unlock(&signal->lock);

    const bool called = call_slot(loop, connection, value);
    emission->returning = true;
    baton_owner_leave_and_unlock(loop, called ? &connection->scope : NULL);
    if (!emission->signal_is_gone) {
        baton_biased_mutex_lock(&signal->lock);
        struct baton_emission **link = &signal->emissions;
        while (*link != emission) {
            link = &(*link)->other;
        }
        *link = emission->other;
    }
    /* Last, because the call keeps the loop for as long as the emission is listed. */
    if (!emission->signal_is_gone && connection->linked) {
        connection->begun--;
    } else {
        count_calls(connection, 0, 1);
    }
}

baton_status baton_signal_emit(struct baton_signal *signal, const void *value, size_t value_bytes)
{
    baton_status result = BATON_OK;
    baton_biased_mutex_lock(&signal->lock);
    struct baton_emission emission = {.upcoming = signal->first};
    const uint64_t made_before = signal->connections_made;
    while (emission.upcoming != NULL && emission.upcoming->serial < made_before) {
        struct baton_connection *const connection = emission.upcoming;
        emission.upcoming = connection->next;
        if (remove_if_closed(signal, connection)) {
            continue;
        }
        if (!baton_loop_is_own_thread(connection->scope.loop)) {
            const baton_status status = enqueue(connection, value, value_bytes);
            result = result != BATON_OK ? result : status;
            continue;
        }
        call_directly(signal, connection, value, &emission);
        if (emission.signal_is_gone) {
            return result;
        }
    }
    baton_biased_mutex_unlock(&signal->lock);
    return result;
}
