/* Conversions between types of number. The IR rounds to nearest, and the other modes are built on that. */
#include "ir/spirv/reader.h"

static ir_instr *convert(ir_builder *b, const spirv_args *a)
{
    return spirv_convert(b, a->variant, a->type, a->x);
}

static ir_instr *one_if(ir_builder *b, ir_type type, ir_instr *condition)
{
    return ir_select(b, condition, ir_const_bits(b, type, 1), ir_const_bits(b, type, 0));
}

/* The nearest float is one of the two around `x`, and the other's bits are next to its own. */
static ir_instr *round_directed(ir_builder *b, ir_type type, ir_instr *x, SpvFPRoundingMode mode)
{
    ir_type bits = ir_type_as_int(type);
    ir_instr *nearest = ir_fconvert(b, type, x), *zero = ir_const_float(b, x->type, 0);
    ir_instr *size = ir_fabs(b, x), *rounded_size = ir_fabs(b, ir_fconvert(b, x->type, nearest));
    ir_instr *step = ir_ineg(b, one_if(b, bits, ir_flt(b, size, rounded_size)));
    if (mode != SpvFPRoundingModeRTZ) {
        ir_instr *grows = mode == SpvFPRoundingModeRTP ? ir_flt(b, zero, x) : ir_flt(b, x, zero);
        step = ir_select(b, grows, one_if(b, bits, ir_flt(b, rounded_size, size)), step);
    }
    return ir_bitcast(b, type, ir_iadd(b, ir_bitcast(b, bits, nearest), step));
}

/* An f32 whose last bit is set if any were lost, so that rounding it again is as good as rounding once. */
static ir_instr *round_to_odd(ir_builder *b, ir_instr *x)
{
    ir_type type = ir_type_vector(IR_F32, ir_type_count(x->type)), bits = ir_type_as_int(type);
    ir_instr *cut = round_directed(b, type, x, SpvFPRoundingModeRTZ);
    ir_instr *is_inexact = ir_fne(b, ir_fconvert(b, x->type, cut), x);
    return ir_bitcast(b, type, ir_or(b, ir_bitcast(b, bits, cut), one_if(b, bits, is_inexact)));
}

static ir_instr *convert_float(ir_builder *b, const spirv_args *a)
{
    unsigned from = ir_type_bits(a->x->type), to = ir_type_bits(a->type);
    if (!a->rounding || from <= to)
        return spirv_convert(b, IR_OP_FCONVERT, a->type, a->x);
    if (*a->rounding != SpvFPRoundingModeRTE)
        return round_directed(b, a->type, a->x, *a->rounding);
    return ir_fconvert(b, a->type, from == 64 && to == 16 ? round_to_odd(b, a->x) : a->x);
}

/* Rounds to f16, and flushes what would be a denormal there to a zero of the same sign. */
static ir_instr *quantize(ir_builder *b, const spirv_args *a)
{
    ir_instr *half = spirv_convert(b, IR_OP_FCONVERT, ir_type_vector(IR_F16, ir_type_count(a->type)), a->x);
    ir_instr *rounded = spirv_convert(b, IR_OP_FCONVERT, a->type, half);
    ir_instr *is_tiny = ir_flt(b, ir_fabs(b, rounded), ir_const_float(b, a->type, 0x1p-14));
    return ir_select(b, is_tiny, ir_ftrunc(b, rounded), rounded);
}

const spirv_op spirv_conversion_ops[] = {
    SPIRV_FORMULA(ConvertFToU, "I:f", convert, IR_OP_F2U),
    SPIRV_FORMULA(ConvertFToS, "I:f", convert, IR_OP_F2I),
    SPIRV_FORMULA(ConvertSToF, "F:i", convert, IR_OP_I2F),
    SPIRV_FORMULA(ConvertUToF, "F:i", convert, IR_OP_U2F),
    SPIRV_FORMULA(UConvert, "I:i", convert, IR_OP_UCONVERT),
    SPIRV_FORMULA(SConvert, "I:i", convert, IR_OP_ICONVERT),
    SPIRV_FORMULA(ConvertPtrToU, "I:i", convert, IR_OP_UCONVERT),
    SPIRV_FORMULA(ConvertUToPtr, "I:i", convert, IR_OP_UCONVERT),
    SPIRV_FORMULA(FConvert, "F:f", convert_float, 0),
    SPIRV_FORMULA(QuantizeToF16, "f:f", quantize, 0),
    {0},
};
