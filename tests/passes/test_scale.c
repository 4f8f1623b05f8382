/* Large and deeply nested shaders. The work is counted as the memory taken, which
 * holds every instruction that was ever made. */
#include <stdio.h>
#include <stdlib.h>

#include "ir/text/diagnose.h"
#include "ir/try.h"
#include "passes/analysis/loops/loop.h"
#include "passes/passes.h"
#include "tests/spirv/shader.h"

enum {
    MANY_STATEMENTS = 20000,
    BYTES_PER_STATEMENT = 8 << 10,
};

static const pass_target TARGET = {.has_fma = true, .has_half_conversion = true, .unroll_budget = 256};

typedef struct work {
    ir_spirv_source source;
    size_t bytes, cost, loops;
} work;

static bool compile(arena *a, arena *scratch, void *context, tw_error *error)
{
    work *w = context;
    ir_module *module = ir_read_spirv(a, scratch, &w->source, error);
    if (!module || !pass_prepare(module, error) || !pass_optimize(module, &TARGET, error))
        return false;
    ir_foreach_nested (instr, ir_entry(module)->root) {
        w->cost += pass_cost(instr);
        w->loops += instr->op == IR_OP_LOOP;
    }
    if (!pass_finish(module, &TARGET, error))
        return false;
    w->bytes = a->used;
    return ir_validate(module, error);
}

static bool try_shader(arena *a, const char *functions, const char *body, work *w, tw_error *error)
{
    const char *text = arena_printf(
        a, "layout(location = 0) in vec4 p; layout(location = 0) out vec4 c;\n%s\nvoid main() { c = p; %s }",
        functions, body);
    *w = (work){.source = shader_compile(a, IR_STAGE_FRAGMENT, text, false)};
    arena memory = {0};
    bool ok = ir_try(&memory, compile, w, error);
    arena_free(&memory);
    return ok;
}

static work measure(arena *a, const char *body)
{
    work w;
    tw_error error;
    if (!try_shader(a, "", body, &w, &error))
        fail_msg("%s", error.text);
    return w;
}

/* `count` copies of a text, in which each # is the number of the copy, from 1, and each @ the one before. */
static const char *repeat(arena *a, const char *text, unsigned count)
{
    char *copies = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&copies, &size);
    assert_non_null(out);
    for (unsigned i = 1; i <= count; i++) {
        for (const char *c = text; *c; c++) {
            if (*c == '#' || *c == '@')
                fprintf(out, "%u", i - (*c == '@'));
            else
                fputc(*c, out);
        }
    }
    assert_int_equal(fclose(out), 0);
    const char *kept = arena_strdup(a, copies);
    free(copies);
    return kept;
}

static void ten_times_the_code_is_ten_times_the_work(void **state)
{
    static const struct {
        const char *before, *piece, *after;
        unsigned statements;
    } shapes[] = {
        {"float v0 = p.x;",
         "float v# = v@ * p.y + #.; if (v# > p.z) v# -= c.x; else c.y += v#;"
         "for (int i = 0; i < 3; i++) c.x += v# * float(i);\n",
         "", 5},
        /* Many variables among many breaks. */
        {"for (int i = 0; i < int(p.w); i++) {",
         "float v# = c.x * p.y + #.; if (v# > p.z) break; c.x = v#;\n", "}", 4},
        {"", "if (c.x > #.) return; c.x *= p.y;\n", "", 3},
        /* Cases that fall through, and more of them than can nest. */
        {"switch (int(p.w)) {", "case #: c.x = c.x * p.y + #.; c.y += c.x;\n", "}", 6},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        /* Both are large enough for `compact`, whose copy is a step in the memory taken. */
        work sizes[2];
        for (unsigned k = 0; k < 2; k++) {
            const char *pieces = repeat(*state, shapes[i].piece,
                                        (k ? MANY_STATEMENTS : MANY_STATEMENTS / 10) / shapes[i].statements);
            sizes[k] =
                measure(*state, arena_printf(*state, "%s%s%s", shapes[i].before, pieces, shapes[i].after));
        }
        assert_in_range(sizes[1].bytes, sizes[0].bytes,
                        MIN(sizes[0].bytes * 12, (size_t)MANY_STATEMENTS * BYTES_PER_STATEMENT));
    }
}

static void nested_unrolling_stays_within_its_budget(void **state)
{
    static const struct {
        const char *loop, *body;
        unsigned depth, budgets;
    } nests[] = {
        {"for (int i# = 0; i# < 100; i#++)", "c.x = c.x * p.y + float(i1 + i2 + i3 + i4 + i5);", 5, 2},
        {"[[unroll]] for (int i# = 0; i# < 100; i#++)", "c.x = c.x * p.y + float(i1 + i5);", 5, 64},
        {"for (int i# = 0; i# < 100; i#++)", "a[i5 & 7] += a[i1 & 7] * p.y;", 5, 32},
        {"[[unroll]] for (int i# = 0; i# < 2; i#++)", "c.x = c.x * p.y + 1.;", 40, 64},
    };
    for (size_t i = 0; i < COUNT_OF(nests); i++) {
        work w = measure(*state, arena_printf(*state, "float a[8]; a[0] = p.x; %s %s c.y = a[3];",
                                              repeat(*state, nests[i].loop, nests[i].depth), nests[i].body));
        assert_in_range(w.loops, 1, 1000);
        assert_in_range(w.cost, 1, nests[i].budgets * TARGET.unroll_budget);
        assert_in_range(w.bytes, 1, 32 << 20);
    }
}

static void inlining_has_limits(void **state)
{
    static const struct {
        const char *function, *message;
        unsigned count;
    } cases[] = {
        {"float f#(float x) { return f@(x) + f@(x + 1.); }", "more than 1000000 instructions", 40},
        {"float f#(float x) { if (x > 0.) x = f@(x - 1.); return x; }", "more than 256 levels", 300},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *functions = arena_printf(*state, "float f0(float x) { return x; } %s",
                                             repeat(*state, cases[i].function, cases[i].count));
        work w;
        tw_error error;
        assert_false(try_shader(*state, functions, arena_printf(*state, "c.x = f%u(p.x);", cases[i].count),
                                &w, &error));
        assert_non_null(strstr(error.text, "test.glsl:2: "));
        assert_non_null(strstr(error.text, cases[i].message));
    }
}

/* Every link uses the one before it twice, so a search that forgets what it has seen would never end. */
static bool analyze_chain(arena *a, arena *scratch, void *context, tw_error *error)
{
    unsigned length = *(const unsigned *)context;
    ir_builder b =
        ir_builder_at_end(ir_function_create(ir_module_create(a, scratch, IR_STAGE_KERNEL), "chain"));
    ir_instr *loop = ir_begin_loop(&b), *counter = ir_add_phi(b.fn, &loop->control->header, IR_I32);
    ir_instr *derived = counter, *invariant = ir_emit_imm(&b, IR_OP_PARAM, IR_I32, 0);
    ir_instr *done = ir_ile(&b, ir_i32(&b, 7), counter);
    ir_break_if(&b, done, loop);
    for (unsigned i = 0; i < length; i++) {
        derived = ir_iadd(&b, derived, derived);
        invariant = ir_imin(&b, invariant, invariant);
        done = ir_and(&b, done, done);
    }
    ir_break_if(&b, ir_and(&b, done, ir_ilt(&b, derived, invariant)), loop);
    ir_instr *next = ir_iadd(&b, counter, ir_i32(&b, 1));
    ir_end(&b, loop);
    ir_set_phi_source(counter, loop_repeat(loop), next);
    ir_end(&b, b.fn->root);

    loop_analyze(b.fn);
    const loop_info *info = loop->control->loop_info;
    return (info->last.latest == 7 && info->inductions.count == length + 2 &&
            info->invariants.count == length + 1 && scratch->used < length * 1024) ||
           error_set(error, "the analysis is wrong, or took %zu bytes", scratch->used);
}

static void analysis_is_linear_on_shared_subexpressions(void **state)
{
    unsigned length = 30000;
    tw_error error;
    if (!ir_try(*state, analyze_chain, &length, &error))
        fail_msg("%s", error.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shader_test(ten_times_the_code_is_ten_times_the_work),
        shader_test(nested_unrolling_stays_within_its_budget),
        shader_test(inlining_has_limits),
        shader_test(analysis_is_linear_on_shared_subexpressions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
