/* However a shader or a scene is saved or phrased, it gives the picture of the clean one, and its errors
 * point at the user's own line. */
#include <iconv.h>

#include "base/os/file.h"
#include "client/load/load.h"
#include "tests/cli/refusal.h"
#include "tests/cli/run.h"

#define MAIN_IMAGE(body) "void mainImage(out vec4 c, in vec2 p) { " body " }\n"

/* At 2x2 and 0.5 s, each shader here is to draw x, y and the time. */
#define CLEAN MAIN_IMAGE("c = vec4(p / iResolution.xy, iTime, 1);")

static void expect_clean(const char *path, const char *const *options)
{
    const char *words[16] = {"--time", "0.5"};
    for (size_t i = 0; options && options[i]; i++)
        words[2 + i] = options[i];
    picture p = render(path, "2x2", words);
    assert_pixel(&p, 0, 0, 0x40bf80);
    assert_pixel(&p, 1, 1, 0xbf4080);
}

static void write_file(const char *path, const char *text)
{
    assert_true(file_make_parent(path, &(tw_error){0}));
    write_text(path, text);
}

static void write_encoded(const char *path, const char *encoding, const char *text)
{
    size_t left = strlen(text), room = 4 * left;
    char *bytes = arena_array(scratch_memory(), char, room), *to = bytes, *from = (char *)text;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &from, &left, &to, &room), 0);
    iconv_close(converter);
    write_bytes(path, bytes, (size_t)(to - bytes));
}

static void files_as_windows_saves_them(void **state)
{
    (void)state;
    write_file("mes scènes/lib/é.glsl", "");
    write_encoded("mes scènes/lib/é.glsl", "UTF-16BE", "// é\r\n#define UV(p) \\\r\n (p / iResolution.xy)");
    write_encoded("mes scènes/Été 1.FRAG", "UTF-16",
                  "#include \"lib\\é.glsl\"\r\u00a0" MAIN_IMAGE("c = vec4(UV(p), iTime, 1);"));
    expect_clean("mes scènes/Été 1.FRAG", NULL);
    write_encoded("s.Scene.JSON", "ISO-8859-1",
                  "{\"version\": 1,\r\n\"fragment\": \"mes scènes\\\\Été 1.FRAG\"}\r\n");
    write_encoded("gpu.json", "UTF-16", read_text(TEST_SOURCE_DIR "/profiles/portable.json"));
    expect_clean("s.Scene.JSON", WORDS("--profile", "gpu.json"));

    write_encoded("s.scene.json", "UTF-16", "{\"version\": 1,\r\n\r\n\"sise\": 1}");
    expect_load_error("s.scene.json", NULL, "s.scene.json:3: sise: unknown key");
    write_text("s.scene.json", "{\"version\": 1,\n\"fragment\": \"shaders\\a.frag\"}");
    assert_contains(tilewave(2, "check", "s.scene.json").err, "in a path, write / or \\\\");
}

static void other_sites_and_versions(void **state)
{
    (void)state;
    static const char *const shaders[] = {
        "#version 100\n#ifdef GL_ES\nprecision highp float;\n#else\n#error\n#endif\n"
        "#define iTime time\n#define iResolution resolution\nuniform float time;\nuniform vec2 mouse, "
        "resolution;\n"
        "varying vec2 surfacePosition;\n" MAIN_IMAGE("c = vec4(surfacePosition + mouse + 1. / iResolution, "
                                                     "iTime, 1);") "void main() { mainImage(gl_FragData[0], "
                                                                   "gl_FragCoord.xy); }",
        "#version 120\nuniform vec2 u_resolution, u_tex1Resolution;\nuniform float u_time;\n"
        "uniform sampler2D texture, u_tex1;\nfloat smooth(float x) { return x; }\n"
        "void main() { float flat = texture2D(texture, vec2(0)).a * texture2D(u_tex1, vec2(0)).a * "
        "u_tex1Resolution.x;\n"
        "gl_FragColor = vec4(gl_FragCoord.xy / u_resolution, smooth(u_time) * flat / 256., 1); }",
        "uniform vec2 iResolution;\nuniform float iFrame;\nfloat iTime = iFrame / 60.;\n" MAIN_IMAGE(
            "c = vec4(p / iResolution, iTime, 1);"),
        "#if __VERSION__ < 130\nfloat round(float x) { return 0.; }\n#endif\nfloat fma(float a, float b, "
        "float c) { return a; }\n"
        "vec2 sample = gl_FragCoord.xy / round(2.2);\n" MAIN_IMAGE(
            "c = vec4(sample, fma(iTime, 9., 9.), 1);"),
        "vec2 round(vec2 x, float step) { return round(x / step) * step; }\n" MAIN_IMAGE(
            "c = vec4(round(p / 2.1, .25), iTime, 1);"),
        "#define mainImage(O, U) O = vec4(U / iResolution.xy, iTime, 1)",
        "uniform samplerCube iChannel0;\n" MAIN_IMAGE(
            "c = vec4(p / 2., iTime, 1) * textureCube(iChannel0, vec3(p, 1)).a;"),
    };
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        write_text("s.frag", shaders[i]);
        expect_clean("s.frag", NULL);
    }
}

static void the_backbuffer_is_the_frame_before(void **state)
{
    (void)state;
    write_text("s.frag",
               "uniform sampler2D backbuffer;\nvoid main() { vec2 p = gl_FragCoord.xy / 2.;\n"
               "gl_FragColor = vec4(p, max(texture2D(backbuffer, p).b, 4. / 255.) + 4. / 255., 1); }");
    expect_clean("s.frag", NULL);
}

static const char loose[] =
    "uniform highp float gain = 9.,\n  time, buffer = .25 * 2.;\nlayout(location = 3) uniform mat2x3 m;\n"
    "uniform ivec2 steps[2];\nuniform bool on; uniform uint n;\n" MAIN_IMAGE(
        "if (on) c = vec4(p * gain * m[1].x, time * buffer * float(steps[1].x + int(n)), 1);");
#define LOOSE_SETTINGS \
    "--set=gain=0.25", "--set", "m=0,0,0, 2,0,0", "--set=steps=[[0,0],[-3,0]]", "--set=on=true", "--set=n=5"

static void uniforms_are_set_by_name(void **state)
{
    (void)state;
    write_text("u.frag", loose);
    expect_clean("u.frag", WORDS(LOOSE_SETTINGS));
    write_text("u.scene.json",
               "{\"version\": 1, \"fragment\": \"u.frag\", \"uniforms\": {\"gain\": 3, \"buffer\": 0.5}}");
    expect_clean("u.scene.json", WORDS(LOOSE_SETTINGS));

    write_text("zero.frag",
               "uniform vec2 offsets[3];\n" MAIN_IMAGE("c = vec4(offsets[int(p.x)] + .5, 0, 1);"));
    outcome result =
        tilewave(0, "render", "zero.frag", "--size", "1x1", "--device", require_driver(), "-o", "zero.png");
    assert_string_equal(
        result.err,
        "zero.frag: warning: the uniform 'offsets' is 0; give it a value with --set offsets=VALUE\n");
    picture p = read_picture("zero.png");
    assert_pixel(&p, 0, 0, 0x808000);
}

static void wrong_settings_are_explained(void **state)
{
    (void)state;
    write_text("u.frag", loose);
    expect_load_error(
        "u.frag", "gian=1",
        "u.frag: --set: there is no uniform 'gian' to set; it has: gain time buffer m steps on n");
    expect_load_error("u.frag", "time=1,2",
                      "u.frag:2: --set time=1,2: expected 1 number for this float, not 2");
    expect_load_error("u.frag", "steps=1,2",
                      "u.frag:4: --set steps=1,2: expected 4 numbers for this ivec2 array, not 2");
    expect_load_error("u.frag", "n=-1", "u.frag:5: --set n=-1: -1 does not fit the type uint");
    expect_load_error(DEMO_EXAMPLES "triangle.scene.json", "x=1",
                      DEMO_EXAMPLES "triangle.scene.json: --set: there is no uniform 'x'");
    assert_contains(tilewave(2, "check", "u.frag", "--set", "gain").err, "expected NAME=VALUE");
    assert_contains(tilewave(2, "check", "u.frag", "--set", "gain=1e99").err, "expected true, false, or");
}

static void the_compiler_knows_a_uniform_only_when_it_is_set(void **state)
{
    (void)state;
    require_tilewave();
    write_text("n.frag", "uniform int n = 3;\n" MAIN_IMAGE("for (int i = 0; i < n; i++) c += p.x;"));
    assert_contains(tilewave(0, "compile", "n.frag", "--emit", "loops", "--json").out,
                    "\"trip_count\": null");
    assert_contains(tilewave(0, "compile", "n.frag", "--emit", "loops", "--json", "--set", "n=7").out,
                    "\"trip_count\": 7");
}

static void includes_nest_and_keep_their_lines(void **state)
{
    (void)state;
    write_file("art/lib/a.glsl",
               "#ifndef A\n#define A\n#include \"../b.glsl\"\n#include <once.glsl>\n#endif\n");
    write_file("art/lib/once.glsl", "#pragma once\nfloat buffer() { return iTime; }");
    write_file("art/b.glsl", "#include \"lib/a.glsl\"\n#if 0\n#include \"gone.glsl\"\n#endif\n");
    write_file("art/s.frag", "#include \"lib/a.glsl\"\n#include \"./lib/once.glsl\"\n" MAIN_IMAGE(
                                 "c = vec4(p / 2., buffer(), 1);"));
    expect_clean("art/s.frag", NULL);

    write_file("art/lib/once.glsl", "#pragma once\n\nfloat buffer() { return sample; }");
    expect_load_error("art/s.frag", NULL, "art/lib/once.glsl:3: 'sample' : undeclared identifier");
    write_file("art/lib/once.glsl", "\n\n\n");
    expect_load_error("art/s.frag", NULL, "art/s.frag:3: 'buffer' : no matching");
    write_file("art/lib/once.glsl", "\n#include \"gone.glsl\"");
    expect_load_error("art/s.frag", NULL, "art/lib/once.glsl:2: '#include' : art/lib/gone.glsl: cannot open");

    /* These are what the viewer watches. */
    scene s;
    assert_false(scene_load(&s, "art/s.frag", &(scene_options){0}, &(tw_error){0}));
    bool is_noted = false;
    array_foreach (path, &s.files)
        is_noted |= strcmp(*path, "art/lib/gone.glsl") == 0;
    assert_true(is_noted);
    scene_free(&s);
}

static void an_include_leaves_the_folder_only_with_the_flag(void **state)
{
    (void)state;
    write_file("far.glsl", CLEAN);
    write_file("near/s.frag", "\n#include \"..\\far.glsl\"");
    expect_load_error(
        "near/s.frag", NULL,
        "near/s.frag:2: '#include' : '..\\far.glsl' leads out of the folder of s.frag; pass --allow-outside");
    expect_clean("near/s.frag", WORDS("--allow-outside"));
}

static void findings_name_the_included_file(void **state)
{
    (void)state;
    require_tilewave();
    write_text("root.glsl", "\nfloat root(float x)\n{\n    return sqrt(x);\n}\n");
    write_text("f.frag", "#include \"root.glsl\"\n" MAIN_IMAGE("c = vec4(root(-p.x));"));
    assert_contains(tilewave(1, "check", "f.frag", "--size", "2x2").out, "root.glsl:4:");
}

#define BUFFER_INPUT(channel, id) "{\"channel\": " #channel ", \"ctype\": \"buffer\", \"id\": " #id "}"

/* The tabs are out of order. B copies this frame of A, which adds to the last frame of B. */
static const char tabs[] =
    "{\"ver\": \"0.1\", \"renderpass\": [\n"
    "{\"type\": \"image\", \"inputs\": [" BUFFER_INPUT(
        2, 258) "], \"code\": \"void mainImage(out vec4 c, vec2 p) {\\r\\n"
                "c = vec4(p / 2., at(iChannel2).x / 62. + at(iChannel3).a, 1); }\"},\n"
                "{\"type\": \"buffer\", \"name\": \"Buf B\", \"outputs\": [{\"id\": 258}], \"inputs\": "
                "[" BUFFER_INPUT(
                    0, "4dXGR8") "],"
                                 "\"code\": \"void mainImage(out vec4 c, vec2 p) { c = at(iChannel0); }\"},\n"
                                 "{\"type\": \"buffer\", \"name\": \"Buffer A\", \"outputs\": [{\"id\": "
                                 "\"4dXGR8\"}], \"inputs\": [" BUFFER_INPUT(
                                     1, 258) "],"
                                             "\"code\": \"void mainImage(out vec4 c, vec2 p) {\\n\\nc = "
                                             "at(iChannel1) + STEP; }\"},\n"
                                             "{\"type\": \"common\", \"code\": \"%s\\nvec4 at(sampler2D s) { "
                                             "return texture(s, vec2(.5)); }\"}]}";

static const char *export_with(const char *common)
{
    const char *gap = strstr(tabs, "%s");
    return format("%.*s%s%s", (int)(gap - tabs), tabs, common, gap + 2);
}

static void exports_of_each_shape_feed_back(void **state)
{
    (void)state;
    static const char *const shapes[][2] = {
        {"", ""}, {"{\"Shader\": ", "}"}, {"[", "]"}, {"{\"shaders\": [", "]}"}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        write_text("toy.json", format("%s%s%s", shapes[i][0], export_with(""), shapes[i][1]));
        expect_load_error("toy.json", NULL, "toy.json (Buffer A):3: 'STEP' : undeclared identifier");
    }
    write_text("toy.json", export_with("#define STEP 1."));
    expect_clean("toy.json", NULL);
    write_text("toy.json", export_with("\\nfloat x = y;"));
    expect_load_error("toy.json", NULL, "toy.json (Common):2: 'y' : undeclared identifier");
    write_text("toy.json", "{\"Error\": \"Shader not found\"}");
    expect_load_error("toy.json", NULL,
                      "toy.json: Shadertoy answered with an error, not a shader: Shader not found");
    write_text("toy.json", "{\"version\": 1}");
    expect_load_error("toy.json", NULL, "toy.json: not a Shadertoy export");
}

static void an_exports_media_is_local_or_stood_in_for(void **state)
{
    (void)state;
    write_file("toys/media/a/other.json", "{}");
    picture given = {.width = 1, .height = 2, .pixels = (uint8_t[]){200, 0, 0, 255, 0, 100, 0, 255}};
    assert_true(picture_write("toys/media/a/p.png", &given, &(tw_error){0}));
    write_text("toys/toy.json",
               "{\"renderpass\": [{\"type\": \"sound\"}, {\"type\": \"image\", \"inputs\": ["
               "{\"channel\": 0, \"type\": \"texture\", \"filepath\": \"/media/a/p.png\", \"sampler\": "
               "{\"filter\": \"nearest\", \"wrap\": \"clamp\", \"vflip\": \"false\"}},"
               "{\"channel\": 1, \"type\": \"cubemap\", \"filepath\": \"/media/a/sky.jpg\"}], \"code\": "
               "\"void mainImage"
               "(out vec4 c, vec2 p) { c = texture(iChannel0, vec2(0, p.y - .1)) * texture(iChannel1, "
               "vec3(1)).a; }\"}]}");
    outcome result = tilewave(0, "render", "toys/toy.json", "--size", "1x2", "--device", require_driver(),
                              "-o", "toy.png");
    assert_null(strstr(result.err, "sound"));
    assert_contains(result.err, "Image, iChannel1: builtin:sky stands in for the cubemap '/media/a/sky.jpg'");
    picture p = read_picture("toy.png");
    assert_pixel(&p, 0, 1, 0xc80000);
    assert_pixel(&p, 0, 0, 0x006400);

    require_tilewave();
    tilewave(0, "test", "toys", "--update", "--size", "1x2");
    tilewave(0, "compile", "toys/toy.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_windows_saves_them),
        cmocka_unit_test(other_sites_and_versions),
        cmocka_unit_test(the_backbuffer_is_the_frame_before),
        cmocka_unit_test(uniforms_are_set_by_name),
        cmocka_unit_test(wrong_settings_are_explained),
        cmocka_unit_test(the_compiler_knows_a_uniform_only_when_it_is_set),
        cmocka_unit_test(includes_nest_and_keep_their_lines),
        cmocka_unit_test(an_include_leaves_the_folder_only_with_the_flag),
        cmocka_unit_test(findings_name_the_included_file),
        cmocka_unit_test(exports_of_each_shape_feed_back),
        cmocka_unit_test(an_exports_media_is_local_or_stood_in_for),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
