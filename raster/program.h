#pragma once

#include "raster/variant.h"

struct raster_program {
    arena arena; /* the optimized shaders */
    raster_linkage linkage;
    raster_shader vertex, fragment, compute;
    raster_variants vertex_kernels, fragment_kernels, compute_kernels;
};
