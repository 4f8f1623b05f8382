/* Takes the division out of `mod` by a constant, since the divider is what limits most distance functions.
 *
 *   ffloor (fdiv x, c)   ->   ffloor (ffma x, high, (fmul x, low))          where high + low is about 1 / c
 *
 * The sum is within 2^-45 of the quotient, and a quotient by a number of N significant bits is no nearer than
 * 2^-(25 + N) to a tie, so both round alike. `high` is rounded towards zero, which gives both terms one sign
 * and so keeps zeros and infinities. Where the small term underflows, the quotient may differ in its last
 * bit, but its floor does not.
 */
#include <math.h>

#include "passes/passes.h"

enum {
    MAX_SIGNIFICANT_BITS = 16,
    MAX_EXPONENT = 16,
};

static bool is_simple_divisor(double divisor)
{
    int exponent;
    double digits = ldexp(frexp(divisor, &exponent), MAX_SIGNIFICANT_BITS);
    return isnormal(divisor) && digits == floor(digits) && exponent >= -MAX_EXPONENT &&
           exponent <= MAX_EXPONENT;
}

static ir_instr *multiply_instead(ir_builder *b, ir_instr *instr, const void *context)
{
    (void)context;
    if (instr->op != IR_OP_FDIV || instr->type != IR_F32 || !ir_is_const(ir_source(instr, 1)) ||
        !ir_has_one_use(instr) || instr->uses->user->op != IR_OP_FFLOOR)
        return NULL;
    double divisor = pass_float(ir_source(instr, 1));
    if (!is_simple_divisor(divisor))
        return NULL;
    double reciprocal = 1 / divisor;
    float high = (float)reciprocal;
    if (fabs((double)high) >= fabs(reciprocal))
        high = nextafterf(high, 0);
    ir_instr *x = ir_source(instr, 0);
    return ir_ffma(b, x, ir_f32(b, high), ir_fmul(b, x, ir_f32(b, (float)(reciprocal - high))));
}

bool pass_avoid_division(ir_function *fn, pass_runner *runner)
{
    return runner->target->has_fma && pass_rewrite(fn, multiply_instead, NULL);
}
