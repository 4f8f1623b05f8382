/* Transposes between an array of structures (AoS) and a structure of arrays (SoA). In memory a lane's
 * components lie side by side, and in registers each component has a vector of its own.
 *
 * The intermediate form is called rows. With N components (1, 2 or 4) there are N rows, each the size of a
 * part. In every group of four elements, row R has elements 4R to 4R + 3 of that quad's data as it lies in
 * memory. For one quad with two components:
 *
 *   memory        x0 y0 x1 y1   x2 y2 x3 y3
 *   rows         (x0 y0 x1 y1) (x2 y2 x3 y3)
 *   components   (x0 x1 x2 x3) (y0 y1 y2 y3)
 *
 * So with 32-bit components no shuffle crosses a 128-bit boundary.
 */
#pragma once

#include "jit/lower/value.h"

/* The N for a type: three components are padded to four. */
static inline unsigned jit_row_count(ir_type type)
{
    return ir_type_count(type) == 3 ? 4 : ir_type_count(type);
}

/* The same shuffle in each quad. In `pattern`, 0 to 3 are lanes of `a` and 4 to 7 of `b`, which may be NULL.
 */
LLVMValueRef jit_shuffle_quads(const jit_lowering *l, LLVMValueRef a, LLVMValueRef b,
                               const unsigned *pattern);

/* In place, from `count` rows to `count` components, and back. */
void jit_rows_to_components(const jit_lowering *l, LLVMValueRef *vectors, unsigned count);
void jit_components_to_rows(const jit_lowering *l, LLVMValueRef *vectors, unsigned count);

/* A part of `type`'s components, joined from `count` equal pieces, each a scalar or a short vector. */
LLVMValueRef jit_join_pieces(const jit_lowering *l, ir_type type, LLVMValueRef *pieces, unsigned count);
/* `count` elements of a vector, from `first` on; a scalar if `count` is 1. */
LLVMValueRef jit_slice(const jit_lowering *l, LLVMValueRef vector, unsigned first, unsigned count);

LLVMValueRef jit_to_pointer(const jit_lowering *l, LLVMValueRef address);
/* Accesses with no more alignment than the target demands, and the address `offset` bytes past a pointer. */
LLVMValueRef jit_load_at(const jit_lowering *l, LLVMTypeRef type, LLVMValueRef pointer);
void jit_store_at(const jit_lowering *l, LLVMValueRef value, LLVMValueRef pointer);
LLVMValueRef jit_offset_pointer(const jit_lowering *l, LLVMValueRef pointer, LLVMValueRef offset);

/* One part's loads or stores of `type`, with a pointer for each lane. Stores go in lane order. The CPU's
 * gather instructions are not used: they gain a tenth at best, and are several times slower on CPUs with
 * microcode mitigations for them. */
void jit_gather(const jit_lowering *l, ir_type type, const LLVMValueRef *pointers, LLVMValueRef *components);
void jit_scatter(const jit_lowering *l, ir_type type, const LLVMValueRef *pointers, LLVMValueRef *components);
/* Fills `pointers` with base + offsets[lane]. With no base, the offsets are i64 addresses. */
void jit_lane_pointers(const jit_lowering *l, LLVMValueRef base, LLVMValueRef offsets,
                       LLVMValueRef *pointers);
