/* Creating a program: each shader is optimized, linked and checked against the limits. No machine code is
 * made yet, since a kernel also depends on the state of a draw. */
#include "raster/program/program.h"

#include <stdlib.h>

#include "ir/clone.h"
#include "ir/try.h"
#include "raster/kernel/pixel/kernels.h"
#include "raster/kernel/stage/coroutines.h"
#include "raster/kernel/stage/stages.h"
#include "raster/program/optimize.h"

enum {
    MAX_WORKGROUP_MEMORY = 64 << 20
};

raster_build_function *const raster_kernel_builders[IR_STAGE_COUNT] = {
    [IR_STAGE_VERTEX] = raster_build_vertex_kernel,
    [IR_STAGE_TESS_CONTROL] = raster_build_tess_control_kernel,
    [IR_STAGE_TESS_EVALUATION] = raster_build_tess_evaluation_kernel,
    [IR_STAGE_GEOMETRY] = raster_build_geometry_kernel,
    [IR_STAGE_FRAGMENT] = raster_build_fragment_kernel,
    [IR_STAGE_COMPUTE] = raster_build_compute_kernel,
};

/* One shader on its way into a program. It has its SPIR-V, or a module, or both. */
typedef struct new_shader {
    const ir_spirv_source *source;
    const ir_module *module;
    bool is_linking_only; /* the module has been optimized and checked against the limits */
    const raster_compiler *compiler;
    raster_program *program;
    check_context *check; /* NULL to add none of the sanitizer's checks */
    uint32_t wanted;      /* the kinds of observation to add */
    bool is_traced;       /* it is to get a traced copy */
    ir_observations observations;
    unsigned width; /* of its waves, once it is linked */
} new_shader;

/* Only the fragment kernel is built for any width. Wider waves would change the order of its writes. */
static bool may_widen(const raster_shader *shader)
{
    return shader->module->info.stage == IR_STAGE_FRAGMENT && !shader->observes_wave &&
           !shader->writes_buffers;
}

static bool is_traced_copy(const new_shader *shader)
{
    return shader->wanted >> OBSERVE_ASSIGN & 1;
}

static bool keep_module(arena *a, arena *scratch, void *context, tw_error *error)
{
    new_shader *shader = context;
    raster_program *program = shader->program;
    ir_stage stage = shader->module->info.stage;
    raster_shader *linked = is_traced_copy(shader) ? &program->traced_shader : &program->shaders[stage];
    if (stage == IR_STAGE_KERNEL)
        return error_set(error, "the module is a plain kernel, not a shader");
    raster_observer_release(linked);
    raster_simulator_release(linked);
    if (!raster_link_shader(&program->linkage, linked, ir_clone_module(a, scratch, shader->module), error))
        return false;
    if (shader->observations.sites.count &&
        !raster_observer_adopt(program->observer, linked, &shader->observations, shader->source, error))
        return false;
    raster_simulator *simulator = shader->compiler->simulator;
    if (simulator && shader->source && !raster_simulator_adopt(simulator, linked, shader->source, error))
        return false;
    /* Waves of a fixed size, without padding, make prints and counts the same on every CPU. */
    linked->observes_wave |= shader->wanted & ~OBSERVE_STEPS && linked->observed;
    shader->width = raster_choose_width(linked, jit_register_lanes(shader->compiler->jit));
    *(is_traced_copy(shader) ? &program->traced_kernels : &program->kernels[stage]) =
        (raster_variants){.build = raster_kernel_builders[stage],
                          .shader = linked,
                          .linkage = &program->linkage,
                          .width = shader->width,
                          .may_widen = may_widen(linked)};
    return !shader->check ||
           raster_check_adopt(shader->compiler->check, linked, shader->check, shader->source, error);
}

/* Kernels are built at the first draw, where a failure can only lose the device. So a shader that no
 * kernel could hold is refused now. */
static bool check_limits(arena *a, arena *scratch, const new_shader *shader, tw_error *error)
{
    const ir_module *module = shader->module;
    bool is_compute = module->info.stage == IR_STAGE_COMPUTE;
    if (is_compute || module->info.stage == IR_STAGE_TESS_CONTROL) {
        raster_split_shader split = raster_split_at_barriers(a, scratch, module, shader->width);
        uint64_t size = is_compute ? raster_workgroup_memory(&module->info, split.lane_state, shader->width)
                                   : split.lane_state * IR_MAX_PATCH_VERTICES * IR_MAX_WIDTH;
        if (size > MAX_WORKGROUP_MEMORY)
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
    if (shader->is_linking_only)
        return ir_try(&shader->program->arena, keep_module, shader, error);
    ir_spirv_source source = shader->source ? *shader->source : (ir_spirv_source){0};
    shader->observations = (ir_observations){.wanted = shader->wanted};
    if (shader->wanted || shader->check)
        raster_observer_save_shader(shader->compiler->observer, a, &source);
    shader->module =
        shader->module
            ? raster_optimize_module(shader->compiler, ir_clone_module(a, scratch, shader->module), error)
            : raster_optimize_spirv(a, scratch, shader->compiler, &source, shader->check,
                                    &shader->observations, error);
    return shader->module && ir_try(&shader->program->arena, keep_module, shader, error) &&
           check_limits(a, scratch, shader, error);
}

static bool try_shader(new_shader shader, tw_error *error)
{
    arena a = {0};
    bool ok = ir_try(&a, add_shader, &shader, error);
    arena_free(&a);
    return ok;
}

/* Observations can take a shader past a size limit. It then goes without them, and the user is told. */
static bool add_observed(const new_shader *shader, tw_error *error)
{
    if (try_shader(*shader, error))
        return true;
    new_shader plain = *shader;
    tw_error cause = *error;
    plain.wanted = 0;
    if (!shader->wanted || !try_shader(plain, error))
        return false;
    error_prepend(&cause, "a shader is not observed, and prints nothing, because with the instrumentation: ");
    raster_observer_note(shader->compiler->observer, cause.text);
    return true;
}

/* If the traced copy is too large even without the search for NaNs, a trace has the shader's events but no
 * steps. */
static void add_traced(const new_shader *shader)
{
    raster_program *program = shader->program;
    new_shader traced = {shader->source, .compiler = shader->compiler, .program = program,
                         .wanted = shader->wanted | OBSERVE_STEPS};
    tw_error cause;
    if (try_shader(traced, &cause))
        return;
    traced.wanted &= ~(1u << OBSERVE_NAN);
    if (try_shader(traced, &cause))
        return;
    program->traced_kernels = program->kernels[shader->source->stage];
    error_prepend(&cause, "a shader's steps are not traced, because with the instrumentation: ");
    raster_observer_note(program->observer, cause.text);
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
    program->observer = compiler->observer;
    program->is_checked = check;
    raster_linkage_init(&program->linkage);
    for (new_shader *shader = shaders; shader < shaders + count; shader++) {
        shader->compiler = compiler;
        shader->program = program;
        shader->check = check;
        if (!add_observed(shader, error)) {
            raster_program_destroy(program);
            return NULL;
        }
        if (shader->is_traced)
            add_traced(shader);
    }
    if (raster_observer_request(compiler->observer)->traces_pixel)
        raster_link_primitive_ids(&program->linkage, &program->shaders[IR_STAGE_FRAGMENT]);
    raster_link_stages(&program->linkage, program->shaders);
    program->projection_kernels = (raster_variants){.build = raster_build_projection_kernel,
                                                    .linkage = &program->linkage,
                                                    .width = jit_register_lanes(compiler->jit)};
    return program;
}

typedef struct module_copy {
    const ir_module *from, *to;
} module_copy;

static bool copy_module(arena *a, arena *scratch, void *context, tw_error *error)
{
    (void)error;
    module_copy *copy = context;
    copy->to = ir_clone_module(a, scratch, copy->from);
    return true;
}

/* A program of the one shader finds all that is wrong with it. */
bool raster_optimize_code(const raster_compiler *compiler, arena *a, raster_shader_code *code,
                          tw_error *error)
{
    raster_program *program = create(compiler, &(new_shader){.source = &code->source}, 1, NULL, error);
    module_copy copy = {.from = program ? program->shaders[code->source.stage].module : NULL};
    bool ok = program && ir_try(a, copy_module, &copy, error);
    code->optimized = copy.to;
    raster_program_destroy(program);
    return ok;
}

/* The sanitizer's checks depend on the other stages, so it starts from the SPIR-V. */
static raster_program *create_from_spirv(const raster_compiler *compiler,
                                         const raster_shader_code *const *shaders, check_context *check,
                                         tw_error *error)
{
    const observe_request *request = raster_observer_request(compiler->observer);
    new_shader list[IR_STAGE_COUNT];
    size_t count = 0;
    for (size_t stage = 0; stage < IR_STAGE_COUNT; stage++) {
        if (!shaders[stage])
            continue;
        const ir_spirv_source *source = &shaders[stage]->source;
        uint32_t wanted = raster_observer_wanted(compiler->observer, source);
        const ir_module *optimized = check || wanted ? NULL : shaders[stage]->optimized;
        bool is_traced = stage == IR_STAGE_FRAGMENT ? request->traces_pixel
                                                    : stage == IR_STAGE_COMPUTE && request->traces_invocation;
        list[count++] = (new_shader){source, optimized, .is_linking_only = optimized, .wanted = wanted,
                                     .is_traced = is_traced};
    }
    return create(compiler, list, count, check, error);
}

raster_program *raster_link_spirv(const raster_compiler *compiler,
                                  const raster_shader_code *const shaders[IR_STAGE_COUNT], tw_error *error)
{
    if (!shaders[IR_STAGE_COMPUTE] && (!shaders[IR_STAGE_VERTEX] || !shaders[IR_STAGE_TESS_CONTROL] !=
                                                                        !shaders[IR_STAGE_TESS_EVALUATION])) {
        error_format(error, "a draw needs a vertex shader, and both tessellation shaders or neither");
        return NULL;
    }
    raster_program *program =
        create_from_spirv(compiler, shaders, compiler->check ? &(check_context){0} : NULL, error);
    if (program || !compiler->check)
        return program;
    /* The checks can take a shader past a size limit. It then runs without them, and the report says so. */
    tw_error cause = *error;
    program = create_from_spirv(compiler, shaders, NULL, error);
    const raster_shader_code *named = shaders[IR_STAGE_COMPUTE] ?: shaders[IR_STAGE_FRAGMENT] ?: shaders[IR_STAGE_VERTEX];
    if (program)
        raster_check_note_unchecked(compiler->check, &named->source, &cause);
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
    for (size_t stage = 0; stage < IR_STAGE_COUNT; stage++) {
        raster_variants_free(&program->kernels[stage]);
        raster_observer_release(&program->shaders[stage]);
        raster_simulator_release(&program->shaders[stage]);
    }
    raster_variants_free(&program->traced_kernels);
    raster_observer_release(&program->traced_shader);
    raster_variants_free(&program->projection_kernels);
    arena_free(&program->arena);
    free(program);
}

const ir_binding *raster_program_bindings(const raster_program *program, uint32_t *count)
{
    *count = (uint32_t)program->linkage.resources.bindings.count;
    return program->linkage.resources.bindings.data;
}
