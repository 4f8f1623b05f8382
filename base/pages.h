/* Memory that is mapped straight from the kernel, with control over transparent huge pages. We avoid
 * aligned_alloc for this because the application's allocator may refuse a 2 MiB alignment, or trap on it,
 * as Chromium's does. */
#pragma once

#include "base/util.h"

enum {
    PAGES_HUGE_SIZE = 2 << 20
};

/* Zeroed pages, which cost nothing until they are touched. A mapping of at least PAGES_HUGE_SIZE is
 * aligned to that size. NULL if there is no room. */
void *pages_map(size_t size);
void pages_unmap(void *address, size_t size);
/* Gives the system its memory back. The pages stay mapped, and are zeros again. */
void pages_discard(void *address, size_t size);

/* Asks for huge pages wherever the range covers a whole one. */
void pages_prefer_huge(void *address, size_t size);
/* For a range that is touched only in part: a huge page would commit the rest too. */
void pages_avoid_huge(void *address, size_t size);
