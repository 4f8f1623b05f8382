/* What each trait does to a shader's arithmetic, on the interpreter. Every answer must be the same whether
 * its arguments come at run time or are constants that the passes fold. */
#include <math.h>

#include "tests/profile/profiles.h"
#include "tests/spirv/machine.h"

typedef struct trial {
    const char *change;     /* to `portable` */
    const char *statements; /* from x, y and z to r */
    float arguments[3];
    float portable, changed;
} trial;

/* clang-format off */
static const trial trials[] = {
    {"denormals=flushed", "r = x * y;", {0x1p-120f, -0x1p-10f}, -0x1p-130f, -0.0f},
    {"denormals=flushed", "r = x * y;", {0x1p-130f, 0x1p30f}, 0x1p-100f, 0},
    {"denormals=flushed", "r = (x - y) * z;", {0x1.8p-126f, 0x1p-126f, 4}, 0x1p-125f, 0},
    {"denormals=flushed", "r = float(x > y);", {0x1p-130f, 0}, 1, 0},
    {"denormals=flushed", "r = floor(x);", {-0x1p-130f}, -1, -0.0f},
    {"denormals=flushed", "r = y > 0 ? x : y;", {0x1p-130f, 1}, 0x1p-130f, 0x1p-130f},
    {"denormals=flushed", "r = x; for (int i = 0; i < 3; i++) r *= y;", {0x1p-124f, 0.5f}, 0x1p-127f, 0},
    /* The product rounds up to a normal number, where the modes of x86 and AArch64 disagree. */
    {"denormals=flushed", "r = x * y;", {0x1p-126f, 0x1.fffffep-1f}, 0x1p-126f, 0x1p-126f},

    {"multiply_add=unfused", "r = x * data[4] + z;", {4097, 0, -16785408}, 1, 0},
    {"multiply_add=unfused", "precise float p = x * data[4] + z; r = p;", {4097, 0, -16785408}, 0, 0},
    {"multiply_add=unfused", "r = fma(x, y, z);", {4097, 4097, -16785408}, 1, 1},

    {"mediump=fp16", "mediump float a = x, b = y; r = a + b;", {2048, 1}, 2049, 2048},
    {"mediump=fp16", "mediump float a = x; r = a + y;", {2048, 1}, 2049, 2049},
    {"mediump=fp16", "mediump float a = x; r = a;", {2049}, 2049, 2048},
    {"mediump=fp16", "mediump vec2 a = vec2(x, y); r = length(a);", {300, 400}, 500, INFINITY},
    {"mediump=fp16", "mediump float a = x; r = exp2(a);", {16}, 65536, INFINITY},
    {"mediump=fp16", "lowp mat2 m = mat2(x); r = (m * m)[1][1];", {47}, 2209, 2208},
    {"mediump=fp16", "mediump int i = int(x); r = i + 1;", {70000}, 70001, 70001},
    {"mediump_integers=int16", "mediump int i = int(x); r = i * i;", {200}, 40000, -25536},
    {"mediump_integers=int16", "mediump uvec2 u = uvec2(x, y); r = (u + u).y;", {1, 60000}, 120000, 54464},
    {"mediump_integers=int16", "mediump int i = int(x); int k = int(y); r = i * k;", {200, 200}, 40000, 40000},

    {"division=reciprocal", "r = x / y;", {41, 41}, 1, 0x1.fffffep-1f},
    {"division=reciprocal", "r = mod(x, y);", {41, 41}, 0, 41},
    {"division=reciprocal", "r = x / y;", {-3, 0}, -INFINITY, -INFINITY},
    {"square_root=reciprocal", "r = sqrt(x);", {49}, 7, 0x1.bffffep2f},
    {"square_root=reciprocal", "r = sqrt(x);", {0}, 0, 0},
    {"round_ties=away", "r = round(x) + 10 * round(y) + 100 * round(z);", {2.5f, -0.5f, 0.49999997f}, 2, -7},
    {"round_ties=up", "r = round(x) + 10 * round(y);", {2.5f, -1.5f}, -18, -7},
    {"round_ties=up", "r = roundEven(x);", {2.5f}, 2, 2},

    {"angle_reduction=quadrants", "r = cos(x);", {0}, 1, 1},
    {"angle_reduction=quadrants", "r = float(sin(x) == 0);", {(float)M_PI}, 0, 1},
    {"angle_reduction=truncated", "r = cos(x);", {0}, 1, 1},
    {"angle_reduction=truncated", "r = sin(x);", {1e-7f}, 1e-7f, 0},
    {"angle_reduction=truncated", "r = sin(x);", {INFINITY}, NAN, NAN},

    {"pow_of_negative=nan", "r = pow(x, data[5]);", {-2}, 8, NAN},
    {"pow_of_negative=nan", "r = pow(x, 0.5);", {-4}, 2, NAN},
    {"pow_of_negative=nan", "r = pow(x, 2.0);", {-2}, 4, 4},
    {"pow_of_negative=nan", "r = pow(x, y);", {2, 5}, 32, 32},
    {"pow_zero_zero=nan", "r = pow(x, y);", {0, 0}, 1, NAN},
    {"pow_zero_zero=zero", "r = pow(x, y);", {0, 0}, 1, 0},
    {"pow_zero_zero=zero", "r = pow(x, y);", {3, 0}, 1, 1},
    {"large_tanh=nan", "r = tanh(x);", {-89}, -1, NAN},
    {"large_tanh=nan", "r = tanh(x);", {88}, 1, 1},

    {"quotient_by_zero=next", "r = int(uint(x) / uint(y));", {7, 0}, -1, 8},
    {"quotient_by_zero=next", "r = int(uint(x) / uint(y));", {0, 0}, -1, 2},
    {"quotient_by_zero=next", "r = int(x) / int(y);", {-7, 0}, -1, -8},
    {"quotient_by_zero=next", "r = int(x) / int(y);", {-7, 2}, -3, -3},
    {"quotient_by_zero=zero", "r = int(x) / int(y);", {7, 0}, -1, 0},
    {"quotient_by_zero=dividend", "r = int(x) / int(y);", {7, 0}, -1, 7},
    {"remainder_by_zero=all_ones", "r = int(uint(x) % uint(y));", {7, 0}, 7, -1},
    {"remainder_by_zero=zero", "r = int(x) % int(y);", {7, 0}, 7, 0},

    {"uninitialised=garbage", "float u; if (x > 0) u = x; r = u;", {0}, 0, 3.7f},
    {"uninitialised=garbage", "int u[4]; u[1] = 9; r = u[int(x)];", {2}, 0, 3},
    {"uninitialised=garbage", "r = unwritten.y;", {0}, 0, 3.7f},
    {"uninitialised=variables", "r = unwritten.y;", {0}, 0, 3.7f},
};
/* clang-format on */

static float evaluate(arena *a, const ir_profile *profile, const char *statements, const float arguments[3],
                      bool are_constant)
{
    const char *values = "x = data[0], y = data[1], z = data[2]";
    if (are_constant)
        values = arena_printf(
            a, "x = uintBitsToFloat(%uu), y = uintBitsToFloat(%uu), z = uintBitsToFloat(%uu)",
            float_to_bits(arguments[0]), float_to_bits(arguments[1]), float_to_bits(arguments[2]));
    const char *text = arena_printf(a,
                                    "layout(binding = 0) buffer Data { float data[]; }; vec2 unwritten;\n"
                                    "void main() { float %s, r; %s data[3] = r; }",
                                    values, statements);
    ir_spirv_source source = shader_compile(a, IR_STAGE_COMPUTE, text, false);
    source.profile = profile;
    float data[] = {arguments[0], arguments[1], arguments[2], 0, 4097, 3};
    machine *m = arena_new(a, machine);
    m->buffers[0] = (machine_buffer)MACHINE_BUFFER(data);
    machine_run(m, shader_read(a, source, true));
    return data[3];
}

static void expect_answer(arena *a, const char *spelling, const trial *t, float expected)
{
    ir_profile profile = profile_of(spelling);
    for (int are_constant = 0; are_constant < 2; are_constant++) {
        float answer = evaluate(a, &profile, t->statements, t->arguments, are_constant);
        if (float_to_bits(answer) != float_to_bits(expected))
            fail_msg("%s: '%s' of %s gave %a, not %a", spelling, t->statements,
                     are_constant ? "constants" : "values", answer, expected);
    }
}

static void each_trait_changes_its_own_answers(void **state)
{
    for (const trial *t = trials; t < trials + COUNT_OF(trials); t++) {
        expect_answer(*state, "portable", t, t->portable);
        expect_answer(*state, arena_printf(*state, "portable,%s", t->change), t, t->changed);
    }
}

static void each_angle_reduction_is_right_for_small_angles_and_its_own_for_others(void **state)
{
    static const char hash[] = "r = sin(x) + 1e6 * (sin(y) + 3 * sin(z) + sin(data[5] + 0.14159274));";
    const ir_profile_choice *choices = ir_profile_traits[IR_PROFILE_ANGLE_REDUCTION].choices;
    float hashes[8];
    for (size_t i = 0; choices[i].word; i++) {
        ir_profile profile = ir_portable_profile;
        profile.angle_reduction = choices[i].value;
        for (int step = -3; step <= 3; step++) {
            float x = (float)step * 1.01f;
            assert_float_equal(evaluate(*state, &profile, "r = sin(x);", (float[3]){x}, false), sinf(x),
                               2e-5);
            assert_float_equal(evaluate(*state, &profile, "r = cos(x);", (float[3]){x}, false), cosf(x),
                               2e-5);
        }
        assert_true(fabsf(evaluate(*state, &profile, "r = cos(x);", (float[3]){1e12f}, false)) <= 1);
        const float angles[3] = {43758.5453f, 1e-9f, -1e-9f};
        hashes[i] = evaluate(*state, &profile, hash, angles, false);
        for (size_t k = 0; k < i; k++)
            assert_true(hashes[k] != hashes[i]);
        assert_true(evaluate(*state, &profile, "r = sin(x);", angles, false) ==
                    evaluate(*state, &profile, "r = sin(x);", angles, true));
    }
}

static ir_module *read_fragment(arena *a, const char *spelling, const char *body)
{
    const char *text = arena_printf(
        a, "layout(location = 0) in float v; layout(location = 0) out float c; void main() { %s }", body);
    ir_profile profile = profile_of(spelling);
    ir_spirv_source source = shader_compile(a, IR_STAGE_FRAGMENT, text, false);
    source.profile = arena_copy(a, &profile, sizeof profile);
    return shader_read(a, source, true);
}

static void only_plain_derivatives_follow_the_profile(void **state)
{
    static const char body[] = "c = dFdx(v) + fwidth(v * 2) + dFdxFine(v * 3) + dFdxCoarse(v * 4);";
    const ir_module *fine = read_fragment(*state, "portable", body),
                    *coarse = read_fragment(*state, "intel", body);
    assert_int_equal(shader_count(fine, IR_OP_DDX_FINE, 0), 3);
    assert_int_equal(shader_count(fine, IR_OP_DDY_FINE, 0), 1);
    assert_int_equal(shader_count(coarse, IR_OP_DDX_COARSE, 0), 3);
    assert_int_equal(shader_count(coarse, IR_OP_DDY_COARSE, 0), 1);
}

static float slope_beside(arena *a, const char *spelling, const char *statement)
{
    machine *m = arena_new(a, machine);
    m->lanes[1].inputs[0][0] = float_to_bits(5);
    machine_run(m, read_fragment(a, spelling, arena_printf(a, "if (v > 0) %s; c = dFdx(v);", statement)));
    assert_true(m->lanes[1].discarded);
    return float_from_bits(m->lanes[0].outputs[0][0]);
}

static void discard_may_end_a_lane_but_demote_never_does(void **state)
{
    assert_float_equal(slope_beside(*state, "portable", "discard"), 5, 0);
    assert_float_equal(slope_beside(*state, "portable,after_discard=ends", "discard"), 0, 0);
    assert_float_equal(slope_beside(*state, "portable,after_discard=ends", "demote"), 5, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        shader_test(each_trait_changes_its_own_answers),
        shader_test(each_angle_reduction_is_right_for_small_angles_and_its_own_for_others),
        shader_test(only_plain_derivatives_follow_the_profile),
        shader_test(discard_may_end_a_lane_but_demote_never_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
