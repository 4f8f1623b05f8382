/* Per-quad values with one lane for each quad.
 *
 * A coarse derivative is the same in all four lanes of a quad, and so is what follows from it: a texture's
 * LOD, its mip level, and that level's size. Held in parts, such a value would be computed four times over.
 * So the quads of four parts are packed into one vector, in which lane 4 * q + p holds quad q of part p:
 *
 *   parts    a a a a  b b b b     c c c c  d d d d     e e e e  f f f f     g g g g  h h h h
 *   packed   a c e g  b d f h
 *
 * No element ever leaves its group of four lanes, so packing and unpacking need only the cheapest shuffles. A
 * value is unpacked where something that varies within a quad uses it.
 */
#pragma once

#include "jit/lower/value.h"

/* How many vectors a packed value has. */
static inline unsigned jit_packed_count(const jit_lowering *l)
{
    return (l->part_count + 3) / 4;
}

/* Whether the value is per-quad, and the wave has enough parts for packing to pay. */
bool jit_can_pack(const jit_lowering *l, const ir_instr *value);
/* Makes room for a component's `packed`. Its `parts` may then stay NULL. */
LLVMValueRef *jit_define_packed(const jit_lowering *l, jit_component *component);

/* One vector of a packed value, which takes lane `lane` of each quad of `parts`. */
LLVMValueRef jit_pack(const jit_lowering *l, const LLVMValueRef *parts, unsigned group, unsigned lane);
LLVMValueRef jit_unpack(const jit_lowering *l, const LLVMValueRef *packed, unsigned part);
/* One quad's value, as a scalar. */
LLVMValueRef jit_packed_quad(const jit_lowering *l, const LLVMValueRef *packed, unsigned quad);

/* Gives a componentwise op, which has been defined, a packed form if its sources are all packed or uniform.
 * Returns whether it did. */
bool jit_lower_packed_alu(const jit_lowering *l, const ir_instr *instr);
