/* A small draw spends most of its time waiting for memory, since a kernel reaches its uniform buffers through
 * a chain of pointers. A loop over draws calls these for the ones ahead, each link a draw sooner than the
 * next.
 */
#pragma once

#include "base/prefetch.h"
#include "raster/draw/draw_state.h"

enum {
    RASTER_PREFETCHED_BINDINGS = 8,
};

/* With the lists of descriptors and the push constants, which follow it in its arena. */
static inline void raster_prefetch_draw_state(const raster_draw_state *job)
{
    prefetch(job, sizeof *job + 2 * CACHE_LINE);
}

static inline size_t raster_prefetched_bindings(const raster_draw_state *job)
{
    return MIN(job->linkage->resources.bindings.count, RASTER_PREFETCHED_BINDINGS);
}

static inline void raster_prefetch_descriptors(const raster_draw_state *job)
{
    for (size_t i = 0; i < raster_prefetched_bindings(job); i++)
        __builtin_prefetch(job->uniforms.descriptors[i].first);
}

/* The address may be NULL or stale, which a prefetch ignores. */
static inline void raster_prefetch_buffers(const raster_draw_state *job)
{
    for (size_t i = 0; i < raster_prefetched_bindings(job); i++)
        __builtin_prefetch(job->uniforms.descriptors[i].first->address);
}
