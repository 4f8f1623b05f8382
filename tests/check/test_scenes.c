/* Undefined values and unstable pixels in scenes, and the forms in which `tilewave check` reports. */
#include "tests/check/twins.h"

#define IMAGE "void mainImage(out vec4 c, vec2 p) {\n"
#define ES "#version 300 es\nprecision highp float;\n"
#define QUAD "\"mesh\": \"builtin:quad\", "
#define PLAIN "in vec3 position; void main() { gl_Position = vec4(position, 1); }"
#define SEEN "in vec3 position; uniform mat4 projectionMatrix, modelViewMatrix;\n"

static void each_fault_is_found_and_its_twin_is_quiet(void **state)
{
    (void)state;
    static const struct {
        const char *expected, *fragment, *vertex, *members;
    } cases[] = {
        {"uninitialised@3 ",
         "float half_of(float x) { if (x < 9.) return x / 2.; [[|return 0.;]] }\n" IMAGE
         "c = vec4(half_of(p.x)); }",
         NULL, ""},
        {"infinity@2 ", IMAGE "float w = floor(p.x); c = vec4(mix(0., 2. * (1. / w), w [[>=|>]] 0.));}", NULL,
         ""},
        {"domain@2 ", IMAGE "vec2 v = p - 8.; c.xy = mix(sqrt(v), v, lessThan(v[[.yx|]], vec2(0))); }", NULL,
         ""},
        {"uninitialised@2 ", "out vec4 o; void main() {\no[[.rgb = vec3| = vec4]](0.5); }", PLAIN,
         QUAD "\"blend\": \"alpha\", "},
        {"uninitialised@1 ", "out vec4 o; void main() { o = vec4(1); }",
         "in vec3 position; void main() { gl_Position = vec4(position, 1); [[|gl_PointSize = 1.;]] }",
         "\"mesh\": {\"positions\": [0, 0, 0], \"topology\": \"points\"}, "},
        {"mediump_overflow@4 ",
         ES "[[|precision highp int;]] out vec4 o; void main() {\nint n = int(gl_FragCoord.x) * 2000; o = "
            "vec4(n > 40000); }",
         NULL, ""},
        {"unstable@4 ",
         ES "uniform [[|highp]] sampler2D t; out vec4 o; void main() {\no = vec4(abs(texture(t, vec2(0.1)).r "
            "* 255. - 17.) < 1e-4); }",
         NULL, "\"textures\": {\"t\": {\"source\": \"stripes.png\", \"filter\": \"nearest\"}}, "},
        {"unstable@2 ", "[[|flat]] in float kind; out vec4 o; void main() {\no = vec4(int(kind) == 5); }",
         "in vec3 position; [[|flat]] out float kind; void main() { kind = 5.; gl_Position = vec4(position, "
         "1); }",
         QUAD},
        {"unstable@2 ",
         "uniform sampler2D t; out vec4 o; void main() {\no = texture(t, vec2([[floor|]](gl_FragCoord.x) / "
         "4., 0.3)); }",
         NULL, "\"textures\": {\"t\": {\"source\": \"stripes.png\", \"filter\": \"nearest\"}}, "},
        {"unstable@2 ", IMAGE "c = vec4(mod(7. * floor(p.x) [[|+ 0.5]], 7.) > 3.); }", NULL, ""},
        {"unstable@2 ", IMAGE "c = vec4(int([[round|roundEven]](p.y)) & 1); }", NULL, ""},
        {"unstable@2 ",
         IMAGE
         "float x = p.x / 64.; for (int i = 0; i < [[70|3]]; i++) x = 4. * x - 3.99 * x * x;\nc = vec4(x); }",
         NULL, ""},
        {"unstable@2 unstable@2 ", "out vec4 o; void main() { o = vec4(gl_FrontFacing); }",
         SEEN "[[|invariant gl_Position;]] void main() { gl_Position = projectionMatrix * (modelViewMatrix * "
              "vec4(position, 1)); }",
         NULL},
    };
    tw_error error;
    uint8_t stripes[] = {17, 0, 0, 255, 255, 255, 255, 255, 0, 0, 255, 255, 0, 255, 0, 255};
    assert_true(picture_write("stripes.png", &(picture){4, 1, .pixels = stripes}, &error));
    write_text("dark.frag", "out vec4 o; void main() { o = vec4(0, 0, 1, 1); }");
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        bool is_faulty = i % 2;
        const char *vertex = cases[i / 2].vertex, *members = cases[i / 2].members;
        write_text("a.frag", twin_text(cases[i / 2].fragment, is_faulty));
        write_text("a.vert", twin_text(vertex ?: "", is_faulty));
        write_text("b.vert", twin_text(vertex ?: "", is_faulty));
        write_text("a.scene.json", members
                                       ? format("{\"version\": 1, %s%s\"fragment\": \"a.frag\"}", members,
                                                vertex ? "\"vertex\": \"a.vert\", " : "")
                                       : "{\"version\": 1, \"draws\": [{\"mesh\": \"builtin:sphere\", "
                                         "\"vertex\": \"b.vert\", \"fragment\": \"dark.frag\"},"
                                         " {\"mesh\": \"builtin:sphere\", \"vertex\": \"a.vert\", "
                                         "\"fragment\": \"a.frag\", \"depth\": {\"compare\": \"equal\"}}]}");
        assert_string_equal(twin_findings(WORDS("a.scene.json", "--size", "32x32")),
                            is_faulty ? cases[i / 2].expected : "");
    }
}

static void an_edge_that_moves_by_a_pixel_is_no_finding(void **state)
{
    (void)state;
    write_text("edge.frag", IMAGE "c = vec4((p.x + 0.5) / 3. >= 5. && length(p - 0.5) < 25.); }");
    assert_string_equal(twin_findings(WORDS("edge.frag", "--size", "32x32")), "");
}

static void an_undef_in_optimized_spirv_is_found(void **state)
{
    (void)state;
    if (run(WORDS("glslc", "--version")).status)
        skip();
    write_bytes("zeros.bin", (uint32_t[8]){0}, 8 * sizeof(uint32_t));
    for (int is_faulty = 0; is_faulty < 2; is_faulty++) {
        write_text(
            "sum.comp",
            twin_text(
                "#version 450\nlayout(binding = 0) buffer B { uint n, total; };\n"
                "void main() { uint sum[[| = 0]]; for (uint k = 0; k <= n; k++) sum += k; total = sum; }\n",
                is_faulty));
        run_expecting(0, WORDS("glslc", "-g", "-O", "sum.comp", "-o", "sum.spv"));
        assert_string_equal(twin_findings(WORDS("sum.spv", "--buffer", "0=zeros.bin")),
                            is_faulty ? "uninitialised@3 " : "");
    }
}

static void write_suite(void)
{
    write_text("suite/a.frag", "float glow(float x) {\n"
                               "    return pow(x, 1.5);\n"
                               "}\n" IMAGE "    c = vec4(glow(p.x)) / 99.;\n"
                               "    c.r += glow(p.x - 4.);\n"
                               "}\n");
    write_text("suite/b c.frag", IMAGE "    c = vec4(smoothstep(8., 0., p.x));\n"
                                       "    c.g = sqrt(0.04 - iTime);\n"
                                       "}\n");
}

static void a_finding_has_its_calls_and_operands_and_its_place_in_the_order(void **state)
{
    (void)state;
    write_suite();
    assert_contains(tilewave(1, "check", "suite/a.frag", "--size", "8x8").out,
                    "; with operands such as -3.5, 1.5; called from line 6; 32 of the pixels show it\n");
    assert_string_equal(twin_findings(WORDS("suite/b c.frag", "--size", "8x8", "--frames", "0:2")),
                        "domain@2 ");
    const char *text = tilewave(1, "check", "suite/b c.frag", "--size", "8x8", "--frames", "1:4").out;
    assert_contains(text, "128 of the pixels show it\nsuite/b c.frag:2: smoothstep with its edges reversed "
                          "[domain]: 256 pixels");
}

static void a_folder_is_reported_as_junit_and_sarif(void **state)
{
    (void)state;
    write_suite();
    tilewave(1, "check", "suite", "--size", "8x8", "--junit", "out/junit.xml", "--sarif",
             "out/findings.sarif");
    assert_contains(read_text("out/junit.xml"), "tests=\"2\" failures=\"2\"");
    json_t *log = json_load_file("out/findings.sarif", 0, NULL);
    const char *rule, *uri;
    int line;
    assert_int_equal(json_unpack(log, "{s:[{s:[{}, {s:s, s:[{s:{s:{s:s}, s:{s:i}}}]}]}]}", "runs", "results",
                                 "ruleId", &rule, "locations", "physicalLocation", "artifactLocation", "uri",
                                 &uri, "region", "startLine", &line),
                     0);
    assert_string_equal(format("%s %s %d", rule, uri, line), "domain suite/b%20c.frag 2");
    json_decref(log);
    assert_contains(tilewave(2, "check", "suite", "--sarif", "suite/a.frag").err, "suite/a.frag");
}

static void a_comment_or_a_file_silences_a_finding(void **state)
{
    (void)state;
    write_text("quiet.frag", IMAGE "    c = vec4(smoothstep(8., 0., p.x)); // tilewave-ignore\n"
                                   "    // tilewave-ignore: nan, domain\n"
                                   "    c.g = sqrt(-p.x);\n"
                                   "    c.b = log(-p.x); // tilewave-ignore: race\n"
                                   "}\n");
    assert_string_equal(twin_findings(WORDS("quiet.frag", "--size", "8x8")), "domain@5 ");
    write_text("silenced.txt", "# Known\r\nquiet.frag:*: log of\r\n");
    assert_string_equal(twin_findings(WORDS("quiet.frag", "--size", "8x8", "--silence", "silenced.txt")), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_found_and_its_twin_is_quiet),
        cmocka_unit_test(an_edge_that_moves_by_a_pixel_is_no_finding),
        cmocka_unit_test(an_undef_in_optimized_spirv_is_found),
        cmocka_unit_test(a_finding_has_its_calls_and_operands_and_its_place_in_the_order),
        cmocka_unit_test(a_folder_is_reported_as_junit_and_sarif),
        cmocka_unit_test(a_comment_or_a_file_silences_a_finding),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
