/* The device's memory heap, which hands out zeroed blocks of host memory. Any thread may use it.
 *
 * Memory from mmap costs nothing until it is touched, but Linux allows a process only about 65,000 mappings,
 * and a program may hold more blocks than that. So a block's size decides where it comes from. A block that
 * can fill a huge page gets a mapping of its own. A block from 64 KiB up to that size is a slot in a slab,
 * which is a mapping shared by blocks of similar size. A smaller block comes from malloc. */
#pragma once

#include <pthread.h>
#include <sys/queue.h>

#include "base/error.h"

enum {
    DRIVER_MEMORY_ALIGNMENT = 64, /* of allocations, buffers and images: a cache line */
    DRIVER_SMALLEST_SLOT = 64 << 10,
    DRIVER_SLOT_SIZES = 6, /* the powers of two from 64 KiB to 2 MiB */
};

typedef struct driver_heap {
    uint64_t size;          /* the machine's memory, within the cgroup's limit */
    _Atomic uint64_t usage; /* the bytes of all blocks */

    pthread_mutex_t lock;                                   /* guards the rest, and the slabs */
    LIST_HEAD(, driver_slab) open_slabs[DRIVER_SLOT_SIZES]; /* slabs with a free slot, by size class */
    uint32_t slots_in_use[DRIVER_SLOT_SIZES];
    uint32_t mapping_count;
} driver_heap;

typedef struct driver_heap_block {
    uint8_t *address;
    size_t size;
    struct driver_slab *slab; /* NULL unless it is a slot */
} driver_heap_block;

void driver_heap_init(driver_heap *heap);

/* A `lazy` block is expected to stay mostly untouched, so it avoids huge pages, of which one touch would
 * commit 2 MiB. Returns false, with the reason, if there is no memory. */
bool driver_heap_allocate(driver_heap *heap, size_t size, bool lazy, driver_heap_block *block,
                          tw_error *error);
void driver_heap_free(driver_heap *heap, const driver_heap_block *block);
/* Returns how many of a block's bytes are resident in physical memory. */
size_t driver_heap_commitment(const driver_heap_block *block);
