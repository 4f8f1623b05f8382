/* Collects a function's constructs and phis into lists, which stay valid while a pass edits the function. */
#include "passes/analysis/walk.h"

static void list_constructs_in(ir_function *fn, const ir_instr *construct, pass_instrs *list)
{
    ir_foreach_block (block, construct) {
        ir_foreach_instr (instr, block) {
            if (ir_has_trait(instr, IR_CONSTRUCT)) {
                list_constructs_in(fn, instr, list);
                pass_push(fn, list, instr);
            }
        }
    }
}

pass_instrs pass_list_constructs(ir_function *fn)
{
    pass_instrs list = {0};
    list_constructs_in(fn, fn->root, &list);
    return list;
}

pass_instrs pass_list_phis(ir_function *fn)
{
    pass_instrs constructs = pass_list_constructs(fn), phis = {0};
    array_foreach (construct, &constructs) {
        array_foreach (phi, &(*construct)->control->header.phis)
            pass_push(fn, &phis, *phi);
        array_foreach (phi, &(*construct)->control->exit.phis)
            pass_push(fn, &phis, *phi);
    }
    return phis;
}

ir_block *pass_empty_branch(const ir_instr *branch)
{
    ir_foreach_block (block, branch) {
        if (block->first->join == &branch->control->exit)
            return block;
    }
    return NULL;
}

ir_block *pass_other_branch(const ir_block *block)
{
    ir_block *blocks = block->construct->control->blocks;
    return &blocks[block == &blocks[0]];
}
