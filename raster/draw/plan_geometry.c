#include "raster/draw/plan_geometry.h"

#include <math.h>

#include "raster/draw/viewport.h"
#include "raster/geometry/assemble.h"
#include "raster/kernel/clip_planes.h"
#include "raster/program/program.h"

/* Outside these, a kernel of its own would not pay. */
enum {
    LEAST_MIXED_INSTANCES = 8,
    LARGEST_MIXED_DRAW = 128,
};

_Static_assert(RASTER_CHUNK_OUTLINES / LARGEST_MIXED_DRAW >= 1, "an instance fits in a chunk");

static raster_fetch_state find_stream(const raster_draw *draw, const raster_attribute *attribute)
{
    static const uint8_t zeros[32];
    const raster_format *format = raster_format_get(attribute->format);
    const raster_vertex_buffer *buffer = &draw->vertex_buffers[attribute->buffer];
    size_t size = MIN(buffer->size, (size_t)INT32_MAX);
    if (!format || !buffer->address || size < (size_t)attribute->offset + format->size)
        return (raster_fetch_state){.address = zeros, .divisor = 1};
    uint32_t room = (uint32_t)(size - attribute->offset - format->size);
    return (raster_fetch_state){.address = buffer->address + attribute->offset,
                                .stride = buffer->stride,
                                .last = buffer->stride ? room / buffer->stride : UINT32_MAX,
                                .divisor = buffer->divisor ? buffer->divisor : UINT32_MAX};
}

bool raster_plan_sources(arena *a, const raster_draw *draw, raster_draw_state *job)
{
    uint32_t inputs = (uint32_t)draw->program->vertex.inputs;
    raster_fetch_state *fetch_states =
        arena_alloc_raw(a, inputs ? 32 - __builtin_clz(inputs) : 0, sizeof *fetch_states);
    for (; fetch_states && inputs; inputs &= inputs - 1) {
        unsigned location = __builtin_ctz(inputs);
        fetch_states[location] = find_stream(draw, &draw->state->attributes[location]);
    }
    job->uniforms.fetch_states = fetch_states;
    job->uniforms.base_vertex = (uint32_t)draw->first_vertex;
    job->uniforms.base_instance = draw->first_instance;
    job->uniforms.draw_index = draw->draw_index;
    job->indices = draw->indices;
    job->index_size = draw->indices ? draw->index_size : 0;
    job->present_indices = draw->count - draw->missing_indices;
    job->first_vertex = draw->first_vertex;
    job->restarts = draw->state->primitive_restart && draw->indices;
    return fetch_states;
}

/* A shader that can see its wave, or whose findings name an instance, gets waves of one instance. */
bool raster_mixes_instances(const raster_draw *draw)
{
    const raster_shader *shader = &draw->program->vertex;
    return draw->instance_count >= LEAST_MIXED_INSTANCES && draw->count <= LARGEST_MIXED_DRAW &&
           !shader->observes_wave && !shader->site_count;
}

static void plan_attributes(const raster_draw *draw, raster_vertex_key *key)
{
    for (uint32_t inputs = (uint32_t)draw->program->vertex.inputs; inputs; inputs &= inputs - 1) {
        unsigned location = __builtin_ctz(inputs);
        const raster_attribute *attribute = &draw->state->attributes[location];
        const raster_vertex_buffer *buffer = &draw->vertex_buffers[attribute->buffer];
        key->formats[location] = attribute->format;
        key->per_instance |= (uint32_t)buffer->per_instance << location;
        key->divided |= (uint32_t)(buffer->per_instance && buffer->divisor != 1) << location;
    }
}

static void plan_viewport(const raster_state *state, raster_draw_state *job)
{
    const VkViewport *v = &state->viewport;
    const float scale[] = {v->width / 2, v->height / 2, v->maxDepth - v->minDepth};
    const float offset[] = {v->x + v->width / 2, v->y + v->height / 2, v->minDepth};
    memcpy(job->uniforms.viewport_scale, scale, sizeof scale);
    memcpy(job->uniforms.viewport_offset, offset, sizeof offset);
    job->bounds = raster_box_intersect(raster_box_of(state->scissor), raster_plan_viewport_sides(state, job));
}

static void plan_triangles(const raster_state *state, raster_draw_state *job)
{
    job->polygon_mode = state->polygon_mode;
    job->front_is_clockwise = state->front_face == VK_FRONT_FACE_CLOCKWISE;
    bool culls_front = state->cull_mode & VK_CULL_MODE_FRONT_BIT,
         culls_back = state->cull_mode & VK_CULL_MODE_BACK_BIT;
    job->culls_clockwise = job->front_is_clockwise ? culls_front : culls_back;
    job->culls_counter_clockwise = job->front_is_clockwise ? culls_back : culls_front;
}

static void plan_lines(const raster_state *state, raster_draw_state *job)
{
    float width = fminf(fmaxf(state->line_width, 1), RASTER_MAX_LINE_WIDTH);
    job->line_mode = state->line_mode;
    job->line_width = job->line_mode == VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT ? roundf(width) : width;
}

void raster_plan_geometry(const raster_draw *draw, raster_draw_state *job, raster_vertex_key *key)
{
    const raster_state *state = draw->state;
    job->linkage = &draw->program->linkage;
    job->varying_stride = raster_varying_stride(job->linkage);
    job->uniforms.subpixel_bits = draw->program->vertex.module->profile->subpixel_bits;
    job->topology = state->topology;
    job->vertices_per_primitive = raster_vertices_per_primitive(job->topology);
    job->last_vertex_provokes = state->last_vertex_provokes;
    key->mixes_instances = job->mixes_instances = raster_mixes_instances(draw);
    plan_viewport(state, job);
    if (job->vertices_per_primitive == 3)
        plan_triangles(state, job);
    if (job->vertices_per_primitive == 2 || job->polygon_mode == VK_POLYGON_MODE_LINE)
        plan_lines(state, job);

    uint32_t distances = draw->program->vertex.distances;
    job->planes = (distances << RASTER_FIXED_PLANES | bit_mask(RASTER_FIXED_PLANES)) & RASTER_CLIP_BITS;
    if (state->skips_depth_clip)
        job->planes &= ~bit_mask(RASTER_DEPTH_PLANES);
    key->skips_depth_clip = state->skips_depth_clip;
    key->has_signed_depth = state->has_signed_depth;
    key->draws_points = job->vertices_per_primitive == 1 || job->polygon_mode == VK_POLYGON_MODE_POINT;
    plan_attributes(draw, key);
}
