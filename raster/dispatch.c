/* Compute dispatch. The workgroups are numbered in x, y, z order and cut into tasks of consecutive ones,
 * which the workers take in turn. A workgroup runs from start to end on one thread, so its shared memory
 * is that thread's own. */
#include <stdlib.h>

#include "raster/device.h"
#include "raster/program/bindings.h"

enum {
    TASKS_PER_WORKER = 64, /* enough to even out workgroups of unequal length */
};

typedef struct dispatch {
    const raster_kernel *kernel;
    const raster_kernel *traced_kernel; /* for the workgroup below; or NULL */
    uint64_t traced_workgroup[3];
    raster_uniforms uniforms;
    const uint32_t *base, *counts;
    uint64_t total, task_size;
    bool is_serial;
    uint8_t *memory; /* one workgroup's memory for each worker */
    size_t memory_stride;
} dispatch;

static void run_workgroups(void *context, uint32_t task, unsigned worker)
{
    const dispatch *d = context;
    const uint32_t *base = d->base, *counts = d->counts;
    uint64_t first = task * d->task_size;
    raster_compute_params params = {
        .uniforms = &d->uniforms,
        .workgroup_id = {base[0] + first % counts[0], base[1] + first / counts[0] % counts[1],
                         base[2] + first / counts[0] / counts[1]},
        .workgroup_count = {counts[0], counts[1], counts[2]},
        .memory = d->memory + worker * d->memory_stride,
    };
    for (uint64_t left = MIN(d->task_size, d->total - first); left; left--) {
        bool is_traced = d->traced_kernel &&
                         memcmp(params.workgroup_id, d->traced_workgroup, sizeof d->traced_workgroup) == 0;
        const raster_kernel *kernel = is_traced ? d->traced_kernel : d->kernel;
        memset(params.memory, 0, kernel->memory_size);
        if (!raster_run_kernel(kernel, &params))
            return;
        for (unsigned axis = 0; axis < 3 && ++params.workgroup_id[axis] - base[axis] == counts[axis]; axis++)
            params.workgroup_id[axis] = base[axis];
    }
}

static bool find_kernel(raster_device *device, arena *a, const raster_dispatch *work, dispatch *d,
                        tw_error *error)
{
    raster_key key;
    raster_clear_key(&key);
    raster_kernel *kernel =
        raster_bind(a, work->program, work->descriptors, work->push_constants, &d->uniforms)
            ? raster_variants_find(&work->program->kernels[IR_STAGE_COMPUTE], &key, d->uniforms.descriptors)
            : NULL;
    d->kernel = kernel;
    uint64_t invocations = MIN(d->total, UINT32_MAX) *
                           ir_workgroup_invocations(&work->program->shaders[IR_STAGE_COMPUTE].module->info);
    return kernel ? raster_prepare_kernel(device, kernel, invocations, error)
                  : error_set(error, "out of memory in a dispatch");
}

static bool find_traced_kernel(raster_device *device, const raster_dispatch *work, dispatch *d,
                               tw_error *error)
{
    const raster_observer *observer = device->compiler.observer;
    raster_variants *variants = &work->program->traced_kernels;
    if (!variants->shader || !raster_observer_is_active(observer))
        return true;
    for (unsigned axis = 0; axis < 3; axis++)
        d->traced_workgroup[axis] = raster_observer_request(observer)->traced[axis] /
                                    variants->shader->module->info.workgroup_size[axis];
    raster_key key;
    raster_clear_key(&key);
    key.is_traced = true;
    raster_kernel *kernel = raster_variants_find(variants, &key, d->uniforms.descriptors);
    d->traced_kernel = kernel;
    d->uniforms.observing.label = work->label;
    raster_trace_begin_event(&d->uniforms.observing, 0, 0);
    return kernel ? raster_prepare_kernel(device, kernel, 0, error)
                  : error_set(error, "out of memory in a dispatch");
}

static bool run_dispatch(pool *workers, dispatch *d, tw_error *error)
{
    d->memory_stride =
        align_up(MAX(d->kernel->memory_size, d->traced_kernel ? d->traced_kernel->memory_size : 0) + 1,
                 RASTER_MEMORY_ALIGNMENT);
    d->memory = aligned_alloc(RASTER_MEMORY_ALIGNMENT, d->memory_stride * pool_size(workers));
    if (!d->memory)
        return error_set(error, "out of memory in a dispatch");
    d->task_size =
        d->is_serial ? d->total : divide_up(d->total, (uint64_t)TASKS_PER_WORKER * pool_width(workers));
    pool_run(workers, (uint32_t)divide_up(d->total, d->task_size), run_workgroups, d);
    free(d->memory);
    return true;
}

static bool run_checked(raster_device *device, const raster_program *program, dispatch *d, tw_error *error)
{
    const raster_shader *shader = &program->shaders[IR_STAGE_COMPUTE];
    d->is_serial = raster_check_begin_dispatch(shader, &program->linkage.resources, &d->uniforms,
                                               jit_kernel_width(d->kernel->code));
    bool ok = run_dispatch(device->pool, d, error);
    raster_check_end_dispatch(shader);
    return ok;
}

bool raster_run_dispatch(raster_device *device, const raster_dispatch *work, tw_error *error)
{
    dispatch d = {.base = work->base, .counts = work->counts};
    if (__builtin_mul_overflow((uint64_t)work->counts[0] * work->counts[1], work->counts[2], &d.total) ||
        d.total > INT64_MAX)
        return error_set(error, "a dispatch has too many workgroups");
    if (work->invocations_run)
        *work->invocations_run +=
            d.total * ir_workgroup_invocations(&work->program->shaders[IR_STAGE_COMPUTE].module->info);
    arena a = {0};
    bool ok = !d.total ||
              (find_kernel(device, &a, work, &d, error) && find_traced_kernel(device, work, &d, error) &&
               (work->program->is_checked ? run_checked(device, work->program, &d, error)
                                          : run_dispatch(device->pool, &d, error)));
    arena_free(&a);
    raster_check_publish(device->compiler.check);
    raster_observer_publish(device->compiler.observer);
    return ok && raster_compiler_check(&device->compiler, error);
}
