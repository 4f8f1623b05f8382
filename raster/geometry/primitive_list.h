/* The triangles that are left of a chunk's primitives after culling and clipping, ready for the bins.
 *
 * Only triangles and whole points reach the tiles. Any other point, a line, or an edge of an outline becomes
 * a rectangle, and a rectangle or a clipped polygon becomes a fan of triangles. */
#pragma once

#include "raster/geometry/clip.h"
#include "raster/geometry/cull.h"

enum {
    RASTER_MAX_CLIPPED_VERTICES = RASTER_CHUNK_PRIMITIVES * RASTER_MAX_POLYGON,
    /* Extra entries for long, thin triangles, which are listed once for each row of tiles. */
    RASTER_SPARE_ENTRIES = 16 * RASTER_CHUNK_PRIMITIVES,
    RASTER_MAX_LISTED = RASTER_CHUNK_PRIMITIVES * (RASTER_MAX_POLYGON - 2) + RASTER_SPARE_ENTRIES,
};

/* The arrays are sized for the worst chunk. Pages that no chunk reaches are never touched. */
typedef struct raster_primitive_list {
    raster_primitive primitives[RASTER_MAX_LISTED + 1];
    raster_tile_range ranges[RASTER_MAX_LISTED + 1];
    raster_clipped_vertex clipped_vertices[RASTER_MAX_CLIPPED_VERTICES];
    raster_line lines[RASTER_MAX_CLIPPED_VERTICES / RASTER_CORNERS];
    uint32_t count, clipped_count, line_count;

    /* Working state. */
    uint32_t spare_entries;
    float stipple_position; /* at the end of the latest line */
    raster_screen_vertex latest_line_end;
    raster_survivor survivors[RASTER_CHUNK_PRIMITIVES + RASTER_MAX_LANES];
} raster_primitive_list;

/* Fills the list from an assembly. `shaded` has the arrays that the vertex kernel has filled for that. */
void raster_list_primitives(raster_primitive_list *list, const raster_draw_state *draw,
                            const raster_vertex_params *shaded, raster_assembly *assembly,
                            raster_cull_function *cull);
