/* Scan conversion and triangle set-up: which samples of a tile a triangle covers, and the planes that
 * interpolate its depth and barycentrics. There are two implementations with the same results: one for any
 * triangle, and a faster one for groups of small triangles. */
#pragma once

#include "raster/geometry/chunk.h"
#include "raster/simd/lanes.h"

enum {
    RASTER_SMALL_GROUP = 4 * RASTER_MAX_LANES, /* triangles */

    /* The room for quads that scanning needs, for one triangle and for a group. It may write past those it
     * keeps. */
    RASTER_SCAN_ROOM = RASTER_TILE_QUADS + 4, /* for each record of a quad */
    RASTER_GROUP_ROOM = RASTER_SMALL_GROUP * RASTER_SMALL_QUADS + 2 * RASTER_MAX_LANES,
};

/* Where scanning happens, in screen coordinates. */
typedef struct raster_tile_scissor {
    int32_t x, y;      /* the tile's first pixel */
    raster_box bounds; /* the pixels of the tile that the draw may touch */
} raster_tile_scissor;

/* Where scanning puts what it finds. Each pointer moves past what is written. */
typedef struct raster_scan_output {
    raster_quad *quads;
    /* If this is not NULL, the scanner may leave the testing to the scan kernel, and write boxes in place of
     * quads. It has room for a box in each block of a tile. */
    raster_scan_box *boxes;
} raster_scan_output;

/* Writes the covered quads, each naming `triangle_index`. For a large triangle it may leave out fully covered
 * blocks, which it returns. If anything may be covered, it also sets up `triangle`. */
typedef raster_blocks raster_scan_function(const raster_chunk *chunk, raster_primitive primitive,
                                           const raster_tile_scissor *scissor, raster_triangle *triangle,
                                           uint32_t triangle_index, raster_scan_output *out);
raster_scan_function raster_scan;
raster_scan_function raster_scan_point; /* for a draw that keeps its points whole */

/* Small triangles of one draw that touch one tile. If the draw is widened, each vertex is the start of a
 * raster_clipped_vertex. */
typedef struct raster_small_group {
    uint32_t count;
    const raster_screen_vertex *vertices[RASTER_SMALL_GROUP][3];
} raster_small_group;

/* Writes the covered quads. It sets up the group's triangles, all but their varyings, in
 * `triangles` from index `first` on, where there must be room for a full group. */
typedef void raster_scan_small_function(const raster_draw_state *draw, const raster_tile_scissor *scissor,
                                        raster_small_group *group, raster_triangle *triangles, uint32_t first,
                                        raster_scan_output *out);
raster_scan_small_function raster_scan_small_4, raster_scan_small_8;

/* Writes the covered quads of the scan kernel's strips, and returns their end. It may read a few strips too
 * many. */
typedef raster_quad *raster_strips_to_quads_function(const raster_quad *strips, uint32_t count,
                                                     raster_quad *quads);
raster_strips_to_quads_function raster_strips_to_quads_4, raster_strips_to_quads_8;
