/* Trip count analysis: finds the iteration in which each exit of a loop is taken, and so the loop's last
 * iteration.
 *
 * An exit's conditions, which branches.c finds, are taken apart at `not`, `and` and `or`. Each comparison
 * gets a "timing", the range of iterations in which it can first hold, and the timings are then combined.
 * formula.c solves a comparison in closed form if its counter has a constant step. Failing an exact answer
 * from that, simulate.c runs a counter or a whole condition that needs no run-time data. Of any other
 * condition, nothing is known. For example:
 *
 *   for (i = 0; i < 8; i++) { if (data[i] < 0) break; }
 *
 * The first exit is taken in iteration 8 exactly. Nothing is known about the second, so its range is 0 to
 * LOOP_NEVER. The loop ends at whichever comes first, so its last iteration is in the range 0 to 8.
 */
#include "passes/analysis/loops/analysis.h"

enum {
    MAX_CONDITION_DEPTH = 6
};

static bool is_exact(loop_timing timing)
{
    return timing.earliest == timing.latest;
}

/* The timing of `x or y`. */
static loop_timing when_either(loop_timing x, loop_timing y)
{
    loop_timing first = x.latest <= y.latest ? x : y;
    first.earliest = MIN(x.earliest, y.earliest);
    return first;
}

/* The timing of `x and y`. Both are sure to hold only where their spans from `latest` to `through`
 * overlap. */
static loop_timing when_both(loop_timing x, loop_timing y)
{
    loop_timing both = {MAX(x.earliest, y.earliest), MAX(x.latest, y.latest), MIN(x.through, y.through)};
    if (both.latest > both.through)
        both.latest = LOOP_NEVER;
    return both;
}

/* Combines two timings of the same condition into the most precise one. */
static loop_timing tighter(loop_timing x, loop_timing y)
{
    loop_timing best = when_either(x, y);
    best.earliest = MAX(x.earliest, y.earliest);
    return best;
}

static loop_timing when_compared(loop_analysis *a, const ir_instr *comparison, bool wanted)
{
    loop_timing timing = LOOP_UNKNOWN;
    for (unsigned side = 0; side < 2 && !is_exact(timing); side++) {
        loop_test test = {comparison->op,
                          ir_source(comparison, side),
                          ir_source(comparison, !side),
                          side == 0,
                          wanted,
                          NULL};
        const loop_induction *var = loop_induction_of(a, test.counter);
        uint64_t step;
        if (var && loop_constant_step(var, &step))
            timing = tighter(timing, loop_solve(a, &test));
        else if (!ir_is_const(test.counter) && loop_is_computable(a, test.counter) &&
                 !loop_is_computable(a, test.limit))
            timing = tighter(timing, loop_simulate(a, &test));
    }
    return timing;
}

/* The timing of the first iteration in which `condition` equals `wanted`. */
static loop_timing when(loop_analysis *a, ir_instr *condition, bool wanted, unsigned depth);

static loop_timing when_from_parts(loop_analysis *a, const ir_instr *condition, bool wanted, unsigned depth)
{
    if (condition->op == IR_OP_NOT)
        return when(a, ir_source(condition, 0), !wanted, depth + 1);
    if (condition->op == IR_OP_AND || condition->op == IR_OP_OR) {
        loop_timing x = when(a, ir_source(condition, 0), wanted, depth + 1);
        loop_timing y = when(a, ir_source(condition, 1), wanted, depth + 1);
        return (condition->op == IR_OP_AND) == wanted ? when_both(x, y) : when_either(x, y);
    }
    return ir_has_trait(condition, IR_COMPARES) ? when_compared(a, condition, wanted) : LOOP_UNKNOWN;
}

static loop_timing when(loop_analysis *a, ir_instr *condition, bool wanted, unsigned depth)
{
    if (ir_is_const(condition)) {
        uint64_t first = pass_bits(condition) == wanted ? 0 : LOOP_NEVER;
        return (loop_timing){first, first, LOOP_NEVER};
    }
    loop_timing timing =
        depth < MAX_CONDITION_DEPTH ? when_from_parts(a, condition, wanted, depth) : LOOP_UNKNOWN;
    if (is_exact(timing) || !loop_is_computable(a, condition) ||
        (condition->op == IR_OP_NOT && depth < MAX_CONDITION_DEPTH))
        return timing;
    return tighter(timing, loop_simulate(a, &(loop_test){IR_OP_IEQ, condition, NULL, true, wanted, NULL}));
}

/* Whether a comparison of a counter with an invariant limit is sure to give `wanted` eventually, whatever
 * the start and the limit. An odd step takes a wrapping counter through every value, the limit included.
 * So an exit that is taken on ==, !=, <= or >= is always reached, but one that is taken on < or > may not
 * be:
 *
 *   for (i = 0; i < n; i++)     exits on i >= n, and so ends for every n
 *   for (i = 0; i <= n; i++)    exits on i > n, which never holds if n is the largest integer
 */
static bool counter_reaches_limit(const loop_analysis *a, const ir_instr *comparison, unsigned side,
                                  bool wanted)
{
    const loop_induction *var = loop_induction_of(a, ir_source(comparison, side));
    uint64_t step;
    if (!var || !loop_constant_step(var, &step) || step % 2 == 0 ||
        !loop_is_invariant(a, ir_source(comparison, !side)))
        return false;
    ir_op op = comparison->op;
    return op == IR_OP_IEQ || op == IR_OP_INE || (op == IR_OP_ILE || op == IR_OP_ULE) == wanted;
}

static bool comes_true(const loop_analysis *a, const ir_instr *condition, bool wanted, unsigned depth)
{
    if (depth == MAX_CONDITION_DEPTH)
        return false;
    if (condition->op == IR_OP_NOT)
        return comes_true(a, ir_source(condition, 0), !wanted, depth + 1);
    if (condition->op == (wanted ? IR_OP_OR : IR_OP_AND))
        return comes_true(a, ir_source(condition, 0), wanted, depth + 1) ||
               comes_true(a, ir_source(condition, 1), wanted, depth + 1);
    return ir_has_trait(condition, IR_COMPARES) &&
           (counter_reaches_limit(a, condition, 0, wanted) || counter_reaches_limit(a, condition, 1, wanted));
}

/* The timing of a test together with all those that it is chained to. */
static loop_timing when_all(loop_analysis *a, const loop_test *tests, bool is_computable)
{
    loop_timing timing = when(a, tests->counter, tests->wanted, 0);
    for (const loop_test *other = tests->also; other; other = other->also)
        timing = when_both(timing, when(a, other->counter, other->wanted, 0));
    return tests->also && is_computable && !is_exact(timing) ? tighter(timing, loop_simulate(a, tests))
                                                             : timing;
}

static bool has_same_branches(const loop_exit *x, const loop_exit *y)
{
    const loop_branch *first = loop_last_branch(x), *second = loop_last_branch(y);
    return first && second && first->instr == second->instr && first->taken_when == second->taken_when &&
           x->is_certain == y->is_certain;
}

/* An exit that is not certain gets an earliest iteration but no latest one. */
static void time_exit(loop_analysis *a, loop_exit *exit)
{
    if (!exit->branches.count) {
        exit->range = (loop_trip_range){0, exit->is_certain ? 0 : LOOP_NEVER};
        return;
    }
    loop_test tests[LOOP_MAX_BRANCHES], *last = NULL;
    exit->is_computable = true;
    for (size_t i = 0; i < exit->branches.count; i++) {
        const loop_branch *branch = &exit->branches.data[i];
        loop_test *test = &tests[i];
        *test = (loop_test){IR_OP_IEQ, ir_source(branch->instr, 0), NULL, true, branch->taken_when, last};
        exit->is_computable &= loop_is_computable(a, test->counter);
        last = test;
    }
    loop_timing timing = when_all(a, last, exit->is_computable);
    exit->range = (loop_trip_range){timing.earliest, exit->is_certain ? timing.latest : LOOP_NEVER};
    exit->is_reached = exit->is_certain && !last->also && comes_true(a, last->counter, last->wanted, 0);
}

void loop_time_exits(loop_analysis *a)
{
    loop_info *info = a->loop->control->loop_info;
    info->last = (loop_trip_range){LOOP_NEVER, LOOP_NEVER};
    const loop_exit *previous = NULL;
    array_foreach (exit, &info->exits) {
        loop_find_branches(a, exit);
        if (previous && has_same_branches(exit, previous)) {
            ir_instr *jump = exit->jump;
            *exit = *previous;
            exit->jump = jump;
        } else {
            time_exit(a, exit);
        }
        previous = exit;
        info->is_finite |= exit->is_reached;
        info->last.earliest = MIN(info->last.earliest, exit->range.earliest);
        if (exit->range.latest < info->last.latest) {
            info->last.latest = exit->range.latest;
            info->limit = exit;
        }
    }
    if (!loop_repeat(a->loop))
        info->last = (loop_trip_range){0, 0};
    info->is_finite |= info->last.latest != LOOP_NEVER;
}
