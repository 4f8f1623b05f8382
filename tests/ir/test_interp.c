/* The interpreter's memory, pipeline callback and limits. tests/jit/kernels pins its control flow and the
 * wave's ops to expected values. */
#include "ir/eval/interp.h"
#include "ir/text/text.h"
#include "tests/test.h"

/* Runs the body of a function whose %memory is `words`, which is its only region. */
static bool run(const char *body, ir_wave wave, uint32_t (*words)[8], tw_error *error)
{
    arena memory = {0};
    const char *text = arena_printf(&memory, "function main { %%memory = param.i64[0]; %s }", body);
    const ir_module *module = ir_parse(&memory, &memory, "test", text, error);
    if (!module)
        fail_msg("%s", error->text);
    wave.params = &(uint64_t){(uintptr_t)*words};
    wave.regions = &(ir_region){*words, sizeof *words};
    wave.param_count = wave.region_count = 1;
    bool ok = ir_interpret(module, &wave, error);
    arena_free(&memory);
    return ok;
}

static void memory_ops_touch_what_they_should(void **state)
{
    (void)state;
    static const struct {
        const char *body;
        unsigned width;
        uint32_t after[8];
    } cases[] = {
        {"store[1] %memory, 2, i16(0xaabb)", 1, {0xbb000000, 0xaa, 2, 3, 4, 5, 6, 7}},
        {"store %memory, 0, (load.i32x2[20] %memory, 4)", 1, {6, 7, 2, 3, 4, 5, 6, 7}},
        {"store %memory, (imul (lane_id), 4), (vec (lane_id), 9)", 3, {0, 1, 2, 9, 4, 5, 6, 7}},
        {"store %memory, 0, (lane_id)", 64, {63, 1, 2, 3, 4, 5, 6, 7}},
        {"if (ieq (lane_id), 1) { store %memory, (select (ieq (lane_id), 1), 4, 4000), 9 }",
         4,
         {0, 9, 2, 3, 4, 5, 6, 7}},
        {"store_quad %memory, 0, (load_quad.i32 %memory, 16), (ine (lane_id), 2)",
         4,
         {4, 5, 2, 7, 4, 5, 6, 7}},
        {"store_quad %memory, 0, (vec 9, (lane_id)), true", 4, {9, 0, 9, 1, 9, 2, 9, 3}},
        {"%v = local[3, 32]; store_local %v, 1, i32x3(4, 5, 6); store %memory, 0, (load_local.i32x4 %v, 0)",
         2,
         {0, 4, 6, 6, 4, 5, 6, 7}},
        {"%v = local[2, 32]; store_local %v, -1, i32x2(8, 9); store %memory, 0, (load_local.i32x2 %v, 0)",
         2,
         {0, 9, 2, 3, 4, 5, 6, 7}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t words[] = {0, 1, 2, 3, 4, 5, 6, 7};
        tw_error error;
        assert_true(run(cases[i].body, (ir_wave){.width = cases[i].width}, &words, &error));
        assert_memory_equal(words, cases[i].after, sizeof words);
    }
}

/* Input N is 10 * N + the lane, and an output is the lane's word. */
static bool simple_pipeline(void *context, const ir_instr *instr, unsigned lane, const ir_value *sources,
                            ir_value *result)
{
    if (instr->op == IR_OP_STORE_OUTPUT)
        ((uint32_t *)context)[lane] = (uint32_t)sources[0].bits[0];
    result->bits[0] = 10 * instr->imm[0] + lane;
    return instr->op == IR_OP_LOAD_INPUT || instr->op == IR_OP_STORE_OUTPUT;
}

static void the_pipeline_sees_the_active_lanes(void **state)
{
    (void)state;
    uint32_t words[8] = {0};
    ir_wave wave = {.width = 4, .pipeline = simple_pipeline, .context = words};
    tw_error error;
    assert_true(run("if (ine (lane_id), 1) { store_output[0] (load_input.i32[2]) }", wave, &words, &error));
    assert_memory_equal(words, ((uint32_t[8]){20, 0, 22, 23}), sizeof words);
    assert_false(run("discard", wave, &words, &error));
}

static void a_wave_that_goes_wrong_is_stopped(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"loop {}", "function main: `repeat`: the wave has run its limit of 100 steps"},
        {"load.i32[26] %memory, (lane_id)",
         "function main: `%2 = load.i32[26] %0, %1`: lane 3 leaves its memory, at offset 29"},
        {"store (isub %memory, 1), 0, i8(0)",
         "function main: `store[0] %1, 0, i8(0)`: lane 0 leaves its memory, at offset 0"},
        {"param.i32[1]", "function main: `%1 = param.i32[1]`: the wave has no such parameter"},
        {"is_helper", "function main: `%1 = is_helper.bool`: the wave has no pipeline for this op"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t words[8] = {0};
        tw_error error;
        assert_false(run(cases[i][0], (ir_wave){.width = 4, .step_limit = 100}, &words, &error));
        assert_string_equal(error.text, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_ops_touch_what_they_should),
        cmocka_unit_test(the_pipeline_sees_the_active_lanes),
        cmocka_unit_test(a_wave_that_goes_wrong_is_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
