/* Sorting triangles into tiles. Each worker has bins of its own, and a tile merges them. */
#pragma once

#include "raster/draw/draw_state.h"

typedef struct raster_tile_range {
    uint8_t left, top, right, bottom;
} raster_tile_range;

_Static_assert(RASTER_MAX_IMAGE_SIZE / RASTER_TILE_SIZE <= UINT8_MAX + 1, "a range holds any tile");

/* A tile's runs lie one after another in a few blocks, so that short ones do not cost a cache miss each. */
typedef struct raster_bin {
    raster_bin_entry *first, *last;
    uint8_t *free;   /* in the latest block */
    uint32_t coming; /* primitives of the chunk at hand */
    uint16_t room, block_size;
} raster_bin;

typedef struct raster_bins {
    raster_grid grid;
    raster_bin *tiles;
    uint32_t *touched; /* the tiles with something coming */
    size_t bytes;      /* of the runs */
} raster_bins;

/* Empty bins, in memory from `a`. False if that runs out. The tiles read that memory in no order, so it is
 * given huge pages. */
bool raster_bins_init(raster_bins *bins, arena *a, raster_grid grid);

/* Adds a run to each tile that a chunk's primitives touch. `chunk` must grow from call to call. `scratch` has
 * room for count + 1. False if memory runs out. */
bool raster_bins_add(raster_bins *bins, arena *a, uint32_t chunk, const raster_tile_range *ranges,
                     uint32_t count, uint16_t *scratch);

/* A tile's runs from several workers' bins, earliest first. It relinks them, so it may be called once. */
raster_bin_entry *raster_bins_merge(const raster_bins *const *bins, unsigned count, uint32_t tile);
