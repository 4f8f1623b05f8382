/* Short sequences of IR that all the kernel builders use. */
#pragma once

#include "ir/shader/wave.h"

enum {
    RASTER_F32_MANTISSA_BITS = 23,
    RASTER_F32_MANTISSA_MASK = (1 << RASTER_F32_MANTISSA_BITS) - 1,
    RASTER_F32_EXPONENT_BIAS = 127,
};

/* Loads from address + offset + imm, where `offset` may be NULL. The memory must be valid in every lane and
 * must not change while the kernel runs, so the passes are free to hoist the load or merge it with
 * another. */
static inline ir_instr *raster_read(ir_builder *b, ir_type type, ir_instr *address, ir_instr *offset,
                                    size_t imm)
{
    return ir_load(b, type, address, offset, (uint32_t)imm, IR_READ_ONLY | IR_SAFE);
}

/* A field of a kernel's parameter struct, all of whose fields are 8 bytes. */
#define raster_param(b, type, params, field) \
    ir_emit_imm(b, IR_OP_PARAM, type, offsetof(params, field) / sizeof(uint64_t))

/* An i32 op that has no sources, such as `lane_id`. */
static inline ir_instr *raster_nullary(ir_builder *b, ir_op op)
{
    return ir_emit_array(b, op, IR_I32, 0, NULL);
}

static inline ir_instr *raster_and_imm(ir_builder *b, ir_instr *x, uint32_t mask)
{
    return ir_and(b, x, ir_i32(b, mask));
}

static inline ir_instr *raster_add_imm(ir_builder *b, ir_instr *x, int32_t addend)
{
    return ir_iadd(b, x, ir_i32(b, (uint32_t)addend));
}

static inline ir_instr *raster_mul_imm(ir_builder *b, ir_instr *x, size_t factor)
{
    return ir_imul(b, x, ir_i32(b, (uint32_t)factor));
}

/* Clamps an f32. NaN becomes `low`. */
static inline ir_instr *raster_clamp(ir_builder *b, ir_instr *x, float low, float high)
{
    return ir_fmin(b, ir_fmax(b, x, ir_f32(b, low)), ir_f32(b, high));
}

/* The minimum and the maximum of two floats. Each compiles to one instruction, where fmin and fmax take three
 * to handle NaN. Here a NaN in either operand gives `y`. */
static inline ir_instr *raster_lesser(ir_builder *b, ir_instr *x, ir_instr *y)
{
    return ir_select(b, ir_flt(b, x, y), x, y);
}

static inline ir_instr *raster_greater(ir_builder *b, ir_instr *x, ir_instr *y)
{
    return ir_select(b, ir_flt(b, y, x), x, y);
}

/* Rounds x * scale + bias to the nearest integer, which must be from 0 to 2^23 - 1. Floats from 2^23 to 2^24
 * are exactly 1 apart, so adding 2^23 does the rounding and leaves the integer in the mantissa bits. That is
 * quicker than a saturating conversion. */
static inline ir_instr *raster_round_small(ir_builder *b, ir_instr *x, ir_instr *scale, float bias)
{
    ir_instr *sum = ir_ffma(b, x, scale, ir_f32(b, 0x1p23f + bias));
    return raster_and_imm(b, ir_bitcast(b, IR_I32, sum), RASTER_F32_MANTISSA_MASK);
}

/* Whether `condition` holds in any active lane. */
static inline ir_instr *raster_any(ir_builder *b, ir_instr *condition)
{
    ir_instr *lanes = ir_or(b, ir_ballot(b, condition, 0), ir_ballot(b, condition, 1));
    return ir_ine(b, lanes, ir_const_bits(b, IR_I64, 0));
}
