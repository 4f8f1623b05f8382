/* The evaluator gives what ops.def says, above all at the edges. The expected values are worked out from that
 * text, and every componentwise op must have one. */
#include "ir/eval/eval.h"
#include "ir/text/text.h"
#include "ir/text/words.h"
#include "tests/test.h"

/* clang-format off */
static const char *const cases[][2] = {
    {"iadd.i8 127, 1", "-128"},                 {"isub.i16 0, 1", "-1"},
    {"imul 65536, 65537", "65536"},             {"imul_high.i64 -1, 1", "-1"},
    {"umul_high.i64 -1, -1", "-2"},             {"umul_high.i8 255, 2", "1"},
    {"idiv -7, 2", "-3"},                       {"idiv -7, 0", "-1"},
    {"idiv.i8 -128, -1", "-128"},               {"idiv.i64 0x8000000000000000, -1", "0x8000000000000000"},
    {"udiv.i8 -2, 2", "127"},                   {"udiv 7, 0", "-1"},
    {"irem -7, 2", "-1"},                       {"irem 7, -2", "1"},
    {"irem -7, 0", "-7"},                       {"irem.i64 0x8000000000000000, -1", "0"},
    {"urem.i8 -1, 16", "15"},                   {"urem 7, 0", "7"},
    {"ineg.i8 -128", "-128"},                   {"iabs.i16 -5", "5"},
    {"imin -1, 1", "-1"},                       {"imax -1, 1", "1"},
    {"umin -1, 1", "1"},                        {"umax -1, 1", "-1"},
    {"and 12, 10", "8"},                        {"or 12, 10", "14"},
    {"xor true, true", "false"},                {"not false", "true"},
    {"shl.i8 1, 9", "2"},                       {"shl 1, -1", "0x80000000"},
    {"ishr.i16 -8, 17", "-4"},                  {"ushr.i16 -8, 1", "32764"},
    {"bit_count.i16 -1", "16"},                 {"bit_reverse.i8 3", "0xc0"},
    {"clz.i16 0", "16"},                        {"clz.i8 1", "7"},
    {"ieq 1, 1", "true"},                       {"ine 1, 1", "false"},
    {"ilt i8(-1), 0", "true"},                  {"ile 0, 0", "true"},
    {"ult i8(-1), 0", "false"},                 {"ule 1, -1", "true"},

    {"fadd 16777216, 1", "16777216"},           {"fadd.f16 2048, 3", "2052"},
    {"fadd.f16 65504, 16", "inf"},              {"fsub 0, 0", "0"},
    {"fmul 0x1p-126, 0.5", "0x00400000"},       {"fmul -1, 0", "-0.0"},
    {"fdiv 1, 3", "0x3eaaaaab"},                {"fdiv -1, 0", "-inf"},
    {"ffma 0x1.001p0, 0x1.001p0, -0x1.002p0", "0x1p-24"},
    {"ffma.f64 0x1.00000004p0, 0x1.00000004p0, -0x1.00000008p0", "0"},
    {"fneg 0x7f800001", "0xff800001"},          {"fabs.f16 0xfe01", "0x7e01"},
    {"fmin nan, 1", "1"},                       {"fmin 1, nan", "1"},
    {"fmin -0.0, 0", "0"},                      {"fmax 0, -0.0", "-0.0"},
    {"fmax nan, 1", "1"},                       {"fmax 2, 1", "2"},
    {"fsqrt 2", "0x3fb504f3"},                  {"fsqrt -0.0", "-0.0"},
    {"ffloor -0.5", "-1"},                      {"fceil -0.5", "-0.0"},
    {"ftrunc -1.5", "-1"},                      {"fround 2.5", "2"},
    {"fround.f16 3.5", "4"},                    {"fcanon 0xffc00123", "0x7fc00000"},
    {"fcanon.f16 0x7c01", "0x7e00"},            {"fcanon.f64 -inf", "-inf"},
    {"feq 0, -0.0", "true"},                    {"feq nan, nan", "false"},
    {"fne nan, nan", "true"},                   {"flt -0.0, 0", "false"},
    {"fle nan, inf", "false"},                  {"select false, 1, 2", "2"},

    {"iconvert.i64 i8(-1)", "-1"},              {"iconvert.i8 384", "-128"},
    {"uconvert.i64 i8(-1)", "255"},             {"fconvert.f16 0x1.8p-24", "0x0002"},
    {"fconvert.f16 f64(0x1.0020000001p0)", "1"},
    {"i2f.f32 i64(0x4000004000000001)", "0x1.000002p62"},
    {"i2f.f16 -65520", "-inf"},                 {"u2f.f32 -1", "0x1p32"},
    {"f2i.i32 nan", "0"},                       {"f2i.i32 3e9", "2147483647"},
    {"f2i.i8 -200.0", "-128"},                  {"f2i.i64 f64(0x1p63)", "0x7fffffffffffffff"},
    {"f2i.i32 -1.9", "-1"},                     {"f2u.i32 -1.0", "0"},
    {"f2u.i16 inf", "0xffff"},                  {"f2u.i64 0x1p63", "0x8000000000000000"},
    {"bitcast.i32 1.0", "0x3f800000"},

    {"iadd i8x3(1, 2, 255), 1", "2 3 0"},       {"select boolx2(true, false), i32x2(1, 2), i32x2(3, 4)", "1 4"},
    {"vec 1.5, 2.5", "1.5 2.5"},                {"extract[2] i32x4(5, 6, 7, 8)", "7"},
};
/* clang-format on */

static ir_op check_case(arena *a, const char *operation, const char *expected)
{
    tw_error error;
    const ir_module *module =
        ir_parse(a, a, operation, arena_printf(a, "function f { %s }", operation), &error);
    if (!module) {
        fail_msg("%s", error.text);
        return IR_OP_CONST;
    }
    const ir_instr *instr = ir_body(ir_entry(module)->root)->first;
    ir_value sources[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < instr->source_count; i++)
        sources[i] = *ir_source(instr, i)->constant;
    ir_value result = ir_eval(instr, sources);
    char *words = arena_strdup(a, expected);
    for (unsigned i = 0; i < ir_type_count(instr->type); i++) {
        uint64_t wanted = 0;
        assert_true(words && ir_number_from_word(strsep(&words, " "), instr->type, &wanted));
        if (result.bits[i] != wanted)
            fail_msg("`%s` gives %s, not %s", operation, ir_number_word(instr->type, result.bits[i]).text,
                     expected);
    }
    return instr->op;
}

static void ops_give_their_defined_results(void **state)
{
    (void)state;
    arena memory = {0};
    bool covered[IR_OP_COUNT] = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        covered[check_case(&memory, cases[i][0], cases[i][1])] = true;
    arena_free(&memory);
    /* The IR_MATH ops have a test program of their own. */
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        if ((ir_ops[op].traits & (IR_COMPONENTWISE | IR_MATH)) == IR_COMPONENTWISE && !covered[op])
            fail_msg("`%s` has no case", ir_ops[op].name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ops_give_their_defined_results)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
