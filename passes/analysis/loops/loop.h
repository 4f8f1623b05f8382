/* Loop analysis: each loop's invariants, induction variables, exits, trip count and cost. It only finds
 * facts. The passes in passes/loops/ decide what to do with them.
 *
 * Iterations are numbered from 0, and the last one is the iteration that leaves the loop. So the loop
 * `for (i = 0; i < 4; i++)` leaves in iteration 4, at its test, and a `do` loop with the same test leaves in
 * iteration 3.
 */
#pragma once

#include "passes/analysis/analyses.h"

#define LOOP_NEVER UINT64_MAX

/* A trip-count range: something happens no sooner than iteration `earliest` and no later than iteration
 * `latest`. A `latest` of LOOP_NEVER means that there is no known bound. */
typedef struct loop_trip_range {
    uint64_t earliest, latest;
} loop_trip_range;

/* A basic induction variable is a header phi that one op updates by a loop invariant. A derived one is
 * scale * basis + offset, where the basis is a basic one, and the scale and the offset are invariant. */
typedef struct loop_induction {
    ir_instr *value;
    const struct loop_induction *basis; /* itself, for a basic one */
    ir_instr *start, *update, *step;    /* of a basic one; `step` is NULL when an ffma adds a product */
    bool has_scale, has_offset;         /* for an integer, whether these are constants */
    uint64_t scale, offset;
} loop_induction;

/* An `if` that decides whether an exit is taken, and its condition's value on the way to that exit. */
typedef struct loop_branch {
    ir_instr *instr;
    bool taken_when;
} loop_branch;

/* A break that leaves the loop. Several `if`s decide one that is nested, or that follows a `continue`: in
 * `if (a) continue; if (b) break;` the exit is taken when `a` is false and `b` is true. */
typedef struct loop_exit {
    ir_instr *jump;
    ir_instr *top; /* the instruction directly in the loop that contains the jump, or is the jump */
    ARRAY(loop_branch) branches; /* in the order in which they run */
    bool is_certain;             /* when all the branches go that way, no path stays in the loop */
    bool is_computable;          /* their conditions follow from constants and the number of the iteration */
    bool is_reached;             /* the jump is taken eventually, unless another exit is taken first */
    loop_trip_range range;
} loop_exit;

/* A local array that is indexed by the loop's counters. */
typedef struct loop_array {
    const ir_instr *local;
    bool only_by_counters; /* unrolling loops would make every index into the array constant */
} loop_array;

typedef struct loop_info {
    pass_instrs invariants;             /* the instructions that could be hoisted, in program order */
    ARRAY(loop_induction *) inductions; /* the basic ones first */
    ARRAY(loop_exit) exits;
    ARRAY(loop_array) arrays;
    loop_trip_range last;   /* the iteration that leaves the loop */
    bool is_finite;         /* the loop is sure to end, even if `last.latest` cannot say when */
    const loop_exit *limit; /* the exit that gives `last.latest`, or NULL */
    /* The instructions and the pass_cost of one iteration, with each inner loop's body counted once. */
    uint64_t size, cost;
    uint64_t constant_cost; /* the part of `cost` that would fold if the iteration number were known */
} loop_info;

/* Sets each loop's loop_info, in the module's arena. A trip count with no closed form is found by
 * simulating the loop for a limited time. `extra_effort` is a further number of ops that all those
 * simulations share. */
void loop_analyze_with(ir_function *fn, uint64_t extra_effort);
void loop_analyze(ir_function *fn);

/* The loops of a function, each after those inside it, in the scratch arena. */
pass_instrs loop_list(ir_function *fn);

/* Visits inner loops before outer ones. The body may change control flow: a loop that has been removed by
 * its turn is skipped. */
#define ir_foreach_loop_inner_first(loop, fn)                        \
    for (pass_instrs loop##_rest = loop_list(fn); loop##_rest.count; \
         loop##_rest.data++, loop##_rest.count--)                    \
        for (ir_instr *loop = *loop##_rest.data; loop && loop->block; loop = NULL)

/* A loop's `repeat`, or NULL if it has none. */
static inline ir_instr *loop_repeat(const ir_instr *loop)
{
    ir_instr *last = ir_body(loop)->last;
    return last->op == IR_OP_REPEAT ? last : NULL;
}

/* The last of an exit's branches, or NULL if it has none. */
static inline const loop_branch *loop_last_branch(const loop_exit *exit)
{
    return exit->branches.count ? &exit->branches.data[exit->branches.count - 1] : NULL;
}

static inline bool loop_is_exact(loop_trip_range range)
{
    return range.earliest == range.latest && range.latest != LOOP_NEVER;
}

/* Whether the variable is an integer whose basis goes up or down by the same amount in each iteration. */
static inline bool loop_is_linear(const loop_induction *var)
{
    ir_op op = var->basis->update->op;
    return ir_type_is_int(var->value->type) && (op == IR_OP_IADD || op == IR_OP_ISUB);
}

/* Whether the variable grows by a constant in each iteration. If so, `step` receives that constant's bits. */
bool loop_constant_step(const loop_induction *var, uint64_t *step);
