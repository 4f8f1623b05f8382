/* Integers that step evenly from lane to lane, as a workgroup's indices do.
 *
 * Such a value is held as scalars too: one for each run of lanes, beside a constant stride. A load from it is
 * then a plain load or a broadcast. Clamps and bounds checks break the pattern only at an edge, so they are
 * assumed to change nothing, under a condition that the access tests.
 */
#pragma once

#include "jit/lower/value.h"

typedef struct jit_affine {
    unsigned segment_lanes;  /* in lanes: a power of two, from 4 to the wave's width */
    uint32_t stride;         /* from a lane to the next in a run; the sum wraps as the type does */
    unsigned zero_bits;      /* how many low bits are known to be zero at the start of each run */
    LLVMValueRef assumption; /* an i1, without which none of this is true; NULL for always */
    LLVMValueRef bases[];    /* the value in each run's first lane */
} jit_affine;

/* Gives lane_id its runs. */
void jit_affine_from_lane_id(const jit_lowering *l, const ir_instr *lane_id);
/* Gives a componentwise op that has just been lowered its runs, if its sources' lead to any. */
void jit_propagate_affine(const jit_lowering *l, const ir_instr *instr);

/* A scalar value's runs, in the scratch arena, or NULL. A uniform value is one run with no stride. */
const jit_affine *jit_affine_of(const jit_lowering *l, const ir_instr *value);
/* The value in one lane. */
LLVMValueRef jit_affine_lane(const jit_lowering *l, const jit_affine *affine, unsigned lane);

/* Two conditions together. Either may be NULL, for true. */
LLVMValueRef jit_and_conditions(const jit_lowering *l, LLVMValueRef a, LLVMValueRef b);
/* The condition that a bool is true in every lane, given its parts. */
LLVMValueRef jit_all_lanes(const jit_lowering *l, const LLVMValueRef *parts);
