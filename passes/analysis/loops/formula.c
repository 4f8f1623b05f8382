/* Closed-form trip counts: finds the first iteration in which a counter with a constant step passes a
 * comparison. The answer is exact even when the counter wraps around.
 *
 * Picture the integers of the counter's type as a circle of 2^bits points. In iteration n the counter is
 * at (start + n * step) mod 2^bits. For any comparison with a limit, signed or not, the values that give
 * the wanted answer are one arc of that circle. So the question is always the same: what is the least n
 * that lands on the arc? Turning the circle so that the start is at 0 leaves a question about the
 * multiples of the step, which first_multiple answers.
 *
 * For example, `for (uint8_t i = 0; i < 100; i += 7)` leaves on the arc [100, 255], and first lands there
 * in iteration 15, at 105. With `i != 100` the arc is the one point 100. The counter jumps over it and
 * keeps wrapping until iteration 124, as 124 * 7 = 3 * 256 + 100.
 *
 * The start or the limit may be known only as a range. Then there are two arcs. The wider one, on which
 * the answer may be the wanted one, gives the earliest iteration. The narrower one, on which it must be,
 * gives the latest. If `i` counts up by one from 0 to a limit in [4, 10], the arcs start at 4 and at 10,
 * and so the loop leaves in one of the iterations 4 to 10.
 *
 * An arc is a pass_bounds whose ends may lie outside the type, and are taken modulo 2^bits. It is empty if
 * low > high.
 */
#include "passes/analysis/loops/analysis.h"

typedef unsigned __int128 natural;

static const natural NO_SOLUTION = ~(natural)0;

typedef struct counter {
    pass_bounds start;
    uint64_t step;
    unsigned bits;
} counter;

/* The least n for which n * step % modulus is in [low, high], where 0 < low <= high < modulus.
 *
 * If a multiple of the step lies in the range, the first lap of the circle hits it. Otherwise we look for
 * the least number of laps k for which [low + k * modulus, high + k * modulus] holds a multiple of the
 * step. That is so exactly when k * modulus % step is in [step - high % step, step - low % step]. This is
 * the same question again, with (modulus % step, step) in place of (step, modulus). As in Euclid's
 * algorithm, the recursion ends after a logarithmic number of levels.
 *
 * For example, take step 6, modulus 16 and the range [3, 4]. The first lap (0, 6, 12) misses. The least k
 * with k * 4 % 6 in [2, 3] is 2. Two laps on, the range is [35, 36], which holds 6 * 6. So n is 6.
 */
static natural first_multiple(natural step, natural modulus, natural low, natural high)
{
    if (step == 0)
        return NO_SOLUTION;
    natural steps = (low + step - 1) / step;
    if (steps * step <= high)
        return steps;
    natural laps = first_multiple(modulus % step, step, step - high % step, step - low % step);
    return laps == NO_SOLUTION ? laps : (low + laps * modulus + step - 1) / step;
}

/* The first iteration in which a counter that starts at c->start.low is on the arc, or LOOP_NEVER. */
static uint64_t first_on_arc(const counter *c, pass_bounds arc)
{
    if (arc.low > arc.high)
        return LOOP_NEVER;
    natural modulus = (natural)1 << c->bits, low = (natural)(arc.low - c->start.low) % modulus;
    natural high = low + (natural)(arc.high - arc.low);
    if (low == 0 || high >= modulus)
        return 0;
    natural first = first_multiple(c->step, modulus, low, high);
    return (uint64_t)MIN(first, LOOP_NEVER);
}

static pass_integer width(pass_bounds bounds)
{
    return bounds.high - bounds.low;
}

static uint64_t step_size(const counter *c)
{
    return sign_extend(c->step, c->bits) < 0 ? -c->step & bit_mask(c->bits) : c->step;
}

/* The timing of the counter being on the arc for every possible start. The possible counters move round
 * the circle together, as a band as wide as the range of starts. The whole band is on the arc when its low
 * end is on the arc shortened by that width. `through` counts the further steps that fit before the band
 * leaves the arc. `earliest` is left at 0. */
static loop_timing when_surely_on(const counter *c, pass_bounds arc)
{
    arc.high -= width(c->start);
    loop_timing timing = {0, first_on_arc(c, arc), LOOP_NEVER};
    if (timing.latest != LOOP_NEVER && c->step) {
        uint64_t along = ((uint64_t)(c->start.low - arc.low) + timing.latest * c->step) & bit_mask(c->bits);
        pass_integer room = sign_extend(c->step, c->bits) < 0 ? along : width(arc) - along;
        pass_integer through = timing.latest + room / step_size(c);
        timing.through = (uint64_t)MIN(through, LOOP_NEVER);
    }
    return timing;
}

/* The first iteration in which the counter is on the arc for some possible start: the arc is lengthened by
 * the width of the range of starts. */
static uint64_t first_maybe_on(const counter *c, pass_bounds arc)
{
    return arc.low > arc.high ? LOOP_NEVER
                              : first_on_arc(c, (pass_bounds){arc.low - width(c->start), arc.high});
}

/* Solves == and !=. A limit that is only a range can never make == certain, and never rules != out. */
static loop_timing solve_equality(const counter *c, pass_bounds limit, bool wants_equal)
{
    pass_bounds others = {limit.high + 1, limit.low + bit_mask(c->bits)};
    pass_bounds arc = wants_equal ? limit : others;
    loop_timing timing = wants_equal && width(limit) ? LOOP_UNKNOWN : when_surely_on(c, arc);
    timing.earliest = !wants_equal && width(limit) ? 0 : first_maybe_on(c, arc);
    return timing;
}

/* Solves <, <=, > and >=. The wanted answer comes when the counter is at least `gap` (0 or 1) above the
 * limit, or, if `high` is false, that far below it. `any` is the range of the type. */
static loop_timing solve_order(const counter *c, pass_bounds limit, pass_bounds any, bool high, unsigned gap)
{
    pass_bounds sure = any, maybe = any;
    counter waiting = *c; /* keeps only the starts that may stay past iteration 0 */
    if (high) {
        sure.low = limit.high + gap;
        maybe.low = limit.low + gap;
        waiting.start.high = MIN(c->start.high, sure.low - 1);
    } else {
        sure.high = limit.low - gap;
        maybe.high = limit.high - gap;
        waiting.start.low = MAX(c->start.low, sure.high + 1);
    }
    bool is_split = width(waiting.start) >= 0 && width(waiting.start) < width(c->start);
    loop_timing timing = when_surely_on(is_split ? &waiting : c, sure);
    if (is_split)
        timing.through = 0;
    timing.earliest = first_maybe_on(c, maybe);
    return timing;
}

/* The bounds of an induction variable in the first iteration. */
static pass_bounds start_bounds(const loop_analysis *a, const loop_induction *var, bool is_signed)
{
    unsigned bits = ir_type_bits(var->value->type);
    const ir_instr *start = var->basis->start;
    pass_bounds any = pass_type_bounds(bits, is_signed);
    if (var->has_offset && ir_is_const(start))
        return pass_bits_bounds(var->scale * pass_bits(start) + var->offset, bits, is_signed);
    if (!var->has_offset || (var->scale & bit_mask(bits)) != 1)
        return any;
    pass_bounds basis = loop_value_bounds(a, start, is_signed);
    pass_integer offset = sign_extend(var->offset, bits);
    return pass_bounds_within((pass_bounds){basis.low + offset, basis.high + offset}, any);
}

pass_bounds loop_value_bounds(const loop_analysis *a, const ir_instr *value, bool is_signed)
{
    const loop_induction *var = a->values[value->id].depth < a->depth ? a->values[value->id].induction : NULL;
    pass_bounds plain = pass_value_bounds(value, is_signed);
    uint64_t step;
    if (!var || !loop_constant_step(var, &step) || !ir_is_const(var->basis->start))
        return plain;
    const loop_info *outer = var->basis->value->join->construct->control->loop_info;
    if (!outer->limit || outer->last.latest > UINT32_MAX)
        return plain;
    /* If the exit that ends the outer loop comes before the current loop, the outer loop's last iteration
     * never gets here. */
    uint64_t last = outer->last.latest;
    if (last && loop_is_before(a, outer->limit->jump, a->loop))
        last--;
    unsigned bits = ir_type_bits(value->type);
    pass_bounds bounds = start_bounds(a, var, is_signed);
    pass_integer travel = (pass_integer)sign_extend(step, bits) * last;
    bounds.low += MIN(travel, 0);
    bounds.high += MAX(travel, 0);
    return pass_bounds_within(bounds, plain);
}

/* Splits `x + constant`: returns x, and stores the constant, which is 0 for any other value. */
static const ir_instr *without_constant(const ir_instr *value, uint64_t *constant)
{
    bool has_constant = value->op == IR_OP_IADD && ir_is_const(ir_source(value, 1));
    *constant = has_constant ? pass_bits(ir_source(value, 1)) : 0;
    return has_constant ? ir_source(value, 0) : value;
}

/* If the start and the limit are the same unknown plus two constants, as in `for (i = x; i != x + 8;
 * i++)`, rewrites `c` to count the distance from the limit. The limit is then 0, and the unknown has
 * cancelled. */
static bool make_relative(counter *c, const loop_induction *var, const ir_instr *limit)
{
    uint64_t start_part, limit_part;
    if (!var->has_offset || (var->scale & bit_mask(c->bits)) != 1 ||
        without_constant(var->basis->start, &start_part) != without_constant(limit, &limit_part))
        return false;
    c->start = pass_bits_bounds(start_part + var->offset - limit_part, c->bits, PASS_UNSIGNED);
    return true;
}

loop_timing loop_solve(const loop_analysis *a, const loop_test *test)
{
    const loop_induction *var = loop_induction_of(a, test->counter);
    bool is_signed = test->op != IR_OP_ULT && test->op != IR_OP_ULE;
    counter c = {.start = start_bounds(a, var, is_signed), .bits = ir_type_bits(test->counter->type)};
    loop_constant_step(var, &c.step);
    pass_bounds limit = loop_value_bounds(a, test->limit, is_signed), zero = {0, 0};

    loop_timing timing;
    if (test->op == IR_OP_IEQ || test->op == IR_OP_INE) {
        bool is_relative = make_relative(&c, var, test->limit);
        timing = solve_equality(&c, is_relative ? zero : limit, (test->op == IR_OP_IEQ) == test->wanted);
    } else {
        bool gap = (test->op == IR_OP_ILT || test->op == IR_OP_ULT) == test->wanted;
        timing = solve_order(&c, limit, pass_type_bounds(c.bits, is_signed), loop_test_wants_high(test), gap);
        uint64_t meeting = !gap && make_relative(&c, var, test->limit) ? first_on_arc(&c, zero) : LOOP_NEVER;
        if (meeting < timing.latest)
            timing.latest = timing.through = meeting;
    }
    /* With an unknown n, `i < n` still ends by the time that i reaches the largest int. Such a bound is
     * true but useless, so an inexact one that needs a quarter of the circle or more is reported as no
     * bound. */
    natural quarter_circle = ((natural)1 << c.bits) / 4, travel = (natural)timing.latest * step_size(&c);
    if (timing.latest != timing.earliest && c.bits >= 32 && travel >= quarter_circle)
        timing.latest = LOOP_NEVER;
    return timing;
}
