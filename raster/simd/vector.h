/* Vectors the size of one SIMD register, and the operations on them that C's operators lack. A comparison
 * gives -1 in the lanes where it holds, and 0 elsewhere. Files that include this are compiled with
 * -fwrapv, since idle lanes hold anything and may overflow. */
#pragma once

#include "base/util.h"
#include "raster/simd/lanes.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

enum {
    LANES = RASTER_LANES
};

typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t uints __attribute__((vector_size(4 * LANES)));
typedef float floats __attribute__((vector_size(4 * LANES)));

/* IN_FOURS applies one shuffle to every group of four lanes. The lanes of `b` are numbered from LANES. */
#if RASTER_LANES == 8
#define X86(name) _mm256_##name
#define IN_FOURS(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, k, l, i + 4, j + 4, k + 4, l + 4)
#define LANE_NUMBERS ((ints){0, 1, 2, 3, 4, 5, 6, 7})
#else
#define X86(name) _mm_##name
#define IN_FOURS(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, k, l)
#define LANE_NUMBERS ((ints){0, 1, 2, 3})
#endif

static inline ints splat(int32_t value)
{
    return (ints){0} + value;
}

static inline floats to_floats(ints v)
{
    return __builtin_convertvector(v, floats);
}

/* Lane i gets lane from[i]. */
static inline ints permute(ints v, ints from)
{
#if defined(__clang__)
    return __builtin_shufflevector(v, from);
#else
    return __builtin_shuffle(v, from);
#endif
}

#if defined(__x86_64__)

typedef long long x86_ints __attribute__((vector_size(4 * LANES)));

static inline ints least(ints a, ints b)
{
    return (ints)X86(min_epi32)((x86_ints)a, (x86_ints)b);
}

static inline ints greatest(ints a, ints b)
{
    return (ints)X86(max_epi32)((x86_ints)a, (x86_ints)b);
}

static inline unsigned lane_bits(ints mask)
{
    return (unsigned)X86(movemask_ps)((floats)mask);
}

#else

static inline ints least(ints a, ints b)
{
    return b ^ ((a ^ b) & (a < b));
}

static inline ints greatest(ints a, ints b)
{
    return b ^ ((a ^ b) & (a > b));
}

static inline unsigned lane_bits(ints mask)
{
    ints bits = mask & (1 << LANE_NUMBERS);
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
}

#endif

/* Transposes 4x4 matrices. The first four lanes of the four vectors are one matrix, and so are the next
 * four. */
static inline void transpose(floats v[4])
{
    floats low01 = IN_FOURS(v[0], v[1], 0, LANES, 1, LANES + 1),
           high01 = IN_FOURS(v[0], v[1], 2, LANES + 2, 3, LANES + 3),
           low23 = IN_FOURS(v[2], v[3], 0, LANES, 1, LANES + 1),
           high23 = IN_FOURS(v[2], v[3], 2, LANES + 2, 3, LANES + 3);
    v[0] = IN_FOURS(low01, low23, 0, 1, LANES, LANES + 1);
    v[1] = IN_FOURS(low01, low23, 2, 3, LANES + 2, LANES + 3);
    v[2] = IN_FOURS(high01, high23, 0, 1, LANES, LANES + 1);
    v[3] = IN_FOURS(high01, high23, 2, 3, LANES + 2, LANES + 3);
}

/* Loads four words from each lane's address, and gives a vector for each word: an array of structs becomes
 * a struct of arrays. */
static inline void load_rows(const void *const from[LANES], floats words[4])
{
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++) {
#if RASTER_LANES == 8
        words[i] = _mm256_loadu2_m128(from[i + 4], from[i]);
#else
        memcpy(&words[i], from[i], sizeof words[i]);
#endif
    }
    transpose(words);
}

/* The reverse, to addresses `stride` bytes apart. It changes `words`. */
static inline void store_rows(void *first, size_t stride, floats words[4])
{
    transpose(words);
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++) {
        uint8_t *row = (uint8_t *)first + i * stride;
#if RASTER_LANES == 8
        _mm256_storeu2_m128((float *)(row + 4 * stride), (float *)row, words[i]);
#else
        memcpy(row, &words[i], sizeof words[i]);
#endif
    }
}

/* Interleaves the lanes: a0, b0, a1, b1, and so on. */
static inline void zip(ints a, ints b, ints out[2])
{
    ints low = IN_FOURS(a, b, 0, LANES, 1, LANES + 1), high = IN_FOURS(a, b, 2, LANES + 2, 3, LANES + 3);
#if RASTER_LANES == 8
    out[0] = __builtin_shufflevector(low, high, 0, 1, 2, 3, 8, 9, 10, 11);
    out[1] = __builtin_shufflevector(low, high, 4, 5, 6, 7, 12, 13, 14, 15);
#else
    out[0] = low;
    out[1] = high;
#endif
}

/* Stream compaction. Appends a record of two words for each lane that is kept, and returns the end of the
 * records. It may overwrite the room of one record for every lane. */
static inline void *append_pairs(void *out, ints first, ints second, ints is_kept)
{
#define PAIRS(a, b, c, d) {2 * a, 2 * a + 1, 2 * b, 2 * b + 1, 2 * c, 2 * c + 1, 2 * d, 2 * d + 1}
    /* For each mask of four records, the shuffle that moves the kept ones to the front. */
    static const _Alignas(32) int32_t orders[16][8] = {
        PAIRS(0, 0, 0, 0), PAIRS(0, 0, 0, 0), PAIRS(1, 0, 0, 0), PAIRS(0, 1, 0, 0),
        PAIRS(2, 0, 0, 0), PAIRS(0, 2, 0, 0), PAIRS(1, 2, 0, 0), PAIRS(0, 1, 2, 0),
        PAIRS(3, 0, 0, 0), PAIRS(0, 3, 0, 0), PAIRS(1, 3, 0, 0), PAIRS(0, 1, 3, 0),
        PAIRS(2, 3, 0, 0), PAIRS(0, 2, 3, 0), PAIRS(1, 2, 3, 0), PAIRS(0, 1, 2, 3),
    };
#undef PAIRS
    static const uint8_t sizes[16] = {0, 8, 8, 16, 8, 16, 16, 24, 8, 16, 16, 24, 16, 24, 24, 32};
    ints halves[2];
    zip(first, second, halves);
    unsigned kept = lane_bits(is_kept);
#pragma GCC unroll 2
    for (unsigned i = 0; i < 2; i++, kept >>= LANES / 2) {
        unsigned mask = kept & bit_mask(LANES / 2);
        ints order;
        memcpy(&order, orders[mask], sizeof order);
        ints packed = permute(halves[i], order);
        memcpy(out, &packed, sizeof packed);
        out = (uint8_t *)out + sizes[mask];
    }
    return out;
}
