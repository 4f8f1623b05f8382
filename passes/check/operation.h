/* An annotated operation while its checks are emitted. operations.c checks its operands, and results.c its
 * result. */
#pragma once

#include "passes/check/steps.h"

enum {
    MAX_OPERANDS = 2 * IR_MAX_COMPONENTS, /* the columns of two matrices */
    MAX_WAITING_RESULTS = 16
};

typedef struct operation {
    ir_builder *b;
    const ir_instr *annotation;
    ir_instr *result;
    union {
        struct {
            ir_instr *x, *y, *z;
        };
        ir_instr *operands[MAX_OPERANDS];
    };
    unsigned count;
    ir_instr *is_tainted;   /* true in the lanes where an operand is undefined, which are not checked */
    ir_instr *is_explained; /* true in those, and where an earlier check of this operation has fired */
} operation;

/* The operations whose results are still to be checked. They are all in one run of one source line. */
typedef struct check_results {
    operation operations[MAX_WAITING_RESULTS];
    unsigned count;
} check_results;

/* Checks for a value that is too large for 16 bits. */
void check_mediump(operation *o, ir_annotation kind);
/* Checks for a new NaN or infinity. Call it for each operation in order, since it may leave the checks in
 * `waiting` for a later one to emit. */
void check_result(const operation *o, check_results *waiting);

static inline ir_instr *like(const operation *o, const ir_instr *value, double number)
{
    return ir_type_is_float(value->type) ? ir_const_float(o->b, value->type, number)
                                         : ir_const_bits(o->b, value->type, (uint64_t)number);
}

static inline ir_instr *below(const operation *o, ir_instr *value, double limit)
{
    return ir_flt(o->b, value, like(o, value, limit));
}

static inline ir_instr *at_most(const operation *o, ir_instr *value, double limit)
{
    return ir_fle(o->b, value, like(o, value, limit));
}

static inline ir_instr *size_above(const operation *o, ir_instr *value, double limit)
{
    return ir_flt(o->b, like(o, value, limit), ir_fabs(o->b, value));
}

static inline ir_instr *size_reaches(const operation *o, ir_instr *value, double limit)
{
    return ir_fle(o->b, like(o, value, limit), ir_fabs(o->b, value));
}

static inline ir_instr *squared_length(ir_builder *b, ir_instr *vector)
{
    ir_instr *squares = ir_fmul(b, vector, vector), *sum = ir_extract(b, squares, 0);
    for (unsigned i = 1; i < ir_type_count(vector->type); i++)
        sum = ir_fadd(b, sum, ir_extract(b, squares, i));
    return sum;
}

/* It shows no operands, since nearly every operation has such a check, and a probe for each would take too
 * long. */
static inline void emit_check_unless_explained(operation *o, check_cause cause, ir_instr *condition)
{
    ir_instr *is_new = ir_and(o->b, check_any(o->b, condition), ir_not(o->b, o->is_explained));
    o->is_explained = ir_or(o->b, o->is_explained, check_emit(o->b, cause, is_new));
}
