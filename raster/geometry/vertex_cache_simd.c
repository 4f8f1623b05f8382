/* The vertex cache: vertex reuse within a chunk, so that a vertex which several primitives share is shaded
 * once.
 *
 *   indices 7 8 9  9 8 11   ->   vertices 7 8 9 11,  local indices 0 1 2  2 1 3
 *
 * The indices of a chunk usually lie close together. Then a byte for each index in their range marks the
 * used ones, and reuse is exact. Scattered indices go through a direct-mapped cache instead, as on a GPU.
 *
 * No branch depends on whether a vertex has been seen, since the CPU could not predict it. The compiler
 * vectorizes the plain loops.
 */
#include "raster/geometry/assemble.h"

/* The cache is never cleared. An entry is only a hint, which is checked against the list of vertices. A
 * vertex that has been evicted is shaded again. */
static void reuse_by_cache(raster_assembly *out, uint32_t count, uint32_t base)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t vertex = out->indices[i] + base;
        uint16_t *hint = &out->local_index_of[vertex % RASTER_VERTEX_CACHE_SIZE];
        out->vertices[found] = vertex;
        uint32_t candidate = MIN(*hint, found);
        uint32_t local_index = out->vertices[candidate] == vertex ? candidate : found;
        found += local_index == found;
        out->local_indices[i] = *hint = (uint16_t)local_index;
    }
    out->vertex_count = found;
}

static void take_whole_range(raster_assembly *out, uint32_t count, uint32_t base, uint32_t low,
                             uint32_t range)
{
    for (size_t i = 0; i < range; i++)
        out->vertices[i] = base + low + (uint32_t)i;
    for (size_t i = 0; i < count; i++)
        out->local_indices[i] = (uint16_t)(out->indices[i] - low);
    out->vertex_count = range;
}

/* Skips the gaps in the range. A vertex that no index names must not be shaded: its shader might store to
 * a buffer, or never end. */
static void take_used(raster_assembly *out, uint32_t count, uint32_t base, uint32_t low, uint32_t range)
{
    size_t found = 0;
    for (size_t start = 0; start < range; start += sizeof(uint64_t)) {
        uint64_t used;
        memcpy(&used, &out->is_used[start], sizeof used);
        if (!used)
            continue;
#pragma GCC unroll 8
        for (size_t i = 0; i < sizeof used; i++) {
            out->local_index_of[start + i] = (uint16_t)found;
            out->vertices[found] = base + low + (uint32_t)(start + i);
            found += out->is_used[start + i];
        }
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        out->local_indices[i] = out->local_index_of[out->indices[i] - low];
    out->vertex_count = (uint32_t)found;
}

void RASTER_SIMD_NAME(raster_reuse_vertices)(raster_assembly *assembly, uint32_t count, uint32_t base)
{
    uint32_t low = UINT32_MAX, high = 0;
    for (size_t i = 0; i < count; i++) {
        low = MIN(low, assembly->indices[i]);
        high = MAX(high, assembly->indices[i]);
    }
    if (high - low >= count * RASTER_RANGE_PER_INDEX) {
        reuse_by_cache(assembly, count, base);
        return;
    }
    uint32_t range = high - low + 1;
    memset(assembly->is_used, 0, align_up(range, sizeof(uint64_t)));
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        assembly->is_used[assembly->indices[i] - low] = 1;
    (memchr(assembly->is_used, 0, range) ? take_used : take_whole_range)(assembly, count, base, low, range);
}
