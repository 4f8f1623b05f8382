/* Hi-Z culling (see hi_z.h).
 *
 * Here the limits come from triangles' depth planes. Over a block, a plane stays
 * within centre - margin and centre + margin, where `centre` is its depth at the block's centre and the
 * margin follows from its slopes. For a triangle that covers the block:
 *
 *   - If centre - margin > limit, every sample fails, and the block is culled.
 *   - If the draw writes depth, each sample ends up with the triangle's depth or keeps a nearer one. So the
 *     limit becomes min(limit, centre + margin).
 *
 * For example, under VK_COMPARE_OP_LESS: the limit starts at infinity. A wall with depths from 0.30 to
 * 0.32 in a block lowers it to 0.32. A floor from 0.50 to 0.60 is then culled there. A triangle from 0.31
 * to 0.40 is not: it goes on to early-Z, and the limit stays 0.32.
 *
 * Under GREATER, all depths are negated first, so that the same code serves both.
 */
#include "raster/tile/hi_z.h"

#include "raster/tile/depth_plane.h"

/* A triangle's depth plane, multiplied by the test's direction, in steps of blocks. */
typedef struct depth_plane {
    float first, per_column, per_row; /* `first` is the depth at the centre of block 0 */
    float margin;                     /* no sample's depth differs from its block's centre by more */
} depth_plane;

static depth_plane find_depth_plane(const raster_triangle *triangle, float direction)
{
    const float half = RASTER_BLOCK_SIZE / 2.0f, centre = half - 0.5f;
    return (depth_plane){raster_depth_at(triangle, direction, centre, centre),
                         direction * triangle->per_x[0] * RASTER_BLOCK_SIZE,
                         direction * triangle->per_y[0] * RASTER_BLOCK_SIZE,
                         raster_depth_margin(triangle, half, half)};
}

/* Handles four blocks at a time. Every comparison with a NaN is false, so a NaN plane neither culls nor is
 * culled. */
static raster_blocks cull_and_update(raster_hi_z *hi_z, const raster_hi_z_state *test, depth_plane plane,
                                     raster_blocks blocks)
{
    const raster_ivec4 bits = {1, 2, 4, 8};
    raster_vec4 row = plane.first + plane.per_column * (raster_vec4){0, 1, 2, 3};
    raster_blocks drawn = test->writes ? blocks : 0;
    raster_ivec4 behind[2] = {0};
#pragma GCC unroll 16
    for (unsigned i = 0; i < COUNT_OF(hi_z->far_limits); i++) {
        unsigned column = 4 * i % RASTER_BLOCKS_ACROSS, line = 4 * i / RASTER_BLOCKS_ACROSS;
        raster_vec4 centre = row + (plane.per_column * (float)column + plane.per_row * (float)line);
        raster_vec4 limit = hi_z->far_limits[i], far = raster_far_limits(test, centre + plane.margin);
        behind[i / 8] |= (centre - plane.margin > limit) & bits << 4 * (i % 8);
        raster_ivec4 is_drawn = ((int32_t)(drawn >> 4 * i & bit_mask(4)) & bits) != 0;
        hi_z->far_limits[i] = raster_choose_depths(is_drawn & (far < limit), far, limit);
    }
    for (unsigned i = 0; i < 8; i++)
        blocks &= ~((raster_blocks)(uint32_t)behind[i / 4][i % 4] << i / 4 * 32);
    return blocks;
}

raster_blocks raster_hi_z_cull(raster_hi_z *hi_z, const raster_draw_state *draw,
                               const raster_triangle *triangle, raster_blocks blocks)
{
    const raster_hi_z_state *test = &draw->hi_z;
    if (!test->can_cull || (test->direction != hi_z->direction && !test->writes))
        return blocks;
    if (test->direction != hi_z->direction) {
        hi_z->direction = test->direction;
        for (unsigned i = 0; i < COUNT_OF(hi_z->far_limits); i++)
            hi_z->far_limits[i] = (raster_vec4){0} + INFINITY;
    }
    return cull_and_update(hi_z, test, find_depth_plane(triangle, (float)test->direction), blocks);
}

/* The boxes are either all of one large triangle, or each of a small one. A triangle's strips are
 * consecutive. */
void raster_hi_z_note_scan(raster_hi_z *hi_z, const raster_scan_box *boxes, const raster_scan_box *end,
                           const raster_quad *strips, uint32_t strip_count)
{
    if (strip_count && boxes[0].triangle == end[-1].triangle)
        return;
    uint32_t useful = strip_count > 0;
    for (uint32_t i = 1; i < strip_count; i++)
        useful += strips[i].triangle != strips[i - 1].triangle;
    hi_z->wasted_boxes += (uint32_t)(end - boxes) - useful;
}
