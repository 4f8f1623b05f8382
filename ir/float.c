#include "ir/float.h"

#include <math.h>

static double half_decode(uint64_t half)
{
    int exponent = (int)(half >> 10 & 31), fraction = (int)(half & 1023);
    double magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                       : exponent == 0 ? ldexp(fraction, -24)
                                       : ldexp(fraction + 1024, exponent - 25);
    return half >> 15 & 1 ? -magnitude : magnitude;
}

static uint64_t half_encode(float value)
{
    uint32_t sign = float_to_bits(value) >> 31 << 15;
    float magnitude = fabsf(value);
    if (isnan(value))
        return sign | ir_float_canonical_nan(16);
    if (magnitude >= 65520.0f)
        return sign | 0x7c00;
    /* Counted in units of the last place, a fraction that rounds up to 2 carries into the exponent. */
    int exponent = magnitude < 0x1p-14f ? -14 : ilogbf(magnitude);
    return sign | (((exponent + 14) << 10) + (int)rintf(ldexpf(magnitude, 10 - exponent)));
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
