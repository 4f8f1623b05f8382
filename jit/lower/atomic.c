/* One lane's atomic, as LLVM's own instruction. */
#include "jit/lower/lower.h"

LLVMValueRef jit_emit_atomic(const jit_lowering *l, ir_combiner combiner, LLVMValueRef pointer,
                             LLVMValueRef value, LLVMValueRef expected)
{
    static const LLVMAtomicRMWBinOp operations[IR_COMBINER_COUNT] = {
        [IR_COMBINE_IADD] = LLVMAtomicRMWBinOpAdd,      [IR_COMBINE_IMIN] = LLVMAtomicRMWBinOpMin,
        [IR_COMBINE_IMAX] = LLVMAtomicRMWBinOpMax,      [IR_COMBINE_UMIN] = LLVMAtomicRMWBinOpUMin,
        [IR_COMBINE_UMAX] = LLVMAtomicRMWBinOpUMax,     [IR_COMBINE_AND] = LLVMAtomicRMWBinOpAnd,
        [IR_COMBINE_OR] = LLVMAtomicRMWBinOpOr,         [IR_COMBINE_XOR] = LLVMAtomicRMWBinOpXor,
        [IR_COMBINE_EXCHANGE] = LLVMAtomicRMWBinOpXchg,
    };
    const LLVMAtomicOrdering relaxed = LLVMAtomicOrderingMonotonic;
    if (combiner != IR_COMBINE_COMPARE_EXCHANGE)
        return LLVMBuildAtomicRMW(l->builder, operations[combiner], pointer, value, relaxed,
                                  /*singleThread=*/false);
    LLVMValueRef pair = LLVMBuildAtomicCmpXchg(l->builder, pointer, expected, value, relaxed, relaxed,
                                               /*SingleThread=*/false);
    return LLVMBuildExtractValue(l->builder, pair, 0, "");
}
