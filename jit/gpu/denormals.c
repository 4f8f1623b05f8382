/* Leaves the flushing of denormals to the GPU, which has a mode for it. Spelled out, as pass_prepare has it,
 * a flush costs three instructions:
 *
 *   p = fmul a, b; y = select (flt (fabs p), 2^-126), (fmul p, 0), p   ->   y = fmul a, b
 *
 * One stays where the hardware would only move the bits.
 */
#include <float.h>

#include "ir/edit.h"
#include "jit/gpu/steps.h"

static bool is_flush(const ir_instr *instr)
{
    if (instr->op != IR_OP_SELECT)
        return false;
    const ir_instr *test = ir_source(instr, 0), *zero = ir_source(instr, 1), *x = ir_source(instr, 2);
    return test->op == IR_OP_FLT && ir_is_f32(ir_source(test, 1), FLT_MIN) &&
           ir_source(test, 0)->op == IR_OP_FABS && ir_source(ir_source(test, 0), 0) == x &&
           zero->op == IR_OP_FMUL && ir_source(zero, 0) == x && ir_is_f32(ir_source(zero, 1), 0);
}

/* LLVM turns a product with 1 or -1, and a sum with 0, into a move. */
static bool may_become_move(const ir_instr *instr)
{
    if (instr->source_count == 1)
        return false;
    float neutral = instr->op == IR_OP_FMUL ? 1 : 0;
    for (unsigned i = 0; i < instr->source_count; i++) {
        if (ir_is_f32(ir_source(instr, i), neutral) || ir_is_f32(ir_source(instr, i), -neutral))
            return true;
    }
    return false;
}

/* Whether the hardware flushes both the sources and the result of this instruction. */
static bool flushes(const gpu_lowering *g, const ir_instr *instr)
{
    static const bool ops[IR_OP_COUNT] = {
        [IR_OP_FADD] = true,   [IR_OP_FSUB] = true,  [IR_OP_FMUL] = true,   [IR_OP_FFMA] = true,
        [IR_OP_FEQ] = true,    [IR_OP_FNE] = true,   [IR_OP_FLT] = true,    [IR_OP_FLE] = true,
        [IR_OP_FFLOOR] = true, [IR_OP_FCEIL] = true, [IR_OP_FTRUNC] = true, [IR_OP_FROUND] = true,
    };
    if (g->backend->flushes && g->backend->flushes(g, instr))
        return true;
    return ops[instr->op] && (ir_type_is_bool(instr->type) || !may_become_move(instr));
}

/* A change of sign becomes a modifier of the instructions that use it. */
static bool flushes_source(const gpu_lowering *g, const ir_instr *user)
{
    if (user->op != IR_OP_FNEG && user->op != IR_OP_FABS)
        return flushes(g, user);
    ir_foreach_use (use, user) {
        if (!flushes(g, use->user))
            return false;
    }
    return true;
}

void gpu_leave_denormals_to_hardware(const gpu_lowering *g, ir_function *fn)
{
    ir_foreach_nested (instr, fn->root) {
        if (!is_flush(instr))
            continue;
        ir_instr *x = ir_source(instr, 2);
        ir_foreach_use (use, instr) {
            if (flushes(g, x) || flushes_source(g, use->user))
                ir_set_source(use->user, (unsigned)(use - use->user->sources), x);
        }
    }
}
