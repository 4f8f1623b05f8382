/* A SIMD register of WIDE_LANES words, and the operations on it that C's operators do not spell. CMake sets
 * WIDE_LANES to 8 for AVX2 and to 16 for AVX-512. Without it, the vector is that of SSE4 or NEON. */
#pragma once

#include "base/util.h"

#ifndef WIDE_LANES
#define WIDE_LANES 4
#endif

/* A global's name, with the number of lanes after it. */
#define WIDE_PASTE(a, b) a##b
#define WIDE_EXPAND_AND_PASTE(a, b) WIDE_PASTE(a, b)
#define WIDE_NAME(prefix) WIDE_EXPAND_AND_PASTE(prefix, WIDE_LANES)

#define VECTOR_OF(type) type __attribute__((vector_size(WIDE_LANES * sizeof(type))))
typedef VECTOR_OF(uint32_t) vector;
typedef VECTOR_OF(int32_t) int_vector;
typedef VECTOR_OF(float) float_vector;
typedef VECTOR_OF(uint16_t) half_vector;

#define VECTOR_FUNCTION static inline __attribute__((always_inline))

VECTOR_FUNCTION vector vector_splat(uint32_t word)
{
    return (vector){0} + word;
}

VECTOR_FUNCTION vector vector_blend(vector mask, vector if_set, vector if_clear)
{
    return (mask & if_set) | (~mask & if_clear);
}

#if WIDE_LANES == 4
VECTOR_FUNCTION vector vector_swizzle(vector a, vector pattern)
{
    uint32_t from = pattern[0];
    return (vector){a[from & 3], a[from >> 2 & 3], a[from >> 4 & 3], a[from >> 6 & 3]};
}
#endif

#if defined(__aarch64__)
#include <arm_neon.h>

#define vector_select vector_blend
#define vector_bits(mask) vaddvq_u32((mask) & (vector){1, 2, 4, 8})
#define vector_int_min vminq_s32
#define vector_int_max vmaxq_s32
#define vector_unsigned_min vminq_u32
#define vector_unsigned_max vmaxq_u32
#define vector_lesser(a, b) vbslq_f32(vcltq_f32(a, b), a, b)
#define vector_greater(a, b) vbslq_f32(vcgtq_f32(a, b), a, b)
#define vector_fma(a, b, c) vfmaq_f32(c, a, b)
#define vector_sqrt vsqrtq_f32
#define vector_floor vrndmq_f32
#define vector_ceil vrndpq_f32
#define vector_trunc vrndq_f32
#define vector_round vrndnq_f32
#define vector_to_int vcvtq_s32_f32
#define vector_to_half(a) vreinterpret_u16_f16(vcvt_f16_f32(a))
#define vector_from_half(a) vcvt_f32_f16(vreinterpret_f16_u16(a))

#else
#include <immintrin.h>

#if WIDE_LANES == 16
#define X86(name) _mm512_##name
typedef __m512i x86_ints;
typedef __m256i x86_halves;
#define x86_round _mm512_roundscale_ps
#define vector_select vector_blend
#define vector_bits(mask) _mm512_movepi32_mask((x86_ints)(mask))
#else
#if WIDE_LANES == 8
#define X86(name) _mm256_##name
typedef __m256i x86_ints;
typedef __m128i x86_halves;
#else
#define X86(name) _mm_##name
typedef __m128i x86_ints;
#endif
#define x86_round X86(round_ps)
#define vector_select(mask, if_set, if_clear) \
    ((vector)X86(blendv_ps)((float_vector)(if_clear), (float_vector)(if_set), (float_vector)(mask)))
#define vector_bits(mask) X86(movemask_ps)((float_vector)(mask))
#endif

#define vector_int_min(a, b) X86(min_epi32)((x86_ints)(a), (x86_ints)(b))
#define vector_int_max(a, b) X86(max_epi32)((x86_ints)(a), (x86_ints)(b))
#define vector_unsigned_min(a, b) X86(min_epu32)((x86_ints)(a), (x86_ints)(b))
#define vector_unsigned_max(a, b) X86(max_epu32)((x86_ints)(a), (x86_ints)(b))
#define vector_lesser X86(min_ps)
#define vector_greater X86(max_ps)
#define vector_sqrt X86(sqrt_ps)
#define vector_floor(a) x86_round(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC)
#define vector_ceil(a) x86_round(a, _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC)
#define vector_trunc(a) x86_round(a, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC)
#define vector_round(a) x86_round(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)

/* The instruction gives INT32_MIN for NaN and for every number out of range. The IR saturates, and gives 0
 * for NaN. */
VECTOR_FUNCTION int_vector vector_to_int(float_vector a)
{
    return ((int_vector)X86(cvttps_epi32)(a) ^ (a >= 0x1p31f)) & (a <= __builtin_inff());
}

#if WIDE_LANES > 4
#define vector_fma X86(fmadd_ps)
#define vector_to_half(a) ((half_vector)X86(cvtps_ph)(a, _MM_FROUND_TO_NEAREST_INT))
#define vector_from_half(a) X86(cvtph_ps)((x86_halves)(a))

VECTOR_FUNCTION vector vector_swizzle(vector a, vector pattern)
{
    static const union {
        uint32_t lanes[16];
        vector shifts;
    } by_lane = {{0, 2, 4, 6, 0, 2, 4, 6, 0, 2, 4, 6, 0, 2, 4, 6}};
    return (vector)X86(permutevar_ps)((float_vector)a, (x86_ints)(pattern >> by_lane.shifts));
}

#else
/* SSE4 has no fused multiply-add. The product is exact as a double. The sum is rounded to odd: if it is
 * inexact, we take the neighbour whose last bit is set. Rounding that to a float gives the same result as
 * rounding the exact sum. Knuth's two-sum finds the error. */
VECTOR_FUNCTION __m128 x86_fma_low_pair(__m128 a, __m128 b, __m128 c)
{
    __m128d product = _mm_cvtps_pd(a) * _mm_cvtps_pd(b), addend = _mm_cvtps_pd(c), sum = product + addend;
    __m128d addend_part = sum - product, error = (product - (sum - addend_part)) + (addend - addend_part);
    __m128i is_inexact = (__m128i)((error < 0) | (error > 0));
    __m128i was_rounded_outwards = (__m128i)((error < 0) ^ (sum < 0)) & is_inexact;
    return _mm_cvtpd_ps((__m128d)(((__m128i)sum + was_rounded_outwards) | (is_inexact & 1)));
}

VECTOR_FUNCTION float_vector vector_fma(float_vector a, float_vector b, float_vector c)
{
    return _mm_movelh_ps(x86_fma_low_pair(a, b, c),
                         x86_fma_low_pair(_mm_movehl_ps(a, a), _mm_movehl_ps(b, b), _mm_movehl_ps(c, c)));
}
#endif
#endif

#define vector_any(mask) (vector_bits(mask) != 0)

/* Saturates, and gives 0 for NaN. A number from 2^31 up is converted without that much. */
VECTOR_FUNCTION vector vector_to_unsigned(float_vector a)
{
    const float_vector zero = {0}, half_range = zero + 0x1p31f;
    vector is_large = (vector)(a >= half_range);
    float_vector rest = vector_greater(a, zero) - (float_vector)(is_large & (vector)half_range);
    return (vector)vector_to_int(rest) + (is_large << 31);
}
