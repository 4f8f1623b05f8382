/* What the files of loop analysis share. */
#pragma once

#include "passes/analysis/bounds.h"
#include "passes/analysis/loops/loop.h"

enum {
    LOOP_CONSTANT = UINT16_MAX
};

/* What is known of one instruction or phi. A depth is a number of enclosing loops. */
typedef struct loop_value {
    uint16_t depth;
    /* It follows from constants and the iteration numbers of the loops from this depth inwards. 0 if it takes
     * more than that, and LOOP_CONSTANT if it takes no loop. */
    uint16_t computable_from;
    uint32_t position;               /* in program order */
    bool is_invariant;               /* in its innermost loop */
    const loop_induction *induction; /* likewise */
} loop_value;

typedef struct loop_analysis {
    ir_function *fn;
    loop_value *values; /* by id */
    uint64_t extra_effort;
    ir_instr *loop; /* the one in hand; those around it are done */
    unsigned depth; /* of what is directly in it */
} loop_analysis;

/* A window for a condition, which is also sure to hold from `latest` to `through`, if that is not before it.
 */
typedef struct loop_timing {
    uint64_t earliest, latest, through;
} loop_timing;

#define LOOP_UNKNOWN ((loop_timing){0, LOOP_NEVER, 0})

/* A comparison, as a question: when does it give `wanted`? */
typedef struct loop_test {
    ir_op op;
    ir_instr *counter, *limit;
    bool counter_is_left, wanted;
} loop_test;

/* For `<` and `<=`, whether it takes a high counter to give what is wanted. */
static inline bool loop_test_wants_high(const loop_test *test)
{
    return test->counter_is_left != test->wanted;
}

static inline unsigned loop_computable_from(const loop_analysis *a, const ir_instr *value)
{
    return ir_is_const(value) ? LOOP_CONSTANT : a->values[value->id].computable_from;
}

/* Whether the number of the iteration of the loop in hand is enough to tell a value. */
static inline bool loop_is_computable(const loop_analysis *a, const ir_instr *value)
{
    return loop_computable_from(a, value) >= a->depth;
}

/* Whether a value is the same in every iteration of the loop in hand. */
static inline bool loop_is_invariant(const loop_analysis *a, const ir_instr *value)
{
    return a->values[value->id].depth < a->depth || a->values[value->id].is_invariant;
}

/* The induction variable of the loop in hand that a value is, or NULL. */
static inline const loop_induction *loop_induction_of(const loop_analysis *a, const ir_instr *value)
{
    return a->values[value->id].depth == a->depth ? a->values[value->id].induction : NULL;
}

/* computable.c: sets every `computable_from`, given the depths. */
void loop_find_computable(const loop_analysis *a);

/* induction.c: finds the invariants and induction variables among the instructions directly in the loop. */
void loop_find_inductions(const loop_analysis *a, const pass_instrs *own);

/* exits.c: fills in the loop's exits, given their jumps, and from those its last iteration. */
void loop_time_exits(loop_analysis *a);

/* formula.c: the timing of a test whose counter has a constant step. */
loop_timing loop_solve(const loop_analysis *a, const loop_test *test);
/* Bounds on an integer anywhere in the loop in hand; it may be a counter of a loop around that. */
pass_bounds loop_value_bounds(const loop_analysis *a, const ir_instr *value, bool is_signed);

/* simulate.c: the timing of a test whose counter is computable. */
loop_timing loop_simulate(loop_analysis *a, const loop_test *test);
