/* All that a raster_device holds. */
#pragma once

#include "raster/draw/plan.h"
#include "raster/geometry/batch.h"
#include "raster/program/compiler.h"
#include "raster/program/prepare.h"
#include "raster/raster.h"
#include "raster/tile/render.h"

/* The render pass that is being recorded. */
typedef struct raster_open_pass {
    raster_planner planner;
    raster_framebuffer framebuffer;
    raster_kernel_list kernels;
    arena arena;
    bool has_failed;
} raster_open_pass;

struct raster_device {
    raster_compiler compiler;
    raster_simulator simulator;
    raster_variants early_z_kernels, resolve_kernels, blit_kernels; /* these contain no shader */
    uint64_t work_serial; /* that of the latest raster_kernel_list */

    pool *pool;
    unsigned predicted_cores; /* the N of TILEWAVE_DEBUG=cores=N, or 0 */
    raster_tile_worker **tile_workers; /* one for each thread of the pool, and then NULL */

    raster_open_pass pass;
    raster_batch batch;
};

/* Prepares the one kernel of a dispatch or a blit, for about so many invocations. */
bool raster_prepare_kernel(raster_device *device, raster_kernel *kernel, uint64_t invocations,
                           tw_error *error);
