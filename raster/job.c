#include "raster/job.h"

#include "raster/bindings.h"
#include "raster/geometry_plan.h"
#include "raster/pixel_plan.h"

static bool fill_uniforms(arena *a, const raster_draw *draw, raster_uniforms *uniforms)
{
    *uniforms = (raster_uniforms){};
    return raster_bind(a, draw->program, draw->descriptors, draw->push_constants, uniforms);
}

static raster_kernel *find_vertex_kernel(arena *a, const raster_draw *draw, raster_job *job)
{
    raster_key key;
    raster_clear_key(&key);
    if (!raster_plan_geometry(a, draw, job, &key.vertex))
        return NULL;
    return raster_variants_find(&draw->program->vertex_kernels, &key, job->uniforms.descriptors);
}

static bool find_pixel_kernels(raster_variants *depth_kernels, const raster_pass *pass,
                               const raster_draw *draw, raster_job *job)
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

raster_job *raster_job_create(arena *a, raster_variants *depth_kernels, const raster_pass *pass,
                              const raster_draw *draw)
{
    raster_job *job = arena_new(a, raster_job);
    if (!job || !fill_uniforms(a, draw, &job->uniforms))
        return NULL;
    job->vertex_kernel = find_vertex_kernel(a, draw, job);
    return job->vertex_kernel && find_pixel_kernels(depth_kernels, pass, draw, job) ? job : NULL;
}
