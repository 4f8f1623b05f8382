/* A program as its owner sees it. A program is a compute shader, or the shaders of a draw linked together,
 * with the kernels that have been generated from them. */
#pragma once

#include "ir/spirv/spirv.h"

typedef struct raster_program raster_program;

/* One shader for a program. */
typedef struct raster_shader_code {
    ir_spirv_source source;
    const ir_module *optimized; /* from raster_precompile, which makes linking quick; or NULL */
} raster_shader_code;

/* `program` may be NULL. */
void raster_program_destroy(raster_program *program);

/* The bindings that the program uses. A draw brings an array of descriptors for each, in this order. */
const ir_binding *raster_program_bindings(const raster_program *program, uint32_t *count);
