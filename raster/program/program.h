/* The inside of a program: its optimized shaders, how they are linked, and their kernels. */
#pragma once

#include "raster/program/compiler.h"
#include "raster/program/handle.h"
#include "raster/program/variant.h"

struct raster_program {
    arena arena; /* holds the optimized shaders */
    raster_linkage linkage;
    raster_sampler_functions *sampler_functions; /* the compiler's */
    raster_shader shaders[IR_STAGE_COUNT];
    raster_variants kernels[IR_STAGE_COUNT];
    raster_variants projection_kernels;

    bool is_checked; /* its shaders have the sanitizer's checks */

    raster_observer *observer; /* the compiler's */
    /* Under a trace, the fragment or compute shader once more, with its steps observed. Only the traced tile
     * or workgroup runs it, so the rest of the frame takes no longer. */
    raster_shader traced_shader;
    raster_variants traced_kernels;
};

/* By stage. NULL for IR_STAGE_KERNEL. */
extern raster_build_function *const raster_kernel_builders[IR_STAGE_COUNT];

/* These do the work of raster_precompile, raster_program_create and raster_program_from_module. */
bool raster_optimize_code(const raster_compiler *compiler, arena *a, raster_shader_code *code,
                          tw_error *error);
raster_program *raster_link_spirv(const raster_compiler *compiler,
                                  const raster_shader_code *const shaders[IR_STAGE_COUNT], tw_error *error);
raster_program *raster_link_module(const raster_compiler *compiler, const ir_module *compute,
                                   tw_error *error);
