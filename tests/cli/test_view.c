/* The viewer in a real window, on an X server of the test's own, driven by xdotool. */
#include <endian.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "tests/cli/run.h"
#include "tests/client/square.h"

enum {
    /* The words of an XWD file's header. */
    XWD_HEADER_SIZE = 0,
    XWD_BYTES_PER_LINE = 12,
    XWD_COLOR_COUNT = 19,
    XWD_COLOR_SIZE = 12
};

static struct {
    pid_t server, viewer;
    const char *display, *window;
} session;

#define xdotool(...) run(WORDS(session.display, "xdotool", __VA_ARGS__))

static const char *first_line(const char *text)
{
    return format("%.*s", (int)strcspn(text, "\n"), text);
}

/* Xvfb keeps its screen in a file, as 0xRRGGBB words. */
static uint32_t screen_pixel(uint32_t x, uint32_t y)
{
    const char *file = read_text("Xvfb_screen0");
    const uint32_t *header = (const uint32_t *)file;
    const char *pixels =
        file + be32toh(header[XWD_HEADER_SIZE]) + be32toh(header[XWD_COLOR_COUNT]) * XWD_COLOR_SIZE;
    uint32_t pixel;
    memcpy(&pixel, pixels + y * be32toh(header[XWD_BYTES_PER_LINE]) + 4 * x, sizeof pixel);
    return pixel & 0xffffff;
}

static bool title_has(const char *part)
{
    return strstr(xdotool("getwindowname", session.window).out, part) != NULL;
}

/* `size` is an option, or NULL. */
static void open_viewer_at(const char *scene, const char *size)
{
    const char *device = require_driver();
    if (run(WORDS("xdotool", "version")).status == 127)
        skip();
    session.display = run_start_display("200x150", &session.server);
    session.viewer = run_start("viewer", WORDS(session.display, "SDL_VIDEODRIVER=x11", TILEWAVE, "view",
                                               scene, "--device", device, size));
    eventually(*(session.window = first_line(xdotool("search", "--name", " fps ").out)));
    xdotool("windowmove", "--sync", session.window, "0", "0", "windowfocus", session.window, "mousemove",
            "50", "50");
}

static void open_viewer(const char *scene)
{
    open_viewer_at(scene, "--size=100x100");
}

static int close_session(void **state)
{
    (void)state;
    run_stop("viewer", &session.viewer);
    run_stop("server", &session.server);
    return 0;
}

static void reloads_on_save_and_keeps_the_last_good_shader(void **state)
{
    (void)state;
    write_fill("live.frag", "vec4(1, 0, p.y > 50., 1)");
    open_viewer("live.frag");
    eventually(screen_pixel(20, 20) == 0xff00ff && screen_pixel(20, 80) == 0xff0000);

    write_fill("live.frag", "vec4(0, 1, 0, 1)");
    eventually(screen_pixel(20, 20) == 0x00ff00);

    write_fill("live.frag", "oops");
    eventually(title_has("live.frag:3: 'oops'"));
    assert_contains(read_text("viewer.err"), "live.frag:3: 'oops' : undeclared identifier\n");
    xdotool("windowsize", session.window, "160", "120");
    eventually(screen_pixel(150, 110) == 0x00ff00);

    write_fill("live.frag.new", "vec4(0, iResolution.xy == vec2(160, 120), 1, 1)");
    assert_int_equal(rename("live.frag.new", "live.frag"), 0);
    eventually(screen_pixel(20, 20) == 0x00ffff && !title_has("oops"));

    write_text("live.frag", "#include \"part.glsl\"\n");
    eventually(title_has("part.glsl: cannot open"));
    write_fill("part.glsl", "vec4(1, 1, 0, 1)");
    eventually(screen_pixel(20, 20) == 0xffff00);

    xdotool("key", "Escape");
    eventually(xdotool("getwindowname", session.window).status != 0);
    outcome end = run_wait("viewer", session.viewer);
    session.viewer = 0;
    if (end.status)
        fail_msg("the viewer ended with %d: %s", end.status, end.err);
}

static void a_save_during_a_reload_is_reloaded(void **state)
{
    (void)state;
    write_fill("busy.frag", "vec4(1, 0, 0, 1)");
    open_viewer("busy.frag");
    write_fill("new.glsl", "vec4(0, 0, 1, 1)");
    struct pollfd was_read = {.fd = inotify_init1(IN_CLOEXEC), .events = POLLIN};
    assert_true(inotify_add_watch(was_read.fd, "new.glsl", IN_ACCESS) >= 0);
    write_text("busy.frag", "#include \"new.glsl\"\n");
    assert_int_equal(poll(&was_read, 1, 1000 * PATIENCE_SECONDS), 1);
    write_fill("new.glsl", "vec4(0, 1, 0, 1)");
    close(was_read.fd);
    eventually(screen_pixel(20, 20) == 0x00ff00);
}

static void pausing_stops_time_but_not_the_mouse(void **state)
{
    (void)state;
    write_fill("clock.frag", "p.y > 50. ? vec4(ivec4(iFrame) >> ivec4(16, 8, 0, 0) & 255) / 255. : "
                             "vec4(floor(iMouse.xy) / 255., iMouse.z > 0., 1)");
    open_viewer("clock.frag");
    xdotool("key", "space");
    eventually(title_has("paused"));
    xdotool("mousemove", "10", "10", "mousedown", "1", "mousemove", "32", "35");
    eventually(screen_pixel(80, 80) == 0x2040ff);
    uint32_t frame = screen_pixel(80, 10);
    xdotool("mouseup", "1");
    eventually(screen_pixel(80, 80) == 0x204000);
    assert_int_equal(screen_pixel(80, 10), frame);
    xdotool("key", "space");
    eventually(screen_pixel(80, 10) > frame);
}

static void the_mouse_orbits_zooms_and_pans_a_model(void **state)
{
    (void)state;
    square_write(
        "square.gltf",
        "{'materials': [{'extensions': {'KHR_materials_unlit': {}}}],"
        " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1, 'material': 0}]}]}");
    open_viewer("square.gltf");
    eventually(screen_pixel(50, 25) == 0xffffff);
    xdotool("click", "--repeat", "12", "--delay", "5", "5");
    eventually(screen_pixel(50, 25) != 0xffffff && screen_pixel(50, 50) == 0xffffff);
    /* Half a turn shows the back, which is culled. */
    xdotool("mousemove", "2", "50", "mousedown", "1", "mousemove", "98", "50", "mouseup", "1");
    eventually(screen_pixel(50, 50) != 0xffffff);
    xdotool("key", "r");
    eventually(screen_pixel(50, 25) == 0xffffff);
    xdotool("mousemove", "50", "10", "mousedown", "3", "mousemove", "50", "60", "mouseup", "3");
    eventually(screen_pixel(50, 25) != 0xffffff && screen_pixel(50, 75) == 0xffffff);
}

static void a_scene_file_gives_the_size_and_the_time(void **state)
{
    (void)state;
    write_fill("late.frag", "vec4(0, iTime >= 1000., 1, 1)");
    write_text("late.scene.json",
               "{\"version\": 1, \"size\": [90, 70], \"time\": 1000, \"fragment\": \"late.frag\"}");
    open_viewer_at("late.scene.json", NULL);
    eventually(title_has("90x70") && screen_pixel(20, 20) == 0x00ffff);
}

static void a_click_traces_and_a_key_saves_the_picture(void **state)
{
    (void)state;
    write_fill("ramp.frag", "vec4(floor(p) / 255., 0, 1)");
    open_viewer("ramp.frag");
    xdotool("mousemove", "30", "9");
    eventually(title_has("pixel 30,9 is 30 90 0"));
    xdotool("click", "1", "key", "s", "key", "s");
    eventually(strstr(read_text("viewer.out"), "pixel (30, 9) is"));
    assert_contains(read_text("viewer.out"), "p = (30.5, 90.5)");
    eventually(access("ramp-0001.png", F_OK) == 0);
    tilewave(0, "render", "ramp.frag", "--size", "100x100", "-o", "rendered.png");
    tilewave(0, "diff", "ramp-0001.png", "rendered.png");
}

static void it_waits_for_a_good_file_and_idles_while_nothing_moves(void **state)
{
    (void)state;
    write_fill("draft.frag", "oops");
    open_viewer("draft.frag");
    assert_true(title_has("draft.frag:3: 'oops'"));
    write_fill("draft.frag", "vec4(0, 1, iMouse.x, 1)");
    eventually(screen_pixel(20, 20) == 0x00ff00 && title_has(" 0 fps (still)"));
    write_fill("draft.frag", "vec4(0, 0, iDate.w >= 0., 1)");
    eventually(screen_pixel(20, 20) == 0x0000ff);
    write_fill("draft.frag", "vec4(float(iFrame & 1), 0, 0, 1)");
    eventually(screen_pixel(20, 20) == 0xff0000);
    eventually(screen_pixel(20, 20) == 0x000000);
}

static void keys_scrub_time_or_go_to_the_scene(void **state)
{
    (void)state;
    write_fill("keys.frag",
               "vec4(round(60. * iTime) / 255., texelFetch(iChannel0, ivec2(39, 0), 0).x, 0, 1)");
    write_text(
        "keys.scene.json",
        "{\"version\": 1, \"fragment\": \"keys.frag\", \"textures\": {\"iChannel0\": \"builtin:keyboard\"}}");
    open_viewer("keys.scene.json");
    xdotool("key", "ctrl+space", "ctrl+r", "ctrl+Right", "ctrl+Right", "ctrl+Left", "period", "period",
            "comma");
    eventually(screen_pixel(20, 20) == 0x1f0000);
    xdotool("keydown", "Right");
    eventually(screen_pixel(20, 20) == 0x1fff00);
    xdotool("keyup", "Right");
    eventually(screen_pixel(20, 20) == 0x1f0000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(reloads_on_save_and_keeps_the_last_good_shader, close_session),
        cmocka_unit_test_teardown(a_save_during_a_reload_is_reloaded, close_session),
        cmocka_unit_test_teardown(pausing_stops_time_but_not_the_mouse, close_session),
        cmocka_unit_test_teardown(the_mouse_orbits_zooms_and_pans_a_model, close_session),
        cmocka_unit_test_teardown(a_scene_file_gives_the_size_and_the_time, close_session),
        cmocka_unit_test_teardown(a_click_traces_and_a_key_saves_the_picture, close_session),
        cmocka_unit_test_teardown(it_waits_for_a_good_file_and_idles_while_nothing_moves, close_session),
        cmocka_unit_test_teardown(keys_scrub_time_or_go_to_the_scene, close_session),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
