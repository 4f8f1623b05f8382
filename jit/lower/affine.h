/* Affine values: integers that grow by a constant stride from one lane to the next, as most indices in a
 * compute shader do.
 *
 * Knowing that an address is affine turns a gather into one vector load or a broadcast;
 * jit/cpu/affine_access.c does that. The pattern may restart within a wave, as a 2D index does at each
 * row. So the wave is cut into equal segments, each with a scalar base of its own:
 *
 *   value in lane = bases[lane / segment_lanes] + stride * (lane % segment_lanes)
 *
 * Clamps and bounds checks break the pattern only at the edge of an array. So they are speculatively
 * assumed to change nothing, and the value carries that assumption as a run-time condition, which the
 * memory access tests.
 */
#pragma once

#include "jit/lower/value.h"

typedef struct jit_affine {
    unsigned segment_lanes;  /* a power of two, from 4 to the wave's width */
    uint32_t stride;         /* from one lane to the next within a segment; the sum wraps as the type does */
    unsigned zero_bits;      /* how many low bits of every base are known to be zero */
    LLVMValueRef assumption; /* an i1 that must be true for this form to be valid; NULL if it always is */
    LLVMValueRef bases[];    /* the value in the first lane of each segment */
} jit_affine;

/* Records that lane_id is affine, with base 0 and stride 1. */
void jit_affine_from_lane_id(const jit_lowering *l, const ir_instr *lane_id);
/* Records the affine form of a componentwise op that has just been lowered, if it has one. */
void jit_propagate_affine(const jit_lowering *l, const ir_instr *instr);

/* The affine form of a value with one component, or NULL. It lives in the scratch arena. A uniform value
 * is one segment with a stride of 0. */
const jit_affine *jit_affine_of(const jit_lowering *l, const ir_instr *value);
/* Emits the scalar value that one lane has. */
LLVMValueRef jit_affine_lane(const jit_lowering *l, const jit_affine *affine, unsigned lane);

/* The conjunction of two i1 conditions. Either may be NULL, which means true. */
LLVMValueRef jit_and_conditions(const jit_lowering *l, LLVMValueRef a, LLVMValueRef b);
/* The condition that a bool is true in every lane, given its parts. */
LLVMValueRef jit_all_lanes(const jit_lowering *l, const LLVMValueRef *parts);
