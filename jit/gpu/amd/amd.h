/* The parts of the back end for AMD's RDNA2 and RDNA3. */
#pragma once

#include "ir/shader/interface.h"
#include "jit/gpu/amd/backend.h"

#define AMDGCN(name) ("llvm.amdgcn." name)

enum {
    AMD_COLOR_TARGETS = 8
};

/* The stack variables of an output's components; NULL for one that the shader never writes. */
typedef struct amd_output {
    LLVMValueRef components[IR_MAX_COMPONENTS];
} amd_output;

typedef struct amd_stage {
    amd_output outputs[IR_LOCATION_COUNT], builtins[IR_BUILTIN_COUNT];
    LLVMBasicBlockRef end; /* where the threads of an NGG shader that have no vertex go */
} amd_stage;

static inline bool amd_is_rdna3(const jit_lowering *l)
{
    return gpu_of(l)->gpu->family == GPU_RDNA3;
}

/* A field of a 32-bit word. */
typedef struct amd_bits {
    unsigned first, count;
} amd_bits;

static inline LLVMValueRef amd_bit_field(const jit_lowering *l, LLVMValueRef word, amd_bits bits)
{
    return LLVMBuildAnd(l->builder, LLVMBuildLShr(l->builder, word, jit_i32(l, bits.first), ""),
                        jit_i32(l, (unsigned)bit_mask(bits.count)), "");
}

/* lanes.c */
LLVMValueRef amd_lane_id(const jit_lowering *l);
LLVMValueRef amd_ballot(const jit_lowering *l, LLVMValueRef condition);
LLVMValueRef amd_shuffle(gpu_lowering *g, LLVMValueRef x, LLVMValueRef index, bool index_is_uniform);
LLVMValueRef amd_swap_blocks(gpu_lowering *g, LLVMValueRef x, unsigned size);
/* An f32 from those lanes of the quad. */
LLVMValueRef amd_permute_quad(const jit_lowering *l, LLVMValueRef x, const unsigned lanes[4]);
/* The same f32, which in a fragment shader is then computed in helper lanes too. */
LLVMValueRef amd_whole_quad(const jit_lowering *l, LLVMValueRef x);
jit_lower_op amd_lower_derivative;
/* `op` is the kind of derivative, and `at` the instruction that needs it. */
LLVMValueRef amd_derivative(const jit_lowering *l, const ir_instr *at, ir_op op, LLVMValueRef x);
LLVMValueRef amd_fill_wave(const jit_lowering *l, LLVMValueRef x, LLVMValueRef otherwise);
LLVMValueRef amd_from_whole_wave(const jit_lowering *l, LLVMValueRef x);

/* fence.c */
void amd_fence(const jit_lowering *l, LLVMAtomicOrdering ordering, ir_scope scope);

/* arithmetic.c */
void amd_set_up_arithmetic(jit_target *target);
bool amd_flushes(const gpu_lowering *g, const ir_instr *instr);

/* buffer.c */
bool amd_checks_bounds(const ir_instr *access);
jit_lower_op amd_lower_load_buffer, amd_lower_store_buffer;
/* Loads a hardware descriptor of `words` words from an i64 address. */
LLVMValueRef amd_load_descriptor(const jit_lowering *l, LLVMValueRef address, unsigned offset,
                                 unsigned words);

/* image.c */
void amd_set_up_images(jit_target *target);

/* stage.c: what vertex and fragment shaders share */
/* Adds a shader. `arguments` has a letter for each, in upper case for scalar registers: i32 (i), i64 (l),
 * float (f), or two or three floats (p, t). */
LLVMValueRef amd_add_shader(jit_lowering *l, const char *name, LLVMCallConv convention,
                            const char *arguments);
jit_lower_op amd_lower_store_output;
/* A bit for each component that is written. */
unsigned amd_output_mask(const amd_output *output);
/* Its four floats, with zeros for those never written. */
void amd_output_values(const jit_lowering *l, const amd_output *output, LLVMValueRef values[4]);
/* Exports the components in `mask` of four floats. */
void amd_export(const jit_lowering *l, unsigned target, unsigned mask, const LLVMValueRef values[4],
                bool is_last);
void amd_export_output(const jit_lowering *l, unsigned target, unsigned mask, const amd_output *output,
                       bool is_last);

/* vertex.c and fragment.c */
void amd_set_up_vertex(gpu_lowering *g, jit_target *target);
void amd_set_up_fragment(jit_target *target);

/* measure.c */
bool amd_measure(arena *a, const gpu_target *target, const gpu_code *assembly, gpu_statistics *statistics,
                 tw_error *error);
