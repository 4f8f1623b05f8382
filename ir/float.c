/* Encodes and decodes IEEE 754 floats. Half floats are converted in software, so the result does not
 * depend on the compiler or the CPU. */
#include "ir/float.h"

#include <math.h>

/* The fields of an IEEE 754 binary16. */
enum {
    HALF_FRACTION_BITS = 10,
    HALF_IMPLICIT_ONE = 1 << HALF_FRACTION_BITS,
    HALF_EXPONENT_MASK = 31,
    HALF_BIAS = 15,
    HALF_MIN_EXPONENT = 1 - HALF_BIAS, /* of a normal number */
    HALF_INFINITY = 0x7c00,
    HALF_SIGN = 0x8000,
};

static double half_decode(uint64_t half)
{
    int exponent = (int)(half >> HALF_FRACTION_BITS & HALF_EXPONENT_MASK),
        fraction = (int)(half % HALF_IMPLICIT_ONE);
    double magnitude = exponent == HALF_EXPONENT_MASK ? (fraction ? NAN : INFINITY)
                       : exponent == 0
                           ? ldexp(fraction, HALF_MIN_EXPONENT - HALF_FRACTION_BITS)
                           : ldexp(fraction + HALF_IMPLICIT_ONE, exponent - HALF_BIAS - HALF_FRACTION_BITS);
    return half & HALF_SIGN ? -magnitude : magnitude;
}

static uint64_t half_encode(float value)
{
    uint32_t sign = signbit(value) ? HALF_SIGN : 0;
    float magnitude = fabsf(value);
    if (isnan(value))
        return sign | ir_float_canonical_nan(16);
    if (magnitude >= 65520.0f)
        return sign | HALF_INFINITY;
    /* Counted in units of the last place, a fraction that rounds up to 2 carries into the exponent. */
    int exponent = magnitude < 0x1p-14f ? HALF_MIN_EXPONENT : ilogbf(magnitude);
    return sign | (((exponent - HALF_MIN_EXPONENT) << HALF_FRACTION_BITS) +
                   (int)rintf(ldexpf(magnitude, HALF_FRACTION_BITS - exponent)));
}

double ir_float_decode(uint64_t encoding, unsigned bits)
{
    if (bits == 16)
        return half_decode(encoding);
    if (bits == 32)
        return float_from_bits((uint32_t)encoding);
    double value;
    memcpy(&value, &encoding, sizeof value);
    return value;
}

uint64_t ir_float_encode(double value, unsigned bits)
{
    if (bits == 16)
        return half_encode((float)value);
    if (bits == 32)
        return float_to_bits((float)value);
    uint64_t encoding;
    memcpy(&encoding, &value, sizeof encoding);
    return encoding;
}

uint64_t ir_float_canonical_nan(unsigned bits)
{
    return bits == 16 ? 0x7e00 : bits == 32 ? 0x7fc00000 : 0x7ff8000000000000;
}
