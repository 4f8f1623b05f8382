/* Nearest and linear filtering within one mip level, and the texels of a gather. */
#pragma once

#include "raster/kernel/sampler/texture.h"

/* Emits the filtered channels at one level. They are unscaled, so raster_scale_filtered must follow. No
 * coordinate, not even NaN, makes it read outside the image's memory. */
void raster_filter_level(const raster_texture *t, const raster_sample_point *point, ir_instr *level,
                         ir_instr *channels[4]);
/* The minimum or the maximum of two values, for a sampler with that reduction mode. */
ir_instr *raster_reduce(const raster_texture *t, ir_instr *x, ir_instr *y);

/* The scaled channels of the four texels that a bilinear filter would read from the first level. They are
 * indexed as corners[2 * y + x][channel]. */
void raster_gather_corners(const raster_texture *t, const raster_sample_point *point,
                           ir_instr *corners[4][4]);
