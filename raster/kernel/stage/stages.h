/* The builders of the vertex and compute kernels. abi.h describes their parameters. */
#pragma once

#include "raster/kernel/kernel.h"

raster_build_function raster_build_vertex_kernel;
/* The `shared_size` of the returned module is all the memory that a workgroup needs, including the state that
 * its waves keep across barriers. */
raster_build_function raster_build_compute_kernel;

/* A compute shader after barrier splitting, in which each barrier has become a return. See
 * passes/lower/split_barriers.h. */
typedef struct raster_split_shader {
    ir_module *module;
    bool together;        /* every wave is full, and its lanes always reach a barrier together */
    uint64_t lane_state;  /* the bytes that a lane keeps across barriers */
    uint32_t shared_size; /* where the lanes' state begins in the workgroup's memory */
    uint64_t memory_size; /* the shared variables and the state of all the lanes */
} raster_split_shader;

/* Splits a copy of `shader`, made in `a`, as the compute kernel does. Call it in ir_try. */
raster_split_shader raster_split_at_barriers(arena *a, arena *scratch, const ir_module *shader,
                                             unsigned width);
