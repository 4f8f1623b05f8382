/* Hi-Z (hierarchical depth). For each 8x8 block of a tile it keeps a far limit: no depth stored in the
 * block is further away than that. A later triangle that is behind the limit all over the block would fail
 * the depth test at every sample, so the block is culled without reading the depth buffer.
 *
 * Only blocks that a triangle covers completely come here, so this helps with large triangles. It never
 * changes a picture.
 *
 * The limits are forgotten each time the tile's quad buffer is drained, so a triangle is culled only by those
 * that came since the last drain. A draw uses Hi-Z only if its depth test is LESS or GREATER, with or without
 * EQUAL, and it has no late-Z, stencil test, depth bounds test, depth clamp or unrestricted depth range.
 * plan_hi_z in draw/plan_pixels.c decides that.
 */
#pragma once

#include "raster/draw/draw_state.h"

typedef struct raster_hi_z {
    /* Of the depth test that the limits are for: 1 for LESS, -1 for GREATER, or 0 while there are none. */
    int direction;
    /* By block. They are multiplied by the direction, so that greater is further. */
    raster_vec4 far_limits[RASTER_TILE_BLOCKS / 4];
} raster_hi_z;

/* Call it for every draw, before the draw's depth tests. A draw that writes depth under a test of another
 * direction, or of none, can move depths further away, so it invalidates the limits. */
static inline void raster_hi_z_note_draw(raster_hi_z *hi_z, const raster_draw_state *draw)
{
    if (draw->hi_z.writes && draw->hi_z.direction != hi_z->direction)
        hi_z->direction = 0;
}

/* Takes blocks that the triangle covers completely, and returns those where a sample may pass. It lowers
 * the limits as if the triangle were drawn, so the caller must go on to test those blocks. */
raster_blocks raster_hi_z_cull(raster_hi_z *hi_z, const raster_draw_state *draw,
                               const raster_triangle *triangle, raster_blocks blocks);
