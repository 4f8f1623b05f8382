/* A dispatch's workgroups are numbered in x, y, z order and cut into tasks of consecutive ones, which the
 * workers take in turn. A workgroup runs from start to end on one thread, so its shared memory is that
 * thread's own. */
#include "raster/compute/workgroups.h"

#include <stdlib.h>

enum {
    TASKS_PER_WORKER = 64,      /* enough to even out workgroups of unequal length */
    LEAST_TASKS_PER_WORKER = 4, /* of each dispatch, since one may cost far more than the others */
    /* In pass_cost times invocations. A task of about a microsecond outweighs handing it to another core. */
    LEAST_TASK_COST = 1 << 16,
};

typedef struct job {
    const raster_dispatch_state *dispatches;
    uint32_t count;
    uint8_t *memory; /* one workgroup's memory for each worker */
    size_t memory_stride;
} job;

static const raster_dispatch_state *find_dispatch(const job *j, uint32_t task)
{
    const raster_dispatch_state *found = j->dispatches;
    for (uint32_t count = j->count; count > 1; count -= count / 2)
        found += found[count / 2].first_task <= task ? count / 2 : 0;
    return found;
}

static void run_task(void *context, uint32_t task, unsigned worker)
{
    const job *j = context;
    const raster_dispatch_state *d = find_dispatch(j, task);
    const uint32_t *base = d->base, *counts = d->counts;
    uint64_t first = (task - d->first_task) * d->task_size;
    raster_compute_params params = {
        .uniforms = &d->uniforms,
        .workgroup_id = {base[0] + first % counts[0], base[1] + first / counts[0] % counts[1],
                         base[2] + first / counts[0] / counts[1]},
        .workgroup_count = {counts[0], counts[1], counts[2]},
        .memory = j->memory + worker * j->memory_stride,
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

/* A loop may run for any time. */
static uint64_t least_task_size(const raster_shader *shader)
{
    uint64_t cost = (shader->cost + 1) * ir_workgroup_invocations(&shader->module->info);
    return shader->has_loop ? 1 : divide_up(LEAST_TASK_COST, cost);
}

bool raster_run_workgroups(pool *workers, raster_dispatch_state *dispatches, uint32_t count)
{
    uint64_t tasks_each =
        (uint64_t)MAX(TASKS_PER_WORKER / count, LEAST_TASKS_PER_WORKER) * pool_width(workers);
    uint32_t task_count = 0, memory_size = 0;
    for (raster_dispatch_state *d = dispatches; d < dispatches + count; d++) {
        d->task_size = d->is_serial
                           ? d->total
                           : MAX(divide_up(d->total, tasks_each), least_task_size(d->kernel->source.shader));
        d->first_task = task_count;
        task_count += (uint32_t)divide_up(d->total, d->task_size);
        memory_size = MAX(memory_size, d->kernel->memory_size);
        memory_size = MAX(memory_size, d->traced_kernel ? d->traced_kernel->memory_size : 0);
    }
    job j = {dispatches, count, .memory_stride = align_up(memory_size + 1, RASTER_MEMORY_ALIGNMENT)};
    j.memory = aligned_alloc(RASTER_MEMORY_ALIGNMENT, j.memory_stride * pool_size(workers));
    if (!j.memory)
        return false;
    pool_run(workers, task_count, run_task, &j);
    free(j.memory);
    return true;
}
