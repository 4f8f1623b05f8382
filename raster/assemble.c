#include "raster/assemble.h"

typedef struct topology {
    uint8_t corners, step; /* the vertices of a primitive, and how far apart primitives start */
} topology;

static const topology topologies[] = {
    [VK_PRIMITIVE_TOPOLOGY_POINT_LIST] = {1, 1},     [VK_PRIMITIVE_TOPOLOGY_LINE_LIST] = {2, 2},
    [VK_PRIMITIVE_TOPOLOGY_LINE_STRIP] = {2, 1},     [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST] = {3, 3},
    [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP] = {3, 1}, [VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN] = {3, 1},
};

static inline uint32_t read_index(const uint8_t *indices, unsigned size, uint32_t position)
{
    if (size == 0)
        return position;
    uint32_t index = 0;
    if (size == 2)
        memcpy(&index, indices + (size_t)position * 2, 2);
    else
        memcpy(&index, indices + (size_t)position * 4, 4);
    return index;
}

static unsigned index_size(const raster_job *job)
{
    return job->indices ? job->index_size : 0;
}

static bool is_restart(const raster_job *job, uint32_t position)
{
    return job->restarts &&
           read_index(job->indices, job->index_size, position) == bit_mask(8 * job->index_size);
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
    if (count - chunk->first < shape.corners)
        return false;
    uint32_t primitives = (count - chunk->first - shape.corners) / shape.step + 1;
    chunk->count = MIN(primitives, RASTER_CHUNK_PRIMITIVES) * shape.step;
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

/* Inlined once for each index size. */
static inline void assemble_list(const raster_chunk *chunk, unsigned size, raster_assembly *out)
{
    const uint8_t *indices = chunk->job->indices;
    uint32_t count = 0, first = chunk->first, corners = chunk->count,
             base = (uint32_t)chunk->job->first_vertex;
    for (uint32_t i = 0; i < corners; i++)
        out->corners[i] = add_vertex(out, &count, read_index(indices, size, first + i) + base);
    out->vertex_count = count;
    out->primitive_count = corners / out->corner_count;
}

static void assemble_strip(const raster_chunk *chunk, raster_assembly *out)
{
    const raster_job *job = chunk->job;
    uint32_t start = chunk->strip_start;
    out->vertex_count = out->primitive_count = 0;
    for (uint32_t at = chunk->first; at < chunk->first + chunk->count; at++) {
        if (is_restart(job, at))
            start = at + 1;
        if (at < start || is_restart(job, at + 1) || is_restart(job, at + out->corner_count - 1))
            continue;
        uint32_t odd = job->topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP && (at - start) % 2;
        uint32_t strip[] = {at, at + 1 + odd, at + 2 - odd}, fan[] = {at + 1, at + 2, start};
        const uint32_t *positions = job->topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN ? fan : strip;
        uint16_t *corners = &out->corners[out->primitive_count++ * out->corner_count];
        for (unsigned i = 0; i < MIN(out->corner_count, COUNT_OF(fan)); i++) {
            uint32_t vertex =
                read_index(job->indices, index_size(job), positions[i]) + (uint32_t)job->first_vertex;
            corners[i] = add_vertex(out, &out->vertex_count, vertex);
        }
    }
}

void raster_assemble(const raster_chunk *chunk, raster_assembly *out)
{
    topology shape = topologies[chunk->job->topology];
    out->corner_count = shape.corners;
    if (shape.step != shape.corners)
        assemble_strip(chunk, out);
    else if (index_size(chunk->job) == 4)
        assemble_list(chunk, 4, out);
    else if (index_size(chunk->job) == 2)
        assemble_list(chunk, 2, out);
    else
        assemble_list(chunk, 0, out);

    /* The vertex kernel's last wave shades copies of a real vertex. */
    for (uint32_t i = 0; i < IR_MAX_WIDTH; i++)
        out->vertices[out->vertex_count + i] = out->vertices[0];
}
