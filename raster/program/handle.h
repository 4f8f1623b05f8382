/* A program as its owner sees it. A program is a compute shader, or a vertex and a fragment shader linked
 * together, with the kernels that have been generated from them. */
#pragma once

#include "ir/spirv/spirv.h"

typedef struct raster_program raster_program;

/* `program` may be NULL. */
void raster_program_destroy(raster_program *program);

/* The bindings that the program uses. A draw brings an array of descriptors for each, in this order. */
const ir_binding *raster_program_bindings(const raster_program *program, uint32_t *count);
