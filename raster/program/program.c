/* Creating a program: each shader is optimized, linked and checked against the limits. No machine code is
 * made yet, since a kernel also depends on the state of a draw. */
#include "raster/program/program.h"

#include <stdlib.h>

#include "ir/clone.h"
#include "ir/try.h"
#include "raster/kernel/pixel/kernels.h"
#include "raster/kernel/stage/stages.h"
#include "raster/program/optimize.h"

enum {
    MAX_WORKGROUP_MEMORY = 64 << 20
};

/* One shader on its way into a program, from SPIR-V or from a prepared module. */
typedef struct new_shader {
    const ir_spirv_source *source;
    const ir_module *module;
    const raster_compiler *compiler;
    raster_program *program;
    check_context *check; /* NULL to add none of the sanitizer's checks */
    unsigned width;       /* of its waves, once it is linked */
} new_shader;

/* Only the fragment kernel is built for any width. Wider waves would change the order of its writes. */
static bool may_widen(const raster_shader *shader)
{
    return shader->module->info.stage == IR_STAGE_FRAGMENT && !shader->observes_wave &&
           !shader->writes_buffers;
}

static bool keep_module(arena *a, arena *scratch, void *context, tw_error *error)
{
    new_shader *shader = context;
    raster_program *program = shader->program;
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
      *stage = &stages[shader->module->info.stage];
    if (!stage->kernels)
        return error_set(error, "the module is a plain kernel, not a shader");
    if (!raster_link_shader(&program->linkage, stage->shader, ir_clone_module(a, scratch, shader->module),
                            error))
        return false;
    shader->width = raster_choose_width(stage->shader, jit_register_lanes(shader->compiler->jit));
    *stage->kernels = (raster_variants){.build = stage->build,
                                        .shader = stage->shader,
                                        .linkage = &program->linkage,
                                        .width = shader->width,
                                        .may_widen = may_widen(stage->shader)};
    return !shader->check ||
           raster_check_adopt(shader->compiler->check, stage->shader, shader->check, shader->source, error);
}

/* Kernels are built at the first draw, where a failure can only lose the device. So a shader that no
 * kernel could hold is refused now. */
static bool check_limits(arena *a, arena *scratch, const new_shader *shader, tw_error *error)
{
    const ir_module *module = shader->module;
    if (module->info.stage == IR_STAGE_COMPUTE) {
        raster_split_shader split = raster_split_at_barriers(a, scratch, module, shader->width);
        if (split.memory_size > MAX_WORKGROUP_MEMORY)
            return error_set(error,
                             "the variables that a workgroup keeps across barriers pass the limit of %d MiB",
                             MAX_WORKGROUP_MEMORY >> 20);
        module = split.module;
    }
    return jit_check_limits(shader->compiler->jit, module, shader->width, error);
}

/* The passes leave much garbage in their arena, so the program keeps a fresh copy of the module. */
static bool add_shader(arena *a, arena *scratch, void *context, tw_error *error)
{
    new_shader *shader = context;
    shader->module =
        shader->module
            ? raster_optimize_module(shader->compiler, ir_clone_module(a, scratch, shader->module), error)
            : raster_optimize_spirv(a, scratch, shader->compiler, shader->source, shader->check, error);
    return shader->module && ir_try(&shader->program->arena, keep_module, shader, error) &&
           check_limits(a, scratch, shader, error);
}

static raster_program *create(const raster_compiler *compiler, new_shader *shaders, size_t count,
                              check_context *check, tw_error *error)
{
    raster_program *program = calloc(1, sizeof *program);
    if (!program) {
        error_format(error, "out of memory");
        return NULL;
    }
    program->sampler_functions = compiler->sampler_functions;
    raster_linkage_init(&program->linkage);
    for (new_shader *shader = shaders; shader < shaders + count; shader++) {
        shader->compiler = compiler;
        shader->program = program;
        shader->check = check;
        arena a = {0};
        bool ok = ir_try(&a, add_shader, shader, error);
        arena_free(&a);
        if (!ok) {
            raster_program_destroy(program);
            return NULL;
        }
    }
    return program;
}

static raster_program *create_from_spirv(const raster_compiler *compiler, const ir_spirv_source *first,
                                         const ir_spirv_source *fragment, check_context *check,
                                         tw_error *error)
{
    return create(compiler, (new_shader[]){{.source = first}, {.source = fragment}}, fragment ? 2 : 1, check,
                  error);
}

raster_program *raster_link_spirv(const raster_compiler *compiler, const ir_spirv_source *first,
                                  const ir_spirv_source *fragment, tw_error *error)
{
    raster_program *program =
        create_from_spirv(compiler, first, fragment, compiler->check ? &(check_context){0} : NULL, error);
    if (program || !compiler->check)
        return program;
    /* The checks can take a shader past a size limit. It then runs without them, and the report says so. */
    tw_error cause = *error;
    program = create_from_spirv(compiler, first, fragment, NULL, error);
    if (program)
        raster_check_note_unchecked(compiler->check, fragment ? fragment : first, &cause);
    return program;
}

raster_program *raster_link_module(const raster_compiler *compiler, const ir_module *compute, tw_error *error)
{
    return create(compiler, &(new_shader){.module = compute}, 1, NULL, error);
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
