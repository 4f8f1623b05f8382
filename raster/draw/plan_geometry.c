/* Turns vertex input, input assembly, viewport and rasterization state into fields of the draw's plan and
 * its vertex kernel's key. */
#include "raster/draw/plan_geometry.h"

#include <math.h>

#include "raster/draw/plan_stages.h"
#include "raster/draw/viewport.h"
#include "raster/kernel/clip_planes.h"
#include "raster/program/program.h"

enum {
    MIN_MIXED_INSTANCES = 8 /* with fewer, compiling a kernel that mixes them would not pay */
};

/* An attribute whose buffer is missing, or too small for one element, reads as zeros. */
static void plan_fetch(const raster_draw *draw, const raster_attribute *attribute, raster_fetch_state *fetch)
{
    static const uint8_t zeros[32];
    const raster_format *format = raster_format_get(attribute->format);
    const raster_vertex_buffer *buffer = &draw->vertex_buffers[attribute->buffer];
    size_t size = MIN(buffer->size, (size_t)INT32_MAX);
    if (!format || !buffer->address || size < (size_t)attribute->offset + format->size) {
        *fetch = (raster_fetch_state){.address = zeros, .divisor = 1};
        return;
    }
    uint32_t room = (uint32_t)(size - attribute->offset - format->size);
    *fetch = (raster_fetch_state){.address = buffer->address + attribute->offset,
                                  .stride = buffer->stride,
                                  .last = buffer->stride ? room / buffer->stride : UINT32_MAX,
                                  .divisor = buffer->divisor ? buffer->divisor : UINT32_MAX};
}

bool raster_plan_vertex_input(arena *a, const raster_draw *draw, raster_draw_state *planned)
{
    uint32_t inputs = (uint32_t)draw->program->shaders[IR_STAGE_VERTEX].inputs;
    raster_fetch_state *fetch_states = arena_alloc_raw(a, bit_width(inputs), sizeof *fetch_states);
    for (; fetch_states && inputs; inputs &= inputs - 1) {
        unsigned location = __builtin_ctz(inputs);
        plan_fetch(draw, &draw->state->attributes[location], &fetch_states[location]);
    }
    planned->uniforms.fetch_states = fetch_states;
    planned->uniforms.base_vertex = (uint32_t)draw->first_vertex;
    planned->uniforms.base_instance = draw->first_instance;
    planned->uniforms.draw_index = draw->draw_index;
    planned->indices = draw->indices;
    planned->count = draw->count;
    planned->index_size = draw->indices ? draw->index_size : 0;
    planned->present_indices = draw->count - draw->missing_indices;
    planned->first_vertex = draw->first_vertex;
    planned->restarts = draw->state->primitive_restart && draw->indices;
    return fetch_states;
}

/* A shader with subgroup operations could tell that instances are mixed, and the sanitizer's findings must
 * name one instance. So these keep one instance to a wave. */
bool raster_mixes_instances(const raster_draw *draw)
{
    const raster_shader *shader = &draw->program->shaders[IR_STAGE_VERTEX];
    return draw->instance_count >= MIN_MIXED_INSTANCES && draw->count <= RASTER_MAX_MIXED_DRAW &&
           !shader->observes_wave && !shader->site_count && !raster_needs_stages(draw);
}

void raster_plan_attributes(const raster_draw *draw, raster_vertex_key *key)
{
    for (uint32_t inputs = (uint32_t)draw->program->shaders[IR_STAGE_VERTEX].inputs; inputs;
         inputs &= inputs - 1) {
        unsigned location = __builtin_ctz(inputs);
        const raster_attribute *attribute = &draw->state->attributes[location];
        const raster_vertex_buffer *buffer = &draw->vertex_buffers[attribute->buffer];
        key->formats[location] = attribute->format;
        key->per_instance |= (uint32_t)buffer->per_instance << location;
        key->has_divisor |= (uint32_t)(buffer->per_instance && buffer->divisor != 1) << location;
    }
}

static void plan_viewport(const raster_fixed_state *state, raster_box area, raster_draw_state *planned)
{
    const VkViewport *v = &state->viewports[planned->uniforms.viewport_index];
    const float scale[] = {v->width / 2, v->height / 2, v->maxDepth - v->minDepth};
    const float offset[] = {v->x + v->width / 2, v->y + v->height / 2, v->minDepth};
    memcpy(planned->uniforms.viewport_scale, scale, sizeof scale);
    memcpy(planned->uniforms.viewport_offset, offset, sizeof offset);
    raster_box scissor =
        raster_box_intersect(raster_box_of(state->scissors[planned->uniforms.viewport_index]), area);
    planned->bounds = raster_box_intersect(scissor, raster_plan_viewport_sides(state, planned));
}

static void plan_triangles(const raster_fixed_state *state, raster_draw_state *planned)
{
    planned->polygon_mode = state->polygon_mode;
    planned->front_is_clockwise = state->front_face == VK_FRONT_FACE_CLOCKWISE;
    bool culls_front = state->cull_mode & VK_CULL_MODE_FRONT_BIT,
         culls_back = state->cull_mode & VK_CULL_MODE_BACK_BIT;
    planned->culls_clockwise = planned->front_is_clockwise ? culls_front : culls_back;
    planned->culls_counter_clockwise = planned->front_is_clockwise ? culls_back : culls_front;
}

static void plan_lines(const raster_fixed_state *state, const ir_profile *profile, raster_draw_state *planned)
{
    float width = fminf(fmaxf(state->line_width, 1), RASTER_MAX_LINE_WIDTH);
    bool is_strict =
        profile->lines == IR_LINES_STRICT && state->line_mode == VK_LINE_RASTERIZATION_MODE_DEFAULT_EXT;
    planned->line_mode = is_strict ? VK_LINE_RASTERIZATION_MODE_RECTANGULAR_EXT : state->line_mode;
    planned->stipple = state->stipple;
    planned->line_width =
        planned->line_mode == VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT ? roundf(width) : width;
}

void raster_plan_geometry(const raster_draw *draw, raster_box area, raster_draw_state *planned,
                          raster_vertex_key *key)
{
    const raster_fixed_state *state = draw->state;
    const ir_profile *profile = draw->program->shaders[IR_STAGE_VERTEX].module->profile;
    planned->linkage = &draw->program->linkage;
    planned->varying_stride = raster_varying_stride(planned->linkage);
    planned->uniforms.subpixel_bits = profile->subpixel_bits;
    planned->topology = state->topology;
    planned->vertices_per_primitive = raster_rasterized_size(draw);
    planned->shape = raster_input_shape(draw);
    planned->last_vertex_provokes = state->last_vertex_provokes;
    key->mixes_instances = planned->mixes_instances = raster_mixes_instances(draw);
    plan_viewport(state, area, planned);
    if (planned->vertices_per_primitive == 3)
        plan_triangles(state, planned);
    if (planned->vertices_per_primitive == 2 || planned->polygon_mode == VK_POLYGON_MODE_LINE)
        plan_lines(state, profile, planned);
    planned->draws_line_strips =
        draw->program->shaders[IR_STAGE_GEOMETRY].module || planned->shape.step < planned->shape.span;

    uint32_t distances = planned->linkage->last->distances;
    planned->planes = (distances << RASTER_FIXED_PLANES | bit_mask(RASTER_FIXED_PLANES)) & RASTER_CLIP_BITS;
    if (state->skips_depth_clip)
        planned->planes &= ~bit_mask(RASTER_DEPTH_PLANES);
    key->skips_depth_clip = state->skips_depth_clip;
    key->has_signed_depth = state->has_signed_depth;
    key->draws_points =
        planned->vertices_per_primitive == 1 || planned->polygon_mode == VK_POLYGON_MODE_POINT;
}
