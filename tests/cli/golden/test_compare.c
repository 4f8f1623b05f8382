/* tilewave compare and capture, against other drivers. */
#include "tests/cli/run.h"

typedef struct fault {
    const char *name;
    double green, shift;
    bool lacks_triangle, lacks_line;
} fault;

static const fault no_fault = {"none", .green = 0.5};

/* A textured quad, two triangles and a line, none of them aligned with the pixels. */
static void write_scene(const fault *f)
{
    write_text("faults/flat.frag", "in vec4 color; void main() { gl_FragColor = color; }");
    write_text("faults/picture.frag",
               "in vec2 uv; uniform sampler2D surface; uniform float shift;\n"
               "void main() { gl_FragColor = texture(surface, uv / 4. + vec2(shift / 256., 0)); }");
    write_text("faults/a.scene.json",
               format("{\"version\": 1, \"size\": [128, 128], \"camera\": {\"position\": [0, 0, 1], "
                      "\"height\": 2}, \"draws\": ["
                      "{\"mesh\": \"builtin:quad\", \"transform\": {\"scale\": 0.4, \"rotate\": [0, 0, 10], "
                      "\"translate\": [-0.4, 0.4, 0]},"
                      " \"fragment\": \"picture.frag\", \"textures\": {\"surface\": \"builtin:bricks\"}, "
                      "\"uniforms\": {\"shift\": %g}},"
                      "{\"fragment\": \"flat.frag\", \"mesh\": {\"indices\": [0, 1, 2%s],"
                      " \"positions\": [[0.21, 0.13], [0.9, 0.27], [0.5, 0.88], [0.31, -0.32], [0.42, -0.3], "
                      "[0.36, -0.19]],"
                      " \"colors\": [[1, 0, 0], [0, %g, 0], [0, 0, 1], [1, 1, 0], [1, 1, 0], [1, 1, 0]]}},"
                      "{\"fragment\": \"flat.frag\", \"mesh\": {\"topology\": \"lines\", \"positions\": "
                      "[[-0.87, -0.81], [0.83, -0.52]]},"
                      " \"depth\": {\"compare\": \"%s\"}}]}",
                      f->shift, f->lacks_triangle ? "" : ", 3, 4, 5", f->green,
                      f->lacks_line ? "never" : "always"));
}

static void check_peer(const char *manifest, const char *capture)
{
    assert_contains(tilewave(0, "compare", (DEMO_SCENES), (DEMO_EXAMPLES "/table"), (DEMO_EXAMPLES "/trails"),
                             (DEMO_EXAMPLES "/triangle.scene.json"), "--size", "192x108", "--against",
                             manifest)
                        .out,
                    "7 passed, 0 failed");

    static const fault faults[] = {{"a wrong colour", .green = 0.53},
                                   {"a missing triangle", .green = 0.5, .lacks_triangle = true},
                                   {"a missing line", .green = 0.5, .lacks_line = true},
                                   {"a shifted texture", .green = 0.5, .shift = 1}};
    write_scene(&no_fault);
    tilewave(0, "capture", "faults", "--device", manifest, "-o", capture);
    assert_contains(tilewave(0, "compare", "faults", "--against", capture, "--json").out,
                    "\"really_different_pixels\": 0");
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        write_scene(&faults[i]);
        outcome result = run(WORDS(TILEWAVE, "compare", "faults", "--against", capture));
        if (result.status != 1)
            fail_msg("%s gave status %d: %s%s", faults[i].name, result.status, result.out, result.err);
        assert_contains(result.out, "pixels are really different");
        assert_contains(result.out, "this capture came from another revision of the scene");
    }
}

static void lavapipe_passes_and_planted_faults_fail(void **state)
{
    (void)state;
    check_peer(require_lavapipe(), "first");
}

static void swiftshader_passes_and_planted_faults_fail(void **state)
{
    (void)state;
    check_peer(require_swiftshader(), "second");
}

static void a_capture_keeps_its_settings_and_moves_between_folders(void **state)
{
    (void)state;
    static const char *const paths[] = {"here/a/x.frag", "here/b/x.frag", "there/a/x.frag", "there/b/x.frag"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        write_text(paths[i],
                   format("void mainImage(out vec4 c, vec2 p) { c = vec4(iTime, %zu, 0, 1); }", i % 2));
    tilewave(0, "capture", "here", "--size", "9x7", "--time", "0.3", "-o", "saved");
    assert_contains(read_text("saved/capture.json"), "\"name\": \"Tilewave\"");
    assert_int_equal(read_picture("saved/b/x.frag.png").width, 9);
    assert_contains(tilewave(0, "compare", paths[2], paths[3], "--against", "saved").out, "2 passed");
    assert_contains(tilewave(1, "compare", "there", "--against", "saved", "--time", "1").out,
                    "another time: 0.3, not 1");
    assert_contains(tilewave(2, "compare", "there", "--against", "saved", "--size", "8x8").err,
                    "saved/a/x.frag.png is 9x7");
    assert_contains(tilewave(2, "compare", "new.frag", "--against", "saved").err, "has no picture of it");
    assert_contains(tilewave(2, "compare", "there", "--against", "here").err, "here: not a capture");

    write_text("saved/capture.json", "{\"version\": 1, \"device\": {\"name\": \"Another\"}}");
    assert_contains(tilewave(2, "capture", "here", "-o", "saved").err, "holds a capture of Another");
    write_text("saved/capture.json", "{\"version\": 2}");
    assert_contains(tilewave(2, "compare", "there", "--against", "saved").err,
                    "version 1 of captures, not 2");
}

static void plainly_different_pictures_fail(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {{"q.x + q.y & 1", "q.x + q.y + 1 & 1"},
                                           {"q.x & 1", "q.y & 1"},
                                           {"q.x == 30", "q.x == 30 || q.x == 31"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        write_text("pair.frag", format("#version 450\n#extension GL_KHR_shader_subgroup_basic : require\n"
                                       "layout(location = 0) out vec4 o;\n"
                                       "void main() { ivec2 q = ivec2(gl_FragCoord);"
                                       " o = vec4(gl_SubgroupSize == 16u ? %s : %s); }",
                                       pairs[i][0], pairs[i][1]));
        assert_contains(
            tilewave(1, "compare", "pair.frag", "--size", "64x64", "--against", "profile:mali").out,
            "really different");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lavapipe_passes_and_planted_faults_fail),
        cmocka_unit_test(swiftshader_passes_and_planted_faults_fail),
        cmocka_unit_test(a_capture_keeps_its_settings_and_moves_between_folders),
        cmocka_unit_test(plainly_different_pictures_fail),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
