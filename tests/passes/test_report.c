/* tilewave compile --emit loops, on Shadertoy files. */
#include <jansson.h>

#include "tests/cli/run.h"

static const char COMMAND[] = TILEWAVE;

typedef struct row {
    const char *functions, *statements;
    const char *loops; /* for each, `trip_count/max_trip_count action;` with - for null. An action's start is
                          enough */
} row;

/* clang-format off */
static const row rows[] = {
    {"", "c.x = p.x;", ""},
    {"", "for (int i = 0; i < 4; i++) c.x += p.x;", "4/4 unrolled;"},
    {"", "int i = 0; while (i < 4) { c.x += p.x; i++; }", "4/4 unrolled;"},
    {"", "int i = 0; do { c.x += p.x; } while (++i < 4);", "4/4 unrolled;"},
    {"", "int i = 0; while (i++ < 4) c.x += p.x;", "4/4 unrolled;"},
    {"", "int i = 9; do { c.x += p.x; } while (++i < 4);", "1/1 unrolled;"},
    {"", "int i = 0; for (;;) { if (i >= 4) break; c.x += p.x; i++; }", "5/5 unrolled;"},
    {"", "int i = 0; for (;;) { if (i < 4) {} else break; c.x += p.x; i++; }", "5/5 unrolled;"},
    {"", "int i = 0; do { if (i < 4); else break; c.x += p.x; i++; } while (true);", "5/5 unrolled;"},
    {"", "int i = 0; while (true) { if (i >= 4) break; c.x += p.x; i++; }", "5/5 unrolled;"},
    {"", "for (int i = 0; i < 9; i++) { c.x += p.x; if (i == 2) break; }", "3/3 unrolled;"},
    {"", "for (int i = 0; i < 9; i++) { if (i == 9) break; c.x += p.x; }", "9/9 unrolled;"},
    {"", "for (int i = 0; i < 6; i++) { if (p.x > float(i)) continue; c.x = sin(c.x); }", "6/6 unrolled;"},
    {"", "for (int i = 0; i < 999; i++) { if (i % 2 == 0) continue; if (i > 3) break; c.x = sin(c.x); }", "6/6 unrolled;"},
    {"", "for (int i = 0; i < iFrame; i++) { if (i < 2) continue; if (i == 3) break; c.x = sin(c.x); }", "-/4 kept;"},
    {"", "for (int i = 0;; i++) { if (i < 9) continue; if (i >= 5000000) break; c.x = sin(c.x); }", "5000001/5000001 kept;"},
    {"", "for (int i = 0;; i++) { if (i == 1) continue; if (i == 3) continue; if (i > 2) break; c.x = sin(c.x); }", "5/5 unrolled;"},
    {"", "for (int i = 0; i < 50; i++) { if (i == 3) continue; if (i == 3) break; c.x = sin(c.x); }", "50/50 kept;"},
    {"", "for (int i = 0;; i++) { if (c.x > p.y) continue; if (i > 3) break; c.x = sin(c.x); }", "-/- kept;"},
    {"", "for (int i = 0; i == 4; i++) c.x += p.x;", "0/0 unrolled;"},
    {"", "while (false) c.x += p.x;", "0/0 removed;"},
    {"", "do { c.x += p.x; } while (false);", "1/1 removed;"},
    {"", "for (int i = 0; i < 4; i++) { c.x += p.x; break; }", "1/1 removed;"},
    {"", "for (int i = 0; i < iFrame; i++) { c.x += p.x; break; }", "-/1 removed;"},
    {"", "for (int i = 0; i < 1; i++) { if (p.x > 3.) break; c.x += p.x; }", "1/1 unrolled;"},
    {"", "float unused = 0.; for (int i = 0; i < 50; i++) unused += sin(p.x * unused);", "50/50 removed;"},
    {"", "int never = 0; if (never > 0) for (int i = 0; i < 4; i++) c.x += p.x;", "-/- removed;"},
    {"", "for (float x = 0.; x < 3.; x += 0.1) c.x = sin(c.x + x);", "31/31 kept;"},
    {"", "for (float x = 0.; x != 0.9; x += 0.2) c.x = sin(c.x + x);", "-/- kept;"},
    {"", "for (float x = 0.; x < 50000.; x += 0.5) c.x = sin(c.x + x);", "100000/100000 kept;"},
    {"", "for (int i = 0; i < iFrame; i++) c.x = sin(c.x);", "-/- kept;"},
    {"", "for (int i = 0; i < min(iFrame, 8); i++) c.x = sin(c.x);", "-/8 kept;"},
    {"", "for (int i = 0; i < 64 && c.x < p.x; i++) c.x += sin(c.x) + 2.;", "-/64 kept;"},
    {"", "for (int i = 0; i < 64; i++) { c.x += sin(c.x); if (c.x > p.x) return; }", "-/64 kept;"},
    {"", "for (int i = 0; i < 64; i++) { c.x += sin(c.x); if (c.x > p.x) discard; }", "-/64 kept;"},
    {"", "for (int i = 0; i < 1002; i++) c.x = c.x * p.x + 1.;", "1002/1002 partly unrolled;"},
    {"", "for (ivec2 v = ivec2(0, 9); v.y > 0; v += ivec2(1, -2)) c.x += p.x;", "5/5 unrolled;"},
    {"", "for (int i = 0; i < 5; i++) switch (i) { case 1: break; case 2: continue; default: c.x += p.x; }", "5/5 unrolled;"},
    {"", "for (int i = 0; i < 2; i++) for (int j = 0; j < 3; j++) c.x += p.x;", "2/2 unrolled;3/3 unrolled;"},
    {"", "for (int i = 0; i < 4; i++) for (int j = 0; j < i; j++) c.x += p.x;", "4/4 unrolled;-/3 unrolled;"},
    {"bool below(int i) { if (i > 2) return false; return true; }", "for (int i = 0; i < 9 && below(i); i++) c.x += p.x;", "3/3 unrolled;"},
    {"float f(float x, int n) { for (int i = 0; i < n; i++) x *= x; return x; }", "c.x = f(p.x, 3) + f(p.y, 3);", "3/3 unrolled;"},
    {"float f(float x, int n) { for (int i = 0; i < n; i++) x *= x; return x; }", "c.x = f(p.x, 3) + f(p.y, 5);", "-/5 unrolled;"},
    {"float f(float x, int n) { for (int i = 0; i < n; i++) x *= x; return x; }", "c.x = f(p.x, 3) + f(p.y, iFrame);", "-/- unrolled, kept;"},
    {"float f(sampler2D s, vec2 p) { for (int i = 0; i < 40; i++) p = texture(s, p).xy; return p.x; }", "c.x = f(iChannel0, p) + f(iChannel1, p);", "40/40 kept;"},
    {"#extension GL_EXT_control_flow_attributes : require",
     "[[dont_unroll]] for (int i = 0; i < 2; i++) c.x += p.x; [[unroll]] for (int i = 0; i < 40; i++) c.x = sin(c.x);", "2/2 kept;40/40 unrolled;"},
};
/* clang-format on */

static const char *explain(const char *shader, const char *option)
{
    write_text("s.frag", shader);
    outcome result =
        run(WORDS("TILEWAVE_DEBUG=validate", COMMAND, "compile", "s.frag", "--emit", "loops", option));
    assert_string_equal(result.err, "");
    assert_int_equal(result.status, 0);
    return result.out;
}

static json_t *explain_as_json(const char *shader)
{
    json_t *loops = json_loads(explain(shader, "--json"), 0, NULL);
    assert_true(json_is_array(loops));
    return loops;
}

static const char *count_text(const json_t *loop, const char *key)
{
    const json_t *count = json_object_get(loop, key);
    assert_true(json_is_null(count) || json_is_integer(count));
    return json_is_null(count) ? "-" : format("%lld", json_integer_value(count));
}

static bool matches(const json_t *loops, const char *expected)
{
    for (size_t i = 0; i < json_array_size(loops); i++) {
        const json_t *loop = json_array_get(loops, i);
        const char *found =
            format("%s/%s %s", count_text(loop, "trip_count"), count_text(loop, "max_trip_count"),
                   json_string_value(json_object_get(loop, "action")));
        size_t length = strcspn(expected, ";");
        if (!length || strncmp(found, expected, length) != 0) {
            print_error("loop %zu is %s\n", i, found);
            return false;
        }
        expected += length + 1;
    }
    return !*expected;
}

static void counts_are_of_the_source_body(void **state)
{
    (void)state;
    unsigned failures = 0;
    for (const row *r = rows; r < rows + COUNT_OF(rows); r++) {
        json_t *loops = explain_as_json(format(
            "%s\nvoid mainImage(out vec4 c, in vec2 p) { c = p.xyxy; %s }\n", r->functions, r->statements));
        if (!matches(loops, r->loops)) {
            print_error("expected %s for: %s\n", r->loops, r->statements);
            failures++;
        }
        json_decref(loops);
    }
    assert_int_equal(failures, 0);
}

static const char LONG_SHADER[] = "float octaves(float x) {\n"
                                  "    float a[4];\n"
                                  "    for (int i = 0;\n"
                                  "         i < 4; i++)\n"
                                  "        a[i] = x * float(i);\n"
                                  "    return a[1] + a[3];\n"
                                  "}\n"
                                  "void mainImage(out vec4 c, in vec2 p) {\n"
                                  "    c = vec4(octaves(p.x));\n"
                                  "    int k = 2;\n"
                                  "    do {\n"
                                  "        c.y += texelFetch(iChannel0, ivec2(k * 12 + 5, 0), 0).x;\n"
                                  "        k += 3;\n"
                                  "    }\n"
                                  "    while (k < iFrame);\n"
                                  "    while (c.x > 1.)\n"
                                  "    {\n"
                                  "        c.x *= 0.5;\n"
                                  "    }\n"
                                  "}\n";

static void loops_come_in_order_at_the_line_of_their_keyword(void **state)
{
    (void)state;
    json_t *loops = explain_as_json(LONG_SHADER);
    static const int lines[] = {3, 11, 16}, inductions[] = {2, 2, 1};
    assert_int_equal(json_array_size(loops), COUNT_OF(lines));
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const json_t *loop = json_array_get(loops, i);
        assert_int_equal(json_integer_value(json_object_get(loop, "line")), lines[i]);
        assert_int_equal(json_array_size(json_object_get(loop, "inductions")), inductions[i]);
    }
    json_decref(loops);
}

static void the_text_says_what_and_why(void **state)
{
    (void)state;
    const char *text = explain(LONG_SHADER, NULL);
    assert_contains(text, "s.frag:3: loop\n  trip count: 4\n");
    assert_contains(text, "unrolled: that moves a local array to registers");
    assert_contains(text, "unknown: the exit at line 15 depends on values");
    assert_contains(text, "basic induction variable: i32 k = 2, then k + 3");
    assert_contains(text, "derived induction variable: i32 v1 = 12 * k + 5");
    assert_contains(text, "strength reduced: ");
    assert_contains(text, "interleaved: 4 registers");
}

static void variables_have_their_authors_names(void **state)
{
    (void)state;
    const char *text = explain("float f(int cell) { return texelFetch(iChannel0, ivec2(cell, 0), 0).x; }\n"
                               "void mainImage(out vec4 c, in vec2 p) {\n"
                               "    for (ivec2 at = ivec2(0, 9); at.y > iFrame; at += ivec2(1, -2)) {\n"
                               "        int slot = at.x * 3 + 1;\n"
                               "        float t = float(at.y);\n"
                               "        c += f(slot) * t;\n"
                               "    }\n"
                               "}\n",
                               NULL);
    assert_contains(text, "i32 at.y = 9, then at.y + -2");
    assert_contains(text, "i32 slot = 3 * at.x + 1");
}

static void json_is_only_for_loops(void **state)
{
    (void)state;
    outcome result = run(WORDS(COMMAND, "compile", "s.frag", "--json"));
    assert_int_equal(result.status, 2);
    assert_contains(result.err, "--emit loops");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_of_the_source_body),
        cmocka_unit_test(loops_come_in_order_at_the_line_of_their_keyword),
        cmocka_unit_test(the_text_says_what_and_why),
        cmocka_unit_test(variables_have_their_authors_names),
        cmocka_unit_test(json_is_only_for_loops),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
