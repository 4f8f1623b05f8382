/* Hi-Z (hierarchical depth). For each 8x8 block of a tile it keeps a far limit: no depth stored in the
 * block is further away than that. A later triangle that is behind the limit all over the block would fail
 * the depth test at every sample, so the block is culled without reading the depth buffer.
 *
 * It never changes a picture. It is used for the blocks that a large triangle covers completely (hi_z.c), and
 * for the boxes that go to the scan kernel (hi_z_simd.c).
 *
 * The limits are forgotten each time the tile's quad buffer is drained. A draw uses Hi-Z only if its depth
 * test is LESS or GREATER, with or without EQUAL, and it has no late-Z, stencil test, depth bounds test,
 * depth clamp or unrestricted depth range. plan_hi_z in draw/plan_pixels.c decides that.
 */
#pragma once

#include "raster/draw/draw_state.h"

typedef struct raster_hi_z {
    /* Of the depth test that the limits are for: 1 for LESS, -1 for GREATER, or 0 while there are none. */
    int direction;
    /* By block. They are multiplied by the direction, so that greater is further. */
    raster_vec4 far_limits[RASTER_TILE_BLOCKS / 4];
    uint32_t wasted_boxes; /* scanned with no pixel passing, since the limits were last measured */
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

/* Removes the boxes in which no pixel can pass, and returns the end of the rest. The draw must be one that
 * can cull, and all earlier triangles must have had their depth tests. */
typedef raster_scan_box *raster_cull_boxes_function(raster_hi_z *hi_z, const raster_draw_state *draw,
                                                    const raster_fragment_params *params,
                                                    raster_scan_box *boxes, const raster_scan_box *end);
raster_cull_boxes_function raster_hi_z_cull_boxes_4, raster_hi_z_cull_boxes_8;

/* Counts the boxes that the scan kernel has just tested in vain, given the strips that it found in them. */
void raster_hi_z_note_scan(raster_hi_z *hi_z, const raster_scan_box *boxes, const raster_scan_box *end,
                           const raster_quad *strips, uint32_t strip_count);
