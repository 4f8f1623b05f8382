/* Listings, which are also how code is checked for a CPU that is not at hand; and what the JIT refuses. */
#include "ir/text/text.h"
#include "tests/jit/check.h"
#include "tests/test.h"

static const char multiply_add[] = "function main {\n"
                                   "    %offset = imul (quad_id), 16\n"
                                   "    %x = load_quad.f32 (param.i64[0]), %offset\n"
                                   "    store_quad (param.i64[1]), %offset, (ffma %x, %x, (fsin %x)), true\n"
                                   "}\n";

static const char *list_text(arena *a, const char *text, const char *instruction_set, jit_listing listing,
                             tw_error *error)
{
    const ir_module *kernel = ir_parse(a, a, "kernel", text, error);
    assert_non_null(kernel);
    return list_kernel(a, kernel, instruction_set, 16, listing, error);
}

static void each_instruction_set_uses_its_registers(void **state)
{
    (void)state;
    static const struct {
        const char *name, *has, *lacks;
    } cases[] = {
#ifdef __aarch64__
        {"neon", ".4s", "\tbl\t"},
#else
        {"avx512", "zmm", "call"}, {"avx2", "vfmadd", "zmm"}, {"avx2", "ymm", "call"},
        {"sse4", "xmm", "vfmadd"}, {"sse4", "xmm", "call"},
#endif
    };
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tw_error error;
        const char *listing = list_text(&memory, multiply_add, cases[i].name, JIT_LISTING_ASM, &error);
        assert_true(listing && strstr(listing, cases[i].has) && !strstr(listing, cases[i].lacks));
    }
    arena_free(&memory);
}

static void llvm_is_given_no_freedom_with_floats(void **state)
{
    (void)state;
    arena memory = {0};
    tw_error error;
    const char *listing = list_text(&memory, multiply_add, WIDEST_INSTRUCTION_SET, JIT_LISTING_LLVM, &error);
    assert_true(listing && strstr(listing, "@llvm.fma."));
    static const char *const freedoms[] = {"fmuladd", " fast ", " contract ", " nnan ", " nsz ", " reassoc "};
    for (size_t i = 0; i < COUNT_OF(freedoms); i++)
        assert_false(listing && strstr(listing, freedoms[i]));
    arena_free(&memory);
}

static void what_cannot_be_compiled_is_named(void **state)
{
    (void)state;
    static const struct {
        const char *text, *message;
    } cases[] = {
        {"file \"a.frag\"\nfunction main { discard at 0:7 }", "a.frag:7: 'discard' is not supported"},
        {"function main {\n"
         "    %big = local[100000000, 32]\n"
         "    store_local %big, (lane_id), 1\n"
         "    store (param.i64[1]), 0, (load_local.i32 %big, (quad_id))\n"
         "}",
         "local arrays"},
    };
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tw_error error;
        assert_null(list_text(&memory, cases[i].text, WIDEST_INSTRUCTION_SET, JIT_LISTING_ASM, &error));
        assert_non_null(strstr(error.text, cases[i].message));
    }
    arena_free(&memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_instruction_set_uses_its_registers),
        cmocka_unit_test(llvm_is_given_no_freedom_with_floats),
        cmocka_unit_test(what_cannot_be_compiled_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
