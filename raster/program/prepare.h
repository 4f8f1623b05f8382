/* Preparing kernels: building their IR and handing it to the JIT, which makes them ready to run. */
#pragma once

#include "base/thread/pool.h"
#include "raster/program/variant.h"

enum {
    /* The variants of one shader that stay prepared. Beyond it, those that have gone unused the longest are
     * evicted, unless the current work needs them. */
    RASTER_VARIANT_BUDGET = 64
};

/* The kernels that one render pass, batch of dispatches or blit needs. */
typedef struct raster_kernel_list {
    uint64_t serial; /* above that of any earlier list, and above 0 */
    ARRAY(raster_kernel *) unprepared;
} raster_kernel_list;

/* Notes that the work needs a kernel, its block variant and its scan kernel, for about so many invocations.
 * `kernel` may be NULL. False if memory runs out. */
bool raster_require_kernel(arena *a, raster_kernel_list *list, raster_kernel *kernel, uint64_t invocations);

/* Prepares those that need it, several at once. One that fails stays unprepared, which is an error unless it
 * is optional. */
bool raster_prepare_kernels(jit *j, pool *workers, raster_kernel_list *list, tw_error *error);
