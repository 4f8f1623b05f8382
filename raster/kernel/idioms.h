/* Short sequences of IR that fixed function uses everywhere. */
#pragma once

#include "ir/shader/wave.h"

/* A load of something that the rasterizer has set up, which is always there and does not change. */
static inline ir_instr *raster_read(ir_builder *b, ir_type type, ir_instr *address, ir_instr *offset,
                                    size_t imm)
{
    return ir_load(b, type, address, offset, (uint32_t)imm, IR_READ_ONLY | IR_SAFE);
}

/* A field of a kernel's parameter struct, all of whose fields are 8 bytes. */
#define raster_param(b, type, params, field) ir_emit_imm(b, IR_OP_PARAM, type, offsetof(params, field) / 8)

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

/* NaN becomes `low`. */
static inline ir_instr *raster_clamp(ir_builder *b, ir_instr *x, float low, float high)
{
    return ir_fmin(b, ir_fmax(b, x, ir_f32(b, low)), ir_f32(b, high));
}

/* One instruction each, where fmin and fmax take three. A NaN in either gives `y`. */
static inline ir_instr *raster_lesser(ir_builder *b, ir_instr *x, ir_instr *y)
{
    return ir_select(b, ir_flt(b, x, y), x, y);
}

static inline ir_instr *raster_greater(ir_builder *b, ir_instr *x, ir_instr *y)
{
    return ir_select(b, ir_flt(b, y, x), x, y);
}

/* x * scale + bias, which is from 0 to 2^23 - 1, as the nearest integer. Adding 2^23 leaves that integer in
 * the float's low bits, which is quicker than a saturating conversion. */
static inline ir_instr *raster_round_small(ir_builder *b, ir_instr *x, ir_instr *scale, float bias)
{
    ir_instr *sum = ir_ffma(b, x, scale, ir_f32(b, 0x1p23f + bias));
    return raster_and_imm(b, ir_bitcast(b, IR_I32, sum), (1u << 23) - 1);
}

/* Whether `condition` holds in any active lane. */
static inline ir_instr *raster_any(ir_builder *b, ir_instr *condition)
{
    ir_instr *lanes = ir_or(b, ir_ballot(b, condition, 0), ir_ballot(b, condition, 1));
    return ir_ine(b, lanes, ir_const_bits(b, IR_I64, 0));
}
