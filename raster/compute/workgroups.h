/* Running the workgroups of one or more dispatches on the thread pool. */
#pragma once

#include "base/thread/pool.h"
#include "raster/program/variant.h"

/* A dispatch after planning. */
typedef struct raster_dispatch_state {
    raster_kernel *kernel;
    raster_kernel *traced_kernel; /* for the workgroup below; or NULL */
    uint64_t traced_workgroup[3];
    raster_uniforms uniforms;
    uint32_t base[3], counts[3];
    uint64_t total; /* of its workgroups, which is above 0 */
    bool is_serial; /* they must run in order, on one thread */

    /* raster_run_workgroups sets these. */
    uint64_t task_size;
    uint32_t first_task;
} raster_dispatch_state;

/* Runs the dispatches side by side, to their end. Their kernels must be prepared. False if memory runs out.
 */
bool raster_run_workgroups(pool *workers, raster_dispatch_state *dispatches, uint32_t count);
