/* Whole scenes: valid Vulkan, the same as lavapipe within a tolerance, and the same as ourselves to the bit.
 */
#include "demo/workloads/workloads.h"
#include "tests/cli/run.h"

#define SAMPLE_MODELS TEST_SOURCE_DIR "/../shared/gltf/"

static const char *const demo_scenes[] = {DEMO_SCENES "aqueduct.frag", DEMO_SCENES "fireflies.frag",
                                          DEMO_SCENES "still_life.glb", DEMO_SCENES "dahlias.glb"};

static void the_validation_layer_has_nothing_to_say(void **state)
{
    (void)state;
    static const char layer[] = "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation";
    const char *device = require_driver();
    require_path("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json");
    write_text("textured.frag", "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel1, p / 64.); }");
    outcome loud = run(WORDS(layer, "VK_LOADER_DEBUG=layer", TILEWAVE, "render", "textured.frag",
                             "--size=8x8", "--device", device, "-o", "x.png"));
    assert_contains(loud.err, "Insert instance layer \"VK_LAYER_KHRONOS_validation\"");

    render_with(layer, device, "textured.frag", "64x36", NULL);
    static const char *const files[] = {"st_cubemap_tab.json", "sampler3d.frag", "st_buffer_mipmap.json",
                                        "gv_buffer.frag", "green.hlsl"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        render_with(layer, device, format(TEST_SOURCE_DIR "/tests/cli/scenes/files/%s", files[i]), "8x8",
                    WORDS("--bit-depth=16"));
    render_with(layer, device, TEST_SOURCE_DIR "/tests/cli/scenes/files/transmission.gltf", "8x8",
                WORDS("--shadows", "--environment=builtin:sky", "--background=none", "--samples=4"));
    for (size_t i = 0; i < COUNT_OF(demo_scenes); i++) {
        picture p = render_with(layer, device, demo_scenes[i], "64x36", NULL);
        assert_true(is_lively(&p));
    }
}

static void expect_agreement(const char *path)
{
    const char *ours = require_tilewave(), *peer = require_lavapipe();
    picture a = render_with(NULL, ours, path, "640x360", NULL),
            b = render_with(NULL, peer, path, "640x360", NULL);
    double differing = share_differing(&a, &b, 8);
    if (differing > 0.01)
        fail_msg("%s: %.2f%% of the pixels differ from lavapipe's", path, 100 * differing);
    assert_true(is_lively(&a));
}

static void the_demo_scenes_agree_with_lavapipe(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(demo_scenes); i++)
        expect_agreement(demo_scenes[i]);
}

static void the_workloads_agree_with_lavapipe(void **state)
{
    (void)state;
    for (size_t i = 0; workload_path(i); i++)
        expect_agreement(workload_path(i));
    assert_contains(tilewave(2, "render", "workload:fil", "-o", "x.png").err, "they are fill, textures");
    assert_contains(tilewave(2, "render", "workload:draws:0", "-o", "x.png").err, "from 1 to");
}

static void the_sample_models_agree_with_lavapipe(void **state)
{
    (void)state;
    expect_agreement(require_path(SAMPLE_MODELS "WaterBottle/glTF/WaterBottle.gltf"));
    expect_agreement(require_path(SAMPLE_MODELS "AlphaBlendModeTest/glTF-Binary/AlphaBlendModeTest.glb"));
    expect_agreement(
        require_path(SAMPLE_MODELS "NormalTangentMirrorTest/glTF-Binary/NormalTangentMirrorTest.glb"));
}

static void threads_and_instruction_sets_change_no_bit(void **state)
{
    (void)state;
    static const struct {
        const char *variable, *threads;
    } variants[] = {
        {NULL, "2"},
        {NULL, "7"},
#ifdef __x86_64__
        {"TILEWAVE_CPU=avx2", "3"},
        {"TILEWAVE_CPU=sse4", "2"},
#else
        {"TILEWAVE_CPU=neon", "3"},
#endif
    };
    require_tilewave();
    for (size_t i = 0; i < COUNT_OF(demo_scenes); i++) {
        picture first = render_with(NULL, "tilewave", demo_scenes[i], "250x141", WORDS("--threads", "1"));
        for (size_t k = 0; k < COUNT_OF(variants); k++) {
            picture other = render_with(variants[k].variable, "tilewave", demo_scenes[i], "250x141",
                                        WORDS("--threads", variants[k].threads));
            if (share_differing(&first, &other, 0) > 0)
                fail_msg("%s differs with %s threads and %s", demo_scenes[i], variants[k].threads,
                         variants[k].variable ? variants[k].variable : "the same CPU");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_validation_layer_has_nothing_to_say),
        cmocka_unit_test(the_demo_scenes_agree_with_lavapipe),
        cmocka_unit_test(the_workloads_agree_with_lavapipe),
        cmocka_unit_test(the_sample_models_agree_with_lavapipe),
        cmocka_unit_test(threads_and_instruction_sets_change_no_bit),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
