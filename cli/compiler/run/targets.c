/* Runs a compute shader on each kind of target: the reference interpreter, the CPU back end, and a GPU
 * back end. We first check that the shader needs nothing that `run` has not been given. */
#include <stdlib.h>

#include "base/os/file.h"
#include "cli/compiler/run/device.h"
#include "cli/compiler/run/run.h"
#include "cli/compiler/shader.h"
#include "jit/gpu/gpu.h"
#include "raster/kernel/shader.h"
#include "raster/raster.h"

static bool check_bound(const run_job *job, const ir_instr *instr, tw_error *error)
{
    if (instr->op == IR_OP_LOAD_PUSH && !job->files->push)
        return error_set(error, "the shader uses push constants; give their bytes with --push FILE");
    bool has_address = instr->op == IR_OP_LOAD || instr->op == IR_OP_STORE || instr->op == IR_OP_ATOMIC;
    if (has_address && !(instr->flags & IR_SAFE) && ir_source(instr, 0)->op != IR_OP_TABLE)
        return error_set(error, "the shader follows a buffer address, and 'run' gives its buffers none");
    if (instr->op != IR_OP_RESOURCE)
        return true;
    bool is_image = false;
    ir_foreach_use (use, instr) {
        is_image |= ir_has_trait(use->user, IR_IMAGE);
        if (!check_bound(job, use->user, error))
            return false;
    }
    uint32_t set = instr->imm[0], binding = instr->imm[1];
    if (set != 0)
        return error_set(error, "the shader uses set %u, and 'run' binds only set 0", set);
    if (instr->imm[2] > 1)
        return error_set(error, "binding %u is an array, and 'run' binds one buffer to each", binding);
    if (is_image)
        return run_is_image(job->files, binding) ||
               error_set(error,
                         "binding %u is an image; give it --image %u=PICTURE, or --out %u=PICTURE to start "
                         "it blank",
                         binding, binding, binding);
    return ir_find_buffer(&job->dispatch, binding) ||
           error_set(error, "binding %u has no file; give it one with --buffer %u=FILE", binding, binding);
}

ir_module *run_read_shader(arena *a, arena *scratch, const run_job *job, tw_error *error)
{
    ir_module *module = compiler_read_shader(a, scratch, &job->shader, job->profile, error);
    if (module && module->info.stage != IR_STAGE_COMPUTE) {
        error_format(error, "this is not a compute shader");
        return NULL;
    }
    if (!module || !pass_prepare(module, error) || !raster_check_compute_shader(module, error))
        return NULL;
    ir_foreach_nested (instr, ir_entry(module)->root) {
        if (!check_bound(job, instr, error)) {
            error_prepend(error, "%s", ir_source_location_prefix(module, instr->source_location));
            return NULL;
        }
    }
    return module;
}

bool run_on_interpreter(arena *a, arena *scratch, void *job, tw_error *error)
{
    const ir_module *module = run_read_shader(a, scratch, job, error);
    watchdog_alarm alarm = {0};
    tw_config config = config_read();
    watchdog *w = module ? watchdog_create(&config, &alarm, error) : NULL;
    if (!w)
        return false;
    ir_dispatch watched = ((const run_job *)job)->dispatch;
    watched.alarm = &alarm;
    watchdog_begin(w);
    bool ok = ir_interpret_dispatch(module, &watched, error);
    ok = watchdog_end(w, error) && ok;
    watchdog_destroy(w);
    return ok;
}

static bool dispatch_in_time(raster_device *device, const raster_dispatch *work, tw_error *error)
{
    tw_config config = config_read();
    watchdog *w = watchdog_create(&config, raster_device_alarm(device), error);
    if (!w)
        return false;
    watchdog_begin(w);
    bool ok = raster_run_dispatch(device, work, error);
    ok = watchdog_end(w, error) && ok;
    watchdog_destroy(w);
    return ok;
}

/* `a` has no `on_failure`, since a jump would leak the device. */
static bool dispatch(arena *a, raster_device *device, raster_program *program, const run_job *job,
                     const ir_module *module, tw_error *error)
{
    uint32_t count;
    const ir_binding *bindings = raster_program_bindings(program, &count);
    raster_descriptor *descriptors = arena_array(a, raster_descriptor, count);
    raster_descriptor_array *arrays = arena_array(a, raster_descriptor_array, count);
    run_image *images = arena_array(a, run_image, count);
    _Alignas(16) uint8_t push_constants[RASTER_MAX_PUSH_BYTES];
    memcpy(push_constants, job->dispatch.push_constants, sizeof push_constants);
    bool ok =
        (descriptors && arrays && images) || error_set(error, "out of memory for the shader's bindings");
    for (uint32_t i = 0; ok && i < count; i++) {
        const ir_buffer *buffer = ir_find_buffer(&job->dispatch, bindings[i].binding);
        if (buffer) /* the sanitizer may keep a read whose result is never used */
            descriptors[i] = (raster_descriptor){.address = buffer->data, .size = (uint32_t)buffer->size};
        else if (run_is_image(job->files, bindings[i].binding) &&
                 (ok = run_create_image(a, device, job, module, bindings[i].binding, &images[i], error)))
            descriptors[i] = run_describe_image(&images[i]);
        arrays[i] = (raster_descriptor_array){&descriptors[i], 1};
    }
    raster_dispatch work = {.program = program, .descriptors = arrays, .push_constants = push_constants};
    memcpy(work.counts, job->dispatch.counts, sizeof work.counts);
    ok = ok && (job->device ? run_on_device(a, job, program, images, error)
                            : dispatch_in_time(device, &work, error));
    const run_file_list *outputs = &job->files->outputs;
    for (const run_file *out = outputs->items; ok && out < outputs->items + outputs->count; out++) {
        uint32_t i = 0;
        while (i < count && bindings[i].binding != out->binding)
            i++;
        if (run_is_image(job->files, out->binding))
            ok = i < count ? run_write_image(a, device, &images[i], out->path, error)
                           : error_set(error, "%s: the shader uses no image at binding %u", out->path,
                                       out->binding);
    }
    return ok;
}

/* The sanitizer and the observations start from SPIR-V. */
static raster_program *create_program(arena *a, raster_device *device, const run_job *job,
                                      const ir_module *module, tw_error *error)
{
    if (file_has_extension(job->shader.path, ".tir"))
        return raster_program_from_module(device, module, error);
    ir_spirv_source source = {.stage = IR_STAGE_COMPUTE};
    return compiler_read_spirv(a, &job->shader, &source, NULL, error)
               ? raster_program_create(device,
                                       (const raster_shader_code *[IR_STAGE_COUNT]){
                                           [IR_STAGE_COMPUTE] = &(raster_shader_code){.source = source}},
                                       error)
               : NULL;
}

bool run_on_cpu(arena *a, arena *scratch, void *job, tw_error *error)
{
    const ir_module *module = run_read_shader(a, scratch, job, error);
    tw_config config = config_read();
    raster_device *device = module ? raster_device_create(&config, error) : NULL;
    raster_program *program = device ? create_program(a, device, job, module, error) : NULL;
    arena memory = {0};
    bool ok = program && dispatch(&memory, device, program, job, module, error);
    arena_free(&memory);
    raster_program_destroy(program);
    raster_device_destroy(device);
    return ok;
}

bool run_on_gpu(arena *a, arena *scratch, void *job, tw_error *error)
{
    const run_job *j = job;
    gpu_options options = {gpu_find_target(j->target), j->exact_math};
    pass_target passes = gpu_pass_target(&options);
    ir_module *module = run_read_shader(a, scratch, j, error);
    return module && pass_optimize(module, &passes, error) && gpu_run(&options, module, &j->dispatch, error);
}
