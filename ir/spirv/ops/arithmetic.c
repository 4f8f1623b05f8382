/* Translates SPIR-V's core arithmetic, comparisons and derivatives. */
#include <math.h>

#include "ir/spirv/reader.h"

/* Added to the IR op in a comparison's variant. */
enum {
    OP_MASK = 0xffff,
    SWAPPED = 1 << 16,
    NEGATED = 1 << 17,
};

/* The variant of an integer dot product. */
enum {
    FIRST_SIGNED = 1 << 0,
    SECOND_SIGNED = 1 << 1,
    ACCUMULATES = 1 << 2,
};

/* The variant of a derivative. One that is neither fine nor coarse is as the profile says. */
enum {
    ALONG_Y = 1 << 0,
    FINE = 1 << 1,
    COARSE = 1 << 2,
};

static ir_instr *compare(ir_builder *b, const spirv_args *a)
{
    bool swapped = a->variant & SWAPPED;
    ir_instr *result = ir_alu(b, a->variant & OP_MASK, swapped ? a->y : a->x, swapped ? a->x : a->y, NULL);
    return a->variant & NEGATED ? ir_not(b, result) : result;
}

static ir_instr *less_or_greater(ir_builder *b, const spirv_args *a)
{
    ir_instr *result = ir_or(b, ir_flt(b, a->x, a->y), ir_flt(b, a->y, a->x));
    return a->variant & NEGATED ? ir_not(b, result) : result;
}

static ir_instr *is_nan(ir_builder *b, const spirv_args *a)
{
    return ir_fne(b, a->x, a->x);
}

static ir_instr *is_infinite(ir_builder *b, const spirv_args *a)
{
    return ir_feq(b, ir_fabs(b, a->x), ir_const_float(b, a->x->type, INFINITY));
}

static ir_instr *reduce(ir_builder *b, const spirv_args *a)
{
    return spirv_reduce(b, a->variant, a->x);
}

/* The variant rounds the quotient. */
static ir_instr *float_remainder(ir_builder *b, const spirv_args *a)
{
    ir_instr *quotient = ir_alu(b, a->variant, ir_fdiv(b, a->x, a->y), NULL, NULL);
    return ir_fsub(b, a->x, ir_fmul(b, a->y, quotient));
}

/* The remainder that has the sign of the divisor. */
static ir_instr *signed_modulo(ir_builder *b, const spirv_args *a)
{
    uint64_t divisor = ir_is_const(a->y) && ir_type_count(a->type) == 1 ? a->y->constant->bits[0] : 0;
    if (__builtin_popcountll(divisor) == 1 && divisor <= bit_mask(ir_type_bits(a->type) - 1))
        return ir_and(b, a->x, ir_const_bits(b, a->type, divisor - 1));
    ir_instr *zero = ir_const_bits(b, a->type, 0);
    ir_instr *remainder = ir_irem(b, a->x, a->y);
    ir_instr *signs_differ = ir_ilt(b, ir_xor(b, remainder, a->y), zero);
    ir_instr *is_off = ir_and(b, signs_differ, ir_ine(b, remainder, zero));
    return ir_select(b, is_off, ir_iadd(b, remainder, a->y), remainder);
}

static ir_instr *times_scalar(ir_builder *b, const spirv_args *a)
{
    return ir_fmul(b, a->x, spirv_splat(b, a->y, a->type));
}

/* The variant is the op for the high half of the result, or for the low half of a sum or difference. */
static const spirv_value *read_extended_arithmetic(spirv_reader *r)
{
    ir_builder *b = &r->b;
    ir_op op = r->in.op->variant;
    ir_instr *x = spirv_number(r, 0, IR_KIND_INT), *y = spirv_typed(r, 1, x->type);
    ir_instr *result = ir_alu(b, op, x, y, NULL);
    if (op != IR_OP_IADD && op != IR_OP_ISUB)
        return spirv_pair(r, ir_imul(b, x, y), result);
    ir_instr *wrapped = op == IR_OP_IADD ? ir_ult(b, result, x) : ir_ult(b, x, y);
    return spirv_pair(r, result,
                      ir_select(b, wrapped, ir_const_bits(b, x->type, 1), ir_const_bits(b, x->type, 0)));
}

static ir_instr *saturating_add(ir_builder *b, ir_instr *x, ir_instr *y, bool is_signed)
{
    if (!is_signed)
        return ir_iadd(b, ir_umin(b, x, ir_not(b, y)), y);
    uint64_t largest = bit_mask(ir_type_bits(x->type) - 1);
    ir_instr *zero = ir_const_bits(b, x->type, 0);
    ir_instr *low = ir_isub(b, ir_const_bits(b, x->type, ~largest), ir_imin(b, y, zero));
    ir_instr *high = ir_isub(b, ir_const_bits(b, x->type, largest), ir_imax(b, y, zero));
    return ir_iadd(b, ir_imin(b, ir_imax(b, x, low), high), y);
}

/* A scalar operand is four packed bytes. */
static ir_instr *widen_factor(ir_builder *b, ir_instr *x, ir_type scalar, bool is_signed)
{
    if (x->type == IR_I32)
        x = spirv_bitcast(b, ir_type_vector(IR_I8, 4), x);
    ir_type type = ir_type_vector(scalar, ir_type_count(x->type));
    return spirv_convert(b, is_signed ? IR_OP_ICONVERT : IR_OP_UCONVERT, type, x);
}

static const spirv_value *read_integer_dot(spirv_reader *r)
{
    ir_builder *b = &r->b;
    unsigned variant = r->in.op->variant;
    ir_type type = r->in.type->ir;
    spirv_require(r, ir_type_is_int(type), "its result is not an integer");
    ir_instr *x = spirv_number(r, 0, IR_KIND_INT), *y = spirv_typed(r, 1, x->type);
    x = widen_factor(b, x, type, variant & FIRST_SIGNED);
    y = widen_factor(b, y, type, variant & SECOND_SIGNED);
    ir_instr *sum = spirv_reduce(b, IR_OP_IADD, ir_imul(b, x, y));
    if (variant & ACCUMULATES)
        sum = saturating_add(b, sum, spirv_typed(r, 2, sum->type), variant & FIRST_SIGNED);
    return spirv_leaf(r, r->in.type, sum);
}

static ir_instr *derivative_along(ir_builder *b, ir_instr *x, unsigned variant)
{
    static const ir_op ops[2][2] = {{IR_OP_DDX_FINE, IR_OP_DDY_FINE}, {IR_OP_DDX_COARSE, IR_OP_DDY_COARSE}};
    bool is_coarse = variant & (FINE | COARSE) ? variant & COARSE
                                               : b->fn->module->profile->derivatives == IR_DERIVATIVES_COARSE;
    return ir_emit(b, ops[is_coarse][variant & ALONG_Y], x->type, x);
}

static ir_instr *derivative(ir_builder *b, const spirv_args *a)
{
    return derivative_along(b, a->x, a->variant);
}

static ir_instr *derivative_width(ir_builder *b, const spirv_args *a)
{
    ir_instr *across = derivative_along(b, a->x, a->variant);
    ir_instr *down = derivative_along(b, a->x, a->variant | ALONG_Y);
    return ir_fadd(b, ir_fabs(b, across), ir_fabs(b, down));
}

#define PLAIN(op, signature, ir) SPIRV_FORMULA(op, signature, spirv_plain, IR_OP_##ir)

const spirv_op spirv_arithmetic_ops[] = {
    PLAIN(SNegate, "i:i", INEG),
    PLAIN(IAdd, "i:ii", IADD),
    PLAIN(ISub, "i:ii", ISUB),
    PLAIN(IMul, "i:ii", IMUL),
    PLAIN(UDiv, "i:ii", UDIV),
    PLAIN(SDiv, "i:ii", IDIV),
    PLAIN(UMod, "i:ii", UREM),
    PLAIN(SRem, "i:ii", IREM),
    SPIRV_FORMULA(SMod, "i:ii", signed_modulo, 0),
    SPIRV_VALUE(IAddCarry, read_extended_arithmetic, IR_OP_IADD),
    SPIRV_VALUE(ISubBorrow, read_extended_arithmetic, IR_OP_ISUB),
    SPIRV_VALUE(UMulExtended, read_extended_arithmetic, IR_OP_UMUL_HIGH),
    SPIRV_VALUE(SMulExtended, read_extended_arithmetic, IR_OP_IMUL_HIGH),
    SPIRV_VALUE(UDot, read_integer_dot, 0),
    SPIRV_VALUE(SUDot, read_integer_dot, FIRST_SIGNED),
    SPIRV_VALUE(SDot, read_integer_dot, FIRST_SIGNED | SECOND_SIGNED),
    SPIRV_VALUE(UDotAccSat, read_integer_dot, ACCUMULATES),
    SPIRV_VALUE(SUDotAccSat, read_integer_dot, ACCUMULATES | FIRST_SIGNED),
    SPIRV_VALUE(SDotAccSat, read_integer_dot, ACCUMULATES | FIRST_SIGNED | SECOND_SIGNED),

    PLAIN(FNegate, "f:f", FNEG),
    PLAIN(FAdd, "f:ff", FADD),
    PLAIN(FSub, "f:ff", FSUB),
    PLAIN(FMul, "f:ff", FMUL),
    PLAIN(FDiv, "f:ff", FDIV),
    SPIRV_FORMULA(FRem, "f:ff", float_remainder, IR_OP_FTRUNC),
    SPIRV_FORMULA(FMod, "f:ff", float_remainder, IR_OP_FFLOOR),
    SPIRV_FORMULA(VectorTimesScalar, "f:fs", times_scalar, 0),

    PLAIN(LogicalAnd, "b:bb", AND),
    PLAIN(LogicalOr, "b:bb", OR),
    PLAIN(LogicalNot, "b:b", NOT),
    PLAIN(LogicalNotEqual, "b:bb", XOR),
    SPIRV_FORMULA(LogicalEqual, "b:bb", compare, IR_OP_XOR | NEGATED),
    SPIRV_FORMULA(Any, "s:b", reduce, IR_OP_OR),
    SPIRV_FORMULA(All, "s:b", reduce, IR_OP_AND),

    PLAIN(IEqual, "B:ii", IEQ),
    PLAIN(INotEqual, "B:ii", INE),
    PLAIN(ULessThan, "B:ii", ULT),
    PLAIN(SLessThan, "B:ii", ILT),
    PLAIN(ULessThanEqual, "B:ii", ULE),
    PLAIN(SLessThanEqual, "B:ii", ILE),
    SPIRV_FORMULA(UGreaterThan, "B:ii", compare, IR_OP_ULT | SWAPPED),
    SPIRV_FORMULA(SGreaterThan, "B:ii", compare, IR_OP_ILT | SWAPPED),
    SPIRV_FORMULA(UGreaterThanEqual, "B:ii", compare, IR_OP_ULE | SWAPPED),
    SPIRV_FORMULA(SGreaterThanEqual, "B:ii", compare, IR_OP_ILE | SWAPPED),

    PLAIN(FOrdEqual, "B:ff", FEQ),
    PLAIN(FUnordNotEqual, "B:ff", FNE),
    PLAIN(FOrdLessThan, "B:ff", FLT),
    PLAIN(FOrdLessThanEqual, "B:ff", FLE),
    SPIRV_FORMULA(FOrdGreaterThan, "B:ff", compare, IR_OP_FLT | SWAPPED),
    SPIRV_FORMULA(FOrdGreaterThanEqual, "B:ff", compare, IR_OP_FLE | SWAPPED),
    SPIRV_FORMULA(FUnordLessThan, "B:ff", compare, IR_OP_FLE | SWAPPED | NEGATED),
    SPIRV_FORMULA(FUnordLessThanEqual, "B:ff", compare, IR_OP_FLT | SWAPPED | NEGATED),
    SPIRV_FORMULA(FUnordGreaterThan, "B:ff", compare, IR_OP_FLE | NEGATED),
    SPIRV_FORMULA(FUnordGreaterThanEqual, "B:ff", compare, IR_OP_FLT | NEGATED),
    SPIRV_FORMULA(FOrdNotEqual, "B:ff", less_or_greater, 0),
    SPIRV_FORMULA(FUnordEqual, "B:ff", less_or_greater, NEGATED),
    SPIRV_FORMULA(IsNan, "B:f", is_nan, 0),
    SPIRV_FORMULA(IsInf, "B:f", is_infinite, 0),

    SPIRV_FORMULA(DPdx, "f:f", derivative, 0),
    SPIRV_FORMULA(DPdy, "f:f", derivative, ALONG_Y),
    SPIRV_FORMULA(DPdxFine, "f:f", derivative, FINE),
    SPIRV_FORMULA(DPdyFine, "f:f", derivative, FINE | ALONG_Y),
    SPIRV_FORMULA(DPdxCoarse, "f:f", derivative, COARSE),
    SPIRV_FORMULA(DPdyCoarse, "f:f", derivative, COARSE | ALONG_Y),
    SPIRV_FORMULA(Fwidth, "f:f", derivative_width, 0),
    SPIRV_FORMULA(FwidthFine, "f:f", derivative_width, FINE),
    SPIRV_FORMULA(FwidthCoarse, "f:f", derivative_width, COARSE),
    {0},
};
