/* glslang gives the same SPIR-V and the same errors with pruned tables of built-ins as with whole ones. */
#include <shaderc/shaderc.h>

#include "base/process/subprocess.h"
#include "client/glsl/builtins.h"
#include "client/glsl/glsl.h"
#include "tests/client/support.h"

#define FRAGMENT(declarations, value)                                                            \
    shaderc_fragment_shader, "#version 460\n" declarations "\nlayout(location = 0) in vec4 p;\n" \
                             "layout(location = 0) out vec4 c;\nvoid main() { c = vec4(" value "); }"

typedef struct shader {
    const char *error; /* a part of it, or NULL if the shader is right */
    shaderc_shader_kind kind;
    const char *text;
} shader;

static const shader shaders[] = {
    {NULL, FRAGMENT("", "mix(p, sin(p), lessThan(p, gl_FragCoord)) + dFdx(p) + max(1, 2u) + pow(2, 3)")},
    {NULL, FRAGMENT("layout(binding = 0) uniform sampler2DArrayShadow s;",
                    "textureGather(s, p.xyz, p.w) + textureSize(s, 0).x + interpolateAtCentroid(p)")},
    {NULL, FRAGMENT("float step(float x) { return x; }", "step(p.x) + step(.5, p)")},
    {NULL, FRAGMENT("#extension GL_KHR_shader_subgroup_ballot : require",
                    "subgroupBallot(p.x > 0.) + gl_SubgroupEqMask")},
    {NULL, shaderc_vertex_shader,
     "#version 310 es\nlayout(location = 0) in mediump vec4 p;\n"
     "void main() { gl_Position = normalize(p) * float(bitCount(gl_VertexIndex)); gl_PointSize = 1.; }"},
    {NULL, shaderc_compute_shader,
     "#version 450\nlayout(local_size_x = 8) in;\nlayout(binding = 0, r32ui) uniform uimage2D image;\n"
     "shared uint n;\nvoid main() { atomicAdd(n, gl_WorkGroupSize.x); barrier(); memoryBarrierShared();\n"
     "imageAtomicMax(image, ivec2(gl_GlobalInvocationID), n); }"},
    {"no matching overloaded", FRAGMENT("", "sin(p, p)")},
    {"no matching overloaded", FRAGMENT("", "barrier()")},
    {"required extension not requested", FRAGMENT("", "subgroupAdd(p)")},
    {"return type", FRAGMENT("int cos(float x) { return 1; }", "p")},
    {"undeclared identifier", FRAGMENT("", "gl_VertexIndex")},
};

typedef struct job {
    const shader *shader;
    const char *wanted; /* NULL for whole tables */
} job;

static shaderc_compiler_t compiler;

static void compile(void *context, FILE *out)
{
    const job *j = context;
    if (j->wanted)
        builtins_prune(scratch_memory(), j->wanted, "");
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan,
                                           shaderc_env_version_vulkan_1_1);
    shaderc_compilation_result_t result = shaderc_compile_into_spv(
        compiler, j->shader->text, strlen(j->shader->text), j->shader->kind, "a.glsl", "main", options);
    fprintf(out, "%s%c", shaderc_result_get_error_message(result), '\0');
    if (shaderc_result_get_length(result))
        fwrite(shaderc_result_get_bytes(result), 1, shaderc_result_get_length(result), out);
    shaderc_result_release(result);
    shaderc_compile_options_release(options);
}

/* The log, a NUL, and the SPIR-V. */
static text_buffer compile_pruned(const shader *s, const char *wanted)
{
    text_buffer output = {0};
    assert_int_equal(subprocess_run(scratch_memory(), compile, &(job){s, wanted},
                                    (subprocess_budget){100, SUBPROCESS_MEMORY}, &output),
                     SUBPROCESS_DONE);
    return output;
}

static void a_macro_may_spell_a_built_in(void **state)
{
    (void)state;
    static const char *const starts[] = {"", "#version 450\nlayout(binding = 0) uniform sampler2D s;\n"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        write_text("part.glsl", "float f(float x) { return tan\\\nh(x); }");
        write_text("a.frag", format("%s#include \"part.glsl\"\n#define JOIN(a, b) a##b\n"
                                    "layout(location = 0) out vec4 c;\n"
                                    "void main() { c = vec4(JOIN(inverse, sqrt)(f(gl_FragCoord.x))); }",
                                    starts[i]));
        glsl_spirv spirv;
        tw_error error;
        if (!glsl_compile_file(scratch_memory(), "a.frag", &spirv, &error))
            fail_msg("%s", error.text);
    }
}

static void pruning_changes_nothing(void **state)
{
    (void)state;
    if (!builtins_can_prune())
        skip();
    compiler = shaderc_compiler_initialize();
    assert_contains(compile_pruned(shaders, "mix lessThan dFdx max pow").data, "'sin' : no matching");
    text_buffer pruned[COUNT_OF(shaders)];
    for (size_t i = 0; i < COUNT_OF(shaders); i++)
        pruned[i] = compile_pruned(&shaders[i], shaders[i].text);

    /* This process keeps the whole tables from here on. */
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        char *whole;
        size_t size;
        FILE *out = open_memstream(&whole, &size);
        compile(&(job){&shaders[i], NULL}, out);
        fclose(out);
        assert_string_equal(pruned[i].data, whole);
        assert_int_equal(pruned[i].count, size);
        assert_memory_equal(pruned[i].data, whole, size);
        if (shaders[i].error)
            assert_contains(whole, shaders[i].error);
        else
            assert_string_equal(whole, "");
        free(whole);
    }
    shaderc_compiler_release(compiler);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_macro_may_spell_a_built_in),
        cmocka_unit_test(pruning_changes_nothing),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
