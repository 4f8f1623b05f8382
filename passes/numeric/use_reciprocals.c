/* Divides and takes square roots through a reciprocal, if the profile says so. GPUs have no divider, and some
 * have no square root, so their compilers do the same.
 *
 *   fdiv x, y   ->   fmul x, (fdiv 1, y)          fsqrt x   ->   fdiv 1, (frsqrt x)
 *
 * The second rounding shows: 41 * (1 / 41) is just below 1, so mod(41, 41) is 41. The reciprocal itself is
 * correctly rounded, where the hardware's may be one ulp from that.
 */
#include "passes/passes.h"

static ir_instr *reciprocal(ir_builder *b, ir_instr *x)
{
    return ir_fdiv(b, ir_f32(b, 1), x);
}

static ir_instr *use_reciprocal(ir_builder *b, ir_instr *instr, const void *context)
{
    const ir_profile *profile = context;
    if (instr->type != IR_F32)
        return NULL;
    if (instr->op == IR_OP_FDIV && profile->division == IR_BY_RECIPROCAL)
        return ir_fmul(b, ir_source(instr, 0), reciprocal(b, ir_source(instr, 1)));
    if (instr->op == IR_OP_FSQRT && profile->square_root == IR_BY_RECIPROCAL)
        return reciprocal(b, ir_frsqrt(b, ir_source(instr, 0)));
    return NULL;
}

bool pass_use_reciprocals(ir_function *fn)
{
    const ir_profile *profile = fn->module->profile;
    return (profile->division == IR_BY_RECIPROCAL || profile->square_root == IR_BY_RECIPROCAL) &&
           pass_rewrite(fn, use_reciprocal, profile);
}
