/* Copies are chosen by what the compiler knows of the size and of the object. Each must move exactly its
 * bytes. */
#include <baton/record_stream.h>
#include <baton/ring.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 300, UNTOUCHED = 0xEE };

static void fill(unsigned char *sent, unsigned char *got, size_t object_bytes)
{
    static unsigned char next;
    for (size_t i = 0; i < object_bytes; i++) {
        sent[i] = next++ % UNTOUCHED;
        got[i] = UNTOUCHED;
    }
}

static void check(bool moved, const unsigned char *sent, const unsigned char *got, size_t object_bytes,
                  size_t bytes, int line)
{
    for (size_t i = 0; i < object_bytes; i++) {
        if (!moved || got[i] != (i < bytes ? sent[i] : (unsigned char)UNTOUCHED)) {
            (void)fprintf(stderr, "line %d: byte %zu is wrong, of %zu in an object of %zu\n", line, i, bytes,
                          object_bytes);
            abort();
        }
    }
}

#define CHECK(object_bytes, bytes, calls)                       \
    do {                                                        \
        unsigned char sent[object_bytes];                       \
        unsigned char got[object_bytes];                        \
        fill(sent, got, object_bytes);                          \
        check(calls, sent, got, object_bytes, bytes, __LINE__); \
    } while (0)

BATON_STREAM_DEFINE(stream, MOST + 1)
BATON_STREAM_DEFINE(tiny, 8)
BATON_RECORD_STREAM_DEFINE(records, 512, MOST)

static struct stream bytes_queue;
static struct tiny tiny_queue;
static struct records record_queue;

static BATON_NOINLINE struct baton_ring ring_of(size_t item_size)
{
    static unsigned char memory[16384];
    struct baton_ring ring;
    if (baton_ring_init(&ring, BATON_RING_SPSC, memory, sizeof memory, item_size, 2) != BATON_OK) {
        abort();
    }
    return ring;
}

/* A typed ring; then every size up to the object's, known only at run time. */
#define DEFINE_CHECKS(size)                                                                                  \
    BATON_MPSC_DEFINE(typed_##size, unsigned char[size], 2)                                                  \
    static void check_##size(void)                                                                           \
    {                                                                                                        \
        static struct typed_##size typed;                                                                    \
        CHECK(size, size,                                                                                    \
              typed_##size##_try_push(&typed, (typed_##size##_item *)(void *)sent) &&                        \
                  typed_##size##_try_pop(&typed, &got));                                                     \
        for (size_t n = 1; n <= (size); n++) {                                                               \
            const struct baton_ring ring = ring_of(n);                                                       \
            size_t length;                                                                                   \
            CHECK(size, n, baton_ring_try_push(&ring, sent) && baton_ring_try_pop(&ring, got));              \
            CHECK(size, n,                                                                                   \
                  stream_try_write(&bytes_queue, sent, n) &&                                                 \
                      stream_try_read(&bytes_queue, got, sizeof got) == n);                                  \
            CHECK(size, n,                                                                                   \
                  records_try_write(&record_queue, sent, n) == BATON_OK &&                                   \
                      records_try_read(&record_queue, got, sizeof got, &length) == BATON_OK && length == n); \
        }                                                                                                    \
    }

DEFINE_CHECKS(1)
DEFINE_CHECKS(12)
DEFINE_CHECKS(16)
DEFINE_CHECKS(22)
DEFINE_CHECKS(40)
DEFINE_CHECKS(100)
DEFINE_CHECKS(256)
DEFINE_CHECKS(260)

/* Its padding is never written, and must neither draw a warning nor spoil the fields that share its words. */
struct holes {
    uint8_t a;
    uint16_t b;
    uint8_t c;
    double d;
    bool e;
};

BATON_SPSC_DEFINE(padded, struct holes, 2)

static void check_padding(void)
{
    static struct padded ring;
    for (uint16_t n = 0; n < 1000; n++) {
        struct holes sent;
        sent.a = (uint8_t)n;
        sent.b = n;
        sent.c = 7;
        sent.d = n;
        sent.e = n % 2 != 0;
        struct holes got;
        if (!padded_try_push(&ring, &sent) || !padded_try_pop(&ring, &got) || got.a != (uint8_t)n ||
            got.b != n || got.c != 7 || (uint16_t)got.d != n || got.e != (n % 2 != 0)) {
            abort();
        }
    }
}

/* Nor must the part of a union that its sender has no use for. */
struct tagged {
    int kind;
    union {
        int number;
        char text[44];
    } as;
};

BATON_MPSC_DEFINE(variants, struct tagged, 2)

static BATON_NOINLINE bool push_number(struct variants *ring, int number)
{
    struct tagged sent;
    sent.kind = 1;
    sent.as.number = number;
    return variants_try_push(ring, &sent);
}

static void check_union(void)
{
    static struct variants ring;
    for (int n = 0; n < 1000; n++) {
        struct tagged got;
        if (!push_number(&ring, n) || !variants_try_pop(&ring, &got) || got.kind != 1 || got.as.number != n) {
            abort();
        }
    }
}

int main(void)
{
    check_padding();
    check_union();
    check_1();
    check_12();
    check_16();
    check_22();
    check_40();
    check_100();
    check_256();
    check_260();
    /* An object that is larger than the whole stream must draw no warning. */
    for (size_t n = 1; n <= 8; n++) {
        CHECK(64, n,
              tiny_try_write_some(&tiny_queue, sent, n) == n &&
                  tiny_try_read(&tiny_queue, got, sizeof got) == n);
    }
    return 0;
}
