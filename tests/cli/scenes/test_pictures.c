/* What a render can be written as, and what a texture can be read from. */
#include <stdio.h>
#include <sys/stat.h>

#include "base/os/file.h"
#include "tests/cli/run.h"

#define RENDER(status, ...) tilewave(status, "render", "--device", require_driver(), __VA_ARGS__)

static picture read_deep(const char *path)
{
    picture p;
    tw_error error;
    if (!picture_read(scratch_memory(), path, PICTURE_FILE_DEPTH, &p, &error))
        fail_msg("%s", error.text);
    return p;
}

static void alpha_and_depth_are_kept_when_asked_for(void **state)
{
    (void)state;
    write_fill("s.frag", "vec4(2.5, .1, -1, .25)");
    RENDER(0, "s.frag", "--size=2x2", "--alpha", "-o", "a.png");
    assert_memory_equal(read_deep("a.png").pixels, ((uint8_t[]){255, 26, 0, 64}), 4);
    RENDER(0, "s.frag", "--size=2x2", "--bit-depth=16", "-o", "deep.png");
    picture p = read_deep("deep.png");
    assert_in_range(picture_wide_value(&p, 0, 1), 6553, 6554);
    assert_true(picture_is_opaque(&p));
    RENDER(0, "s.frag", "--size=2x2", "--alpha", "-o", "a.exr");
    assert_memory_equal(read_deep("a.exr").pixels, ((float[]){2.5f, 0.1f, -1, 0.25f}), sizeof(float[4]));
    RENDER(0, "s.frag", "--size=2x2", "-o", "a.jpg");
    p = read_picture("a.jpg");
    assert_pixel(&p, 1, 1, 0xff1a00);
    assert_contains(RENDER(2, "s.frag", "--alpha", "-o", "a.jpg").err, "no alpha channel");
    assert_contains(RENDER(2, "s.frag", "--bit-depth=32", "-o", "a.png").err, "a PNG has 8 or 16");
}

static void a_texture_may_pass_white(void **state)
{
    (void)state;
    write_fill("s.frag", "vec4(4, 2, 1, 1)");
    RENDER(0, "s.frag", "--size=2x2", "-o", "bright.exr");
    write_text("bright.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x83");
    write_fill("s.frag", "texture(iChannel0, p) / 5.");
    static const char *const channels[] = {"--channel=0=bright.exr", "--channel=0=bright.hdr"};
    for (size_t i = 0; i < COUNT_OF(channels); i++) {
        picture p = render("s.frag", "1x1", WORDS(channels[i]));
        assert_pixel(&p, 0, 0, 0xcc6633);
    }
    write_bytes("cut.exr", read_text("bright.exr"), 400);
    assert_contains(RENDER(2, "s.frag", "--channel=0=cut.exr", "-o", "none.png").err, "cut.exr: ");
    write_text("cut.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 9 +X 9\n\x80");
    assert_contains(RENDER(2, "s.frag", "--channel=0=cut.hdr", "-o", "none.png").err, "cut.hdr: ");
}

/* Copies a file, with bytes put in at an offset. */
static void write_with(const char *to, const char *from, size_t offset, const char *bytes, size_t count)
{
    size_t size;
    const char *old = file_read(scratch_memory(), from, &size, &(tw_error){0});
    char *new = arena_alloc(scratch_memory(), size + count, 1);
    memcpy(mempcpy(mempcpy(new, old, offset), bytes, count), old + offset, size - offset);
    write_bytes(to, new, size + count);
}

static void a_photograph_is_upright_and_a_damaged_note_is_harmless(void **state)
{
    (void)state;
    write_fill("s.frag", "vec4(p.x < 16.)");
    RENDER(0, "s.frag", "--size=32x16", "-o", "wide.jpg");
    static const char turn_right[] =
        "\xff\xe1\0\x22"
        "Exif\0\0MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0";
    write_with("tall.jpg", "wide.jpg", 2, turn_right, sizeof turn_right);
    picture p = read_picture("tall.jpg");
    assert_int_equal(p.height, 32);
    assert_pixel(&p, 8, 4, 0xffffff);
    assert_pixel(&p, 8, 28, 0);

    RENDER(0, "s.frag", "--size=32x16", "-o", "wide.png");
    static const char bad_crc[] = "\0\0\0\3tEXta\0b\0\0\0";
    write_with("noted.png", "wide.png", 33, bad_crc, sizeof bad_crc);
    tilewave(0, "diff", "wide.png", "noted.png");
}

static void any_pass_can_be_the_picture(void **state)
{
    (void)state;
    write_text("toy.json",
               "{\"renderpass\": [{\"type\": \"image\", \"code\": \"void mainImage(out vec4 c, vec2 p) { c = "
               "vec4(1); }\"},"
               "{\"type\": \"buffer\", \"name\": \"Buffer A\", \"outputs\": [{\"id\": 257}], \"code\": "
               "\"void mainImage(out vec4 c, vec2 p) { c = vec4(0, p.y > 1., 3, 1); }\"}]}");
    RENDER(0, "toy.json", "--size=1x2", "--pass=Buffer A", "-o", "a.exr");
    assert_memory_equal(read_deep("a.exr").pixels, ((float[]){0, 1, 3, 1, 0, 0, 3, 1}), sizeof(float[8]));
    assert_contains(RENDER(2, "toy.json", "--pass=B", "-o", "a.exr").err, "'Buffer A'");
}

static void a_golden_remembers_its_alpha_and_depth(void **state)
{
    (void)state;
    require_tilewave();
    static const char *const kinds[][3] = {{"--alpha", "s.frag.golden.png", "vec4(.5, 0, 0, .3)"},
                                           {"--bit-depth=16", "s.frag.golden.png", "vec4(.5001, 0, 0, .2)"},
                                           {"--bit-depth=32", "s.frag.golden.exr", "vec4(.5, -1, 0, .2)"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *folder = format("suite%zu", i), *scene = format("%s/s.frag", folder);
        write_fill(scene, "vec4(.5, 0, 0, .2)");
        tilewave(0, "test", folder, "--update", "--size=4x4", kinds[i][0]);
        assert_true(exists(format("%s/%s", folder, kinds[i][1])));
        tilewave(0, "test", folder);
        write_fill(scene, kinds[i][2]);
        assert_contains(tilewave(1, "test", folder, "--report=report").out, "16 of 16 pixels differ");
        assert_int_equal(remove(scene), 0);
        tilewave(0, "test", folder, "--prune");
        assert_false(exists(format("%s/%s", folder, kinds[i][1])));
    }
}

static outcome render_video(const char *ffmpeg, const char *output)
{
    write_text("bin/ffmpeg", format("#!/bin/sh\n%s\n", ffmpeg));
    assert_int_equal(chmod("bin/ffmpeg", *ffmpeg ? S_IRWXU : 0) || (!*ffmpeg && remove("bin/ffmpeg")), 0);
    write_fill("s.frag", "vec4(65 + iFrame) / 255.");
    return run(WORDS("PATH=bin", TILEWAVE, "render", "s.frag", "--size=1x1", "--frames=1:2", "--device",
                     require_driver(), "-o", output));
}

/* The stand-in for ffmpeg writes its arguments and then its input to its last argument. */
static void a_video_goes_through_ffmpeg(void **state)
{
    (void)state;
    assert_int_equal(
        render_video("for last; do :; done; { echo \"$*\"; /bin/cat; } >$last", "-a b.mp4").status, 0);
    assert_contains(read_text("-a b.mp4"), "-s 1x1 -r 60 ");
    assert_contains(read_text("-a b.mp4"), "\nBBB\xff"
                                           "CCC\xff");
    write_text("kept.gif", "precious");
    assert_contains(render_video("echo no encoder >&2; exit 1", "kept.gif").err,
                    "kept.gif: ffmpeg failed: no encoder");
    assert_contains(render_video("", "kept.gif").err, "needs ffmpeg");
    assert_string_equal(read_text("kept.gif"), "precious");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(alpha_and_depth_are_kept_when_asked_for),
        cmocka_unit_test(a_texture_may_pass_white),
        cmocka_unit_test(a_photograph_is_upright_and_a_damaged_note_is_harmless),
        cmocka_unit_test(any_pass_can_be_the_picture),
        cmocka_unit_test(a_golden_remembers_its_alpha_and_depth),
        cmocka_unit_test(a_video_goes_through_ffmpeg),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
