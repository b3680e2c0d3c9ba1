/* The slow paths of the byte and record channels. */
#include <baton/record_channel.h>

/* Pacing counts messages, so it assumes small ones. */
enum { TYPICAL_MESSAGE_BYTES = 16 };

struct need {
    const struct baton_stream_channel *channel;
    uint32_t bytes;
};

static struct need need_of(const struct baton_stream_channel *channel, size_t bytes)
{
    const uint32_t capacity = channel->stream.capacity;
    return (struct need){channel, bytes < capacity ? (uint32_t)bytes : capacity};
}

static bool has_room_or_closed(const void *context)
{
    const struct need *need = (const struct need *)context;
    return baton_stream_room(&need->channel->stream) >= need->bytes ||
           baton_link_is_closed(need->channel->link);
}

static bool has_bytes_or_done(const void *context)
{
    const struct need *need = (const struct need *)context;
    return baton_stream_count(&need->channel->stream) >= need->bytes ||
           baton_link_sender_is_done(need->channel->link);
}

/* A receiver must not sleep on bytes whose room the sender's choice is waiting for. */
static uint32_t level_for_receiver(const struct baton_stream_channel *channel, uint32_t wanted)
{
    const uint32_t harmless =
        channel->stream.capacity - baton_load(&channel->link->receivers.lacked, BATON_RELAXED);
    return wanted <= harmless ? wanted : harmless + 1;
}

static bool is_worth_receiving(const void *context)
{
    const struct need *need = (const struct need *)context;
    return has_bytes_or_done(&(struct need){need->channel, level_for_receiver(need->channel, need->bytes)});
}

/* A kernel may have deleted this end's last user as it waited, and the other end would keep to its level. */
static void forget_trigger(struct baton_waitpoint *point)
{
#ifdef BATON_SINGLE_CORE
    baton_store(&point->trigger, 0U, BATON_RELAXED);
#else
    (void)point;
#endif
}

static baton_status await_bytes(struct baton_waitpoint *point, baton_ready_fn *ready, struct need need,
                                baton_deadline deadline)
{
    const struct baton_wait wait = {.ready = ready,
                                    .context = &need,
                                    .position = baton_load(&point->calls, BATON_RELAXED),
                                    .capacity = need.channel->stream.capacity / TYPICAL_MESSAGE_BYTES,
                                    .for_room = point == &need.channel->link->senders};
    if (need.bytes == 1 || deadline == BATON_NO_WAIT) {
        forget_trigger(point);
        return baton_waitpoint_wait(point, &wait, deadline);
    }
    baton_store(&point->trigger, need.bytes, BATON_RELAXED);
    const baton_status status = baton_waitpoint_wait(point, &wait, deadline);
    baton_store(&point->trigger, 0U, BATON_RELAXED);
    /* A beacon may have missed what came below the trigger level. */
    return status == BATON_OK ? BATON_OK : baton_waitpoint_wait(point, &wait, BATON_NO_WAIT);
}

baton_status baton_stream_channel_await_room(struct baton_stream_channel channel, size_t bytes,
                                             baton_deadline deadline)
{
    if (baton_link_is_closed(channel.link)) {
        return BATON_CLOSED;
    }
    return await_bytes(&channel.link->senders, has_room_or_closed, need_of(&channel, bytes), deadline);
}

baton_status baton_stream_channel_await_data(struct baton_stream_channel channel, size_t bytes,
                                             baton_deadline deadline)
{
    if (baton_link_sender_is_done(channel.link) && baton_stream_count(&channel.stream) == 0) {
        return BATON_CLOSED;
    }
    return await_bytes(&channel.link->receivers, is_worth_receiving, need_of(&channel, bytes), deadline);
}

#if BATON_WAITS_ARE_PACED
/* Counts calls, because bytes cannot tell a flood from one large message. */
void baton_stream_channel_hold_back(struct baton_link *link, uint32_t capacity)
{
    struct baton_waitpoint *point = &link->receivers;
    const uint32_t all_sends = baton_load(&link->senders.calls, BATON_RELAXED);
    const uint32_t all_reads = baton_load(&point->calls, BATON_RELAXED);
    const uint32_t sends = all_sends - baton_load(&point->sends_seen, BATON_RELAXED);
    const uint32_t reads = all_reads - baton_load(&point->reads_seen, BATON_RELAXED);
    if (reads == 0) {
        return;
    }
    baton_store(&point->sends_seen, all_sends, BATON_RELAXED);
    baton_store(&point->reads_seen, all_reads, BATON_RELAXED);
    /* Or a wait in this call would hold back again. */
    baton_store(&point->dry_position, all_reads, BATON_RELAXED);
    const bool follows_a_hold = baton_load(&point->pacer.held, BATON_RELAXED) != 0;
    baton_pacer_hold(&point->pacer, follows_a_hold ? sends : sends / reads, capacity / TYPICAL_MESSAGE_BYTES);
}
#endif

/* A stale level is safe: the waiter that changed it looks again after its fence, and so sees our bytes. */
static bool is_below_trigger(const struct baton_stream_channel *channel, const struct baton_waitpoint *point)
{
    if (baton_load(&point->trigger, BATON_RELAXED) == 0) {
        return false;
    }
    /* Pairs with the fence with which the waiter announces itself. */
    baton_fence(BATON_SEQ_CST);
    const uint32_t trigger = baton_load(&point->trigger, BATON_RELAXED);
    const bool is_below = point == &channel->link->receivers
                              ? baton_stream_count(&channel->stream) < level_for_receiver(channel, trigger)
                              : baton_stream_room(&channel->stream) < trigger;
    return is_below && !baton_link_is_closed(channel->link);
}

void baton_stream_channel_notify_fenced(struct baton_stream_channel channel, struct baton_waitpoint *point)
{
    if (!is_below_trigger(&channel, point)) {
        baton_waitpoint_notify_fenced(point);
    }
}

bool baton_stream_channel_poll_send(const struct baton_stream_channel *channel, size_t bytes,
                                    const struct baton_watcher *watcher)
{
    const struct need need = need_of(channel, bytes);
    forget_trigger(&channel->link->senders);
    baton_waitpoint_watch(&channel->link->senders, watcher);
    if (has_room_or_closed(&need)) {
        return true;
    }
    struct baton_waitpoint *receivers = &channel->link->receivers;
    if (need.bytes > baton_load(&receivers->lacked, BATON_RELAXED)) {
        baton_store(&receivers->lacked, need.bytes, BATON_RELAXED);
        baton_waitpoint_notify(receivers);
    }
    return false;
}

bool baton_stream_channel_poll_recv(const struct baton_stream_channel *channel, size_t bytes,
                                    const struct baton_watcher *watcher)
{
    const struct need need = need_of(channel, bytes);
    forget_trigger(&channel->link->receivers);
    baton_waitpoint_watch(&channel->link->receivers, watcher);
    return has_bytes_or_done(&need);
}

bool baton_stream_channel_send_choice(const struct baton_choice *choice, const struct baton_watcher *watcher)
{
    return baton_stream_channel_poll_send((const struct baton_stream_channel *)choice->object, choice->amount,
                                          watcher);
}

bool baton_stream_channel_recv_choice(const struct baton_choice *choice, const struct baton_watcher *watcher)
{
    return baton_stream_channel_poll_recv((const struct baton_stream_channel *)choice->object, choice->amount,
                                          watcher);
}

/* What lies before the storage of a channel sized at run time. */
struct stream_header {
    struct baton_link link;
    struct baton_stream_state state;
} __attribute__((aligned(BATON_RECORD_ALIGNMENT)));

enum { HEADER_BYTES = BATON_ALIGNOF(struct stream_header) - 1 + sizeof(struct stream_header) };

/* NULL if `needed` is 0 or there is less. */
static struct stream_header *place_header(void *memory, size_t bytes, size_t needed)
{
    if (memory == NULL || needed == 0 || bytes < needed) {
        return NULL;
    }
    unsigned char *start =
        (unsigned char *)memory + (0 - (uintptr_t)memory) % BATON_ALIGNOF(struct stream_header);
    return (struct stream_header *)__builtin_memset(start, 0, sizeof(struct stream_header));
}

size_t baton_stream_channel_bytes(size_t capacity)
{
    return capacity == 0 || capacity > BATON_STREAM_MAX_CAPACITY ? 0 : HEADER_BYTES + capacity;
}

baton_status baton_stream_channel_init(struct baton_stream_channel *channel, void *memory, size_t bytes,
                                       size_t capacity)
{
    struct stream_header *header = place_header(memory, bytes, baton_stream_channel_bytes(capacity));
    if (header == NULL) {
        return BATON_INVALID;
    }
    channel->link = &header->link;
    return baton_stream_attach(&channel->stream, &header->state, header + 1, capacity);
}

size_t baton_record_channel_bytes(size_t capacity, size_t max_record_bytes)
{
    return BATON_RECORD_STREAM_FITS(capacity, max_record_bytes)
               ? HEADER_BYTES + BATON_RECORD_STREAM_BYTES(capacity, max_record_bytes)
               : 0;
}

baton_status baton_record_channel_init(struct baton_record_channel *channel, void *memory, size_t bytes,
                                       size_t capacity, size_t max_record_bytes)
{
    struct stream_header *header =
        place_header(memory, bytes, baton_record_channel_bytes(capacity, max_record_bytes));
    if (header == NULL) {
        return BATON_INVALID;
    }
    *channel = baton_record_channel_view(
        baton_record_stream_view(&header->state, header + 1, capacity, max_record_bytes), &header->link);
    return BATON_OK;
}
