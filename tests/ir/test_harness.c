/* The tests of the passes and the JIT rest on the harness, so each of its checks must be able to fail. */
#include "ir/text/text.h"
#include "tests/ir/kernel.h"
#include "tests/ir/tir.h"
#include "tests/test.h"

static void different_kernels_are_told_apart(void **state)
{
    (void)state;
    arena memory = {0};
    tw_error error;
    const ir_module *kernels[2];
    for (unsigned i = 0; i < COUNT_OF(kernels); i++) {
        const char *text = arena_printf(&memory, "function main { store[4] (param.i64[1]), 0, %u }", i + 1);
        kernels[i] = ir_parse(&memory, &memory, "test", text, &error);
    }
    uint32_t output[2] = {0};
    kernel_io io = {.output = output, .output_size = sizeof output};
    assert_true(kernel_compare_jit(kernels[0], kernels[0], kernel_jit(0), 4, &io, 1, &error));
    assert_false(kernel_compare_jit(kernels[0], kernels[1], kernel_jit(0), 4, &io, 1, &error));
    assert_false(kernel_compare(kernels[0], kernels[1], 4, &io, 1, &error));
    assert_string_equal(error.text, "width 4, wave 0: the output at byte 4 is 0x00000002, not 0x00000001");
    assert_int_equal(output[1], 0);
    arena_free(&memory);
}

static void each_directive_can_fail(void **state)
{
    (void)state;
    static const char module[] =
        "function main { store_output[0] (fmul (load_input.f32[0]), (fsub 1.0, 1.0)) }";
    static const char *const cases[][2] = {
        {"run 2 -> 0\n#! passes fold\n#! changed\n#! count fsub == 0\n#! contains fmul.f32   %0", NULL},
        {"run inf -> 0\n#! inexact_passes prepare", NULL},
        {"run inf\n#! passes prepare", "test:2: after prepare: width 8, wave 0: the output"},
        {"run 2 -> 1", "test: the `run` on line 1 gives 0.0, not 1.0"},
        {"run", "test:1: a value of type f32 is missing"},
        {"run 1 2", "test:1: `2` is one value too many"},
        {"params 1", "test:1: there is no `param` 0"},
        {"passes fold", "test: there is no `run`"},
        {"run 1\n#! passes unknown", "test:2: there is no pass"},
        {"run 1\n#! passes fold\n#! unchanged", "test:3: the passes changed something"},
        {"run 1\n#! changed", "test:2: the passes changed nothing"},
        {"run 1\n#! count fmul.f32 >= 2", "test:2: `count fmul.f32 >= 2` fails: there are 1"},
        {"run 1\n#! count_in_loops fmul == 1", "test:2: `count_in_loops fmul == 1` fails"},
        {"run 1\n#! count fmull == 0", "test:2: expected an op or flag"},
        {"run 1\n#! contains fadd", "test:2: the module lacks `fadd`"},
        {"run 1\n#! lacks fmul", "test:2: the module has `fmul`"},
        {"run 1\n#! target speed 1", "test:2: a target has no field `speed`"},
        {"run 1\n#! check", "test:2: unknown directive `check`"},
    };
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tw_error error = {""};
        const char *expected = cases[i][1];
        bool ok =
            tir_check_text("test", arena_printf(&memory, "#! %s\n%s", cases[i][0], module), NULL, &error);
        if (expected ? ok || strncmp(error.text, expected, strlen(expected)) != 0 : !ok)
            fail_msg("case %zu gives `%s`", i, error.text);
    }
    arena_free(&memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(different_kernels_are_told_apart),
        cmocka_unit_test(each_directive_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
