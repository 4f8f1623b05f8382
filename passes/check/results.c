/* Checks an operation's result for a NaN, an infinity or an overflow that none of the operands had, unless an
 * operand check has already explained it. So a bad value is reported once, where it first appears.
 *
 * Nearly every operation has these checks, and they cost ten times as much as it does. So the operations of a
 * line share one test, of the sum of their results, which is finite only if they all are:
 *
 *   p = a * b; q = sqrt(p)   ->   if (!is_finite(p + q)) {
 *                                     check[nan] p is NaN && a is not NaN && b is not NaN
 *                                     check[nan] q is NaN && p is not NaN && !(p < 0)
 *                                     ... and the same for infinities
 *                                 }
 */
#include <math.h>

#include "passes/check/operation.h"

enum {
    FP16_OVERFLOW = 65520 /* the least number that rounds to infinity */
};

/* Sums a vector into one number that is NaN if any component is NaN, and otherwise infinite if any is
 * infinite. The terms are halved, so the sum itself cannot overflow. */
static ir_instr *summarize(const operation *o, ir_instr *value)
{
    ir_builder *b = o->b;
    ir_instr *sum = ir_fabs(b, ir_extract(b, value, 0)), *half = like(o, sum, 0.5);
    for (unsigned i = 1; i < ir_type_count(value->type); i++)
        sum = ir_ffma(b, sum, half, ir_fmul(b, ir_fabs(b, ir_extract(b, value, i)), half));
    return sum;
}

typedef ir_instr *value_test(const operation *o, ir_instr *value);

static ir_instr *has_nan(const operation *o, ir_instr *value)
{
    ir_instr *sum = summarize(o, value);
    return ir_fne(o->b, sum, sum);
}

static ir_instr *is_not_finite(const operation *o, ir_instr *value)
{
    return ir_not(o->b, below(o, summarize(o, value), INFINITY));
}

/* A constant has no precision of its own, so it overflows in the operation that takes it. */
static ir_instr *has_overflowed(const operation *o, ir_instr *value)
{
    return ir_is_const(value) ? ir_bool(o->b, false) : check_any(o->b, size_reaches(o, value, FP16_OVERFLOW));
}

/* Reports `cause` where `holds` is true of the result, and `held` was false of every float operand. */
static void emit_origin_check(operation *o, check_cause cause, ir_instr *holds, value_test *held)
{
    for (unsigned i = 0; i < o->count; i++) {
        if (ir_type_is_float(o->operands[i]->type))
            holds = ir_and(o->b, holds, ir_not(o->b, held(o, o->operands[i])));
    }
    emit_check_unless_explained(o, cause, holds);
}

void check_mediump(operation *o, ir_annotation kind)
{
    ir_builder *b = o->b;
    ir_instr *largest = o->result;
    if ((kind == IR_ANNOTATION_LENGTH || kind == IR_ANNOTATION_NORMALIZE) && ir_type_count(o->x->type) > 1)
        largest = squared_length(b, o->count > 1 ? ir_fsub(b, o->x, o->y) : o->x);
    ir_instr *overflows = size_reaches(o, largest, FP16_OVERFLOW);
    if (b->fn->module->profile->mediump == IR_MEDIUMP_FP32) /* where an infinity has another cause */
        overflows = ir_and(b, overflows, below(o, ir_fabs(b, largest), INFINITY));
    emit_origin_check(o, CHECK_MEDIUMP, check_any(b, overflows), has_overflowed);
}

static void check_finite(operation *o)
{
    emit_origin_check(o, CHECK_NAN, has_nan(o, o->result), has_nan);
    emit_origin_check(o, CHECK_INFINITY, is_not_finite(o, o->result), is_not_finite);
}

/* A sum that overflows by itself only makes the checks run for nothing. */
static ir_instr *sum_results(ir_builder *b, const check_results *waiting)
{
    ir_instr *sum = NULL;
    for (const operation *o = waiting->operations; o < waiting->operations + waiting->count; o++) {
        for (unsigned i = 0; i < ir_type_count(o->result->type); i++) {
            ir_instr *term = ir_extract(b, o->result, i);
            term = term->type == IR_F32 ? term : ir_fconvert(b, IR_F32, term);
            sum = sum ? ir_fadd(b, sum, term) : term;
        }
    }
    return sum;
}

/* Whether another operation of the same line follows, in the same lanes and the same call. */
static bool line_goes_on(const ir_instr *annotation)
{
    const ir_instr *next = annotation->next;
    while (next && next->op != IR_OP_ANNOTATE && next->op != IR_OP_DISCARD &&
           !ir_has_trait(next, IR_CONSTRUCT | IR_JUMP))
        next = next->next;
    return next && next->op == IR_OP_ANNOTATE && next->imm[0] != IR_ANNOTATION_CALL &&
           next->source_location.file == annotation->source_location.file &&
           next->source_location.line == annotation->source_location.line;
}

void check_result(const operation *o, check_results *waiting)
{
    if (ir_type_is_float(o->result->type) && o->count)
        waiting->operations[waiting->count++] = *o;
    if (!waiting->count || (waiting->count < MAX_WAITING_RESULTS && line_goes_on(o->annotation)))
        return;
    ir_instr *branch = ir_begin_if(o->b, is_not_finite(o, sum_results(o->b, waiting)));
    for (unsigned i = 0; i < waiting->count; i++) {
        waiting->operations[i].b = o->b;
        check_finite(&waiting->operations[i]);
    }
    ir_end(o->b, branch);
    waiting->count = 0;
}
