/* Help, devices, exec and bench. */
#include <jansson.h>
#include <math.h>

#include "tests/cli/run.h"

static void every_command_has_help(void **state)
{
    (void)state;
    static const char *const names[] = {"render", "view", "bench", "exec", "devices"};
    outcome overview = run(WORDS(TILEWAVE, "--help"));
    assert_int_equal(overview.status, 0);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        outcome help = run(WORDS(TILEWAVE, names[i], "--help"));
        assert_int_equal(help.status, 0);
        assert_contains(help.out, format("Usage: tilewave %s", names[i]));
        assert_contains(overview.out, format("  %s ", names[i]));
    }
    assert_string_equal(run(WORDS(TILEWAVE, "--version")).out, "tilewave " TILEWAVE_VERSION "\n");
    assert_int_equal(run(WORDS(TILEWAVE)).status, 2);
}

static void an_installed_device_is_listed_and_found_by_name(void **state)
{
    (void)state;
    const char *installed = format("VK_ICD_FILENAMES=%s", require_lavapipe());
    outcome list = run(WORDS(installed, TILEWAVE, "devices"));
    assert_int_equal(list.status, 0);
    assert_contains(list.out, "\nllvmpipe ");
    write_text("red.frag", "void main() { gl_FragColor = vec4(1, 0, 0, 1); }");
    picture p = render_with(installed, "LLVMp", "red.frag", "4x4", NULL);
    assert_pixel(&p, 1, 1, 0xff0000);
}

static void tilewave_is_listed_with_no_variable_set(void **state)
{
    (void)state;
    require_tilewave();
    assert_contains(run(WORDS(TILEWAVE, "devices")).out, "\ntilewave ");
}

static double number(const json_t *object, const char *key)
{
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static void bench_reports_figures_that_add_up(void **state)
{
    (void)state;
    const char *device = require_driver();
    outcome result = run(WORDS(TILEWAVE, "bench", "--size", "32x18", "--rounds", "3", "--device", device,
                               "--against", device, "--json"));
    assert_int_equal(result.status, 0);
    json_t *root = json_loads(result.out, 0, NULL), *scenes = json_object_get(root, "scenes"), *scene;
    assert_int_equal(json_array_size(scenes), 21 + 4);
    size_t i;
    double product = 1;
    json_array_foreach (scenes, i, scene) {
        const json_t *devices = json_object_get(scene, "devices");
        const json_t *subject = json_array_get(devices, 0), *peer = json_array_get(devices, 1);
        double ratio = number(peer, "median_ms") / number(subject, "median_ms");
        assert_true(fabs(number(scene, "speedup") / ratio - 1) < 1e-3);
        assert_true(number(scene, "frames") == 3 && number(peer, "differing_share") == 0);
        assert_true(number(subject, "min_ms") <= number(subject, "median_ms"));
        assert_true(number(subject, "first_frame_ms") > 0 && number(subject, "peak_memory_bytes") > 1 << 20);
        assert_true(number(subject, "shader_to_frame_ms") < number(subject, "first_frame_ms"));
        product *= ratio;
    }
    assert_true(fabs(pow(number(root, "geometric_mean_speedup"), 21 + 4) / product - 1) < 1e-3);
    json_decref(root);
}

static void bench_times_first_frames_with_no_cache(void **state)
{
    (void)state;
    const char *device = require_driver();
    write_fill("ramp.frag", "p.xyxy / 256.");
    outcome result = run_expecting(0, WORDS("TILEWAVE_CACHE=unused", "MESA_SHADER_CACHE_DISABLE=false",
                                            "MESA_SHADER_CACHE_DIR=unused", TILEWAVE, "bench",
                                            "--first-frame", "ramp.frag", "workload:fill", "--rounds", "2",
                                            "--device", device, "--against", device, "--json"));
    assert_false(exists("unused"));
    json_t *root = json_loads(result.out, 0, NULL), *scene;
    assert_true(number(root, "width") == 256 && number(root, "height") == 144);
    assert_true(json_is_null(json_object_get(root, "geometric_mean_speedup")));
    size_t i;
    double product = 1, worst = INFINITY;
    json_array_foreach (json_object_get(root, "scenes"), i, scene) {
        const json_t *devices = json_object_get(scene, "devices");
        const json_t *subject = json_array_get(devices, 0), *peer = json_array_get(devices, 1);
        double ratio = number(peer, "shader_to_frame_ms") / number(subject, "shader_to_frame_ms");
        assert_true(fabs(number(peer, "shader_to_frame_speedup") / ratio - 1) < 1e-3);
        assert_true(number(scene, "frames") == 2 && json_is_null(json_object_get(peer, "median_ms")));
        product *= ratio;
        worst = fmin(worst, ratio);
    }
    const json_t *summary = json_array_get(json_object_get(root, "shader_to_frame"), 0);
    assert_true(fabs(pow(number(summary, "geometric_mean_speedup"), 2) / product - 1) < 1e-3);
    assert_true(fabs(number(summary, "worst_speedup") / worst - 1) < 1e-3);
    json_decref(root);
}

static void bench_says_when_the_pictures_differ(void **state)
{
    (void)state;
    /* A driver chooses how exact its sine is, and this magnifies the last bits. */
    write_text("chaos.frag",
               "void mainImage(out vec4 c, vec2 p) { c = fract(1e6 * sin(p.xyxy + p.yxxx * 0.37)); }");
    outcome result = run(WORDS(TILEWAVE, "bench", "chaos.frag", "--size", "32x32", "--rounds", "1",
                               "--device", require_tilewave(), "--against", require_lavapipe()));
    assert_contains(result.out, "THE PICTURES DIFFER");
    assert_contains(result.out, "Geometric mean");
    assert_int_equal(result.status, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_has_help),
        cmocka_unit_test(an_installed_device_is_listed_and_found_by_name),
        cmocka_unit_test(tilewave_is_listed_with_no_variable_set),
        cmocka_unit_test(bench_reports_figures_that_add_up),
        cmocka_unit_test(bench_times_first_frames_with_no_cache),
        cmocka_unit_test(bench_says_when_the_pictures_differ),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
