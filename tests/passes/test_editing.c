/* Control-flow editing. The validator checks each result, which includes that every use and edge is listed
 * once. Then it is printed, and run as a `.tir` file on the values that the edit should give. */
#include "ir/text/diagnose.h"
#include "ir/text/text.h"
#include "ir/try.h"
#include "passes/analysis/loops/loop.h"
#include "passes/passes.h"
#include "tests/ir/print.h"
#include "tests/ir/tir.h"
#include "tests/test.h"

/* It adds 2 * i + x for i from 0 to 2, and stops early when the sum passes 20. */
static const char PROGRAM[] = "function main {\n"
                              "  %x = load_input.i32[0]\n"
                              "  loop @l (%i = 0, %sum = 0) -> (%total: i32) {\n"
                              "    %twice = iadd %i, %i\n"
                              "    %term = iadd %twice, %x\n"
                              "    %more = iadd %sum, %term\n"
                              "    %over = ilt 20, %more\n"
                              "    if %over { break @l 99 }\n"
                              "    %done = ieq %i, 2\n"
                              "    if %done { break @l %more }\n"
                              "    %next = iadd %i, 1\n"
                              "    repeat %next, %more\n"
                              "  }\n"
                              "  store_output[0] %total\n"
                              "}\n";

/* The positions in the loop's block. */
enum {
    TWICE,
    TERM,
    MORE,
    OVER,
    IF_OVER,
    DONE,
    IF_DONE,
    NEXT,
    REPEAT,
    POSITIONS
};

typedef struct subject {
    ir_function *fn;
    ir_instr *x, *loop, *at[POSITIONS];
    unsigned variant;
} subject;

typedef struct experiment {
    void (*edit)(const subject *s);
    unsigned variant;
    const char *directives;
} experiment;

static bool edit_and_check(arena *a, arena *scratch, void *context, tw_error *error)
{
    const experiment *e = context;
    ir_module *module = ir_parse(a, scratch, "program", PROGRAM, error);
    if (!module)
        return false;
    subject s = {.fn = ir_entry(module), .x = ir_body(ir_entry(module)->root)->first, .variant = e->variant};
    s.loop = s.x->next;
    s.at[0] = ir_body(s.loop)->first;
    for (unsigned i = 1; i < POSITIONS; i++)
        s.at[i] = s.at[i - 1]->next;
    e->edit(&s);
    return ir_validate(module, error) &&
           tir_check_text(arena_printf(a, "variant %u", e->variant),
                          arena_printf(a, "%s\n%s", e->directives, test_print(a, module)), NULL, error);
}

static void run(ir_job *job, void *context)
{
    arena memory = {0};
    tw_error error;
    bool ok = ir_try(&memory, job, context, &error);
    arena_free(&memory);
    if (!ok)
        fail_msg("%s", error.text);
}

static void check(void (*edit)(const subject *s), unsigned variant, const char *directives)
{
    run(edit_and_check, &(experiment){edit, variant, directives});
}

static const unsigned insertion_points[] = {TWICE, OVER, NEXT, REPEAT};

static unsigned count_uses(const ir_instr *value)
{
    unsigned count = 0;
    ir_foreach_use (use, value)
        count++;
    return count;
}

/* A block, an `if` or a loop that stores x to a second output, built apart and then inserted. */
static void insert_a_store(const subject *s)
{
    ir_block block = {0};
    ir_builder b = {.fn = s->fn, .cursor = ir_at_end(&block)};
    unsigned kind = s->variant % 3;
    ir_instr *construct = kind == 1   ? ir_begin_if(&b, ir_bool(&b, true))
                          : kind == 2 ? ir_begin_loop(&b)
                                      : NULL;
    ir_emit(&b, IR_OP_STORE_OUTPUT, IR_VOID, s->x)->imm[0] = 1;
    if (kind == 2)
        ir_break_if(&b, ir_bool(&b, true), construct);
    if (construct)
        ir_end(&b, construct);
    ir_insert_block(&block, ir_before(s->at[insertion_points[s->variant / 3]]));
    assert_null(block.first);
    assert_int_equal(count_uses(s->x), 2);
}

static void insertion_registers_each_use_once(void **state)
{
    (void)state;
    for (unsigned variant = 0; variant < 3 * COUNT_OF(insertion_points); variant++)
        check(insert_a_store, variant, "#! run 1 -> 9 1\n#! run 9 -> 99 9");
}

static void move_the_second_exit_first(const subject *s)
{
    ir_block *block = ir_extract_range(s->fn, (ir_range){s->at[DONE], s->at[NEXT]});
    assert_ptr_equal(s->at[IF_OVER]->next, s->at[NEXT]);
    ir_insert_block(block, ir_before(s->at[OVER]));
}

static void a_range_is_extracted_and_reinserted(void **state)
{
    (void)state;
    check(move_the_second_exit_first, 0, "#! run 1 -> 9\n#! run 9 -> 33\n#! run 11 -> 99");
}

/* The copy follows its original at once, and adds the term again. Its break is a new edge of the exit. */
static void add_the_term_twice(const subject *s)
{
    ir_builder b = ir_builder_before(s->fn, s->at[DONE]);
    ir_remap remap = {0};
    ir_remap_set(&b, &remap, ir_source(s->at[MORE], 0), s->at[MORE]);
    ir_clone_range(&b, (ir_range){s->at[MORE], s->at[DONE]}, &remap);
    ir_instr *again = ir_remap_get(&b, &remap, s->at[MORE]);
    ir_set_source(s->at[REPEAT], 1, again);
    ir_set_source(ir_body(s->at[IF_DONE])->last, 0, again);
}

static void a_range_is_cloned(void **state)
{
    (void)state;
    check(add_the_term_twice, 0, "#! count if == 3\n#! run 1 -> 18\n#! run 2 -> 99");
}

static void renew(const subject *s)
{
    uint32_t ids = s->fn->id_count;
    ir_remove(s->at[IF_OVER]);
    ir_renew_function(s->fn);
    assert_ptr_not_equal(ir_body(s->fn->root)->first, s->x);
    assert_true(s->fn->id_count < ids);
}

static void a_renewed_function_does_the_same(void **state)
{
    (void)state;
    check(renew, 0, "#! run 1 -> 9\n#! run 11 -> 39");
}

/* Variant 0 leaves the loop. Variant 1 returns, so that nothing leaves the loop and the store after it goes
 * too. */
static void insert_a_jump(const subject *s)
{
    ir_block block = {0};
    ir_builder b = {.fn = s->fn, .cursor = ir_at_end(&block)};
    if (s->variant) {
        ir_emit(&b, IR_OP_STORE_OUTPUT, IR_VOID, s->x);
        ir_break(&b, s->fn->root);
    } else {
        ir_set_source(ir_break(&b, s->loop), 0, s->x);
    }
    ir_insert_block(&block, ir_before(s->at[OVER]));
    assert_ptr_equal(ir_only_edge(&s->loop->control->header), s->loop);
    assert_int_equal(s->loop->control->exit.phis.count, !s->variant);
    assert_int_equal(count_uses(s->at[MORE]), 0);
}

static void stitching_after_a_jump_drops_what_follows(void **state)
{
    (void)state;
    for (unsigned variant = 0; variant < 2; variant++)
        check(insert_a_jump, variant, "#! count if == 0\n#! count store_output == 1\n#! run 7 -> 7");
}

static bool analyze_around_a_change(arena *a, arena *scratch, void *context, tw_error *error)
{
    (void)context;
    ir_module *module = ir_parse(a, scratch, "program", PROGRAM, error);
    if (!module)
        return false;
    const ir_function *fn = ir_entry(module);
    const ir_control *loop = ir_body(fn->root)->first->next->control;
    pass_runner runner = pass_runner_begin(module, &(pass_target){.unroll_budget = 512}, error);
    pass_require(&runner, PASS_LOOPS);
    const loop_info *first = loop->loop_info;

    assert_false(pass_run(&runner, PASS_DEAD_CODE));
    pass_require(&runner, PASS_LOOPS);
    assert_ptr_equal(loop->loop_info, first);

    assert_true(pass_run(&runner, PASS_UNROLL));
    assert_int_equal(fn->valid_analyses, 0);
    return pass_runner_end(&runner, "test");
}

static void an_analysis_lasts_until_a_pass_changes_something(void **state)
{
    (void)state;
    run(analyze_around_a_change, NULL);
}

/* No `.tir` file can run a texture op, so this one is checked by its shape. */
static bool split_phis_around_a_texture(arena *a, arena *scratch, void *context, tw_error *error)
{
    (void)context;
    ir_module *module =
        ir_parse(a, scratch, "program",
                 "stage fragment function main {\n"
                 "  %image = resource[0, 0, 1] 0\n"
                 "  %input = load_input.f32x4[0]\n"
                 "  if (load_builtin.bool[front_facing]) -> (%texel: f32x4, %plain: f32x4) {\n"
                 "    yield (fetch.f32x4[2d] %image, i32x2(0, 0), 0), %input\n"
                 "  } else { yield %input, (fadd %input, %input) }\n"
                 "  store_output[0] (fadd %texel, %plain)\n"
                 "}\n",
                 error);
    if (!module || !pass_run_named(module, "scalarize_phis", NULL, NULL, error))
        return false;
    return pass_list_phis(ir_entry(module)).count == 1 + 4 || error_set(error, "%s", test_print(a, module));
}

static void a_phi_of_a_texture_result_stays_whole(void **state)
{
    (void)state;
    run(split_phis_around_a_texture, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(insertion_registers_each_use_once),
        cmocka_unit_test(a_range_is_extracted_and_reinserted),
        cmocka_unit_test(a_range_is_cloned),
        cmocka_unit_test(a_renewed_function_does_the_same),
        cmocka_unit_test(stitching_after_a_jump_drops_what_follows),
        cmocka_unit_test(an_analysis_lasts_until_a_pass_changes_something),
        cmocka_unit_test(a_phi_of_a_texture_result_stays_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
