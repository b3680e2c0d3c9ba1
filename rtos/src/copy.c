#include <baton/rtos/detail/copy.h>

void baton_rt_copy(void *to, const void *from, size_t bytes)
{
    baton_copy_any(to, from, bytes);
}

void baton_rt_copy_ragged(void *to, const void *from, size_t bytes)
{
    baton_copy_ragged(to, from, bytes);
}

void baton_rt_copy_compactly(void *to, const void *from, size_t bytes)
{
    unsigned char *const target = to;
    const unsigned char *const source = from;
    if (baton_are_whole_words(to, from, bytes)) {
        do {
            bytes -= 4;
            baton_copy_aligned(target + bytes, source + bytes, 4);
        } while (bytes != 0);
        return;
    }
    do {
        bytes--;
        /* Or the compiler would spend more code on stepping both pointers. */
        __asm__("" : "+r"(bytes));
        target[bytes] = source[bytes];
    } while (bytes != 0);
}
