/* A lane: the growing queue from any number of posters to the loop, in one order.
 *
 * A poster claims slots with one fetch-and-add on `tail`, fills them, and publishes the first one's word. It
 * touches a block only after claiming in it, so a block that the loop has read through can be recycled at
 * once. Whoever finds the block full may install the next, so nobody waits for anybody.
 *
 * The same word says whether the lane is closed and whether the loop wants waking. The claim therefore
 * settles both races, with no fence, and publishing is an ordinary post's last access to the loop. */
#ifndef BATON_LOOP_LANE_H
#define BATON_LOOP_LANE_H

#include "storage.h"

struct baton_slot {
    /* 0 until published; then a handler's address, or a mark. */
    BATON_ALIGNAS(BATON_LOOP_PAYLOAD_ALIGNMENT) baton_atomic_u64 word;
    union {
        void *arg;                           /* beside a handler */
        baton_handler *fn;                   /* beside the mark of a record */
        struct baton_connection *connection; /* beside BATON_MARK_SIGNAL */
        baton_block_id next;                 /* beside BATON_MARK_LINK */
    };
};

/* The slots of a block that can be claimed. One more follows them, for LINK or END. A model shrinks it. */
#ifndef BATON_LANE_SLOTS
#define BATON_LANE_SLOTS ((uint32_t)(BATON_STORAGE_BLOCK_BYTES / sizeof(struct baton_slot) - 1))
#endif

enum baton_mark {
    BATON_MARK_LINK = 1, /* go on in another block */
    BATON_MARK_SKIP,     /* the rest of the block was too small for a record */
    BATON_MARK_END,      /* the lane was closed here */
    BATON_MARK_VOID,     /* a record that was withdrawn */
    BATON_MARK_COPY,     /* a record: a payload follows */
    BATON_MARK_CALL,     /* a record: a struct baton_call follows, then any payload */
    BATON_MARK_SIGNAL,   /* a record: the value for a slot follows */
};

enum {
    BATON_MARK_KINDS = 8,    /* a mark is its kind plus this times its length in slots */
    BATON_MARK_LIMIT = 4096, /* no function lies in the first page */
};

/* `tail` holds the index in its high half, where late claims on a closed lane can overflow harmlessly. */
enum {
    BATON_TAIL_BLOCK = BATON_STORAGE_MAX_BLOCKS - 1,
    BATON_TAIL_WATCHED = BATON_STORAGE_MAX_BLOCKS,
    BATON_TAIL_CLOSED = BATON_STORAGE_MAX_BLOCKS * 2,
    BATON_TAIL_INDEX_SHIFT = 32,
};

/* Far enough that a line has come from a far core before a locked instruction has to wait for it. At 1024 and
 * more, the loop took back so many prefetched lines on catching up that posting was a tenth slower. */
enum { BATON_LANE_PREFETCH_BYTES = 384 };

struct baton_lane {
    BATON_CACHE_ALIGNED baton_atomic_u64 tail;

    /* The loop's side. */
    BATON_CACHE_ALIGNED struct baton_slot *head;
    baton_block_id head_block;
    uint32_t claimed; /* a hint: how many slots of that block are known to be taken */
    bool ended;
};

struct baton_lane_claim {
    struct baton_slot *first;
    uint32_t count;
    bool watched; /* the loop may be asleep */
};

/* A slot that is never published. */
extern struct baton_slot baton_silent_slot;

baton_status baton_lane_open(struct baton_lane *lane, struct baton_storage *storage);

/* Any thread, any number of times. The caller then wakes the loop. */
void baton_lane_close(struct baton_lane *lane, const struct baton_storage *storage);

/* Turns what baton_lane_advance(lane, most) returned into a claim of `least` to `most` adjacent slots. */
baton_status baton_lane_resolve(struct baton_lane *lane, struct baton_storage *storage, uint64_t tail,
                                uint32_t least, uint32_t most, struct baton_lane_claim *claim);

/* For the loop: moves the head past a LINK, SKIP or END. */
void baton_lane_follow(struct baton_lane *lane, struct baton_storage *storage, enum baton_mark mark);

/* For the loop: has the next claim come back `watched`. False if something was claimed that the loop has not
 * reached, for its poster will wake nobody. */
bool baton_lane_watch(struct baton_lane *lane, const struct baton_storage *storage);

/* For the loop: how many slots are claimed beyond the head; `enough` or more if there are that many. Only a
 * smaller answer is fresh, because a look at the tail costs a poster a cache miss. */
uint32_t baton_lane_backlog(struct baton_lane *lane, const struct baton_storage *storage, uint32_t enough);

BATON_INLINE void baton_lane_unwatch(struct baton_lane *lane)
{
    baton_fetch_and(&lane->tail, ~(uint64_t)BATON_TAIL_WATCHED, BATON_RELAXED);
}

BATON_INLINE uint32_t baton_tail_index(uint64_t tail)
{
    return (uint32_t)(tail >> BATON_TAIL_INDEX_SHIFT);
}

BATON_INLINE struct baton_slot *baton_tail_slots(const struct baton_storage *storage, uint64_t tail)
{
    return baton_storage_memory(storage, (baton_block_id)(tail & BATON_TAIL_BLOCK));
}

BATON_INLINE uint64_t baton_lane_advance(struct baton_lane *lane, uint32_t count)
{
    /* Acquire, pairs with the release in install_block: the block is mapped and zeroed. */
    return baton_fetch_add(&lane->tail, (uint64_t)count << BATON_TAIL_INDEX_SHIFT, BATON_ACQUIRE);
}

/* True in the usual case, which needs no resolving: the slots are in the block and the loop is awake. */
BATON_INLINE bool baton_tail_is_plain(uint64_t tail, uint32_t count)
{
    return (tail & (BATON_TAIL_WATCHED | BATON_TAIL_CLOSED)) == 0 &&
           baton_tail_index(tail) <= BATON_LANE_SLOTS - count;
}

BATON_INLINE void baton_slot_prefetch_ahead(const struct baton_slot *slot, uintptr_t bytes)
{
    baton_prefetch_write((void *)((uintptr_t)slot + bytes));
}

BATON_INLINE baton_status baton_lane_claim(struct baton_lane *lane, struct baton_storage *storage,
                                           uint32_t least, uint32_t most, struct baton_lane_claim *claim)
{
    const uint64_t tail = baton_lane_advance(lane, most);
    if (BATON_UNLIKELY(!baton_tail_is_plain(tail, most))) {
        return baton_lane_resolve(lane, storage, tail, least, most, claim);
    }
    *claim = (struct baton_lane_claim){baton_tail_slots(storage, tail) + baton_tail_index(tail), most, false};
    return BATON_OK;
}

BATON_INLINE void baton_slot_publish(struct baton_slot *slot, uint64_t word)
{
    /* Release, pairs with the acquire in baton_slot_read: the slot and its record are filled in. */
    baton_store(&slot->word, word, BATON_RELEASE);
}

BATON_INLINE uint64_t baton_slot_read(const struct baton_slot *slot)
{
    /* Acquire, pairs with the release in baton_slot_publish. */
    return baton_load(&slot->word, BATON_ACQUIRE);
}

BATON_INLINE bool baton_slot_is_published(const struct baton_slot *slot)
{
    return baton_load(&slot->word, BATON_RELAXED) != 0;
}

#endif
