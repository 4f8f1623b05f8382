/* Bounds on a triangle's depth, for Hi-Z. Depths here are multiplied by the direction of the depth test, so
 * that greater is always further. */
#pragma once

#include <float.h>
#include <math.h>

#include "raster/draw/draw_state.h"

/* The depth of the triangle's plane at a point of the tile. */
static inline float raster_depth_at(const raster_triangle *triangle, float direction, float x, float y)
{
    return direction * (triangle->at_origin[0] + triangle->per_x[0] * (x - triangle->origin[0]) +
                        triangle->per_y[0] * (y - triangle->origin[1]));
}

/* The most by which the depths in a box of the tile differ from that at its centre. Besides the slopes, this
 * allows for rounding here and in the kernels, several times over. */
static inline float raster_depth_margin(const raster_triangle *triangle, float half_width, float half_height)
{
    float per_x = fabsf(triangle->per_x[0]), per_y = fabsf(triangle->per_y[0]);
    float magnitude = fabsf(triangle->at_origin[0]) +
                      per_x * (fabsf(triangle->origin[0]) + RASTER_TILE_SIZE) +
                      per_y * (fabsf(triangle->origin[1]) + RASTER_TILE_SIZE);
    return per_x * half_width + per_y * half_height + magnitude * 16 * FLT_EPSILON + FLT_MIN;
}

/* No pixel's centre in the box is nearer than this. */
static inline float raster_nearest_depth(const raster_triangle *triangle, float direction, raster_box box)
{
    float half_width = (float)(box.right - box.left) / 2, half_height = (float)(box.bottom - box.top) / 2;
    return raster_depth_at(triangle, direction, (float)box.left + half_width, (float)box.top + half_height) -
           raster_depth_margin(triangle, half_width, half_height);
}

static inline raster_vec4 raster_choose_depths(raster_ivec4 mask, raster_vec4 yes, raster_vec4 no)
{
    return (raster_vec4)(((raster_ivec4)yes & mask) | ((raster_ivec4)no & ~mask));
}

/* The limits of four blocks whose farthest depths are `far`.
 *
 * A limit must hold for the depth that is stored, which the kernels clamp to the range 0 to 1 and round to
 * the buffer's format. So it is adjusted in three ways:
 *
 *   - It is never nearer than the near end of the range.
 *   - It is moved further away by `step`, which is four levels of a UNORM format and 0 for a float one. A
 *     depth behind the limit then cannot round to the stored value.
 *   - It is infinite if it reaches the far end, or is a NaN. A triangle beyond that end is clamped to it, and
 *     could still pass a test that accepts equal depths.
 */
static inline raster_vec4 raster_far_limits(const raster_hi_z_state *test, raster_vec4 far)
{
    const raster_vec4 zero = {0}, nearest = zero + (test->direction > 0 ? 0.0f : -1.0f);
    far = raster_choose_depths(far < nearest, nearest, far) + test->step;
    return raster_choose_depths(far < nearest + 1, far, zero + INFINITY);
}
