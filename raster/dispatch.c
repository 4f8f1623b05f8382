/* The life of a dispatch. A small one cannot fill the threads, so dispatches are gathered into a batch, whose
 * workgroups all run together (compute/workgroups.c).
 *
 * A batch ends before a dispatch that may touch what an earlier one writes, or write what one reads. So every
 * result is that of running them one after another, even if the program has left out a barrier. */
#include "raster/device.h"
#include "raster/program/bindings.h"
#include "raster/program/program.h"

static bool fail_for_memory(tw_error *error)
{
    return error_set(error, "out of memory in a dispatch");
}

void raster_clear_dispatches(raster_device *device)
{
    raster_dispatch_batch *batch = &device->dispatches;
    batch->count = 0;
    batch->kernels = (raster_kernel_list){0};
    raster_clear_access_set(&batch->accesses);
    arena_reset(&batch->arena);
}

static bool run_batch(raster_device *device, tw_error *error)
{
    raster_dispatch_batch *batch = &device->dispatches;
    if (!raster_prepare_kernels(device->compiler.jit, device->pool, &batch->kernels, error))
        return false;
    raster_dispatch_state *first = batch->states;
    const raster_kernel_source *source = &first->kernel->source;
    if (source->shader->checked)
        first->is_serial =
            raster_check_begin_dispatch(source->shader, &source->linkage->resources, &first->uniforms,
                                        jit_kernel_width(first->kernel->code));
    bool ok = raster_run_workgroups(device->pool, first, batch->count);
    if (source->shader->checked)
        raster_check_end_dispatch(source->shader);
    return ok || fail_for_memory(error);
}

bool raster_finish_dispatches(raster_device *device, tw_error *error)
{
    if (!device->dispatches.count)
        return true;
    bool ok = run_batch(device, error);
    raster_clear_dispatches(device);
    raster_check_publish(device->compiler.check);
    raster_observer_publish(device->compiler.observer);
    return ok && raster_compiler_check(&device->compiler, error);
}

static raster_kernel *require_kernel(raster_dispatch_batch *batch, raster_variants *variants, bool is_traced,
                                     const raster_dispatch_state *d, uint64_t invocations)
{
    raster_key key;
    raster_clear_key(&key);
    key.is_traced = is_traced;
    raster_kernel *kernel = raster_variants_find(variants, &key, d->uniforms.descriptors);
    return raster_require_kernel(&batch->arena, &batch->kernels, kernel, invocations) ? kernel : NULL;
}

static bool plan_trace(raster_device *device, const raster_dispatch *work, raster_dispatch_state *d)
{
    const raster_observer *observer = device->compiler.observer;
    raster_variants *variants = &work->program->traced_kernels;
    if (!variants->shader || !raster_observer_is_active(observer))
        return true;
    for (unsigned axis = 0; axis < 3; axis++)
        d->traced_workgroup[axis] = raster_observer_request(observer)->traced[axis] /
                                    variants->shader->module->info.workgroup_size[axis];
    d->traced_kernel = require_kernel(&device->dispatches, variants, /*is_traced=*/true, d, 0);
    d->uniforms.observing.label = work->label;
    raster_trace_begin_event(&d->uniforms.observing, 0, 0);
    return d->traced_kernel;
}

/* False if memory runs out. */
static bool plan(raster_device *device, const raster_dispatch *work, uint64_t total, uint64_t invocations)
{
    raster_dispatch_batch *batch = &device->dispatches;
    if (!batch->count)
        batch->kernels.serial = ++device->work_serial;
    raster_dispatch_state *d = &batch->states[batch->count++];
    *d = (raster_dispatch_state){.total = total};
    memcpy(d->base, work->base, sizeof d->base);
    memcpy(d->counts, work->counts, sizeof d->counts);
    if (!raster_bind(&batch->arena, work->program, work->descriptors, work->push_constants, &d->uniforms))
        return false;
    d->kernel =
        require_kernel(batch, &work->program->kernels[IR_STAGE_COMPUTE], /*is_traced=*/false, d, invocations);
    return d->kernel && plan_trace(device, work, d);
}

bool raster_add_dispatch(raster_device *device, const raster_dispatch *work, tw_error *error)
{
    const raster_shader *shader = &work->program->shaders[IR_STAGE_COMPUTE];
    uint64_t total, workgroup_size = ir_workgroup_invocations(&shader->module->info);
    if (__builtin_mul_overflow((uint64_t)work->counts[0] * work->counts[1], work->counts[2], &total) ||
        total > INT64_MAX)
        return error_set(error, "a dispatch has too many workgroups");
    if (work->invocations_run)
        *work->invocations_run += total * workgroup_size;
    if (!total)
        return true;

    raster_dispatch_batch *batch = &device->dispatches;
    raster_access_set accesses;
    raster_find_access_set(&accesses, shader, &work->program->linkage.resources, work->descriptors);
    bool runs_alone = device->is_instrumented || shader->observed || accesses.has_untracked_writes;
    bool can_join = !runs_alone && !raster_access_sets_conflict(&accesses, &batch->accesses);
    if (!raster_finish_earlier_pass(device, error) || (!can_join && !raster_finish_dispatches(device, error)))
        return false;
    if (!plan(device, work, total, MIN(total, UINT32_MAX) * workgroup_size)) {
        raster_clear_dispatches(device);
        return fail_for_memory(error);
    }
    raster_merge_access_set(&batch->accesses, &accesses);
    return (!runs_alone && batch->count < COUNT_OF(batch->states)) || raster_finish_dispatches(device, error);
}

bool raster_run_dispatch(raster_device *device, const raster_dispatch *work, tw_error *error)
{
    return raster_add_dispatch(device, work, error) && raster_finish_dispatches(device, error);
}
