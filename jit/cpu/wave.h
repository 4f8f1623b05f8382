/* The CPU's lowerings of the ops that move values between lanes or visit the lanes one by one, and the
 * helpers for such loops. */
#pragma once

#include "jit/lower/lower.h"

jit_lower_op jit_cpu_lower_ballot, jit_cpu_lower_shuffle, jit_cpu_lower_wave_arithmetic;
/* These handle an affine address, and leave any other to the shared lowering. */
jit_lower_op jit_cpu_lower_load, jit_cpu_lower_store;
jit_lower_op jit_cpu_lower_atomic, jit_cpu_lower_fence, jit_cpu_lower_invoke;

/* The mask of one part's active lanes where a bool is true. */
LLVMValueRef jit_cpu_where_active(const jit_lowering *l, const ir_instr *condition, unsigned part);
/* The active lanes where a bool is true, or all of them for NULL, as an integer of 64 bits or more. */
LLVMValueRef jit_cpu_lane_bits(const jit_lowering *l, const ir_instr *condition);
/* Stack memory with an element for each lane, which holds these parts unless they are NULL. */
LLVMValueRef jit_cpu_lane_array(const jit_lowering *l, ir_type type, const LLVMValueRef *parts);
/* `lane` is an i32. */
LLVMValueRef jit_cpu_lane_pointer(const jit_lowering *l, LLVMValueRef array, ir_type type, LLVMValueRef lane);

typedef struct jit_cpu_lane_loop {
    LLVMValueRef lane; /* an i32 */
    LLVMValueRef pending;
    LLVMBasicBlockRef header;
} jit_cpu_lane_loop;

/* The code emitted between these two calls runs once for each set bit of `lanes`, lowest first. At least
 * one bit must be set. */
jit_cpu_lane_loop jit_cpu_begin_lanes(const jit_lowering *l, LLVMValueRef lanes);
void jit_cpu_end_lanes(const jit_lowering *l, const jit_cpu_lane_loop *loop);
