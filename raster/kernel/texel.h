/* Emits the IR that converts between a format's bits and a shader's values. Sampling, storage images, vertex
 * fetch, blending, depth, blits and clears all convert here. Values are f32, or i32 for an integer format. */
#pragma once

#include "raster/kernel/idioms.h"
#include "raster/resource/format.h"

enum {
    RASTER_ALPHA = 3,          /* the channel's index */
    RASTER_ALL_CHANNELS = 0xf, /* as a write mask */
};

/* The type that loads or stores one whole texel. */
ir_type raster_texel_type(const raster_format *format);
/* The type of a decoded channel. */
ir_type raster_value_type(const raster_format *format);

/* The value of one channel of a texel. A channel that the format lacks is 0, or 1 for alpha. */
ir_instr *raster_decode(ir_builder *b, const raster_format *format, ir_instr *texel, unsigned channel);
/* raster_decode in two steps: the value is raster_decode_unscaled times raster_decode_scale. A texture filter
 * sums unscaled texels, and so multiplies by the scale only once. */
ir_instr *raster_decode_unscaled(ir_builder *b, const raster_format *format, ir_instr *texel,
                                 unsigned channel);
float raster_decode_scale(const raster_format *format, unsigned channel);

/* Encodes one channel into the low bits of an i32. The format must not have a shared exponent. A value that
 * is out of range saturates, except that a stencil value keeps its low bits. */
ir_instr *raster_encode_channel(ir_builder *b, const raster_format *format, ir_instr *value,
                                unsigned channel);
/* Encodes a texel. The channels in `write_mask` come from `values`, and the others from the texel `old`,
 * which may be NULL if there are no others. A format with a shared exponent ignores the mask and takes every
 * channel from `values`. */
ir_instr *raster_encode(ir_builder *b, const raster_format *format, ir_instr *const values[4],
                        unsigned write_mask, ir_instr *old);

/* A bit for each channel that the format has. */
unsigned raster_channel_mask(const raster_format *format);

/* These two are for sRGB formats of four bytes. A channel is dark if it lies on the straight segment at the
 * start of the sRGB curve. The first tells whether any of the texels has a dark colour channel. The second
 * is a quicker raster_decode_unscaled for a colour channel of a texel that has none. */
ir_instr *raster_has_dark_channel(ir_builder *b, const raster_format *format, ir_instr *const *texels,
                                  unsigned count);
ir_instr *raster_decode_bright(ir_builder *b, const raster_format *format, ir_instr *texel, unsigned channel);
