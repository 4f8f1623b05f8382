/* Under every profile, compiled code gives the interpreter's bits, and makes them with exact instructions. */
#include <math.h>

#include "ir/clone.h"
#include "ir/text/text.h"
#include "ir/try.h"
#include "tests/jit/check.h"
#include "tests/passes/random_shader.h"
#include "tests/profile/profiles.h"

enum {
    WIDTH = 8
};

static unsigned random_seeds = 8; /* for each profile; the program's argument may give more */
static unsigned compared_shaders;

/* The values that no built-in has. */
static const char odd_profile[] = "portable,denormals=flushed,mediump=fp16,pow_zero_zero=zero,large_tanh=nan,"
                                  "quotient_by_zero=dividend,remainder_by_zero=zero,angle_reduction=turns";

/* Every op that a trait touches, or that a compiler might hand to libm or estimate. */
static const char *const expressions[] = {
    "fadd %x, %y",
    "fmul %x, %y",
    "fdiv %x, %y",
    "fdiv 1.0, %x",
    "ffma %x, %y, %x",
    "ffma 1e-30, 1e-10, %x", /* a product of constants that is a denormal */
    "fsub (fmul %x, %x), %y",
    "fmin %x, %y",
    "fsqrt %x",
    "frsqrt %x",
    "ffloor %x",
    "fceil %x",
    "ftrunc %x",
    "fround %x",
    "fsin %x",
    "fcos %y",
    "fasin %x",
    "facos %y",
    "fatan %x",
    "fatan2 %x, %y",
    "ftanh %x",
    "fexp2 %x",
    "flog2 %x",
    "fpow %x, %y",
    "ddx_fine %x",
    "i2f.f32 (idiv (f2i.i32 %x), (f2i.i32 %y))",
    "u2f.f32 (urem (f2u.i32 %x), (f2u.i32 %y))",
};

static const float edge_values[] = {0,      -0.0f, 1,     -2,        0.3f,     3,   0x1p-130f, 0x1.8p-126f,
                                    -1e-9f, 100,   65520, 43758.55f, INFINITY, NAN, -1e30f,    0x1p-20f};

typedef struct trial {
    ir_profile profile;
    uint64_t seed;
} trial;

/* The instruction sets take turns. */
static jit *compiler_of(const trial *t)
{
    return kernel_jit(t->seed % kernel_jit_count());
}

/* Some of its arithmetic becomes mediump. */
static ir_module *prepare(arena *a, arena *scratch, const trial *t, const ir_module *original,
                          tw_error *error)
{
    ir_module *module = ir_clone_module(a, scratch, original);
    module->profile = &t->profile;
    uint64_t seed = t->seed;
    array_foreach (fn, &module->functions) {
        ir_foreach_nested (instr, (*fn)->root) {
            if (ir_type_scalar(instr->type) == IR_F32 && ir_has_trait(instr, IR_COMPONENTWISE) &&
                test_random(&seed) % 4 == 0)
                instr->flags |= IR_MEDIUMP;
        }
    }
    return pass_prepare(module, error) ? module : NULL;
}

static ir_module *prepare_every_op(arena *a, arena *scratch, const trial *t, tw_error *error)
{
    const char *text = arena_printf(a,
                                    "function main { %%at = imul (lane_id), 4\n"
                                    "%%x = load.f32 (param.i64[0]), %%at\n"
                                    "%%y = load.f32[%d] (param.i64[0]), %%at\n",
                                    WIDTH * 4);
    for (size_t i = 0; i < COUNT_OF(expressions); i++)
        text =
            arena_printf(a, "%sstore[%zu] (param.i64[1]), %%at, (%s)\n", text, i * WIDTH * 4, expressions[i]);
    const ir_module *module = ir_parse(a, scratch, "every op", arena_printf(a, "%s}", text), error);
    return module ? prepare(a, scratch, t, module, error) : NULL;
}

static bool every_op_agrees(arena *a, arena *scratch, void *context, tw_error *error)
{
    enum {
        VALUES = COUNT_OF(edge_values),
        WAVES = VALUES * VALUES / WIDTH
    };
    float inputs[WAVES][2][WIDTH], output[COUNT_OF(expressions)][WIDTH] = {0};
    kernel_io waves[WAVES];
    for (unsigned i = 0; i < WAVES * WIDTH; i++) {
        inputs[i / WIDTH][0][i % WIDTH] = edge_values[i % VALUES];
        inputs[i / WIDTH][1][i % WIDTH] = edge_values[i / VALUES];
        waves[i / WIDTH] = (kernel_io){inputs[i / WIDTH], sizeof inputs[0], output, sizeof output, {0}};
    }
    const ir_module *module = prepare_every_op(a, scratch, context, error);
    return module && kernel_compare_jit(module, module, compiler_of(context), WIDTH, waves, WAVES, error);
}

static bool every_op_is_exact(arena *a, arena *scratch, void *context, tw_error *error)
{
#ifdef __aarch64__
    static const char *const sets[] = {"neon"}, *const banned[] = {"frecp", "frsqrt", "\tbl\t", "\tblr\t"};
#else
    static const char *const sets[] = {"avx512", "avx2", "sse4"}, *const banned[] = {"rcp", "rsqrt", "call"};
#endif
    const trial *t = context;
    const char *set = sets[t->seed % COUNT_OF(sets)];
    const ir_module *module = prepare_every_op(a, scratch, t, error);
    const char *listing = module ? list_kernel(a, module, set, WIDTH, JIT_LISTING_ASM, error) : NULL;
    for (size_t i = 0; listing && i < COUNT_OF(banned); i++) {
        if (strstr(listing, banned[i]))
            return error_set(error, "the code for %s holds '%s'", set, banned[i]);
    }
    return listing &&
           (strstr(listing, "sqrt") || error_set(error, "the code for %s has no square root", set));
}

static bool random_shader_agrees(arena *a, arena *scratch, void *context, tw_error *error)
{
    const trial *t = context;
    random_shader shader = random_shader_create(a, t->seed);
    jit *compiler = compiler_of(t);
    const ir_module *prepared = prepare(a, scratch, t, shader.module, error);
    /* A loop's float counter can stop growing once it is mediump. */
    if (prepared && !kernel_ends_soon(prepared, IR_MAX_WIDTH / 2, shader.waves, RANDOM_WAVE_COUNT))
        return true;
    compared_shaders++;
    ir_module *optimized = prepared ? ir_clone_module(a, scratch, prepared) : NULL;
    return optimized && pass_optimize(optimized, jit_pass_target(compiler), error) &&
           kernel_compare_jit(prepared, optimized, compiler, WIDTH, shader.waves, RANDOM_WAVE_COUNT, error) &&
           kernel_compare_first_tier(prepared, optimized, compiler, shader.waves, RANDOM_WAVE_COUNT, error);
}

static void under_each_profile(ir_job *check, unsigned seeds)
{
    trial t = {0};
    const char *name = odd_profile;
    for (size_t next = 0; name; name = ir_profile_builtin_name(next++)) {
        t.profile = profile_of(name);
        for (unsigned i = 0; i < seeds; i++, t.seed++) {
            arena memory = {0};
            tw_error error;
            bool ok = ir_try(&memory, check, &t, &error);
            arena_free(&memory);
            if (!ok)
                fail_msg("%s, seed %u: %s", name, (unsigned)t.seed, error.text);
        }
    }
}

static void every_op_agrees_with_the_interpreter_on_edge_values(void **state)
{
    (void)state;
    under_each_profile(every_op_agrees, 1);
}

static void the_code_holds_no_estimate_and_no_call(void **state)
{
    (void)state;
    under_each_profile(every_op_is_exact, 1);
}

static void random_shaders_agree_with_the_interpreter(void **state)
{
    (void)state;
    under_each_profile(random_shader_agrees, random_seeds);
    unsigned all = random_seeds;
    foreach_builtin (name)
        all += random_seeds;
    print_message("%u of %u shaders end, and were compared\n", compared_shaders, all);
    assert_true(compared_shaders >= all * 9 / 10);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        random_seeds = (unsigned)strtoul(argv[1], NULL, 10);
    kernel_validate_each_pass();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_op_agrees_with_the_interpreter_on_edge_values),
        cmocka_unit_test(the_code_holds_no_estimate_and_no_call),
        cmocka_unit_test(random_shaders_agree_with_the_interpreter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
