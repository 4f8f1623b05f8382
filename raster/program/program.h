#pragma once

#include "raster/program/sampler_functions.h"
#include "raster/program/variant.h"

struct raster_program {
    arena arena; /* the optimized shaders */
    raster_linkage linkage;
    raster_sampler_functions *sampler_functions; /* the device's */
    raster_shader vertex, fragment, compute;
    raster_variants vertex_kernels, fragment_kernels, compute_kernels;
};
