/* The value of one lane, where the lane's number is known only at run time. Scalar loops over the lanes
 * use this. */
#pragma once

#include "jit/lower/value.h"

enum {
    JIT_LANE_VALUES = 48,
};

typedef struct jit_lane {
    LLVMValueRef number; /* an i32; the rest starts as zeros */
    unsigned count;
    const ir_instr *values[JIT_LANE_VALUES];
    LLVMValueRef scalars[JIT_LANE_VALUES];
} jit_lane;

/* Emits the value that `value`, which has one component, has in that lane. An index is recomputed from the
 * lane's number, so that a rarely taken path does not keep the index's vectors alive in registers. */
LLVMValueRef jit_lane_value(const jit_lowering *l, jit_lane *lane, const ir_instr *value);
