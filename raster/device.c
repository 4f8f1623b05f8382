/* Creating and destroying a device and its programs. */
#include "raster/device.h"

#include <stdlib.h>

#include "base/debug.h"
#include "base/thread/thread.h"
#include "raster/kernel/pixel/kernels.h"
#include "raster/kernel/stage/blit.h"
#include "raster/program/program.h"

static bool start_workers(raster_device *device, unsigned count)
{
    unsigned register_lanes = jit_register_lanes(device->compiler.jit);
    device->tile_workers = calloc(count + 1, sizeof(raster_tile_worker *));
    for (unsigned i = 0; device->tile_workers && i < count; i++) {
        device->tile_workers[i] = raster_tile_worker_create(register_lanes);
        if (!device->tile_workers[i])
            return false;
    }
    device->pool = device->tile_workers ? pool_create(count) : NULL;
    return device->pool;
}

static bool start(raster_device *device, const tw_config *config, tw_error *error)
{
    device->early_z_kernels =
        (raster_variants){.build = raster_build_early_z_kernel, .width = RASTER_QUAD_PIXELS};
    device->resolve_kernels =
        (raster_variants){.build = raster_build_resolve_kernel, .width = 16, .may_widen = true};
    device->blit_kernels =
        (raster_variants){.build = raster_build_blit_kernel, .width = 16, .may_widen = true};
    unsigned threads = thread_default_count(config, error);
    if (!threads || !raster_compiler_init(&device->compiler, config, error))
        return false;
    device->pass = device->passes;
    device->is_instrumented = device->compiler.check || *config->observe;
    device->predicted_cores = debug_number("cores", 0);
    return start_workers(device, device->predicted_cores ? 1 : threads) ||
           error_set(error, "cannot start %u threads", threads);
}

raster_device *raster_device_create(const tw_config *config, tw_error *error)
{
    raster_device *device = calloc(1, sizeof *device);
    if (device ? start(device, config, error) : error_set(error, "out of memory"))
        return device;
    raster_device_destroy(device);
    return NULL;
}

bool raster_device_simulate(raster_device *device, const gpu_executor *executor, const tw_config *config,
                            tw_error *error)
{
    if (*config->check || *config->observe)
        return error_set(
            error, "only shaders that run on the CPU can be checked or explained; unset TILEWAVE_TARGET");
    device->compiler.simulator = &device->simulator;
    return raster_simulator_init(&device->simulator, executor, config->target, error);
}

void raster_device_destroy(raster_device *device)
{
    if (!device)
        return;
    pool_destroy(device->pool);
    raster_simulator_report(&device->simulator);
    for (raster_tile_worker **worker = device->tile_workers; worker && *worker; worker++)
        raster_tile_worker_destroy(*worker);
    free(device->tile_workers);
    for (size_t i = 0; i < COUNT_OF(device->passes); i++) {
        raster_batch_destroy(device->passes[i].batch);
        arena_free(&device->passes[i].arena);
    }
    arena_free(&device->dispatches.arena);
    raster_variants_free(&device->early_z_kernels);
    raster_variants_free(&device->resolve_kernels);
    raster_variants_free(&device->blit_kernels);
    raster_compiler_free(&device->compiler);
    free(device);
}

void raster_begin_commands(raster_device *device)
{
    if (device->predicted_cores)
        pool_begin_prediction(device->pool, device->predicted_cores);
}

void raster_end_commands(raster_device *device)
{
    raster_clear_dispatches(device);
    pool_end_prediction(device->pool);
}

watchdog_alarm *raster_device_alarm(const raster_device *device)
{
    return jit_alarm(device->compiler.jit);
}

bool raster_precompile(raster_device *device, arena *a, raster_shader_code *code, tw_error *error)
{
    return raster_optimize_code(&device->compiler, a, code, error);
}

raster_program *raster_program_create(raster_device *device,
                                      const raster_shader_code *const shaders[IR_STAGE_COUNT],
                                      tw_error *error)
{
    return raster_link_spirv(&device->compiler, shaders, error);
}

raster_program *raster_program_from_module(raster_device *device, const ir_module *compute, tw_error *error)
{
    return raster_link_module(&device->compiler, compute, error);
}

raster_check *raster_device_check(const raster_device *device)
{
    return device->compiler.check;
}
