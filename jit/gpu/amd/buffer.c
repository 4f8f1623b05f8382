/* Loads and stores through a buffer descriptor (V#), whose bounds the hardware checks for nothing. A root's
 * descriptor has the first three words of one: the address, a stride of 0, and the size. */
#include "jit/gpu/amd/amd.h"
#include "jit/lower/transpose.h"

enum {
    /* The fourth word: each channel in its own place, and offsets that are checked against a size in bytes.
     */
    RAW_BUFFER = 4 | 5 << 3 | 6 << 6 | 7 << 9 | 3 << 28,
    FORMAT_32_FLOAT = 22 << 12,
    RDNA2_RESOURCE_LEVEL = 1 << 24,
};

LLVMValueRef amd_load_descriptor(const jit_lowering *l, LLVMValueRef address, unsigned offset, unsigned words)
{
    static const char invariant[] = "invariant.load";
    LLVMValueRef pointer =
        LLVMBuildIntToPtr(l->builder, address, LLVMPointerTypeInContext(l->context, GPU_SPACE_CONSTANT), "");
    LLVMValueRef load = LLVMBuildLoad2(l->builder, LLVMVectorType(gpu_int(l), words),
                                       jit_offset_pointer(l, pointer, jit_i32(l, offset)), "");
    LLVMSetAlignment(load, sizeof(uint32_t));
    LLVMSetMetadata(load, LLVMGetMDKindIDInContext(l->context, invariant, sizeof invariant - 1),
                    gpu_metadata(l, NULL, 0));
    return load;
}

/* Accesses that others may race with go the long way, on which LLVM knows the memory model. */
bool amd_checks_bounds(const ir_instr *access)
{
    if ((access->op != IR_OP_LOAD_BUFFER && access->op != IR_OP_STORE_BUFFER) ||
        (access->flags & IR_VOLATILE))
        return false;
    return ir_type_bits(access->type ?: ir_source(access, 2)->type) == 32;
}

static LLVMValueRef descriptor_of(const jit_lowering *l, const ir_instr *access)
{
    LLVMValueRef words = amd_load_descriptor(l, jit_scalar(l, ir_source(access, 0), 0), 0, 4);
    unsigned last = RAW_BUFFER | FORMAT_32_FLOAT | (amd_is_rdna3(l) ? 0 : RDNA2_RESOURCE_LEVEL);
    return LLVMBuildInsertElement(l->builder, words, jit_i32(l, last), jit_i32(l, 3), "");
}

static LLVMValueRef offset_of(const jit_lowering *l, const ir_instr *access, unsigned component)
{
    return LLVMBuildAdd(l->builder, jit_scalar(l, ir_source(access, 1), 0), jit_i32(l, 4 * component), "");
}

/* LLVM joins the accesses of neighbouring words again. The scalar unit's cache does not see the shader's own
 * stores, so it loads only what is read-only. */
void amd_lower_load_buffer(jit_lowering *l, const ir_instr *instr)
{
    bool is_scalar = instr->divergence == IR_UNIFORM && (instr->flags & IR_READ_ONLY);
    LLVMValueRef descriptor = descriptor_of(l, instr), zero = jit_i32(l, 0);
    jit_component *result = jit_define(l, instr);
    for (unsigned c = 0; c < ir_type_count(instr->type); c++) {
        LLVMValueRef offset = offset_of(l, instr, c);
        LLVMValueRef word =
            is_scalar
                ? gpu_call(l, AMDGCN("s.buffer.load.i32"), gpu_int(l), descriptor, offset, zero)
                : gpu_call(l, AMDGCN("raw.buffer.load.i32"), gpu_int(l), descriptor, offset, zero, zero);
        result[c].parts[0] = LLVMBuildBitCast(l->builder, word, jit_type(l, instr->type, JIT_SCALAR), "");
    }
}

/* LLVM leaves helper lanes out of a store. */
void amd_lower_store_buffer(jit_lowering *l, const ir_instr *instr)
{
    const ir_instr *value = ir_source(instr, 2);
    LLVMValueRef descriptor = descriptor_of(l, instr), zero = jit_i32(l, 0);
    for (unsigned c = 0; c < ir_type_count(value->type); c++)
        gpu_call(l, AMDGCN("raw.buffer.store.i32"), gpu_void(l),
                 LLVMBuildBitCast(l->builder, jit_scalar(l, value, c), gpu_int(l), ""), descriptor,
                 offset_of(l, instr, c), zero, zero);
}
