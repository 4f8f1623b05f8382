/* Gives the profile's result in the cases that Vulkan leaves undefined. The IR's ops are defined to give
 * the results of the `portable` profile, so only other profiles need code.
 *
 *   fpow x, y   ->   select (flt x, 0), nan, (fpow x, y)          discard[1]   ->   discard[1]; return
 *
 * This runs before constant folding, so that a constant operand gets the same result as a run-time one.
 */
#include <math.h>

#include "passes/passes.h"

enum {
    MAX_MULTIPLIED = 4, /* GPU compilers multiply a power out, up to this constant exponent */
};

static ir_instr *power_of_negative(ir_builder *b, ir_instr *power, const ir_instr *exponent)
{
    double y = ir_is_const(exponent) ? pass_float(exponent) : NAN;
    if (!(y >= 1 && y <= MAX_MULTIPLIED && y == floor(y)))
        return ir_f32(b, NAN);
    return (unsigned)y % 2 ? ir_fneg(b, power) : power;
}

static ir_instr *power(ir_builder *b, const ir_profile *profile, ir_instr *x, ir_instr *y)
{
    bool keeps_magnitude = profile->pow_of_negative == IR_POW_MAGNITUDE;
    if (keeps_magnitude && profile->pow_zero_zero == IR_POW_ONE)
        return NULL;
    ir_instr *zero = ir_f32(b, 0), *result = ir_fpow(b, keeps_magnitude ? x : ir_fabs(b, x), y);
    if (!keeps_magnitude)
        result = ir_select(b, ir_flt(b, x, zero), power_of_negative(b, result, y), result);
    if (profile->pow_zero_zero == IR_POW_ONE)
        return result;
    ir_instr *are_zero = ir_and(b, ir_feq(b, x, zero), ir_feq(b, y, zero));
    return ir_select(b, are_zero, profile->pow_zero_zero == IR_POW_NAN ? ir_f32(b, NAN) : zero, result);
}

/* A GPU that computes (e^x - e^-x) / (e^x + e^-x) gets infinity over infinity, a NaN, once e^|x|
 * overflows. */
static ir_instr *overflowing_tanh(ir_builder *b, ir_instr *x)
{
    ir_instr *overflows = ir_fle(b, ir_f32(b, (float)(128 * M_LN2)), ir_fabs(b, x));
    return ir_select(b, overflows, ir_f32(b, NAN), ir_ftanh(b, x));
}

/* The quotient x / 0 under IR_BY_ZERO_NEXT: x moved one further from zero, and 2 for an x of 0. */
static ir_instr *next_number(ir_builder *b, ir_instr *x, bool is_signed)
{
    ir_instr *one = ir_const_bits(b, x->type, 1), *next = ir_iadd(b, ir_umax(b, x, one), one);
    if (!is_signed)
        return next;
    return ir_select(b, ir_ilt(b, x, ir_const_bits(b, x->type, 0)), ir_isub(b, x, one), next);
}

static ir_instr *divide(ir_builder *b, const ir_instr *instr, unsigned choice, unsigned own_choice)
{
    ir_instr *x = ir_source(instr, 0), *y = ir_source(instr, 1);
    if (choice == own_choice || (ir_is_const(y) && pass_bits(y)))
        return NULL;
    ir_instr *answer = choice == IR_BY_ZERO_NEXT ? next_number(b, x, instr->op == IR_OP_IDIV)
                       : choice == IR_BY_ZERO_DIVIDEND
                           ? x
                           : ir_const_bits(b, x->type, choice == IR_BY_ZERO_ZERO ? 0 : UINT64_MAX);
    return ir_select(b, ir_ieq(b, y, ir_const_bits(b, y->type, 0)), answer, ir_alu(b, instr->op, x, y, NULL));
}

static ir_instr *choose(ir_builder *b, ir_instr *instr, const void *context)
{
    const ir_profile *profile = context;
    switch (instr->op) {
    case IR_OP_FPOW:
        return power(b, profile, ir_source(instr, 0), ir_source(instr, 1));
    case IR_OP_FTANH:
        return profile->large_tanh == IR_TANH_NAN ? overflowing_tanh(b, ir_source(instr, 0)) : NULL;
    case IR_OP_IDIV:
    case IR_OP_UDIV:
        return divide(b, instr, profile->quotient_by_zero, ir_portable_profile.quotient_by_zero);
    case IR_OP_IREM:
    case IR_OP_UREM:
        return divide(b, instr, profile->remainder_by_zero, ir_portable_profile.remainder_by_zero);
    default:
        return NULL;
    }
}

/* Makes a lane return at a discard that may end it. A lane that was only demoted must run on. */
static bool end_discarded_lanes(ir_function *fn)
{
    bool progress = false;
    ir_foreach_nested (instr, fn->root) {
        if (!ir_is_kill(instr))
            continue;
        ir_builder b = {fn, ir_after(instr), instr->source_location, 0};
        ir_break_if(&b, ir_bool(&b, true), fn->root);
        progress = true;
    }
    return progress;
}

bool pass_choose_undefined(ir_function *fn)
{
    const ir_profile *profile = fn->module->profile;
    bool progress = pass_rewrite(fn, choose, profile);
    return (profile->after_discard == IR_DISCARD_ENDS && end_discarded_lanes(fn)) || progress;
}
