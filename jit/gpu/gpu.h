/* Compiling shaders for AMD and NVIDIA GPUs, with the lowering that the CPU uses. */
#pragma once

#include "jit/gpu/common/target.h"
#include "passes/pipeline.h"

/* NULL if there is none of that name. */
const gpu_target *gpu_find_target(const char *name);
/* The names, for a message. */
extern const char gpu_target_names[];
/* The name of the profile that describes it. A module's profile sets the size of its waves. */
const char *gpu_profile_name(const gpu_target *target);

typedef struct gpu_options {
    const gpu_target *target;
    /* The IR's own arithmetic and bounds checks, in place of the hardware's. */
    bool exact_math;
} gpu_options;

/* Whether the code expects the hardware to flush f32 denormals. */
static inline bool gpu_flushes_denormals(const gpu_options *options, const ir_profile *profile)
{
    return !options->exact_math && profile->denormals == IR_DENORMALS_FLUSHED;
}

/* For pass_optimize. */
pass_target gpu_pass_target(const gpu_options *options);

typedef enum gpu_form {
    GPU_FORM_LLVM,
    GPU_FORM_ASM,    /* for NVIDIA, PTX */
    GPU_FORM_OBJECT, /* for NVIDIA, a cubin, which takes ptxas */
} gpu_form;

/* The functions below take a shader that has been through pass_prepare and pass_optimize, and leave it as it
 * is. Call them in ir_try; their results live in the module's arena. A module of IR_STAGE_KERNEL becomes a
 * workgroup of one wave, whose arguments are its parameters, of 8 bytes each. */

const gpu_code *gpu_compile(const gpu_options *options, const ir_module *module, gpu_form form,
                            tw_error *error);

bool gpu_measure(const gpu_options *options, const ir_module *module, gpu_statistics *statistics,
                 tw_error *error);

/* Compiles a compute shader and runs it: on the simulator for gfx1100, and on the GPU itself for NVIDIA. */
bool gpu_run(const gpu_options *options, const ir_module *module, const ir_dispatch *dispatch,
             tw_error *error);
