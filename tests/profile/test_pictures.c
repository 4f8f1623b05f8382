/* The built-in profiles draw the pixels that real GPUs drew. The scenes in hardware/ have the same inputs as
 * the programs that ran on those GPUs, and know nothing of any GPU's rounding. */
#include "tests/cli/run.h"
#include "tests/profile/profiles.h"

#define SCENES TEST_SOURCE_DIR "/tests/profile/hardware/"
#define GOLDENS HARDWARE "goldens/"

static double percent_equal(const char *profile, const char *scene, const picture *real,
                            const char *const *inputs)
{
    picture drawn =
        render_with(format("TILEWAVE_PROFILE=%s", profile), "tilewave", format(SCENES "%s", scene),
                    format("%ux%u", real->width, real->height), inputs);
    return 100 * (1 - share_differing(&drawn, real, 0));
}

static void expect_picture(const char *profile, const char *scene, const char *golden,
                           const char *const *inputs)
{
    require_tilewave();
    picture real = read_picture(require_path(format(GOLDENS "%s", golden)));
    double equal = percent_equal(profile, scene, &real, inputs);
    double portable = percent_equal("portable", scene, &real, inputs);
    print_message("%s: %.3f%% equal under %s, %.3f%% under portable\n", golden, equal, profile, portable);
    assert_true(equal >= 99.9);
    assert_true(portable < 99.9);
}

/* `colors` are the four that the driver on that machine made of the same floats, as it uploaded them in fp16.
 */
static void expect_card(const char *profile, const char *card, const char *const *colors)
{
    expect_picture(profile, "ramp.scene.json", format("%s/tonemap_reinhard_hdr_ramp.png", card), NULL);
    expect_picture(profile, "shadow.scene.json", format("%s/scene_shadow_integration.png", card), NULL);
    expect_picture(profile, "splat.scene.json", format("%s/scene_splatmap_integration.png", card), colors);
}

static void nvidia_draws_as_an_rtx_4090(void **state)
{
    (void)state;
    expect_card("nvidia", "rtx-4090",
                WORDS("--set=left=1.7998046875,0.25,0.199951171875",
                      "--set=top=0.199951171875,1.5,0.300048828125",
                      "--set=right=0.1500244140625,0.35009765625,1.599609375",
                      "--set=bottom=1.7001953125,1.400390625,0.25"));
}

static void amd_draws_as_an_rx_5600_xt(void **state)
{
    (void)state;
    const char *const *colors = WORDS(
        "--set=left=1.7998046875,0.25,0.199951171875", "--set=top=0.199951171875,1.5,0.2998046875",
        "--set=right=0.14990234375,0.349853515625,1.599609375", "--set=bottom=1.69921875,1.3994140625,0.25");
    expect_card("amd-rdna", "rx-5600-xt", colors);
    expect_card("amd-rdna1", "rx-5600-xt", colors);
}

static void nvidia_filters_as_in_the_cuda_sample(void **state)
{
    (void)state;
    expect_picture("nvidia", "rotate.scene.json", "cuda-simple-texture/ref_rotated.png",
                   WORDS("--channel", ("0=" GOLDENS "cuda-simple-texture/teapot512.png")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nvidia_draws_as_an_rtx_4090),
        cmocka_unit_test(amd_draws_as_an_rx_5600_xt),
        cmocka_unit_test(nvidia_filters_as_in_the_cuda_sample),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
