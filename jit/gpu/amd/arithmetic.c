/* The arithmetic that RDNA has instructions of its own for. The IR spells each op out so that it has one
 * result everywhere, which can take a dozen instructions. This file picks the hardware's one instead:
 *
 *   - always, where the two agree;
 *   - without --exact-math, where they differ only by the hardware's error, as in a reciprocal;
 *   - in a graphics shader without --exact-math, where they differ in a corner that Vulkan leaves open and
 * that a picture does not show. A compute shader's results are compared bit for bit, so it keeps the IR's.
 */
#include <math.h>

#include "jit/gpu/amd/amd.h"

static bool approximates(const gpu_lowering *g, const ir_instr *instr)
{
    return g->flushes_denormals && instr->type == IR_F32;
}

static bool takes_liberties(const gpu_lowering *g, const ir_instr *instr)
{
    return approximates(g, instr) && gpu_is_graphics(g->l.source);
}

static LLVMValueRef operand(const jit_lowering *l, const ir_instr *instr, unsigned index)
{
    return jit_scalar(l, ir_source(instr, index), 0);
}

static LLVMValueRef call(const jit_lowering *l, const char *name, LLVMValueRef x)
{
    return gpu_call(l, name, gpu_float(l), x);
}

/* x if it is `op` with that constant as its source `index`, and otherwise NULL. */
static const ir_instr *with_constant(const ir_instr *x, ir_op op, unsigned index, float constant)
{
    return x->op == op && ir_is_f32(ir_source(x, index), constant) ? x : NULL;
}

/* t, if x is t - round(t). */
static const ir_instr *before_reduction(const ir_instr *x)
{
    bool matches = x->op == IR_OP_FSUB && ir_source(x, 1)->op == IR_OP_FROUND &&
                   ir_source(ir_source(x, 1), 0) == ir_source(x, 0);
    return matches ? ir_source(x, 0) : NULL;
}

/* The hardware measures angles in turns, and reduces them itself. AMD's profile has spelled that reduction
 * out (from_quadrant in reduce_angles.c), and made the angle radians again. Both steps are undone here. */
static void lower_sine(jit_lowering *l, const ir_instr *instr)
{
    const ir_instr *angle = ir_source(instr, 0), *whole = NULL;
    bool is_cosine = instr->op == IR_OP_FCOS;
    const ir_instr *turns =
        with_constant(angle, IR_OP_FMUL, 1, (float)(2 * M_PI)) ? ir_source(angle, 0) : NULL;
    if (turns && l->source->profile->angle_reduction == IR_ANGLES_QUADRANTS) {
        if (turns->op == IR_OP_SELECT)
            whole = before_reduction(ir_source(turns, 2));
        else if (with_constant(turns, IR_OP_FSUB, 0, 0.25f) && ir_source(turns, 1)->op == IR_OP_FABS)
            is_cosine = (whole = before_reduction(ir_source(ir_source(turns, 1), 0)));
    }
    LLVMValueRef x = turns ? jit_scalar(l, whole ?: turns, 0)
                           : LLVMBuildFMul(l->builder, jit_scalar(l, angle, 0),
                                           LLVMConstReal(gpu_float(l), (float)(M_1_PI / 2)), "");
    gpu_define(l, instr, call(l, is_cosine ? AMDGCN("cos.f32") : AMDGCN("sin.f32"), x));
}

static void lower_approximation(jit_lowering *l, const ir_instr *instr)
{
    const char *name = instr->op == IR_OP_FRSQRT  ? AMDGCN("rsq.f32")
                       : instr->op == IR_OP_FEXP2 ? AMDGCN("exp2.f32")
                                                  : AMDGCN("log.f32");
    gpu_define(l, instr, call(l, name, operand(l, instr, 0)));
}

/* In Direct3D 9's multiplication zero times infinity is zero, which gives pow(0, 0) and pow(1, inf). */
static LLVMValueRef power(const jit_lowering *l, LLVMValueRef x, LLVMValueRef y)
{
    LLVMValueRef product = gpu_call(l, AMDGCN("fmul.legacy"), gpu_float(l), y, call(l, AMDGCN("log.f32"), x));
    return call(l, AMDGCN("exp2.f32"), product);
}

static void lower_power(jit_lowering *l, const ir_instr *instr)
{
    LLVMValueRef x = operand(l, instr, 0);
    gpu_define(l, instr, power(l, jit_intrinsic(l, "llvm.fabs", &x, 1), operand(l, instr, 1)));
}

/* Whether it is x < 0 ? NaN : pow(abs(x), y), as the profile spells a power. The logarithm gives that NaN by
 * itself, unless y is zero. */
static bool is_power_of_any_sign(const ir_instr *select)
{
    const ir_instr *test = with_constant(ir_source(select, 0), IR_OP_FLT, 1, 0),
                   *result = ir_source(select, 2);
    if (!test || !ir_is_f32(ir_source(select, 1), NAN) || result->op != IR_OP_FPOW)
        return false;
    const ir_instr *base = ir_source(result, 0);
    return (base->op == IR_OP_FABS ? ir_source(base, 0) : base) == ir_source(test, 0);
}

static void lower_select(jit_lowering *l, const ir_instr *instr)
{
    if (takes_liberties(gpu_of(l), instr) && is_power_of_any_sign(instr))
        gpu_define(l, instr,
                   power(l, operand(l, ir_source(instr, 0), 0), operand(l, ir_source(instr, 2), 1)));
    else
        jit_lower_alu(l, instr);
}

static bool is_reciprocal(const gpu_lowering *g, const ir_instr *instr)
{
    return approximates(g, instr) && with_constant(instr, IR_OP_FDIV, 0, 1) &&
           g->l.source->profile->division == IR_BY_RECIPROCAL;
}

/* The divisions that the profile has not made products are those inside functions such as atan. */
static void lower_division(jit_lowering *l, const ir_instr *instr)
{
    bool is_plain = is_reciprocal(gpu_of(l), instr);
    if (!is_plain &&
        !(takes_liberties(gpu_of(l), instr) && l->source->profile->division == IR_BY_RECIPROCAL)) {
        jit_lower_alu(l, instr);
        return;
    }
    LLVMValueRef reciprocal = call(l, AMDGCN("rcp.f32"), operand(l, instr, 1));
    gpu_define(l, instr,
               is_plain ? reciprocal : LLVMBuildFMul(l->builder, operand(l, instr, 0), reciprocal, ""));
}

static void lower_square_root(jit_lowering *l, const ir_instr *instr)
{
    if (approximates(gpu_of(l), instr))
        gpu_define(l, instr, call(l, AMDGCN("sqrt.f32"), operand(l, instr, 0)));
    else
        jit_lower_alu(l, instr);
}

/* The hardware takes -0 to be less than +0, and the IR gives the second of two zeros. They agree if either
 * operand is a constant other than zero, and on max(x, +0). LLVM makes a clamp to 0 and 1 a modifier. */
static bool has_extreme(const gpu_lowering *g, const ir_instr *instr)
{
    const ir_instr *y = ir_source(instr, 1);
    bool agrees = ir_is_const(y) && !ir_is_f32(y, instr->op == IR_OP_FMAX ? -0.0f : 0.0f) &&
                  !isnan(float_from_bits((uint32_t)y->constant->bits[0]));
    return takes_liberties(g, instr) || (approximates(g, instr) && agrees);
}

static void lower_extreme(jit_lowering *l, const ir_instr *instr)
{
    if (has_extreme(gpu_of(l), instr))
        gpu_define(l, instr,
                   jit_intrinsic(l, instr->op == IR_OP_FMIN ? "llvm.minnum" : "llvm.maxnum",
                                 (LLVMValueRef[]){operand(l, instr, 0), operand(l, instr, 1)}, 2));
    else
        jit_lower_alu(l, instr);
}

/* Just below a whole number, x - floor(x) rounds to 1, and the hardware's fraction is the float before 1. */
static void lower_subtraction(jit_lowering *l, const ir_instr *instr)
{
    const ir_instr *y = ir_source(instr, 1);
    if (takes_liberties(gpu_of(l), instr) && y->op == IR_OP_FFLOOR && ir_source(y, 0) == ir_source(instr, 0))
        gpu_define(l, instr, call(l, AMDGCN("fract.f32"), operand(l, instr, 0)));
    else
        jit_lower_alu(l, instr);
}

/* The instruction saturates, and takes a NaN to 0, as the IR does. LLVM calls those cases undefined, which
 * only its constant folding would exploit. */
static void lower_to_integer(jit_lowering *l, const ir_instr *instr)
{
    LLVMValueRef x = operand(l, instr, 0);
    if (!takes_liberties(gpu_of(l), ir_source(instr, 0)) || instr->type != IR_I32 || LLVMIsConstant(x)) {
        jit_lower_alu(l, instr);
        return;
    }
    LLVMValueRef result =
        LLVMBuildCast(l->builder, instr->op == IR_OP_F2I ? LLVMFPToSI : LLVMFPToUI, x, gpu_int(l), "");
    gpu_define(l, instr, LLVMBuildFreeze(l->builder, result, ""));
}

/* Passes a value through empty inline assembly, which LLVM cannot optimize across. */
static LLVMValueRef hide_from_llvm(const jit_lowering *l, LLVMValueRef x)
{
    return jit_assembly(l, "", "=v,0", LLVMTypeOf(x), &x, 1, /*has_effect=*/false);
}

/* Left alone, LLVM merges the narrowing with a product before it. It adds +0 to do so, which loses a -0. */
static void lower_fconvert(jit_lowering *l, const ir_instr *instr)
{
    LLVMValueRef x = operand(l, instr, 0);
    if (instr->type == IR_F16)
        x = hide_from_llvm(l, x);
    gpu_define(l, instr, jit_emit_alu(l, instr, JIT_SCALAR, (LLVMValueRef[3]){x}));
}

bool amd_flushes(const gpu_lowering *g, const ir_instr *instr)
{
    if (instr->op == IR_OP_FMIN || instr->op == IR_OP_FMAX)
        return has_extreme(g, instr);
    return instr->op == IR_OP_FSQRT || instr->op == IR_OP_FRSQRT || instr->op == IR_OP_FEXP2 ||
           instr->op == IR_OP_FLOG2 || instr->op == IR_OP_FSIN || instr->op == IR_OP_FCOS ||
           instr->op == IR_OP_FPOW || is_reciprocal(g, instr) ||
           (takes_liberties(g, instr) && ir_has_trait(instr, IR_COMPONENTWISE | IR_CONVERGENT) &&
            instr->op != IR_OP_SELECT && instr->op != IR_OP_BITCAST && instr->op != IR_OP_FABS &&
            instr->op != IR_OP_FNEG);
}

void amd_set_up_arithmetic(jit_target *target)
{
    jit_lower_op **ops = target->ops;
    ops[IR_OP_FSIN] = ops[IR_OP_FCOS] = lower_sine;
    ops[IR_OP_FRSQRT] = ops[IR_OP_FEXP2] = ops[IR_OP_FLOG2] = lower_approximation;
    ops[IR_OP_FPOW] = lower_power;
    ops[IR_OP_SELECT] = lower_select;
    ops[IR_OP_FDIV] = lower_division;
    ops[IR_OP_FSQRT] = lower_square_root;
    ops[IR_OP_FMIN] = ops[IR_OP_FMAX] = lower_extreme;
    ops[IR_OP_FSUB] = lower_subtraction;
    ops[IR_OP_F2I] = ops[IR_OP_F2U] = lower_to_integer;
    ops[IR_OP_FCONVERT] = lower_fconvert;
}
