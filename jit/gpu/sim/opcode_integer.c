/* The integer and bitwise opcodes, after chapter 16 of the "RDNA3" Instruction Set Architecture guide. */
#include <stdlib.h>

#include "jit/gpu/sim/opcode.h"

static bool is_less(const rdna_inputs *x, uint64_t a, uint64_t b)
{
    return x->type.kind == 'i' ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t smaller(const rdna_inputs *x, uint64_t a, uint64_t b)
{
    return is_less(x, a, b) ? a : b;
}

static uint64_t larger(const rdna_inputs *x, uint64_t a, uint64_t b)
{
    return is_less(x, a, b) ? b : a;
}

static unsigned relation(const rdna_inputs *x)
{
    return x->a.u == x->b.u ? RDNA_EQUAL : is_less(x, x->a.u, x->b.u) ? RDNA_LESS : RDNA_GREATER;
}

/* A shift count or a bit's number wraps at the size of the type. */
static unsigned position(const rdna_inputs *x, rdna_value value)
{
    return value.u & (x->type.bits - 1);
}

/* Sets the flag if a result does not fit the 32-bit type: a carry, a borrow or a signed overflow. */
static uint64_t flag_overflow(rdna_inputs *x, uint64_t result)
{
    x->flag = result != rdna_widen(result, x->type, 0).u;
    return result;
}

static uint64_t leading_zeros(uint64_t value, unsigned bits)
{
    return value ? __builtin_clzll(value) - (64 - bits) : UINT64_MAX;
}

static uint64_t extract(const rdna_inputs *x, unsigned offset, unsigned width)
{
    uint64_t shifted = x->type.kind == 'i' ? (uint64_t)(x->a.i >> offset) : x->a.u >> offset;
    return width ? rdna_widen(shifted, (rdna_type){x->type.kind, MIN(width, 64)}, 0).u : 0;
}

/* The 64 bits of two sources, the first on top. */
static uint64_t joined(const rdna_inputs *x)
{
    return x->a.u << 32 | x->b.u;
}

INTEGER_FUNCTION(move, x->a.u)
INTEGER_FUNCTION(second, x->b.u)
INTEGER_FUNCTION(first_if_set, x->flag ? x->a.u : x->b.u)
INTEGER_FUNCTION(second_if_set, x->flag ? x->b.u : x->a.u)
FLAG_FUNCTION(compare, (relation(x) & x->variant) != 0)
FLAG_FUNCTION(test_bit, (x->a.u >> position(x, x->b) & 1) == x->variant)

INTEGER_FUNCTION(add, x->a.u + x->b.u)
INTEGER_FUNCTION(add_three, x->a.u + x->b.u + x->c.u)
INTEGER_FUNCTION(subtract, x->a.u - x->b.u)
INTEGER_FUNCTION(subtract_from, x->b.u - x->a.u)
INTEGER_FUNCTION(add_flagged, flag_overflow(x, (x->a.u << x->variant) + x->b.u))
INTEGER_FUNCTION(subtract_flagged, flag_overflow(x, x->a.u - x->b.u))
INTEGER_FUNCTION(add_carry, flag_overflow(x, x->a.u + x->b.u + x->flag))
INTEGER_FUNCTION(subtract_borrow, flag_overflow(x, x->a.u - x->b.u - x->flag))
INTEGER_FUNCTION(multiply, (x->a.u) * (x->b.u))
INTEGER_FUNCTION(multiply_high, (x->a.u) * (x->b.u) >> 32)
INTEGER_FUNCTION(multiply_add, (x->a.u) * (x->b.u) + x->c.u)
INTEGER_FUNCTION(absolute, llabs(x->a.i))
INTEGER_FUNCTION(absolute_difference, llabs(sign_extend(x->a.u - x->b.u, 32)))

INTEGER_FUNCTION(minimum, (x->flag = is_less(x, x->a.u, x->b.u)) ? x->a.u : x->b.u)
INTEGER_FUNCTION(maximum, (x->flag = !is_less(x, x->a.u, x->b.u)) ? x->a.u : x->b.u)
INTEGER_FUNCTION(minimum_of_three, smaller(x, smaller(x, x->a.u, x->b.u), x->c.u))
INTEGER_FUNCTION(maximum_of_three, larger(x, larger(x, x->a.u, x->b.u), x->c.u))
INTEGER_FUNCTION(minimum_then_maximum, larger(x, smaller(x, x->a.u, x->b.u), x->c.u))
INTEGER_FUNCTION(maximum_then_minimum, smaller(x, larger(x, x->a.u, x->b.u), x->c.u))
INTEGER_FUNCTION(median, larger(x, smaller(x, x->a.u, x->b.u), maximum_then_minimum(x).u))

/* The variant of a two-input logic op says what to invert. */
enum {
    NOT_A = 1,
    NOT_B = 2,
    NOT_RESULT = 4,
};

static uint64_t inverted(const rdna_inputs *x, unsigned which, uint64_t value)
{
    return x->variant & which ? ~value : value;
}

INTEGER_FUNCTION(bit_not, ~x->a.u)
INTEGER_FUNCTION(bit_and, inverted(x, NOT_RESULT, inverted(x, NOT_A, x->a.u) & inverted(x, NOT_B, x->b.u)))
INTEGER_FUNCTION(bit_or, inverted(x, NOT_RESULT, inverted(x, NOT_A, x->a.u) | inverted(x, NOT_B, x->b.u)))
INTEGER_FUNCTION(bit_xor, inverted(x, NOT_RESULT, x->a.u ^ x->b.u))
INTEGER_FUNCTION(or_three, x->a.u | x->b.u | x->c.u)
INTEGER_FUNCTION(xor_three, x->a.u ^ x->b.u ^ x->c.u)
INTEGER_FUNCTION(and_or, (x->a.u & x->b.u) | x->c.u)
INTEGER_FUNCTION(xor_add, (x->a.u ^ x->b.u) + x->c.u)

INTEGER_FUNCTION(shift_left, x->a.u << position(x, x->b))
INTEGER_FUNCTION(shift_right, extract(x, position(x, x->b), 64))
INTEGER_FUNCTION(shift_add, shift_left(x).u + x->c.u)
INTEGER_FUNCTION(shift_or, shift_left(x).u | x->c.u)
INTEGER_FUNCTION(add_shift, (x->a.u + x->b.u) << position(x, x->c))
INTEGER_FUNCTION(align_bits, joined(x) >> (x->c.u & 31))
INTEGER_FUNCTION(align_bytes, joined(x) >> (x->c.u & 3) * 8)

INTEGER_FUNCTION(extract_field, extract(x, position(x, x->b), position(x, x->c)))
INTEGER_FUNCTION(extract_packed_field, extract(x, position(x, x->b), x->b.u >> 16 & 127))
INTEGER_FUNCTION(insert_field, (x->a.u & x->b.u) | (~x->a.u & x->c.u))
INTEGER_FUNCTION(field_mask, bit_mask(position(x, x->a)) << position(x, x->b))
INTEGER_FUNCTION(set_bit,
                 (x->b.u & ~((uint64_t)1 << position(x, x->a))) | (uint64_t)x->variant << position(x, x->a))
/* The variant has a bit for each source that gives its upper half. */
INTEGER_FUNCTION(pack_halves,
                 (x->a.u >> (x->variant & 1) * 16 & 0xffff) | x->b.u >> (x->variant & 2) * 8 << 16)
INTEGER_FUNCTION(saturate_bytes, CLAMP((int16_t)x->a.u, 0, 255) | CLAMP((int16_t)(x->a.u >> 16), 0, 255) << 8)

INTEGER_FUNCTION(count_ones, __builtin_popcountll(x->a.u) + x->b.u)
INTEGER_FUNCTION(count_zeros, x->type.bits - __builtin_popcountll(x->a.u))
INTEGER_FUNCTION(count_lower_lanes, __builtin_popcountll(x->a.u << x->variant & bit_mask(x->lane)) + x->b.u)
INTEGER_FUNCTION(count_trailing_zeros, __builtin_ffsll(x->a.i) - 1)
INTEGER_FUNCTION(count_leading_zeros, leading_zeros(x->a.u, x->type.bits))
INTEGER_FUNCTION(count_sign_bits, leading_zeros(x->a.i < 0 ? ~x->a.u : x->a.u, x->type.bits))

INTEGER_FUNCTION(swap_if_equal, x->a.u == x->c.u ? x->b.u : x->a.u)
INTEGER_FUNCTION(increment_wrapping, x->a.u >= x->b.u ? 0 : x->a.u + 1)
INTEGER_FUNCTION(decrement_wrapping, x->a.u == 0 || x->a.u > x->b.u ? x->b.u : x->a.u - 1)
INTEGER_FUNCTION(subtract_to_zero, x->a.u < x->b.u ? 0 : x->a.u - x->b.u)
INTEGER_FUNCTION(mask_or, (x->a.u & ~x->b.u) | x->c.u)

/* The flag is bit 64 of the sum. */
static rdna_value multiply_add_wide(rdna_inputs *x)
{
    __int128 sum =
        x->type.kind == 'i' ? (__int128)x->a.i * x->b.i + x->c.i : (__int128)x->a.u * x->b.u + x->c.u;
    x->flag = sum >> 64 & 1;
    return (rdna_value){.u = (uint64_t)sum};
}

static rdna_value reverse_bits(rdna_inputs *x)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < x->type.bits; i++)
        result = result << 1 | (x->a.u >> i & 1);
    return (rdna_value){.u = result};
}

static rdna_value double_bits(rdna_inputs *x)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < 32; i++)
        result |= (x->a.u >> i & 1) * 3 << 2 * i;
    return (rdna_value){.u = result};
}

/* Each group of four bits in which any is set becomes `variant` set bits. */
static rdna_value merge_quads(rdna_inputs *x)
{
    uint64_t result = 0;
    uint64_t ones = bit_mask(x->variant);
    for (uint64_t rest = x->a.u; rest; rest >>= 4, ones *= bit_mask(x->variant) + 1)
        result |= rest & 15 ? ones : 0;
    return (rdna_value){.u = result};
}

/* Selectors 0 to 7 pick a byte, 8 to 11 spread the sign of a half, 12 is zeros and the rest are ones. */
static rdna_value permute_bytes(rdna_inputs *x)
{
    uint64_t result = 0;
    for (unsigned shift = 0; shift < 32; shift += 8) {
        unsigned selector = x->c.u >> shift & 0xff;
        uint64_t byte = selector == 12 ? 0 : 0xff;
        if (selector < 8)
            byte &= joined(x) >> 8 * selector;
        else if (selector < 12)
            byte *= joined(x) >> (16 * (selector - 8) + 15) & 1;
        result |= byte << shift;
    }
    return (rdna_value){.u = result};
}

static int64_t element(rdna_value value, unsigned shift, unsigned bits, bool is_signed)
{
    return rdna_widen(value.u >> shift, (rdna_type){is_signed ? 'i' : 'u', bits}, 0).i;
}

/* The variants of a sum of absolute differences. */
enum {
    INTO_UPPER_HALF = 1,
    SKIPS_ZEROS = 2, /* of the second source */
};

static rdna_value sum_of_differences(rdna_inputs *x)
{
    rdna_value sum = x->c;
    for (unsigned bits = x->type.bits, shift = 0; shift < 32; shift += bits) {
        int64_t second = element(x->b, shift, bits, /*is_signed=*/false);
        if (second || x->variant != SKIPS_ZEROS)
            sum.i += llabs(element(x->a, shift, bits, /*is_signed=*/false) - second)
                     << (x->variant == INTO_UPPER_HALF ? 16 : 0);
    }
    return sum;
}

/* The variant has a bit for each source whose elements are signed. */
static uint64_t dot(const rdna_inputs *x, unsigned bits)
{
    int64_t sum = x->c.i;
    for (unsigned shift = 0; shift < 32; shift += bits)
        sum += element(x->a, shift, bits, x->variant & 1) * element(x->b, shift, bits, x->variant & 2);
    return (uint64_t)sum;
}

INTEGER_FUNCTION(dot_bytes, dot(x, 8))
INTEGER_FUNCTION(dot_nibbles, dot(x, 4))

#define BITS "b16 b32 b64"
#define NUMBERS "i16 u16 i32 u32 i64 u64"

enum {
    NONZERO = RDNA_GIVES_FLAG | RDNA_FLAGS_NONZERO,
    CONDITION = RDNA_GIVES_FLAG | RDNA_ONLY_FLAG,
    CARRY_OUT = RDNA_GIVES_FLAG | RDNA_MAY_SATURATE,
    CARRY = CARRY_OUT | RDNA_TAKES_FLAG,
};

#pragma GCC diagnostic ignored "-Wmissing-field-initializers" /* an entry stops at its last field in use */

const rdna_opcode RDNA_INTEGER_OPCODES[] = {
    {"s_mov", BITS, move},
    {"s_movk", "i32", move, RDNA_SHORT_CONSTANT},
    {"s_cmov", BITS, first_if_set, RDNA_ACCUMULATES},
    {"s_cmovk", "i32", first_if_set, RDNA_ACCUMULATES | RDNA_SHORT_CONSTANT},
    {"s_cselect", BITS, first_if_set},
    {"s_sext_i32", "i8 i16", move, 0, "i32"},
    {"s_cmp", NUMBERS, compare, CONDITION},
    {"s_cmpk", NUMBERS, compare, CONDITION | RDNA_SHORT_CONSTANT},
    {"s_bitcmp0", BITS, test_bit, CONDITION, "* * u32", 0},
    {"s_bitcmp1", BITS, test_bit, CONDITION, "* * u32", 1},
    {"s_add", "i32 u32", add_flagged, RDNA_GIVES_FLAG},
    {"s_addk", "i32", add_flagged, RDNA_GIVES_FLAG | RDNA_ACCUMULATES | RDNA_SHORT_CONSTANT},
    {"s_addc", "u32", add_carry, RDNA_GIVES_FLAG},
    {"s_lshl1_add", "u32", add_flagged, RDNA_GIVES_FLAG, .variant = 1},
    {"s_lshl2_add", "u32", add_flagged, RDNA_GIVES_FLAG, .variant = 2},
    {"s_lshl3_add", "u32", add_flagged, RDNA_GIVES_FLAG, .variant = 3},
    {"s_lshl4_add", "u32", add_flagged, RDNA_GIVES_FLAG, .variant = 4},
    {"s_sub", "i32 u32", subtract_flagged, RDNA_GIVES_FLAG},
    {"s_subb", "u32", subtract_borrow, RDNA_GIVES_FLAG},
    {"s_mul", "i32", multiply},
    {"s_mulk", "i32", multiply, RDNA_ACCUMULATES | RDNA_SHORT_CONSTANT},
    {"s_mul_hi", "i32 u32", multiply_high},
    {"s_abs", "i32", absolute, NONZERO},
    {"s_absdiff", "i32", absolute_difference, NONZERO},
    {"s_min", "i32 u32", minimum, RDNA_GIVES_FLAG},
    {"s_max", "i32 u32", maximum, RDNA_GIVES_FLAG},
    {"s_not", BITS, bit_not, NONZERO},
    {"s_and", BITS, bit_and, NONZERO},
    {"s_and_not0", BITS, bit_and, NONZERO, .variant = NOT_A},
    {"s_and_not1", BITS, bit_and, NONZERO, .variant = NOT_B},
    {"s_nand", BITS, bit_and, NONZERO, .variant = NOT_RESULT},
    {"s_or", BITS, bit_or, NONZERO},
    {"s_or_not0", BITS, bit_or, NONZERO, .variant = NOT_A},
    {"s_or_not1", BITS, bit_or, NONZERO, .variant = NOT_B},
    {"s_nor", BITS, bit_or, NONZERO, .variant = NOT_RESULT},
    {"s_xor", BITS, bit_xor, NONZERO},
    {"s_xnor", BITS, bit_xor, NONZERO, .variant = NOT_RESULT},
    {"s_lshl", BITS, shift_left, NONZERO, "* * u32"},
    {"s_lshr", BITS, shift_right, NONZERO, "* * u32"},
    {"s_ashr", NUMBERS, shift_right, NONZERO, "* * u32"},
    {"s_bfe", NUMBERS, extract_packed_field, NONZERO, "* * u32"},
    {"s_bfm", BITS, field_mask, 0, "* u32 u32"},
    {"s_bitset0", BITS, set_bit, RDNA_ACCUMULATES, "* u32", 0},
    {"s_bitset1", BITS, set_bit, RDNA_ACCUMULATES, "* u32", 1},
    {"s_brev", BITS, reverse_bits},
    {"s_bitreplicate_b64", "b32", double_bits, 0, "b64"},
    {"s_wqm", BITS, merge_quads, NONZERO, .variant = 4},
    {"s_quadmask", BITS, merge_quads, NONZERO, .variant = 1},
    {"s_bcnt0_i32", BITS, count_zeros, NONZERO, "i32"},
    {"s_bcnt1_i32", BITS, count_ones, NONZERO, "i32"},
    {"s_ctz_i32", BITS, count_trailing_zeros, 0, "i32"},
    {"s_clz_i32", "u32 u64", count_leading_zeros, 0, "i32"},
    {"s_cls", "i32", count_sign_bits},
    {"s_cls_i32", "i64", count_sign_bits, 0, "i32"},
    {"s_pack_ll_b32", "b16", pack_halves, 0, "b32 b32 b32", 0},
    {"s_pack_hl_b32", "b16", pack_halves, 0, "b32 b32 b32", 1},
    {"s_pack_lh_b32", "b16", pack_halves, 0, "b32 b32 b32", 2},
    {"s_pack_hh_b32", "b16", pack_halves, 0, "b32 b32 b32", 3},

    {"v_mov", BITS, move},
    {"v_cndmask", BITS, second_if_set, RDNA_TAKES_FLAG},
    {"v_cvt_i32", "i16", move, 0, "i32"},
    {"v_cvt_u32", "u16", move, 0, "u32"},
    {"v_cvt_pk_i16", "i32", move, RDNA_PAIRS | RDNA_SATURATES, "i16"},
    {"v_cvt_pk_u16", "u32", move, RDNA_PAIRS | RDNA_SATURATES, "u16"},
    {"v_sat_pk_u8", "i16", saturate_bytes, 0, "b16 b32"},
    {"v_cmp", NUMBERS, compare, CONDITION},
    {"v_add_nc", NUMBERS, add, RDNA_MAY_SATURATE},
    {"v_add_co", "u32", add_flagged, CARRY_OUT},
    {"v_add_co_ci", "u32", add_carry, CARRY},
    {"v_add3", "u32", add_three},
    {"v_sub_nc", NUMBERS, subtract, RDNA_MAY_SATURATE},
    {"v_sub_co", "u32", subtract_flagged, CARRY_OUT},
    {"v_sub_co_ci", "u32", subtract_borrow, CARRY},
    {"v_subrev_nc", "u32", subtract, RDNA_MAY_SATURATE | RDNA_REVERSED},
    {"v_subrev_co", "u32", subtract_flagged, CARRY_OUT | RDNA_REVERSED},
    {"v_subrev_co_ci", "u32", subtract_borrow, CARRY | RDNA_REVERSED},
    {"v_mul_lo", "u16 u32", multiply},
    {"v_mul_hi", "i32 u32", multiply_high},
    {"v_mul_i32", "i24", multiply, RDNA_MAY_SATURATE, "i32"},
    {"v_mul_u32", "u24", multiply, RDNA_MAY_SATURATE, "u32"},
    {"v_mul_hi_i32", "i24", multiply_high, 0, "i32"},
    {"v_mul_hi_u32", "u24", multiply_high, 0, "u32"},
    {"v_mad", "i16 u16", multiply_add, RDNA_MAY_SATURATE},
    {"v_mad_i32", "i16 i24", multiply_add, RDNA_MAY_SATURATE, "i32 * * i32"},
    {"v_mad_u32", "u16 u24", multiply_add, RDNA_MAY_SATURATE, "u32 * * u32"},
    {"v_mad_i64", "i32", multiply_add_wide, RDNA_GIVES_FLAG, "i64 * * i64"},
    {"v_mad_u64", "u32", multiply_add_wide, RDNA_GIVES_FLAG, "u64 * * u64"},
    {"v_sad", "u8 u16 u32", sum_of_differences, RDNA_MAY_SATURATE, "u32 u32 u32 u32"},
    {"v_sad_hi", "u8", sum_of_differences, RDNA_MAY_SATURATE, "u32 u32 u32 u32", INTO_UPPER_HALF},
    {"v_msad", "u8", sum_of_differences, RDNA_MAY_SATURATE, "u32 u32 u32 u32", SKIPS_ZEROS},
    {"v_dot8_u32_u4", NULL, dot_nibbles, RDNA_MAY_SATURATE, "u32 u32 u32 u32"},
    {"v_dot8_i32_iu4", NULL, dot_nibbles, RDNA_MAY_SATURATE | RDNA_SIGNED_BY_NEG, "i32 u32 u32 i32"},
    {"v_dot4_u32_u8", NULL, dot_bytes, RDNA_MAY_SATURATE, "u32 u32 u32 u32"},
    {"v_dot4_i32_iu8", NULL, dot_bytes, RDNA_MAY_SATURATE | RDNA_SIGNED_BY_NEG, "i32 u32 u32 i32"},
    {"v_min", NUMBERS, minimum},
    {"v_max", NUMBERS, maximum},
    {"v_min3", NUMBERS, minimum_of_three},
    {"v_max3", NUMBERS, maximum_of_three},
    {"v_med3", NUMBERS, median},
    {"v_minmax", NUMBERS, minimum_then_maximum},
    {"v_maxmin", NUMBERS, maximum_then_minimum},
    {"v_not", BITS, bit_not},
    {"v_and", BITS, bit_and},
    {"v_or", BITS, bit_or},
    {"v_xor", BITS, bit_xor},
    {"v_xnor", "b32", bit_xor, .variant = NOT_RESULT},
    {"v_or3", "b32", or_three},
    {"v_xor3", "b32", xor_three},
    {"v_and_or", "b32", and_or},
    {"v_xad", "u32", xor_add},
    {"v_lshlrev", "b16 b32", shift_left, RDNA_REVERSED},
    {"v_lshrrev", "b16 b32", shift_right, RDNA_REVERSED},
    {"v_ashrrev", "i16 i32", shift_right, RDNA_REVERSED},
    {"v_lshlrev", "b64", shift_left, RDNA_REVERSED, "* u32"},
    {"v_lshrrev", "b64", shift_right, RDNA_REVERSED, "* u32"},
    {"v_ashrrev", "i64", shift_right, RDNA_REVERSED, "* u32"},
    {"v_lshl_add", "u32", shift_add},
    {"v_lshl_or", "b32", shift_or},
    {"v_add_lshl", "u32", add_shift},
    {"v_alignbit", "b32", align_bits},
    {"v_alignbyte", "b32", align_bytes},
    {"v_perm", "b32", permute_bytes},
    {"v_bfe", "i32 u32", extract_field},
    {"v_bfi", "b32", insert_field},
    {"v_bfm", "b32", field_mask},
    {"v_bfrev", "b32", reverse_bits},
    {"v_bcnt_u32", "b32", count_ones},
    {"v_mbcnt_lo_u32", "b32", count_lower_lanes, .variant = 0},
    {"v_mbcnt_hi_u32", "b32", count_lower_lanes, .variant = 32},
    {"v_ctz_i32", "b32", count_trailing_zeros},
    {"v_clz_i32", "u32", count_leading_zeros},
    {"v_cls", "i32", count_sign_bits},
    /* These exist only packed, as v_pk_add_i16 and so on. */
    {"v_add", "i16 u16", add, RDNA_MAY_SATURATE},
    {"v_sub", "i16 u16", subtract, RDNA_MAY_SATURATE},

    {"atomic_add", NUMBERS, add},
    {"atomic_sub", NUMBERS, subtract},
    {"atomic_rsub", NUMBERS, subtract_from},
    {"atomic_csub", "u32", subtract_to_zero},
    {"atomic_inc", NUMBERS, increment_wrapping},
    {"atomic_dec", NUMBERS, decrement_wrapping},
    {"atomic_min", NUMBERS, minimum},
    {"atomic_max", NUMBERS, maximum},
    {"atomic_and", BITS, bit_and},
    {"atomic_or", BITS, bit_or},
    {"atomic_xor", BITS, bit_xor},
    {"atomic_mskor", BITS, mask_or},
    {"atomic_swap", BITS, second},
    {"atomic_storexchg", BITS, second},
    {"atomic_cmpswap", BITS, swap_if_equal},
    {"atomic_cmpstore", BITS, swap_if_equal},
    {NULL},
};
