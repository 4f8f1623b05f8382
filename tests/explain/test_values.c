/* render --show, and debugPrintfEXT. */
#include "tests/cli/run.h"

#define PRINTF "#extension GL_EXT_debug_printf : require\n"

static void a_value_is_drawn_with_its_range_and_its_nans(void **state)
{
    (void)state;
    write_text("values.frag", "void mainImage(out vec4 color, vec2 at) {\n"
                              "    float column = floor(at.x), root = sqrt(at.y - 4.0);\n"
                              "    vec3 tint = vec3(at.x > 8.0,\n"
                              "                     0, at.y > 8.0);\n"
                              "    color = vec4(0, 0, 0, 1);\n"
                              "}\n");
    outcome result = tilewave(0, "render", "values.frag", "--size", "16x16", "--show", "values.frag:2:column",
                              "-o", "shown.png");
    assert_contains(result.err, "column ranges from 0 to 15");
    picture p = read_picture("shown.png");
    assert_pixel(&p, 5, 0, 0x555555);
    assert_pixel(&p, 15, 9, 0xffffff);

    assert_contains(
        tilewave(0, "render", "values.frag", "--size", "16x16", "--show", "values.frag:2", "-o", "shown.png")
            .err,
        "64 pixels have a NaN");
    p = read_picture("shown.png");
    assert_pixel(&p, 3, 15, 0xff00ff);
    assert_pixel(&p, 3, 0, 0xffffff);

    tilewave(0, "render", "values.frag", "--size", "16x16", "--show", "values.frag:3:tint", "-o",
             "shown.png");
    p = read_picture("shown.png");
    assert_pixel(&p, 12, 12, 0xff0000);
    assert_pixel(&p, 2, 2, 0x0000ff);

    assert_contains(
        tilewave(2, "render", "values.frag", "--show", "values.frag:2:row", "-o", "shown.png").err,
        "'column', 'root'");
    assert_contains(tilewave(2, "render", "values.frag", "--show", "values.frag:60", "-o", "shown.png").err,
                    "no fragment shader");
}

static void prints_come_in_one_order_up_to_the_cap(void **state)
{
    (void)state;
    write_text("chatty.frag", PRINTF "void mainImage(out vec4 color, vec2 at) {\n"
                                     "    debugPrintfEXT(\"at %.1v2f, %d%%\", at, -3);\n"
                                     "    color = vec4(at / 128.0, 0, 1);\n"
                                     "}\n");
    const char *text =
        tilewave(0, "render", "chatty.frag", "--size", "128x128", "--threads", "1", "-o", "out.png").err;
    assert_contains(text, "chatty.frag:3: fragment (0, 0): at 0.5, 0.5, -3%\nchatty.frag:3: fragment (1, 0): "
                          "at 1.5, 0.5, -3%\n");
    assert_contains(text, "15384 more lines are left out");
    assert_string_equal(
        text,
        tilewave(0, "render", "chatty.frag", "--size", "128x128", "--threads", "5", "-o", "out.png").err);
}

static void every_stage_prints(void **state)
{
    (void)state;
    static const char *const stages[][2] = {
        {"vert", "void main() { SAY; gl_Position = vec4(4 * (gl_VertexIndex & 1) - 1, 2 * (gl_VertexIndex & "
                 "2) - 1, 0, 1); }"},
        {"tesc", "layout(vertices = 3) out; void main() { SAY; gl_out[gl_InvocationID].gl_Position = "
                 "gl_in[gl_InvocationID].gl_Position;"
                 " gl_TessLevelOuter = float[](1., 1., 1., 1.); gl_TessLevelInner = float[](1., 1.); }"},
        {"tese", "layout(triangles) in; void main() { SAY; gl_Position = mat3x4(gl_in[0].gl_Position, "
                 "gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord; }"},
        {"geom", "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;"
                 " void main() { SAY; for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; "
                 "EmitVertex(); } }"},
        {"frag", "layout(location = 0) out vec4 color; void main() { SAY; color = vec4(1); }"},
        {"comp", "layout(local_size_x = 2) in; void main() { SAY; }"}};
    for (size_t i = 0; i < COUNT_OF(stages); i++)
        write_text(format("say.%s", stages[i][0]),
                   format("#version 450\n" PRINTF "#define SAY debugPrintfEXT(\"%%u\", %zuu)\n%s\n", i,
                          stages[i][1]));
    write_text("say.scene.json",
               "{\"version\": 1, \"vertex\": \"say.vert\", \"tess_control\": \"say.tesc\", "
               "\"tess_evaluation\": \"say.tese\","
               " \"geometry\": \"say.geom\", \"fragment\": \"say.frag\", \"mesh\": {\"count\": 3}}");
    const char *text = tilewave(0, "render", "say.scene.json", "--size", "1x1", "-o", "out.png").err;
    assert_contains(text, "say.vert:4: vertex 2 of instance 0: 0\n");
    assert_contains(text, "say.tesc:4: invocation 2 of patch 0: 1\n");
    assert_contains(text, "say.tese:4: point (1, 0) of patch 0: 2\n");
    assert_contains(text, "say.geom:4: invocation 0 of primitive 0: 3\n");
    assert_contains(text, "say.frag:4: fragment (0, 0): 4\n");
    assert_string_equal(tilewave(0, "run", "say.comp").err,
                        "say.comp:4: invocation (0, 0, 0): 5\nsay.comp:4: invocation (1, 0, 0): 5\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_is_drawn_with_its_range_and_its_nans),
        cmocka_unit_test(prints_come_in_one_order_up_to_the_cap),
        cmocka_unit_test(every_stage_prints),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
