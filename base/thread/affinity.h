/* Affinity scheduling: a way to deal out a job's items so that a thread gets much the same ones each time
 * that the job runs, and finds their memory still in its own cache. Each thread has a range of items, which
 * it takes from the front. One whose range is empty steals from the back of another's. */
#pragma once

#include <stdatomic.h>

#include "base/prefetch.h"
#include "base/thread/thread.h"

typedef struct affinity {
    unsigned thread_count;
    struct {
        _Atomic uint64_t range; /* the first item, with the end in the upper half */
        uint8_t padding[CACHE_LINE - sizeof(uint64_t)];
    } threads[THREAD_MAX_COUNT];
} affinity;

/* Divides items 0 to item_count - 1 evenly. No thread may be taking items meanwhile. */
void affinity_deal(affinity *a, uint32_t item_count, unsigned thread_count);
/* Returns an item that no other call returns. There may be only as many calls as items. */
uint32_t affinity_take(affinity *a, unsigned thread);
