#include "raster/job.h"

#include "raster/geometry_plan.h"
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

static bool fill_uniforms(arena *a, const raster_draw *draw, raster_uniforms *uniforms)
{
    *uniforms = (raster_uniforms){
        .push_constants = arena_copy(a, draw->push_constants, RASTER_MAX_PUSH_BYTES),
        .descriptors = raster_complete_descriptors(a, draw->program, draw->descriptors),
    };
    return uniforms->push_constants && uniforms->descriptors;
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

static raster_kernel *find_vertex_kernel(arena *a, const raster_draw *draw, raster_job *job)
{
    raster_key key;
    clear_key(&key);
    if (!raster_plan_geometry(a, draw, job, &key.vertex))
        return NULL;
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

raster_job *raster_job_create(arena *a, raster_variants *depth_kernels, const raster_pass *pass,
                              const raster_draw *draw)
{
    raster_job *job = arena_new(a, raster_job);
    if (!job || !fill_uniforms(a, draw, &job->uniforms))
        return NULL;
    job->vertex_kernel = find_vertex_kernel(a, draw, job);
    return job->vertex_kernel && find_pixel_kernels(depth_kernels, pass, draw, job) ? job : NULL;
}
