/* A counting sort: first the size of each tile's run, then its contents. It moves stretches of consecutive
 * primitives that touch the same tiles, which in a mesh are long. */
#include "raster/geometry/bins.h"

#include "base/os/thread.h"

typedef uint16_t numbers __attribute__((vector_size(16)));

enum {
    NUMBERS = sizeof(numbers) / sizeof(uint16_t),
    SMALLEST_BLOCK = 128,
    LARGEST_BLOCK = 2048,
};

bool raster_bins_init(raster_bins *bins, arena *a, raster_grid grid)
{
    a->wants_huge_pages = true;
    *bins = (raster_bins){.grid = grid};
    bins->tiles = arena_array(a, raster_bin, grid.count);
    bins->touched = arena_alloc_raw(a, grid.count + 1, sizeof(uint32_t));
    return bins->tiles && bins->touched;
}

/* Writes where each starts, and then where the last ends. */
static uint32_t find_stretches(const raster_tile_range *ranges, uint32_t count, uint16_t *starts)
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

/* It has room to be written in whole vectors, which the next run then takes. */
static bool begin_run(raster_bins *bins, arena *a, raster_bin *bin, uint32_t chunk)
{
    size_t size =
        align_up(sizeof(raster_bin_entry) + bin->coming * sizeof(uint16_t), _Alignof(raster_bin_entry));
    size_t room = bin->room;
    if (room < size + sizeof(numbers)) {
        bin->block_size = CLAMP(2 * bin->block_size, SMALLEST_BLOCK, LARGEST_BLOCK);
        room = MAX(bin->block_size, size + sizeof(numbers));
        bin->free = arena_alloc_raw(a, 1, room);
        if (!bin->free)
            return false;
    }
    raster_bin_entry *run = (raster_bin_entry *)bin->free;
    *run = (raster_bin_entry){.chunk = chunk};
    *(bin->last ? &bin->last->next : &bin->first) = run;
    bin->last = run;
    bin->free += size;
    bin->room = (uint16_t)(room - size);
    bin->coming = 0;
    bins->bytes += size;
    return true;
}

static inline void append(raster_bin_entry *run, uint16_t first, uint32_t length)
{
    numbers next = first + (numbers){0, 1, 2, 3, 4, 5, 6, 7};
    uint16_t *to = &run->primitives[run->count];
    run->count += length;
    for (uint32_t i = 0; i < length; i += NUMBERS, next += (uint16_t)NUMBERS)
        memcpy(to + i, &next, sizeof next);
}

bool raster_bins_add(raster_bins *bins, arena *a, uint32_t chunk, const raster_tile_range *ranges,
                     uint32_t count, uint16_t *scratch)
{
    const raster_grid grid = bins->grid;
    raster_bin *tiles = bins->tiles;
    uint32_t *touched = bins->touched, touched_count = 0;
    const uint16_t *end = scratch + find_stretches(ranges, count, scratch);
    for (const uint16_t *start = scratch; start < end; start++) {
        raster_tile_range range = ranges[*start];
        foreach_tile (tile, range, grid) {
            uint32_t before = tiles[tile].coming;
            tiles[tile].coming = before + start[1] - start[0];
            touched[touched_count] = tile;
            touched_count += !before;
        }
    }
    for (uint32_t i = 0; i < touched_count; i++) {
        if (!begin_run(bins, a, &tiles[touched[i]], chunk))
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
        raster_bin_entry **earlier = a->chunk < b->chunk ? &a : &b;
        *link = *earlier;
        link = &(*earlier)->next;
        *earlier = *link;
    }
    *link = a ? a : b;
    return merged;
}

/* In pairs, so that a run costs the logarithm of the number of workers. */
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
