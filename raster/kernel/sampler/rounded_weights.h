/* NVIDIA's linear filter, for a profile whose `bilinear_weights` is `rounded`. */
#pragma once

#include "raster/kernel/sampler/address.h"

bool raster_rounds_weights(const raster_texture *t);

/* Rounds a position in texels to a subtexel, with ties up. */
ir_instr *raster_round_position(ir_builder *b, ir_instr *x);
/* The weights of a 2x2 footprint, as weights[2 * y + x]. */
void raster_round_weights(ir_builder *b, const raster_axis axes[2], ir_instr *weights[4]);
/* The weighted sum of one channel of `count` texels. Like them, it is unscaled. */
ir_instr *raster_rounded_sum(const raster_texture *t, unsigned channel, ir_instr *const *values,
                             ir_instr *const *weights, unsigned count);
