/* Bad input gets one line and status 2, and an existing output file is left as it was. */
#include "tests/cli/run.h"
#include "tests/client/square.h"

#define RENDER(...) WORDS(TILEWAVE, "render", "-o", "kept.png", __VA_ARGS__)

static const char good_shader[] = "void mainImage(out vec4 c, vec2 p) { c = vec4(p, 0, 1); }\n";

static void expect_refusal(const char *const *words, const char *start)
{
    write_text("good.frag", good_shader);
    write_text("kept.png", "precious");
    outcome result = run(words);
    assert_contains(format("^%s", result.err), format("^%s", start));
    assert_int_equal(result.status, 2);
    assert_string_equal(strchr(result.err, '\n'), "\n");
    assert_string_equal(result.out, "");
    assert_string_equal(read_text("kept.png"), "precious");
    assert_string_equal(read_text("good.frag"), good_shader);
}

static void a_typo_is_reported_at_its_line(void **state)
{
    (void)state;
    write_text("typo.frag", "// A comment.\nvoid mainImage(out vec4 c, vec2 p)\n{\n    c = vec4(iTim);\n}\n");
    expect_refusal(RENDER("typo.frag"), "typo.frag:4: 'iTim' : undeclared identifier");
}

static void missing_cut_off_and_unsupported_files(void **state)
{
    (void)state;
    expect_refusal(RENDER("gone.frag"), "gone.frag: cannot open: No such file");
    expect_refusal(RENDER("gone.glb"), "gone.glb: cannot open: No such file");
    expect_refusal(RENDER("good.frag", "--channel", "2=gone.png"), "gone.png: cannot open: No such file");
    expect_refusal(RENDER("good.frag", "--channel", "2=builtin:fog"),
                   "builtin:fog: the built-in textures are");
    write_text("notes.txt", good_shader);
    expect_refusal(RENDER("notes.txt"), "notes.txt: unsupported kind of file");
    write_bytes("cut.glb", read_text(DEMO_SCENES "dahlias.glb"), 5000);
    expect_refusal(RENDER("cut.glb"), "cut.glb: the file is cut off: it has 5000 of its");
    write_text("cut.gltf", "{\n  \"asset\": {\n    \"vers");
    expect_refusal(RENDER("cut.gltf"), "cut.gltf:3: not valid JSON");
    write_text("text.glb", "version https");
    expect_refusal(RENDER("text.glb"), "text.glb: not binary glTF");
    write_bytes("binary.frag", "\3\2#\7\0\0\1", 8);
    expect_refusal(RENDER("binary.frag"), "binary.frag: not a text file");
}

static void a_corrupt_picture_is_named(void **state)
{
    (void)state;
    const char *device = require_driver();
    write_text("cut.png", "\x89PNG\r\n\x1a\n");
    write_fill("textured.frag", "texture(iChannel0, p)");
    expect_refusal(RENDER("textured.frag", "--channel", "0=cut.png", "--device", device), "cut.png: ");
    square_write("m.gltf", "{'images': [{'bufferView': 0}], 'textures': [{'source': 0}],"
                           " 'materials': [{'emissiveTexture': {'index': 0}}],"
                           " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'material': 0}]}]}");
    expect_refusal(RENDER("m.gltf", "--device", device), "m.gltf: images[0]: ");
}

static void bad_usage(void **state)
{
    (void)state;
    static const char *const values[][2] = {
        {"size", "0x10"},    {"size", "640"},          {"size", "64x48x2"},       {"size", "-4x4"},
        {"size", "99999x1"}, {"size", "4294967297x1"}, {"time", "soon"},          {"time", "nan"},
        {"time", "1,5"},     {"samples", "2"},         {"threads", "0"},          {"threads", "100000"},
        {"channel", "4=a"},  {"channel", "a.png"},     {"profile", "no-such-gpu"}};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        expect_refusal(RENDER("good.frag", format("--%s", values[i][0]), values[i][1]),
                       format("tilewave render: --%s '%s': ", values[i][0], values[i][1]));
    expect_refusal(RENDER("good.frag", "--siz=4x4"), "tilewave render: unknown option '--siz=4x4'");
    expect_refusal(RENDER("good.frag", "--size"), "tilewave render: --size needs a value");
    expect_refusal(RENDER("good.frag", "more.frag"), "tilewave render: unexpected argument 'more.frag'");
    expect_refusal(RENDER("--time", "1"), "tilewave render: missing SCENE");
    expect_refusal(WORDS(TILEWAVE, "render", "good.frag"), "tilewave render: missing -o");
    expect_refusal(WORDS(TILEWAVE, "paint"), "tilewave: unknown command 'paint'");
    expect_refusal(WORDS(TILEWAVE, "exec"), "tilewave exec: missing PROGRAM");
    expect_refusal(WORDS(TILEWAVE, "bench", "gone.frag"), "gone.frag: cannot open");
    expect_refusal(WORDS("TILEWAVE_THREADS=many", TILEWAVE, "render", "good.frag", "-o", "kept.png"),
                   "TILEWAVE_THREADS");
}

static void the_output_may_not_be_an_input(void **state)
{
    (void)state;
    write_fill("textured.frag", "texture(iChannel0, p)");
    expect_refusal(RENDER("textured.frag", "--channel", "0=./kept.png"),
                   "kept.png: the scene reads this file");
    expect_refusal(WORDS(TILEWAVE, "render", "kept.png", "-o", "good.frag"),
                   "tilewave render: 'good.frag' must end in .png");
}

static void devices_that_cannot_be_opened(void **state)
{
    (void)state;
    expect_refusal(RENDER("good.frag", "--device", "gone.json"), "gone.json: cannot open");
    expect_refusal(RENDER("good.frag", "--device", "profile:no-such-gpu"), "device 'profile:no-such-gpu': ");
    write_text("broken.json", "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": "
                              "\"./gone.so\", \"api_version\": \"1.0.0\"}}");
    expect_refusal(RENDER("good.frag", "--device", "broken.json"),
                   "device 'broken.json': cannot start Vulkan: ");
    expect_refusal(WORDS(format("VK_ICD_FILENAMES=%s", require_driver()), TILEWAVE, "render", "good.frag",
                         "-o", "kept.png", "--device", "abacus"),
                   "device 'abacus': no such device");
}

static void an_output_that_cannot_be_written(void **state)
{
    (void)state;
    expect_refusal(WORDS(TILEWAVE, "render", "good.frag", "--size", "8x8", "--device", require_driver(), "-o",
                         "gone/out.png"),
                   "gone/out.png: cannot write");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_typo_is_reported_at_its_line),
        cmocka_unit_test(missing_cut_off_and_unsupported_files),
        cmocka_unit_test(a_corrupt_picture_is_named),
        cmocka_unit_test(bad_usage),
        cmocka_unit_test(the_output_may_not_be_an_input),
        cmocka_unit_test(devices_that_cannot_be_opened),
        cmocka_unit_test(an_output_that_cannot_be_written),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
