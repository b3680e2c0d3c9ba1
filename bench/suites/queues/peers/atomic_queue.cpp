// atomic_queue's fixed-size queues, through their try_ calls and their spinning ones.
#include "suites/queues/adapter.h"

#include <atomic_queue/atomic_queue.h>

#include <new>

namespace
{

enum { SPSC_TRY, SPSC_SPIN, MPMC_TRY, MPMC_SPIN };

// A one-word message can use the faster kind of queue, which reserves the value 0.
#if RACE_BYTES == 8 || RACE_BYTES == 4 || RACE_BYTES == 1
#define GUARANTEES "bounded, one value reserved"
template <bool spsc>
using queue = atomic_queue::AtomicQueue<race_word, RACE_CAPACITY, 0, !spsc, !spsc, false, spsc>;
#define PAYLOAD(message) ((message)->words[0])
#else
#define GUARANTEES "bounded"
template <bool spsc>
using queue = atomic_queue::AtomicQueue2<race_message, RACE_CAPACITY, !spsc, !spsc, false, spsc>;
#define PAYLOAD(message) (*(message))
#endif

} // namespace

// Its slots do not record their lap, so a thread that is a lap ahead of a stalled one can take its turn.
static const race_contender race_contenders[] = {
    {"atomic_queue", BENCH_PEER, RACE_SPSC, RACE_POLLS, "FIFO, " GUARANTEES},
    {"atomic_queue-spinning", BENCH_PEER, RACE_SPSC, RACE_SPINS, "FIFO, " GUARANTEES},
    {"atomic_queue", BENCH_PEER, RACE_MPMC, RACE_POLLS, RACE_UNORDERED ", " GUARANTEES},
    {"atomic_queue-spinning", BENCH_PEER, RACE_MPMC, RACE_SPINS, RACE_UNORDERED ", " GUARANTEES},
};

static void *race_create(bench_sample *sample, const race_work *, unsigned variant)
{
    if (variant < MPMC_TRY) {
        return new (bench_alloc(sample, sizeof(queue<true>))) queue<true>;
    }
    return new (bench_alloc(sample, sizeof(queue<false>))) queue<false>;
}

template <typename Queue> RACE_INLINE bool push(Queue *q, bool spins, const race_message *message)
{
    return spins ? (q->push(PAYLOAD(message)), true) : q->try_push(PAYLOAD(message));
}

template <typename Queue> RACE_INLINE bool pop(Queue *q, bool spins, race_message *message)
{
    return spins ? (PAYLOAD(message) = q->pop(), true) : q->try_pop(PAYLOAD(message));
}

RACE_INLINE bool race_push(race_port port, const race_message *message)
{
    return port.variant < MPMC_TRY
               ? push(static_cast<queue<true> *>(port.queue), port.variant == SPSC_SPIN, message)
               : push(static_cast<queue<false> *>(port.queue), port.variant == MPMC_SPIN, message);
}

RACE_INLINE bool race_pop(race_port port, race_message *message)
{
    return port.variant < MPMC_TRY
               ? pop(static_cast<queue<true> *>(port.queue), port.variant == SPSC_SPIN, message)
               : pop(static_cast<queue<false> *>(port.queue), port.variant == MPMC_SPIN, message);
}

#include "suites/queues/race_template.h"
