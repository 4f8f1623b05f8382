/* Fast-math rewrites: takes the shortcuts that GPU compilers take, and that shaders have come to rely on.
 * They change results for -0, infinity, NaN and negative bases, so they are applied once, here, and never
 * to a precise op.
 *
 *   x + 0 -> x      0 - x -> -x      x * 0 -> 0      pow(x, 3) -> x * x * x      pow(x, 0.5) -> sqrt(|x|)
 */
#include <math.h>

#include "passes/passes.h"

enum {
    MAX_EXPONENT = 32
};

/* NaN for what is not a constant. */
static double constant_value(const ir_instr *value)
{
    return ir_is_const(value) ? pass_float(value) : NAN;
}

static ir_instr *whole_power(ir_builder *b, ir_instr *x, unsigned exponent)
{
    if (exponent == 1)
        return x;
    ir_instr *root = whole_power(b, x, exponent / 2), *square = ir_fmul(b, root, root);
    return exponent % 2 ? ir_fmul(b, square, x) : square;
}

static ir_instr *relax_power(ir_builder *b, ir_instr *x, double exponent)
{
    if (exponent == 0.5)
        return ir_fsqrt(b, ir_fabs(b, x));
    if (exponent >= 1 && exponent <= MAX_EXPONENT && exponent == floor(exponent))
        return whole_power(b, x, (unsigned)exponent);
    return NULL;
}

static ir_instr *relax(ir_builder *b, ir_instr *instr, const void *context)
{
    (void)context;
    if ((instr->flags & IR_PRECISE) || !ir_type_is_float(instr->type) || ir_type_count(instr->type) > 1 ||
        !ir_has_trait(instr, IR_COMPONENTWISE) || instr->source_count < 2 || instr->op == IR_OP_SELECT)
        return NULL;
    ir_instr *x = ir_source(instr, 0), *y = ir_source(instr, 1);
    bool x_is_zero = constant_value(x) == 0, y_is_zero = constant_value(y) == 0;
    switch (instr->op) {
    case IR_OP_FADD:
        return y_is_zero ? x : x_is_zero ? y : NULL;
    case IR_OP_FSUB:
        return y_is_zero ? x : x_is_zero ? ir_fneg(b, y) : NULL;
    case IR_OP_FMUL:
        return x_is_zero || y_is_zero ? ir_const_bits(b, instr->type, 0) : NULL;
    case IR_OP_FFMA:
        if (x_is_zero || y_is_zero)
            return ir_source(instr, 2);
        return constant_value(ir_source(instr, 2)) == 0 ? ir_fmul(b, x, y) : NULL;
    case IR_OP_FPOW:
        return relax_power(b, x, constant_value(y));
    default:
        return NULL;
    }
}

bool pass_relax(ir_function *fn)
{
    return pass_rewrite(fn, relax, NULL);
}
