/* Expands the fused multiply-add (FMA) that the target does not have. In f64 the IR defines `ffma` as a
 * multiplication and then an addition. In f32 it must round only once, which a CPU without FMA has to
 * emulate.
 *
 * The product of two f32 is exact in f64. Rounding the sum to f64 and then to f32 could go wrong by double
 * rounding. So the first rounding is "round to odd": an inexact sum gets its last bit set, and can then
 * never look like a tie. Knuth's two-sum tells whether the sum was inexact.
 */
#include "passes/passes.h"

static ir_instr *sum_rounded_to_odd(ir_builder *b, ir_instr *x, ir_instr *y)
{
    ir_instr *sum = ir_fadd(b, x, y), *y_part = ir_fsub(b, sum, x);
    ir_instr *x_lost = ir_fsub(b, x, ir_fsub(b, sum, y_part));
    ir_instr *lost = ir_fadd(b, x_lost, ir_fsub(b, y, y_part));
    /* False when the sum is not finite, for then `lost` is NaN. */
    ir_instr *inexact = ir_flt(b, ir_const_bits(b, IR_F64, 0), ir_fabs(b, lost));

    ir_instr *bits = ir_bitcast(b, IR_I64, sum);
    ir_instr *signs = ir_xor(b, bits, ir_bitcast(b, IR_I64, lost));
    ir_instr *truncated = ir_isub(b, bits, ir_ushr(b, signs, ir_const_bits(b, IR_I64, 63)));
    ir_instr *odd = ir_or(b, truncated, ir_const_bits(b, IR_I64, 1));
    return ir_select(b, inexact, ir_bitcast(b, IR_F64, odd), sum);
}

static ir_instr *expand(ir_builder *b, ir_instr *instr, const void *context)
{
    const pass_target *target = context;
    if (instr->op != IR_OP_FFMA)
        return NULL;
    if (instr->type == IR_F64)
        return ir_fadd(b, ir_fmul(b, ir_source(instr, 0), ir_source(instr, 1)), ir_source(instr, 2));
    if (instr->type != IR_F32 || target->has_fma)
        return NULL;
    ir_instr *wide[3];
    for (unsigned i = 0; i < 3; i++)
        wide[i] = ir_fconvert(b, IR_F64, ir_source(instr, i));
    return ir_fconvert(b, IR_F32, sum_rounded_to_odd(b, ir_fmul(b, wide[0], wide[1]), wide[2]));
}

bool pass_expand_fma(ir_function *fn, pass_runner *runner)
{
    return pass_rewrite(fn, expand, runner->target);
}
