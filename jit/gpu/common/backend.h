/* The interface between the shared GPU lowering and a vendor's back end, and the helpers that both vendors
 * use.
 *
 * On a GPU each lane is a thread (SIMT), and branches are normally left to the hardware. But a shader with
 * cross-lane ops in divergent control flow is lowered in lockstep (see jit_shape), and its workgroup is
 * padded to whole waves. So wherever a ballot, shuffle or barrier runs, every thread of the hardware's
 * wave runs it, and jit_exec says which threads count as active.
 */
#pragma once

#include "jit/gpu/common/target.h"
#include "jit/lower/codegen.h"
#include "jit/lower/value.h"
#include "passes/pipeline.h"

/* LLVM's address spaces, which the two vendors number alike. */
enum {
    GPU_SPACE_GLOBAL = 1,
    GPU_SPACE_SHARED = 3,
    GPU_SPACE_CONSTANT = 4,
};

typedef struct gpu_lowering gpu_lowering;

typedef struct gpu_backend {
    const char *profile, *comment;
    pass_target passes; /* what differs between vendors */
    unsigned largest_wave;
    uint32_t shared_limit; /* in bytes */

    /* Initializes LLVM's target, and fills in g->family_intrinsics and the vendor's fields of `machine`
     * and `target`. */
    void (*set_up)(gpu_lowering *g, jit_machine *machine, jit_target *target);
    /* The reason why the back end cannot compile this instruction, or NULL if it can. */
    const char *(*objection)(const gpu_lowering *g, const ir_instr *instr);
    /* The prefixes of the intrinsics that all the vendor's families support. NULL ends the list. */
    const char *const *intrinsics;

    /* These move an i32 between lanes. `index` is below the wave's size. */
    LLVMValueRef (*shuffle)(gpu_lowering *g, LLVMValueRef x, LLVMValueRef index, bool index_is_uniform);
    /* Returns x from the lane whose number differs in the bit `size`. All the lanes in an aligned block of
     * `size` lanes must hold the same value. */
    LLVMValueRef (*swap_blocks)(gpu_lowering *g, LLVMValueRef x, unsigned size);
    /* A graphics shader's wave may lack threads. The moves above then stand between these two, which make an
     * i32 `otherwise` in the missing threads, and have all that leads to an i32 computed in those too. */
    LLVMValueRef (*fill_wave)(const jit_lowering *l, LLVMValueRef x, LLVMValueRef otherwise);
    LLVMValueRef (*from_whole_wave)(const jit_lowering *l, LLVMValueRef x);

    /* Whether the hardware checks the bounds of this access to a buffer, which then stays as it is for the
     * back end. May be NULL. */
    bool (*checks_bounds)(const ir_instr *access);

    /* Whether an op, beyond those that every GPU has, needs no help to flush denormals. May be NULL. */
    bool (*flushes)(const gpu_lowering *g, const ir_instr *instr);

    LLVMValueRef (*lane_id)(const jit_lowering *l);
    LLVMValueRef (*local_index)(const jit_lowering *l);
    LLVMValueRef (*workgroup_id)(const jit_lowering *l, unsigned axis);

    /* Parses the statistics from the assembly. */
    bool (*measure)(arena *a, const gpu_target *target, const gpu_code *assembly, gpu_statistics *statistics,
                    tw_error *error);
} gpu_backend;

struct gpu_lowering {
    jit_lowering l;
    const gpu_target *gpu;
    const gpu_backend *backend;
    const char *const *family_intrinsics; /* more prefixes like the back end's, for this family alone */
    unsigned wave_size, group_size;
    bool exact_math, flushes_denormals;
    const bool *is_parted;         /* by id: a cross-lane op at which some lanes may be inactive */
    unsigned first_param;          /* the argument that holds `param` 0 */
    LLVMValueRef shared, exchange; /* shared memory once it is used: the shader's, and a back end's own */
    struct amd_stage *stage;
};

static inline gpu_lowering *gpu_of(const jit_lowering *l)
{
    return (gpu_lowering *)l;
}

/* A copy of the lowering whose builder emits into the function's entry block. */
static inline gpu_lowering gpu_at_start(const jit_lowering *l)
{
    gpu_lowering copy = *gpu_of(l);
    copy.l.builder = l->prologue;
    return copy;
}

static inline bool gpu_is_graphics(const ir_module *module)
{
    return module->info.stage == IR_STAGE_VERTEX || module->info.stage == IR_STAGE_FRAGMENT;
}

/* lower.c */
extern const jit_target gpu_common_target;
/* Adds a function that returns nothing, in the shader's floating-point mode. */
LLVMValueRef gpu_add_function(jit_lowering *l, const char *name, LLVMCallConv convention,
                              LLVMTypeRef *arguments, unsigned count);
/* Adds a kernel with an i64 argument for each `param`. */
LLVMValueRef gpu_add_kernel(jit_lowering *l, const char *name, LLVMCallConv convention);
LLVMValueRef gpu_shared_array(const jit_lowering *l, const char *name, unsigned size);
/* Calls an intrinsic by its full name. */
LLVMValueRef gpu_call_array(const jit_lowering *l, const char *name, LLVMTypeRef result,
                            LLVMValueRef *arguments, unsigned count);
#define gpu_call(l, name, result, ...)                                       \
    gpu_call_array(l, name, result, (LLVMValueRef[]){NULL, __VA_ARGS__} + 1, \
                   sizeof((LLVMValueRef[]){NULL, __VA_ARGS__}) / sizeof(LLVMValueRef) - 1)

/* Gives an op with one component its value. */
void gpu_define(jit_lowering *l, const ir_instr *instr, LLVMValueRef value);
/* A node of metadata, as a value. */
LLVMValueRef gpu_metadata(const jit_lowering *l, LLVMValueRef *operands, unsigned count);

static inline LLVMTypeRef gpu_void(const jit_lowering *l)
{
    return LLVMVoidTypeInContext(l->context);
}

static inline LLVMTypeRef gpu_int(const jit_lowering *l)
{
    return jit_int_type(l, 32);
}

static inline LLVMTypeRef gpu_float(const jit_lowering *l)
{
    return LLVMFloatTypeInContext(l->context);
}

static inline LLVMValueRef gpu_bool(const jit_lowering *l, bool value)
{
    return LLVMConstInt(jit_int_type(l, 1), value, /*SignExtend=*/false);
}

/* One component of an operand, or its last if it has too few. */
LLVMValueRef gpu_component(const jit_lowering *l, const ir_instr *value, unsigned index);

/* Gives an op the bits of a vector of 32-bit elements, from element `first` on. */
jit_component *gpu_define_from_vector(jit_lowering *l, const ir_instr *instr, LLVMValueRef vector,
                                      unsigned first);

/* Whether an image op has only 32-bit values, besides its descriptors. */
bool gpu_has_only_words(const ir_instr *image_op);

/* wave.c */
jit_lower_op gpu_lower_ballot, gpu_lower_shuffle, gpu_lower_wave_arithmetic;

/* statistics.c */
typedef enum gpu_instruction_kind {
    GPU_VECTOR,
    GPU_SCALAR,
    GPU_MEMORY,
    GPU_BRANCH,
} gpu_instruction_kind;

typedef struct gpu_mnemonic {
    const char *prefix; /* the first that matches counts; the last of a list is "" */
    gpu_instruction_kind kind;
} gpu_mnemonic;

/* Counts the lines of a listing that are instructions. */
void gpu_count_instructions(const char *listing, const gpu_mnemonic *kinds, gpu_statistics *statistics);
/* The number that follows `label`, or GPU_UNKNOWN. */
int gpu_number_after(const char *text, const char *label);
