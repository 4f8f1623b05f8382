/* Variables without a value, and `out` parameters: zero each time, as in WebGL, unless the profile has
 * garbage. */
#include "tests/cli/run.h"

/* Each leaves 3 in `sum` if what it reads starts from zero on each of its three trips. */
static const struct {
    const char *before, *body;
} cases[] = {
    {"", "float x; x += 1.; sum += x;"},
    {"", "for (float j; j < 1.; j++) sum++;"},
    {"", "mediump float a = 1., b, c[2]; b += a; c[1] += b; sum += c[1];"},
    {"",
     "float[2] a; mat2 m; bool b; a[i % 2]++; m[1][0]++; b = !b; sum += b ? (a[0] + a[1]) * m[1][0] : 0.;"},
    {"", "vec2 large[100]; large[99 - i / 3].y++; sum += large[99].y;"},
    {"struct S { int n; float large[70]; };",
     "S s; s.n++; s.large[i / 3]++; sum += float(s.n) * s.large[0];"},
    {"", "struct { float x; } s; s.x++; sum += s.x;"},
    {"", "float x = 5.; { float x; x++; sum += x; }"},
    {"", "switch (i) { default: float x; x++; sum += x; }"},
    {"", "int n = 0; do { uint x; x++; sum += float(x); } while (++n < 1);"},
    {"", "float a[2]; if (i == 0) a = float[](2., 2.); sum += a[i % 2] + float(i == 1);"},
    {"float f() { float x; return ++x; }", "sum += f();"},
    {"void f(out float x) { x++; }", "float x = 7.; f(x); sum += x;"},
    {"struct S { vec2 v[2]; }; void f(inout S s, out S t) { t.v[1] += s.v[0]; }",
     "S s = S(vec2[](vec2(1), vec2(1))), t = s; f(s, t); sum += t.v[1].y;"},
    {"void f(bool writes, out float x) { if (writes) x = 3.; }", "float x; f(i == 0, x); sum += x;"},
    {"float g;", "sum = ++g;"},
};

static const char *write_shader(const char *before, const char *body)
{
    write_text("s.frag", format("%s\nvoid mainImage(out vec4 color, vec2 at) {\n"
                                "float sum = 0.; for (int i = 0; i < 3 + int(iTime); i++) { %s }\n"
                                "color = sum == 3. ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }",
                                before, body));
    return "s.frag";
}

static void expect_color(const char *device, const char *path, uint32_t rgb)
{
    picture p = render_with(NULL, device, path, "2x2", NULL);
    if (!pixel_is(&p, 0, 0, rgb))
        fail_msg("on %s: %s", device, read_text(path));
}

static void each_declaration_and_call_starts_afresh(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *path = write_shader(cases[i].before, cases[i].body);
        expect_color("tilewave", path, 0x00ff00);
        expect_color("profile:nvidia", path, 0xff0000);
        assert_contains(tilewave(1, "check", path, "--size=2x2").out, "[uninitialised]");
    }
}

static void lavapipe_gets_the_same_zeros(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_color(require_lavapipe(), write_shader(cases[i].before, cases[i].body), 0x00ff00);
}

static void what_is_declared_outside_a_loop_lasts(void **state)
{
    (void)state;
    const char *path = write_shader("void f(inout float x) { x++; } float unused[100000];",
                                    "float x; x = 0.; for (int j = 0; j < 2; j++) f(x); sum += x / 2.;");
    expect_color("profile:nvidia", path, 0x00ff00);
    tilewave(0, "check", path, "--size=2x2");
}

static void a_missing_return_gives_zero(void **state)
{
    (void)state;
    expect_color("tilewave", write_shader("float f(int i) { if (i == 0) return 3.; }", "sum += f(i);"),
                 0x00ff00);
}

static void the_colour_of_main_image_is_zero_in_every_call(void **state)
{
    (void)state;
    write_text("s.frag",
               "void mainImage(out vec4 c, vec2 p) { c.g += .5; c.r += c.g - .5; }\n"
               "void main() { vec4 c = vec4(1), sum = vec4(0);\n"
               "for (int i = 0; i < 2; i++) { mainImage(c, vec2(i)); sum += c; } gl_FragColor = sum; }");
    expect_color("profile:nvidia", "s.frag", 0x00ff00);
    tilewave(0, "check", "s.frag", "--size=2x2");
}

static void a_read_on_the_second_trip_is_found(void **state)
{
    (void)state;
    static const char loop[] = "for (int i = 0; i < 2; i++) {\nfloat x;\nif (i == 0) x = 1.;\nsum += x;\n}\n";
    write_text("s.frag",
               format("void mainImage(out vec4 c, vec2 p) { float sum = 0.;\n%sc = vec4(sum); }", loop));
    assert_string_equal(tilewave(1, "check", "s.frag", "--size=2x2").out,
                        "s.frag:5: read of an uninitialised variable [uninitialised]: 4 pixels, first at (0, "
                        "0); 4 of the pixels show it\n");
    write_text(
        "s.comp",
        format("#version 450\nlayout(binding = 0) buffer B { float sum; };\nvoid main() {\n%s}", loop));
    write_bytes("zero.bin", &(float){0}, sizeof(float));
    assert_contains(tilewave(1, "check", "s.comp", "--buffer", "0=zero.bin").out,
                    "s.comp:7: read of an uninitialised");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_declaration_and_call_starts_afresh),
        cmocka_unit_test(lavapipe_gets_the_same_zeros),
        cmocka_unit_test(what_is_declared_outside_a_loop_lasts),
        cmocka_unit_test(a_missing_return_gives_zero),
        cmocka_unit_test(the_colour_of_main_image_is_zero_in_every_call),
        cmocka_unit_test(a_read_on_the_second_trip_is_found),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
