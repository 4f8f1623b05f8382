/* Shaders and models as people save them, from files/. */
#include "tests/cli/run.h"

#define FILES TEST_SOURCE_DIR "/tests/cli/scenes/files/"

enum {
    GREEN = 0x00ff00
};

static const char *warnings;

static picture draw(const char *name, const char *size, const char *option, const char *value)
{
    warnings = tilewave(0, "render", format(FILES "%s", name), "--size", size, "--device", require_driver(),
                        "-o", "out.png", option, value)
                   .err;
    return read_picture("out.png");
}

static void each_file_gives_its_colour(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        uint32_t rgb;
        const char *option, *value;
    } cases[] = {
        {"st_cubemap_tab.json", .rgb = GREEN},
        {"st_buffer_mipmap.json", .rgb = 0x808080},
        {"sampler3d.frag", 0xffffff, "--channel", "0=builtin:noise"},
        {"hw_performance.frag", .rgb = GREEN},
        {"own_min3.frag", .rgb = GREEN},
        {"macro_empty_argument.frag", .rgb = GREEN},
        {"macro_if_in_argument.frag", .rgb = GREEN},
        {"own-texture-name-a.frag", 0x663300, .option = "--channel=0=builtin:noise"},
        {"es_invalid.frag", .rgb = 0xff0000},
        {"include_semicolon.frag", .rgb = GREEN},
        {"tabs/Image.glsl", .rgb = GREEN},
        {"vscode-channel-a.glsl", .rgb = 0x663300},
        {"gv_buffer.frag", .rgb = GREEN},
        {"gv_camera.frag", .rgb = GREEN},
        {"gv_varyings.frag", .rgb = 0x877800},
        {"green.spv", .rgb = GREEN},
        {"spv.scene.json", .rgb = GREEN},
        {"green.hlsl", .rgb = GREEN},
        {"mouse.frag", 0x804000, "--mouse", "8,4"},
        {"define.frag", 0xff0000, .option = "-DLEVEL=1.0"},
        {"height16.frag", 0x9f9f9f, "--channel", "0=" FILES "height16.png"},
        {"comments.scene.json", .rgb = 0xff0000},
        {"quad.gltf", .rgb = GREEN},
        {"draco.gltf", .rgb = GREEN},
        {"meshopt.glb", .rgb = GREEN},
        {"webp.gltf", .rgb = GREEN},
        {"variants.gltf", 0xff0000, "--variant", "red"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        picture p = draw(cases[i].name, "16x16", cases[i].option, cases[i].value);
        if (*warnings || !pixel_is(&p, 8, 8, cases[i].rgb))
            fail_msg("%s is not %06x, or says: %s", cases[i].name, cases[i].rgb, warnings);
    }
}

static void missing_media_has_a_stand_in_of_its_kind(void **state)
{
    (void)state;
    picture p = draw("pasted_cubemap.frag", "16x16", NULL, NULL);
    assert_contains(warnings, "builtin:sky stands in");
    assert_true(is_lively(&p));
    p = draw("st_volume.json", "16x16", NULL, NULL);
    assert_pixel(&p, 8, 8, 0xffffff);
    p = draw("st_font.json", "32x32", NULL, NULL);
    assert_contains(warnings, "builtin:font stands in");
    size_t inked = 0;
    for (size_t i = 0; i < picture_pixel_count(&p); i++)
        inked += p.pixels[4 * i] > 128;
    assert_in_range(inked, 30, 300);
}

static void materials_and_instances(void **state)
{
    (void)state;
    static const char *const green[] = {"spec_gloss.gltf", "transmission.gltf"};
    for (size_t i = 0; i < COUNT_OF(green); i++) {
        const uint8_t *pixel = draw(green[i], "16x16", NULL, NULL).pixels + 4 * (size_t)(8 * 16 + 8);
        assert_string_equal(warnings, "");
        assert_true(pixel[1] > 100 + MAX(pixel[0], pixel[2]));
    }
    picture p = draw("instancing.gltf", "16x16", NULL, NULL);
    assert_false(pixel_is(&p, 8, 8, GREEN));
    assert_pixel(&p, 2, 8, GREEN);
    assert_pixel(&p, 13, 8, GREEN);
}

static void other_formats_look_like_their_references(void **state)
{
    (void)state;
    static const char *const red[] = {"ref-red.gltf", "vertex-srgb-a.ply", "mtl-tr-a.obj", "mtl-kd-a.obj"};
    for (size_t i = 0; i < COUNT_OF(red); i++) {
        picture p = draw(red[i], "64x64", NULL, NULL);
        assert_pixel(&p, 26, 36, 0xbc3636);
    }
    static const char *const pairs[][2] = {{"far-away-a.ply", "ref-cube.stl"},
                                           {"stl-refused-a.stl", "ref-cube.stl"},
                                           {"stl-refused-c.stl", "ref-cube.stl"},
                                           {"ply-refused-a.ply", "ref-cube.stl"},
                                           {"fbx-z-up-a.fbx", "ref-y-up-a.fbx"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        picture p = draw(pairs[i][0], "64x64", NULL, NULL),
                reference = draw(pairs[i][1], "64x64", NULL, NULL);
        if (share_differing(&p, &reference, 2) > 0.002)
            fail_msg("%s differs from %s", pairs[i][0], pairs[i][1]);
    }
    const uint8_t *pixel = draw("latin1.obj", "16x16", NULL, NULL).pixels + 4 * (size_t)(8 * 16 + 8);
    assert_string_equal(warnings, "");
    assert_true(pixel[1] > 60 + MAX(pixel[0], pixel[2]));
    draw("abs_texture.obj", "16x16", NULL, NULL);
    assert_contains(warnings, "drawn without");
}

static void a_refusal_names_the_line_or_the_dialect(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"stray_quote.frag", "stray_quote.frag:2: "},
                                           {"green.wgsl", "WGSL"},
                                           {"isf.fs", "ISF"},
                                           {"twigl.frag", "twigl"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *message = tilewave(2, "render", format(FILES "%s", cases[i][0]), "-o", "none.png").err;
        assert_contains(message, cases[i][1]);
        assert_string_equal(strchr(message, '\n'), "\n");
    }
    write_text("two.frag", "void mainImage(out vec4 c, vec2 p) {\nc.x = one;\nc.y = two;\n}\n");
    assert_contains(tilewave(2, "render", "two.frag", "-o", "none.png").err, "\ntwo.frag:3: 'two'");
    write_text("a.scene.json", "{\"version\": 1, \"fragment\": \"two.frag\", \"animation\": 1}");
    assert_null(strstr(tilewave(2, "render", "a.scene.json", "-o", "none.png").err, "did you mean"));
}

static void the_site_allows_more_than_glslang(void **state)
{
    (void)state;
    write_text(
        "s.frag",
        format("#define ON;\n#define LOW-1.\n#define NOTE \"%01000d\"\n#ifdef ON\n"
               "const mat2 m = transpose(mat2(1));\n#endif\n"
               "void mainImage(out vec4 c, vec2 p) { float dmat2 = m[0].x; st_assert(iCh0.size.x >= 0.);\n"
               "c = vec4(LOW, dmat2, 0, 1); }\n",
               0));
    picture p = render("s.frag", "2x2", NULL);
    assert_pixel(&p, 0, 0, GREEN);
    write_text("s.frag", "void mainImage(out vec4 c, vec2 p) { st_assert(p.x < 1., 2); c = vec4(1); }\n");
    p = render("s.frag", "2x1", NULL);
    assert_pixel(&p, 0, 0, 0xffffff);
    assert_pixel(&p, 1, 0, 0x0000ff);
}

static void keys_and_include_folders(void **state)
{
    (void)state;
    write_text("lib/keys.glsl",
               "float key(int code) { return texelFetch(iChannel0, ivec2(code, 0), 0).x; }\n");
    write_text("own/s.frag", "#include <keys.glsl>\nvoid mainImage(out vec4 c, vec2 p) { c = vec4(key(65), "
                             "key(37), key(87), 1); }\n");
    picture p = render("own/s.frag", "1x1",
                       WORDS("-I", "lib", "--channel=0=builtin:keyboard", "--key=left", "--key=w"));
    assert_pixel(&p, 0, 0, 0x00ffff);
}

static void the_other_commands_take_them_too(void **state)
{
    (void)state;
    require_tilewave();
    assert_contains(tilewave(0, "compile", (FILES "no_version.vert")).out, "vertex");
    const char *findings = tilewave(1, "check", (FILES "es_invalid.frag"), "--size=2x2").out;
    assert_contains(findings, "es_invalid.frag:2: WebGL refuses");
    assert_contains(findings, "es_invalid.frag:3: WebGL refuses");
    tilewave(0, "check", (FILES "green.spv"), "--size=2x2");
    tilewave(1, "diff", (FILES "diff-clear-a1.png"), (FILES "diff-clear-a2.png"));
    tilewave(0, "diff", (FILES "diff-clear-a1.png"), (FILES "diff-clear-a2.png"), "--ignore-transparent");
}

static void run_takes_push_constants_and_images(void **state)
{
    (void)state;
    require_tilewave();
    write_bytes("k.bin", &(float){2}, sizeof(float));
    write_bytes("v.bin", (float[4]){0}, sizeof(float[4]));
    tilewave(0, "run", (FILES "push.comp"), "--push=k.bin", "--buffer=0=v.bin", "--out=0=v.bin",
             "--against=interp", "--against=gfx1100");
    assert_memory_equal(read_text("v.bin"), ((float[]){2, 2, 2, 2}), sizeof(float[4]));
    assert_contains(tilewave(2, "run", (FILES "push.comp"), "--buffer=0=v.bin").err, "--push FILE");

    tilewave(0, "run", (FILES "image.comp"), "--out=0=green.png");
    picture p = read_picture("green.png");
    assert_int_equal(picture_pixel_count(&p), 64);
    assert_pixel(&p, 7, 7, GREEN);
    write_text("swap.comp",
               "#version 450\nlayout(local_size_x = 8) in;\nlayout(binding = 0) uniform sampler2D from;\n"
               "layout(binding = 2, rgba8ui) uniform uimage2D to;\n"
               "void main() { imageStore(to, ivec2(gl_GlobalInvocationID), uvec4(texture(from, "
               "vec2(.5)).grba * vec4(99, 0, 0, 255))); }\n");
    tilewave(0, "run", "swap.comp", "--image=0=green.png", "--image=2=green.png", "--out=2=swapped.png");
    p = read_picture("swapped.png");
    assert_pixel(&p, 7, 0, 0x630000);
    assert_pixel(&p, 7, 1, GREEN);
    assert_contains(tilewave(2, "run", "swap.comp", "--image=0=green.png", "--out=2=green.png").err,
                    "--image reads this file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_file_gives_its_colour),
        cmocka_unit_test(missing_media_has_a_stand_in_of_its_kind),
        cmocka_unit_test(materials_and_instances),
        cmocka_unit_test(other_formats_look_like_their_references),
        cmocka_unit_test(a_refusal_names_the_line_or_the_dialect),
        cmocka_unit_test(the_site_allows_more_than_glslang),
        cmocka_unit_test(keys_and_include_folders),
        cmocka_unit_test(the_other_commands_take_them_too),
        cmocka_unit_test(run_takes_push_constants_and_images),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
