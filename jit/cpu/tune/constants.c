/* On AVX2, LLVM keeps a constant that is the same in all lanes as one float, and broadcasts it. A shader has
 * far more constants than registers, so most uses pay for a broadcast and for a register to hold it. A whole
 * vector in memory can be the instruction's own operand:
 *
 *   vbroadcastss ymm1, [k]; vmulps ymm0, ymm0, ymm1   ->   vmulps ymm0, ymm0, [k]
 *
 * AVX-512 has operands that broadcast, and SSE keeps whole vectors already. Integer constants are left, since
 * LLVM makes better shifts and shuffles from those that it can see.
 */
#include "jit/cpu/tune/constants.h"

#include "jit/cpu/tune/timing.h"

enum {
    AVX2_LANES = 8
};

typedef struct pooled_constant {
    LLVMValueRef global;
    LLVMValueRef load; /* the latest, which serves the rest of its block */
} pooled_constant;

static bool takes_operand_from_memory(LLVMValueRef instr)
{
    LLVMOpcode op = LLVMGetInstructionOpcode(instr);
    return op == LLVMFAdd || op == LLVMFSub || op == LLVMFMul || op == LLVMFDiv || op == LLVMFCmp ||
           op == LLVMSelect || jit_calls(instr, "llvm.fma");
}

static pooled_constant *find_pooled(const jit_lowering *l, hash_map *pool, LLVMValueRef constant)
{
    void **slot = hash_map_slot(l->source->scratch, pool, &constant, sizeof(LLVMValueRef));
    if (*slot)
        return *slot;
    pooled_constant *pooled = *slot = arena_new(l->source->scratch, pooled_constant);
    pooled->global = LLVMAddGlobal(l->module, LLVMTypeOf(constant), "constant");
    LLVMSetInitializer(pooled->global, constant);
    LLVMSetGlobalConstant(pooled->global, true);
    LLVMSetLinkage(pooled->global, LLVMPrivateLinkage);
    LLVMSetAlignment(pooled->global, AVX2_LANES * sizeof(float));
    return pooled;
}

/* As an invariant load, the register allocator may repeat it instead of spilling it. */
static LLVMValueRef load_for(const jit_lowering *l, pooled_constant *pooled, LLVMValueRef user)
{
    static const char kind[] = "invariant.load";
    if (pooled->load && LLVMGetInstructionParent(pooled->load) == LLVMGetInstructionParent(user))
        return pooled->load;
    LLVMPositionBuilderBefore(l->builder, user);
    pooled->load = LLVMBuildLoad2(l->builder, LLVMGlobalGetValueType(pooled->global), pooled->global, "");
    LLVMSetMetadata(pooled->load, LLVMGetMDKindIDInContext(l->context, kind, (unsigned)strlen(kind)),
                    LLVMMetadataAsValue(l->context, LLVMMDNodeInContext2(l->context, NULL, 0)));
    return pooled->load;
}

static void load_operands(const jit_lowering *l, hash_map *pool, LLVMValueRef instr)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instr); i++) {
        LLVMValueRef constant = LLVMIsAConstantDataVector(LLVMGetOperand(instr, i));
        if (constant)
            LLVMSetOperand(instr, i, load_for(l, find_pooled(l, pool, constant), instr));
    }
}

void jit_load_constants(const jit_lowering *l)
{
    if (l->lanes != AVX2_LANES || l->shape.has_mask_registers)
        return;
    hash_map pool = {0};
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(l->function); block;
         block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef instr = LLVMGetFirstInstruction(block); instr;
             instr = LLVMGetNextInstruction(instr)) {
            if (takes_operand_from_memory(instr))
                load_operands(l, &pool, instr);
        }
    }
}
