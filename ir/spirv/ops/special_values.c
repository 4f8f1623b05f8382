/* Signed zeros, infinities and NaNs in the functions of GLSL.std.450, as SPV_KHR_float_controls2 defines
 * them. Only a shader that uses that extension pays for these corrections. */
#include <math.h>

#include "ir/spirv/reader.h"

static ir_instr *bits_of(ir_builder *b, ir_instr *x)
{
    return ir_bitcast(b, ir_type_as_int(x->type), x);
}

ir_instr *spirv_copy_sign(ir_builder *b, ir_instr *magnitude, ir_instr *from)
{
    ir_instr *bits = bits_of(b, from), *positive = ir_fabs(b, magnitude);
    return ir_select(b, ir_ilt(b, bits, ir_const_bits(b, bits->type, 0)), ir_fneg(b, positive), positive);
}

/* Equal numbers differ at most in the sign of a zero, and -0 counts as the lesser. */
static ir_instr *order_zeros(ir_builder *b, const spirv_args *a, ir_op join_bits, ir_instr *value)
{
    ir_instr *joined = ir_alu(b, join_bits, bits_of(b, a->x), bits_of(b, a->y), NULL);
    return ir_select(b, ir_feq(b, a->x, a->y), ir_bitcast(b, value->type, joined), value);
}

static ir_instr *between_infinities(ir_builder *b, const spirv_args *a, ir_instr *angle)
{
    ir_instr *infinity = ir_const_float(b, angle->type, INFINITY), *y = a->x, *x = a->y;
    ir_instr *diagonal = ir_select(b, ir_feq(b, x, infinity), ir_const_float(b, angle->type, M_PI_4),
                                   ir_const_float(b, angle->type, 3 * M_PI_4));
    ir_instr *are_infinite =
        ir_and(b, ir_feq(b, ir_fabs(b, x), infinity), ir_feq(b, ir_fabs(b, y), infinity));
    return ir_select(b, are_infinite, spirv_copy_sign(b, diagonal, y), angle);
}

ir_instr *spirv_keep_special_values(ir_builder *b, uint32_t function, const spirv_args *a, ir_instr *value)
{
    switch (function) {
    case GLSLstd450FMin:
    case GLSLstd450NMin:
        return order_zeros(b, a, IR_OP_OR, value);
    case GLSLstd450FMax:
    case GLSLstd450NMax:
        return order_zeros(b, a, IR_OP_AND, value);
    case GLSLstd450Asin:
    case GLSLstd450Acos:
        return ir_select(b, ir_flt(b, ir_const_float(b, value->type, 1), ir_fabs(b, a->x)),
                         ir_const_float(b, value->type, NAN), value);
    case GLSLstd450Atan2:
        return between_infinities(b, a, value);
    default:
        return value;
    }
}
