/* Software prefetching for runs of small draws, which would otherwise spend most of their time waiting for
 * memory.
 *
 * A kernel reaches a uniform buffer through a chain of pointers: draw state, descriptor, buffer. A loop
 * over draws prefetches the draw state of the third draw ahead, the descriptors of the second, and the
 * buffers of the next. Each step then reads only what the step before has fetched.
 */
#pragma once

#include "base/prefetch.h"
#include "raster/draw/draw_state.h"

enum {
    RASTER_PREFETCHED_BINDINGS = 8,
};

/* Also fetches the descriptor arrays and push constants, which follow the draw state in its arena. */
static inline void raster_prefetch_draw_state(const raster_draw_state *draw)
{
    prefetch(draw, sizeof *draw + 2 * CACHE_LINE);
}

static inline size_t raster_prefetched_bindings(const raster_draw_state *draw)
{
    return MIN(draw->linkage->resources.bindings.count, RASTER_PREFETCHED_BINDINGS);
}

static inline void raster_prefetch_descriptors(const raster_draw_state *draw)
{
    for (size_t i = 0; i < raster_prefetched_bindings(draw); i++)
        __builtin_prefetch(draw->uniforms.descriptors[i].first);
}

/* The address may be NULL or stale, which a prefetch ignores. */
static inline void raster_prefetch_buffers(const raster_draw_state *draw)
{
    for (size_t i = 0; i < raster_prefetched_bindings(draw); i++)
        __builtin_prefetch(draw->uniforms.descriptors[i].first->address);
}
