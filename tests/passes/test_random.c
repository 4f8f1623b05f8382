/* Random shaders give the same bits unoptimized, optimized and compiled.
 *
 *     test_passes_random [FIRST COUNT [each|one|none]]
 *
 * tries COUNT seeds from FIRST, and compiles each shader at each width, at one, or not at all. The one width
 * and the instruction set turn with the seed. With a COUNT of 1 the shader is printed first.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "ir/clone.h"
#include "ir/text/diagnose.h"
#include "ir/text/pack.h"
#include "ir/text/text.h"
#include "ir/text/words.h"
#include "ir/try.h"
#include "passes/runner.h"
#include "tests/ir/print.h"
#include "tests/passes/random_shader.h"
#include "tests/test.h"

enum {
    INTERPRETED_WIDTH = 8,
    SHUFFLED_PASSES = 24,
    MOST_REGISTER_OPS = 180,
    MOST_FAILURES = 10,
};

typedef enum widths {
    EACH_WIDTH,
    ONE_WIDTH,
    NO_WIDTH,
} widths;

typedef struct plan {
    uint64_t first, count;
    widths widths;
    /* cmocka turns a crash into a failure, so the seed is kept where the teardown can print it. */
    uint64_t seed;
} plan;

typedef struct trial {
    const plan *plan;
    uint64_t seed;
    arena *arena, *scratch;
    random_shader shader;
    pass_target target;
    tw_error *error;
} trial;

static ir_module *copy_of(const trial *t, const ir_module *module)
{
    return ir_clone_module(t->arena, t->scratch, module);
}

static bool same_results(const trial *t, const ir_module *before, const ir_module *after, const char *step)
{
    return kernel_compare(before, after, INTERPRETED_WIDTH, t->shader.waves, RANDOM_WAVE_COUNT, t->error) ||
           error_wrap(t->error, "after %s: ", step);
}

static bool survives_text(const trial *t, const ir_module *module)
{
    const char *text = test_print(t->arena, module);
    const ir_module *parsed = ir_parse(t->arena, t->scratch, "the printed shader", text, t->error);
    return parsed && (strcmp(text, test_print(t->arena, parsed)) == 0 ||
                      error_set(t->error, "the shader prints differently once it has been parsed"));
}

static bool survives_packing(const trial *t, const ir_module *module)
{
    size_t size, size_again;
    const void *packed = ir_pack(module, &size);
    const ir_module *unpacked = ir_unpack(t->arena, t->scratch, packed, module->profile);
    const void *again = ir_pack(unpacked, &size_again);
    return (size == size_again && memcmp(packed, again, size) == 0 &&
            strcmp(test_print(t->arena, module), test_print(t->arena, unpacked)) == 0) ||
           error_set(t->error, "the shader is not the same once it has been unpacked");
}

/* In the pipeline each pass meets only what those before it leave. Here it meets anything. */
static bool survives_shuffled_passes(const trial *t)
{
    ir_module *module = copy_of(t, t->shader.module);
    pass_runner runner = pass_runner_begin(module, &t->target, t->error);
    uint64_t seed = t->seed;
    pass_run(&runner, PASS_INLINE);
    pass_run(&runner, PASS_SCALARIZE);
    pass_run(&runner, PASS_PROMOTE_LOCALS);
    const char *names = "inline scalarize promote_locals";
    for (unsigned i = 0; i < SHUFFLED_PASSES; i++) {
        pass_id id = test_random(&seed) % PASS_COUNT;
        if (pass_table[id].optional && pass_run(&runner, id))
            names = arena_printf(t->arena, "%s %s", names, pass_table[id].name);
    }
    if (!pass_runner_end(&runner, "shuffled"))
        return error_wrap(t->error, "in %s: ", names);
    return same_results(t, t->shader.module, module, names);
}

/* Compile time grows with the registers that a wave fills, so a large shader gets a narrower one. */
static unsigned choose_width(uint64_t seed, const ir_module *module, const jit *compiler)
{
    static const unsigned turns[] = {4, 8, 16, 32, 64, 4, 8};
    unsigned width = turns[seed % COUNT_OF(turns)], lanes = jit_register_lanes(compiler), size = 0;
    ir_foreach_nested (instr, ir_entry(module)->root)
        size++;
    while (width > lanes && size * (width / lanes) > MOST_REGISTER_OPS)
        width /= 2;
    return width;
}

static bool survives_jit(const trial *t, const ir_module *reference, const ir_module *module)
{
    uint64_t turn = t->seed;
    kernel_foreach_width (width) {
        jit *compiler = kernel_jit(turn % kernel_jit_count());
        turn += t->plan->widths == EACH_WIDTH;
        bool is_wanted = t->plan->widths == EACH_WIDTH ||
                         (t->plan->widths == ONE_WIDTH && width == choose_width(t->seed, module, compiler));
        if (is_wanted && !kernel_compare_jit(reference, module, compiler, width, t->shader.waves,
                                             RANDOM_WAVE_COUNT, t->error))
            return false;
    }
    return kernel_compare_first_tier(reference, module, kernel_jit(t->seed % kernel_jit_count()),
                                     t->shader.waves, RANDOM_WAVE_COUNT, t->error);
}

static bool run_trial(arena *a, arena *scratch, void *context, tw_error *error)
{
    static const unsigned unroll_budgets[] = {16, 32, 64, 128, 256};
    trial *t = context;
    *t = (trial){
        t->plan, t->seed, a, scratch, random_shader_create(a, t->seed), *jit_pass_target(kernel_jit(0)),
        error};
    t->target.unroll_budget = unroll_budgets[t->seed % COUNT_OF(unroll_budgets)];
    const ir_module *original = t->shader.module;
    if (t->plan->count == 1)
        ir_print(stdout, original);
    if (!ir_validate(original, error) || !survives_text(t, original) ||
        !survives_packing(t, copy_of(t, original)))
        return false;

    ir_module *prepared = copy_of(t, original);
    if (!pass_prepare(prepared, error))
        return false;
    if (t->shader.is_exact &&
        !(same_results(t, original, prepared, "prepare") && survives_shuffled_passes(t)))
        return false;
    ir_module *optimized = copy_of(t, prepared);
    return pass_optimize(optimized, &t->target, error) && same_results(t, prepared, optimized, "optimize") &&
           survives_text(t, optimized) && survives_jit(t, prepared, optimized);
}

static void random_shaders_agree(void **state)
{
    plan *p = *state;
    unsigned failures = 0;
    for (p->seed = p->first; p->seed - p->first < p->count; p->seed++) {
        arena memory = {0};
        tw_error error;
        if (failures < MOST_FAILURES &&
            !ir_try(&memory, run_trial, &(trial){.plan = p, .seed = p->seed}, &error)) {
            print_error("seed %" PRIu64 ": %s\n", p->seed, error.text);
            failures++;
        }
        arena_free(&memory);
    }
    assert_int_equal(failures, 0);
}

static int report_crash(void **state)
{
    const plan *p = *state;
    if (p->seed - p->first < p->count)
        print_error("seed %" PRIu64 ": crashed\n", p->seed);
    return 0;
}

static bool read_plan(plan *p, int argc, char **argv)
{
    int choice =
        argc == 4 ? ir_find_word((const char *[]){"each", "one", "none", NULL}, argv[3]) : EACH_WIDTH;
    if (argc < 3 || argc > 4 || choice < 0)
        return false;
    p->widths = choice;
    return ir_number_from_word(argv[1], IR_I64, &p->first) &&
           ir_number_from_word(argv[2], IR_I64, &p->count) && (int64_t)p->count > 0;
}

int main(int argc, char **argv)
{
    plan plans[] = {
        {0, 100, .widths = EACH_WIDTH}, {100, 200, .widths = ONE_WIDTH}, {300, 1000, .widths = NO_WIDTH}};
    plan asked = {0};
    if (argc > 1 && !read_plan(&asked, argc, argv)) {
        fprintf(stderr, "usage: %s [FIRST COUNT [each|one|none]]\n", argv[0]);
        return 2;
    }
    kernel_validate_each_pass();
    const struct CMUnitTest usual[] = {
        {"compiled_at_each_width", random_shaders_agree, NULL, report_crash, &plans[EACH_WIDTH]},
        {"compiled_at_one_width", random_shaders_agree, NULL, report_crash, &plans[ONE_WIDTH]},
        {"interpreted_only", random_shaders_agree, NULL, report_crash, &plans[NO_WIDTH]},
    };
    const struct CMUnitTest chosen[] = {{"chosen_seeds", random_shaders_agree, NULL, report_crash, &asked}};
    return argc > 1 ? cmocka_run_group_tests(chosen, NULL, NULL) : cmocka_run_group_tests(usual, NULL, NULL);
}
