/* A rough model of an out-of-order CPU, for the instruction scheduler. One model serves all CPUs: it only has
 * to tell a long wait from a short one. */
#pragma once

#include "jit/lower/lower.h"

enum {
    JIT_CYCLE = 12 /* times are in twelfths of a cycle */
};

typedef enum jit_unit {
    /* Scalar integer work, which runs beside the vector units, and what usually becomes part of its user's
     * machine instruction: a load, a cast, a broadcast, or the comparison before a select. */
    JIT_NO_UNIT,
    JIT_ANY_UNIT,
    JIT_MULTIPLIER,
    JIT_DIVIDER,
    JIT_STORE_PORT,
    JIT_UNIT_COUNT
} jit_unit;

typedef struct jit_timing {
    jit_unit unit;
    int latency;   /* until the result is ready */
    int occupancy; /* until the unit can start another instruction */
} jit_timing;

jit_timing jit_timing_of(const jit_lowering *l, LLVMValueRef instr);

/* Whether a value is a vector or a float, and so is held in a vector register. */
bool jit_needs_vector_register(LLVMValueRef value);
/* Whether it is a call of a function whose name starts with `prefix`. */
bool jit_calls(LLVMValueRef instr, const char *prefix);
