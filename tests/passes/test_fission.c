/* Loop fission and shared arrays, through the command: which loops are split, and that no pixel changes when
 * many waves share the table. */
#include "tests/cli/run.h"

typedef struct row {
    const char *statements;
    unsigned split_loops;
} row;

/* clang-format off */
static const row rows[] = {
    {"for (int i = 0; i < 40; i++) c.rgb += glow(p, place(float(i))) / 40.;", 1},
    /* More iterations than the table has records, and a count that is not known. */
    {"for (int i = 0; i < 300 + iFrame; i++) c.rgb += glow(p, place(float(i))) / 300.;", 1},
    /* Later waves go further than the first did. */
    {"for (int i = 0; i < 60; i++) { if (float(i) > p.x + p.y) break; c.rgb += glow(p, place(float(i))) / 30.; }", 1},
    /* The first wave to come is not the first of the kernel, and has few lanes. */
    {"if (sin(p.x * .2) * sin(p.y * .3) > .3) for (int i = 0; i < 30; i++) c.rgb += glow(p, place(float(i))) / 9.;", 1},
    {"if (p.x + p.y < 12.) discard; for (int i = 0; i < 30; i++) c.rgb += glow(p, place(float(i))) / 30.;", 1},
    /* A recurrence, and one that depends on the pixel. */
    {"vec2 at = vec2(9, 3); for (int i = 0; i < 30; i++) { at = place(at.x + at.y); c.rgb += glow(p, at) / 30.; }", 1},
    {"vec2 at = p; for (int i = 0; i < 30; i++) { at = place(at.x + at.y); c.rgb += glow(p, at) / 30.; }", 0},
    /* An inner loop's table lasts through the outer loop, unless it depends on that too. */
    {"for (int k = 0; k < 9; k++) for (int i = 0; i < 20; i++) c.rgb += glow(p + float(k), place(float(i))) / 150.;", 1},
    {"for (int k = 0; k < 9; k++) for (int i = 0; i < 20; i++) c.rgb += glow(p, place(float(i + 7 * k))) / 150.;", 0},
    {"for (int k = 0; k < 9; k++) for (int i = k; i < 20; i++) c.rgb += glow(p, place(float(i))) / 150.;", 0},
    {"for (int i = 0; i < 20; i++) c.r += glow(p, place(float(i))).r / 20.;"
     "for (int i = 0; i < 25; i++) c.g += glow(p, place(float(-i))).g / 20.;", 2},
    /* Arrays that are uniform, that are so only where they are used, and that are not. */
    {"vec2 a[24]; for (int i = 0; i < 23; i++) a[i] = place(float(i));"
     "for (int i = 0; i < 24; i++) c.rgb += glow(p, a[i] + a[int(p.x) % 30]) / 24.;", 1},
    {"if (p.x > p.y) { vec2 a[24]; for (int i = 0; i < 24; i++) a[i] = vec2(i, 9); c.rgb = glow(p, a[int(p.x) % 24]); }", 0},
    {"vec2 a[24]; if (p.x > p.y) a[iFrame % 2] = vec2(50); c.rgb = glow(p, a[int(p.x) % 2]);", 0},
    {"vec2 a[24]; for (int i = 0; i < 24; i++) { if (float(i) > p.x) break; a[i] = vec2(i); } c.rgb = glow(p, a[int(p.y) % 24]);", 0},
    {"vec2 a[4]; for (int i = 0; i < 24 + iFrame; i++) if (int(p.x) % 2 == i % 2) { c.rgb = glow(p, a[i % 3]); a[(i + 1) % 3] += 9.; }", 1},
    /* Samples, in a loop and outside. */
    {"for (float x = 0.; x < 1.; x += .04) c.rgb += glow(p, 90. * texture(iChannel0, vec2(x, iTime)).xy) / 20.;", 1},
    {"c.rgb = glow(p, 90. * texture(iChannel0, vec2(.3, iTime)).xy) + texture(iChannel0, vec2(.6), 3.).rgb / 4.;", 0},
};
/* clang-format on */

static void write_shader(const row *r)
{
    write_text("s.frag",
               format("vec2 place(float i) { return 45. + 40. * sin(vec2(1.3, 2.1) * i + iTime); }\n"
                      "vec3 glow(vec2 p, vec2 at) { return .5 + .5 * sin(vec3(.1, .2, .3) * "
                      "distance(p, at)); }\n"
                      "void mainImage(out vec4 c, in vec2 p) { c = vec4(0, 0, 0, 1); %s }\n",
                      r->statements));
}

static void only_uniform_work_is_split_off(void **state)
{
    (void)state;
    for (const row *r = rows; r < rows + COUNT_OF(rows); r++) {
        write_shader(r);
        outcome result =
            run(WORDS("TILEWAVE_DEBUG=validate", TILEWAVE, "compile", "s.frag", "--emit", "loops"));
        assert_int_equal(result.status, 0);
        unsigned count = 0;
        for (const char *at = result.out; (at = strstr(at, "  split: ")); at++)
            count++;
        if (count != r->split_loops)
            fail_msg("%u loops are split in: %s", count, r->statements);
    }
}

static picture render_shader(const char *words)
{
    return render_with(format("TILEWAVE_DEBUG=%s", words), require_tilewave(), "s.frag", "100x70",
                       WORDS("--time", "2"));
}

static void no_pixel_changes(void **state)
{
    (void)state;
    for (const row *r = rows; r < rows + COUNT_OF(rows); r++) {
        write_shader(r);
        picture expected = render_shader("skip=fission,skip=share_arrays"),
                interpreted = render_shader("tier=interp"), compiled = render_shader("tier=jit,blocks");
        assert_true(is_lively(&expected));
        if (share_differing(&expected, &interpreted, 0) != 0 || share_differing(&expected, &compiled, 0) != 0)
            fail_msg("fission changes: %s", r->statements);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_uniform_work_is_split_off),
        cmocka_unit_test(no_pixel_changes),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
