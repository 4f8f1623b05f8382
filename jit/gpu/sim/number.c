/* Conversion between a register's bits and wide values. */
#include "jit/gpu/sim/number.h"

#include <ctype.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>

enum {
    DOUBLE_FRACTION_BITS = 52,
    KEEP_INPUTS = 1,
    KEEP_OUTPUTS = 2,
};

typedef union half {
    _Float16 value;
    uint16_t bits;
} half;

rdna_type rdna_parse_type(const char *text)
{
    if (!text[0] || !strchr("buif", text[0]) || !isdigit((unsigned char)text[1]))
        return (rdna_type){0};
    char *end;
    unsigned long bits = strtoul(text + 1, &end, 10);
    return strchr(" _", *end) ? (rdna_type){text[0], bits} : (rdna_type){0};
}

static unsigned mode_field(uint32_t mode, unsigned shift, rdna_type type)
{
    return mode >> (type.bits == 32 ? shift : shift + 2) & 3;
}

int rdna_rounding(rdna_type type, uint32_t mode)
{
    static const int directions[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    return directions[type.kind == 'f' ? mode_field(mode, RDNA_MODE_ROUND_SHIFT, type) : 0];
}

bool rdna_keeps_denormal_results(rdna_type type, uint32_t mode)
{
    return mode_field(mode, RDNA_MODE_DENORMAL_SHIFT, type) & KEEP_OUTPUTS;
}

static uint64_t infinity_bits(rdna_type type)
{
    return rdna_sign_bit(type) - 1 - bit_mask(rdna_fraction_bits(type));
}

static uint64_t flush(uint64_t bits, rdna_type type, uint32_t mode, unsigned keep)
{
    bool kept = mode_field(mode, RDNA_MODE_DENORMAL_SHIFT, type) & keep;
    return kept || (bits & infinity_bits(type)) ? bits : bits & rdna_sign_bit(type);
}

rdna_value rdna_widen_any(uint64_t bits, rdna_type type, uint32_t mode)
{
    bits &= bit_mask(type.bits);
    if (type.kind == 'i')
        return (rdna_value){.i = sign_extend(bits, type.bits)};
    if (type.kind != 'f')
        return (rdna_value){.u = bits};

    bits = flush(bits, type, mode, KEEP_INPUTS);
    if (type.bits == 64)
        return (rdna_value){.u = bits};
    if ((bits & ~rdna_sign_bit(type)) >
        infinity_bits(type)) { /* the host's conversion would make a NaN quiet */
        unsigned fraction_bits = rdna_fraction_bits(type);
        rdna_value infinity = {.f = bits & rdna_sign_bit(type) ? -INFINITY : INFINITY};
        uint64_t payload = (bits & bit_mask(fraction_bits)) << (DOUBLE_FRACTION_BITS - fraction_bits);
        return (rdna_value){.u = infinity.u | payload};
    }
    return (rdna_value){.f = type.bits == 32 ? float_from_bits(bits) : (float)(half){.bits = bits}.value};
}

uint64_t rdna_narrow_any(rdna_value value, rdna_type type, uint32_t mode)
{
    if (type.kind != 'f')
        return value.u & bit_mask(type.bits);

    uint64_t bits = value.u;
    if (type.bits == 32)
        bits = float_to_bits((float)value.f);
    else if (type.bits == 16)
        bits = (half){.value = (_Float16)value.f}.bits;
    else if (isnan(value.f))
        bits |= (uint64_t)1 << (DOUBLE_FRACTION_BITS - 1);
    return flush(bits, type, mode, KEEP_OUTPUTS);
}
