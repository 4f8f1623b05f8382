/* Integers that step evenly from lane to lane, as a workgroup's indices do.
 *
 * Such a value is held as scalars too: one for each run of lanes, beside a constant stride. A load from it is
 * then a plain load or a broadcast. Clamps and bounds checks break the pattern only at an edge, so they are
 * assumed to change nothing, under a condition that the access tests.
 */
#pragma once

#include "jit/lower/value.h"

typedef struct jit_runs {
    unsigned length;       /* in lanes: a power of two, from 4 to the wave's width */
    uint32_t stride;       /* from a lane to the next in a run; the sum wraps as the type does */
    unsigned zero_bits;    /* how many low bits are known to be zero at the start of each run */
    LLVMValueRef holds;    /* an i1, without which none of this is true; NULL for always */
    LLVMValueRef starts[]; /* the value in each run's first lane */
} jit_runs;

/* Gives lane_id its runs. */
void jit_start_runs(const jit_lowering *l, const ir_instr *lane_id);
/* Gives a componentwise op that has just been lowered its runs, if its sources' lead to any. */
void jit_follow_runs(const jit_lowering *l, const ir_instr *instr);

/* A scalar value's runs, in the scratch arena, or NULL. A uniform value is one run with no stride. */
const jit_runs *jit_runs_of(const jit_lowering *l, const ir_instr *value);
/* The value in one lane. */
LLVMValueRef jit_run_value(const jit_lowering *l, const jit_runs *runs, unsigned lane);

/* Two conditions together. Either may be NULL, for true. */
LLVMValueRef jit_both(const jit_lowering *l, LLVMValueRef a, LLVMValueRef b);
/* The condition that a bool is true in every lane, given its parts. */
LLVMValueRef jit_all_lanes(const jit_lowering *l, const LLVMValueRef *parts);
