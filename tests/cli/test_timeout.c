/* TILEWAVE_TIMEOUT under the command: the message names the file and the loop that does not end. */
#include "tests/cli/run.h"

#define SOON "TILEWAVE_TIMEOUT=0.05"
#define RUN(variable, target, groups)                                                                 \
    WORDS(variable, TILEWAVE, "run", "loop.comp", "--target", target, "--groups", groups, "--buffer", \
          "0=words.bin", "--out", "0=out.bin")

/* `body` starts on line 5. */
static void write_compute(const char *body)
{
    require_tilewave();
    write_bytes("words.bin", (uint32_t[]){0, 7, 0}, 12);
    write_text("loop.comp", format("#version 450\nlayout(local_size_x = 40) in;\n"
                                   "layout(binding = 0) coherent buffer B { uint zero, seven, sum; };\n"
                                   "void main() {\n%s\n}\n",
                                   body));
}

static void expect_timeout(const char *const *words, const char *text)
{
    outcome result = run_expecting(2, words);
    assert_contains(result.err, format("%s was still running after 0.05 s", text));
    assert_contains(result.err, "TILEWAVE_TIMEOUT");
}

static void the_endless_loop_is_named_on_both_targets(void **state)
{
    (void)state;
    static const struct {
        const char *body;
        int line;
        bool is_interpreted_too;
    } cases[] = {
        {"while (atomicOr(zero, 0) == 0) {}", 5, false},
        {"while (true) {}", 5, false},
        {"while (zero == 0) {\n for (uint i = 0; i < seven * 9; i++)\n atomicAdd(sum, i); }", 5, false},
        {"for (uint i = 0; i < seven; i++) {\n while (zero < gl_LocalInvocationIndex)\n sum += i; }", 6,
         true},
        {"sum = 0;\n while (zero == 0) { barrier();\n sum++; barrier(); }", 6, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_compute(cases[i].body);
        const char *text = format("loop.comp:%d: this loop", cases[i].line);
        expect_timeout(RUN(SOON, "cpu", "2"), text);
        if (cases[i].is_interpreted_too)
            expect_timeout(RUN(SOON, "interp", "2"), text);
    }
}

static void a_nest_of_short_loops_stops(void **state)
{
    (void)state;
    write_compute("#define TIMES(i) for (int i = 0; i < 500; i++)\n"
                  "TIMES(a) TIMES(b) TIMES(c) TIMES(d) TIMES(e) atomicAdd(sum, 1);");
    expect_timeout(RUN(SOON, "cpu", "1"), "loop.comp:6: this loop");
}

static void a_huge_dispatch_stops(void **state)
{
    (void)state;
    write_compute("sum = seven;");
    expect_timeout(RUN(SOON, "cpu", "65535,65535,65535"), "the work");
    expect_timeout(RUN(SOON, "interp", "65535,65535,65535"), "the work");
}

static void a_long_loop_runs_to_its_end(void **state)
{
    (void)state;
    write_compute("uint x = 0;\nfor (uint i = 0; i < seven * 1000000; i++) x = x * 3 + i;\nsum = x;");
    uint32_t expected[3] = {0, 7, 0};
    for (uint32_t i = 0; i < 7000000; i++)
        expected[2] = expected[2] * 3 + i;
    static const char *const limits[] = {"TILEWAVE_TIMEOUT=", "TILEWAVE_TIMEOUT=0"};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        run_expecting(0, RUN(limits[i], "cpu", "1"));
        assert_memory_equal(read_text("out.bin"), expected, sizeof expected);
    }
    assert_contains(run_expecting(2, RUN("TILEWAVE_TIMEOUT=-1", "cpu", "1")).err, "TILEWAVE_TIMEOUT is '-1'");
}

static void the_commands_that_render_name_the_loop(void **state)
{
    (void)state;
    require_tilewave();
    write_text("spin.frag", "void mainImage(out vec4 color, vec2 p) {\n"
                            "    color = vec4(0);\n"
                            "    while (p.x > iTime)\n"
                            "        color += p.y;\n"
                            "}\n");
    const char *text = "spin.frag:3: this loop";
    expect_timeout(WORDS(SOON, TILEWAVE, "render", "spin.frag", "-o", "spin.png"), text);
    expect_timeout(WORDS(SOON, TILEWAVE, "check", "spin.frag", "--size", "64x64"), text);
    assert_contains(run_expecting(1, WORDS(SOON, TILEWAVE, "test", ".", "--update", "--size", "64x64")).err,
                    text);
}

int main(void)
{
    setenv("TILEWAVE_THREADS", "1", true); /* each thread would spin */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_endless_loop_is_named_on_both_targets),
        cmocka_unit_test(a_nest_of_short_loops_stops),
        cmocka_unit_test(a_huge_dispatch_stops),
        cmocka_unit_test(a_long_loop_runs_to_its_end),
        cmocka_unit_test(the_commands_that_render_name_the_loop),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
