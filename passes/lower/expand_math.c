/* Replaces each transcendental op by its polynomial definition in ir/eval/math.h. This runs late, because
 * a single op is cheaper to merge, hoist and unroll than its expansion. A GPU target may keep the ops that
 * it has instructions for. */
#include "ir/eval/math.h"
#include "passes/passes.h"

/* The function is at its largest here. Code generation would take many minutes and gigabytes for more. */
enum {
    MAX_INSTRUCTIONS = 400000
};

static const bool is_instruction[IR_OP_COUNT] = {
    [IR_OP_FRSQRT] = true, [IR_OP_FSIN] = true,  [IR_OP_FCOS] = true,
    [IR_OP_FEXP2] = true,  [IR_OP_FLOG2] = true,
};

/* Zero times infinity is zero here, for pow(0, 0) and pow(1, inf). */
static ir_instr *approximate_power(ir_builder *b, ir_instr *x, ir_instr *y)
{
    ir_instr *logarithm = ir_flog2(b, ir_fabs(b, x)), *zero = ir_f32(b, 0);
    ir_instr *is_one = ir_feq(b, y, zero);
    is_one = ir_or(b, is_one, ir_feq(b, logarithm, zero));
    return ir_fexp2(b, ir_select(b, is_one, zero, ir_fmul(b, y, logarithm)));
}

static ir_instr *expand(ir_builder *b, ir_instr *instr, const void *context)
{
    const pass_target *target = context;
    if (!ir_has_trait(instr, IR_MATH) || (target->has_approximations && is_instruction[instr->op]))
        return NULL;
    if (target->has_power && instr->op == IR_OP_FPOW)
        return NULL;
    ir_instr *x = ir_source(instr, 0), *y = instr->source_count > 1 ? ir_source(instr, 1) : NULL;
    if (target->has_approximations && instr->op == IR_OP_FPOW)
        return approximate_power(b, x, y);
    return ir_expand_math(b, instr->op, x, y);
}

bool pass_expand_math(ir_function *fn, pass_runner *runner)
{
    bool progress = pass_rewrite(fn, expand, runner->target);
    size_t count = 0;
    ir_foreach_nested (instr, fn->root)
        count++;
    if (count > MAX_INSTRUCTIONS) {
        runner->failed = true;
        error_format(runner->error,
                     "with its calls inlined and its built-in functions expanded, the shader has more than "
                     "%d instructions",
                     MAX_INSTRUCTIONS);
    }
    return progress;
}
