/* The figures were measured on AMD's Zen 3, for vectors of 256 bits. */
#include "jit/cpu/tune/timing.h"

static const jit_timing simple = {JIT_ANY_UNIT, JIT_CYCLE, 0};
static const jit_timing addition = {JIT_ANY_UNIT, 3 * JIT_CYCLE, 0};
static const jit_timing product = {JIT_MULTIPLIER, 3 * JIT_CYCLE, JIT_CYCLE / 2};
static const jit_timing fused = {JIT_MULTIPLIER, 4 * JIT_CYCLE, JIT_CYCLE / 2};
static const jit_timing quotient = {JIT_DIVIDER, 11 * JIT_CYCLE, 7 * JIT_CYCLE / 2};
static const jit_timing root = {JIT_DIVIDER, 15 * JIT_CYCLE, 11 * JIT_CYCLE / 2};
static const jit_timing store = {JIT_STORE_PORT, 4 * JIT_CYCLE, JIT_CYCLE};

bool jit_needs_vector_register(LLVMValueRef value)
{
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    return kind == LLVMVectorTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

bool jit_calls(LLVMValueRef instr, const char *prefix)
{
    return LLVMIsACallInst(instr) &&
           strncmp(LLVMGetValueName2(LLVMGetCalledValue(instr), &(size_t){0}), prefix, strlen(prefix)) == 0;
}

static jit_timing without_unit(int cycles)
{
    return (jit_timing){JIT_NO_UNIT, cycles * JIT_CYCLE, 0};
}

static jit_timing timing_of_call(LLVMValueRef call)
{
    static const struct {
        const char *name;
        const jit_timing *timing;
    } intrinsics[] = {{"llvm.fma", &fused},     {"llvm.sqrt", &root},      {"llvm.floor", &addition},
                      {"llvm.ceil", &addition}, {"llvm.trunc", &addition}, {"llvm.roundeven", &addition}};
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++) {
        if (jit_calls(call, intrinsics[i].name))
            return *intrinsics[i].timing;
    }
    return simple;
}

static jit_timing timing_on_vectors(LLVMValueRef instr)
{
    switch (LLVMGetInstructionOpcode(instr)) {
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMSIToFP:
    case LLVMUIToFP:
    case LLVMFPToSI:
    case LLVMFPToUI:
    case LLVMFPExt:
    case LLVMFPTrunc:
        return addition;
    case LLVMFMul:
    case LLVMMul:
        return product;
    case LLVMFDiv:
        return quotient;
    case LLVMCall:
        return timing_of_call(instr);
    case LLVMStore:
        return store;
    case LLVMLoad:
        return without_unit(jit_needs_vector_register(instr) ? 10 : 5);
    case LLVMShuffleVector:
        return LLVMIsAInsertElementInst(LLVMGetOperand(instr, 0)) ? without_unit(1) : simple;
    case LLVMFCmp:
    case LLVMICmp:
        return without_unit(1);
    case LLVMExtractValue:
    case LLVMFNeg:
    case LLVMFreeze:
    case LLVMGetElementPtr:
    case LLVMInsertElement:
        return without_unit(0);
    default:
        return LLVMIsACastInst(instr) ? without_unit(0) : simple;
    }
}

/* A division of 512 bits takes twice as long. */
jit_timing jit_timing_of(const jit_lowering *l, LLVMValueRef instr)
{
    jit_timing timing = timing_on_vectors(instr);
    if (!jit_needs_vector_register(LLVMIsAStoreInst(instr) ? LLVMGetOperand(instr, 0) : instr))
        timing.unit = JIT_NO_UNIT;
    if (timing.unit == JIT_DIVIDER && l->lanes > 8)
        timing.occupancy *= 2;
    return timing;
}
