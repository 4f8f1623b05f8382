/* Resolves mediump (RelaxedPrecision) arithmetic: does it in f16 if the profile says so, and otherwise
 * just drops the flag.
 *
 *   fadd a, b mediump   ->   fconvert.f32 (fadd (fconvert.f16 a), (fconvert.f16 b))
 *
 * Between two such ops the value stays f16. A transcendental op stays f32, with its operand and its result
 * rounded to f16.
 */
#include "passes/passes.h"

static ir_instr *convert(ir_builder *b, ir_type type, ir_instr *x)
{
    if (x->op == IR_OP_FCONVERT && ir_source(x, 0)->type == IR_F16 && type == IR_F16)
        return ir_source(x, 0);
    return x->type == type ? x : ir_fconvert(b, type, x);
}

static ir_instr *narrow(ir_builder *b, ir_instr *instr)
{
    if (instr->op == IR_OP_FCONVERT)
        return ir_fconvert(b, IR_F32, convert(b, IR_F16, ir_source(instr, 0)));
    ir_type type = ir_has_trait(instr, IR_MATH) ? IR_F32 : IR_F16;
    ir_instr *sources[3] = {0};
    for (unsigned i = 0; i < instr->source_count; i++) {
        sources[i] = ir_source(instr, i);
        if (sources[i]->type == IR_F32)
            sources[i] = convert(b, type, convert(b, IR_F16, sources[i]));
    }
    ir_instr *result = ir_emit_array(b, instr->op, type, instr->source_count, sources);
    return ir_fconvert(b, IR_F32, convert(b, IR_F16, result));
}

static ir_instr *resolve_precision(ir_builder *b, ir_instr *instr, const void *context)
{
    const ir_profile *profile = context;
    if (!(instr->flags & IR_MEDIUMP))
        return NULL;
    instr->flags &= ~IR_MEDIUMP;
    if (profile->mediump == IR_MEDIUMP_FP16 && instr->type == IR_F32 && instr->op != IR_OP_BITCAST)
        return narrow(b, instr);
    bool only_flags = instr->op == IR_OP_FCONVERT && ir_source(instr, 0)->type == instr->type;
    return only_flags ? ir_source(instr, 0) : instr;
}

bool pass_narrow_mediump(ir_function *fn)
{
    return pass_rewrite(fn, resolve_precision, fn->module->profile);
}
