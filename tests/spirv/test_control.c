/* Control flow and calls as glslang and spirv-opt write them. Each program is C and GLSL at once. */
#include "tests/spirv/machine.h"

#define PROGRAM(name, ...)                                             \
    static int name(int x)                                             \
    {                                                                  \
        __VA_ARGS__                                                    \
    }                                                                  \
    static void test_##name(void **state)                              \
    {                                                                  \
        check(*state, "int f(int x) {" #__VA_ARGS__ "}", name, #name); \
    }

static const char *compute_shader(arena *a, const char *functions)
{
    return arena_printf(
        a,
        "%s\nlayout(local_size_x = 32) in;\n"
        "layout(binding = 0) buffer Values { int values[]; };\n"
        "void main() { values[gl_LocalInvocationIndex] = f(values[gl_LocalInvocationIndex]); }",
        functions);
}

static void check(arena *a, const char *functions, int (*expected)(int x), const char *name)
{
    for (unsigned form = 0; form < SHADER_FORMS; form++)
        machine_check_function(shader_form(a, IR_STAGE_COMPUTE, compute_shader(a, functions), form), expected,
                               arena_printf(a, "form %u of %s", form, name));
}

/* clang-format off */
PROGRAM(branches,
    int y = x > 3 && x % 2 == 0 ? x * 3 : 1;
    if (x < 0)
        y -= 7;
    else if (x < 9 || y++ > 40)
        y += 100;
    if (x == 12) {
        return -y;
    } else {
        if (x == 13)
            return 5;
    }
    return y;
)

PROGRAM(both_arms_return,
    if (x > 5)
        return x * 2;
    else
        return x - 1;
)

PROGRAM(loops,
    int sum = 0;
    for (int i = 0; i < x; i++) {
        if (i % 3 == 1)
            continue;
        int j = i;
        while (j > 2) {
            j -= 3;
            if (j == 7)
                break;
            sum += j;
        }
        if (sum > 200)
            break;
        sum += i;
    }
    do {
        sum += 5;
        if (sum % 2 == 0)
            continue;
        sum++;
    } while (sum < x * 4);
    return sum;
)

PROGRAM(return_from_loops,
    for (int i = 1;; i++) {
        for (int j = 0; j < i; j++) {
            if (i * j >= x)
                return i * 100 + j;
        }
    }
)

PROGRAM(loops_that_never_repeat,
    do {
        if (x > 20)
            break;
        x += 3;
    } while (false);
    for (;;) {
        x *= 2;
        break;
    }
    while (x > 10)
        return ++x;
    return x;
)

PROGRAM(swapping_phis,
    int a = 1;
    int b = 2;
    int last = 0;
    for (int i = 0; i < x && a < 900; i += a > b ? 2 : 1) {
        int t = a;
        last = a;
        a = b;
        b = t + (i > 5 ? a : 0);
    }
    return a * 10000 + b * 10 + last;
)

PROGRAM(switches,
    int y = 0;
    switch (x) {
    case -3:
    case 1:
        y += 1;
        /* fall through */
    case 2:
        y += 10;
        if (x < 0)
            break;
        /* fall through */
    default:
        y += 100;
        /* fall through */
    case 5:
        y += 1000;
        break;
    case 6:
        return 6;
    case 7:
        break;
    case 8:
    case 9:
        switch (x & 1) {
        case 0:
            y = 80;
            break;
        default:
            y = 90;
        }
    }
    return y;
)

PROGRAM(switch_in_loop,
    int y = 0;
    for (int i = 0; i < x; i++) {
        switch (i % 4) {
        case 0:
            continue;
        case 1:
            if (y > 300)
                return -y;
            y += i;
            break;
        default:
            y *= 2;
        }
        y++;
    }
    return y;
)
/* clang-format on */

enum {
    LONG_SWITCH_CASES = IR_MAX_NESTING + 50,
    LONG_SWITCH_DEFAULT = 200, /* the case that is also the default */
};

/* Case k is `y = y * 3 % 1009 + k`, and may then leave in one of four ways. Else it falls through. */
static int long_switch(int x)
{
    int y = 1;
    for (int i = 0; i < 2; i++) {
        int k = (x + 8) * 11 + i;
        bool continues = false;
        for (k = k >= 0 && k < LONG_SWITCH_CASES ? k : LONG_SWITCH_DEFAULT; k < LONG_SWITCH_CASES; k++) {
            y = y * 3 % 1009 + k;
            if (k % 50 == 20 && y % 5 == 0)
                return -y;
            continues = k % 50 == 30 && y % 3 == 0;
            if (continues || (k % 50 == 10 && y % 2 == 0) || k % 100 == 45)
                break;
        }
        y += continues ? 0 : 5000;
    }
    return y;
}

static void more_cases_fall_through_than_can_nest(void **state)
{
    const char *cases = "";
    for (int k = 0; k < LONG_SWITCH_CASES; k++) {
        const char *end = k % 50 == 20    ? "if (y % 5 == 0) return -y;"
                          : k % 50 == 30  ? "if (y % 3 == 0) continue;"
                          : k % 50 == 10  ? "if (y % 2 == 0) break;"
                          : k % 100 == 45 ? "break;"
                                          : "";
        cases = arena_printf(*state, "%s %s case %d: y = y * 3 %% 1009 + %d; %s\n", cases,
                             k == LONG_SWITCH_DEFAULT ? "default:" : "", k, k, end);
    }
    check(*state,
          arena_printf(
              *state,
              "int f(int x) { int y = 1;"
              "for (int i = 0; i < 2; i++) { switch ((x + 8) * 11 + i) { %s } y += 5000; } return y; }",
              cases),
          long_switch, "the long switch");
}

static int calls(int x)
{
    int low = MIN(x, 7), high = MAX(x, 7);
    return (low + 1) * 1000 + (high + 2 * x) * 10 + 2 + (x > 9 ? 5 : x);
}

static void test_calls(void **state)
{
    check(*state,
          "struct Pair { int low, high[2]; };\n"
          "int count = 0;\n"
          "void order(inout int a, inout int b) { count++; if (a <= b) return; int t = a; a = b; b = t; }\n"
          "Pair make(int a, const int b) { order(a, a); int c = b; order(a, c); return Pair(a, int[](c, 0)); "
          "}\n"
          "void grow(inout Pair p, const int by[2], out int first) { p.low++; p.high[0] += by[1]; first = "
          "by[0]; }\n"
          "int cap(int x) { for (int i = 0; i < 9; i++) if (x > 9) return 5; return x; }\n"
          "int f(int x) {\n"
          "    Pair p = make(x, 7); int first; grow(p, int[](x, 2 * x), first);\n"
          "    return p.low * 1000 + p.high[0] * 10 + count + cap(first);\n"
          "}",
          calls, "calls");
}

static int wide_selector(int x)
{
    return x * 12 >= 0 && x * 12 < 300 ? x * 12 * 7 : -1;
}

static void test_switch_has_more_cases_than_nesting_allows(void **state)
{
    const char *text = "int f(int x) { switch (x * 12) {";
    for (int i = 0; i < 300; i++)
        text = arena_printf(*state, "%s case %d: return %d;", text, i, i * 7);
    check(*state, arena_printf(*state, "%s } return -1; }", text), wide_selector, "wide_selector");
}

static void test_loops_have_their_lines_and_hints(void **state)
{
    const char *text = "int f(int x) {\n"
                       "    [[unroll]] for (int i = 0;\n"
                       "                    i < 3; i++)\n"
                       "        x += i;\n"
                       "    [[dont_unroll]] while (x < 9)\n"
                       "        x += 2;\n"
                       "    for (;;)\n"
                       "        if (x++ > 20) return x;\n"
                       "}";
    const ir_module *module = shader_form(*state, IR_STAGE_COMPUTE, compute_shader(*state, text), 0);
    const ir_function *f = module->functions.data[2];
    assert_string_equal(f->name, "f");
    const char *found = "";
    ir_foreach_nested (instr, f->root) {
        if (instr->op == IR_OP_LOOP)
            found =
                arena_printf(*state, "%s%s:%u%s%s ", found, module->files.data[instr->source_location.file],
                             instr->source_location.line, instr->flags & IR_UNROLL ? " unroll" : "",
                             instr->flags & IR_DONT_UNROLL ? " keep" : "");
    }
    assert_string_equal(found, "test.glsl:2 unroll test.glsl:5 keep test.glsl:7 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shader_test(test_branches),
        shader_test(test_both_arms_return),
        shader_test(test_loops),
        shader_test(test_return_from_loops),
        shader_test(test_loops_that_never_repeat),
        shader_test(test_swapping_phis),
        shader_test(test_switches),
        shader_test(test_switch_in_loop),
        shader_test(more_cases_fall_through_than_can_nest),
        shader_test(test_calls),
        shader_test(test_switch_has_more_cases_than_nesting_allows),
        shader_test(test_loops_have_their_lines_and_hints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
