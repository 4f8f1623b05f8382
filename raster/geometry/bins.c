/* A counting sort: first count each tile's primitives, then allocate its entry, then fill it. Neighbouring
 * triangles of a mesh mostly touch the same tiles, so each step handles a whole run of such triangles at
 * once. */
#include "raster/geometry/bins.h"

#include "base/thread/thread.h"

typedef uint16_t index_vector __attribute__((vector_size(16)));

enum {
    VECTOR_LENGTH = sizeof(index_vector) / sizeof(uint16_t),
    SMALLEST_SEGMENT = 128,
    LARGEST_SEGMENT = 2048,
};

bool raster_bins_init(raster_bins *bins, arena *a, raster_tile_grid grid)
{
    a->wants_huge_pages = true;
    *bins = (raster_bins){.grid = grid};
    bins->tiles = arena_array(a, raster_bin, grid.count);
    bins->touched = arena_alloc_raw(a, grid.count + 1, sizeof(uint32_t));
    bins->occupied = arena_array(a, uint64_t, grid.count / 64 + 1);
    return bins->tiles && bins->touched && bins->occupied;
}

/* Finds the runs of primitives with equal ranges, and returns how many there are. Writes where each run
 * starts, and then where the last one ends. */
static uint32_t find_runs(const raster_tile_range *ranges, uint32_t count, uint16_t *starts)
{
    size_t found = 1;
    starts[0] = 0;
    for (size_t i = 1; i < count; i++) {
        starts[found] = (uint16_t)i;
        found += memcmp(&ranges[i], &ranges[i - 1], sizeof *ranges) != 0;
    }
    starts[found] = (uint16_t)count;
    return (uint32_t)found;
}

#define foreach_tile(tile, range, grid)                                                          \
    for (uint32_t row_ = (range).top; row_ <= (range).bottom; row_++)                            \
        for (uint32_t(tile) = (row_ - (grid).top) * (grid).columns + (range).left - (grid).left, \
            last_ = (tile) + (range).right - (range).left;                                       \
             (tile) <= last_; (tile)++)

/* Over-allocate 16 bytes: append() stores 8 indices at a time and may overrun. The next entry reuses the
 * slack. */
static bool begin_entry(raster_bins *bins, arena *a, raster_bin *bin, const raster_chunk *chunk,
                        uint32_t number)
{
    size_t size =
        align_up(sizeof(raster_bin_entry) + bin->pending * sizeof(uint16_t), _Alignof(raster_bin_entry));
    size_t room = bin->room;
    if (room < size + sizeof(index_vector)) {
        bin->segment_size = CLAMP(2 * bin->segment_size, SMALLEST_SEGMENT, LARGEST_SEGMENT);
        room = MAX(bin->segment_size, size + sizeof(index_vector));
        bin->free = arena_alloc_raw(a, 1, room);
        if (!bin->free)
            return false;
    }
    raster_bin_entry *entry = (raster_bin_entry *)bin->free;
    *entry = (raster_bin_entry){.chunk = chunk, .number = number};
    *(bin->last ? &bin->last->next : &bin->first) = entry;
    bin->last = entry;
    bin->free += size;
    bin->room = (uint16_t)(room - size);
    bin->pending = 0;
    bins->bytes += size;
    return true;
}

static inline void append(raster_bin_entry *entry, uint16_t first, uint32_t length)
{
    index_vector next = first + (index_vector){0, 1, 2, 3, 4, 5, 6, 7};
    uint16_t *to = &entry->primitives[entry->count];
    entry->count += length;
    for (uint32_t i = 0; i < length; i += VECTOR_LENGTH, next += (uint16_t)VECTOR_LENGTH)
        memcpy(to + i, &next, sizeof next);
}

bool raster_bins_add(raster_bins *bins, arena *a, const raster_chunk *chunk, uint32_t number,
                     const raster_tile_range *ranges, uint32_t count, uint16_t *scratch)
{
    const raster_tile_grid grid = bins->grid;
    raster_bin *tiles = bins->tiles;
    uint32_t *touched = bins->touched, touched_count = 0;
    const uint16_t *end = scratch + find_runs(ranges, count, scratch);
    for (const uint16_t *start = scratch; start < end; start++) {
        raster_tile_range range = ranges[*start];
        foreach_tile (tile, range, grid) {
            uint32_t before = tiles[tile].pending;
            tiles[tile].pending = before + start[1] - start[0];
            touched[touched_count] = tile;
            touched_count += !before;
        }
    }
    for (uint32_t i = 0; i < touched_count; i++) {
        bins->occupied[touched[i] / 64] |= (uint64_t)1 << touched[i] % 64;
        if (!begin_entry(bins, a, &tiles[touched[i]], chunk, number))
            return false;
    }
    for (const uint16_t *start = scratch; start < end; start++) {
        raster_tile_range range = ranges[*start];
        uint16_t first = start[0], length = start[1] - first;
        foreach_tile (tile, range, grid)
            append(tiles[tile].last, first, length);
    }
    return true;
}

static raster_bin_entry *merge(raster_bin_entry *a, raster_bin_entry *b)
{
    raster_bin_entry *merged, **link = &merged;
    while (a && b) {
        raster_bin_entry **earlier = a->number < b->number ? &a : &b;
        *link = *earlier;
        link = &(*earlier)->next;
        *earlier = *link;
    }
    *link = a ? a : b;
    return merged;
}

/* The lists are merged in pairs, as in a merge sort, so the cost of an entry grows only with the logarithm
 * of the number of workers. */
raster_bin_entry *raster_bins_merge(const raster_bins *const *bins, unsigned count, uint32_t tile)
{
    raster_bin_entry *lists[THREAD_MAX_COUNT];
    unsigned left = 0;
    for (unsigned i = 0; i < count; i++) {
        lists[left] = bins[i]->tiles[tile].first;
        left += lists[left] != NULL;
    }
    for (; left > 1; left -= left / 2) {
        for (unsigned i = 0; i < left / 2; i++)
            lists[i] = merge(lists[i], lists[left - 1 - i]);
    }
    return left ? lists[0] : NULL;
}

uint32_t raster_bins_list_occupied(const raster_bins *const *bins, unsigned count, uint32_t *tiles)
{
    uint32_t found = 0;
    for (uint32_t first = 0; count && first < bins[0]->grid.count; first += 64) {
        uint64_t occupied = 0;
        for (unsigned i = 0; i < count; i++)
            occupied |= bins[i]->occupied[first / 64];
        for (; occupied; occupied &= occupied - 1)
            tiles[found++] = first + (uint32_t)__builtin_ctzll(occupied);
    }
    return found;
}
