/* Floating-point contraction: fuses a product that has no other use into the addition that uses it, giving
 * a fused multiply-add (FMA). Fusing drops a rounding and so changes results. It is therefore decided
 * once, here, the same way for every target.
 *
 *   fadd (fmul a, b), c   ->   ffma a, b, c          fsub c, (fmul a, b)   ->   ffma (fneg a), b, c
 */
#include "passes/analysis/liveness.h"
#include "passes/passes.h"

static bool is_loose(const ir_instr *instr, ir_op op)
{
    return instr->op == op && !(instr->flags & IR_PRECISE);
}

typedef struct liveness {
    const bool *is_live; /* by id */
    uint32_t id_count;   /* later instructions are this pass's own */
} liveness;

/* Whether the product has a live use besides `own`. A use that no result depends on does not count. Such a
 * use survives only in a loop that is kept because it may not end, and keeping that loop must not change
 * any value. */
static bool has_other_use(const liveness *live, const ir_instr *product, const ir_use *own)
{
    ir_foreach_use (use, product) {
        const ir_instr *user = pass_phi_of_use(use) ?: use->user;
        if (use != own && (user->id >= live->id_count || live->is_live[user->id]))
            return true;
    }
    return false;
}

static ir_instr *fuse(ir_builder *b, ir_instr *sum, const void *context)
{
    const ir_profile *profile = b->fn->module->profile;
    if (sum->type != IR_F32 && (sum->type != IR_F16 || profile->mediump != IR_MEDIUMP_FP16))
        return NULL;
    bool subtracts = is_loose(sum, IR_OP_FSUB);
    if (!subtracts && !is_loose(sum, IR_OP_FADD))
        return NULL;
    /* Try the second term first: in a dot product, the first term is the sum so far. */
    for (unsigned term = 2; term-- > 0;) {
        ir_instr *product = ir_source(sum, term), *addend = ir_source(sum, 1 - term);
        if (!is_loose(product, IR_OP_FMUL) || has_other_use(context, product, &sum->sources[term]))
            continue;
        ir_instr *factor = ir_source(product, 0);
        if (subtracts && term == 1)
            factor = ir_fneg(b, factor);
        else if (subtracts)
            addend = ir_fneg(b, addend);
        ir_instr *fused = ir_ffma(b, factor, ir_source(product, 1), addend);
        if (ir_has_one_use(product))
            ir_remove(product);
        return fused;
    }
    return NULL;
}

bool pass_fuse(ir_function *fn)
{
    const ir_profile *profile = fn->module->profile;
    return profile->multiply_add == IR_MULTIPLY_ADD_FUSED &&
           pass_rewrite(fn, fuse, &(liveness){pass_find_live_unobserved(fn), fn->id_count});
}
