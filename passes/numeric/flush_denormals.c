/* Flush to zero: replaces f32 denormals by a zero of the same sign, both in the operands and in the
 * results of arithmetic, if the profile asks for that. The CPU's own mode cannot be used, as x86 and
 * AArch64 disagree on results that round up to a normal number.
 *
 *   y = fmul a, b   ->   p = fmul a, b; y = select (flt (fabs p), 2^-126), (fmul p, 0), p
 *
 * A value that is only moved keeps its bits. This pass runs after fusion, because a flush between a
 * product and its sum would keep them from being fused.
 */
#include <float.h>
#include <math.h>

#include "passes/numeric/floats.h"
#include "passes/passes.h"

typedef struct flusher {
    ir_function *fn;
    uint32_t old_id_count;
    bool *is_clean; /* by old id: never a denormal */
} flusher;

static bool holds_denormal(const ir_instr *constant)
{
    for (unsigned i = 0; ir_type_scalar(constant->type) == IR_F32 && i < ir_type_count(constant->type); i++) {
        if (fpclassify(float_from_bits((uint32_t)constant->constant->bits[i])) == FP_SUBNORMAL)
            return true;
    }
    return false;
}

static bool only_moves_bits(const ir_instr *instr)
{
    return instr->op == IR_OP_SELECT || instr->op == IR_OP_FNEG || instr->op == IR_OP_FABS ||
           instr->op == IR_OP_FCANON;
}

static bool computes_across_lanes(const ir_instr *instr)
{
    return instr->op == IR_OP_DDX_COARSE || instr->op == IR_OP_DDY_COARSE || instr->op == IR_OP_DDX_FINE ||
           instr->op == IR_OP_DDY_FINE || instr->op == IR_OP_REDUCE || instr->op == IR_OP_SCAN;
}

static bool is_arithmetic(const ir_instr *instr)
{
    return computes_across_lanes(instr) ||
           (ir_has_trait(instr, IR_COMPONENTWISE) && !only_moves_bits(instr) && instr->op != IR_OP_BITCAST);
}

bool pass_meets_denormal(const ir_instr *instr, const ir_instr *result)
{
    bool meets = holds_denormal(result);
    for (unsigned i = 0; i < instr->source_count; i++)
        meets |= holds_denormal(ir_source(instr, i));
    return meets && is_arithmetic(instr);
}

static bool is_large(const ir_instr *value)
{
    return ir_is_const(value) && fabs(pass_float(value)) >= 0x1p-64;
}

/* Whether an addition or comparison has a constant operand so large that flushing cannot matter: a
 * denormal operand is lost beside it, and the sum is never a denormal. So float loop counters get no
 * flushes, and stay recognizable. */
static bool is_swamped(const ir_instr *instr)
{
    bool adds = instr->op == IR_OP_FADD || instr->op == IR_OP_FSUB, compares = ir_type_is_bool(instr->type);
    return (adds || compares) && (is_large(ir_source(instr, 0)) || is_large(ir_source(instr, 1)));
}

/* Whether the op can produce a denormal from sources that are not denormals. */
static bool can_make_denormal(const ir_instr *instr)
{
    switch (instr->op) {
    case IR_OP_FADD:
    case IR_OP_FSUB:
    case IR_OP_FMUL:
    case IR_OP_FDIV:
    case IR_OP_FATAN2:
        return !is_swamped(instr);
    case IR_OP_FFMA:
        return !is_large(ir_source(instr, 2));
    case IR_OP_FCONVERT:
        return ir_source(instr, 0)->type == IR_F64;
    default:
        return computes_across_lanes(instr);
    }
}

static bool is_clean(const flusher *f, const ir_instr *value)
{
    if (ir_is_const(value))
        return !holds_denormal(value);
    return value->type != IR_F32 || value->id >= f->old_id_count || f->is_clean[value->id];
}

static ir_instr *flush(ir_builder *b, ir_instr *x)
{
    b->flags = IR_PRECISE;
    if (ir_is_const(x))
        return ir_f32(b, copysignf(0, (float)pass_float(x)));
    ir_instr *is_tiny = ir_flt(b, ir_fabs(b, x), ir_f32(b, FLT_MIN));
    return ir_select(b, is_tiny, ir_fmul(b, x, ir_f32(b, 0)), x);
}

static void flush_sources(const flusher *f, ir_instr *instr)
{
    ir_builder b = ir_builder_before(f->fn, instr);
    for (unsigned i = 0; i < instr->source_count; i++) {
        if (!is_clean(f, ir_source(instr, i)))
            ir_set_source(instr, i, flush(&b, ir_source(instr, i)));
    }
}

static void flush_result(const flusher *f, ir_instr *instr)
{
    ir_builder b = {f->fn, ir_after(instr), instr->source_location, 0};
    ir_instr *flushed = flush(&b, instr);
    ir_foreach_use (use, instr) {
        if (use->user->id < f->old_id_count)
            ir_set_source(use->user, (unsigned)(use - use->user->sources), flushed);
    }
}

static void visit(const flusher *f, ir_instr *instr)
{
    f->is_clean[instr->id] = is_arithmetic(instr) || only_moves_bits(instr);
    for (unsigned i = 0; only_moves_bits(instr) && i < instr->source_count; i++)
        f->is_clean[instr->id] &= is_clean(f, ir_source(instr, i));
    if (!is_arithmetic(instr))
        return;
    bool is_lost = ir_type_is_int(instr->type) || instr->type == IR_F16;
    if (ir_source(instr, 0)->type == IR_F32 && !is_lost && !is_swamped(instr))
        flush_sources(f, instr);
    if (instr->type == IR_F32 && can_make_denormal(instr))
        flush_result(f, instr);
}

bool pass_flush_denormals(ir_function *fn)
{
    if (fn->module->profile->denormals != IR_DENORMALS_FLUSHED)
        return false;
    flusher f = {fn, fn->id_count, pass_side_table(fn, bool)};
    ir_foreach_nested (instr, fn->root)
        visit(&f, instr);
    return true;
}
