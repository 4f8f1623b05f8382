/* Texture addressing along one axis: from a coordinate to two texels and their weights, under the sampler's
 * address mode. */
#pragma once

#include "raster/kernel/sampler/texture.h"

typedef struct raster_axis {
    unsigned count;       /* of texels: 1 if the filter is always nearest, and otherwise 2 */
    ir_instr *texels[2];  /* their indices, for a cube map, where they may be one step off the face */
    ir_instr *offsets[2]; /* their byte offsets, always in range, for any other image */
    ir_instr *position;   /* from raster_filter_position; NULL for a gather */
    ir_instr *inside[2];  /* false where the border colour replaces the texel; NULL without a border */
    /* For a filter, true where the first texel is the last of the axis, so that the second does not follow it
     * in memory. The second is then texel 0 if the axis wraps, and otherwise the first again, with weight
     * 0. */
    ir_instr *is_last;
    bool wraps; /* the mode is REPEAT or CLAMP_TO_BORDER */
} raster_axis;

/* The point at which a filter is centred, in fixed point: an i32 count of subtexels, plus a constant. */
ir_instr *raster_filter_position(const raster_texture *t, const raster_sample_point *point,
                                 unsigned dimension, ir_instr *size);
/* The texels and weights at that position. They give the right weighted sum, but may not be the texels that
 * the specification names: mirroring may swap the two, and a texel of weight 0 may be a different one. */
raster_axis raster_filter_axis(const raster_texture *t, const raster_sample_point *point, unsigned dimension,
                               const raster_level_values *level, ir_instr *position);
/* The weight of the first or the second texel of a filter's axis. */
ir_instr *raster_axis_weight(ir_builder *b, const raster_axis *axis, unsigned side);
/* For a gather, which returns the texels themselves. It is slower, but each texel is the one that the
 * specification names. */
raster_axis raster_gather_axis(const raster_texture *t, const raster_sample_point *point, unsigned dimension,
                               const raster_level_values *level);
