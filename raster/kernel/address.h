/* From a coordinate to texels along one axis, under the sampler's address mode, as IR. */
#pragma once

#include "raster/kernel/texture.h"

typedef struct raster_axis {
    unsigned count;       /* 1 or 2 */
    ir_instr *texels[2];  /* in range, except on a cube */
    ir_instr *weights[2]; /* NULL with one texel, and for a gather */
    ir_instr *inside[2];  /* with a border colour: false where that stands in */
    ir_instr *wraps;      /* where the second texel does not follow the first in memory and counts; or NULL */
} raster_axis;

/* For a filter, which cannot tell the order of its texels, nor which one has weight 0. */
raster_axis raster_filter_axis(const raster_texture *t, const raster_sample_point *point, unsigned dimension,
                               ir_instr *size);
/* Slower, but each texel is the one that the specification names. */
raster_axis raster_gather_axis(const raster_texture *t, const raster_sample_point *point, unsigned dimension,
                               ir_instr *size);
