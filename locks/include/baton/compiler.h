/* What C11 and C++17 spell differently, and the few hints that baton gives a compiler. */
#ifndef BATON_COMPILER_H
#define BATON_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define BATON_BEGIN_C extern "C" {
#define BATON_END_C }
#define BATON_STATIC_ASSERT(condition, message) static_assert(condition, message)
#define BATON_ALIGNAS(bytes) alignas(bytes)
#define BATON_ALIGNOF(type) alignof(type)
#define BATON_NORETURN [[noreturn]]
/* The built-in needs no <type_traits>, which a firmware tool chain may lack. */
#define BATON_ASSERT_COPYABLE(type)              \
    static_assert(__is_trivially_copyable(type), \
                  "baton copies items as bytes: the type must be trivially copyable")
#else
#define BATON_BEGIN_C
#define BATON_END_C
#define BATON_STATIC_ASSERT(condition, message) _Static_assert(condition, message)
#define BATON_ALIGNAS(bytes) _Alignas(bytes)
#define BATON_ALIGNOF(type) _Alignof(type)
#define BATON_NORETURN _Noreturn
#define BATON_ASSERT_COPYABLE(type) _Static_assert(sizeof(type) > 0, "the item type must be complete")
#endif

/* What malloc would give. Much firmware is built as C99, which lacks the name. */
#if !defined(__cplusplus) && __STDC_VERSION__ < 201112L && (defined(__arm__) || defined(__riscv))
#define BATON_MAX_ALIGNMENT __alignof__(long double)
#else
#define BATON_MAX_ALIGNMENT BATON_ALIGNOF(max_align_t)
#endif

/* Forced, so that a constant size or capacity reaches the algorithm at -Os too. Not at -O0, where it only
 * adds bulk. */
#ifdef __OPTIMIZE__
#define BATON_INLINE static inline __attribute__((always_inline, unused))
#else
#define BATON_INLINE static inline __attribute__((unused))
#endif
#define BATON_NOINLINE __attribute__((noinline))
#define BATON_COLD __attribute__((cold))
#define BATON_UNUSED __attribute__((unused))
#define BATON_MUST_CHECK __attribute__((warn_unused_result))
#define BATON_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define BATON_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* The struct that holds `member`, given a pointer to that member. */
#define BATON_CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

#endif
