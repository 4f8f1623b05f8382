/* The driver of the peephole passes: one walk in program order that offers each instruction to a rewrite
 * rule. */
#include "passes/passes.h"

bool pass_rewrite(ir_function *fn, pass_rule *rule, const void *context)
{
    bool progress = false;
    ir_foreach_nested (instr, fn->root) {
        if (instr->type == IR_VOID)
            continue;
        ir_builder b = ir_builder_before(fn, instr);
        ir_instr *value = rule(&b, instr, context);
        if (value && value != instr)
            ir_replace(instr, value);
        progress |= value != NULL;
    }
    return progress;
}
