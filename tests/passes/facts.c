#include "tests/passes/facts.h"

#include <stdio.h>

static const char *count_masked(const ir_module *module)
{
    const ir_instr *root = ir_entry(module)->root;
    unsigned count = root->control->masked;
    ir_foreach_nested (instr, root)
        count += ir_has_trait(instr, IR_CONSTRUCT) && instr->control->masked;
    return arena_printf(module->arena, "masked %u", count);
}

static const char *output_divergence(const ir_module *module, unsigned location)
{
    static const char *const levels[] = {"uniform", "per_quad", "varying"};
    ir_foreach_nested (instr, ir_entry(module)->root) {
        if (instr->op == IR_OP_STORE_OUTPUT && instr->imm[0] == location)
            return arena_printf(module->arena, "output %u %s", location,
                                levels[ir_source(instr, 0)->divergence]);
    }
    return "there is no such output";
}

bool facts_check(ir_module *module, const pass_target *target, const char *directive, tw_error *error)
{
    (void)target;
    unsigned index;
    const char *fact =
        sscanf(directive, "output %u", &index) == 1 ? output_divergence(module, index) : count_masked(module);
    return strcmp(fact, directive) == 0 || error_set(error, "`%s` fails: %s", directive, fact);
}
