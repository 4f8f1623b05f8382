#include "raster/assemble.h"

/* A primitive takes `span` vertices, and the next starts `step` further on. Its corners are every `spacing`th
 * of them from `first`; any others are the adjacent vertices, which only a geometry shader would see. */
typedef struct topology {
    uint8_t corners, span, step, first, spacing;
    bool alternates; /* every other triangle is wound backwards */
} topology;

static const topology topologies[] = {
    [VK_PRIMITIVE_TOPOLOGY_POINT_LIST] = {1, 1, 1, 0, 1, false},
    [VK_PRIMITIVE_TOPOLOGY_LINE_LIST] = {2, 2, 2, 0, 1, false},
    [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP] = {2, 2, 1, 0, 1, false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST] = {3, 3, 3, 0, 1, false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP] = {3, 3, 1, 0, 1, true},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN] = {3, 3, 1, 0, 1, false},
    [VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY] = {2, 4, 4, 1, 1, false},
    [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY] = {2, 4, 1, 1, 1, false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY] = {3, 6, 6, 0, 2, false},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY] = {3, 6, 2, 0, 2, true},
};

unsigned raster_corner_count(VkPrimitiveTopology shape)
{
    return topologies[shape].corners;
}

static inline uint32_t read_index(const uint8_t *indices, unsigned size, uint32_t position)
{
    if (size == 0)
        return position;
    if (size == 1)
        return indices[position];
    uint32_t index = 0;
    if (size == 2)
        memcpy(&index, indices + (size_t)position * 2, 2);
    else
        memcpy(&index, indices + (size_t)position * 4, 4);
    return index;
}

static uint32_t index_at(const raster_job *job, uint32_t position)
{
    return position < job->present_indices ? read_index(job->indices, job->index_size, position) : 0;
}

static bool is_restart(const raster_job *job, uint32_t position)
{
    return job->restarts && index_at(job, position) == bit_mask(8 * job->index_size);
}

bool raster_next_chunk(raster_chunk *chunk, uint32_t count)
{
    const raster_job *job = chunk->job;
    topology shape = topologies[job->topology];
    for (uint32_t i = 0; job->restarts && i < chunk->count; i++) {
        if (is_restart(job, chunk->first + i))
            chunk->strip_start = chunk->first + i + 1;
    }
    chunk->first += chunk->count;
    if (count - chunk->first < shape.span)
        return false;
    uint32_t most =
        job->polygon_mode == VK_POLYGON_MODE_FILL ? RASTER_CHUNK_PRIMITIVES : RASTER_CHUNK_OUTLINES;
    chunk->count = MIN(count - chunk->first - shape.span + 1, most * shape.step);
    return true;
}

/* Without a branch, since whether a vertex has been seen is as good as random. */
static inline uint16_t add_vertex(raster_assembly *out, uint32_t *count, uint32_t vertex)
{
    uint16_t *hint = &out->seen[vertex % COUNT_OF(out->seen)];
    out->vertices[*count] = vertex;
    uint32_t candidate = MIN(*hint, *count);
    uint32_t place = out->vertices[candidate] == vertex ? candidate : *count;
    *count += place == *count;
    return *hint = (uint16_t)place;
}

/* A list whose indices are all there, and are all corners. Inlined once for each common index size. */
static inline void assemble_list(const raster_chunk *chunk, uint32_t corners, unsigned size,
                                 raster_assembly *out)
{
    const uint8_t *indices = chunk->job->indices;
    uint32_t count = 0, first = chunk->first, base = (uint32_t)chunk->job->first_vertex;
    for (uint32_t i = 0; i < corners; i++)
        out->corners[i] = add_vertex(out, &count, read_index(indices, size, first + i) + base);
    out->vertex_count = count;
    out->primitive_count = corners / chunk->job->corner_count;
}

static bool is_cut_short(const raster_job *job, uint32_t at, unsigned span)
{
    for (unsigned i = 1; job->restarts && i < span; i++) {
        if (is_restart(job, at + i))
            return true;
    }
    return false;
}

/* Adds the primitive at `at`, in a strip that began at `start`. Turning its corners to bring the provoking
 * one to the front keeps its winding. */
static void add_primitive(const raster_job *job, uint32_t start, uint32_t at, raster_assembly *out)
{
    topology shape = topologies[job->topology];
    unsigned odd = shape.alternates && (at - start) / shape.step % 2;
    uint32_t first = at + shape.first;
    uint32_t strip[] = {first, first + (1 + odd) * shape.spacing, first + (2 - odd) * shape.spacing};
    uint32_t fan[] = {at + 1, at + 2, start};
    bool is_fan = job->topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN;
    unsigned corner = job->last_vertex_provokes ? shape.corners - 1 - (odd || is_fan) : 0;
    uint16_t *corners = &out->corners[out->primitive_count++ * shape.corners];
    for (unsigned i = 0; i < shape.corners; i++) {
        uint32_t vertex = index_at(job, (is_fan ? fan : strip)[corner]) + (uint32_t)job->first_vertex;
        corners[i] = add_vertex(out, &out->vertex_count, vertex);
        corner = corner + 1 < shape.corners ? corner + 1 : 0;
    }
}

static void assemble_any(const raster_chunk *chunk, raster_assembly *out)
{
    const raster_job *job = chunk->job;
    topology shape = topologies[job->topology];
    uint32_t start = chunk->strip_start;
    out->vertex_count = out->primitive_count = 0;
    for (uint32_t at = chunk->first; at < chunk->first + chunk->count; at++) {
        if (is_restart(job, at))
            start = at + 1;
        else if ((at - start) % shape.step == 0 && !is_cut_short(job, at, shape.span))
            add_primitive(job, start, at, out);
    }
}

void raster_assemble(const raster_chunk *chunk, raster_assembly *out)
{
    const raster_job *job = chunk->job;
    topology shape = topologies[job->topology];
    uint32_t corners = (chunk->count + shape.step - 1) / shape.step * shape.step;
    if (shape.step != shape.corners || job->restarts || job->last_vertex_provokes || job->index_size == 1 ||
        chunk->first + corners > job->present_indices)
        assemble_any(chunk, out);
    else if (job->index_size == 4)
        assemble_list(chunk, corners, 4, out);
    else if (job->index_size == 2)
        assemble_list(chunk, corners, 2, out);
    else
        assemble_list(chunk, corners, 0, out);

    /* The vertex kernel's last wave shades copies of a real vertex. */
    for (uint32_t i = 0; i < IR_MAX_WIDTH; i++)
        out->vertices[out->vertex_count + i] = out->vertices[0];
}
