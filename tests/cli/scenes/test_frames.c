/* tilewave render --frames. */
#include <sys/stat.h>
#include <unistd.h>

#include "tests/cli/run.h"

static const char clock_shader[] =
    "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime, float(iFrame) / 10., iTimeDelta, 1); }";

static void frames_are_numbered_files(void **state)
{
    (void)state;
    write_text("clock.frag", clock_shader);
    tilewave(0, "render", "clock.frag", "--size", "2x2", "--frames", "2:4", "--fps", "5", "-o",
             "100%s/f%03d.png");
    picture last = read_picture("100%s/f004.png");
    assert_pixel(&last, 0, 0, 0xcc6633);
    assert_true(access("100%s/f002.png", F_OK) == 0 && access("100%s/f001.png", F_OK) &&
                access("100%s/f005.png", F_OK));
    assert_contains(tilewave(2, "render", "clock.frag", "--frames", "0:1", "-o", "f.png").err, "%04d");
    assert_contains(tilewave(2, "render", "clock.frag", "--frames", "3:1", "-o", "-").err, "FIRST:LAST");
}

static void frames_are_raw_pixels_on_standard_output(void **state)
{
    (void)state;
    write_text("clock.frag", clock_shader);
    outcome result =
        tilewave(0, "render", "clock.frag", "--size", "3x2", "--frames", "0:4", "--fps", "5", "-o", "-");
    struct stat info;
    assert_true(stat("run.out", &info) == 0 && info.st_size == 5 * 3 * 2 * 4);
    picture frames = {.width = 3, .height = 10, .pixels = (uint8_t *)result.out};
    assert_pixel(&frames, 0, 0, 0x000033);
    assert_pixel(&frames, 2, 9, 0xcc6633);
    assert_string_equal(result.err, "");
}

static void a_frame_with_feedback_is_the_same_alone_and_in_a_run(void **state)
{
    (void)state;
    const char *scene = DEMO_EXAMPLES "trails/trails.scene.json";
    tilewave(0, "render", scene, "--time", "0", "--frames", "27:30", "-o", "t%d.png");
    tilewave(0, "render", scene, "--time", "0.5", "-o", "alone.png");
    tilewave(0, "diff", "t30.png", "alone.png");
    tilewave(1, "diff", "t29.png", "alone.png");
}

static void a_terminal_shows_progress_and_the_time_left(void **state)
{
    (void)state;
    write_text("clock.frag", clock_shader);
    outcome result =
        run(WORDS("TERM=xterm", "script", "-qec",
                  format("'%s' render clock.frag --size 2x2 --frames 0:2 -o p%%d.png </dev/null", TILEWAVE),
                  "/dev/null"));
    if (result.status == 127)
        skip();
    assert_int_equal(result.status, 0);
    assert_contains(result.out, "[3/3, ");
    assert_contains(result.out, " left] clock.frag");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_numbered_files),
        cmocka_unit_test(frames_are_raw_pixels_on_standard_output),
        cmocka_unit_test(a_frame_with_feedback_is_the_same_alone_and_in_a_run),
        cmocka_unit_test(a_terminal_shows_progress_and_the_time_left),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
