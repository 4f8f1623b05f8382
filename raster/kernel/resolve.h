#pragma once

#include "raster/kernel/kernel.h"

/* It is the first bytes of a raster_key. */
typedef struct raster_resolve_key {
    uint32_t format, mode; /* the mode is not SAMPLE_ZERO */
} raster_resolve_key;

raster_kernel_builder raster_build_resolve_kernel;
