/* From a coordinate to texels along one axis, under the sampler's address mode, as IR. */
#pragma once

#include "raster/kernel/sampler/texture.h"

typedef struct raster_axis {
    unsigned count;       /* 1 or 2 */
    ir_instr *texels[2];  /* on a cube, where they may be off the face */
    ir_instr *offsets[2]; /* elsewhere: in bytes, and in range */
    ir_instr *weights[2]; /* NULL for a gather */
    ir_instr *inside[2];  /* with a border colour: false where that stands in */
    /* For a filter, where the second texel does not follow the first in memory. There it is the one at the
     * start if the axis wraps, and otherwise the first again, with weight 0. */
    ir_instr *is_last;
    bool wraps;
} raster_axis;

/* Where a filter is centred, as an i32 count of subtexels from some fixed origin. */
ir_instr *raster_filter_position(const raster_texture *t, const raster_sample_point *point,
                                 unsigned dimension, ir_instr *size);
/* For a filter, which cannot tell the order of its texels, nor which one has weight 0. */
raster_axis raster_filter_axis(const raster_texture *t, const raster_sample_point *point, unsigned dimension,
                               const raster_level_values *level, ir_instr *position);
/* Slower, but each texel is the one that the specification names. */
raster_axis raster_gather_axis(const raster_texture *t, const raster_sample_point *point, unsigned dimension,
                               const raster_level_values *level);
