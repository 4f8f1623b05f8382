/* Trip counts by simulation. The instructions that a test depends on (its backward slice) are run on the
 * evaluator, iteration by iteration, until the test gives the wanted answer or a budget runs out.
 *
 * For floats that is the only correct way. In `for (x = 0; x < 1; x += 0.1)` the count depends on the
 * rounding of each sum, which no formula follows. It also serves for integer counters that multiply or
 * shift.
 *
 * If the limit is known only as a range, the counter is compared with both ends. The first iteration that
 * passes against one end is the earliest, and the first that passes against both is the latest.
 */
#include <math.h>

#include "ir/eval/eval.h"
#include "ir/float.h"
#include "passes/analysis/loops/analysis.h"

enum {
    MAX_STEPS = 128,  /* the most instructions in a slice */
    EFFORT = 1 << 12, /* the budget of one simulation, in ops; more than is ever unrolled */
    MAX_BOUND_DEPTH = 4,
};

typedef struct step {
    const ir_instr *instr;
    uint8_t sources[IR_MAX_COMPONENTS]; /* for a phi, the first is its next value */
} step;

typedef struct machine {
    const ir_instr *loop;
    step steps[MAX_STEPS]; /* each after its sources, but for phis */
    ir_value values[MAX_STEPS];
    unsigned count, cost;
    bool failed;
} machine;

/* Adds a value to the slice, after its sources, and returns its index there. */
static uint8_t add_step(machine *m, const ir_instr *instr, unsigned depth)
{
    for (unsigned i = 0; i < m->count; i++) {
        if (m->steps[i].instr == instr)
            return i;
    }
    step added = {.instr = instr};
    m->failed |= depth == MAX_STEPS;
    for (unsigned i = 0; i < instr->source_count && !m->failed; i++)
        added.sources[i] = add_step(m, ir_source(instr, i), depth + 1);
    const ir_instr *first = instr->op == IR_OP_PHI ? ir_phi_source(instr, m->loop) : instr;
    m->failed |= m->count == MAX_STEPS || (instr->op == IR_OP_PHI && !ir_is_const(first));
    if (m->failed)
        return 0;
    m->steps[m->count] = added;
    m->values[m->count] = ir_is_const(first) ? *first->constant : (ir_value){0};
    m->cost += ir_is_const(instr) ? 0 : MAX(pass_cost(instr), 1);
    return m->count++;
}

static void add_updates(machine *m, const ir_instr *repeat)
{
    for (unsigned i = 0; i < m->count && !m->failed; i++) {
        const ir_instr *phi = m->steps[i].instr;
        if (phi->op == IR_OP_PHI)
            m->steps[i].sources[0] = repeat ? add_step(m, ir_phi_source(phi, repeat), 0) : i;
    }
}

static void run_iteration(machine *m)
{
    for (unsigned i = 0; i < m->count; i++) {
        const step *s = &m->steps[i];
        ir_value sources[IR_MAX_COMPONENTS];
        for (unsigned k = 0; k < s->instr->source_count; k++)
            sources[k] = m->values[s->sources[k]];
        if (s->instr->source_count)
            m->values[i] = ir_eval(s->instr, sources);
    }
}

/* Gives all the phis their next values at once. False if none changes, as the loop then repeats itself for
 * ever. */
static bool advance(machine *m)
{
    ir_value next[MAX_STEPS];
    for (unsigned i = 0; i < m->count; i++)
        next[i] = m->values[m->steps[i].instr->op == IR_OP_PHI ? m->steps[i].sources[0] : i];
    bool changes = memcmp(m->values, next, m->count * sizeof next[0]) != 0;
    memcpy(m->values, next, m->count * sizeof next[0]);
    return changes;
}

/* An end is infinite where there is no bound. */
typedef struct float_bounds {
    double low, high;
    bool is_number; /* it is never NaN; without that the ends mean nothing */
} float_bounds;

static float_bounds bound_converted(const loop_analysis *a, const ir_instr *integer, bool is_signed)
{
    pass_bounds found = loop_value_bounds(a, integer, is_signed);
    pass_bounds any = pass_type_bounds(ir_type_bits(integer->type), is_signed);
    return (float_bounds){found.low == any.low ? -INFINITY : (double)found.low,
                          found.high == any.high ? INFINITY : (double)found.high, true};
}

static float_bounds bound_float(const loop_analysis *a, const ir_instr *value, unsigned depth)
{
    if (ir_is_const(value) && !isnan(pass_float(value)))
        return (float_bounds){pass_float(value), pass_float(value), true};
    if ((value->op == IR_OP_I2F || value->op == IR_OP_U2F) && ir_type_bits(ir_source(value, 0)->type) < 64)
        return bound_converted(a, ir_source(value, 0), value->op == IR_OP_I2F);
    if ((value->op != IR_OP_FMIN && value->op != IR_OP_FMAX) || depth == MAX_BOUND_DEPTH)
        return (float_bounds){-INFINITY, INFINITY, false};
    /* fmin and fmax return the other operand when one is NaN, so one operand that is a number bounds the
     * result on one side. */
    float_bounds x = bound_float(a, ir_source(value, 0), depth + 1),
                 y = bound_float(a, ir_source(value, 1), depth + 1);
    double (*pick)(double, double) = value->op == IR_OP_FMIN ? fmin : fmax;
    return (float_bounds){pick(x.low, y.low), pick(x.high, y.high), x.is_number || y.is_number};
}

/* Finds the lowest and the highest value of the test's limit. False if these are too loose to decide the
 * test. */
static bool find_ends(const loop_analysis *a, const loop_test *test, uint64_t ends[2])
{
    if (!test->limit) {
        ends[0] = ends[1] = true;
        return true;
    }
    unsigned bits = ir_type_bits(test->limit->type);
    bool high = loop_test_wants_high(test);
    if (test->op == IR_OP_FLT || test->op == IR_OP_FLE) {
        float_bounds bounds = bound_float(a, test->limit, 0);
        ends[0] = ir_float_encode(bounds.low, bits);
        ends[1] = ir_float_encode(bounds.high, bits);
        return bounds.is_number && isfinite(high ? bounds.high : bounds.low);
    }
    if (ir_ops[test->op].traits & IR_COMMUTES)
        return false;
    bool is_signed = test->op == IR_OP_ILT || test->op == IR_OP_ILE;
    pass_bounds bounds = loop_value_bounds(a, test->limit, is_signed),
                any = pass_type_bounds(bits, is_signed);
    ends[0] = (uint64_t)bounds.low & bit_mask(bits);
    ends[1] = (uint64_t)bounds.high & bit_mask(bits);
    return high ? bounds.high < any.high : bounds.low > any.low;
}

/* Against how many of the limit's two ends the test gives the wanted answer. */
static unsigned count_hits(const loop_test *test, uint64_t counter, const uint64_t ends[2])
{
    unsigned hits = 0;
    for (unsigned i = 0; i < 2; i++) {
        uint64_t sources[3] = {0};
        sources[!test->counter_is_left] = counter;
        sources[test->counter_is_left] = ends[i];
        hits += ir_eval_scalar(test->op, IR_BOOL, test->counter->type, sources) == test->wanted;
    }
    return hits;
}

/* `steps` has the index in the slice of each further test's condition. */
static bool others_hold(const machine *m, const loop_test *test, const uint8_t *steps)
{
    while ((test = test->also)) {
        if (m->values[*steps++].bits[0] != test->wanted)
            return false;
    }
    return true;
}

loop_timing loop_simulate(loop_analysis *a, const loop_test *test)
{
    machine m = {.loop = a->loop, .cost = 1};
    uint64_t ends[2];
    if (!find_ends(a, test, ends))
        return LOOP_UNKNOWN;
    unsigned counter = add_step(&m, test->counter, 0);
    uint8_t others[LOOP_MAX_BRANCHES] = {0}, *next = others;
    for (const loop_test *other = test->also; other; other = other->also)
        *next++ = add_step(&m, other->counter, 0);
    add_updates(&m, loop_repeat(a->loop));
    if (m.failed)
        return LOOP_UNKNOWN;

    /* A simulation takes at most a quarter of the extra effort, so that one endless loop leaves enough for
     * the others. */
    uint64_t iterations = (EFFORT + a->extra_effort / 4) / m.cost, n = 0;
    loop_timing timing = {LOOP_NEVER, LOOP_NEVER, 0};
    for (; n < iterations; n++) {
        run_iteration(&m);
        unsigned hits = others_hold(&m, test, others) ? count_hits(test, m.values[counter].bits[0], ends) : 0;
        if (hits)
            timing.earliest = MIN(timing.earliest, n);
        if (hits == 2)
            timing.latest = timing.through = n;
        if (hits == 2 || !advance(&m))
            break;
    }
    if (n == iterations)
        timing.earliest = MIN(timing.earliest, n);
    a->extra_effort -= MIN(n * m.cost, a->extra_effort);
    return timing;
}
