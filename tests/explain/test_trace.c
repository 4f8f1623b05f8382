/* tilewave trace. */
#include <jansson.h>
#include <math.h>

#include "tests/cli/run.h"

#define PITFALLS TEST_SOURCE_DIR "/demo/pitfalls/"
#define SIZE "--size", "64x64"

static json_t *item(const json_t *object, const char *key, size_t index)
{
    return json_array_get(json_object_get(object, key), index);
}

static void a_nan_is_followed_through_its_call(void **state)
{
    (void)state;
    write_text("root.frag", "float root(float x) {\n"
                            "    return sqrt(x);\n"
                            "}\n"
                            "void mainImage(out vec4 color, vec2 at) {\n"
                            "    float good = root(at.x);\n"
                            "    float bad = root(good - 5.0);\n"
                            "    color = vec4(good, bad, 0, 1);\n"
                            "}\n");
    const char *text = tilewave(0, "trace", "root.frag", SIZE, "--pixel", "12,3").out;
    assert_contains(text, "at = (12.5, 60.5)");
    assert_contains(text, "good = 3.53553");
    assert_contains(
        text, "the first NaN is at root.frag:2, in root, called at root.frag:6\n  sqrt(-1.46447) gives NaN");
    assert_null(strstr(tilewave(0, "trace", "root.frag", SIZE, "--pixel", "40,3").out, "NaN"));
    assert_contains(tilewave(2, "trace", "root.frag", SIZE, "--pixel", "64,3").err, "outside the picture");
    assert_contains(tilewave(2, "trace", "root.frag").err, "missing --pixel");
}

static void a_long_loop_is_folded_until_it_is_opened(void **state)
{
    (void)state;
    write_text("sum.frag", "void mainImage(out vec4 color, vec2 at) {\n"
                           "    int sum = 0;\n"
                           "    for (int i = 1; i <= int(at.x); i++)\n"
                           "        sum += i;\n"
                           "    color = textureLod(iChannel0, vec2(0.25, 0.5), 1.0) * float(sum);\n"
                           "}\n");
    const char *text =
        tilewave(0, "trace", "sum.frag", SIZE, "--pixel", "20,0", "--channel", "0=builtin:noise").out;
    assert_contains(text, "loop of 20 rounds");
    assert_contains(text, "rounds 3 to 19 are folded; --open 3 shows them");
    assert_contains(text, "sum = 210");
    assert_contains(text, "iChannel0 at (0.25, 0.5), level 1 gives");
    assert_null(strstr(text, "sum = 55"));
    assert_contains(tilewave(0, "trace", "sum.frag", SIZE, "--pixel", "20,0", "--open", "3").out, "sum = 55");
}

static void each_primitive_has_its_outcome(void **state)
{
    (void)state;
    write_text("layers.vert", "#version 450\n"
                              "uniform float depth;\n"
                              "void main() { gl_Position = vec4(4 * (gl_VertexIndex & 1) - 1, 2 * "
                              "(gl_VertexIndex & 2) - 1, depth, 1); }\n");
    write_text("layers.frag", "#version 450\n"
                              "uniform float red;\n"
                              "out vec4 color;\n"
                              "void main() { if (red < 0.0) discard; color = vec4(red, 0, 0, 1); }\n");
    static const char *const draws[][3] = {{"0.5", "0.2", "written"},
                                           {"0.75", "0.4", "depth_failed"},
                                           {"0.25", "-1", "discarded"},
                                           {"0.125", "0.6", "written"}};
    const char *list = "";
    for (size_t i = 0; i < COUNT_OF(draws); i++)
        list =
            format("%s%s{\"vertex\": \"layers.vert\", \"fragment\": \"layers.frag\", \"mesh\": {\"count\": "
                   "3}, \"depth\": {\"compare\": \"less\"}, \"uniforms\": {\"depth\": %s, \"red\": %s}}",
                   list, i ? "," : "", draws[i][0], draws[i][1]);
    write_text("layers.scene.json", format("{\"version\": 1, \"draws\": [%s]}", list));
    json_t *trace =
        json_loads(tilewave(0, "trace", "layers.scene.json", SIZE, "--pixel", "5,9", "--json").out, 0, NULL);
    assert_int_equal(json_array_size(json_object_get(trace, "events")), COUNT_OF(draws));
    for (size_t i = 0; i < COUNT_OF(draws); i++) {
        assert_int_equal(json_integer_value(json_object_get(item(trace, "events", i), "draw")), i);
        assert_string_equal(json_string_value(json_object_get(item(trace, "events", i), "outcome")),
                            draws[i][2]);
    }
    const json_t *last = item(trace, "events", 3);
    assert_float_equal(json_number_value(item(last, "before", 0)), 0.2, 1e-6);
    assert_float_equal(json_number_value(item(last, "after", 0)), 0.6, 1e-6);
    assert_float_equal(json_number_value(json_object_get(last, "stored_depth")), 0.75,
                       1e-6); /* OpenGL maps z from -1..1 */
    json_decref(trace);
}

static void seeded_pixels_end_with_the_pictures_colour(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{DEMO_SCENES "aqueduct.frag", "mali"},
                                           {DEMO_SCENES "fireflies.frag", "portable"},
                                           {DEMO_SCENES "still_life.glb", "amd-rdna"}};
    uint32_t seed = 20;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        picture p = render(cases[i][0], "48x27", WORDS("--profile", cases[i][1]));
        for (int k = 0; k < 3; k++) {
            seed = seed * 1664525 + 1013904223;
            uint32_t at = (seed >> 8) % (p.width * p.height);
            json_t *trace =
                json_loads(tilewave(0, "trace", cases[i][0], "--size", "48x27", "--profile", cases[i][1],
                                    "--json", "--pixel", format("%u,%u", at % p.width, at / p.width))
                               .out,
                           0, NULL);
            const json_t *event, *written = NULL;
            size_t index;
            json_array_foreach (json_object_get(trace, "events"), index, event)
                written = strcmp(json_string_value(json_object_get(event, "outcome")), "written") == 0
                              ? event
                              : written;
            for (size_t c = 0; c < 3; c++) {
                assert_int_equal(lround(255 * json_number_value(item(trace, "color", c))),
                                 p.pixels[4 * at + c]);
                assert_int_equal(lround(255 * json_number_value(item(written, "after", c))),
                                 p.pixels[4 * at + c]);
            }
            json_decref(trace);
        }
    }
}

static void each_pitfall_is_led_to_its_line(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"derivative_after_discard.frag", "mali", "derivative_after_discard.frag:8"},
        {"large_tanh.frag", "portable,large_tanh=nan", "large_tanh.frag:7"},
        {"mediump.frag", "mali", "mediump.frag:7"},
        {"mod_at_multiple.frag", "nvidia", "mod_at_multiple.frag:6"},
        {"negative_pow.frag", "nvidia", "negative_pow.frag:6"},
        {"partial_varying.scene.json", "nvidia", "partial_varying.frag:7"},
        {"sine_hash.frag", "nvidia", "sine_hash.frag:6"},
        {"subgroup_size.frag", "amd-rdna", "subgroup_size.frag:8"},
        {"uninitialised.frag", "nvidia", "uninitialised.frag:7"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(
            tilewave(1, "trace", format(PITFALLS "%s", cases[i][0]), SIZE, "--against", cases[i][1]).out,
            format("the runs part at " PITFALLS "%s", cases[i][2]));
    write_fill("plain.frag", "vec4(p, 0, 1)");
    assert_contains(tilewave(0, "trace", "plain.frag", SIZE, "--pixel", "1,1", "--against", "mali").out,
                    "the runs agree");
}

static void one_invocation_of_a_compute_shader_is_traced(void **state)
{
    (void)state;
    write_text("square.comp", "#version 450\n"
                              "layout(local_size_x = 4, local_size_y = 2) in;\n"
                              "layout(binding = 0) buffer B { uint words[]; };\n"
                              "void main() {\n"
                              "    uvec2 id = gl_GlobalInvocationID.xy;\n"
                              "    words[id.y * 8 + id.x] = id.x * id.x;\n"
                              "}\n");
    write_bytes("zeros.bin", (uint32_t[16]){0}, 64);
    const char *text =
        tilewave(0, "trace", "square.comp", "--groups", "2", "--buffer", "0=zeros.bin", "--invocation", "6,1")
            .out;
    assert_contains(text, "id = (6, 1)");
    assert_contains(text, "words[14] = 36");
    assert_contains(tilewave(0, "trace", "square.comp", "--buffer", "0=zeros.bin", "--invocation", "6,1").out,
                    "never ran");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_nan_is_followed_through_its_call),
        cmocka_unit_test(a_long_loop_is_folded_until_it_is_opened),
        cmocka_unit_test(each_primitive_has_its_outcome),
        cmocka_unit_test(seeded_pixels_end_with_the_pictures_colour),
        cmocka_unit_test(each_pitfall_is_led_to_its_line),
        cmocka_unit_test(one_invocation_of_a_compute_shader_is_traced),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
