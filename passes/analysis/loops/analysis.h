/* The internal interface of the loop analysis. Passes use loop.h instead. "The current loop" below is the
 * `loop` of a loop_analysis. */
#pragma once

#include "passes/analysis/bounds.h"
#include "passes/analysis/loops/loop.h"

enum {
    LOOP_CONSTANT = UINT16_MAX,
    LOOP_MAX_BRANCHES = 8, /* of those that decide one exit */
};

/* What is known about one instruction or phi. A depth is a number of enclosing loops. */
typedef struct loop_value {
    uint16_t depth;
    /* The value can be computed from constants and the iteration numbers of the loops at this depth and
     * deeper. LOOP_CONSTANT if it needs no iteration number, and 0 if it needs run-time data too. */
    uint16_t computable_from;
    uint32_t position;               /* in program order */
    bool is_invariant;               /* in its innermost loop */
    const loop_induction *induction; /* what it is in its innermost loop, or NULL */
} loop_value;

typedef struct loop_analysis {
    ir_function *fn;
    loop_value *values; /* by id */
    uint64_t extra_effort;
    ir_instr *loop; /* the current loop; the loops around it are already analysed */
    unsigned depth; /* of the instructions directly in that loop */
} loop_analysis;

/* When a condition first holds: not before iteration `earliest`, and at the latest in iteration `latest`.
 * The condition is also sure to hold in every iteration from `latest` to `through`, which is what lets two
 * timings be combined for an `and`. A `through` below `latest` promises nothing. */
typedef struct loop_timing {
    uint64_t earliest, latest, through;
} loop_timing;

#define LOOP_UNKNOWN ((loop_timing){0, LOOP_NEVER, 0})

/* The question "in which iteration does the comparison `op` of `counter` and `limit` first give `wanted`?" */
typedef struct loop_test {
    ir_op op;
    ir_instr *counter, *limit;
    bool counter_is_left, wanted;
    /* For simulation: a test with no limit, which must give its own answer in the same iteration. */
    const struct loop_test *also;
} loop_test;

/* For `<` and `<=`: whether the wanted answer comes when the counter is above the limit, not below it. */
static inline bool loop_test_wants_high(const loop_test *test)
{
    return test->counter_is_left != test->wanted;
}

static inline unsigned loop_computable_from(const loop_analysis *a, const ir_instr *value)
{
    return ir_is_const(value) ? LOOP_CONSTANT : a->values[value->id].computable_from;
}

/* Whether a value can be computed from the current loop's iteration number and constants alone. */
static inline bool loop_is_computable(const loop_analysis *a, const ir_instr *value)
{
    return loop_computable_from(a, value) >= a->depth;
}

/* Whether a value is the same in every iteration of the current loop. */
static inline bool loop_is_invariant(const loop_analysis *a, const ir_instr *value)
{
    return a->values[value->id].depth < a->depth || a->values[value->id].is_invariant;
}

/* The value as an induction variable of the current loop, or NULL if it is not one. */
static inline const loop_induction *loop_induction_of(const loop_analysis *a, const ir_instr *value)
{
    return a->values[value->id].depth == a->depth ? a->values[value->id].induction : NULL;
}

static inline bool loop_is_before(const loop_analysis *a, const ir_instr *x, const ir_instr *y)
{
    return a->values[x->id].position < a->values[y->id].position;
}

/* computable.c: sets every `computable_from`, given the depths. */
void loop_find_computable(const loop_analysis *a);

/* induction.c: finds the invariants and induction variables among the instructions directly in the loop. */
void loop_find_inductions(const loop_analysis *a, const pass_instrs *own);

/* branches.c: given an exit's jump, sets its `top`, `branches` and `is_certain`. */
void loop_find_branches(const loop_analysis *a, loop_exit *exit);

/* exits.c: given the jumps of the current loop's exits, finds when each is taken, and from that the loop's
 * last iteration. */
void loop_time_exits(loop_analysis *a);

/* formula.c: solves a test in closed form. Its counter must have a constant step. */
loop_timing loop_solve(const loop_analysis *a, const loop_test *test);
/* Bounds that hold for an integer throughout the current loop. The integer may be the counter of an outer
 * loop. */
pass_bounds loop_value_bounds(const loop_analysis *a, const ir_instr *value, bool is_signed);

/* simulate.c: times a test by running it. Its counter must be computable. */
loop_timing loop_simulate(loop_analysis *a, const loop_test *test);
