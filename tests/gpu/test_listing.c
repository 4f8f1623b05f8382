/* What `compile` tells a shader's author: the code of each line, and a table over many shaders. */
#include <jansson.h>
#include <sys/stat.h>

#include "tests/gpu/support.h"

#define HEAD "#version 450\nlayout(binding = 0) buffer B { float b[]; };\nvoid main() {\n"
#define SHORT HEAD "b[0] = b[1] + 1;\n}\n"
#define LONG HEAD "b[0] = sin(b[1]) * b[2] + sqrt(b[3]) * b[4];\n}\n"

static const char *const targets[] = {"cpu", "gfx1030", "gfx1100", "sm_90"};

/* Eight values are live on line 5, and then only one. */
static const char *write_staged_shader(void)
{
    write_text("staged.comp", HEAD "uint i = gl_GlobalInvocationID.x; vec4 p = vec4(b[i], b[i + 64], b[i + "
                                   "128], b[i + 192]), q = p * p;\n"
                                   "while (p.x < 9) { p = p.yzwx * q + 1; q = q.wxyz - p; }\n"
                                   "float x = dot(p, q);\n"
                                   "while (x < 99) x = x * x + 2;\n"
                                   "b[i] = x;\n}\n");
    return "staged.comp";
}

static void assembly_quotes_its_source(void **state)
{
    (void)state;
    for (size_t t = 0; t < COUNT_OF(targets); t++)
        assert_contains(succeed(WORDS(TILEWAVE, "compile", write_staged_shader(), "--target", targets[t],
                                      "--emit", "asm")),
                        " staged.comp:7: while (x < 99) x = x * x + 2;\n");
}

static json_int_t number(const json_t *object, const char *key)
{
    assert_true(json_is_integer(json_object_get(object, key)));
    return json_integer_value(json_object_get(object, key));
}

static json_t *compile_to_json(const char *operand, const char *target, const char *form)
{
    json_t *result = json_loads(
        succeed(WORDS(TILEWAVE, "compile", operand, "--target", target, "--emit", form, "--json")), 0, NULL);
    assert_non_null(result);
    return result;
}

static void the_lines_add_up_and_show_the_pressure(void **state)
{
    (void)state;
    for (size_t t = 0; t < COUNT_OF(targets); t++) {
        json_t *lines = compile_to_json(write_staged_shader(), targets[t], "lines"), *line;
        json_t *whole = compile_to_json("staged.comp", targets[t], "stats");
        json_int_t total = 0, live[10] = {0};
        size_t i;
        json_array_foreach (lines, i, line) {
            total += number(line, "instructions");
            assert_in_range(number(line, "line"), 0, COUNT_OF(live) - 1);
            live[number(line, "line")] = number(line, "live_registers");
        }
        assert_int_equal(total, number(whole, "instructions"));
        assert_in_range(live[5], 8, 200);
        if (t > 0) /* a CPU's kernel keeps its own values in registers too */
            assert_in_range(live[7], 1, live[5] - 4);
        json_decref(lines);
        json_decref(whole);
    }
}

static void a_table_says_which_shaders_were_helped_and_hurt(void **state)
{
    (void)state;
    mkdir("folder", 0777);
    write_text("folder/better.comp", LONG);
    write_text("folder/worse.comp", SHORT);
    write_text("folder/same.comp", SHORT);
    write_text("folder/gone.comp", SHORT);
    succeed(WORDS(TILEWAVE, "compile", "folder", "--target", "gfx1100", "--emit", "stats", "--json", "-o",
                  "before.json"));
    write_text("folder/better.comp", SHORT);
    write_text("folder/worse.comp", LONG);
    unlink("folder/gone.comp");
    const char *const *compare = WORDS(TILEWAVE, "compile", "folder", "--target", "gfx1100", "--emit",
                                       "stats", "--baseline", "before.json");
    const char *table = succeed(compare);
    assert_contains(table, "helped  better.comp");
    assert_contains(table, "hurt    worse.comp");
    assert_contains(table, "same    same.comp");
    assert_contains(table, "1 helped, 1 hurt, 1 removed");

    write_text("folder/typo.comp", HEAD "oops\n}\n");
    outcome broken = run(compare);
    assert_int_not_equal(broken.status, STATUS_DONE);
    assert_contains(broken.err, "typo.comp:5");
    assert_contains(broken.out, "1 helped, 1 hurt");

    unlink("folder/typo.comp");
    write_text("before.json", "{\"version\": 2, \"shaders\": []}");
    expect_refusal(compare, "before.json");
}

static void every_pass_of_a_scene_is_compiled(void **state)
{
    (void)state;
    const char *scene = TEST_SOURCE_DIR "/demo/examples/trails/trails.scene.json";
    const char *all = succeed(WORDS(TILEWAVE, "compile", scene, "--target", "gfx1100", "--emit", "asm"));
    assert_contains(all, "buffer_a.frag:");
    assert_contains(all, "image.frag:");
    const char *one =
        succeed(WORDS(TILEWAVE, "compile", scene, "--target", "gfx1100", "--emit", "asm", "--pass", "2"));
    assert_contains(one, "image.frag:");
    assert_null(strstr(one, "buffer_a.frag:"));
    expect_refusal(WORDS(TILEWAVE, "compile", scene, "--pass", "nowhere"), "nowhere");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(assembly_quotes_its_source),
        cmocka_unit_test(the_lines_add_up_and_show_the_pressure),
        cmocka_unit_test(a_table_says_which_shaders_were_helped_and_hurt),
        cmocka_unit_test(every_pass_of_a_scene_is_compiled),
    };
    return cmocka_run_group_tests(tests, enter_with_buffers, scratch_leave);
}
