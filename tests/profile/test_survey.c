/* `compare` with several profiles, and `survey`. A profile of Tilewave stands in for the GPU. */
#include "tests/cli/run.h"

static void one_table_says_which_gpus_differ_and_why(void **state)
{
    (void)state;
    require_tilewave();
    write_fill("pow.frag", "vec4(pow(p.x - 16., 2.5) < 1e9 ? 1. : 0., 0, 0, 1)");
    write_fill("half.frag", "vec4(.5)");
    const char *out =
        tilewave(1, "compare", "pow.frag", "half.frag", "--size", "32x8", "--against", "profile:all").out;
    assert_contains(
        out, "pow.frag   profile:raspberry-pi  different    50.00%        128 pixels  pow_of_negative=nan\n");
    assert_contains(
        out,
        "half.frag  profile:nvidia        alike         0.00%          0 pixels  unorm_rounding=truncated\n");
    assert_contains(out, "half.frag  profile:mali          alike       100.00%          0 pixels\n");
    out = tilewave(0, "compare", "half.frag", "--size", "32x8", "--against", "profile:nvidia", "--json").out;
    assert_contains(out, "\"trait\": \"unorm_rounding\"");
}

static void a_measured_profile_predicts_its_device(void **state)
{
    (void)state;
    require_tilewave();
    const char *out = tilewave(0, "survey", "--device", "profile:nvidia", "-o", "card").out;
    assert_contains(out, "nearest built-in profile: nvidia\n");
    assert_contains(out, "Under the measured profile, 13 of 13 scenes look alike, and 100.00% of");
    assert_null(strstr(out, "Under portable, 13 of 13"));
    assert_contains(out, read_text("card/summary.txt"));
    assert_true(exists("card/capture/dahlias.glb.png"));
    assert_contains(tilewave(2, "survey", "--device", "tilewave", "-o", "card").err, "not empty");
    assert_contains(tilewave(2, "survey", "--summarize", "card/scenes").err, "profile.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_table_says_which_gpus_differ_and_why),
        cmocka_unit_test(a_measured_profile_predicts_its_device),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
