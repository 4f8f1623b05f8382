/* The interpreter's masks, and its definitions of the ops that cross lanes or touch memory. */
#pragma once

#include "ir/ir.h"

__extension__ typedef unsigned __int128 ir_lane_mask;

static inline unsigned ir_first_lane(ir_lane_mask mask)
{
    return (uint64_t)mask ? __builtin_ctzll((uint64_t)mask) : 64 + __builtin_ctzll((uint64_t)(mask >> 64));
}

static inline ir_lane_mask ir_first_lanes(unsigned count)
{
    return (count < IR_MAX_WIDTH ? (ir_lane_mask)1 << count : 0) - 1;
}

#define foreach_lane(lane, mask)                                                            \
    for (ir_lane_mask rest_ = (mask), lane; rest_ && ((lane) = ir_first_lane(rest_), true); \
         rest_ &= rest_ - 1)

/* Replaces the value in each active lane by the result of a `reduce` or `scan` there. `values` has
 * IR_MAX_WIDTH elements. */
void ir_eval_wave_arithmetic(const ir_instr *instr, unsigned width, ir_lane_mask active, uint64_t *values);
/* Does one lane's load, store or atomic, `offset` bytes into `memory`. `data` is its sources after the
 * offset. */
void ir_eval_access(const ir_instr *instr, uint8_t *memory, uint64_t offset, const ir_value *data,
                    ir_value *result);
