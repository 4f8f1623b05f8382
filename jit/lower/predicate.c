/* Predication of memory accesses in the lockstep lowering for GPUs. There every thread runs all the code,
 * whether or not its lane is active. So an access that an inactive lane must not make gets a branch of its
 * own:
 *
 *   x = load p   ->   x = 0; if (exec) x = load p
 */
#include "jit/lower/value.h"

bool jit_needs_predication(const jit_lowering *l, const ir_instr *instr)
{
    if (!l->shape.lockstep || l->all_active)
        return false;
    if (instr->op == IR_OP_LOAD)
        return instr->divergence != IR_UNIFORM && !(instr->flags & IR_SAFE);
    return ir_has_trait(instr, IR_WRITES) && instr->op != IR_OP_BARRIER && instr->op != IR_OP_FENCE &&
           instr->op != IR_OP_STORE_LOCAL;
}

void jit_lower_predicated(jit_lowering *l, const ir_instr *instr, jit_lower_op *lower)
{
    LLVMBasicBlockRef active = LLVMAppendBasicBlockInContext(l->context, l->function, "active");
    LLVMBasicBlockRef after = LLVMAppendBasicBlockInContext(l->context, l->function, "all");
    LLVMBasicBlockRef edges[] = {LLVMGetInsertBlock(l->builder), active};
    LLVMBuildCondBr(l->builder, jit_exec(l, 0), active, after);
    LLVMPositionBuilderAtEnd(l->builder, active);
    lower(l, instr);
    LLVMBuildBr(l->builder, after);
    LLVMPositionBuilderAtEnd(l->builder, after);
    for (unsigned c = 0; instr->type != IR_VOID && c < ir_type_count(instr->type); c++) {
        LLVMValueRef *value = l->values[instr->id][c].parts;
        LLVMValueRef phi = LLVMBuildPhi(l->builder, LLVMTypeOf(*value), "");
        LLVMAddIncoming(phi, (LLVMValueRef[]){LLVMConstNull(LLVMTypeOf(*value)), *value}, edges, 2);
        *value = phi;
    }
}
