/* Between a format's bits and a shader's values, as IR. Sampling, storage images, vertex fetch, blending,
 * depth, blits and clears all convert here. Values are f32, or i32 for an integer format. */
#pragma once

#include "raster/kernel/idioms.h"
#include "raster/resource/format.h"

/* The type that loads or stores one whole texel. */
ir_type raster_texel_type(const raster_format *format);
ir_type raster_value_type(const raster_format *format);

/* A channel's value; one that the format lacks is 0, or 1 for alpha. */
ir_instr *raster_decode(ir_builder *b, const raster_format *format, ir_instr *texel, unsigned channel);
/* The same in two steps, so that a filter can scale once, after it has summed its texels. */
ir_instr *raster_decode_unscaled(ir_builder *b, const raster_format *format, ir_instr *texel,
                                 unsigned channel);
float raster_decode_scale(const raster_format *format, unsigned channel);

/* A channel's bits, as the low bits of an i32. The format has no shared exponent. A value out of range
 * saturates, except that a stencil value keeps its low bits. */
ir_instr *raster_encode_channel(ir_builder *b, const raster_format *format, ir_instr *value,
                                unsigned channel);
/* A texel with the channels in `write_mask` from `values`, and the others from `old`, which may be NULL if
 * there are no others. A shared exponent takes them all. */
ir_instr *raster_encode(ir_builder *b, const raster_format *format, ir_instr *const values[4],
                        unsigned write_mask, ir_instr *old);

/* The channels that the format has, as bits. */
unsigned raster_channel_mask(const raster_format *format);
