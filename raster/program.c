#include "raster/program.h"

#include <stdlib.h>

#include "ir/clone.h"
#include "ir/guard.h"
#include "raster/device.h"

typedef struct shader_job {
    const jit *jit;
    const ir_spirv_source *source;
    raster_program *program;
    const ir_module *module;
} shader_job;

static bool keep_module(arena *a, arena *scratch, void *context, tw_error *error)
{
    shader_job *job = context;
    raster_program *program = job->program;
    raster_shader *shader =
        job->module->info.stage == IR_STAGE_VERTEX ? &program->vertex : &program->fragment;
    return raster_link_shader(&program->linkage, shader, ir_clone_module(a, scratch, job->module), error);
}

/* The passes leave a great deal behind in their arena, so the program keeps a fresh copy. */
static bool read_shader(arena *a, arena *scratch, void *context, tw_error *error)
{
    shader_job *job = context;
    ir_module *module = ir_read_spirv(a, scratch, job->source, error);
    job->module = module;
    return module && pass_prepare(module, error) && pass_optimize(module, jit_pass_target(job->jit), error) &&
           ir_guard(&job->program->arena, keep_module, job, error);
}

static bool add_shader(const raster_device *device, raster_program *program, const ir_spirv_source *source,
                       tw_error *error)
{
    ir_spirv_source under_profile = *source;
    under_profile.profile = &device->profile;
    arena a = {0};
    bool ok = ir_guard(&a, read_shader, &(shader_job){device->jit, &under_profile, program, NULL}, error);
    arena_free(&a);
    return ok;
}

static raster_variants variants_of(const raster_device *device, const raster_program *program,
                                   const raster_shader *shader, raster_kernel_builder *build)
{
    unsigned width = shader->module ? raster_choose_width(shader, jit_register_lanes(device->jit)) : 0;
    return (raster_variants){.build = build, .shader = shader, .linkage = &program->linkage, .width = width};
}

raster_program *raster_program_create(raster_device *device, const ir_spirv_source *vertex,
                                      const ir_spirv_source *fragment, tw_error *error)
{
    raster_program *program = calloc(1, sizeof *program);
    if (!program) {
        error_format(error, "out of memory");
        return NULL;
    }
    raster_linkage_init(&program->linkage);
    if (!add_shader(device, program, vertex, error) ||
        (fragment && !add_shader(device, program, fragment, error))) {
        raster_program_destroy(program);
        return NULL;
    }
    program->vertex_kernels = variants_of(device, program, &program->vertex, raster_build_vertex_kernel);
    program->fragment_kernels =
        variants_of(device, program, &program->fragment, raster_build_fragment_kernel);
    return program;
}

void raster_program_destroy(raster_program *program)
{
    if (!program)
        return;
    raster_variants_free(&program->vertex_kernels);
    raster_variants_free(&program->fragment_kernels);
    arena_free(&program->arena);
    free(program);
}

const raster_binding *raster_program_bindings(const raster_program *program, uint32_t *count)
{
    *count = program->linkage.binding_count;
    return program->linkage.bindings;
}
