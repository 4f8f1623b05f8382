/* GPUs cut a colour short before they round it, so their pictures are slightly darker than exact rounding
 * gives. Each vendor cuts in its own place:
 *
 *   NVIDIA   keeps four bits more than a UNORM channel has, and then rounds to nearest with ties down
 *   AMD      exports a colour of up to 10 bits from the shader as fp16, rounded toward zero
 *   both     round toward zero into an fp16 target
 *
 * For example, 0.7865 is 200.56 levels of 255, which rounds to 201. NVIDIA cuts it to 3221 / 4096, which is
 * 200.53 levels and still 201. AMD cuts it to 1610 / 2048, which is 200.46 levels, and so writes 200.
 */
#include "raster/kernel/rounding.h"

#include <math.h>

enum {
    GUARD_BITS = 4,         /* that NVIDIA keeps below a UNORM channel's last bit */
    MAX_EXPORTED_BITS = 10, /* AMD's drivers export wider channels in a wider format */
    HALF_BITS = 16,
};

/* If rounding to nearest has gone away from zero, the f16 before it is the answer. That also turns an
 * overflow into 65504. */
static ir_instr *truncate_to_half(ir_builder *b, ir_instr *value)
{
    ir_instr *nearest = ir_fconvert(b, IR_F16, value);
    ir_instr *has_grown = ir_flt(b, ir_fabs(b, value), ir_fabs(b, ir_fconvert(b, IR_F32, nearest)));
    ir_instr *before = ir_isub(b, ir_bitcast(b, IR_I16, nearest), ir_const_bits(b, IR_I16, 1));
    return ir_fconvert(b, IR_F32, ir_select(b, has_grown, ir_bitcast(b, IR_F16, before), nearest));
}

/* The largest level is odd, so one half is the only truncated value that lies midway between two levels. */
static ir_instr *truncate_unorm(ir_builder *b, ir_instr *value, unsigned bits)
{
    float steps = ldexpf(1, (int)bits + GUARD_BITS);
    ir_instr *cut = ir_fmul(b, ir_ffloor(b, ir_fmul(b, value, ir_f32(b, steps))), ir_f32(b, 1 / steps));
    return ir_select(b, ir_feq(b, cut, ir_f32(b, 0.5f)), ir_f32(b, nextafterf(0.5f, 0)), cut);
}

ir_instr *raster_round_output(ir_builder *b, const raster_format *format, ir_instr *value)
{
    const ir_profile *profile = b->fn->module->profile;
    unsigned rounding = format->encoding == RASTER_UNORM  ? profile->unorm_rounding
                        : format->encoding == RASTER_SRGB ? profile->srgb_rounding
                                                          : IR_COLOR_NEAREST;
    bool is_narrow = format->channels[0].bits <= MAX_EXPORTED_BITS;
    return rounding == IR_COLOR_VIA_FP16 && is_narrow ? truncate_to_half(b, value) : value;
}

ir_instr *raster_round_target(ir_builder *b, const raster_format *format, ir_instr *value, unsigned channel)
{
    bool is_unorm =
        format->encoding == RASTER_UNORM || (format->encoding == RASTER_SRGB && channel == RASTER_ALPHA);
    if (is_unorm && b->fn->module->profile->unorm_rounding == IR_COLOR_TRUNCATED)
        return truncate_unorm(b, value, format->channels[channel].bits);
    return raster_round_stored(b, format, value);
}

/* The 10- and 11-bit floats are encoded by way of f16, and drop its last bits. */
ir_instr *raster_round_stored(ir_builder *b, const raster_format *format, ir_instr *value)
{
    bool is_half = format->encoding == RASTER_UFLOAT ||
                   (format->encoding == RASTER_SFLOAT && format->channels[0].bits == HALF_BITS);
    return is_half && b->fn->module->profile->fp16_rounding == IR_COLOR_TRUNCATED ? truncate_to_half(b, value)
                                                                                  : value;
}
