/* The words of TILEWAVE_DEBUG, through the command. Above all, skipping a pass changes no pixel. */
#include <glob.h>

#include "passes/runner.h"
#include "tests/cli/run.h"

static const char COMMAND[] = TILEWAVE;
static const char SCENE[] = DEMO_SCENES "fireflies.frag";

static const char *skip_every_optional_pass(void)
{
    const char *words = "TILEWAVE_DEBUG=validate";
    for (pass_id id = 0; id < PASS_COUNT; id++) {
        if (pass_table[id].optional)
            words = format("%s,skip=%s", words, pass_table[id].name);
    }
    return words;
}

static void check_same_pixels(const char *scene, const picture *expected, const char *variable)
{
    picture found = render_with(variable, require_tilewave(), scene, "96x54", WORDS("--time", "2"));
    if (share_differing(expected, &found, 0) != 0)
        fail_msg("%s changes %s", variable, scene);
}

static void skipping_a_pass_changes_no_pixel(void **state)
{
    (void)state;
    static const pass_id loop_passes[] = {
        PASS_HOIST, PASS_PEEL, PASS_UNROLL, PASS_REDUCE_STRENGTH, PASS_UNROLL_PARTIALLY, PASS_FISSION};
    const char *driver = require_tilewave();
    glob_t found;
    assert_int_equal(glob(DEMO_SCENES "*.{frag,glb}", GLOB_BRACE, NULL, &found), 0);
    for (char **scene = found.gl_pathv; *scene; scene++) {
        picture expected =
            render_with("TILEWAVE_DEBUG=validate", driver, *scene, "96x54", WORDS("--time", "2"));
        assert_true(is_lively(&expected));
        for (size_t i = 0; i < COUNT_OF(loop_passes); i++)
            check_same_pixels(*scene, &expected,
                              format("TILEWAVE_DEBUG=skip=%s", pass_table[loop_passes[i]].name));
        check_same_pixels(*scene, &expected, skip_every_optional_pass());
    }
    globfree(&found);
}

static outcome compile_with(const char *words)
{
    outcome result = run(WORDS(format("TILEWAVE_DEBUG=%s", words), COMMAND, "compile", SCENE));
    assert_int_equal(result.status, 0);
    return result;
}

static void only_optional_passes_can_be_skipped(void **state)
{
    (void)state;
    const char *usual = compile_with("").out;
    assert_string_not_equal(compile_with("skip=unroll").out, usual);
    assert_string_equal(compile_with("skip=fuse,skip=inline").out, usual);
}

static void dumps_and_times_go_to_standard_error(void **state)
{
    (void)state;
    outcome one = compile_with("dump=unroll");
    assert_contains(one.err, "# after unroll\nversion");
    assert_null(strstr(one.err, "# after cse"));
    assert_string_equal(one.out, compile_with("").out);
    assert_contains(compile_with("dump=all").err, "# after cse");
    assert_contains(compile_with("times").err, "optimize total");
}

static void help_is_printed_once(void **state)
{
    (void)state;
    const char *help = compile_with("help").err;
    for (pass_id id = 0; id < PASS_COUNT; id++)
        assert_contains(help, pass_table[id].summary);
    assert_contains(help, "width=N");
    assert_null(strstr(strstr(help, "width=N") + 1, "width=N"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skipping_a_pass_changes_no_pixel),
        cmocka_unit_test(only_optional_passes_can_be_skipped),
        cmocka_unit_test(dumps_and_times_go_to_standard_error),
        cmocka_unit_test(help_is_printed_once),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
