/* The builders of the kernels that come before rasterization, and of the compute kernel. abi.h describes
 * their parameters. */
#pragma once

#include "raster/kernel/kernel.h"

raster_build_function raster_build_vertex_kernel, raster_build_tess_evaluation_kernel,
    raster_build_geometry_kernel, raster_build_projection_kernel;
/* The `shared_size` of the returned module is the state that one patch keeps across barriers. */
raster_build_function raster_build_tess_control_kernel;
/* The `shared_size` of the returned module is that of raster_workgroup_memory. */
raster_build_function raster_build_compute_kernel;

/* The bytes of a workgroup's shared variables, and of the state that all its lanes keep across barriers. */
uint64_t raster_workgroup_memory(const ir_shader_info *info, uint64_t lane_state, unsigned width);
