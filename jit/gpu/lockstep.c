/* Finds the shaders whose branches cannot be left to the GPU, and that must be lowered in lockstep under
 * an execution mask.
 *
 * The IR says exactly which lanes take part in a ballot (maximal reconvergence). LLVM does not: it moves a
 * block that leaves a loop to after the loop, where lanes from different iterations meet. And NVIDIA's
 * threads need not reconverge at all.
 *
 *   loop { if (is_first_lane) { n = ballot(true); break } }     n has one bit in the IR, and all on the GPU
 */
#include "jit/gpu/steps.h"

/* Derivatives are undefined where a quad has parted, so a graphics shader need not keep its lanes for them.
 */
static bool crosses_lanes(const ir_module *module, const ir_instr *instr)
{
    if (gpu_is_graphics(module) && !ir_has_trait(instr, IR_WAVE))
        return false;
    return ir_has_trait(instr, IR_CONVERGENT) || (instr->op == IR_OP_FENCE && instr->imm[0] == IR_SCOPE_WAVE);
}

/* Whether some lanes may be inactive at an instruction. A divergent scope still has all its lanes until
 * the first break from it. */
static bool may_lack_lanes(const ir_instr *instr, const bool *has_been_left)
{
    for (const ir_instr *around = ir_parent(instr); around; around = ir_parent(around)) {
        if (around->control->is_divergent && (around->op != IR_OP_SCOPE || has_been_left[around->id]))
            return true;
    }
    return false;
}

const bool *gpu_find_parted(const ir_module *module)
{
    const ir_function *fn = ir_entry(module);
    bool *has_been_left = arena_array(module->scratch, bool, fn->id_count);
    bool *is_parted = arena_array(module->arena, bool, fn->id_count);
    ir_foreach_nested (instr, fn->root) {
        if (instr->op == IR_OP_BREAK)
            has_been_left[instr->join->construct->id] = true;
        else if (ir_has_trait(instr, IR_CONVERGENT) || instr->op == IR_OP_FENCE)
            is_parted[instr->id] = may_lack_lanes(instr, has_been_left);
    }
    return is_parted;
}

bool gpu_needs_lockstep(const ir_module *module, const bool *is_parted)
{
    ir_foreach_nested (instr, ir_entry(module)->root) {
        if (is_parted[instr->id] && crosses_lanes(module, instr))
            return true;
    }
    return false;
}
