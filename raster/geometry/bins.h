/* Bins: for each tile, the list of triangles that may touch it. Each worker has bins of its own, so
 * binning takes no lock, and a tile merges them when it is rendered. */
#pragma once

#include "raster/geometry/chunk.h"

/* The tiles of a render pass. They are aligned to the image, not to the render area. */
typedef struct raster_tile_grid {
    uint32_t left, top, columns, count;
} raster_tile_grid;

/* The primitives of one chunk that may touch one tile. */
typedef struct raster_bin_entry {
    struct raster_bin_entry *next; /* a later chunk's entry in the same tile */
    const raster_chunk *chunk;     /* a chunk of the batch, or a part of one */
    uint32_t number;               /* the index of that chunk in the batch */
    uint32_t count;
    uint16_t primitives[]; /* indices in the chunk's */
} raster_bin_entry;

/* A rectangle of tiles, with all four sides included. */
typedef struct raster_tile_range {
    uint8_t left, top, right, bottom;
} raster_tile_range;

_Static_assert(RASTER_MAX_IMAGE_SIZE / RASTER_TILE_SIZE <= UINT8_MAX + 1, "a range holds any tile");

/* A tile's entries are packed into a few segments of memory, so that short entries do not cost a cache
 * miss each. */
typedef struct raster_bin {
    raster_bin_entry *first, *last;
    uint8_t *free;    /* in the latest segment, which has `room` bytes left */
    uint32_t pending; /* primitives that the current chunk will add */
    uint16_t room, segment_size;
} raster_bin;

typedef struct raster_bins {
    raster_tile_grid grid;
    raster_bin *tiles;
    uint64_t *occupied; /* a bit for each tile that has an entry */
    uint32_t *touched;  /* the tiles that have primitives pending */
    size_t bytes;       /* of the entries */
} raster_bins;

/* Makes empty bins, in memory from `a`. False if that runs out. The tiles read that memory in random
 * order, so the arena is told to use huge pages. */
bool raster_bins_init(raster_bins *bins, arena *a, raster_tile_grid grid);

/* Adds an entry to each tile that a chunk's primitives touch. `ranges` has the tiles of each primitive.
 * `number` must not fall from call to call. `scratch` has room for count + 1. False if memory runs out. */
bool raster_bins_add(raster_bins *bins, arena *a, const raster_chunk *chunk, uint32_t number,
                     const raster_tile_range *ranges, uint32_t count, uint16_t *scratch);

/* Merges a tile's entries from several workers' bins into one list, in chunk order. It relinks the
 * entries, so call it only once for a tile. */
raster_bin_entry *raster_bins_merge(const raster_bins *const *bins, unsigned count, uint32_t tile);
/* Lists the tiles that have an entry in any of the bins, in order, and returns how many there are. */
uint32_t raster_bins_list_occupied(const raster_bins *const *bins, unsigned count, uint32_t *tiles);
