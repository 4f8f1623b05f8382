/* Trip counts. Each row is a loop that is analysed, run to confirm its count, and then optimized and run
 * again. */
#include <stdlib.h>

#include "ir/eval/eval.h"
#include "ir/try.h"
#include "passes/analysis/loops/loop.h"
#include "passes/passes.h"
#include "tests/passes/facts.h"
#include "tests/test.h"

typedef struct row {
    const char *name;
    const char *last;                  /* as facts.h writes it */
    const char *start, *body, *update; /* of %i; the body may use %n, which is an input, and %memory */
} row;

#define LEAVE "break @l %count"
#define WHILE(condition) "if (" condition ") {} else { " LEAVE " }\n"
#define UNTIL(condition) "if (" condition ") { " LEAVE " }\n"

/* clang-format off */
static const row rows[] = {
    {"8 bits, signed, up", "67", "i8(-100)", WHILE("ilt %i, 100"), "iadd %i, 3"},
    {"8 bits, signed, down", "6", "i8(5)", WHILE("ile 0, %i"), "isub %i, 1"},
    {"8 bits, unsigned, up", "20", "i8(100)", WHILE("ult %i, 200"), "iadd %i, 5"},
    {"8 bits, unsigned, down", "25", "i8(250)", WHILE("ult 0, %i"), "iadd %i, -10"},
    {"16 bits, signed, up", "60", "i16(-30000)", WHILE("ilt %i, 30000"), "iadd %i, 1000"},
    {"16 bits, signed, down", "4", "i16(2)", WHILE("ilt -2, %i"), "isub %i, 1"},
    {"16 bits, unsigned, up", "11", "i16(30000)", WHILE("ule %i, 40000"), "iadd %i, 1000"},
    {"16 bits, unsigned, down", "5", "i16(50000)", WHILE("ule 10000, %i"), "isub %i, 10000"},
    {"32 bits, signed, up", "4", "0", WHILE("ilt %i, 4"), "iadd %i, 1"},
    {"32 bits, signed, down", "7", "10", WHILE("ilt -10, %i"), "isub %i, 3"},
    {"32 bits, unsigned, up", "4", "0x7ffffffe", WHILE("ult %i, 0x80000002"), "iadd %i, 1"},
    {"32 bits, unsigned, down", "3", "0x80000001", WHILE("ule 0x7fffffff, %i"), "isub %i, 1"},
    {"64 bits, signed, up", "8", "i64(-17179869184)", WHILE("ilt %i, 17179869184"), "iadd %i, 4294967296"},
    {"64 bits, signed, down", "3", "i64(1)", WHILE("ile -1, %i"), "isub %i, 1"},
    {"64 bits, unsigned, up", "3", "i64(0x7fffffffffffffff)", WHILE("ult %i, 0x8000000000000002"), "iadd %i, 1"},
    {"64 bits, unsigned, down", "3", "i64(0xc000000000000000)", WHILE("ult 0, %i"), "isub %i, 0x4000000000000000"},
    {"a narrow counter, widened for its test", "10", "i8(0)", WHILE("ilt (iconvert.i32 %i), 10"), "iadd %i, 1"},
    {"a component of a vector", "5", "i32x2(7, 0)", WHILE("ilt (extract[1] %i), 10"), "iadd %i, i32x2(1, 2)"},
    {"too many to run", "2000000000", "0", WHILE("ilt %i, 2000000000"), "iadd %i, 1"},
    {"too many to run, in 64 bits", "3074457345618258603", "i64(0)", WHILE("ult %i, 0x8000000000000000"), "iadd %i, 3"},

    {"the limit on the left", "4", "0", UNTIL("ile 4, %i"), "iadd %i, 1"},
    {"the limit on the right", "4", "4", UNTIL("ile %i, 0"), "isub %i, 1"},
    {"negated", "5", "0", UNTIL("not (ile %i, 4)"), "iadd %i, 1"},
    {"&& of two counts", "3", "0", WHILE("and (ilt %i, 8), (ine %i, 3)"), "iadd %i, 1"},
    {"&& with an unknown", "0..8", "0", WHILE("and (ilt %i, 8), (ilt %i, %n)"), "iadd %i, 1"},
    {"|| of two counts", "8", "0", WHILE("or (ilt %i, 8), (ilt %i, 3)"), "iadd %i, 1"},
    {"|| of two long counts", "1000000000", "0", WHILE("or (ilt %i, 1000000000), (ilt %i, 3)"), "iadd %i, 1"},
    {"|| whose sides fail apart", "6", "0", WHILE("or (ine (and %i, 3), 2), (ilt %i, 4)"), "iadd %i, 1"},
    {"|| with an unknown", "4..", "0", WHILE("or (ilt %i, 4), (ilt %i, %n)"), "iadd %i, 1"},
    {"do-while", "3", "0", "%j = iadd %i, 1\n" WHILE("ilt %j, 4"), "iadd %i, 1"},
    {"do-while that fails at once", "0", "9", "%j = iadd %i, 1\n" WHILE("ilt %j, 4"), "iadd %i, 1"},
    {"two counters that meet", "5", "i32x2(0, 9)", WHILE("ilt (extract[0] %i), (extract[1] %i)"), "iadd %i, i32x2(1, -1)"},

    {"multiplied", "5", "1", WHILE("ilt %i, 100"), "imul %i, 3"},
    {"divided", "4", "1000", WHILE("ilt 0, %i"), "idiv %i, 10"},
    {"shifted left until it is gone", "32", "1", WHILE("ine %i, 0"), "shl %i, 1"},
    {"shifted right", "5", "256", WHILE("ult 0, %i"), "ushr %i, 2"},
    {"shifted right with its sign", "never", "-8", WHILE("ine %i, 0"), "ishr %i, 1"},
    {"multiplied, up to a bound", "0..4", "1", WHILE("ilt %i, (imin %n, 16)"), "imul %i, 2"},
    {"i - c in the test", "7", "0", WHILE("ilt (isub %i, 3), 4"), "iadd %i, 1"},
    {"c - i in the test", "8", "0", WHILE("ilt -5, (isub 3, %i)"), "iadd %i, 1"},
    {"i - c as the update", "2", "1", WHILE("ilt -8, %i"), "isub %i, 5"},
    {"c - i as the update", "1", "1", WHILE("ilt %i, 3"), "isub 5, %i"},
    {"a zero step", "never", "0", WHILE("ilt %i, 4"), "iadd %i, 0"},
    {"a zero step that is done at once", "0", "4", WHILE("ilt %i, 4"), "iadd %i, 0"},
    {"wrapping below zero", "4", "3", WHILE("ult %i, 10"), "isub %i, 1"},
    {"wrapping over the limit", "never", "i8(0)", WHILE("ult %i, 255"), "iadd %i, 2"},
    {"wrapping until it hits", "171", "i8(0)", WHILE("ine %i, 1"), "iadd %i, 3"},
    {"wrapping until it hits, in 32 bits", "2863311531", "0", WHILE("ine %i, 1"), "iadd %i, 3"},
    {"up to the largest int", "never", "0", WHILE("ile %i, 0x7fffffff"), "iadd %i, 1"},
    {"no iterations", "0", "0", UNTIL("ine %i, 4"), "iadd %i, 1"},

    {"floats that fall short", "31", "0.0", WHILE("flt %i, 3.0"), "fadd %i, 0.1"},
    {"floats that miss", "many..", "0.0", WHILE("fne %i, 0.9"), "fadd %i, 0.2"},
    {"floats that hit", "4", "0.0", WHILE("fne %i, 1.0"), "fadd %i, 0.25"},
    {"floats that stop growing", "never", "16777214.0", WHILE("flt %i, 20000000.0"), "fadd %i, 1.0"},
    {"floats that halve", "7", "1.0", WHILE("flt 0.01, %i"), "fmul %i, 0.5"},
    {"a NaN counter", "0", "nan", WHILE("flt %i, 3.0"), "fadd %i, 1.0"},
    {"doubles", "30", "f64(0.0)", WHILE("flt %i, 3.0"), "fadd %i, 0.1"},
    {"floats up to a bound", "0..6", "0.0", WHILE("flt %i, (fmin (i2f.f32 %n), 3.0)"), "fadd %i, 0.5"},
    {"floats up to an unknown", "0..", "0.0", WHILE("flt %i, (i2f.f32 %n)"), "fadd %i, 0.5"},

    {"an unknown limit", "0..", "0", WHILE("ilt %i, %n"), "iadd %i, 1"},
    {"an unknown start", "0..", "%n", WHILE("ilt 0, %i"), "isub %i, 1"},
    {"an unknown step", "0..", "0", WHILE("ilt %i, 8"), "iadd %i, (iadd %n, 2)"},
    {"min(n, 8)", "0..8", "0", WHILE("ilt %i, (imin %n, 8)"), "iadd %i, 1"},
    {"max(n, 8)", "8..", "0", WHILE("ilt %i, (imax %n, 8)"), "iadd %i, 1"},
    {"a clamped limit", "2..8", "0", WHILE("ilt %i, (imin (imax %n, 2), 8)"), "iadd %i, 1"},
    {"an unsigned min under a signed test", "0..8", "0", WHILE("ilt %i, (umin %n, 8)"), "iadd %i, 1"},
    {"a signed min under an unsigned test", "0..", "0", WHILE("ult %i, (imin (iabs %n), 8)"), "iadd %i, 1"},
    {"down from min(n, 8)", "0..8", "(imin %n, 8)", WHILE("ilt 0, %i"), "isub %i, 1"},
    {"from n until n + 4", "4", "%n", WHILE("ine %i, (iadd %n, 4)"), "iadd %i, 1"},
    {"from n while below n + 4, which may wrap", "0..4", "%n", WHILE("ilt %i, (iadd %n, 4)"), "iadd %i, 1"},
    {"several exits", "3", "0", WHILE("ilt %i, 8") UNTIL("ieq %i, 3"), "iadd %i, 1"},
    {"several exits, one unknown", "0..8", "0", WHILE("ilt %i, 8") UNTIL("ieq %i, %n"), "iadd %i, 1"},
    {"an unknown exit that comes too late", "8", "0", WHILE("ilt %i, 8") "if (ieq %i, 20) { " UNTIL("ieq %n, 1") "}", "iadd %i, 1"},
    {"an exit that is not always tested", "3..", "0", "if (ine %i, %n) { " UNTIL("ile 3, %i") "}", "iadd %i, 1"},
    {"a condition that is a phi", "0..", "0",
     "if (ilt %n, 2) -> (%c: bool) { yield (ilt %i, 2) } else { yield (ilt %i, 5) }\n if %c {} else { " LEAVE " }", "iadd %i, 1"},
    {"a condition that is a load", "0..", "0", WHILE("ilt (load.i32 %memory, (shl %i, 2)), 5"), "iadd %i, 1"},
    {"continue after the test", "6", "0",
     WHILE("ilt %i, 6") "scope @c { if (ieq %i, %n) { break @c }\n store_output[1] %i }", "iadd %i, 1"},
    {"continue before the test", "3..", "0", "scope @c { if (ieq %i, %n) { break @c }\n" WHILE("ilt %i, 3") "}", "iadd %i, 1"},
    {"continue on the counter, before the test", "4", "0",
     "scope @c { if (ieq %i, 3) { break @c }\n" WHILE("ilt %i, 3") "}", "iadd %i, 1"},
    {"a continue that two conditions decide", "0..", "0",
     "scope @c { if (ieq %i, 3) { if (ieq %i, %n) { break @c } }\n" WHILE("ilt %i, 3") "}", "iadd %i, 1"},
    {"a counter changed under an if", "0..", "0",
     WHILE("ilt %i, 6") "if (ieq %i, %n) -> (%j: i32) { yield (iadd %i, 2) } else { yield %i }", "iadd %j, 1"},
    {"a counter changed in an inner loop", "0..", "0",
     WHILE("ilt %i, 6") "loop @in (%k = %i) -> (%j: i32) { if (ile %n, %k) { break @in %k }\n repeat (iadd %k, 1) }", "iadd %j, 1"},
    {"an inner loop's break", "6", "0",
     WHILE("ilt %i, 6") "loop @in (%k = 0) { store_output[1] %k\n if (ieq %k, 2) { break @in }\n repeat (iadd %k, 1) }", "iadd %i, 1"},
    {"a break from inside an inner loop", "0..6", "0",
     WHILE("ilt %i, 6") "loop @in (%k = 0) { if (ieq %k, 2) { break @in }\n" UNTIL("ieq (iadd %i, %k), %n") "repeat (iadd %k, 1) }", "iadd %i, 1"},
    {"a break after a nested if", "3", "0", "if (ieq %i, 3) { if (ilt %n, 2) { store_output[1] 1 }\n" LEAVE " }", "iadd %i, 1"},
};
/* clang-format on */

static const char script[] = "#! loop 0 last %s\n"
                             "#! passes unroll optimize\n"
                             "#! params memory\n"
                             "#! run -1 %d -> %s%s\n"
                             "#! run 0 %d\n#! run 3 %d\n#! run 11 %d\n"
                             "function main {\n"
                             "  %%memory = param.i64[0]\n"
                             "  %%n = load_input.i32[0]\n"
                             "  if (ieq (load_input.i32[1]), 0) { return }\n"
                             "  loop @l (%%i = %s, %%count = 0) -> (%%last: i32) {\n"
                             "    %s\n"
                             "    repeat (%s), (iadd %%count, 1)\n"
                             "  }\n"
                             "  store_output[0] %%last\n"
                             "}\n";

static void test_row(void **state)
{
    const row *r = *state;
    char *rest;
    int runs = strtoull(r->last, &rest, 10) < 1000 && rest != r->last;
    arena memory = {0};
    const char *text = arena_printf(&memory, script, r->last, runs, runs && !*rest ? r->last : "_",
                                    strstr(r->body, "store_output") ? " _" : "", runs, runs, runs, r->start,
                                    r->body, r->update);
    tw_error error;
    bool ok = tir_check_text(r->name, text, facts_check, &error);
    arena_free(&memory);
    if (!ok)
        fail_msg("%s", error.text);
}

/* for (i = start; (i op limit) != taken_when; i += step), with the operands either way round. */
typedef struct sweep {
    ir_op op;
    bool counter_is_left, taken_when;
    uint8_t step;
    uint64_t seed;
} sweep;

static uint64_t run_plainly(const sweep *s, uint8_t start, uint8_t limit)
{
    for (unsigned n = 0; n < 256; n++, start += s->step) {
        uint64_t sources[3] = {s->counter_is_left ? start : limit, s->counter_is_left ? limit : start};
        if (ir_eval_scalar(s->op, IR_BOOL, IR_I8, sources) == s->taken_when)
            return n;
    }
    return LOOP_NEVER;
}

/* One of the numbers from `low` on, of which there are `mask` + 1. */
static ir_instr *some_number(ir_builder *b, uint8_t low, uint8_t mask)
{
    ir_instr *first = ir_const_bits(b, IR_I8, low);
    if (!mask)
        return first;
    return ir_iadd(b, ir_and(b, ir_emit_imm(b, IR_OP_PARAM, IR_I8, 0), ir_const_bits(b, IR_I8, mask)), first);
}

static loop_trip_range analyze(ir_builder *b, const sweep *s, ir_instr *start, ir_instr *limit)
{
    ir_instr *loop = ir_begin_loop(b), *counter = ir_add_phi(b->fn, &loop->control->header, IR_I8);
    ir_instr *test =
        ir_alu(b, s->op, s->counter_is_left ? counter : limit, s->counter_is_left ? limit : counter, NULL);
    ir_break_if(b, s->taken_when ? test : ir_not(b, test), loop);
    ir_instr *next = ir_iadd(b, counter, ir_const_bits(b, IR_I8, s->step));
    ir_end(b, loop);
    ir_set_phi_source(counter, loop, start);
    ir_set_phi_source(counter, loop_repeat(loop), next);
    ir_end(b, b->fn->root);
    loop_analyze(b->fn);
    return loop->control->loop_info->last;
}

static uint8_t pick_number(uint64_t *seed)
{
    static const uint8_t edges[] = {0, 1, 126, 127, 128, 129, 254, 255};
    uint64_t random = test_random(seed);
    return random & 1 ? edges[random >> 1 & 7] : (uint8_t)(random >> 8);
}

/* With constants the count must be exact. With a start or a limit that has only bounds, every count must lie
 * in the trip-count range. */
static bool sweep_step(arena *a, arena *scratch, void *context, tw_error *error)
{
    sweep *s = context;
    for (unsigned trial = 0; trial < 32; trial++) {
        uint8_t start = pick_number(&s->seed), limit = pick_number(&s->seed);
        uint8_t start_mask = trial % 8 < 2 ? 3 : 0, limit_mask = trial % 8 == 1 || trial % 8 == 2 ? 3 : 0;
        ir_module *module = ir_module_create(a, scratch, IR_STAGE_KERNEL);
        ir_function *fn = ir_function_create(module, "sweep");
        ir_builder b = ir_builder_at_end(fn);
        ir_instr *first = some_number(&b, start, start_mask);
        loop_trip_range found = analyze(&b, s, first, some_number(&b, limit, limit_mask));
        for (unsigned i = 0; i < (start_mask + 1u) * (limit_mask + 1u); i++) {
            uint64_t count = run_plainly(s, start + i / (limit_mask + 1), limit + (i & limit_mask));
            if (count < found.earliest || count > found.latest ||
                (!start_mask && !limit_mask && found.earliest != found.latest))
                return error_set(error, "%s, step %u, start %u, limit %u, trial %u: %d is not %d..%d",
                                 ir_ops[s->op].name, s->step, start, limit, trial, (int)count,
                                 (int)found.earliest, (int)found.latest);
        }
    }
    return true;
}

static void test_sweep_of_8_bit_loops(void **state)
{
    (void)state;
    static const ir_op ops[] = {IR_OP_IEQ, IR_OP_INE, IR_OP_ILT, IR_OP_ILE, IR_OP_ULT, IR_OP_ULE};
    arena memory = {0};
    tw_error error;
    bool ok = true;
    for (unsigned i = 0; ok && i < COUNT_OF(ops) * 4 * 256; i++) {
        sweep s = {ops[i >> 10], i >> 9 & 1, i >> 8 & 1, (uint8_t)i, i};
        ok = ir_try(&memory, sweep_step, &s, &error);
        arena_reset(&memory);
    }
    arena_free(&memory);
    if (!ok)
        fail_msg("%s", error.text);
}

int main(void)
{
    struct CMUnitTest tests[COUNT_OF(rows) + 1] = {cmocka_unit_test(test_sweep_of_8_bit_loops)};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        tests[i + 1] = (struct CMUnitTest){
            .name = rows[i].name, .test_func = test_row, .initial_state = (void *)&rows[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
