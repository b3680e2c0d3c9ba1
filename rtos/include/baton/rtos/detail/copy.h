/* Copies that are made with interrupts masked, and so must be quick. */
#ifndef BATON_RTOS_DETAIL_COPY_H
#define BATON_RTOS_DETAIL_COPY_H

#include <baton/detail/fifo_locked.h>
#include <baton/rtos/config.h>

BATON_BEGIN_C

/* The program's one instance each of baton_copy_any and baton_copy_ragged. */
void baton_rt_copy(void *to, const void *from, size_t bytes);
void baton_rt_copy_ragged(void *to, const void *from, size_t bytes);

/* The least code that copies by words where it can. `bytes` is not 0. */
void baton_rt_copy_compactly(void *to, const void *from, size_t bytes);

/* For an item of at most BATON_MASKED_COPY_MAX_BYTES. `word_aligned` promises that of both ends. */
BATON_INLINE void baton_rt_copy_item(void *to, const void *from, size_t bytes, bool word_aligned)
{
    if (__builtin_constant_p(bytes) && __builtin_constant_p(word_aligned) && word_aligned) {
        baton_copy_aligned(to, from, bytes);
    } else if (!BATON_KERNEL_INLINE) {
        baton_rt_copy(to, from, bytes);
    } else if (__builtin_constant_p(bytes) ? !baton_copy_in_place(to, from, bytes)
                                           : !baton_copy_few_words(to, from, bytes)) {
        baton_rt_copy_ragged(to, from, bytes);
    }
}

BATON_END_C

#endif
