/* tilewave test, with the settings of a suite's file and of its scenes. */
#include "golden/origin.h"
#include "tests/cli/run.h"

static void write_json(const char *path, const char *members)
{
    write_text(path, format("{\"version\": 1, %s}", members));
}

static void a_suite_file_gives_defaults_and_a_scene_overrides_them(void **state)
{
    (void)state;
    require_tilewave();
    write_json("lists/tilewave-suite.json", "\"size\": [8, 6], \"times\": [0, 0.5]");
    write_fill("lists/below/a.frag", "vec4(iTime, pow(-p.x, 0.5), 0, 1)");
    write_json("lists/b.scene.json",
               "\"fragment\": \"b.frag\", \"time\": 1, \"profiles\": [\"portable\", \"mali\"]");
    write_fill("lists/b.frag", "vec4(iTime, pow(-9. * p.x, 0.5), 0, 1)");
    assert_string_equal(tilewave(0, "test", "lists", "--list").out,
                        "b.scene.json@portable\nb.scene.json@mali\nbelow/a.frag@0s\nbelow/a.frag@0.5s\n");
    tilewave(0, "test", "lists", "--update");
    picture half = read_picture("lists/below/a.frag@0.5s.golden.png"),
            mali = read_picture("lists/b.scene.json@mali.golden.png"),
            portable = read_picture("lists/b.scene.json@portable.golden.png");
    assert_int_equal(half.width, 8);
    assert_int_equal(half.pixels[0], 128);
    assert_pixel(&mali, 1, 1, 0xff0000);
    assert_pixel(&portable, 1, 1, 0xffff00);
    assert_string_equal(golden_origin_fact(&mali, GOLDEN_PROFILE), "mali");
    assert_contains(tilewave(0, "test", "lists").out, "4 passed");
    assert_contains(tilewave(0, "test", "lists/below/a.frag").out, "2 passed");
    assert_contains(tilewave(0, "test", "lists", "--filter", "@mali").out, "1 passed");
    assert_string_equal(tilewave(0, "test", "lists", "--list", "--shard", "2/2").out,
                        "below/a.frag@0s\nbelow/a.frag@0.5s\n");

    assert_contains(tilewave(2, "test", "lists/below", "--time", "3").err, "--time would have no effect");

    /* While a scene file cannot be read, its goldens are no orphans. */
    write_json("lists/b.scene.json", "\"fragment\": \"b.frag\", \"profiles\": [\"../mali\"]");
    write_json("lists/tilewave-suite.json", "\"size\": [8, 6], \"times\": [0]");
    assert_contains(tilewave(1, "test", "lists", "--prune").out, "1 pruned");
    assert_false(exists("lists/below/a.frag@0.5s.golden.png"));
    assert_true(exists("lists/b.scene.json@mali.golden.png"));
    write_json("lists/tilewave-suite.json", "\"sise\": [8, 6]");
    assert_contains(tilewave(2, "test", "lists").err, "'size'");
}

static void a_flip_tolerance_passes_what_is_hard_to_see(void **state)
{
    (void)state;
    write_json("flip/tilewave-suite.json", "\"size\": [32, 32], \"tolerance\": {\"flip\": 0.05}");
    write_fill("flip/a.frag", "vec4(0.5, 0.5, 0.5, 1)");
    tilewave(0, "test", "flip", "--update", "--alpha");
    write_fill("flip/a.frag", "vec4(0.505, 0.5, 0.5, 1)");
    assert_contains(tilewave(0, "test", "flip").out, "within the tolerance");
    write_fill("flip/a.frag", "vec4(0.7, 0.5, 0.5, 1)");
    tilewave(1, "test", "flip");
    write_fill("flip/a.frag", "vec4(0.5, 0.5, 0.5, 0.5)");
    tilewave(1, "test", "flip");
}

static void the_pictures_of_a_failed_run_can_be_accepted(void **state)
{
    (void)state;
    write_fill("ci/kept.frag", "vec4(1)");
    write_fill("ci/below/changed.frag", "vec4(1)");
    tilewave(0, "test", "ci", "--size", "8x8", "--update");
    write_fill("ci/below/changed.frag", "vec4(0, 0, 1, 1)");
    tilewave(1, "test", "ci", "--report", "ci/report");
    assert_false(exists("ci/report/kept.frag.actual.png"));
    assert_contains(tilewave(0, "test", "ci", "--accept", "ci/report").out,
                    "updated below/changed.frag\n0 passed, 0 failed, 1 updated");
    assert_contains(tilewave(0, "test", "ci", "--report", "ci/report").out, "2 passed, 0 failed");
    assert_contains(tilewave(2, "test", "ci", "--accept", "ci/report").err, "holds no picture");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_suite_file_gives_defaults_and_a_scene_overrides_them),
        cmocka_unit_test(a_flip_tolerance_passes_what_is_hard_to_see),
        cmocka_unit_test(the_pictures_of_a_failed_run_can_be_accepted),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
