/* Hierarchical depth: for each block of a tile, a depth that none of its samples is behind. Large triangles
 * set it from their planes, and the blocks of later ones that lie behind it never meet the depth buffer. */
#pragma once

#include "raster/draw/draw_state.h"

typedef struct raster_hi_z {
    int direction; /* that of the jobs which it serves, or 0 while nothing is known */
    raster_vec4 limits[RASTER_TILE_BLOCKS / 4]; /* times the direction, so that greater is further */
} raster_hi_z;

/* Each job must be shown to it, ahead of its tests. */
static inline void raster_hi_z_note_draw(raster_hi_z *occlusion, const raster_draw_state *job)
{
    if (job->depth_order.writes && job->depth_order.direction != occlusion->direction)
        occlusion->direction = 0;
}

/* Returns the blocks that may have a sample which passes. The caller must go on to test them. */
raster_blocks raster_hi_z_cull(raster_hi_z *occlusion, const raster_draw_state *job,
                               const raster_triangle *triangle, raster_blocks blocks);
