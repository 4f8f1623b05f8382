/* The size of a cache line, and software prefetching of a range of memory. */
#pragma once

#include "base/util.h"

enum {
    CACHE_LINE = 64
};

/* Prefetches each cache line of the range. A prefetch never faults, so the range need not be valid. */
static inline void prefetch(const void *memory, size_t size)
{
    uintptr_t start = (uintptr_t)memory;
    for (uintptr_t line = start & -(uintptr_t)CACHE_LINE; line < start + size; line += CACHE_LINE)
        __builtin_prefetch((const void *)line);
}
