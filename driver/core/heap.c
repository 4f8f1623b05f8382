/* A slab allocator with power-of-two size classes for medium blocks, beside mmap for large blocks and malloc
 * for small ones. A slab keeps its free slots in a 64-bit mask. The pages of a freed slot go back to the
 * system, which also zeroes them for the next use, and a slab is unmapped as soon as it is empty. */
#include "driver/core/heap.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/os/cgroup.h"
#include "base/pages.h"

_Static_assert(DRIVER_SMALLEST_SLOT << (DRIVER_SLOT_SIZES - 1) == PAGES_HUGE_SIZE,
               "the largest slot is a huge page");

enum {
    MAX_SLOTS = 64, /* in a slab */
    /* Well below Linux's limit, because madvise for huge pages can split a mapping in two, and the
     * application and the JIT need mappings too. */
    MAX_MAPPINGS = 20000,
};

/* One mapping, cut into slots of one size. */
typedef struct driver_slab {
    LIST_ENTRY(driver_slab) link;
    uint8_t *start;
    unsigned size_class, slot_count;
    uint64_t free_slots; /* a bit for each */
} driver_slab;

void driver_heap_init(driver_heap *heap)
{
    uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    uint64_t allowed = cgroup_memory_limit("");
    *heap = (driver_heap){.size = MIN(installed, allowed), .lock = PTHREAD_MUTEX_INITIALIZER};
}

static uint8_t *add_mapping(driver_heap *heap, size_t size)
{
    uint8_t *address = heap->mapping_count < MAX_MAPPINGS ? pages_map(size) : NULL;
    heap->mapping_count += address != NULL;
    return address;
}

static void remove_mapping(driver_heap *heap, uint8_t *address, size_t size)
{
    pages_unmap(address, size);
    heap->mapping_count--;
}

static size_t slot_size(unsigned size_class)
{
    return (size_t)DRIVER_SMALLEST_SLOT << size_class;
}

/* A new slab has a quarter as many slots as its size class has in use, so that a few blocks take little
 * address space and many blocks take few mappings. */
static driver_slab *add_slab(driver_heap *heap, unsigned size_class)
{
    unsigned slot_count = CLAMP(heap->slots_in_use[size_class] / 4, 1, MAX_SLOTS);
    size_t size = slot_count * slot_size(size_class);
    driver_slab *slab = malloc(sizeof *slab);
    uint8_t *start = slab ? add_mapping(heap, size) : NULL;
    if (!start) {
        free(slab);
        return NULL;
    }
    *slab = (driver_slab){.start = start,
                          .size_class = size_class,
                          .slot_count = slot_count,
                          .free_slots = bit_mask(slot_count)};
    LIST_INSERT_HEAD(&heap->open_slabs[size_class], slab, link);
    return slab;
}

static uint8_t *take_slot(driver_heap *heap, driver_heap_block *block)
{
    unsigned size_class = 0;
    while (slot_size(size_class) < block->size)
        size_class++;
    driver_slab *slab = LIST_FIRST(&heap->open_slabs[size_class]) ?: add_slab(heap, size_class);
    if (!slab)
        return NULL;
    unsigned slot = __builtin_ctzll(slab->free_slots);
    slab->free_slots &= slab->free_slots - 1;
    if (!slab->free_slots)
        LIST_REMOVE(slab, link);
    heap->slots_in_use[size_class]++;
    block->slab = slab;
    return slab->start + slot * slot_size(size_class);
}

static void return_slot(driver_heap *heap, driver_slab *slab, uint8_t *address)
{
    size_t size = slot_size(slab->size_class);
    if (!slab->free_slots)
        LIST_INSERT_HEAD(&heap->open_slabs[slab->size_class], slab, link);
    slab->free_slots |= (uint64_t)1 << (size_t)(address - slab->start) / size;
    heap->slots_in_use[slab->size_class]--;
    if (slab->free_slots != bit_mask(slab->slot_count)) {
        pages_discard(address, size);
        return;
    }
    LIST_REMOVE(slab, link);
    remove_mapping(heap, slab->start, slab->slot_count * size);
    free(slab);
}

static uint8_t *allocate_small(size_t size)
{
    void *address;
    return posix_memalign(&address, DRIVER_MEMORY_ALIGNMENT, size) == 0 ? memset(address, 0, size) : NULL;
}

bool driver_heap_allocate(driver_heap *heap, size_t size, bool lazy, driver_heap_block *block,
                          tw_error *error)
{
    if (size > heap->size)
        return error_set(error, "the heap is smaller than that");
    *block = (driver_heap_block){.size = size};
    pthread_mutex_lock(&heap->lock);
    block->address = size < DRIVER_SMALLEST_SLOT       ? allocate_small(size)
                     : size < PAGES_HUGE_SIZE && !lazy ? take_slot(heap, block)
                                                       : add_mapping(heap, size);
    bool has_mappings_left = heap->mapping_count < MAX_MAPPINGS;
    pthread_mutex_unlock(&heap->lock);
    if (!block->address)
        return has_mappings_left ? error_set(error, "the process is out of memory")
                                 : error_set(error, "the heap has its limit of %d mappings", MAX_MAPPINGS);
    if (lazy && size >= DRIVER_SMALLEST_SLOT)
        pages_avoid_huge(block->address, size);
    heap->usage += size;
    return true;
}

void driver_heap_free(driver_heap *heap, const driver_heap_block *block)
{
    heap->usage -= block->size;
    pthread_mutex_lock(&heap->lock);
    if (block->size < DRIVER_SMALLEST_SLOT)
        free(block->address);
    else if (block->slab)
        return_slot(heap, block->slab, block->address);
    else
        remove_mapping(heap, block->address, block->size);
    pthread_mutex_unlock(&heap->lock);
}

size_t driver_heap_commitment(const driver_heap_block *block)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), missing = 0;
    unsigned char is_present[4096];
    for (size_t at = 0; block->size >= DRIVER_SMALLEST_SLOT && at < block->size;
         at += sizeof is_present * page) {
        size_t size = MIN(block->size - at, sizeof is_present * page);
        if (mincore(block->address + at, size, is_present) != 0)
            break;
        for (size_t i = 0; i * page < size; i++)
            missing += is_present[i] & 1 ? 0 : MIN(page, size - i * page);
    }
    return block->size - missing;
}
