/* Emulates the range reduction that the profile's GPU applies to the argument of sin and cos. Each method
 * loses different bits of a large angle, which is why a hash built on sin gives different noise on each
 * GPU. The reduced angle goes to the accurate op.
 *
 *   fsin x   ->   t = fmul x, 1 / 2pi; fsin (fmul (fsub t, (fround t)), 2pi)
 */
#include <math.h>

#include "passes/passes.h"

enum {
    TABLE_SIZE = 64,    /* entries in a turn */
    QUADRANT_BITS = 23, /* of a position within a quadrant, on NVIDIA */
};

static ir_instr *times(ir_builder *b, ir_instr *x, double factor)
{
    return ir_fmul(b, x, ir_f32(b, (float)factor));
}

static ir_instr *fraction(ir_builder *b, ir_instr *x)
{
    return ir_fsub(b, x, ir_ffloor(b, x));
}

static const float TURNS_A_RADIAN = (float)(M_1_PI / 2);

/* The angle's fraction of a full turn: from about -1/2 to 1/2, or from 0 to 1. */
static ir_instr *part_of_turn(ir_builder *b, ir_instr *angle, unsigned reduction)
{
    ir_instr *turns = times(b, angle, TURNS_A_RADIAN), *half = ir_f32(b, 0.5f);
    if (reduction == IR_ANGLES_TURNS)
        return ir_fsub(b, turns, ir_fround(b, turns));
    if (reduction == IR_ANGLES_FRACT)
        return fraction(b, turns);
    return ir_fsub(b, fraction(b, ir_fadd(b, turns, half)), half);
}

/* AMD's method. After the one multiplication, the hardware reflects the turn into a quadrant without any
 * rounding. So half a turn has a sine of exactly 0, and values near a zero keep their precision. */
static ir_instr *from_quadrant(ir_builder *b, ir_op op, ir_instr *angle)
{
    ir_instr *turn = part_of_turn(b, angle, IR_ANGLES_TURNS);
    if (op == IR_OP_FCOS) {
        turn = ir_fsub(b, ir_f32(b, 0.25f), ir_fabs(b, turn));
    } else {
        ir_instr *half = ir_select(b, ir_flt(b, turn, ir_f32(b, 0)), ir_f32(b, -0.5f), ir_f32(b, 0.5f));
        turn = ir_select(b, ir_flt(b, ir_f32(b, 0.25f), ir_fabs(b, turn)), ir_fsub(b, half, turn), turn);
    }
    return ir_fsin(b, times(b, turn, 2 * M_PI));
}

/* The turns in an angle that is not negative, rounded toward zero. An FMA gives the product's rounding error,
 * and where that shows that it was rounded up, the largest factor below 1 takes it one float down. */
static ir_instr *truncated_turns(ir_builder *b, ir_instr *angle)
{
    ir_instr *nearest = times(b, angle, TURNS_A_RADIAN);
    ir_instr *error = ir_ffma(b, angle, ir_f32(b, TURNS_A_RADIAN), ir_fneg(b, nearest));
    return ir_select(b, ir_flt(b, error, ir_f32(b, 0)), times(b, nearest, nextafterf(1, 0)), nearest);
}

static ir_instr *has_bit(ir_builder *b, ir_instr *word, unsigned bit)
{
    return ir_ine(b, ir_and(b, word, ir_i32(b, 1u << bit)), ir_i32(b, 0));
}

/* NVIDIA's method. The truncated turn becomes a fixed-point phase, of a quadrant and 23 bits within it. A
 * cosine is the sine of the next quadrant. The odd quadrants run backwards, by complementing those bits, and
 * the last two are negative. The fixed point makes the sine of any angle below 1.9e-7 zero. */
static ir_instr *from_fixed_point(ir_builder *b, ir_op op, ir_instr *angle)
{
    const uint32_t quadrant = 1 << QUADRANT_BITS;
    ir_instr *turn = fraction(b, truncated_turns(b, ir_fabs(b, angle)));
    ir_instr *phase = ir_f2i(b, IR_I32, times(b, turn, 4.0 * quadrant));
    if (op == IR_OP_FCOS)
        phase = ir_iadd(b, phase, ir_i32(b, quadrant));
    ir_instr *rising = ir_select(b, has_bit(b, phase, QUADRANT_BITS), ir_not(b, phase), phase);
    ir_instr *steps = ir_i2f(b, IR_F32, ir_and(b, rising, ir_i32(b, quadrant - 1)));
    ir_instr *magnitude = ir_fsin(b, times(b, steps, M_PI_2 / quadrant));

    ir_instr *is_negative = has_bit(b, phase, QUADRANT_BITS + 1);
    if (op == IR_OP_FSIN)
        is_negative = ir_xor(b, is_negative, ir_flt(b, angle, ir_f32(b, 0)));
    ir_instr *value = ir_select(b, is_negative, ir_fneg(b, magnitude), magnitude);
    return ir_select(b, ir_flt(b, turn, ir_f32(b, 1)), value, ir_f32(b, NAN));
}

/* f(a + e) is about f(a) + e f'(a) - e^2 f(a) / 2, where a is the table's nearest angle. Adding the bias
 * rounds a count of quadrants to sixteenths, and leaves the table's index in the low bits. */
static ir_instr *from_table(ir_builder *b, ir_op op, ir_instr *angle)
{
    ir_instr *bias = ir_f32(b, 0x1.8p19f), *biased = ir_ffma(b, angle, ir_f32(b, (float)M_2_PI), bias);
    ir_instr *rest = ir_ffma(b, ir_fsub(b, biased, bias), ir_f32(b, (float)-M_PI_2), angle);
    ir_instr *index = ir_and(b, ir_bitcast(b, IR_I32, biased), ir_i32(b, TABLE_SIZE - 1));
    ir_instr *nearest = times(b, ir_i2f(b, IR_F32, index), 2 * M_PI / TABLE_SIZE);
    ir_instr *sine = ir_fsin(b, nearest), *cosine = ir_fcos(b, nearest);
    ir_instr *value = op == IR_OP_FSIN ? sine : cosine, *slope = op == IR_OP_FSIN ? cosine : ir_fneg(b, sine);
    ir_instr *bend = ir_fmul(b, times(b, ir_fmul(b, rest, rest), -0.5), value);
    ir_instr *sum = ir_fadd(b, value, ir_ffma(b, rest, slope, bend));
    /* For an angle too large for the bias trick the series diverges, so clamp the result. A NaN stays a
     * NaN. */
    ir_instr *is_over = ir_flt(b, ir_f32(b, 1), ir_fabs(b, sum));
    return ir_select(b, is_over, ir_fmin(b, ir_fmax(b, sum, ir_f32(b, -1)), ir_f32(b, 1)), sum);
}

static ir_instr *reduce(ir_builder *b, ir_instr *instr, const void *context)
{
    const ir_profile *profile = context;
    if (instr->op != IR_OP_FSIN && instr->op != IR_OP_FCOS)
        return NULL;
    b->flags = IR_PRECISE;
    if (profile->angle_reduction == IR_ANGLES_TABLE)
        return from_table(b, instr->op, ir_source(instr, 0));
    if (profile->angle_reduction == IR_ANGLES_QUADRANTS)
        return from_quadrant(b, instr->op, ir_source(instr, 0));
    if (profile->angle_reduction == IR_ANGLES_TRUNCATED)
        return from_fixed_point(b, instr->op, ir_source(instr, 0));
    ir_set_source(instr, 0,
                  times(b, part_of_turn(b, ir_source(instr, 0), profile->angle_reduction), 2 * M_PI));
    return instr;
}

bool pass_reduce_angles(ir_function *fn)
{
    const ir_profile *profile = fn->module->profile;
    return profile->angle_reduction != IR_ANGLES_ACCURATE && pass_rewrite(fn, reduce, profile);
}
