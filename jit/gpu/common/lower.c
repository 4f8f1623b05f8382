/* The ops that are the same on every GPU: arguments, invocation ids, shared memory and atomics. */
#include "ir/sampling.h"
#include "jit/gpu/common/backend.h"
#include "jit/lower/transpose.h"

enum {
    LOCAL_LIMIT = 64 * 1024
};

LLVMValueRef gpu_call_array(const jit_lowering *l, const char *name, LLVMTypeRef result,
                            LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef type = jit_type_of_call(l, result, arguments, count);
    LLVMValueRef callee = LLVMGetNamedFunction(l->module, name);
    return LLVMBuildCall2(l->builder, type, callee ? callee : LLVMAddFunction(l->module, name, type),
                          arguments, count, "");
}

void gpu_define(jit_lowering *l, const ir_instr *instr, LLVMValueRef value)
{
    jit_define(l, instr)->parts[0] = value;
}

LLVMValueRef gpu_component(const jit_lowering *l, const ir_instr *value, unsigned index)
{
    return jit_scalar(l, value, MIN(index, ir_type_count(value->type) - 1));
}

jit_component *gpu_define_from_vector(jit_lowering *l, const ir_instr *instr, LLVMValueRef vector,
                                      unsigned first)
{
    jit_component *result = jit_define(l, instr);
    for (unsigned c = 0; c < ir_type_count(instr->type); c++) {
        LLVMValueRef bits = LLVMBuildExtractElement(l->builder, vector, jit_i32(l, first + c), "");
        result[c].parts[0] = LLVMBuildBitCast(l->builder, bits, jit_type(l, instr->type, JIT_SCALAR), "");
    }
    return result;
}

bool gpu_has_only_words(const ir_instr *image_op)
{
    for (unsigned i = ir_takes_sampler(image_op) ? 2 : 1; i < image_op->source_count; i++) {
        if (ir_type_bits(ir_source(image_op, i)->type) != 32)
            return false;
    }
    return !image_op->type || ir_type_bits(image_op->type) == 32;
}

LLVMValueRef gpu_metadata(const jit_lowering *l, LLVMValueRef *operands, unsigned count)
{
    LLVMMetadataRef *nodes = arena_array(l->source->scratch, LLVMMetadataRef, count);
    for (unsigned i = 0; i < count; i++)
        nodes[i] = LLVMValueAsMetadata(operands[i]);
    return LLVMMetadataAsValue(l->context, LLVMMDNodeInContext2(l->context, nodes, count));
}

LLVMValueRef gpu_add_function(jit_lowering *l, const char *name, LLVMCallConv convention,
                              LLVMTypeRef *arguments, unsigned count)
{
    LLVMValueRef function =
        LLVMAddFunction(l->module, name, LLVMFunctionType(gpu_void(l), arguments, count, /*IsVarArg=*/false));
    LLVMSetFunctionCallConv(function, convention);
    if (gpu_of(l)->flushes_denormals)
        LLVMAddTargetDependentFunctionAttr(function, "denormal-fp-math-f32", "preserve-sign,preserve-sign");
    return function;
}

LLVMValueRef gpu_add_kernel(jit_lowering *l, const char *name, LLVMCallConv convention)
{
    unsigned count = 1;
    ir_foreach_nested (instr, ir_entry(l->source)->root) {
        if (instr->op == IR_OP_PARAM)
            count = MAX(count, instr->imm[0] + 1);
    }
    LLVMTypeRef *types = arena_array(l->source->scratch, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = jit_int_type(l, 64);
    return gpu_add_function(l, name, convention, types, count);
}

static void lower_param(jit_lowering *l, const ir_instr *instr)
{
    jit_define_param(l, instr, LLVMGetParam(l->function, gpu_of(l)->first_param + instr->imm[0]));
}

static void lower_lane_id(jit_lowering *l, const ir_instr *instr)
{
    gpu_define(l, instr, gpu_of(l)->backend->lane_id(l));
}

static void lower_compute_builtin(jit_lowering *l, const ir_instr *instr)
{
    const gpu_backend *backend = gpu_of(l)->backend;
    jit_component *result = jit_define(l, instr);
    for (unsigned c = 0; c < ir_type_count(instr->type); c++)
        result[c].parts[0] =
            instr->imm[0] == IR_BUILTIN_LOCAL_INDEX ? backend->local_index(l) : backend->workgroup_id(l, c);
}

LLVMValueRef gpu_shared_array(const jit_lowering *l, const char *name, unsigned size)
{
    LLVMTypeRef type = LLVMArrayType2(jit_int_type(l, 8), size);
    LLVMValueRef array = LLVMAddGlobalInAddressSpace(l->module, type, name, GPU_SPACE_SHARED);
    LLVMSetInitializer(array, LLVMGetUndef(type));
    LLVMSetLinkage(array, LLVMInternalLinkage);
    LLVMSetAlignment(array, 16);
    return array;
}

static LLVMValueRef shared_pointer(const jit_lowering *l, const ir_instr *access)
{
    gpu_lowering *g = gpu_of(l);
    if (!g->shared)
        g->shared = gpu_shared_array(l, "shared_memory", l->source->info.shared_size);
    return jit_offset_pointer(l, g->shared, jit_scalar(l, ir_source(access, 0), 0));
}

static void lower_load_shared(jit_lowering *l, const ir_instr *instr)
{
    jit_load_scalars(l, instr, shared_pointer(l, instr));
}

static void lower_store_shared(jit_lowering *l, const ir_instr *instr)
{
    jit_store_scalars(l, ir_source(instr, 1), shared_pointer(l, instr));
}

static void lower_atomic(jit_lowering *l, const ir_instr *instr)
{
    LLVMValueRef pointer =
        instr->op == IR_OP_ATOMIC_SHARED
            ? shared_pointer(l, instr)
            : jit_offset_pointer(l, jit_to_pointer(l, jit_scalar(l, ir_source(instr, 0), 0)),
                                 jit_scalar(l, ir_source(instr, 1), 0));
    gpu_define(l, instr,
               jit_emit_atomic(l, instr->imm[0], pointer,
                               jit_scalar(l, ir_source(instr, instr->source_count - 2), 0),
                               jit_scalar(l, ir_source(instr, instr->source_count - 1), 0)));
}

const jit_target gpu_common_target = {
    .memory_space = GPU_SPACE_GLOBAL,
    .read_only_space = GPU_SPACE_GLOBAL,
    .aligns_accesses = true,
    .local_limit = LOCAL_LIMIT,
    .ops =
        {
            [IR_OP_PARAM] = lower_param,
            [IR_OP_LANE_ID] = lower_lane_id,
            [IR_OP_BALLOT] = gpu_lower_ballot,
            [IR_OP_SHUFFLE] = gpu_lower_shuffle,
            [IR_OP_REDUCE] = gpu_lower_wave_arithmetic,
            [IR_OP_SCAN] = gpu_lower_wave_arithmetic,
            [IR_OP_LOAD_BUILTIN] = lower_compute_builtin,
            [IR_OP_LOAD_SHARED] = lower_load_shared,
            [IR_OP_STORE_SHARED] = lower_store_shared,
            [IR_OP_ATOMIC_SHARED] = lower_atomic,
            [IR_OP_ATOMIC] = lower_atomic,
        },
};
