#include "raster/draw/plan.h"

#include "raster/draw/plan_geometry.h"
#include "raster/draw/plan_pixels.h"
#include "raster/program/bindings.h"

static bool fill_inputs(arena *a, const raster_draw *draw, raster_draw_state *job)
{
    return raster_bind(a, draw->program, draw->descriptors, draw->push_constants, &job->uniforms) &&
           raster_plan_sources(a, draw, job);
}

static raster_kernel *find_vertex_kernel(const raster_draw *draw, raster_draw_state *job)
{
    raster_key key;
    raster_clear_key(&key);
    raster_plan_geometry(draw, job, &key.vertex);
    return raster_variants_find(&draw->program->vertex_kernels, &key, job->uniforms.descriptors);
}

static bool find_pixel_kernels(raster_variants *depth_kernels, const raster_pass *pass,
                               const raster_draw *draw, raster_draw_state *job)
{
    raster_pixel_plan plan;
    raster_plan_pixels(pass, draw, job, &plan);
    raster_key key;
    if (plan.tests_early) {
        raster_clear_key(&key);
        key.depth = plan.early;
        job->depth_kernel = raster_variants_find(depth_kernels, &key, NULL);
        if (!job->depth_kernel)
            return false;
    }
    if (!plan.shades)
        return true;
    raster_clear_key(&key);
    key.fragment = plan.fragment;
    job->fragment_kernel =
        raster_variants_find(&draw->program->fragment_kernels, &key, job->uniforms.descriptors);
    return job->fragment_kernel;
}

raster_draw_state *raster_plan_draw(arena *a, raster_variants *depth_kernels, const raster_pass *pass,
                                    const raster_draw *draw)
{
    raster_draw_state *job = arena_new(a, raster_draw_state);
    if (!job || !fill_inputs(a, draw, job))
        return NULL;
    job->vertex_kernel = find_vertex_kernel(draw, job);
    return job->vertex_kernel && find_pixel_kernels(depth_kernels, pass, draw, job) ? job : NULL;
}

bool raster_is_repeated_draw(const raster_draw_state *last, const raster_draw *draw)
{
    return last && draw->repeats_state && last->samples_passed == draw->samples_passed &&
           last->mixes_instances == raster_mixes_instances(draw);
}

/* Of a repeated job's keys, only the textures can have changed. */
static bool follow_textures(raster_variants *variants, const raster_draw_state *job, raster_kernel **kernel)
{
    if (!*kernel || !variants->shader->textures)
        return true;
    raster_key key;
    memcpy(&key, (*kernel)->source.key, offsetof(raster_key, textures));
    key.calls_sampler_functions = false;
    *kernel = raster_variants_find(variants, &key, job->uniforms.descriptors);
    return *kernel;
}

raster_draw_state *raster_repeat_draw(arena *a, const raster_draw_state *last, const raster_draw *draw)
{
    raster_draw_state *job = arena_copy(a, last, sizeof *last);
    bool ok = job && fill_inputs(a, draw, job) &&
              follow_textures(&draw->program->vertex_kernels, job, &job->vertex_kernel) &&
              follow_textures(&draw->program->fragment_kernels, job, &job->fragment_kernel);
    return ok ? job : NULL;
}
