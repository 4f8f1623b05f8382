/* Fences with a scope, which LLVM's C API has had only since version 20. */
#include <llvm-c/IRReader.h>
#include <llvm/Config/llvm-config.h>

#include "jit/gpu/amd/amd.h"

static const char *const scopes[] = {
    [IR_SCOPE_WAVE] = "wavefront",
    [IR_SCOPE_WORKGROUP] = "workgroup",
    [IR_SCOPE_DEVICE] = "agent",
};

#if LLVM_VERSION_MAJOR >= 20

void amd_fence(const jit_lowering *l, LLVMAtomicOrdering ordering, ir_scope scope)
{
    unsigned id = LLVMGetSyncScopeID(l->context, scopes[scope], strlen(scopes[scope]));
    LLVMBuildFenceSyncScope(l->builder, ordering, id, "");
}

#else

/* It is parsed from text and copied. Should that fail, the fence of the widest scope is still right. */
void amd_fence(const jit_lowering *l, LLVMAtomicOrdering ordering, ir_scope scope)
{
    const char *text = arena_printf(
        l->source->scratch, "define void @f() { fence syncscope(\"%s\") seq_cst ret void }", scopes[scope]);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), "");
    bool discards_names = LLVMContextShouldDiscardValueNames(l->context);
    LLVMContextSetDiscardValueNames(l->context, false); /* the parser insists */
    LLVMModuleRef module;
    if (LLVMParseIRInContext(l->context, buffer, &module, NULL)) {
        LLVMBuildFence(l->builder, ordering, /*singleThread=*/false, "");
    } else {
        LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(LLVMGetFirstFunction(module));
        LLVMValueRef fence = LLVMInstructionClone(LLVMGetFirstInstruction(block));
        LLVMSetOrdering(fence, ordering);
        LLVMInsertIntoBuilder(l->builder, fence);
        LLVMDisposeModule(module);
    }
    LLVMContextSetDiscardValueNames(l->context, discards_names);
}

#endif
