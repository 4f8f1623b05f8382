#include "raster/job.h"

#include <math.h>

#include "raster/pixel_plan.h"
#include "raster/program.h"

/* What a shader finds where nothing is bound. */
static uint8_t zeros[16 + RASTER_IMAGE_SLACK];
static const raster_sampler null_sampler;
static const raster_view null_view = {
    .image = {zeros, sizeof zeros, VK_FORMAT_R8G8B8A8_UNORM, 1, {{.width = 1, .height = 1, .slices = 1}}, 0},
    .swizzle = {VK_COMPONENT_SWIZZLE_R, VK_COMPONENT_SWIZZLE_G, VK_COMPONENT_SWIZZLE_B,
                VK_COMPONENT_SWIZZLE_A},
};

raster_descriptor *raster_complete_descriptors(arena *a, const raster_program *program,
                                               const raster_descriptor *bound)
{
    uint32_t count = program->linkage.descriptor_count;
    raster_descriptor *descriptors = arena_copy(a, bound, count * sizeof *descriptors);
    for (uint32_t i = 0; descriptors && i < count; i++) {
        descriptors[i].view = descriptors[i].view ? descriptors[i].view : &null_view;
        descriptors[i].sampler = descriptors[i].sampler ? descriptors[i].sampler : &null_sampler;
    }
    return descriptors;
}

static raster_stream find_stream(const raster_draw *draw, const raster_attribute *attribute)
{
    const raster_format *format = raster_format_get(attribute->format);
    const raster_vertex_buffer *buffer = &draw->vertex_buffers[attribute->buffer];
    size_t size = MIN(buffer->size, (size_t)INT32_MAX);
    if (!format || !buffer->address || size < (size_t)attribute->offset + format->size)
        return (raster_stream){zeros, 0, 0};
    uint32_t room = (uint32_t)(size - attribute->offset - format->size);
    return (raster_stream){buffer->address + attribute->offset, buffer->stride,
                           buffer->stride ? room / buffer->stride : 0};
}

static raster_stream *find_streams(arena *a, const raster_draw *draw)
{
    uint32_t inputs = draw->program->vertex.inputs, count = inputs ? 32 - __builtin_clz(inputs) : 0;
    raster_stream *streams = arena_array(a, raster_stream, count);
    for (uint32_t i = 0; streams && i < count; i++)
        streams[i] = find_stream(draw, &draw->state->attributes[i]);
    return streams;
}

static bool fill_uniforms(arena *a, const raster_draw *draw, raster_uniforms *uniforms)
{
    const VkViewport *v = &draw->state->viewport;
    *uniforms = (raster_uniforms){
        .push_constants = arena_copy(a, draw->push_constants, RASTER_MAX_PUSH_BYTES),
        .descriptors = raster_complete_descriptors(a, draw->program, draw->descriptors),
        .streams = find_streams(a, draw),
        .viewport_scale = {v->width / 2, v->height / 2, v->maxDepth - v->minDepth},
        .viewport_offset = {v->x + v->width / 2, v->y + v->height / 2, v->minDepth},
        .subpixel_bits = draw->program->vertex.module->profile->subpixel_bits,
    };
    return uniforms->push_constants && uniforms->descriptors && uniforms->streams;
}

/* Completes a key with the shader's textures, and looks it up. */
static raster_kernel *find_kernel(raster_variants *variants, raster_key *key,
                                  const raster_descriptor *descriptors)
{
    uint32_t count = variants->linkage->descriptor_count;
    for (uint32_t i = 0; i < count; i++) {
        key->textures[i] = variants->shader->is_texture[i]
                               ? raster_texture_key_of(descriptors[i].view, descriptors[i].sampler)
                               : (raster_texture_key){0};
    }
    return raster_variants_get(variants, key, count);
}

static void clear_key(raster_key *key)
{
    memset(key, 0, offsetof(raster_key, textures));
}

raster_kernel *raster_find_compute_kernel(raster_program *program, const raster_descriptor *descriptors)
{
    raster_key key;
    clear_key(&key);
    return find_kernel(&program->compute_kernels, &key, descriptors);
}

static raster_kernel *find_vertex_kernel(const raster_draw *draw, const raster_job *job)
{
    raster_key key;
    clear_key(&key);
    for (uint32_t inputs = draw->program->vertex.inputs; inputs; inputs &= inputs - 1) {
        unsigned location = __builtin_ctz(inputs);
        const raster_attribute *attribute = &draw->state->attributes[location];
        key.vertex.formats[location] = attribute->format;
        key.vertex.per_instance |= (uint32_t)draw->vertex_buffers[attribute->buffer].per_instance << location;
    }
    key.vertex.draws_points = job->topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    return find_kernel(&draw->program->vertex_kernels, &key, job->uniforms.descriptors);
}

static bool find_pixel_kernels(raster_variants *depth_kernels, const raster_pass *pass,
                               const raster_draw *draw, raster_job *job)
{
    raster_pixel_plan plan;
    raster_plan_pixels(pass, draw, job, &plan);
    raster_key key;
    if (plan.tests_early) {
        clear_key(&key);
        key.depth = plan.early;
        job->depth_kernel = raster_variants_get(depth_kernels, &key, 0);
        if (!job->depth_kernel)
            return false;
    }
    if (!plan.shades)
        return true;
    clear_key(&key);
    key.fragment = plan.fragment;
    job->fragment_kernel = find_kernel(&draw->program->fragment_kernels, &key, job->uniforms.descriptors);
    return job->fragment_kernel;
}

static int32_t first_centre_from(float edge)
{
    return (int32_t)ceilf(fminf(fmaxf(edge, 0), RASTER_MAX_IMAGE_SIZE) - 0.5f);
}

/* The pixels whose centres are in the viewport, which stand in for clipping to its sides. */
static raster_box viewport_box(const VkViewport *v)
{
    return (raster_box){first_centre_from(v->x), first_centre_from(fminf(v->y, v->y + v->height)),
                        first_centre_from(v->x + v->width) - 1,
                        first_centre_from(fmaxf(v->y, v->y + v->height)) - 1};
}

static void fill_triangle_state(const raster_state *state, raster_job *job)
{
    job->front_is_clockwise = state->front_face == VK_FRONT_FACE_CLOCKWISE;
    bool culls_front = state->cull_mode & VK_CULL_MODE_FRONT_BIT,
         culls_back = state->cull_mode & VK_CULL_MODE_BACK_BIT;
    job->culls_clockwise = job->front_is_clockwise ? culls_front : culls_back;
    job->culls_counter_clockwise = job->front_is_clockwise ? culls_back : culls_front;
}

raster_job *raster_job_create(arena *a, raster_variants *depth_kernels, const raster_pass *pass,
                              const raster_draw *draw)
{
    const raster_state *state = draw->state;
    raster_job *job = arena_new(a, raster_job);
    if (!job || !fill_uniforms(a, draw, &job->uniforms))
        return NULL;
    job->topology = state->topology;
    job->indices = draw->indices;
    job->index_size = draw->index_size;
    job->first_vertex = draw->first_vertex;
    job->restarts = state->primitive_restart && draw->indices;
    job->varying_stride = raster_varying_stride(&draw->program->linkage);
    job->bounds = raster_box_intersect(raster_box_of(state->scissor), viewport_box(&state->viewport));
    if (raster_job_draws_triangles(job))
        fill_triangle_state(state, job);
    job->vertex_kernel = find_vertex_kernel(draw, job);
    return job->vertex_kernel && find_pixel_kernels(depth_kernels, pass, draw, job) ? job : NULL;
}
