#pragma once

#include "raster/routines.h"
#include "raster/variant.h"

struct raster_program {
    arena arena; /* the optimized shaders */
    raster_linkage linkage;
    raster_routines *routines; /* the device's */
    raster_shader vertex, fragment, compute;
    raster_variants vertex_kernels, fragment_kernels, compute_kernels;
};
