#include "raster/program/program.h"

#include <stdlib.h>

#include "ir/clone.h"
#include "ir/try.h"
#include "raster/check/check.h"
#include "raster/device.h"
#include "raster/program/optimize.h"

enum {
    MAX_WORKGROUP_MEMORY = 64 << 20
};

/* One shader on its way into a program, from SPIR-V or from a prepared module. */
typedef struct shader_job {
    const ir_spirv_source *source;
    const ir_module *module;
    const raster_device *device;
    raster_program *program;
    check_context *check; /* NULL to add no guards */
    unsigned width;       /* of its waves, once it is linked */
} shader_job;

static bool keep_module(arena *a, arena *scratch, void *context, tw_error *error)
{
    shader_job *job = context;
    raster_program *program = job->program;
    const struct {
        raster_shader *shader;
        raster_variants *kernels;
        raster_build_function *build;
    } stages[] =
        {
            [IR_STAGE_VERTEX] = {&program->vertex, &program->vertex_kernels, raster_build_vertex_kernel},
            [IR_STAGE_FRAGMENT] = {&program->fragment, &program->fragment_kernels,
                                   raster_build_fragment_kernel},
            [IR_STAGE_COMPUTE] = {&program->compute, &program->compute_kernels, raster_build_compute_kernel},
        },
      *stage = &stages[job->module->info.stage];
    if (!stage->kernels)
        return error_set(error, "the module is a plain kernel, not a shader");
    if (!raster_link_shader(&program->linkage, stage->shader, ir_clone_module(a, scratch, job->module),
                            error))
        return false;
    job->width = raster_choose_width(stage->shader, jit_register_lanes(job->device->jit));
    *stage->kernels = (raster_variants){
        .build = stage->build, .shader = stage->shader, .linkage = &program->linkage, .width = job->width};
    return !job->check ||
           raster_check_adopt(job->device->check, stage->shader, job->check, job->source, error);
}

/* Kernels are compiled at the first draw, where a failure can only lose the device. So a shader that no
 * kernel could hold is refused now. */
static bool check_limits(arena *a, arena *scratch, const shader_job *job, tw_error *error)
{
    const ir_module *module = job->module;
    if (module->info.stage == IR_STAGE_COMPUTE) {
        raster_split_shader split = raster_split_at_barriers(a, scratch, module, job->width);
        if (split.memory_size > MAX_WORKGROUP_MEMORY)
            return error_set(error,
                             "the variables that a workgroup keeps across barriers pass the limit of %d MiB",
                             MAX_WORKGROUP_MEMORY >> 20);
        module = split.module;
    }
    return jit_check_limits(job->device->jit, module, job->width, error);
}

/* The passes leave a great deal behind in their arena, so the program keeps a fresh copy. */
static bool add_shader(arena *a, arena *scratch, void *context, tw_error *error)
{
    shader_job *job = context;
    job->module = job->module
                      ? raster_optimize_module(job->device, ir_clone_module(a, scratch, job->module), error)
                      : raster_optimize_spirv(a, scratch, job->device, job->source, job->check, error);
    return job->module && ir_try(&job->program->arena, keep_module, job, error) &&
           check_limits(a, scratch, job, error);
}

static raster_program *create(const raster_device *device, shader_job *jobs, size_t count,
                              check_context *check, tw_error *error)
{
    raster_program *program = calloc(1, sizeof *program);
    if (!program) {
        error_format(error, "out of memory");
        return NULL;
    }
    program->sampler_functions = device->sampler_functions;
    raster_linkage_init(&program->linkage);
    for (shader_job *job = jobs; job < jobs + count; job++) {
        job->device = device;
        job->program = program;
        job->check = check;
        arena a = {0};
        bool ok = ir_try(&a, add_shader, job, error);
        arena_free(&a);
        if (!ok) {
            raster_program_destroy(program);
            return NULL;
        }
    }
    return program;
}

static raster_program *create_from_spirv(const raster_device *device, const ir_spirv_source *first,
                                         const ir_spirv_source *fragment, check_context *check,
                                         tw_error *error)
{
    return create(device, (shader_job[]){{.source = first}, {.source = fragment}}, fragment ? 2 : 1, check,
                  error);
}

raster_program *raster_program_create(raster_device *device, const ir_spirv_source *first,
                                      const ir_spirv_source *fragment, tw_error *error)
{
    raster_program *program =
        create_from_spirv(device, first, fragment, device->check ? &(check_context){0} : NULL, error);
    if (program || !device->check)
        return program;
    /* Guards can take a shader past a limit. */
    tw_error cause = *error;
    program = create_from_spirv(device, first, fragment, NULL, error);
    if (program)
        raster_check_note_unchecked(device->check, fragment ? fragment : first, &cause);
    return program;
}

raster_program *raster_program_from_module(raster_device *device, const ir_module *compute, tw_error *error)
{
    return create(device, &(shader_job){.module = compute}, 1, NULL, error);
}

void raster_program_destroy(raster_program *program)
{
    if (!program)
        return;
    raster_variants_free(&program->vertex_kernels);
    raster_variants_free(&program->fragment_kernels);
    raster_variants_free(&program->compute_kernels);
    arena_free(&program->arena);
    free(program);
}

const ir_binding *raster_program_bindings(const raster_program *program, uint32_t *count)
{
    *count = (uint32_t)program->linkage.resources.bindings.count;
    return program->linkage.resources.bindings.data;
}
