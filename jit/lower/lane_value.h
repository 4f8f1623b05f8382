/* One lane's value, where the lane's number is known only at run time. */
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

/* A scalar value in that lane. An index is worked out again from the lane's number, so that code which is
 * seldom run does not keep its vectors alive. */
LLVMValueRef jit_lane_value(const jit_lowering *l, jit_lane *lane, const ir_instr *value);
