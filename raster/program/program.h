/* The inside of a program: its optimized shaders, how they are linked, and their kernels. */
#pragma once

#include "raster/program/compiler.h"
#include "raster/program/handle.h"
#include "raster/program/variant.h"

struct raster_program {
    arena arena; /* holds the optimized shaders */
    raster_linkage linkage;
    raster_sampler_functions *sampler_functions; /* the compiler's */
    raster_shader vertex, fragment, compute;
    raster_variants vertex_kernels, fragment_kernels, compute_kernels;
};

/* These do the work of raster_program_create and raster_program_from_module. */
raster_program *raster_link_spirv(const raster_compiler *compiler, const ir_spirv_source *first,
                                  const ir_spirv_source *fragment, tw_error *error);
raster_program *raster_link_module(const raster_compiler *compiler, const ir_module *compute,
                                   tw_error *error);
