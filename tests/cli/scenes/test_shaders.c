/* Fragment shaders look as they do on Shadertoy. */
#include <glob.h>

#include "tests/cli/run.h"

static picture render_body(const char *body, const char *size, const char *const *options)
{
    write_text("s.frag", format("void mainImage(out vec4 c, in vec2 p) { %s }\n", body));
    return render("s.frag", size, options);
}

static void the_origin_is_at_the_bottom_left(void **state)
{
    (void)state;
    picture p =
        render_body("c = vec4(p * 20. / 255., gl_FragCoord.y == p.y && dFdy(p.y) > 0., 1);", "5x7", NULL);
    assert_pixel(&p, 0, 6, 0x0a0aff);
    assert_pixel(&p, 4, 0, 0x5a82ff);
}

static void colour_is_stored_as_written_and_opaque(void **state)
{
    (void)state;
    picture p = render_body("if (p.x > 2.) discard; c = vec4(0.5, 2, -1, 0.25);", "4x1", NULL);
    assert_pixel(&p, 0, 0, 0x80ff00);
    assert_pixel(&p, 3, 0, 0x000000);
}

static void the_inputs_follow_the_options(void **state)
{
    (void)state;
    picture p = render_body(
        "vec3 values[] = vec3[](iResolution * 10., vec3(iTime, iGlobalTime, iChannelTime[3]) * 40.,"
        "    vec3(iFrame, iFrameRate, iTimeDelta * 6000.), vec3(iDate.x - 1900., iDate.w * 40., iSampleRate "
        "/ 441.),"
        "    iMouse.xyz + 9., iChannelResolution[2] / 2. + 0. * texture(iChannel2, p).x);"
        "c = vec4(values[int(p.x)] / 255., 1);",
        "6x3", WORDS("--time", "2.5"));
    static const uint32_t expected[] = {0x3c1e0a, 0x646464, 0x963c64, 0x646464, 0x090909, 0x808000};
    for (uint32_t x = 0; x < COUNT_OF(expected); x++)
        assert_pixel(&p, x, 1, expected[x]);
}

static void a_channel_shows_its_picture_upright(void **state)
{
    (void)state;
    picture given = {.width = 2,
                     .height = 2,
                     .pixels = (uint8_t[]){200, 0, 0, 255, 0, 100, 0, 255, 0, 0, 50, 255, 9, 9, 9, 255}};
    tw_error error;
    assert_true(picture_write("given.png", &given, &error));
    picture p = render_body("c = texture2D(iChannel3, p / iResolution.xy + 2.);", "2x2",
                            WORDS("--channel", "3=given.png"));
    assert_true(share_differing(&p, &given, 1) == 0);
    p = render_body("c = textureLod(iChannel3, p, 1.);", "1x1", WORDS("--channel=3=given.png"));
    assert_pixel(&p, 0, 0, 0x341b0f);
}

static void every_channel_has_a_default(void **state)
{
    (void)state;
    for (int channel = 0; channel < 4; channel++) {
        picture p = render_body(format("c = texture(iChannel%d, p / 256.);", channel), "64x64", NULL);
        assert_true(is_lively(&p));
        assert_contains(
            tilewave(0, "render", "s.frag", "--size=2x2", "--device", require_driver(), "-o", "s.png").err,
            format("stands in for iChannel%d; --channel %d=FILE", channel, channel));
    }
}

static void a_plain_main_is_drawn_the_same_way_up(void **state)
{
    (void)state;
    write_text("plain.GLSL",
               "#version 450\nlayout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 color;\n"
               "void main() { color = vec4(uv, gl_FragCoord.y / 2., 0); }\n");
    picture p = render("plain.GLSL", "2x2", NULL);
    assert_pixel(&p, 0, 0, 0x40bfbf);
}

/* It is read back in several bands. */
static void a_large_picture_is_whole(void **state)
{
    (void)state;
    picture p = render_body(
        "ivec2 at = ivec2(p); c = vec4(at.y & 255, at.y / 256 * 32, at.x & 255, 0) / 255.;", "999x701", NULL);
    for (uint32_t y = 0; y < 701; y++)
        assert_pixel(&p, 998, 700 - y, (y & 255) << 16 | y / 256 * 32 << 8 | (998 & 255));
}

static void all_kodi_visualizations_render_unchanged(void **state)
{
    (void)state;
    const char *folder = require_path("/usr/share/kodi/addons/visualization.shadertoy/resources/shaders");
    glob_t found;
    assert_int_equal(glob(format("%s/*.frag.glsl", folder), 0, NULL, &found), 0);
    size_t rendered = 0;
    for (char **path = found.gl_pathv; *path; path++) {
        if (strstr(*path, "/main_"))
            continue;
        picture p = render(*path, "160x90", WORDS("--time", "7"));
        if (!is_lively(&p))
            fail_msg("%s is blank", *path);
        rendered++;
    }
    globfree(&found);
    assert_true(rendered >= 33);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_origin_is_at_the_bottom_left),
        cmocka_unit_test(colour_is_stored_as_written_and_opaque),
        cmocka_unit_test(the_inputs_follow_the_options),
        cmocka_unit_test(a_channel_shows_its_picture_upright),
        cmocka_unit_test(every_channel_has_a_default),
        cmocka_unit_test(a_plain_main_is_drawn_the_same_way_up),
        cmocka_unit_test(a_large_picture_is_whole),
        cmocka_unit_test(all_kodi_visualizations_render_unchanged),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
