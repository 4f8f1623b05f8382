/* Tessellation and geometry shaders through the command: in scene files, in `compile` and `check`, and from
 * OpenGL. */
#include "tests/cli/run.h"

static const char opengl_vertex[] =
    "#version 410\nin vec3 position; out vec3 corner; void main() { corner = position; }\n";
static const char opengl_control[] =
    "#version 410\nlayout(vertices = 3) out; in vec3 corner[]; out vec3 point[]; patch out float red;\n"
    "void main() { point[gl_InvocationID] = corner[gl_InvocationID]; red = 1.0;\n"
    "gl_TessLevelOuter[gl_InvocationID] = gl_TessLevelInner[0] = 5.0; }\n";
static const char opengl_evaluation[] =
    "#version 410\nlayout(triangles, ccw) in; in vec3 point[]; patch in float red; out float shade;\n"
    "void main() { shade = red; gl_Position = vec4(mat3(point[0], point[1], point[2]) * gl_TessCoord, 1); "
    "}\n";

/* The triangle covers the picture at a z that only OpenGL keeps, and is culled unless its winding is
 * OpenGL's. */
static const char *write_scene(const char *input, const char *green)
{
    write_text("a.vert", opengl_vertex);
    write_text("a.tesc", opengl_control);
    write_text("a.tese", opengl_evaluation);
    write_text(
        "a.geom",
        format(
            "#version 410\nlayout(%s) in; layout(triangle_strip, max_vertices = 3) out; in float shade[];\n"
            "out vec4 tint; void main() { for (int i = 0; i < gl_in.length(); i++) {\n"
            "tint = vec4(shade[i], %s, 0, 1);\n"
            "gl_Position = gl_in[i].gl_Position; EmitVertex(); } }\n",
            input, green));
    write_text("a.frag", "#version 410\nin vec4 tint; out vec4 color; void main() { color = tint; }\n");
    write_text("a.scene.json", "{\"version\": 1, \"vertex\": \"a.vert\", \"tess_control\": \"a.tesc\", "
                               "\"tess_evaluation\": \"a.tese\","
                               "\"geometry\": \"a.geom\", \"fragment\": \"a.frag\", \"cull\": \"back\","
                               "\"mesh\": {\"positions\": [[-1, -1, -0.5], [3, -1, -0.5], [-1, 3, -0.5]]}}");
    return "a.scene.json";
}

static void opengl_shaders_keep_their_conventions(void **state)
{
    (void)state;
    picture drawn = render(write_scene("triangles", "1"), "16x16", NULL);
    write_fill("yellow.frag", "vec4(1, 1, 0, 1)");
    picture expected = render("yellow.frag", "16x16", NULL);
    assert_true(share_differing(&drawn, &expected, 0) == 0);
}

static void a_wrong_input_primitive_is_named(void **state)
{
    (void)state;
    assert_contains(tilewave(2, "render", write_scene("lines", "1"), "-o", "x.png").err,
                    "is given triangles, and so needs 'layout(triangles) in;'");
}

static void check_finds_a_line_in_a_geometry_shader(void **state)
{
    (void)state;
    require_tilewave();
    assert_contains(tilewave(1, "check", write_scene("triangles", "sqrt(-shade[i])"), "--size", "16x16").out,
                    "a.geom:4");
    tilewave(0, "check", write_scene("triangles", "sqrt(shade[i])"), "--size", "16x16");
}

static void compile_takes_each_stage(void **state)
{
    (void)state;
    require_tilewave();
    write_scene("triangles", "1");
    assert_contains(tilewave(0, "compile", "a.tesc", "--emit", "ir").out, "store_io");
    assert_contains(tilewave(0, "compile", "a.geom", "--emit", "ir").out, "emit_vertex");
    assert_contains(tilewave(0, "compile", "a.tese", "--emit", "asm").out, "tess_evaluation");
    assert_contains(tilewave(2, "compile", "a.geom", "--target", "gfx1100", "--emit", "asm").err,
                    "not supported on gfx1100");
}

static void any_thread_count_gives_the_same_bits(void **state)
{
    (void)state;
    require_tilewave();
    static const char *const scenes[] = {"workload:tessellation", "workload:geometry", "workload:feedback"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        picture one = render(scenes[i], "160x90", WORDS("--threads", "1")),
                many = render(scenes[i], "160x90", WORDS("--threads", "5"));
        assert_true(is_lively(&one));
        assert_true(share_differing(&one, &many, 0) == 0);
    }
}

static void zink_offers_opengl_4_6(void **state)
{
    (void)state;
    require_tilewave();
#ifdef __SANITIZE_ADDRESS__
    skip(); /* a sanitized driver loads only into a sanitized program */
#endif
    const char *info = tilewave(0, "exec", "--opengl", "--", require_path("/usr/bin/wflinfo"), "-p",
                                "surfaceless_egl", "-a", "gl")
                           .out;
    assert_contains(info, "Tilewave");
    assert_contains(info, "OpenGL version string: 4.6");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opengl_shaders_keep_their_conventions),
        cmocka_unit_test(a_wrong_input_primitive_is_named),
        cmocka_unit_test(check_finds_a_line_in_a_geometry_shader),
        cmocka_unit_test(compile_takes_each_stage),
        cmocka_unit_test(any_thread_count_gives_the_same_bits),
        cmocka_unit_test(zink_offers_opengl_4_6),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
