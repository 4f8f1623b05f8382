/* Loop analysis: facts about each loop, and no policy.
 *
 * Iterations are numbered from 0, and the last one is the one that leaves. So `for (i = 0; i < 4; i++)`
 * leaves in iteration 4, at its test, and a `do` loop with the same test leaves in iteration 3.
 */
#pragma once

#include "passes/analysis/analyses.h"

#define LOOP_NEVER UINT64_MAX

/* When something happens: not before one iteration, and by another at the latest. */
typedef struct loop_trip_range {
    uint64_t earliest, latest;
} loop_trip_range;

/* A basic induction variable is a header phi that one op with an invariant updates. A derived one is
 * scale * basis + offset, for a basic one and two invariants. */
typedef struct loop_induction {
    ir_instr *value;
    const struct loop_induction *basis; /* itself, for a basic one */
    ir_instr *start, *update, *step;    /* of a basic one; `step` is NULL when an ffma adds a product */
    bool has_scale, has_offset;         /* for an integer, whether these are constants */
    uint64_t scale, offset;
} loop_induction;

/* A break that leaves the loop. */
typedef struct loop_exit {
    ir_instr *jump;
    ir_instr *top;       /* the instruction of the loop's own block that holds it, or is it */
    ir_instr *condition; /* of `top`, if that is an `if` */
    bool leaves_if;      /* the condition's value on the way to the jump */
    bool is_certain;     /* then no path stays in the loop */
    bool is_computable;  /* the condition follows from constants and the number of the iteration */
    bool is_reached;     /* the jump is sure to be taken some time, unless another is first */
    loop_trip_range range;
} loop_exit;

/* A local that is indexed by the loop's counters. */
typedef struct loop_array {
    const ir_instr *local;
    bool only_by_counters; /* all its slots, in any loop, would be constant if the loops were unrolled */
} loop_array;

typedef struct loop_info {
    pass_instrs invariants;             /* inside it, but free to move out; in program order, like the rest */
    ARRAY(loop_induction *) inductions; /* the basic ones first */
    ARRAY(loop_exit) exits;
    ARRAY(loop_array) arrays;
    loop_trip_range last;   /* the iteration that leaves; the two are equal when that is known exactly */
    bool is_finite;         /* it is sure to leave some time, even if `last.latest` cannot say when */
    const loop_exit *limit; /* the one that gives `last.latest`, or NULL */
    uint64_t size, cost;    /* of one iteration, with inner loops counted once: instructions, and pass_cost */
    uint64_t constant_cost; /* the part that would fold if the number of the iteration were known */
} loop_info;

/* Sets each loop's loop_info, in the module's arena. A count with no formula is found by running the
 * evaluator, for a short time; `extra_effort` is a number of ops that all such runs may share beyond that. */
void loop_analyze_with(ir_function *fn, uint64_t extra_effort);
void loop_analyze(ir_function *fn);

/* The loops of a function, each after those inside it, in the scratch arena. */
pass_instrs loop_list(ir_function *fn);

/* The body may change control flow. Loops that are gone by their turn are passed over. */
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

static inline bool loop_is_exact(loop_trip_range range)
{
    return range.earliest == range.latest && range.latest != LOOP_NEVER;
}

/* Whether it is an integer whose basis goes up or down by the same amount in each iteration. */
static inline bool loop_is_linear(const loop_induction *var)
{
    ir_op op = var->basis->update->op;
    return ir_type_is_int(var->value->type) && (op == IR_OP_IADD || op == IR_OP_ISUB);
}

/* Whether a constant is added to it in each iteration, and if so, that constant's bits. */
bool loop_constant_step(const loop_induction *var, uint64_t *step);
