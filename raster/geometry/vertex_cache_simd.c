/* Finding the vertices that a chunk's corners share. The compiler vectorizes the plain loops. No branch
 * depends on whether a vertex has been seen, which is as good as random. */
#include "raster/simd/lanes.h"

/* A vertex that has dropped out of the table is shaded again. */
static void share_by_hash(raster_assembly *out, uint32_t count, uint32_t base)
{
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t vertex = out->indices[i] + base;
        uint16_t *hint = &out->places[vertex % RASTER_HASHED_PLACES];
        out->vertices[found] = vertex;
        uint32_t candidate = MIN(*hint, found);
        uint32_t place = out->vertices[candidate] == vertex ? candidate : found;
        found += place == found;
        out->corners[i] = *hint = (uint16_t)place;
    }
    out->vertex_count = found;
}

static void take_whole_range(raster_assembly *out, uint32_t count, uint32_t base, uint32_t low,
                             uint32_t range)
{
    for (size_t i = 0; i < range; i++)
        out->vertices[i] = base + low + (uint32_t)i;
    for (size_t i = 0; i < count; i++)
        out->corners[i] = (uint16_t)(out->indices[i] - low);
    out->vertex_count = range;
}

/* A vertex that no corner names is never shaded: the shader might fault on it. */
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
            out->places[start + i] = (uint16_t)found;
            out->vertices[found] = base + low + (uint32_t)(start + i);
            found += out->is_used[start + i];
        }
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        out->corners[i] = out->places[out->indices[i] - low];
    out->vertex_count = (uint32_t)found;
}

void LANES_NAME(share_vertices)(raster_assembly *assembly, uint32_t count, uint32_t base)
{
    uint32_t low = UINT32_MAX, high = 0;
    for (size_t i = 0; i < count; i++) {
        low = MIN(low, assembly->indices[i]);
        high = MAX(high, assembly->indices[i]);
    }
    if (high - low >= count * RASTER_RANGE_A_CORNER) {
        share_by_hash(assembly, count, base);
        return;
    }
    uint32_t range = high - low + 1;
    memset(assembly->is_used, 0, align_up(range, sizeof(uint64_t)));
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        assembly->is_used[assembly->indices[i] - low] = 1;
    (memchr(assembly->is_used, 0, range) ? take_used : take_whole_range)(assembly, count, base, low, range);
}
