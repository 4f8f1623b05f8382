/* The transcendental functions against Vulkan's precision table, with libm in double as the truth. */
#include <float.h>
#include <math.h>

#include "ir/eval/math.h"
#include "ir/text/diagnose.h"
#include "tests/ir/kernel.h"
#include "tests/test.h"

enum {
    SAMPLES = 20000
};

static const float pi = (float)M_PI;

static float apply2(ir_op op, float x, float y)
{
    return float_from_bits(ir_eval_math(op, float_to_bits(x), float_to_bits(y)));
}

static float apply(ir_op op, float x)
{
    return apply2(op, x, 0);
}

static double ulp(double value)
{
    return ldexp(1, MAX(ilogb(value), FLT_MIN_EXP - 1) - (FLT_MANT_DIG - 1));
}

static double inverse_square_root(double x)
{
    return 1 / sqrt(x);
}

/* Half of the samples are spread evenly, and half crowd towards 0, or towards `low` if that is above 0. */
static float sample(uint64_t *seed, float low, float high)
{
    float even = (float)(low + ((double)high - low) * test_random_float(seed, 0, 1));
    if (test_random(seed) & 1)
        return even;
    int halvings = low > 0 ? ilogbf(high) - ilogbf(low) : 30;
    float shrunk = ldexpf(even, -(int)(test_random(seed) % (halvings + 1)));
    return CLAMP(shrunk, low, high);
}

static void errors_are_within_their_bounds(void **state)
{
    (void)state;
    /* The bound is absolute + (ulps + ulps_per_x * |x|) units in the last place. */
    static const struct {
        ir_op op;
        double (*truth)(double);
        float low, high;
        double absolute, ulps, ulps_per_x;
    } bounds[] = {
        {IR_OP_FRSQRT, inverse_square_root, FLT_MIN, FLT_MAX, 0, 2, 0},
        {IR_OP_FEXP2, exp2, -126, 127.99f, 0, 3, 2},
        {IR_OP_FEXP2, exp2, -1, 1, 0, 3, 2},
        {IR_OP_FLOG2, log2, 0.5f, 2, 0x1p-21, 0, 0},
        {IR_OP_FLOG2, log2, FLT_MIN, 0.5f, 0, 3, 0},
        {IR_OP_FLOG2, log2, 2, 8, 0, 3, 0},
        {IR_OP_FLOG2, log2, 2, FLT_MAX, 0, 3, 0},
        /* Vulkan asks for 4096 ulps. */
        {IR_OP_FASIN, asin, -1, 1, 0, 1024, 0},
        {IR_OP_FACOS, acos, -1, 1, 0, 1024, 0},
        {IR_OP_FATAN, atan, -4, 4, 0, 1024, 0},
        {IR_OP_FATAN, atan, 1, FLT_MAX, 0, 1024, 0},
        /* Vulkan asks for 2^-11, and only from -pi to pi. */
        {IR_OP_FSIN, sin, -20, 20, 2.5e-7, 0, 0},
        {IR_OP_FCOS, cos, -20, 20, 2.5e-7, 0, 0},
        {IR_OP_FSIN, sin, -1e5f, 1e5f, 2.5e-7, 0, 0},
        {IR_OP_FCOS, cos, -1e5f, 1e5f, 2.5e-7, 0, 0},
        {IR_OP_FSIN, sin, -5e6f, 5e6f, 1e-4, 0, 0},
        {IR_OP_FCOS, cos, -5e6f, 5e6f, 1e-4, 0, 0},
        /* Vulkan allows what sinh / cosh would give, which is 2.5 ulps and twice the error of each exp. */
        {IR_OP_FTANH, tanh, -20, 20, 0, 8.5, 0},
    };
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(bounds); i++) {
        for (unsigned n = 0; n < SAMPLES; n++) {
            float x = sample(&seed, bounds[i].low, bounds[i].high), result = apply(bounds[i].op, x);
            double truth = bounds[i].truth(x);
            double bound =
                bounds[i].absolute + (bounds[i].ulps + bounds[i].ulps_per_x * fabsf(x)) * ulp(truth);
            if (!(fabs(result - truth) <= bound))
                fail_msg("%s(%.9g) is %.9g, not %.9g", ir_ops[bounds[i].op].name, x, result, truth);
        }
    }
}

static void atan2_is_right_in_every_quadrant(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (unsigned n = 0; n < SAMPLES; n++) {
        float y = sample(&seed, -100, 100), x = sample(&seed, -100, 100);
        double truth = atan2((double)y, (double)x);
        assert_true(fabs(apply2(IR_OP_FATAN2, y, x) - truth) <= 1024 * ulp(truth));
    }
}

/* Vulkan's bound is that of exp2(y * log2(x)). */
static void pow_inherits_its_error(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (unsigned n = 0; n < SAMPLES; n++) {
        float x = sample(&seed, 0.01f, 100), y = sample(&seed, -16, 16);
        double logarithm = log2((double)x), exponent = y * logarithm, truth = exp2(exponent);
        double exponent_error =
            fabsf(y) * (x >= 0.5f && x <= 2 ? 0x1p-21 : 3 * ulp(logarithm)) + ulp(exponent) / 2;
        double bound = truth * (exp2(exponent_error) - 1) + (3 + 2 * fabs(exponent)) * ulp(truth);
        if (!(fabs(apply2(IR_OP_FPOW, x, y) - truth) <= bound))
            fail_msg("fpow(%.9g, %.9g) is %.9g, not %.9g", x, y, apply2(IR_OP_FPOW, x, y), truth);
    }
}

static void special_values_are_exact(void **state)
{
    (void)state;
    const struct {
        ir_op op;
        float x, y, result;
    } cases[] = {
        {IR_OP_FSIN, 0, 0, 0},
        {IR_OP_FSIN, pi / 2, 0, 1},
        {IR_OP_FSIN, INFINITY, 0, NAN},
        {IR_OP_FCOS, 0, 0, 1},
        {IR_OP_FCOS, pi, 0, -1},
        {IR_OP_FASIN, 0, 0, 0},
        {IR_OP_FASIN, 1, 0, pi / 2},
        {IR_OP_FASIN, -1.5f, 0, -pi / 2},
        {IR_OP_FACOS, 0, 0, pi / 2},
        {IR_OP_FACOS, 1.0001f, 0, 0},
        {IR_OP_FACOS, -1, 0, pi},
        {IR_OP_FACOS, -INFINITY, 0, pi},
        {IR_OP_FATAN, 0, 0, 0},
        {IR_OP_FATAN, 1, 0, pi / 4},
        {IR_OP_FATAN, -INFINITY, 0, -pi / 2},
        {IR_OP_FATAN2, 0, 0, 0},
        {IR_OP_FATAN2, 0, -1, pi},
        {IR_OP_FATAN2, -2, 0, -pi / 2},
        {IR_OP_FATAN2, 3, 3, pi / 4},
        {IR_OP_FATAN2, 1, INFINITY, 0},
        {IR_OP_FTANH, 0, 0, 0},
        {IR_OP_FTANH, 100, 0, 1},
        {IR_OP_FTANH, -INFINITY, 0, -1},
        {IR_OP_FEXP2, -126.001f, 0, 0},
        {IR_OP_FEXP2, -1e30f, 0, 0},
        {IR_OP_FEXP2, -INFINITY, 0, 0},
        {IR_OP_FEXP2, 128, 0, INFINITY},
        {IR_OP_FEXP2, INFINITY, 0, INFINITY},
        {IR_OP_FEXP2, -1e-20f, 0, 1},
        {IR_OP_FLOG2, 0, 0, -INFINITY},
        {IR_OP_FLOG2, -0.0f, 0, -INFINITY},
        {IR_OP_FLOG2, -1, 0, NAN},
        {IR_OP_FLOG2, INFINITY, 0, INFINITY},
        {IR_OP_FPOW, 0, 0, 1},
        {IR_OP_FPOW, 7, 0, 1},
        {IR_OP_FPOW, INFINITY, 0, 1},
        {IR_OP_FPOW, NAN, 0, 1},
        {IR_OP_FPOW, 0, 1e-30f, 0},
        {IR_OP_FPOW, 0, 2.2f, 0},
        {IR_OP_FPOW, 0, -1, INFINITY},
        {IR_OP_FPOW, 1, 1e30f, 1},
        {IR_OP_FPOW, 1, -INFINITY, 1},
        {IR_OP_FPOW, -2, 3, 8},
        {IR_OP_FPOW, INFINITY, 0.5f, INFINITY},
        {IR_OP_FRSQRT, 4, 0, 0.5f},
        {IR_OP_FRSQRT, 0, 0, INFINITY},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        float result = apply2(cases[i].op, cases[i].x, cases[i].y);
        if (isnan(cases[i].result) ? !isnan(result) : float_to_bits(result) != float_to_bits(cases[i].result))
            fail_msg("%s(%g, %g) is %.9g", ir_ops[cases[i].op].name, cases[i].x, cases[i].y, result);
    }
    for (int exponent = -126; exponent <= 127; exponent++) {
        assert_true(apply(IR_OP_FEXP2, (float)exponent) == ldexpf(1, exponent));
        assert_true(apply(IR_OP_FLOG2, ldexpf(1, exponent)) == (float)exponent);
    }
}

static void any_nan_gives_a_nan(void **state)
{
    (void)state;
    static const uint32_t nans[] = {0x7fc00000, 0xffc00000, 0x7f800001, 0xffffffff, 0x7fc0007f};
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        for (size_t i = 0; (ir_ops[op].traits & IR_MATH) && i < COUNT_OF(nans); i++) {
            assert_true(isnan(apply2(op, float_from_bits(nans[i]), 2)));
            if (op == IR_OP_FPOW || op == IR_OP_FATAN2)
                assert_true(isnan(apply2(op, 2, float_from_bits(nans[i]))));
        }
    }
}

static void sin_cos_and_tanh_stay_within_one(void **state)
{
    (void)state;
    static const ir_op ops[] = {IR_OP_FSIN, IR_OP_FCOS, IR_OP_FTANH};
    static const float ranges[] = {10, 1e8f, 1e38f};
    uint64_t seed = 4;
    for (unsigned n = 0; n < SAMPLES; n++) {
        float range = ranges[n % COUNT_OF(ranges)], x = sample(&seed, -range, range);
        for (size_t i = 0; i < COUNT_OF(ops); i++)
            assert_true(fabsf(apply(ops[i], x)) <= 1);
    }
}

static void the_sine_hash_is_noise(void **state)
{
    (void)state;
    enum {
        SIDE = 8,
        PER_CELL = 200
    };
    /* Pairs of neighbours fill a grid evenly. */
    unsigned cells[SIDE][SIDE] = {0}, previous = 0;
    for (unsigned n = 0; n < SIDE * SIDE * PER_CELL; n++) {
        float scaled = apply(IR_OP_FSIN, 1e5f - (float)n * 1.29898f) * 43758.5453f;
        unsigned cell = (unsigned)((scaled - floorf(scaled)) * SIDE) % SIDE;
        cells[previous][cell]++;
        previous = cell;
    }
    for (unsigned i = 0; i < SIDE * SIDE; i++)
        assert_in_range(cells[i / SIDE][i % SIDE], PER_CELL * 2 / 3, PER_CELL * 3 / 2);
}

static ir_module *math_kernel(arena *a, ir_op op, bool expand)
{
    ir_builder b = kernel_begin(a);
    ir_instr *offset = ir_imul(&b, ir_emit(&b, IR_OP_LANE_ID, IR_I32), ir_i32(&b, sizeof(float)));
    ir_instr *input = kernel_param(&b, IR_I64, KERNEL_INPUT);
    ir_instr *x = ir_load(&b, IR_F32, input, offset, 0, 0);
    ir_instr *y =
        strlen(ir_ops[op].signature) > 3 ? ir_load(&b, IR_F32, input, offset, sizeof(float), 0) : NULL;
    ir_instr *result = ir_fcanon(&b, expand ? ir_expand_math(&b, op, x, y) : ir_alu(&b, op, x, y, NULL));
    ir_store(&b, kernel_param(&b, IR_I64, KERNEL_OUTPUT), offset, 0, result);
    ir_end(&b, b.fn->root);
    return b.fn->module;
}

static void an_expansion_equals_its_op(void **state)
{
    (void)state;
    float input[IR_MAX_WIDTH + 1] = {0, INFINITY, NAN, -0.0f, 1, -1}, output[IR_MAX_WIDTH] = {0};
    uint64_t seed = 5;
    for (size_t i = 6; i < COUNT_OF(input); i++)
        input[i] = sample(&seed, -3, 3);
    kernel_io io = {input, sizeof input, output, sizeof output, {0}};
    arena memory = {0};
    for (ir_op op = 0; op < IR_OP_COUNT; op++) {
        if (!(ir_ops[op].traits & IR_MATH))
            continue;
        tw_error error;
        const ir_module *expanded = math_kernel(&memory, op, true);
        if (!ir_validate(expanded, &error) ||
            !kernel_compare(math_kernel(&memory, op, false), expanded, IR_MAX_WIDTH, &io, 1, &error))
            fail_msg("%s: %s", ir_ops[op].name, error.text);
        ir_foreach_nested (instr, ir_entry(expanded)->root)
            assert_false(ir_has_trait(instr, IR_MATH));
    }
    arena_free(&memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_are_within_their_bounds),
        cmocka_unit_test(atan2_is_right_in_every_quadrant),
        cmocka_unit_test(pow_inherits_its_error),
        cmocka_unit_test(special_values_are_exact),
        cmocka_unit_test(any_nan_gives_a_nan),
        cmocka_unit_test(sin_cos_and_tanh_stay_within_one),
        cmocka_unit_test(the_sine_hash_is_noise),
        cmocka_unit_test(an_expansion_equals_its_op),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
