/* Compiles or assembles test shaders to SPIR-V, and reads them into the IR. */
#include "tests/spirv/shader.h"

#include <shaderc/shaderc.h>
#include <spirv-tools/libspirv.h>
#include <stdlib.h>

#include "ir/try.h"
#include "passes/pipeline.h"

/* One for the program, since a new one spends far longer on its built-in functions than on a shader. */
static shaderc_compiler_t compiler;

static void release_compiler(void)
{
    shaderc_compiler_release(compiler);
}

int shader_test_start(void **state)
{
    *state = calloc(1, sizeof(arena));
    return !*state;
}

int shader_test_end(void **state)
{
    arena_free(*state);
    free(*state);
    return 0;
}

static ir_spirv_source copy_words(arena *a, const void *words, size_t size)
{
    return (ir_spirv_source){.words = arena_copy(a, words, size), .word_count = size / sizeof(uint32_t)};
}

ir_spirv_source shader_compile(arena *a, ir_stage stage, const char *text, bool optimize)
{
    static const shaderc_shader_kind kinds[] = {
        [IR_STAGE_VERTEX] = shaderc_vertex_shader,
        [IR_STAGE_FRAGMENT] = shaderc_fragment_shader,
        [IR_STAGE_COMPUTE] = shaderc_compute_shader,
    };
    text = arena_printf(a,
                        "#version 460\n"
                        "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n"
                        "#extension GL_EXT_control_flow_attributes : enable\n"
                        "#extension GL_EXT_demote_to_helper_invocation : enable\n"
                        "#extension GL_EXT_fragment_shading_rate : enable\n"
                        "#extension GL_EXT_scalar_block_layout : enable\n"
                        "#extension GL_KHR_shader_subgroup_arithmetic : enable\n"
                        "#line 1\n%s",
                        text);
    if (!compiler) {
        compiler = shaderc_compiler_initialize();
        atexit(release_compiler);
    }
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    if (optimize) {
        shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
        shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                               shaderc_env_version_vulkan_1_3);
    } else {
        shaderc_compile_options_set_generate_debug_info(options);
        if (strstr(text, "subgroupAdd"))
            shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                                   shaderc_env_version_vulkan_1_1);
    }
    shaderc_compilation_result_t result =
        shaderc_compile_into_spv(compiler, text, strlen(text), kinds[stage], "test.glsl", "main", options);
    if (shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success)
        fail_msg("%s", shaderc_result_get_error_message(result));
    ir_spirv_source source =
        copy_words(a, shaderc_result_get_bytes(result), shaderc_result_get_length(result));
    shaderc_result_release(result);
    shaderc_compile_options_release(options);
    return source;
}

ir_spirv_source shader_assemble(arena *a, const char *text, bool is_valid)
{
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_4);
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    if (spvTextToBinary(context, text, strlen(text), &binary, &diagnostic) != SPV_SUCCESS ||
        (is_valid && spvValidateBinary(context, binary->code, binary->wordCount, &diagnostic) != SPV_SUCCESS))
        fail_msg("%s", diagnostic->error);
    ir_spirv_source source = copy_words(a, binary->code, binary->wordCount * sizeof(uint32_t));
    spvBinaryDestroy(binary);
    spvContextDestroy(context);
    return source;
}

typedef struct reading {
    const ir_spirv_source *source;
    bool run_passes;
    ir_module *module;
} reading;

static bool read_job(arena *a, arena *scratch, void *context, tw_error *error)
{
    static const pass_target target = {.has_fma = true, .has_half_conversion = true, .unroll_budget = 256};
    reading *job = context;
    job->module = ir_read_spirv(a, scratch, job->source, error);
    return job->module && (!job->run_passes ||
                           (pass_prepare(job->module, error) && pass_optimize(job->module, &target, error)));
}

ir_module *shader_try_read(arena *a, const ir_spirv_source *source, bool run_passes, tw_error *error)
{
    reading job = {source, run_passes, NULL};
    return ir_try(a, read_job, &job, error) ? job.module : NULL;
}

ir_module *shader_read(arena *a, ir_spirv_source source, bool run_passes)
{
    tw_error error;
    ir_module *module = shader_try_read(a, &source, run_passes, &error);
    if (!module)
        fail_msg("%s", error.text);
    return module;
}

ir_module *shader_form(arena *a, ir_stage stage, const char *text, unsigned form)
{
    return shader_read(a, shader_compile(a, stage, text, form & 1), form & 2);
}

unsigned shader_count(const ir_module *module, ir_op op, unsigned flags)
{
    unsigned count = 0;
    array_foreach (fn, &module->functions) {
        ir_foreach_nested (instr, (*fn)->root)
            count += instr->op == op && (instr->flags & flags) == flags;
    }
    return count;
}
