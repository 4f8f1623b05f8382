/* The value that one texel contributes to a filter, after the border colour and the depth comparison. */
#pragma once

#include "raster/kernel/sampler/texture.h"

/* One channel of a texel, unscaled as raster_decode_unscaled gives it. Where the bool `is_inside` is false,
 * the border colour takes the texel's place; `is_inside` is NULL if there is no border. With a depth
 * comparison, channel 0 is 1 where the comparison passes and 0 where it fails. */
ir_instr *raster_texel_value(const raster_texture *t, ir_instr *texel, ir_instr *is_inside, unsigned channel);
/* Converts such a value, or a filtered sum of them, to the value that a shader sees. */
ir_instr *raster_scale_filtered(const raster_texture *t, ir_instr *value, unsigned channel);
