/* The device's heap: zeroed blocks of the host's memory. Any thread may use it.
 *
 * Linux gives a process about 65,000 mappings, and a program may hold more blocks than that. So only a block
 * that can fill a huge page is a mapping of its own. Those from 64 KiB up to that are slots in slabs, which
 * keeps the pages that are never touched free of cost. Smaller ones come from malloc. */
#pragma once

#include <pthread.h>
#include <sys/queue.h>

#include "base/error.h"

enum {
    DRIVER_MEMORY_ALIGNMENT = 64, /* of allocations, buffers and images: a cache line */
    DRIVER_SLOT_SIZES = 6,        /* the powers of two from 64 KiB to 2 MiB */
};

typedef struct driver_heap {
    uint64_t size;          /* the machine's memory, within the cgroup's limit */
    _Atomic uint64_t usage; /* the bytes of all blocks */

    pthread_mutex_t lock;                                   /* guards the rest, and the slabs */
    LIST_HEAD(, driver_slab) open_slabs[DRIVER_SLOT_SIZES]; /* those with a free slot */
    uint32_t slots_in_use[DRIVER_SLOT_SIZES];
    uint32_t mapping_count;
} driver_heap;

typedef struct driver_heap_block {
    uint8_t *address;
    size_t size;
    struct driver_slab *slab; /* NULL unless it is a slot */
} driver_heap_block;

void driver_heap_init(driver_heap *heap);

/* A `lazy` block is expected to stay untouched for the most part, so it is kept apart from huge pages. */
bool driver_heap_allocate(driver_heap *heap, size_t size, bool lazy, driver_heap_block *block,
                          tw_error *error);
void driver_heap_free(driver_heap *heap, const driver_heap_block *block);
/* The bytes of a block that take memory now. */
size_t driver_heap_commitment(const driver_heap_block *block);
