#include "raster/tile/hi_z.h"

#include <float.h>
#include <math.h>

/* A depth plane times the job's direction, by block. */
typedef struct slab {
    float first, per_column, per_row; /* at the blocks' centres */
    float reach;                      /* no sample of a block is further than this from its centre */
} slab;

/* The reach allows for the rounding here and in the kernels, several times over. */
static slab find_slab(const raster_triangle *triangle, float direction)
{
    const float half = RASTER_BLOCK_SIZE / 2.0f, centre = half - 0.5f;
    float z = triangle->at_origin[0], per_x = triangle->per_x[0], per_y = triangle->per_y[0];
    float x = triangle->origin[0], y = triangle->origin[1];
    float magnitude = fabsf(z) + fabsf(per_x) * (fabsf(x) + RASTER_TILE_SIZE) +
                      fabsf(per_y) * (fabsf(y) + RASTER_TILE_SIZE);
    return (slab){direction * (z + per_x * (centre - x) + per_y * (centre - y)),
                  direction * per_x * RASTER_BLOCK_SIZE, direction * per_y * RASTER_BLOCK_SIZE,
                  (fabsf(per_x) + fabsf(per_y)) * half + magnitude * 16 * FLT_EPSILON + FLT_MIN};
}

static inline raster_vec4 choose(raster_ivec4 mask, raster_vec4 yes, raster_vec4 no)
{
    return (raster_vec4)(((raster_ivec4)yes & mask) | ((raster_ivec4)no & ~mask));
}

/* Depths are clamped from 0 to 1, so a limit must leave room for something behind it. A NaN hides nothing,
 * and is never hidden. */
static raster_blocks sift(raster_hi_z *occlusion, const raster_depth_order *order, slab s,
                          raster_blocks blocks)
{
    const raster_ivec4 bits = {1, 2, 4, 8};
    raster_vec4 nearest = (raster_vec4){0} + (order->direction > 0 ? 0.0f : -1.0f);
    raster_vec4 row = s.first + s.per_column * (raster_vec4){0, 1, 2, 3};
    raster_blocks drawn = order->writes ? blocks : 0;
    raster_ivec4 behind[2] = {0};
#pragma GCC unroll 16
    for (unsigned i = 0; i < COUNT_OF(occlusion->limits); i++) {
        unsigned column = 4 * i % RASTER_BLOCKS_ACROSS, line = 4 * i / RASTER_BLOCKS_ACROSS;
        raster_vec4 centre = row + (s.per_column * (float)column + s.per_row * (float)line);
        raster_vec4 limit = occlusion->limits[i], far = centre + s.reach;
        behind[i / 8] |= (centre - s.reach > limit) & bits << 4 * (i % 8);
        far = choose(far < nearest, nearest, far) + order->step;
        raster_ivec4 is_drawn = ((int32_t)(drawn >> 4 * i & 15) & bits) != 0;
        occlusion->limits[i] = choose(is_drawn & (far < limit) & (far < nearest + 1), far, limit);
    }
    for (unsigned i = 0; i < 8; i++)
        blocks &= ~((raster_blocks)(uint32_t)behind[i / 4][i % 4] << i / 4 * 32);
    return blocks;
}

raster_blocks raster_hi_z_cull(raster_hi_z *occlusion, const raster_draw_state *job,
                               const raster_triangle *triangle, raster_blocks blocks)
{
    const raster_depth_order *order = &job->depth_order;
    if (!order->is_plain || (order->direction != occlusion->direction && !order->writes))
        return blocks;
    if (order->direction != occlusion->direction) {
        occlusion->direction = order->direction;
        for (unsigned i = 0; i < COUNT_OF(occlusion->limits); i++)
            occlusion->limits[i] = (raster_vec4){0} + INFINITY;
    }
    return sift(occlusion, order, find_slab(triangle, (float)order->direction), blocks);
}
