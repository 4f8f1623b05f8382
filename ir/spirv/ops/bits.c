/* Operations on the bits of integers and floats: shifts, fields, packing and exponents. */
#include <math.h>

#include "ir/spirv/memory.h"

static ir_instr *shift_by(ir_builder *b, ir_op op, ir_instr *x, unsigned count)
{
    return count ? ir_alu(b, op, x, ir_const_bits(b, x->type, count), NULL) : x;
}

ir_instr *spirv_bitcast(ir_builder *b, ir_type type, ir_instr *x)
{
    unsigned from = ir_type_bits(x->type), to = ir_type_bits(type), count = ir_type_count(type);
    if (from * ir_type_count(x->type) != to * count)
        return x;
    if (from == to)
        return spirv_convert(b, IR_OP_BITCAST, type, x);

    x = spirv_convert(b, IR_OP_BITCAST, ir_type_as_int(x->type), x);
    ir_instr *components[IR_MAX_COMPONENTS] = {0};
    for (unsigned bit = 0; bit < to * count; bit += MIN(from, to)) {
        ir_instr *piece = shift_by(b, IR_OP_USHR, ir_extract(b, x, bit / from), bit % from);
        piece = shift_by(b, IR_OP_SHL, ir_uconvert(b, IR_KIND_INT | to, piece), bit % to);
        components[bit / to] = bit % to ? ir_or(b, components[bit / to], piece) : piece;
    }
    return spirv_convert(b, IR_OP_BITCAST, type, ir_vec(b, count, components));
}

static ir_instr *bitcast(ir_builder *b, const spirv_args *a)
{
    return spirv_bitcast(b, a->type, a->x);
}

static ir_instr *shift(ir_builder *b, const spirv_args *a)
{
    return ir_alu(b, a->variant, a->x, spirv_convert(b, IR_OP_UCONVERT, a->type, a->y), NULL);
}

/* A field's offset or size, for each component of `type`. */
static ir_instr *field_bound(ir_builder *b, ir_type type, ir_instr *scalar)
{
    return spirv_splat(b, spirv_convert(b, IR_OP_UCONVERT, ir_type_scalar(type), scalar), type);
}

/* Moves the top `count` bits of `x` to the bottom. A shift alone would wrap around for a count of 0. */
static ir_instr *keep_top(ir_builder *b, ir_op op, ir_instr *x, ir_instr *count)
{
    ir_instr *zero = ir_const_bits(b, x->type, 0);
    return ir_select(b, ir_ieq(b, count, zero), zero, ir_alu(b, op, x, ir_ineg(b, count), NULL));
}

static ir_instr *insert_field(ir_builder *b, const spirv_args *a)
{
    ir_instr *offset = field_bound(b, a->type, a->z), *count = field_bound(b, a->type, a->w);
    ir_instr *ones = keep_top(b, IR_OP_USHR, ir_const_bits(b, a->type, UINT64_MAX), count);
    ir_instr *mask = ir_shl(b, ones, offset);
    return ir_or(b, ir_and(b, a->x, ir_not(b, mask)), ir_and(b, ir_shl(b, a->y, offset), mask));
}

static ir_instr *extract_field(ir_builder *b, const spirv_args *a)
{
    ir_instr *offset = field_bound(b, a->type, a->y), *count = field_bound(b, a->type, a->z);
    return keep_top(b, a->variant, ir_shl(b, a->x, ir_ineg(b, ir_iadd(b, offset, count))), count);
}

static ir_instr *count_bits(ir_builder *b, const spirv_args *a)
{
    return spirv_convert(b, IR_OP_UCONVERT, a->type, ir_bit_count(b, a->x));
}

/* -1 for zero. */
static ir_instr *highest_bit(ir_builder *b, ir_type type, ir_instr *x)
{
    ir_instr *index = ir_isub(b, ir_const_bits(b, x->type, ir_type_bits(x->type) - 1), ir_clz(b, x));
    return spirv_convert(b, IR_OP_ICONVERT, type, index);
}

static ir_instr *find_lowest(ir_builder *b, const spirv_args *a)
{
    return highest_bit(b, a->type, ir_and(b, a->x, ir_ineg(b, a->x)));
}

static ir_instr *find_highest(ir_builder *b, const spirv_args *a)
{
    return highest_bit(b, a->type, a->x);
}

static ir_instr *find_highest_signed(ir_builder *b, const spirv_args *a)
{
    ir_instr *sign = shift_by(b, IR_OP_ISHR, a->x, ir_type_bits(a->x->type) - 1);
    return highest_bit(b, a->type, ir_xor(b, a->x, sign));
}

/* The fields of an i32 that hold the components of `vector`. */
static ir_type packed_fields(ir_type vector)
{
    return ir_type_vector(ir_type_count(vector) == 4 ? IR_I8 : IR_I16, ir_type_count(vector));
}

/* The variant says whether the fields are signed, in this and the next. */
static ir_instr *pack_normalized(ir_builder *b, const spirv_args *a)
{
    ir_type type = a->x->type, fields = packed_fields(type);
    ir_instr *scale = ir_const_float(b, type, (double)bit_mask(ir_type_bits(fields) - a->variant));
    ir_instr *scaled = ir_fround(b, ir_fmul(b, spirv_clamp(b, a->x, a->variant ? -1 : 0, 1), scale));
    ir_instr *integers = ir_f2i(b, ir_type_as_int(type), scaled);
    return spirv_bitcast(b, a->type, spirv_convert(b, IR_OP_UCONVERT, fields, integers));
}

static ir_instr *unpack_normalized(ir_builder *b, const spirv_args *a)
{
    ir_type fields = packed_fields(a->type);
    ir_instr *integers = spirv_convert(b, a->variant ? IR_OP_ICONVERT : IR_OP_UCONVERT,
                                       ir_type_as_int(a->type), spirv_bitcast(b, fields, a->x));
    ir_instr *scale = ir_const_float(b, a->type, (double)bit_mask(ir_type_bits(fields) - a->variant));
    ir_instr *value = ir_fdiv(b, ir_i2f(b, a->type, integers), scale);
    return a->variant ? ir_fmax(b, value, ir_const_float(b, a->type, -1)) : value;
}

static ir_instr *pack_half(ir_builder *b, const spirv_args *a)
{
    return spirv_bitcast(b, a->type, ir_fconvert(b, ir_type_vector(IR_F16, 2), a->x));
}

static ir_instr *unpack_half(ir_builder *b, const spirv_args *a)
{
    return ir_fconvert(b, a->type, spirv_bitcast(b, ir_type_vector(IR_F16, 2), a->x));
}

static unsigned fraction_bits(ir_type type)
{
    return ir_type_bits(type) == 16 ? 10 : ir_type_bits(type) == 32 ? 23 : 52;
}

static int64_t exponent_bias(ir_type type)
{
    return (int64_t)bit_mask(ir_type_bits(type) - fraction_bits(type) - 2);
}

static ir_instr *power_of_two(ir_builder *b, ir_type type, ir_instr *exponent)
{
    ir_instr *biased = ir_iadd(b, exponent, ir_const_bits(b, exponent->type, exponent_bias(type)));
    biased = spirv_convert(b, IR_OP_UCONVERT, ir_type_as_int(type), biased);
    return ir_bitcast(b, type, shift_by(b, IR_OP_SHL, biased, fraction_bits(type)));
}

/* The power itself may be out of range where the product is not, and three factors span every float. The
 * largest comes last, so that a denormal result is rounded only once. */
static ir_instr *load_exponent(ir_builder *b, const spirv_args *a)
{
    ir_type integers = ir_type_vector(IR_I32, ir_type_count(a->type));
    int64_t bias = exponent_bias(a->type);
    ir_instr *rest = spirv_saturate_to_i32(b, a->y), *steps[3], *product = a->x;
    for (size_t i = COUNT_OF(steps); i--;) {
        steps[i] = ir_imin(b, ir_imax(b, rest, ir_const_bits(b, integers, 1 - bias)),
                           ir_const_bits(b, integers, bias));
        rest = ir_isub(b, rest, steps[i]);
    }
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        product = ir_fmul(b, product, power_of_two(b, a->type, steps[i]));
    return product;
}

/* Gives the first result, and stores the second through operand 1; or with no such operand, gives both. */
static const spirv_value *two_results(spirv_reader *r, ir_instr *first, ir_instr *second)
{
    bool is_struct = r->in.count < 2;
    spirv_pointer pointer = is_struct ? (spirv_pointer){0} : spirv_pointer_operand(r, 1);
    const spirv_type *type = pointer.to.type;
    if (is_struct)
        type = r->in.type->length == 2 ? spirv_part_type(r->in.type, 1) : r->in.type;
    if (ir_type_is_int(second->type) && ir_type_is_int(type->ir))
        second = spirv_convert(&r->b, IR_OP_ICONVERT, type->ir, second);
    if (is_struct)
        return spirv_pair(r, first, second);
    spirv_store(r, pointer, spirv_leaf(r, type, second));
    return spirv_leaf(r, r->in.type, first);
}

static const spirv_value *read_split_exponent(spirv_reader *r)
{
    ir_builder *b = &r->b;
    ir_instr *x = spirv_number(r, 0, IR_KIND_FLOAT);
    ir_type type = x->type, integers = ir_type_as_int(type);
    unsigned fraction = fraction_bits(type);
    int64_t of_half = exponent_bias(type) - 1; /* the exponent field of 0.5 */
    uint64_t field = bit_mask(ir_type_bits(type) - 1) & ~bit_mask(fraction);

    ir_instr *is_denormal = ir_flt(b, ir_fabs(b, x), ir_const_float(b, type, ldexp(1, (int)-of_half)));
    ir_instr *scaled = ir_fmul(b, x, ir_const_float(b, type, ldexp(1, (int)fraction)));
    ir_instr *bits = ir_bitcast(b, integers, ir_select(b, is_denormal, scaled, x));
    ir_instr *bias = ir_select(b, is_denormal, ir_const_bits(b, integers, of_half + fraction),
                               ir_const_bits(b, integers, of_half));
    ir_instr *exponent =
        shift_by(b, IR_OP_USHR, ir_and(b, bits, ir_const_bits(b, integers, field)), fraction);
    ir_instr *significand = ir_or(b, ir_and(b, bits, ir_const_bits(b, integers, ~field)),
                                  ir_const_bits(b, integers, (uint64_t)of_half << fraction));

    ir_instr *is_zero = ir_feq(b, x, ir_const_float(b, type, 0));
    return two_results(r, ir_select(b, is_zero, x, ir_bitcast(b, type, significand)),
                       ir_select(b, is_zero, ir_const_bits(b, integers, 0), ir_isub(b, exponent, bias)));
}

static const spirv_value *read_split_whole(spirv_reader *r)
{
    ir_builder *b = &r->b;
    ir_instr *x = spirv_number(r, 0, IR_KIND_FLOAT), *whole = ir_ftrunc(b, x);
    ir_instr *zero = ir_const_float(b, x->type, 0); /* also for an infinity */
    ir_instr *part = ir_select(b, ir_feq(b, x, whole), zero, ir_fsub(b, x, whole));
    return two_results(r, r->has_float_controls ? spirv_copy_sign(b, part, x) : part, whole);
}

const spirv_op spirv_bit_ops[] = {
    SPIRV_FORMULA(Bitcast, "N:N", bitcast, 0),
    SPIRV_FORMULA(Not, "i:i", spirv_plain, IR_OP_NOT),
    SPIRV_FORMULA(BitwiseAnd, "i:ii", spirv_plain, IR_OP_AND),
    SPIRV_FORMULA(BitwiseOr, "i:ii", spirv_plain, IR_OP_OR),
    SPIRV_FORMULA(BitwiseXor, "i:ii", spirv_plain, IR_OP_XOR),
    SPIRV_FORMULA(ShiftLeftLogical, "i:iI", shift, IR_OP_SHL),
    SPIRV_FORMULA(ShiftRightLogical, "i:iI", shift, IR_OP_USHR),
    SPIRV_FORMULA(ShiftRightArithmetic, "i:iI", shift, IR_OP_ISHR),
    SPIRV_FORMULA(BitFieldInsert, "i:iikk", insert_field, 0),
    SPIRV_FORMULA(BitFieldSExtract, "i:ikk", extract_field, IR_OP_ISHR),
    SPIRV_FORMULA(BitFieldUExtract, "i:ikk", extract_field, IR_OP_USHR),
    SPIRV_FORMULA(BitReverse, "i:i", spirv_plain, IR_OP_BIT_REVERSE),
    SPIRV_FORMULA(BitCount, "I:i", count_bits, 0),
    {0},
};

const spirv_op spirv_glsl_bit_ops[] = {
    SPIRV_GLSL_FORMULA(FindILsb, "I:i", find_lowest, 0),
    SPIRV_GLSL_FORMULA(FindUMsb, "I:i", find_highest, 0),
    SPIRV_GLSL_FORMULA(FindSMsb, "I:i", find_highest_signed, 0),
    SPIRV_GLSL_FORMULA(PackUnorm4x8, "k:f", pack_normalized, false),
    SPIRV_GLSL_FORMULA(PackUnorm2x16, "k:f", pack_normalized, false),
    SPIRV_GLSL_FORMULA(PackSnorm4x8, "k:f", pack_normalized, true),
    SPIRV_GLSL_FORMULA(PackSnorm2x16, "k:f", pack_normalized, true),
    SPIRV_GLSL_FORMULA(PackHalf2x16, "k:f", pack_half, 0),
    SPIRV_GLSL_FORMULA(PackDouble2x32, "S:i", bitcast, 0),
    SPIRV_GLSL_FORMULA(UnpackUnorm4x8, "V:k", unpack_normalized, false),
    SPIRV_GLSL_FORMULA(UnpackUnorm2x16, "V:k", unpack_normalized, false),
    SPIRV_GLSL_FORMULA(UnpackSnorm4x8, "V:k", unpack_normalized, true),
    SPIRV_GLSL_FORMULA(UnpackSnorm2x16, "V:k", unpack_normalized, true),
    SPIRV_GLSL_FORMULA(UnpackHalf2x16, "V:k", unpack_half, 0),
    SPIRV_GLSL_FORMULA(UnpackDouble2x32, "N:S", bitcast, 0),
    SPIRV_GLSL_FORMULA(Ldexp, "f:fI", load_exponent, 0),
    SPIRV_GLSL_VALUE(Frexp, read_split_exponent),
    SPIRV_GLSL_VALUE(FrexpStruct, read_split_exponent),
    SPIRV_GLSL_VALUE(Modf, read_split_whole),
    SPIRV_GLSL_VALUE(ModfStruct, read_split_whole),
    {0},
};
