/* Whole scenes from the AMD back end's machine code, on the simulator. */
#include "tests/gpu/support.h"

static const char *const scenes[] = {"scenes/aqueduct.frag", "scenes/fireflies.frag", "scenes/still_life.glb",
                                     "examples/table/table.scene.json", "examples/trails/trails.scene.json"};

static const char *path_of(size_t scene)
{
    return format(TEST_SOURCE_DIR "/demo/%s", scenes[scene]);
}

static void with_exact_math_a_scene_has_the_cpus_pixels(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        const char *wave = i % 2 ? "32" : "64";
        succeed(WORDS(TILEWAVE, "render", path_of(i), "--size", "48x27", "--profile",
                      format("amd-rdna,subgroup_size=%s", wave), "-o", "cpu.png"));
        outcome simulated =
            run(WORDS("TILEWAVE_DEBUG=executed", TILEWAVE, "render", path_of(i), "--size", "48x27",
                      "--target", "gfx1100", "--exact-math", "--wave", wave, "-o", "gpu.png"));
        assert_int_equal(simulated.status, STATUS_DONE);
        assert_contains(simulated.err, "the simulator executed");
        picture cpu = read_picture("cpu.png"), gpu = read_picture("gpu.png");
        assert_true(is_lively(&cpu));
        assert_true(share_differing(&cpu, &gpu, 0) == 0);
    }
}

static void with_the_hardwares_math_a_scene_passes_compare(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(scenes); i += 2)
        assert_contains(
            succeed(WORDS(TILEWAVE, "compare", path_of(i), "--size", "48x27", "--against", "target:gfx1100")),
            "1 passed");
}

static void what_has_no_machine_code_is_refused(void **state)
{
    (void)state;
    write_text("sample.frag",
               "#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(gl_SampleID); }\n");
    outcome result = run(WORDS(TILEWAVE, "render", "sample.frag", "--target", "gfx1100", "-o", "out.png"));
    assert_int_not_equal(result.status, STATUS_DONE);
    assert_contains(result.err, "sample.frag:3: gfx1100 cannot take");
    assert_false(exists("out.png"));
    expect_refusal(WORDS(TILEWAVE, "render", path_of(0), "--target", "sm_90", "-o", "out.png"), "gfx1100");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_exact_math_a_scene_has_the_cpus_pixels),
        cmocka_unit_test(with_the_hardwares_math_a_scene_passes_compare),
        cmocka_unit_test(what_has_no_machine_code_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_with_buffers, scratch_leave);
}
