/* The kernels of the vertex and compute stages. */
#pragma once

#include "raster/kernel/kernel.h"

raster_build_function raster_build_vertex_kernel;
/* The module's shared_size is all the memory that a workgroup needs. */
raster_build_function raster_build_compute_kernel;

/* A compute shader whose barriers have become returns, as its kernel holds it. See
 * passes/lower/split_barriers.h. */
typedef struct raster_split_shader {
    ir_module *module;
    bool together;        /* every wave is full, and its lanes all wait at one barrier */
    uint64_t lane_state;  /* the bytes that a lane keeps across barriers */
    uint32_t shared_size; /* where the lanes' state begins in the workgroup's memory */
    uint64_t memory_size; /* of all that */
} raster_split_shader;

/* Call it in ir_try. */
raster_split_shader raster_split_at_barriers(arena *a, arena *scratch, const ir_module *shader,
                                             unsigned width);
