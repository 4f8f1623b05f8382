/* Other programs under `tilewave exec` and `tilewave test --programs`. */
#include "tests/cli/run.h"

#define CUBE "vkcube", "--width", "64", "--height", "64"
#define CUBE_JSON "\"vkcube\", \"--width\", \"64\", \"--height\", \"64\""

static pid_t server;

static const char *start_display(void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip(); /* a sanitized driver loads only into a sanitized program */
#endif
    if (run(WORDS("sh", "-c", "command -v vkcube")).status)
        skip();
    return run_start_display("100x100", &server);
}

static int stop_display(void **state)
{
    (void)state;
    run_stop("server", &server);
    return 0;
}

static void write_program(const char *path, const char *members)
{
    write_text(path, format("{\"version\": 1, %s}", members));
}

static void frames_are_saved_traced_and_counted(void **state)
{
    (void)state;
    const char *display = start_display();
    run_expecting(0, WORDS(display, TILEWAVE, "exec", "--frames", "1:2", "-o", "frames/%04d.png", "--", CUBE,
                           "--c", "4"));
    assert_false(exists("frames/0000.png") || exists("frames/0003.png"));
    picture first = read_picture("frames/0001.png"), second = read_picture("frames/0002.png");
    assert_true(share_differing(&first, &second, 0) > 0);

    const char *text = run_expecting(0, WORDS(display, "TMPDIR=.", TILEWAVE, "exec", "--frames", "2:2",
                                              "--trace", "32,32", "--cost", "--", CUBE, "--c", "4"))
                           .out;
    assert_contains(text, "frame 2, pass 2, draw 0");
    assert_null(strstr(text, "frame 1,"));
    assert_contains(text,
                    format("pixel (32, 32) is (%.4g, ", second.pixels[(size_t)4 * (32 * 64 + 32)] / 255.0));
    assert_contains(text, "OpImageSampleImplicitLod");
    assert_contains(text, "overdraw: 1.00");
    assert_contains(run_expecting(1, WORDS(display, TILEWAVE, "exec", "--frames", "9:9", "-o", "late.png",
                                           "--", CUBE, "--c", "4"))
                        .err,
                    "never presented frame 9");
}

static void a_programs_frames_have_goldens(void **state)
{
    (void)state;
    const char *display = start_display();
    write_program("cube/a.program.json", "\"command\": [" CUBE_JSON ", \"--c\", \"4\"], \"frames\": [0, 3]");
    assert_contains(run_expecting(0, WORDS(display, TILEWAVE, "test", "cube", "--programs", "--update")).out,
                    "2 updated");
    assert_true(exists("cube/a.program.json@3.golden.png"));
    write_program("cube/a.program.json", "\"command\": [" CUBE_JSON "], \"frames\": [0, 3], \"stop\": true");
    assert_contains(run_expecting(0, WORDS(display, TILEWAVE, "test", "cube", "--programs")).out,
                    "2 passed, 0 failed");
    write_program("cube/a.program.json", "\"command\": [" CUBE_JSON ", \"--c\", \"2\"], \"frames\": [0, 3]");
    assert_contains(run_expecting(1, WORDS(display, TILEWAVE, "test", "cube", "--programs")).out,
                    "passed  a.program.json@0\nfailed  a.program.json@3: vkcube never presented frame 3");
}

static void a_programs_outputs_have_goldens(void **state)
{
    (void)state;
    write_fill("own/.fill.frag", "vec4(1, 0, 0, 1)");
    const char *command = format(
        "\"command\": [\"%s\", \"render\", \".fill.frag\", \"--size\", \"8x8\", \"-o\", \"$x; y.png\"]",
        TILEWAVE);
    write_program("own/a.program.json", format("%s, \"outputs\": [\"$x; y.png\"]", command));
    assert_contains(tilewave(1, "test", "own", "--update").out, "add --programs");
    assert_false(exists("own/$x; y.png"));
    tilewave(0, "test", "own", "--programs", "--update");
    tilewave(0, "test", "own/a.program.json", "--programs");
    write_fill("own/.fill.frag", "vec4(0, 1, 0, 1)");
    assert_contains(tilewave(1, "test", "own", "--programs", "--junit", "junit.xml").out,
                    "64 of 64 pixels differ");
    assert_contains(read_text("junit.xml"), "<failure");

    write_program("own/b.program.json", format("%s, \"outputs\": [\"a.program.json\"]", command));
    assert_contains(tilewave(1, "test", "own/b.program.json", "--programs").out,
                    "did not write a.program.json");
}

static void a_run_that_goes_wrong_fails_and_writes_no_golden(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\"command\": [\"sh\", \"-c\", \"echo last words; kill -SEGV $$\"]",
         "sh crashed: Segmentation fault\n        last words"},
        {"\"command\": [\"false\"]", "false failed with exit status 1"},
        {"\"command\": [\"true\"]", "true never used Tilewave"},
        {"\"command\": [\"./missing\"]", "./missing: cannot run"},
        {"\"command\": [\"sleep\", \"100\"], \"timeout\": 0.1", "sleep passed its time limit of 0.1 seconds"},
        {"\"command\": \"sleep 100\"", "expected a list of words"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_program("bad/a.program.json", format("%s, \"frames\": [0]", cases[i][0]));
        outcome result = tilewave(1, "test", "bad", "--programs", "--update");
        assert_contains(format("%s%s", result.out, result.err), cases[i][1]);
        assert_false(exists("bad/a.program.json@0.golden.png"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(frames_are_saved_traced_and_counted, stop_display),
        cmocka_unit_test_teardown(a_programs_frames_have_goldens, stop_display),
        cmocka_unit_test(a_programs_outputs_have_goldens),
        cmocka_unit_test(a_run_that_goes_wrong_fails_and_writes_no_golden),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
