/* Replaces each transcendental op by its definition in ir/math.h. Until now it was one op, which was cheaper
 * to merge, move and unroll. */
#include "ir/math.h"
#include "passes/passes.h"

static ir_instr *expand(ir_builder *b, ir_instr *instr, const void *context)
{
    (void)context;
    if (!ir_has_trait(instr, IR_MATH))
        return NULL;
    return ir_expand_math(b, instr->op, ir_source(instr, 0),
                          instr->source_count > 1 ? ir_source(instr, 1) : NULL);
}

bool pass_expand_math(ir_function *fn)
{
    return pass_rewrite(fn, expand, NULL);
}
