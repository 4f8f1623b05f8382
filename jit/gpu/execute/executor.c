/* Compiles shaders for the simulator, and builds the root table that each run starts from. */
#include <stdlib.h>

#include "ir/try.h"
#include "jit/gpu/amd/backend.h"
#include "jit/gpu/execute/shader.h"
#include "jit/gpu/gpu.h"

enum {
    FIRST_ADDRESS = 4096 /* so that a null pointer is still caught */
};

typedef struct compilation {
    const ir_spirv_source *source;
    gpu_options options;
    gpu_shader *shader;
} compilation;

static void read_interface(const ir_module *module, gpu_shader *shader)
{
    shader->stage = module->info.stage;
    shader->lanes = module->profile->subgroup_size;
    shader->distances = amd_written_distances(module);
    shader->point_attribute = IR_MAX_LOCATIONS;
    ir_foreach_nested (instr, ir_entry(module)->root) {
        uint32_t location = instr->imm[0] < IR_MAX_LOCATIONS ? 1u << instr->imm[0] : 0;
        shader->inputs |= instr->op == IR_OP_LOAD_INPUT ? location : 0;
        shader->outputs |= instr->op == IR_OP_STORE_OUTPUT ? location : 0;
        shader->writes_point_size |=
            instr->op == IR_OP_STORE_BUILTIN && instr->imm[0] == IR_BUILTIN_POINT_SIZE;
        shader->uses_addresses |=
            (instr->op == IR_OP_LOAD || instr->op == IR_OP_STORE || instr->op == IR_OP_ATOMIC) &&
            ir_source(instr, 0)->op != IR_OP_TABLE;
        if (instr->op == IR_OP_LOAD_BUILTIN && instr->imm[0] == IR_BUILTIN_POINT_COORD)
            shader->point_attribute = amd_point_attribute(module);
    }
}

static bool try_to_compile(arena *a, arena *scratch, void *context, tw_error *error)
{
    const compilation *c = context;
    pass_target passes = gpu_pass_target(&c->options);
    ir_module *module = ir_read_spirv(a, scratch, c->source, error);
    const gpu_code *code = module && pass_prepare(module, error) && pass_optimize(module, &passes, error)
                               ? gpu_compile(&c->options, module, GPU_FORM_OBJECT, error)
                               : NULL;
    if (!code)
        return false;
    gpu_shader *shader = c->shader;
    shader->layout = code->layout;
    read_interface(module, shader);
    rdna_shader_state state = {shader->lanes, gpu_flushes_denormals(&c->options, module->profile)};
    shader->code = shader->stage == IR_STAGE_COMPUTE
                       ? rdna_load(code->data, code->size, GPU_ENTRY_NAME, error)
                       : rdna_load_shader(code->data, code->size, GPU_ENTRY_NAME, state, error);
    return shader->code;
}

static void free_shader(gpu_shader *shader)
{
    if (shader)
        rdna_free(shader->code);
    free(shader);
}

static gpu_shader *compile(const ir_spirv_source *source, bool exact_math, tw_error *error)
{
    compilation c = {source, {gpu_find_target("gfx1100"), exact_math}, calloc(1, sizeof(gpu_shader))};
    arena memory = {0};
    bool ok = c.shader ? ir_try(&memory, try_to_compile, &c, error) : error_set(error, "out of memory");
    arena_free(&memory);
    if (ok)
        return c.shader;
    free_shader(c.shader);
    return NULL;
}

bool gpu_add_region(gpu_launch *launch, rdna_region region)
{
    bool ok = array_push(&launch->memory, &launch->regions, region);
    launch->environment.regions = launch->regions.data;
    launch->environment.region_count = launch->regions.count;
    return ok;
}

static bool build_root(const gpu_layout *layout, const gpu_work *work, gpu_launch *launch)
{
    size_t size = sizeof(gpu_root);
    for (uint32_t i = 0; i < layout->binding_count; i++)
        size += layout->bindings[i].count * sizeof(gpu_descriptor);
    gpu_root *root = arena_alloc(&launch->memory, 1, size);
    if (!root || !gpu_add_region(launch, (rdna_region){root, size, true}))
        return false;
    launch->root = (uintptr_t)root;
    memcpy(root->workgroup_count, work->workgroup_count, sizeof root->workgroup_count);
    if (work->push_size)
        memcpy(root->push_constants, work->push_constants, work->push_size);
    gpu_descriptor *next = root->descriptors;
    for (uint32_t i = 0; i < layout->binding_count; i++) {
        for (uint32_t element = 0; element < layout->bindings[i].count; element++) {
            rdna_region memory = {0};
            work->describe(work->context, layout->bindings[i], element, next++, &memory);
            if (memory.size && !gpu_add_region(launch, memory))
                return false;
        }
    }
    return true;
}

static bool run_workgroup(const gpu_shader *shader, gpu_launch *launch, gpu_work *work, tw_error *error)
{
    rdna_dispatch dispatch = {&launch->root,
                              sizeof launch->root,
                              {1, 1, 1},
                              {shader->layout.group_size, 1, 1},
                              .environment = launch->environment};
    memcpy(dispatch.first_group, work->workgroup, sizeof dispatch.first_group);
    return rdna_run(shader->code, &dispatch, error);
}

static bool run(const gpu_shader *shader, gpu_work *work, tw_error *error)
{
    gpu_launch launch = {.environment = {.texture_unit = work->texture_unit,
                                         .texture_context = work->context,
                                         .executed = &work->executed}};
    const rdna_region all_memory = {(void *)FIRST_ADDRESS, SIZE_MAX - FIRST_ADDRESS, false};
    bool ok = (((!shader->uses_addresses || gpu_add_region(&launch, all_memory)) &&
                build_root(&shader->layout, work, &launch)) ||
               error_set(error, "out of memory")) &&
              (shader->stage == IR_STAGE_VERTEX     ? gpu_run_vertex_wave
               : shader->stage == IR_STAGE_FRAGMENT ? gpu_run_pixel_wave
                                                    : run_workgroup)(shader, &launch, work, error);
    arena_free(&launch.memory);
    return ok;
}

const gpu_executor *tilewave_gpu_executor(void)
{
    static const gpu_executor executor = {compile, free_shader, run};
    return &executor;
}
