/* The client on devices that differ from Tilewave as real GPUs do. mock/gpu.c plays them, under the
 * validation layer. */
#include "tests/cli/run.h"

#define VALIDATED "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation"
#define CORNERS "gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);"
#define WITH(extension, body) \
    "#extension " extension " : require\nvoid mainImage(out vec4 c, vec2 p) { " body " }"

static int set_up(void **state)
{
    if (scratch_enter(state))
        return -1;
    /* The loader hides such a driver from a program that does not ask for it. */
    write_text("mock.json", "{\"file_format_version\": \"1.0.1\", \"ICD\": {\"library_path\": \"" MOCK_GPU
                            "\", \"api_version\": \"1.1.0\", \"is_portability_driver\": true}}");
    write_text("green.frag", "void main() { gl_FragColor = vec4(0, 1, 0, 1); }");
    write_text("copy.frag", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel0, vec2(.5)); }");
    return 0;
}

static picture render_validated(const char *device, const char *scene, const char *const *options)
{
    require_path("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json");
    return render_with(VALIDATED, device, scene, "48x32", options);
}

static picture render_on_mock(const char *traits, const char *scene, const char *const *options)
{
    setenv("MOCK_GPU", traits, true);
    return render_validated("mock.json", scene, options);
}

static void expect_green(picture p)
{
    assert_pixel(&p, 24, 16, 0x00ff00);
}

static const char *refusal(const char *traits, const char *scene)
{
    setenv("MOCK_GPU", traits, true);
    return tilewave(2, "render", scene, "--size=8x8", "--device", "mock.json", "-o", "x.png").err;
}

/* A scene of that vertex shader's, with more keys. */
static const char *scene_with(const char *vertex_shader, const char *keys)
{
    write_text("own.vert", vertex_shader);
    write_text("own.scene.json",
               format("{\"version\": 1, \"vertex\": \"own.vert\", \"fragment\": \"green.frag\"%s}", keys));
    return "own.scene.json";
}

static const char *shader(const char *text)
{
    write_text("own.frag", text);
    return "own.frag";
}

static void expect_as_on_tilewave(const char *traits, const char *scene, const char *const *options)
{
    picture ours = render_with(NULL, require_tilewave(), scene, "48x32", options);
    picture theirs = render_on_mock(traits, scene, options);
    assert_true(share_differing(&ours, &theirs, 0) == 0);
}

static void geometry_and_storage_are_staged_into_device_memory(void **state)
{
    (void)state;
    expect_as_on_tilewave("", DEMO_SCENES "dahlias.glb", NULL);
    expect_as_on_tilewave("", "workload:matmul", NULL);
    expect_as_on_tilewave("", TEST_MODELS "arm.gltf", WORDS("--time", "0.5"));
    expect_as_on_tilewave("full", DEMO_EXAMPLES "table/table.scene.json", NULL);
}

static void subsets_and_old_versions_of_vulkan_draw(void **state)
{
    (void)state;
    expect_as_on_tilewave("subset", DEMO_EXAMPLES "table/table.scene.json", NULL);
    expect_as_on_tilewave("old", DEMO_EXAMPLES "table/table.scene.json", NULL);
    assert_contains(refusal("subset", "workload:shadows"), "needs the feature mutableComparisonSamplers");
}

static const char *two_passes(const char *first_keys, const char *texture_keys)
{
    write_text("two.scene.json",
               format("{\"version\": 1, \"passes\": [{\"name\": \"A\", \"fragment\": \"green.frag\"%s}, "
                      "{\"fragment\": \"copy.frag\", \"textures\": {\"iChannel0\": {\"source\": \"A\"%s}}}]}",
                      first_keys, texture_keys));
    return "two.scene.json";
}

static void a_formats_missing_feature_is_named_and_the_remedy_works(void **state)
{
    (void)state;
    assert_contains(refusal("modest", two_passes("", "")), "two.scene.json: Mock cannot filter rgba32f");
    assert_contains(refusal("modest", two_passes(", \"blend\": \"add\"", ", \"filter\": \"nearest\"")),
                    "Mock cannot blend into rgba32f");
    expect_green(render_on_mock("modest", two_passes("", ", \"filter\": \"nearest\""), NULL));
    expect_green(
        render_on_mock("modest", two_passes(", \"blend\": \"add\", \"format\": \"rgba16f\"", ""), NULL));
    /* Without D32, depth takes another format. */
    expect_green(render_on_mock("modest", two_passes(", \"depth\": true, \"format\": \"rgba8\"", ""), NULL));
}

static const struct {
    const char *vertex, *fragment, *keys, *lacking;
} demanding[] = {
    {"void main() { " CORNERS " gl_ClipDistance[0] = 1.; }", NULL, "",
     "vertex shader needs the feature shaderClipDistance, which Mock lacks"},
    {"void main() { " CORNERS " gl_CullDistance[0] = 1.; }", NULL, "", "shaderCullDistance"},
    {"void main() { gl_Position = vec4(.2, 0, 0, 1); gl_PointSize = 20.; }", NULL,
     ", \"mesh\": {\"count\": 1, \"topology\": \"points\"}", "largePoints"},
    {NULL, WITH("GL_EXT_shader_explicit_arithmetic_types", "c.g = float16_t(p.x) * 2.hf;"), NULL,
     "shaderFloat16"},
    {NULL, WITH("GL_EXT_shader_explicit_arithmetic_types", "c.g = float(int8_t(p.x) + int8_t(1));"), NULL,
     "shaderInt8"},
    {NULL, WITH("GL_EXT_demote_to_helper_invocation", "if (p.x < 1.) demote; c.g = 1.;"), NULL,
     "shaderDemoteToHelperInvocation"},
    {NULL, WITH("GL_EXT_terminate_invocation", "if (p.x < 1.) terminateInvocation; c.g = 1.;"), NULL,
     "the extension VK_KHR_shader_terminate_invocation"},
    {NULL, WITH("GL_ARB_gpu_shader_fp64", "c.g = float(double(p.x) * 2.lf);"), NULL, "shaderFloat64"},
    {NULL, WITH("GL_KHR_shader_subgroup_vote", "c.g = float(subgroupAny(p.x > 0.));"), NULL,
     "fragment shader needs subgroup operations in that stage"},
};

static const char *write_demanding(size_t i)
{
    return demanding[i].vertex ? scene_with(demanding[i].vertex, demanding[i].keys)
                               : shader(demanding[i].fragment);
}

static void a_shaders_features_are_enabled_or_refused_by_name(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(demanding); i++) {
        const char *scene = write_demanding(i);
        assert_contains(refusal("modest", scene), demanding[i].lacking);
        expect_green(render_validated(require_tilewave(), scene, NULL)); /* as part of Vulkan 1.3 */
        expect_green(render_on_mock("", scene, NULL));                   /* as extensions of 1.1 */
    }
    assert_contains(refusal("old", write_demanding(COUNT_OF(demanding) - 1)), "needs Vulkan 1.1");
    render_on_mock(
        "modest",
        scene_with("void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.; }", demanding[2].keys),
        NULL);
}

static void limits_are_respected(void **state)
{
    (void)state;
    assert_contains(
        refusal("modest", scene_with("out mat4 many[5]; void main() { many[0] = mat4(1); " CORNERS " }", "")),
        "varying components is 80, but Mock has a maxVertexOutputComponents of 64");
    assert_contains(refusal("modest", "workload:matmul"),
                    "is 256, but Mock has a maxComputeWorkGroupInvocations of 128");
}

static void a_failure_is_not_blamed_on_a_harmless_message(void **state)
{
    (void)state;
    expect_green(render_on_mock("chatty", "green.frag", NULL));
    assert_string_equal(refusal("chatty mute-fault", "green.frag"),
                        "green.frag: cannot build a pipeline: out of device memory\n");
    assert_string_equal(refusal("chatty told-fault", "green.frag"),
                        "green.frag: the compiler ran out of registers\n");
}

static void a_web_shader_gets_its_zeros_from_a_driver_that_has_garbage(void **state)
{
    (void)state;
    const char *path = shader(
        "float global; void add(out float x) { x += 1.; }\n"
        "void mainImage(out vec4 c, vec2 p) { float x; add(x); c.rg += vec2(global, x); c.b = x - 1.; }");
    setenv("TILEWAVE_PROFILE", "nvidia", true);
    picture p = render_on_mock("", path, NULL);
    unsetenv("TILEWAVE_PROFILE");
    expect_green(p);
}

static void bench_leaves_out_a_standard_workload_that_a_peer_cannot_draw(void **state)
{
    (void)state;
    setenv("MOCK_GPU", "two-stage", true);
    const char *device = require_tilewave();
    outcome all = tilewave(0, "bench", "--size=8x8", "--first-frame", "--rounds=1", "--device", device,
                           "--against", "mock.json");
    assert_contains(all.err, "leaving out workload:geometry");
    assert_contains(all.out, "workload:lines");
    assert_contains(
        tilewave(2, "bench", "workload:geometry", "--size=8x8", "--device", device, "--against", "mock.json")
            .err,
        "needs the feature geometryShader");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(geometry_and_storage_are_staged_into_device_memory),
        cmocka_unit_test(subsets_and_old_versions_of_vulkan_draw),
        cmocka_unit_test(a_formats_missing_feature_is_named_and_the_remedy_works),
        cmocka_unit_test(a_shaders_features_are_enabled_or_refused_by_name),
        cmocka_unit_test(limits_are_respected),
        cmocka_unit_test(a_failure_is_not_blamed_on_a_harmless_message),
        cmocka_unit_test(a_web_shader_gets_its_zeros_from_a_driver_that_has_garbage),
        cmocka_unit_test(bench_leaves_out_a_standard_workload_that_a_peer_cannot_draw),
    };
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
