/* Scalarizes a vector phi when its sources can be split at no cost. The loop analysis can then recognize a
 * counter that lives in one component.
 *
 *   v = phi (vec a, b), c   ->   v = vec (phi a, c.x), (phi b, c.y)
 *
 * A GPU returns a texture result, or a load of writable memory, in consecutive registers, and a phi of
 * those is best left whole. Every phi is first assumed to split, and "whole" then spreads along uses,
 * which handles cycles of phis.
 */
#include "passes/lower/scalarize.h"
#include "passes/passes.h"

static bool stays_whole(const ir_instr *source)
{
    bool is_texture = ir_has_trait(source, IR_COSTLY) && !ir_has_trait(source, IR_COMPONENTWISE);
    bool is_memory = ir_has_trait(source, IR_READS) && source->op != IR_OP_LOAD_LOCAL;
    return is_texture || (is_memory && !ir_is_pure(source));
}

bool pass_scalarize_phis(ir_function *fn)
{
    bool *whole = pass_side_table(fn, bool);
    pass_instrs work = {0};
    ir_foreach_nested (instr, fn->root) {
        if (stays_whole(instr))
            pass_push(fn, &work, instr);
    }
    for (const ir_instr *value; (value = pass_pop(&work));) {
        ir_foreach_use (use, value) {
            ir_instr *phi = pass_phi_of_use(use);
            if (phi && !whole[phi->id]) {
                whole[phi->id] = true;
                pass_push(fn, &work, phi);
            }
        }
    }

    bool progress = false;
    pass_instrs phis = pass_list_phis(fn);
    array_foreach (phi, &phis) {
        if (ir_type_count((*phi)->type) > 1 && !whole[(*phi)->id] && (*phi)->join->edges) {
            pass_split_phi(fn, *phi);
            progress = true;
        }
    }
    return progress;
}
