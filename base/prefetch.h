/* The size of a cache line, and software prefetching of a range of memory. */
#pragma once

#include "base/util.h"

enum {
    CACHE_LINE = 64
};

/* A store needs its line taken from any other core's cache, where a load only needs it shared. Compilers emit
 * x86's instruction for that only under a flag, though the 64-bit CPUs that lack it just ignore it. */
static inline void prefetch_line(const void *line, bool for_writing)
{
    if (!for_writing)
        __builtin_prefetch(line);
    else
#if defined(__x86_64__)
        __asm__ volatile("prefetchw (%0)" : : "r"(line));
#else
        __builtin_prefetch(line, 1);
#endif
}

/* Prefetches each cache line of the range. A prefetch never faults, so the range need not be valid. */
static inline void prefetch_range(const void *memory, size_t size, bool for_writing)
{
    uintptr_t start = (uintptr_t)memory;
    for (uintptr_t line = start & -(uintptr_t)CACHE_LINE; line < start + size; line += CACHE_LINE)
        prefetch_line((const void *)line, for_writing);
}

static inline void prefetch(const void *memory, size_t size)
{
    prefetch_range(memory, size, /*for_writing=*/false);
}
