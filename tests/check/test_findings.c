/* What `tilewave check` finds, and what it leaves alone. The shaders beside this file state what to expect.
 */
#include <ctype.h>

#include "base/finding/finding.h"
#include "tests/cli/run.h"

#define HERE TEST_SOURCE_DIR "/tests/check/"
#define OPTIONS "--size", "8x8", "--channel", "0=builtin:bricks"

/* A line `LINE KIND COUNT` for each comment `// KIND COUNT`. */
static const char *expected_in(const char *path)
{
    const char *all = "";
    unsigned number = 1;
    for (char *rest = read_text(path), *line; (line = strsep(&rest, "\n")); number++) {
        const char *comment = strstr(line, " // ");
        if (comment && isdigit((unsigned char)line[strlen(line) - 1]))
            all = format("%s%u %s\n", all, number, comment + strlen(" // "));
    }
    return all;
}

static const char *found_in(const char *report, const char *path)
{
    json_t *list = json_loads(report, 0, NULL);
    const char *all = "";
    for (size_t i = 0; i < json_array_size(list); i++) {
        finding f;
        assert_true(finding_from_json(scratch_memory(), json_array_get(list, i), &f));
        assert_int_equal(f.has_pixel, strcmp(f.stage, "fragment") == 0);
        if (strcmp(f.file, path) == 0)
            all = format("%s%u %s %zu\n", all, f.line, f.kind, (size_t)f.count);
    }
    json_decref(list);
    return all;
}

static void check_file(const char *report, const char *path)
{
    assert_string_equal(found_in(report, path), expected_in(path));
}

static void check_shader(const char *path, const char *profile)
{
    check_file(tilewave(1, "check", path, OPTIONS, "--json", "--profile", profile).out, path);
}

static void test_operands_and_results(void **state)
{
    (void)state;
    check_shader(HERE "operands.frag", "portable");
}

static void test_unwritten_variables(void **state)
{
    (void)state;
    check_shader(HERE "variables.frag", "portable");
    check_shader(HERE "variables.frag", "nvidia");
}

static void test_derivatives(void **state)
{
    (void)state;
    check_shader(HERE "quads.frag", "portable");
    check_shader(HERE "quads.frag", "mali");
}

static void test_varyings_and_helpers(void **state)
{
    (void)state;
    const char *scene = HERE "stages.scene.json";
    const char *report = tilewave(1, "check", scene, "--size", "8x8", "--json").out;
    check_file(report, HERE "stages.vert");
    check_file(report, HERE "stages.frag");
}

static void test_compute(void **state)
{
    (void)state;
    const char *shader = HERE "compute.comp";
    write_bytes("numbers.bin", (uint32_t[18]){0}, 18 * sizeof(uint32_t));
    check_file(tilewave(1, "check", shader, "--groups", "2", "--buffer", "0=numbers.bin", "--json", "--out",
                        "0=checked.bin")
                   .out,
               shader);
    tilewave(0, "run", shader, "--groups", "2", "--buffer", "0=numbers.bin", "--out", "0=plain.bin");
    assert_memory_equal(read_text("plain.bin"), read_text("checked.bin"), 18 * sizeof(uint32_t));
    assert_contains(tilewave(2, "check", shader).err, "binding 0 has no file");
}

static void test_constants_hide_nothing(void **state)
{
    (void)state;
    write_text("folded.frag", "void mainImage(out vec4 color, vec2 at) {\n"
                              "    float minus = -2.0, zero = 0.0, unset;\n"
                              "    color.r = pow(minus, 2.0); // domain 64\n"
                              "    color.g = unset * zero; // uninitialised 64\n"
                              "}\n");
    check_shader("folded.frag", "portable");
}

static void test_more_suspect_lines_than_bits(void **state)
{
    (void)state;
    const char *text = "void mainImage(out vec4 color, vec2 at) { float unset;\n";
    for (int i = 0; i < 70; i++)
        text = format("%scolor += unset;\n", text);
    write_text("many.frag", format("%s}\n", text));
    const char *found = found_in(tilewave(1, "check", "many.frag", OPTIONS, "--json").out, "many.frag");
    assert_contains(found, "0 uninitialised 64\n2 uninitialised 64\n");
    assert_contains(found, "\n64 uninitialised 64\n");
}

static void test_each_suspect_line_keeps_its_bit(void **state)
{
    (void)state;
    const char *text = "void mainImage(out vec4 color, vec2 at) { float unset; color = vec4(0);\n";
    for (int count = 1; count <= 33; count++) {
        text = format("%scolor += unset; // uninitialised 64\n", text);
        write_text("some.frag", format("%s}\n", text));
        if (count >= 32)
            check_shader("some.frag", "portable");
    }
}

/* The results of a line are tested together, by their sum. */
static void test_one_bad_result_among_many(void **state)
{
    (void)state;
    const char *terms = "";
    for (int i = 0; i < 20; i++)
        terms = format("%s + at.x * %d.5", terms, i);
    write_text("sums.frag", format("void mainImage(out vec4 color, vec2 at) {\n"
                                   "    float large = 3e38 + at.x;\n"
                                   "    color.r = min(large * 0.9, large * 0.8);\n"
                                   "    color.g = min(large * 2.0, 1.0) %s; // infinity 64\n"
                                   "    color.b = 0.0 %s + min(large * 3.0, 1.0); // infinity 64\n"
                                   "}\n",
                                   terms, terms));
    check_shader("sums.frag", "portable");
}

static void test_sound_scenes_are_quiet(void **state)
{
    (void)state;
    static const char *const scenes[] = {DEMO_SCENES "fireflies.frag", DEMO_SCENES "dahlias.glb",
                                         DEMO_EXAMPLES "table/table.scene.json"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++)
        assert_string_equal(tilewave(0, "check", scenes[i], "--size", "96x54", "--json").out, "[]\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_operands_and_results),
        cmocka_unit_test(test_unwritten_variables),
        cmocka_unit_test(test_derivatives),
        cmocka_unit_test(test_varyings_and_helpers),
        cmocka_unit_test(test_constants_hide_nothing),
        cmocka_unit_test(test_more_suspect_lines_than_bits),
        cmocka_unit_test(test_each_suspect_line_keeps_its_bit),
        cmocka_unit_test(test_one_bad_result_among_many),
        cmocka_unit_test(test_compute),
        cmocka_unit_test(test_sound_scenes_are_quiet),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
