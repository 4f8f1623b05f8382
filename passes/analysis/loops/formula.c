/* Solves a test of a counter with a constant step, exactly, wrap-around included.
 *
 * The values that give the wanted answer are an arc of the circle of integers, and the question is when
 * start + n * step first lands on it. Where the start or the limit has only bounds, there are two arcs: one
 * where the answer may be the wanted one, which gives the earliest iteration, and one where it must be.
 */
#include "passes/analysis/loops/analysis.h"

typedef unsigned __int128 natural;

static const natural NO_SOLUTION = ~(natural)0;

typedef struct counter {
    pass_bounds start;
    uint64_t step;
    unsigned bits;
} counter;

/* The least n for which n * step % modulus is in [low, high], where 0 < low <= high < modulus. When the steps
 * jump over that range, the number of laps answers the same question one step down Euclid's algorithm. */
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

/* The first iteration in which the counter that has the lowest start is on the arc. */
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

/* When the counter is on the arc, whichever start it had. `earliest` is left at 0. */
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

static uint64_t first_maybe_on(const counter *c, pass_bounds arc)
{
    return arc.low > arc.high ? LOOP_NEVER
                              : first_on_arc(c, (pass_bounds){arc.low - width(c->start), arc.high});
}

static loop_timing solve_equality(const counter *c, pass_bounds limit, bool wants_equal)
{
    pass_bounds others = {limit.high + 1, limit.low + bit_mask(c->bits)};
    pass_bounds arc = wants_equal ? limit : others;
    loop_timing timing = wants_equal && width(limit) ? LOOP_UNKNOWN : when_surely_on(c, arc);
    timing.earliest = !wants_equal && width(limit) ? 0 : first_maybe_on(c, arc);
    return timing;
}

/* Wanted: a counter at least `gap` above the limit, or with `high` false, below it. */
static loop_timing solve_order(const counter *c, pass_bounds limit, pass_bounds any, bool high, unsigned gap)
{
    pass_bounds sure = any, maybe = any;
    counter waiting = *c; /* with the starts that do not leave at once */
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

/* A variable's value in the first iteration, within `any`. */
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
    /* The outer loop's last iteration does not get past the exit that ends it. */
    uint64_t last = outer->last.latest;
    if (last && a->values[outer->limit->jump->id].position < a->values[a->loop->id].position)
        last--;
    unsigned bits = ir_type_bits(value->type);
    pass_bounds bounds = start_bounds(a, var, is_signed);
    pass_integer travel = (pass_integer)sign_extend(step, bits) * last;
    bounds.low += MIN(travel, 0);
    bounds.high += MAX(travel, 0);
    return pass_bounds_within(bounds, plain);
}

/* Splits a value into something and a constant that is added to it. */
static const ir_instr *without_constant(const ir_instr *value, uint64_t *constant)
{
    bool has_constant = value->op == IR_OP_IADD && ir_is_const(ir_source(value, 1));
    *constant = has_constant ? pass_bits(ir_source(value, 1)) : 0;
    return has_constant ? ir_source(value, 0) : value;
}

/* Where the start and the limit differ by a constant, makes `c` count the distance from the limit. */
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
    /* `i < n` ends when i reaches the largest int, whatever n is. That is no bound worth the name. */
    natural quarter_circle = ((natural)1 << c.bits) / 4, travel = (natural)timing.latest * step_size(&c);
    if (timing.latest != timing.earliest && c.bits >= 32 && travel >= quarter_circle)
        timing.latest = LOOP_NEVER;
    return timing;
}
