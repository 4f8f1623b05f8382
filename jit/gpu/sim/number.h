/* The types that mnemonics name, and the way between their bits and the wide values that opcodes compute on.
 */
#pragma once

#include <float.h>
#include <math.h>

#include "base/util.h"

typedef struct rdna_type {
    char kind; /* as in a mnemonic: b for bits, u, i or f */
    uint16_t bits;
} rdna_type;

/* An integer of any type extended to 64 bits, or a float of any type as a double. */
typedef union rdna_value {
    uint64_t u;
    int64_t i;
    double f;
} rdna_value;

/* The MODE register. Its first two groups hold two bits for f32, then two for f16 and f64. */
enum {
    RDNA_MODE_ROUND_SHIFT = 0,
    RDNA_MODE_DENORMAL_SHIFT = 4,
    RDNA_MODE_KEEP_DENORMALS = 0xf << RDNA_MODE_DENORMAL_SHIFT,
    RDNA_MODE_KEEP_F32_DENORMALS = 0x3 << RDNA_MODE_DENORMAL_SHIFT,
    RDNA_MODE_ROUND_TO_ZERO = 0xf << RDNA_MODE_ROUND_SHIFT,
    RDNA_MODE_CLAMP_NAN = 1 << 8,
    RDNA_MODE_IEEE = 1 << 9,
};

/* Reads a type such as "u32" that ends at a space, an underscore or the end. Its kind is 0 if it is none. */
rdna_type rdna_parse_type(const char *text);

/* The general cases of the two functions below. */
rdna_value rdna_widen_any(uint64_t bits, rdna_type type, uint32_t mode);
uint64_t rdna_narrow_any(rdna_value value, rdna_type type, uint32_t mode);

/* A float keeps its NaN's payload, signalling or not. A denormal is flushed if `mode` says so. */
static inline rdna_value rdna_widen(uint64_t bits, rdna_type type, uint32_t mode)
{
    float single = float_from_bits((uint32_t)bits);
    bool is_plain = type.kind == 'f' && type.bits == 32 && (isnormal(single) || single == 0);
    return is_plain ? (rdna_value){.f = single} : rdna_widen_any(bits, type, mode);
}

/* A float is rounded in the host's current direction, and flushed if `mode` says so. A NaN becomes quiet. */
static inline uint64_t rdna_narrow(rdna_value value, rdna_type type, uint32_t mode)
{
    bool is_plain = type.kind == 'f' && type.bits == 32 && fabs(value.f) >= FLT_MIN;
    return is_plain ? float_to_bits((float)value.f) : rdna_narrow_any(value, type, mode);
}

bool rdna_keeps_denormal_results(rdna_type type, uint32_t mode);

/* The direction, for fesetround, in which `mode` rounds results of the type. */
int rdna_rounding(rdna_type type, uint32_t mode);

static inline uint64_t rdna_sign_bit(rdna_type type)
{
    return bit_mask(type.bits - 1) + 1;
}

static inline unsigned rdna_fraction_bits(rdna_type type)
{
    return type.bits == 16 ? 10 : type.bits == 32 ? 23 : 52;
}

static inline int rdna_exponent_bias(rdna_type type)
{
    return (int)bit_mask(type.bits - rdna_fraction_bits(type) - 2);
}
