/* All that a raster_device holds. */
#pragma once

#include "raster/compute/workgroups.h"
#include "raster/draw/plan.h"
#include "raster/geometry/batch.h"
#include "raster/program/access_set.h"
#include "raster/program/compiler.h"
#include "raster/program/prepare.h"
#include "raster/raster.h"
#include "raster/tile/render.h"

/* A render pass, while it is recorded and until its last tiles are done. */
typedef struct raster_open_pass {
    raster_planner planner;
    raster_framebuffer framebuffer;
    raster_kernel_list kernels;
    arena arena;
    raster_batch *batch;
    bool has_failed;
    bool must_end_at_once; /* its tiles may not be left in the background */
} raster_open_pass;

enum {
    RASTER_MAX_BATCHED_DISPATCHES = 64
};

/* Dispatches that have not run yet, and do not depend on each other. */
typedef struct raster_dispatch_batch {
    uint32_t count;
    raster_dispatch_state states[RASTER_MAX_BATCHED_DISPATCHES];
    raster_access_set accesses;
    raster_kernel_list kernels;
    arena arena;
} raster_dispatch_batch;

struct raster_device {
    raster_compiler compiler;
    raster_simulator simulator;
    raster_variants early_z_kernels, resolve_kernels, blit_kernels; /* these contain no shader */
    uint64_t work_serial; /* that of the latest raster_kernel_list */

    pool *pool;
    bool is_instrumented;     /* by the sanitizer, or by an observer, which look at each pass as it ends */
    unsigned predicted_cores; /* the N of TILEWAVE_DEBUG=cores=N, or 0 */
    raster_tile_worker **tile_workers; /* one for each thread of the pool, and then NULL */

    /* One pass may be recorded while the tiles of the one before are rendered. A batch is made when it is
     * first needed. */
    raster_open_pass passes[2];
    raster_open_pass *pass;         /* the latest to begin */
    raster_open_pass *earlier_pass; /* one that has ended, and whose tiles are in the background; or NULL */
    raster_tile_job tile_job;

    raster_dispatch_batch dispatches;
};

/* Empties the batch of dispatches, whether or not they have run. */
void raster_clear_dispatches(raster_device *device);
