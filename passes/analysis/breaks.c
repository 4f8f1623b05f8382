/* Both questions are answered by a walk from a break outwards to its target. */
#include "passes/analysis/breaks.h"

const bool *pass_find_nonlocal_exits(const ir_function *fn)
{
    bool *has_nonlocal_exit = arena_array(fn->module->scratch, bool, fn->id_count);
    ir_foreach_nested (instr, fn->root) {
        if (instr->op != IR_OP_BREAK || !instr->join->construct->control->is_divergent)
            continue;
        for (const ir_instr *left = ir_parent(instr); left != instr->join->construct; left = ir_parent(left))
            has_nonlocal_exit[left->id] = true;
    }
    return has_nonlocal_exit;
}

bool pass_jump_can_run_twice(const ir_instr *jump)
{
    for (const ir_instr *around = ir_parent(jump);; around = ir_parent(around)) {
        if (around->op == IR_OP_LOOP)
            return true;
        if (around == jump->join->construct)
            return false;
    }
}
