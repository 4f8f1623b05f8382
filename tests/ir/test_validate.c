/* The validator finds each kind of fault: those that text can state, and those that only a bad edit makes. */
#include "ir/text/diagnose.h"
#include "ir/text/text.h"
#include "tests/ir/kernel.h"
#include "tests/test.h"

static void expect_message(const tw_error *error, const char *part)
{
    if (!strstr(error->text, part))
        fail_msg("the message `%s` lacks `%s`", error->text, part);
}

static void faults_in_text_are_found(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"iadd 1", "too few sources"},
        {"ineg 1, 2", "too many sources"},
        {"iadd i8(1), i16(1)", "a source has the wrong type"},
        {"iadd true, true", "the result has the wrong type"},
        {"flt.i32 1.0, 2.0", "the result has the wrong type"},
        {"discard.i32", "the result has the wrong type"},
        {"if i32(1) {}", "a source has the wrong type"},
        {"store 0, 0, true", "a source has the wrong type"},
        {"i2f.f32 i32x2(1)", "the numbers of components differ"},
        {"fsin f64(1)", "for f32 only"},
        {"bitcast.f32 i64(1)", "the sizes differ"},
        {"vec 1", "a source for each of 2 to 4"},
        {"vec i8(1), i16(1)", "not a component of the result"},
        {"extract[2] i32x2(1)", "no such component"},
        {"extract.f32[0] i32x2(1)", "not a component of the source"},
        {"load_quad.f32x3 0, 0", "1, 2 or 4 components"},
        {"table[0]", "no such table"},
        {"global[0]", "no such global"},
        {"local[0, 32]", "one or more slots"},
        {"local[1, 16]", "one or more slots"},
        {"load_local.i32 0, 0", "not a variable"},
        {"store_local (local[1, 32]), 0, i64(1)", "wider than a slot"},
        {"ineg (local[1, 32])", "a variable is used as a value"},
        {"load_input.f32x2[0, 3]", "past the end of the location"},
        {"load_input.f32[0, 0, 5]", "no such interpolation"},
        {"load_builtin.f32[frag_coord]", "no such built-in"},
        {"image_size.i32[8] 0, 0", "no such image shape"},
        {"sample_lod.f32[2d, reference] 0, 0, 0.5, 0, 0.0", "the extras are not those"},
        {"sample_lod.f32[2d, min_lod] 0, 0, 0.5, 0, 0.0, 1", "an extra is an f32"},
        {"gather.f32x4[3d] 0, 0, 0.5, 0", "a 2D or cube image"},
        {"gather.f32x4[2d, plain, 4] 0, 0, 0.5, 0", "one of the four channels"},
        {"iadd 1, 2 read_only", "a flag does not apply"},
        {"scope unroll {}", "a flag does not apply"},
        {"lane_id at 0:1", "unknown file"},
        {"scope { %x = lane_id }; ineg %x", "not visible"},
        {"if true { %x = lane_id } else { ineg %x }", "not visible"},
        {"loop @l (%i = 0) { break @l }; ineg %i", "not visible"},
        {"loop @l (%i = 0, %j = %i) { break @l }", "not visible"},
        {"scope -> (%x: i32) { yield %x }", "not visible"},
        {"scope -> (%x: i32) { yield f32(1) }", "its phi's type"},
        {"return; lane_id", "cannot reach"},
        {"loop {}; lane_id", "cannot reach"},
        {"call[0]", "no such function"},
        {"call[f] 1.0 }; function f { param.i32[0]", "do not match"},
        {"call[f] 1 }; function f { param.i32[1]", "do not match"},
        {"}; function f { call[g] }; function g { call[f]", "recursive"},
        {"}; global 1, 8; function f {", "one or more slots"},
    };
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tw_error error;
        const char *text = arena_printf(&memory, "function main { %s }", cases[i][0]);
        if (ir_parse(&memory, &memory, "test", text, &error))
            fail_msg("`%s` is taken as valid", cases[i][0]);
        expect_message(&error, cases[i][1]);
    }
    arena_free(&memory);
}

/* The parts of a small valid function, for a test to spoil. */
typedef struct parts {
    ir_function *fn;
    ir_instr *lane, *scope, *loop, *counter, *branch, *leave, *sum, *repeat;
} parts;

static parts make_parts(arena *a)
{
    static const char text[] = "function main {\n"
                               "    %lane = lane_id\n"
                               "    scope {}\n"
                               "    loop @l (%i = 0) -> (%last: i32) {\n"
                               "        if true { break @l %i }\n"
                               "        if false { break @l 0 }\n"
                               "        repeat (iadd %i, %lane)\n"
                               "    }\n"
                               "}\n";
    tw_error error;
    parts p = {.fn = ir_entry(ir_parse(a, a, "test", text, &error))};
    p.lane = ir_body(p.fn->root)->first;
    p.scope = p.lane->next;
    p.loop = p.scope->next;
    p.counter = p.loop->control->header.phis.data[0];
    p.branch = ir_body(p.loop)->first;
    p.leave = ir_body(p.branch)->first;
    p.sum = p.branch->next->next;
    p.repeat = p.sum->next;
    return p;
}

/* Makes a fault in the parts `p` with a statement, and expects a message about it. */
#define EXPECT_FAULT(message, ...)                       \
    do {                                                 \
        arena memory = {0};                              \
        parts p = make_parts(&memory);                   \
        __VA_ARGS__;                                     \
        tw_error error;                                  \
        assert_false(ir_validate(p.fn->module, &error)); \
        expect_message(&error, message);                 \
        arena_free(&memory);                             \
    } while (0)

static void bad_sources_are_found(void **state)
{
    (void)state;
    EXPECT_FAULT("function main: `%3 = iadd.i32 %3, %0`: a source is not visible here",
                 ir_set_source(p.sum, 0, p.sum));
    EXPECT_FAULT("a source is not in the function", ir_remove(p.lane));
    EXPECT_FAULT("a source is not a value", ir_set_phi_source(p.counter, p.repeat, p.scope));
    EXPECT_FAULT("a source is missing", p.repeat->sources[0].value = NULL);
    EXPECT_FAULT("its list of uses is broken", p.lane->uses->next = p.lane->uses);
    EXPECT_FAULT("missing from its value's list", p.lane->uses = NULL);
    EXPECT_FAULT("used by something that is not",
                 ir_add_source(p.fn, ir_create(p.fn, IR_OP_INEG, IR_I32), p.lane));
}

static void bad_edges_are_found(void **state)
{
    (void)state;
    EXPECT_FAULT("does not leave an enclosing", ir_set_target(p.fn, p.leave, &p.scope->control->exit));
    EXPECT_FAULT("does not leave an enclosing", ir_set_target(p.fn, p.leave, &p.loop->control->header));
    EXPECT_FAULT("header of its own loop", ir_set_source(p.repeat, 0, p.lane),
                 ir_move(p.repeat, ir_before(p.leave)), ir_remove(p.leave));
    EXPECT_FAULT("one source for each phi", ir_add_source(p.fn, p.repeat, p.lane));
    EXPECT_FAULT("its list of edges is broken", p.leave->next_edge = p.leave);
    EXPECT_FAULT("missing from its join's list", p.repeat->next_edge = NULL);
    EXPECT_FAULT("does not match its place", p.counter->imm[0] = 1);
    EXPECT_FAULT("only a loop has a header", ir_add_phi(p.fn, &p.scope->control->header, IR_I32));
    EXPECT_FAULT("its root is not a scope without phis",
                 ir_add_phi(p.fn, &p.fn->root->control->exit, IR_I32));
}

static void bad_blocks_are_found(void **state)
{
    (void)state;
    EXPECT_FAULT("control falls off", ir_remove(p.repeat));
    EXPECT_FAULT("not linked to its block", p.sum->previous = NULL);
    EXPECT_FAULT("not linked to its block", p.repeat->next = p.branch);
    EXPECT_FAULT("wrong last instruction", ir_body(p.loop)->last = p.sum);
    EXPECT_FAULT("its id is taken", p.sum->id = p.lane->id);
    EXPECT_FAULT("is in a block", ir_move(ir_source(p.branch, 0), ir_before(p.sum)));
    EXPECT_FAULT("only an `if` has a second block", ir_move(p.sum, ir_at_end(&p.scope->control->blocks[1])));
}

static bool nesting_is_valid(unsigned depth, tw_error *error)
{
    arena memory = {0};
    ir_builder b = kernel_begin(&memory);
    for (unsigned i = 0; i < depth; i++)
        ir_begin_scope(&b);
    while (b.cursor.block)
        ir_end(&b, b.cursor.block->construct);
    bool ok = ir_validate(b.fn->module, error);
    arena_free(&memory);
    return ok;
}

static void nesting_has_a_limit(void **state)
{
    (void)state;
    tw_error error;
    assert_true(nesting_is_valid(IR_MAX_NESTING, &error));
    assert_false(nesting_is_valid(IR_MAX_NESTING + 1, &error));
    assert_false(nesting_is_valid(200000, &error));
    expect_message(&error, "nested too deeply");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_in_text_are_found), cmocka_unit_test(bad_sources_are_found),
        cmocka_unit_test(bad_edges_are_found),      cmocka_unit_test(bad_blocks_are_found),
        cmocka_unit_test(nesting_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
