#include "raster/device.h"

#include <stdlib.h>

#include "base/os/thread.h"
#include "base/pages.h"
#include "raster/check/check.h"
#include "raster/kernel/stage/blit.h"

/* Mapped, so that the buffers of attachments that no pass has never take memory. A huge page
 * would take it for all of them. */
static raster_worker *create_worker(void)
{
    raster_worker *worker = pages_map(sizeof *worker);
    if (!worker)
        return NULL;
    pages_avoid_huge(worker, sizeof *worker);
    worker->binner = raster_binner_create();
    return worker;
}

static bool start_workers(raster_device *device, unsigned count)
{
    device->workers = calloc(count + 1, sizeof(raster_worker *));
    for (unsigned i = 0; device->workers && i < count; i++) {
        device->workers[i] = create_worker();
        if (!device->workers[i] || !device->workers[i]->binner)
            return false;
    }
    device->pool = device->workers ? pool_create(count) : NULL;
    return device->pool;
}

static bool start(raster_device *device, tw_error *error)
{
    if (!ir_profile_from_environment(&device->profile, error) ||
        !raster_check_create(device, &device->check, error))
        return false;
    unsigned threads = thread_default_count(error);
    device->jit = threads ? jit_create(getenv("TILEWAVE_CPU"), error) : NULL;
    device->depth_kernels = (raster_variants){.build = raster_build_depth_kernel, .width = 4};
    device->resolve_kernels = (raster_variants){.build = raster_build_resolve_kernel, .width = 16};
    device->blit_kernels = (raster_variants){.build = raster_build_blit_kernel, .width = 16};
    if (!device->jit)
        return false;
    device->sampler_functions = raster_sampler_functions_create(device->jit, &device->profile);
    if (!device->sampler_functions)
        return error_set(error, "out of memory");
    return start_workers(device, threads) || error_set(error, "cannot start %u threads", threads);
}

raster_device *raster_device_create(tw_error *error)
{
    raster_device *device = calloc(1, sizeof *device);
    if (device ? start(device, error) : error_set(error, "out of memory"))
        return device;
    raster_device_destroy(device);
    return NULL;
}

void raster_device_destroy(raster_device *device)
{
    if (!device)
        return;
    pool_destroy(device->pool);
    raster_check_destroy(device->check);
    for (raster_worker **worker = device->workers; worker && *worker; worker++) {
        raster_binner_destroy((*worker)->binner);
        pages_unmap(*worker, sizeof **worker);
    }
    free(device->workers);
    arena_free(&device->recording.arena);
    for (size_t i = 0; i < COUNT_OF(device->backlog.job_arenas); i++)
        arena_free(&device->backlog.job_arenas[i]);
    raster_variants_free(&device->depth_kernels);
    raster_variants_free(&device->resolve_kernels);
    raster_variants_free(&device->blit_kernels);
    raster_sampler_functions_destroy(device->sampler_functions);
    jit_destroy(device->jit);
    free(device);
}

watchdog_alarm *raster_device_alarm(const raster_device *device)
{
    return jit_alarm(device->jit);
}
