/* `compile` for a GPU: its statistics, its limits, and what it says of a shader that a target cannot take. */
#include <jansson.h>

#include "jit/gpu/gpu.h"
#include "jit/gpu/nvidia/ptxas.h"
#include "tests/gpu/support.h"

#define BUFFER "layout(binding = 0) buffer B { uint b[]; };\n"

static const char *write_shader(const char *name, const char *text)
{
    write_text(name, format("#version 450\n%s\n", text));
    return name;
}

static const char *statistics(const char *shader, const char *target)
{
    return succeed(WORDS(TILEWAVE, "compile", shader, "--target", target, "--emit", "stats", "--json"));
}

/* -1 for null. */
static int figure(const char *text, const char *key)
{
    json_t *object = json_loads(text, 0, NULL), *value = json_object_get(object, key);
    assert_non_null(value);
    int number = json_is_null(value) ? -1 : (int)json_integer_value(value);
    json_decref(object);
    return number;
}

static void statistics_describe_a_kernel(void **state)
{
    (void)state;
    const char *amd = statistics(KERNEL("blur.comp"), "gfx1100");
    assert_int_equal(figure(amd, "instructions"),
                     figure(amd, "vector_instructions") + figure(amd, "scalar_instructions") +
                         figure(amd, "memory_instructions") + figure(amd, "branches"));
    assert_in_range(figure(amd, "code_bytes"), 4 * figure(amd, "instructions"),
                    12 * figure(amd, "instructions"));
    assert_in_range(figure(amd, "vector_registers"), 4, 64);
    assert_in_range(figure(amd, "scalar_registers"), 4, 64);
    assert_int_equal(figure(amd, "shared_bytes"), 1600);
    assert_int_equal(figure(amd, "vector_spills"), 0);
    assert_int_equal(figure(amd, "occupancy"), 16);
    assert_in_range(figure(statistics(KERNEL("insertion_sort.comp"), "gfx1030"), "scratch_bytes"), 24 * 4,
                    32 * 4);

    const char *nvidia = statistics(KERNEL("blur.comp"), "sm_86");
    assert_int_equal(figure(nvidia, "shared_bytes"), 1600);
    assert_int_equal(figure(nvidia, "scalar_registers"), -1);
    assert_int_equal(figure(nvidia, "occupancy"), has_ptxas() ? 32 : -1); /* 16 workgroups of 2 warps */
}

/* Each value is live across the loop, and there are more of them than registers. */
static void statistics_count_spills(void **state)
{
    (void)state;
    const char *loads = "", *steps = "";
    for (unsigned i = 0; i < 70; i++) {
        loads = format("%s vec4 v%u = texelFetch(t, ivec2(x, %u), 0);", loads, i, i);
        steps = format("%s v%u *= v%u;", steps, i, (i + 1) % 70);
    }
    const char *shader = write_shader(
        "spills.frag", format("layout(binding = 0) uniform sampler2D t; layout(location = 0) flat in int x;\n"
                              "layout(location = 0) out vec4 c;\n"
                              "void main() { %s for (int i = 0; i < x; i++) { %s } c = v0; }",
                              loads, steps));
    const char *figures = statistics(shader, "gfx1030");
    assert_int_equal(figure(figures, "vector_registers"), 256);
    assert_in_range(figure(figures, "vector_spills"), 24, 1000);
    assert_in_range(figure(figures, "occupancy"), 1, 2);
}

static void without_ptxas_there_are_no_registers_and_no_object(void **state)
{
    (void)state;
    const char *kernel = KERNEL("collatz.comp");
    assert_contains(succeed(WORDS("PATH=/nowhere", "CUDA_PATH=/nowhere", TILEWAVE, "compile", kernel,
                                  "--target", "sm_90", "--emit", "stats")),
                    "known only to a ptxas");
    expect_refusal(WORDS("PATH=/nowhere", "CUDA_PATH=/nowhere", TILEWAVE, "compile", kernel, "--target",
                         "sm_90", "--emit", "obj", "-o", "cubin"),
                   "takes ptxas");
}

static void unrolling_limits_come_from_the_target(void **state)
{
    (void)state;
    const char *shader =
        write_shader("long.comp", BUFFER "void main() { uint x = b[0];\n"
                                         "for (int i = 0; i < 150; i++) x = (x ^ x >> 3) * x + 1u;\n"
                                         "b[0] = x; }");
    assert_non_null(strstr(succeed(WORDS(TILEWAVE, "compile", shader)), "loop"));
    assert_null(strstr(succeed(WORDS(TILEWAVE, "compile", shader, "--target", "gfx1100")), "loop"));
}

static void a_refusal_names_the_operation_and_its_line(void **state)
{
    (void)state;
    static const struct {
        const char *target, *name, *text, *message;
    } cases[] = {
        {"sm_90", "a.comp",
         BUFFER "layout(binding = 1, r32ui) uniform uimage2D t;\nvoid main() { b[0] = imageAtomicAdd(t, "
                "ivec2(0), 1u); }",
         "a.comp:4: sm_90 cannot take this 'atomic_image'"},
        {"sm_90", "a.frag", "layout(location = 0) out vec4 c;\nvoid main() { c = gl_FragCoord * 2.0; }",
         "a.frag:3: sm_90 cannot take this 'load_builtin': it runs only compute shaders"},
        {"sm_80", "a.comp", BUFFER "shared uint s[13000];\nvoid main() { b[0] = s[b[1]]; }",
         "a.comp:4: sm_80 cannot take this 'load_shared': the shader has 52000 bytes"},
        {"gfx1030", "a.comp", BUFFER "void main() {\nuint a[20000]; a[b[0]] = 1u; b[1] = a[b[2]]; }",
         "the local arrays take more than the limit of 64 KiB"},
        {"gfx1100", "a.frag",
         "layout(binding = 0) uniform samplerCube t; layout(location = 0) in vec3 v; layout(location = 0) "
         "out vec4 c;\n"
         "void main() { c = textureGrad(t, v, v, v); }",
         "a.frag:3: gfx1100 cannot take this 'sample_grad'"},
        {"gfx1030", "a.vert",
         "#extension GL_KHR_shader_subgroup_shuffle : require\nvoid main() { gl_PointSize = "
         "subgroupShuffleXor(gl_VertexIndex, 1); }",
         "a.vert:3: gfx1030 cannot take this 'shuffle'"},
        {"gfx1100", "a.frag", "void main() { gl_FragDepth = gl_SampleID; }", "it shades whole pixels"},
        {"gfx1030", "a.frag",
         "layout(location = 0) in float x; void main() { gl_FragDepth = interpolateAtSample(x, 1); }",
         "gfx1030 cannot take this 'interpolate'"},
        {"gfx1100", "a.vert",
         "out float gl_ClipDistance[8], gl_CullDistance[1]; void main() {\n"
         "for (int i = 0; i < 8; i++) gl_ClipDistance[i] = gl_CullDistance[0] = gl_VertexIndex; }",
         "a.vert:3: gfx1100 cannot take this 'store_output': it has 8 clip and cull distances in all"},
        /* The shuffle's own shared memory passes the limit, which only LLVM sees. */
        {"gfx1030", "a.comp",
         "#extension GL_KHR_shader_subgroup_shuffle : require\n" BUFFER "shared uint s[16384];\n"
         "void main() { b[0] = subgroupShuffle(s[b[1]], b[gl_SubgroupInvocationID]); }",
         "local memory (65792) exceeds limit"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_refusal(WORDS(TILEWAVE, "compile", write_shader(cases[i].name, cases[i].text), "--target",
                             cases[i].target, "--emit", "asm"),
                       cases[i].message);
}

static void the_oldest_and_newest_chips_take_subgroup_operations(void **state)
{
    (void)state;
    const char *const chips[][2] = {{"sm_60", ".target sm_60"}, {"sm_121", ".target sm_90"}};
    for (size_t i = 0; i < COUNT_OF(chips); i++)
        assert_contains(succeed(WORDS(TILEWAVE, "compile", KERNEL("compaction.comp"), "--target", chips[i][0],
                                      "--emit", "asm")),
                        chips[i][1]);
}

static void ptxas_accepts_every_kind_of_image_operation(void **state)
{
    (void)state;
    if (!has_ptxas())
        skip();
    assert_in_range(figure(statistics(SHADER("images.comp"), "sm_90"), "vector_registers"), 16, 255);
}

/* The expected figures are from the formulas of cuda_occupancy.h. */
static void occupancy_follows_each_chips_rules(void **state)
{
    (void)state;
    static const struct {
        const char *chip;
        int threads, registers, shared_bytes, waves;
    } cases[] = {
        {"sm_75", 32, 16, 16384, 4}, {"sm_86", 32, 16, 16384, 5}, {"sm_75", 32, 16, 4097, 15},
        {"sm_60", 32, 80, 0, 24},    {"sm_60", 32, 72, 0, 28},    {"sm_60", 32, 88, 0, 22},
        {"sm_70", 32, 88, 0, 20},    {"sm_90", 1024, 72, 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        gpu_statistics s = {
            .wave_size = 32, .vector_registers = cases[i].registers, .shared_bytes = cases[i].shared_bytes};
        assert_int_equal(nvidia_occupancy(gpu_find_target(cases[i].chip), cases[i].threads, &s),
                         cases[i].waves);
    }
}

static void options_that_do_not_fit_are_refused(void **state)
{
    (void)state;
    const char *kernel = KERNEL("collatz.comp");
    expect_refusal(WORDS(TILEWAVE, "compile", kernel, "--target", "sm_91"),
                   "expected cpu, gfx1030, gfx1100, or sm_");
    expect_refusal(WORDS(TILEWAVE, "compile", kernel, "--emit", "obj"), "a GPU as the --target");
    expect_refusal(WORDS(TILEWAVE, "compile", kernel, "--target", "sm_90", "--wave", "64", "--emit", "asm"),
                   "sm_90 has no waves of 64 lanes");
    expect_refusal(WORDS(TILEWAVE, "run", kernel, KERNEL_FILES, "--target", "gfx1030"),
                   "the simulator is of gfx1100");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_describe_a_kernel),
        cmocka_unit_test(statistics_count_spills),
        cmocka_unit_test(without_ptxas_there_are_no_registers_and_no_object),
        cmocka_unit_test(unrolling_limits_come_from_the_target),
        cmocka_unit_test(a_refusal_names_the_operation_and_its_line),
        cmocka_unit_test(the_oldest_and_newest_chips_take_subgroup_operations),
        cmocka_unit_test(ptxas_accepts_every_kind_of_image_operation),
        cmocka_unit_test(occupancy_follows_each_chips_rules),
        cmocka_unit_test(options_that_do_not_fit_are_refused),
    };
    return cmocka_run_group_tests(tests, enter_with_buffers, scratch_leave);
}
