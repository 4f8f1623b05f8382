/* One triangle in one tile: which pixels it covers, and its planes. */
#pragma once

#include "raster/draw/draw_state.h"

enum {
    /* Scanning may write this many quads, though it keeps no more than a tile has. */
    RASTER_SCAN_ROOM = RASTER_TILE_QUADS + 4
};

/* Where scanning happens: the tile's first pixel, and the pixels of it that the job may touch. */
typedef struct raster_tile_scissor {
    int32_t x, y;
    raster_box bounds; /* on screen */
} raster_tile_scissor;

/* Writes the covered quads, each naming `triangle_index`, and returns how many. Of a large triangle, it may
 * put whole blocks in `blocks`, which starts empty, and leave out their quads. If there is anything, it also
 * sets up `triangle`. */
uint32_t raster_scan(const raster_chunk *chunk, raster_primitive primitive, const raster_tile_scissor *window,
                     raster_triangle *triangle, uint32_t triangle_index, raster_quad *quads,
                     raster_blocks *blocks);
