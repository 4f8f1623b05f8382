/* Rounding modes, the special values that float controls preserve, and the ends of ldexp's range. */
#include <math.h>

#include "tests/spirv/assembly.h"
#include "tests/spirv/machine.h"

#define FLOATS "OpCapability Float16  OpCapability Float64  OpCapability Int16\n"
#define FLOAT_TYPES "%half = OpTypeFloat 16  %double = OpTypeFloat 64  %short = OpTypeInt 16 0\n"
#define RETURN_HALF "%bits = OpBitcast %short %y  %result = OpSConvert %int %bits  OpReturnValue %result"

/* Runs the shader on floats, and compares the low bits of what it gives. */
static void check_floats(arena *a, ir_spirv_source source, const float *inputs, const uint16_t *expected,
                         size_t count)
{
    for (int run_passes = 0; run_passes < 2; run_passes++) {
        uint32_t values[MACHINE_LANES] = {0};
        memcpy(values, inputs, count * sizeof *inputs);
        machine_run(&(machine){.buffers = {MACHINE_BUFFER(values)}}, shader_read(a, source, run_passes));
        for (size_t i = 0; i < count; i++)
            assert_int_equal(values[i] & 0xffff, expected[i]);
    }
}

static void test_a_conversion_rounds_as_it_is_told(void **state)
{
    static const float inputs[] = {1,     0x1.001p0f, 0x1.003p0f, -0x1.001p0f, 1e6f,
                                   -1e6f, 1e-20f,     -1e-20f,    INFINITY};
    static const struct {
        const char *mode;
        uint16_t results[COUNT_OF(inputs)];
    } modes[] = {
        {"RTE", {0x3c00, 0x3c00, 0x3c01, 0xbc00, 0x7c00, 0xfc00, 0, 0x8000, 0x7c00}},
        {"RTZ", {0x3c00, 0x3c00, 0x3c00, 0xbc00, 0x7bff, 0xfbff, 0, 0x8000, 0x7c00}},
        {"RTP", {0x3c00, 0x3c01, 0x3c01, 0xbc00, 0x7c00, 0xfbff, 1, 0x8000, 0x7c00}},
        {"RTN", {0x3c00, 0x3c00, 0x3c00, 0xbc01, 0x7bff, 0xfc00, 0, 0x8001, 0x7c00}},
    };
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        assembly parts = {.preamble = FLOATS,
                          .decorations =
                              arena_printf(*state, "OpDecorate %%y FPRoundingMode %s", modes[i].mode),
                          .declarations = FLOAT_TYPES,
                          .body = "%wide = OpBitcast %float %x  %y = OpFConvert %half %wide\n" RETURN_HALF};
        /* The validator wants such a result to go straight into a buffer. */
        check_floats(*state, assembly_build(*state, parts, false), inputs, modes[i].results,
                     COUNT_OF(inputs));
    }
}

/* clang-format off */
/* By way of f32, a double just past the tie would land on it, and then go down to the even 1.0. */
ASSEMBLY_CASE(a_double_is_rounded_to_a_half_once, x > 0 ? 0x3c01 : 0x3c00,
    .preamble = FLOATS "OpCapability RoundingModeRTE",
    .modes = "OpExecutionMode %main RoundingModeRTE 16", .declarations =
    FLOAT_TYPES "%tie = OpConstant %double 0x1.002p0  %tiny = OpConstant %double 0x1p-40", .body =
    "%count = OpConvertSToF %double %x  %past = OpFMul %double %count %tiny  %sum = OpFAdd %double %tie %past\n"
    "%y = OpFConvert %half %sum\n" RETURN_HALF)

ASSEMBLY_CASE(a_product_with_zero_keeps_its_sign, x < 0 ? INT32_MIN : 0,
    .preamble = "OpCapability SignedZeroInfNanPreserve",
    .modes = "OpExecutionMode %main SignedZeroInfNanPreserve 32",
    .declarations = "%zero = OpConstant %float 0", .body =
    "%real = OpConvertSToF %float %x  %y = OpFMul %float %real %zero\n"
    "%bits = OpBitcast %int %y  OpReturnValue %bits")

ASSEMBLY_CASE(ldexp_spans_every_float, (int)float_to_bits(ldexpf(0x1.7p127f, -260 - x)),
    .declarations = "%large = OpConstant %float 0x1.7p127  %least = OpConstant %int -260", .body =
    "%exponent = OpISub %int %least %x  %y = OpExtInst %float %glsl Ldexp %large %exponent\n"
    "%bits = OpBitcast %int %y  OpReturnValue %bits")

/* The exponent is x times 2^32, whose low half is zero. */
ASSEMBLY_CASE(ldexp_takes_all_of_a_long_exponent, (int)float_to_bits(x < 0 ? 0 : x ? INFINITY : 1),
    .declarations = "%one = OpConstant %float 1  %step = OpConstant %long 4294967296", .body =
    "%wide = OpSConvert %long %x  %exponent = OpIMul %long %wide %step\n"
    "%y = OpExtInst %float %glsl Ldexp %one %exponent  %bits = OpBitcast %int %y  OpReturnValue %bits")
/* clang-format on */

int main(void)
{
    const struct CMUnitTest tests[] = {
        shader_test(test_a_conversion_rounds_as_it_is_told),
        shader_test(test_a_double_is_rounded_to_a_half_once),
        shader_test(test_a_product_with_zero_keeps_its_sign),
        shader_test(test_ldexp_spans_every_float),
        shader_test(test_ldexp_takes_all_of_a_long_exponent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
