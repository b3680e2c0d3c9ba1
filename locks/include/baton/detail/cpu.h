/* Facts about the processor, and the instructions that C has no word for. */
#ifndef BATON_DETAIL_CPU_H
#define BATON_DETAIL_CPU_H

#include <baton/compiler.h>

#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define BATON_CPU_CORTEX_M 1
#else
#define BATON_CPU_CORTEX_M 0
#endif

#if defined(__riscv) && __riscv_xlen == 32 && !defined(__unix__)
#define BATON_CPU_BARE_RV32 1
#else
#define BATON_CPU_BARE_RV32 0
#endif

/* Whether the core has a compare-and-swap of its own. Cortex-M0 and RV32IMC have none. */
#if defined(__GCC_HAVE_SYNC_COMPARE_AND_SWAP_4) || __GCC_ATOMIC_INT_LOCK_FREE == 2
#define BATON_HAS_CAS 1
#else
#define BATON_HAS_CAS 0
#endif

/* The distance that keeps two writers off each other's line. A microcontroller has no such lines to pad for.
 */
#if !defined(BATON_CACHE_LINE) && (BATON_CPU_CORTEX_M || BATON_CPU_BARE_RV32 || defined(BATON_SINGLE_CORE))
#define BATON_CACHE_LINE 4
#elif !defined(BATON_CACHE_LINE)
#define BATON_CACHE_LINE 64
#endif

/* Goes before a member or a variable. Unlike alignas, the attribute never lowers an alignment. */
#define BATON_CACHE_ALIGNED __attribute__((aligned(BATON_CACHE_LINE)))

BATON_INLINE void baton_cpu_pause(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    /* Most AArch64 cores treat yield as a no-op; isb stalls for about as long as x86's pause. */
    __asm__ volatile("isb" ::: "memory");
#elif defined(__arm__) && __ARM_ARCH >= 7
    __asm__ volatile("yield" ::: "memory");
#else
    __asm__ volatile("" ::: "memory");
#endif
}

/* Goes after a run of pauses, so that a mispredicted exit does not start the next loads early. It orders no
 * memory. */
BATON_INLINE void baton_cpu_stop_speculating(void)
{
    /* AArch64's pause does this already. */
#if defined(__x86_64__)
    __asm__ volatile("lfence");
#endif
}

/* Asks for a line in a state that can be written. Any address will do: a prefetch never faults. */
BATON_INLINE void baton_prefetch_write(const void *address)
{
#if defined(__x86_64__)
    /* Without -mprfchw the built-in prefetches for reading, which takes the line in the wrong state. */
    __asm__ volatile("prefetchw (%0)" : : "r"(address));
#elif BATON_CPU_CORTEX_M || BATON_CPU_BARE_RV32
    (void)address;
#else
    __builtin_prefetch(address, 1);
#endif
}

#endif
