/* Prepares new kernels in parallel, and keeps each shader's variants within their budget by evicting the
 * least recently used. */
#include "raster/program/prepare.h"

#include <stdatomic.h>

static bool require_one(arena *a, raster_kernel_list *list, raster_kernel *kernel, uint64_t invocations)
{
    if (!kernel || kernel->is_given_up)
        return true;
    bool is_listed = kernel->last_use == list->serial;
    /* A store for every draw would keep taking the cache line from the workers. */
    if (!is_listed)
        kernel->last_use = list->serial;
    if (kernel->code) {
        jit_kernel_expect(kernel->code, invocations);
        return true;
    }
    kernel->expected_invocations = invocations + (is_listed ? kernel->expected_invocations : 0);
    return is_listed || array_push(a, &list->unprepared, kernel);
}

bool raster_require_kernel(arena *a, raster_kernel_list *list, raster_kernel *kernel, uint64_t invocations)
{
    return !kernel ||
           (require_one(a, list, kernel, invocations) && require_one(a, list, kernel->block_variant, 0) &&
            require_one(a, list, kernel->scan_kernel, 0));
}

/* Evicts one variant if there are too many. Returns whether it did. */
static bool evict_one(const raster_variants *variants, uint64_t serial)
{
    raster_kernel *oldest = NULL;
    size_t count = 0;
    for (raster_kernel *kernel = variants->kernels; kernel; kernel = kernel->next) {
        count += kernel->code != NULL;
        if (kernel->code && kernel->last_use < (oldest ? oldest->last_use : serial))
            oldest = kernel;
    }
    if (count <= RASTER_VARIANT_BUDGET || !oldest)
        return false;
    jit_kernel_release(oldest->code);
    oldest->code = NULL;
    return true;
}

typedef struct preparation {
    jit *jit;
    raster_kernel *const *kernels;
    atomic_bool failed;
    tw_error *error; /* belongs to whoever sets `failed` first */
} preparation;

static ir_module *build(arena *a, arena *scratch, void *context)
{
    raster_kernel *kernel = context;
    ir_module *module = kernel->variants->build(a, scratch, &kernel->source);
    kernel->memory_size = module->info.shared_size;
    return module;
}

static void prepare_item(void *context, uint32_t item, unsigned worker)
{
    (void)worker;
    preparation *batch = context;
    raster_kernel *kernel = batch->kernels[item];
    const jit_request request = {build, kernel, kernel->source.width,
                                 .may_widen =
                                     kernel->variants->may_widen && !kernel->source.key->takes_blocks,
                                 .is_compiled_only = kernel->is_compiled_only};
    tw_error error;
    kernel->alarm = jit_alarm(batch->jit);
    kernel->code = jit_kernel_create(batch->jit, &request, &error);
    if (kernel->code)
        jit_kernel_expect(kernel->code, kernel->expected_invocations);
    else if (kernel->is_optional)
        kernel->is_given_up = true;
    else if (!atomic_exchange(&batch->failed, true))
        *batch->error = error;
}

bool raster_prepare_kernels(jit *j, pool *workers, raster_kernel_list *list, tw_error *error)
{
    uint32_t count = (uint32_t)list->unprepared.count;
    if (!count)
        return true;
    list->unprepared.count = 0;
    preparation batch = {.jit = j, .kernels = list->unprepared.data, .error = error};
    pool_run(workers, count, prepare_item, &batch);
    /* Once the time is up, the alarm may point to a source location in any kernel that has run. */
    for (uint32_t i = 0; i < count && jit_alarm(j)->level == WATCHDOG_RUNNING;)
        i += !evict_one(batch.kernels[i]->variants, list->serial);
    return !batch.failed;
}
