/* Lowers componentwise arithmetic. Each op is written once, for operands that may be scalars or vectors.
 * The IR defines a result for every input, so this never hands LLVM an input that LLVM calls undefined,
 * such as a division by zero or an oversized shift. */
#include <math.h>

#include "ir/float.h"
#include "ir/shader/wave.h"
#include "jit/lower/affine.h"
#include "jit/lower/packed.h"

/* The ops that are one LLVM instruction or intrinsic. A zero entry means that the op is not of that kind. */
static const LLVMOpcode instructions[IR_OP_COUNT] = {
    [IR_OP_IADD] = LLVMAdd,  [IR_OP_ISUB] = LLVMSub,  [IR_OP_IMUL] = LLVMMul,  [IR_OP_AND] = LLVMAnd,
    [IR_OP_OR] = LLVMOr,     [IR_OP_XOR] = LLVMXor,   [IR_OP_FADD] = LLVMFAdd, [IR_OP_FSUB] = LLVMFSub,
    [IR_OP_FMUL] = LLVMFMul, [IR_OP_FDIV] = LLVMFDiv,
};

static const LLVMOpcode shifts[IR_OP_COUNT] = {
    [IR_OP_SHL] = LLVMShl,
    [IR_OP_ISHR] = LLVMAShr,
    [IR_OP_USHR] = LLVMLShr,
};

static const LLVMOpcode casts[IR_OP_COUNT] = {
    [IR_OP_I2F] = LLVMSIToFP,
    [IR_OP_U2F] = LLVMUIToFP,
    [IR_OP_BITCAST] = LLVMBitCast,
};

static const LLVMIntPredicate int_comparisons[IR_OP_COUNT] = {
    [IR_OP_IEQ] = LLVMIntEQ,  [IR_OP_INE] = LLVMIntNE,  [IR_OP_ILT] = LLVMIntSLT,
    [IR_OP_ILE] = LLVMIntSLE, [IR_OP_ULT] = LLVMIntULT, [IR_OP_ULE] = LLVMIntULE,
};

static const LLVMRealPredicate float_comparisons[IR_OP_COUNT] = {
    [IR_OP_FEQ] = LLVMRealOEQ,
    [IR_OP_FNE] = LLVMRealUNE,
    [IR_OP_FLT] = LLVMRealOLT,
    [IR_OP_FLE] = LLVMRealOLE,
};

static const char *const intrinsics[IR_OP_COUNT] = {
    [IR_OP_IMIN] = "llvm.smin",        [IR_OP_IMAX] = "llvm.smax",
    [IR_OP_UMIN] = "llvm.umin",        [IR_OP_UMAX] = "llvm.umax",
    [IR_OP_BIT_COUNT] = "llvm.ctpop",  [IR_OP_BIT_REVERSE] = "llvm.bitreverse",
    [IR_OP_FFMA] = "llvm.fma",         [IR_OP_FABS] = "llvm.fabs",
    [IR_OP_FSQRT] = "llvm.sqrt",       [IR_OP_FFLOOR] = "llvm.floor",
    [IR_OP_FCEIL] = "llvm.ceil",       [IR_OP_FTRUNC] = "llvm.trunc",
    [IR_OP_FROUND] = "llvm.roundeven",
};

static LLVMValueRef multiply_high(const jit_lowering *l, const ir_instr *instr, LLVMValueRef x,
                                  LLVMValueRef y)
{
    LLVMBuilderRef b = l->builder;
    unsigned bits = ir_type_bits(instr->type);
    bool is_signed = instr->op == IR_OP_IMUL_HIGH;
    LLVMTypeRef wide = jit_type_like(jit_int_type(l, 2 * bits), x);
    LLVMValueRef wide_x = LLVMBuildIntCast2(b, x, wide, is_signed, "");
    LLVMValueRef product = LLVMBuildMul(b, wide_x, LLVMBuildIntCast2(b, y, wide, is_signed, ""), "");
    return LLVMBuildTrunc(b, LLVMBuildLShr(b, product, jit_const_int(wide, bits), ""), LLVMTypeOf(x), "");
}

/* The caller ensures that the divisor is not zero, and that the quotient does not overflow. */
static LLVMValueRef plain_quotient(const jit_lowering *l, unsigned bits, bool is_signed, LLVMValueRef x,
                                   LLVMValueRef y)
{
    LLVMBuilderRef b = l->builder;
    if (bits > 32 || LLVMIsConstant(y) || LLVMGetTypeKind(LLVMTypeOf(x)) != LLVMVectorTypeKind)
        return LLVMBuildBinOp(b, is_signed ? LLVMSDiv : LLVMUDiv, x, y, "");
    /* No CPU divides vectors of integers, and a double holds this quotient closely enough to truncate. */
    LLVMTypeRef real = jit_type(l, IR_F64, JIT_VECTOR);
    LLVMOpcode widen = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef dividend = LLVMBuildCast(b, widen, x, real, "");
    LLVMValueRef quotient = LLVMBuildFDiv(b, dividend, LLVMBuildCast(b, widen, y, real, ""), "");
    return LLVMBuildCast(b, is_signed ? LLVMFPToSI : LLVMFPToUI, quotient, LLVMTypeOf(x), "");
}

static LLVMValueRef divide(const jit_lowering *l, const ir_instr *instr, LLVMValueRef x, LLVMValueRef y)
{
    LLVMBuilderRef b = l->builder;
    LLVMTypeRef type = LLVMTypeOf(x);
    bool is_signed = instr->op == IR_OP_IDIV || instr->op == IR_OP_IREM;
    LLVMValueRef by_zero = LLVMBuildIsNull(b, y, ""), ones = LLVMConstAllOnes(type);
    LLVMValueRef negates =
        is_signed ? LLVMBuildICmp(b, LLVMIntEQ, y, ones, "") : LLVMConstNull(LLVMTypeOf(by_zero));
    LLVMValueRef divisor =
        LLVMBuildSelect(b, LLVMBuildOr(b, by_zero, negates, ""), jit_const_int(type, 1), y, "");

    LLVMValueRef quotient = plain_quotient(l, ir_type_bits(instr->type), is_signed, x, divisor);
    quotient = LLVMBuildSelect(b, negates, LLVMBuildNeg(b, x, ""), quotient, "");
    if (instr->op == IR_OP_IDIV || instr->op == IR_OP_UDIV)
        return LLVMBuildSelect(b, by_zero, ones, quotient, "");
    return LLVMBuildSub(b, x, LLVMBuildMul(b, quotient, y, ""), "");
}

static LLVMValueRef is_nan(const jit_lowering *l, LLVMValueRef x)
{
    return LLVMBuildFCmp(l->builder, LLVMRealUNO, x, x, "");
}

/* The inner select is x86's min or max instruction; the outer one folds away when y is a constant. */
static LLVMValueRef extreme(const jit_lowering *l, LLVMRealPredicate x_wins, LLVMValueRef x, LLVMValueRef y)
{
    LLVMValueRef winner = LLVMBuildSelect(l->builder, LLVMBuildFCmp(l->builder, x_wins, x, y, ""), x, y, "");
    return LLVMBuildSelect(l->builder, is_nan(l, y), x, winner, "");
}

/* The select is on integers, since LLVM is free to take one NaN for another. */
static LLVMValueRef canonical_nan(const jit_lowering *l, unsigned bits, LLVMValueRef x)
{
    LLVMTypeRef raw = jit_type_like(jit_int_type(l, bits), x);
    LLVMValueRef nan = jit_const_int(raw, ir_float_canonical_nan(bits));
    LLVMValueRef x_bits = LLVMBuildBitCast(l->builder, x, raw, "");
    return LLVMBuildBitCast(l->builder, LLVMBuildSelect(l->builder, is_nan(l, x), nan, x_bits, ""),
                            LLVMTypeOf(x), "");
}

/* LLVM's saturating conversions go lane by lane on x86. */
static LLVMValueRef float_to_int(const jit_lowering *l, const ir_instr *instr, LLVMValueRef x,
                                 LLVMTypeRef type)
{
    LLVMBuilderRef b = l->builder;
    bool is_signed = instr->op == IR_OP_F2I;
    unsigned magnitude_bits = ir_type_bits(instr->type) - is_signed;
    double end = ldexp(1, (int)magnitude_bits);
    LLVMValueRef raised = extreme(l, LLVMRealOGT, x, jit_const_float(LLVMTypeOf(x), is_signed ? -end : 0));
    LLVMValueRef result = LLVMBuildCast(b, is_signed ? LLVMFPToSI : LLVMFPToUI, raised, type, "");
    LLVMValueRef too_large = LLVMBuildFCmp(b, LLVMRealOGE, x, jit_const_float(LLVMTypeOf(x), end), "");
    result = LLVMBuildSelect(b, too_large, jit_const_int(type, bit_mask(magnitude_bits)), result, "");
    return is_signed ? LLVMBuildSelect(b, is_nan(l, x), LLVMConstNull(type), result, "") : result;
}

/* On AArch64, LLVM converts a vector of i64 to f32 by way of f64, which rounds twice. This folds the bits
 * that an f64 cannot hold into the lowest that it can, so that the first step is exact. */
static LLVMValueRef round_to_odd(const jit_lowering *l, bool is_signed, LLVMValueRef x)
{
    LLVMBuilderRef b = l->builder;
    LLVMTypeRef type = LLVMTypeOf(x);
    const uint64_t exact = (uint64_t)1 << 53;
    LLVMValueRef low = jit_const_int(type, bit_mask(64 - 53));
    LLVMValueRef carry = LLVMBuildAdd(b, LLVMBuildAnd(b, x, low, ""), low, "");
    LLVMValueRef odd = LLVMBuildAnd(b, LLVMBuildOr(b, x, carry, ""), LLVMBuildNot(b, low, ""), "");
    LLVMValueRef from_least = LLVMBuildAdd(b, x, jit_const_int(type, is_signed ? exact : 0), "");
    LLVMValueRef fits = LLVMBuildICmp(b, LLVMIntULT, from_least, jit_const_int(type, exact << is_signed), "");
    return LLVMBuildSelect(b, fits, x, odd, "");
}

static LLVMValueRef convert_float(const jit_lowering *l, const ir_instr *instr, LLVMValueRef x,
                                  LLVMTypeRef type)
{
    LLVMTypeRef half = jit_type_like(LLVMHalfTypeInContext(l->context), x);
    if (ir_source(instr, 0)->type == IR_F16)
        x = LLVMBuildBitCast(l->builder, x, half, "");
    LLVMValueRef result = LLVMBuildFPCast(l->builder, x, instr->type == IR_F16 ? half : type, "");
    return LLVMBuildBitCast(l->builder, result, type, "");
}

/* An intrinsic whose second argument asks for a defined result on every input. */
static LLVMValueRef total_intrinsic(const jit_lowering *l, const char *name, LLVMValueRef x)
{
    return jit_intrinsic(l, name, (LLVMValueRef[]){x, LLVMConstNull(jit_int_type(l, 1))}, 2);
}

static LLVMValueRef emit_compound(const jit_lowering *l, const ir_instr *instr, LLVMTypeRef type,
                                  const LLVMValueRef *x)
{
    switch (instr->op) {
    case IR_OP_IMUL_HIGH:
    case IR_OP_UMUL_HIGH:
        return multiply_high(l, instr, x[0], x[1]);
    case IR_OP_IDIV:
    case IR_OP_UDIV:
    case IR_OP_IREM:
    case IR_OP_UREM:
        return divide(l, instr, x[0], x[1]);
    case IR_OP_INEG:
        return LLVMBuildNeg(l->builder, x[0], "");
    case IR_OP_NOT:
        return LLVMBuildNot(l->builder, x[0], "");
    case IR_OP_IABS:
        return total_intrinsic(l, "llvm.abs", x[0]);
    case IR_OP_CLZ:
        return total_intrinsic(l, "llvm.ctlz", x[0]);
    case IR_OP_FNEG:
        return LLVMBuildFNeg(l->builder, x[0], "");
    case IR_OP_FMIN:
        return extreme(l, LLVMRealOLT, x[0], x[1]);
    case IR_OP_FMAX:
        return extreme(l, LLVMRealOGT, x[0], x[1]);
    case IR_OP_FCANON:
        return canonical_nan(l, ir_type_bits(instr->type), x[0]);
    case IR_OP_SELECT:
        return jit_select(l, x[0], x[1], x[2]);
    case IR_OP_ICONVERT:
    case IR_OP_UCONVERT:
        return LLVMBuildIntCast2(l->builder, x[0], type, instr->op == IR_OP_ICONVERT, "");
    case IR_OP_FCONVERT:
        return convert_float(l, instr, x[0], type);
    case IR_OP_F2I:
    case IR_OP_F2U:
        return float_to_int(l, instr, x[0], type);
    default:
        __builtin_unreachable();
    }
}

LLVMValueRef jit_emit_alu(const jit_lowering *l, const ir_instr *instr, bool vector, LLVMValueRef *x)
{
    LLVMBuilderRef b = l->builder;
    LLVMTypeRef type = jit_type(l, instr->type, vector);
    ir_op op = instr->op;
    if (instructions[op])
        return LLVMBuildBinOp(b, instructions[op], x[0], x[1], "");
    if (shifts[op]) {
        LLVMValueRef count = LLVMBuildAnd(b, x[1], jit_const_int(type, ir_type_bits(instr->type) - 1), "");
        return LLVMBuildBinOp(b, shifts[op], x[0], count, "");
    }
    if ((op == IR_OP_I2F || op == IR_OP_U2F) && instr->type == IR_F32 && ir_source(instr, 0)->type == IR_I64)
        return LLVMBuildCast(b, casts[op], round_to_odd(l, op == IR_OP_I2F, x[0]), type, "");
    if (casts[op])
        return LLVMBuildCast(b, casts[op], x[0], type, "");
    if (int_comparisons[op])
        return jit_to_bool(l, LLVMBuildICmp(b, int_comparisons[op], x[0], x[1], ""));
    if (float_comparisons[op])
        return jit_to_bool(l, LLVMBuildFCmp(b, float_comparisons[op], x[0], x[1], ""));
    if (intrinsics[op])
        return jit_intrinsic(l, intrinsics[op], x, instr->source_count);
    return emit_compound(l, instr, type, x);
}

/* Whether to compute an op for each quad in scalar code too. Addresses are often derived from values that
 * have a scalar for each quad, and a load can then use those scalars directly. LLVM deletes whichever form
 * nothing uses. */
static bool keeps_quads(const jit_lowering *l, const ir_instr *instr)
{
    if (!jit_is_vector(l, instr) || !ir_type_is_int(instr->type))
        return false;
    for (unsigned i = 0; i < instr->source_count; i++) {
        if (!jit_has_quads(l, ir_source(instr, i)))
            return false;
    }
    return true;
}

void jit_lower_alu(jit_lowering *l, const ir_instr *instr)
{
    jit_component *result = jit_define(l, instr);
    bool vector = jit_is_vector(l, instr);
    LLVMValueRef operands[3] = {0};
    /* A bool is also computed for each part, since a mask register is slow to shuffle. */
    if (jit_lower_packed_alu(l, instr) && !ir_type_is_bool(instr->type))
        return;
    for (unsigned part = 0; part < jit_part_count(l, instr); part++) {
        for (unsigned i = 0; i < instr->source_count; i++)
            operands[i] = jit_part(l, ir_source(instr, i), 0, part, vector);
        result->parts[part] = jit_emit_alu(l, instr, vector, operands);
    }
    jit_propagate_affine(l, instr);
    if (!keeps_quads(l, instr))
        return;
    LLVMValueRef *quads = jit_define_quads(l, result);
    for (unsigned quad = 0; quad < l->shape.width / 4; quad++) {
        for (unsigned i = 0; i < instr->source_count; i++)
            operands[i] = jit_quad(l, ir_source(instr, i), quad);
        quads[quad] = jit_emit_alu(l, instr, JIT_SCALAR, operands);
    }
}

LLVMValueRef jit_emit_combine(const jit_lowering *l, const ir_instr *instr, bool vector, LLVMValueRef left,
                              LLVMValueRef right)
{
    ir_instr binary = {.op = ir_combiner_op(instr->imm[0]), .type = instr->type, .source_count = 2};
    return jit_emit_alu(l, &binary, vector, (LLVMValueRef[3]){left, right});
}
