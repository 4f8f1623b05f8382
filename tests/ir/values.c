/* Picks test values of each type, with a bias towards edge cases. */
#include "tests/ir/values.h"

#include <float.h>
#include <math.h>

#include "ir/float.h"
#include "tests/test.h"

const ir_type test_scalar_types[TEST_SCALAR_TYPE_COUNT] = {IR_BOOL, IR_I8,  IR_I16, IR_I32,
                                                           IR_I64,  IR_F16, IR_F32, IR_F64};

/* clang-format off */
static const int64_t plain_ints[] = {
    0, 1, 2, 3, 7, 8, 15, 16, 31, 32, 33, 63, 64, 65, -1, -2, -7, 255, 65519, 65520, 0x5555555555555555,
    0x1000001, 0x1000003, 0x80000080, 0x80000081, 0xffffff80, /* ties for f32, and their neighbours */
    0x4000004000000001, -0x7fffff7fffffffff,                  /* f32 rounds them otherwise by way of f64 */
};
static const double plain_floats[] = {
    0, 0.5, 1, 1.5, 2.5, 0.49999997, 127.5, 128, 255.5, 256, 32768, 65504, 65520, 8388607.5, 0x1p31, 0x1p32,
    0x1p63, 0x1p64, INFINITY,
    0x1p-25, 0x1.8p-24, 0x1.002p0, 0x1.0020000001p0, /* ties for f16, the last only by way of f32 */
};
/* clang-format on */

enum {
    SIZED_INTS = 4,
    SIZED_FLOATS = 6
};

unsigned test_edge_count(ir_type type)
{
    if (ir_type_is_float(type))
        return 2 * (COUNT_OF(plain_floats) + SIZED_FLOATS);
    return ir_type_is_bool(type) ? 2 : COUNT_OF(plain_ints) + SIZED_INTS;
}

static uint64_t positive_float(unsigned bits, unsigned index)
{
    uint64_t infinity = ir_float_encode(INFINITY, bits), least_normal = infinity & -infinity;
    const uint64_t sized[SIZED_FLOATS] = {
        1, least_normal - 1, least_normal, infinity - 1, infinity + 1, ir_float_canonical_nan(bits)};
    return index < SIZED_FLOATS ? sized[index] : ir_float_encode(plain_floats[index - SIZED_FLOATS], bits);
}

uint64_t test_edge_value(ir_type type, unsigned index)
{
    unsigned bits = ir_type_bits(type);
    uint64_t sign = (uint64_t)1 << (bits - 1);
    index %= test_edge_count(type);
    if (ir_type_is_float(type))
        return positive_float(bits, index / 2) | (index % 2 ? sign : 0);
    uint64_t value = index < COUNT_OF(plain_ints) ? (uint64_t)plain_ints[index]
                                                  : sign - 2 + (index - COUNT_OF(plain_ints));
    return value & bit_mask(bits);
}

uint64_t test_random_value(uint64_t *seed, ir_type type)
{
    unsigned bits = ir_type_bits(type);
    uint64_t choice = test_random(seed), random = test_random(seed);
    if (choice % 4 == 0 || ir_type_is_bool(type))
        return random & bit_mask(bits);
    choice /= 4;
    if (ir_type_is_float(type))
        return ir_float_encode(ldexp((double)(int64_t)random, (int)(choice % 16) - 70), bits);
    return (uint64_t)(sign_extend(random, bits) >> choice % bits) & bit_mask(bits);
}
