/* Gathers and scatters as scalar or short-vector accesses, followed by a transpose within each quad. A
 * transpose takes log2(N) rounds of even/odd shuffles. */
#include "jit/lower/transpose.h"

#include <llvm-c/Target.h>

#include "jit/lower/strip_mine.h"

LLVMValueRef jit_shuffle_quads(const jit_lowering *l, LLVMValueRef a, LLVMValueRef b, const unsigned *pattern)
{
    unsigned indices[JIT_MAX_PART_LANES];
    for (unsigned i = 0; i < l->lanes; i++)
        indices[i] = (i & ~3u) + pattern[i % 4] % 4 + pattern[i % 4] / 4 * l->lanes;
    return jit_shuffle(l, a, b, indices, l->lanes);
}

void jit_rows_to_components(const jit_lowering *l, LLVMValueRef *vectors, unsigned count)
{
    for (unsigned step = 1; step < count; step *= 2) {
        LLVMValueRef next[IR_MAX_COMPONENTS] = {0};
        for (unsigned i = 0; i < count / 2; i++) {
            LLVMValueRef a = vectors[2 * i], b = vectors[2 * i + 1];
            next[i] = jit_shuffle_quads(l, a, b, (unsigned[]){0, 2, 4, 6});
            next[i + count / 2] = jit_shuffle_quads(l, a, b, (unsigned[]){1, 3, 5, 7});
        }
        memcpy(vectors, next, count * sizeof next[0]);
    }
}

void jit_components_to_rows(const jit_lowering *l, LLVMValueRef *vectors, unsigned count)
{
    for (unsigned step = 1; step < count; step *= 2) {
        LLVMValueRef next[IR_MAX_COMPONENTS] = {0};
        for (unsigned i = 0; i < count / 2; i++) {
            LLVMValueRef even = vectors[i], odd = vectors[i + count / 2];
            next[2 * i] = jit_shuffle_quads(l, even, odd, (unsigned[]){0, 4, 1, 5});
            next[2 * i + 1] = jit_shuffle_quads(l, even, odd, (unsigned[]){2, 6, 3, 7});
        }
        memcpy(vectors, next, count * sizeof next[0]);
    }
}

static LLVMValueRef shuffle_range(const jit_lowering *l, LLVMValueRef a, LLVMValueRef b, unsigned first,
                                  unsigned count)
{
    unsigned indices[JIT_MAX_PART_LANES];
    for (unsigned i = 0; i < count; i++)
        indices[i] = first + i;
    return jit_shuffle(l, a, b, indices, count);
}

LLVMValueRef jit_slice(const jit_lowering *l, LLVMValueRef vector, unsigned first, unsigned count)
{
    return count == 1 ? LLVMBuildExtractElement(l->builder, vector, jit_i32(l, first), "")
                      : shuffle_range(l, vector, NULL, first, count);
}

LLVMValueRef jit_join_pieces(const jit_lowering *l, ir_type type, LLVMValueRef *pieces, unsigned count)
{
    /* As a double, a piece goes straight from memory into either half of a register. */
    for (unsigned i = 0; ir_type_bits(type) < 64 && ir_type_bits(type) * l->lanes == 64 * count && i < count;
         i++)
        pieces[i] = LLVMBuildBitCast(l->builder, pieces[i], jit_type(l, IR_F64, JIT_SCALAR), "");
    LLVMTypeRef piece_type = LLVMTypeOf(pieces[0]);
    if (LLVMGetTypeKind(piece_type) != LLVMVectorTypeKind) {
        LLVMValueRef row = LLVMGetPoison(LLVMVectorType(piece_type, count));
        for (unsigned i = 0; i < count; i++)
            row = LLVMBuildInsertElement(l->builder, row, pieces[i], jit_i32(l, i), "");
        return LLVMBuildBitCast(l->builder, row, jit_type(l, type, JIT_VECTOR), "");
    }
    for (; count > 1; count /= 2) {
        for (unsigned i = 0; i < count / 2; i++)
            pieces[i] = shuffle_range(l, pieces[2 * i], pieces[2 * i + 1], 0, 2 * l->lanes / count);
    }
    return pieces[0];
}

static unsigned alignment(const jit_lowering *l, LLVMTypeRef type)
{
    if (!l->target->aligns_accesses)
        return 1;
    LLVMTypeRef component = LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
    return (unsigned)LLVMStoreSizeOfType(LLVMGetModuleDataLayout(l->module), component);
}

LLVMValueRef jit_load_at(const jit_lowering *l, LLVMTypeRef type, LLVMValueRef pointer)
{
    LLVMValueRef load = LLVMBuildLoad2(l->builder, type, pointer, "");
    LLVMSetAlignment(load, alignment(l, type));
    LLVMSetVolatile(load, l->is_volatile);
    return load;
}

void jit_store_at(const jit_lowering *l, LLVMValueRef value, LLVMValueRef pointer)
{
    LLVMValueRef store = LLVMBuildStore(l->builder, value, pointer);
    LLVMSetAlignment(store, alignment(l, LLVMTypeOf(value)));
    LLVMSetVolatile(store, l->is_volatile);
}

LLVMValueRef jit_offset_pointer(const jit_lowering *l, LLVMValueRef pointer, LLVMValueRef offset)
{
    offset = LLVMBuildZExtOrBitCast(l->builder, offset, jit_int_type(l, 64), "");
    return LLVMBuildGEP2(l->builder, jit_int_type(l, 8), pointer, &offset, 1, "");
}

/* As two doubles that overlap. LLVM would take a vector of three through the general registers. */
static LLVMValueRef load_three_words(const jit_lowering *l, LLVMTypeRef element, LLVMValueRef pointer)
{
    LLVMTypeRef half = jit_type(l, IR_F64, JIT_SCALAR);
    LLVMValueRef halves = LLVMGetPoison(LLVMVectorType(half, 2));
    for (unsigned i = 0; i < 2; i++) {
        LLVMValueRef two = jit_load_at(l, half, jit_offset_pointer(l, pointer, jit_i32(l, 4 * i)));
        halves = LLVMBuildInsertElement(l->builder, halves, two, jit_i32(l, i), "");
    }
    LLVMValueRef words = LLVMBuildBitCast(l->builder, halves, LLVMVectorType(element, 4), "");
    return jit_shuffle(l, words, NULL, (unsigned[]){0, 1, 3, 2}, 4);
}

/* One lane's whole value, as a piece for jit_join_pieces. */
static LLVMValueRef load_piece(const jit_lowering *l, ir_type type, LLVMValueRef pointer)
{
    unsigned count = ir_type_count(type), bits = count * ir_type_bits(type);
    LLVMTypeRef element = jit_type(l, type, JIT_SCALAR);
    if (count == 1)
        return jit_load_at(l, element, pointer);
    if (count == 3 && bits == 96)
        return load_three_words(l, element, pointer);
    if (count == 3) {
        LLVMValueRef three = jit_load_at(l, LLVMVectorType(element, 3), pointer);
        return jit_shuffle(l, three, NULL, (unsigned[]){0, 1, 2, 3}, 4);
    }
    return jit_load_at(l, bits >= 64 ? LLVMVectorType(element, count) : jit_int_type(l, bits), pointer);
}

void jit_gather(const jit_lowering *l, ir_type type, const LLVMValueRef *pointers, LLVMValueRef *components)
{
    unsigned rows = jit_row_count(type), lanes_in_group = 4 / rows, piece_count = l->lanes / rows;
    for (unsigned row = 0; row < rows; row++) {
        LLVMValueRef pieces[JIT_MAX_PART_LANES] = {0};
        for (unsigned i = 0; i < piece_count; i++) {
            unsigned lane = i / lanes_in_group * 4 + row * lanes_in_group + i % lanes_in_group;
            pieces[i] = load_piece(l, type, pointers[lane]);
        }
        components[row] = jit_join_pieces(l, type, pieces, piece_count);
    }
    jit_rows_to_components(l, components, rows);
}

void jit_scatter(const jit_lowering *l, ir_type type, const LLVMValueRef *pointers, LLVMValueRef *components)
{
    unsigned rows = jit_row_count(type);
    if (ir_type_count(type) == 3)
        components[3] = components[2];
    jit_components_to_rows(l, components, rows);
    for (unsigned lane = 0; lane < l->lanes; lane++) {
        unsigned element = lane % 4 * rows;
        LLVMValueRef piece =
            jit_slice(l, components[element / 4], (lane & ~3u) + element % 4, ir_type_count(type));
        jit_store_at(l, piece, pointers[lane]);
    }
}

/* The lanes go by way of the stack: a load is half the work of an extraction. Intel's CPUs cannot forward the
 * upper half of a 64-byte store to a narrow load, so no store is wider than 32. */
static void split_lanes(const jit_lowering *l, LLVMValueRef vector, LLVMValueRef *lanes)
{
    enum {
        WIDEST_STORE = 256 /* bits */
    };
    LLVMTypeRef element = LLVMGetElementType(LLVMTypeOf(vector));
    unsigned bits = LLVMGetIntTypeWidth(element), step = MIN(l->lanes, WIDEST_STORE / bits);
    LLVMValueRef spill = step == l->lanes ? jit_strip_input_address(l, vector) : NULL;
    bool needs_store = !spill && !LLVMIsConstant(vector);
    spill = needs_store ? jit_variable(l, LLVMTypeOf(vector)) : spill;
    for (unsigned first = 0; needs_store && first < l->lanes; first += step) {
        LLVMValueRef store = LLVMBuildStore(l->builder, jit_slice(l, vector, first, step),
                                            jit_offset_pointer(l, spill, jit_i32(l, first * bits / 8)));
        LLVMSetVolatile(store, step < l->lanes); /* or LLVM would join them again */
    }
    for (unsigned lane = 0; lane < l->lanes; lane++) {
        LLVMValueRef index = jit_i32(l, lane);
        lanes[lane] = spill ? LLVMBuildLoad2(l->builder, element,
                                             LLVMBuildGEP2(l->builder, element, spill, &index, 1, ""), "")
                            : jit_slice(l, vector, lane, 1);
    }
}

LLVMValueRef jit_to_pointer(const jit_lowering *l, LLVMValueRef address)
{
    return LLVMBuildIntToPtr(l->builder, address,
                             LLVMPointerTypeInContext(l->context, l->target->memory_space), "");
}

void jit_lane_pointers(const jit_lowering *l, LLVMValueRef base, LLVMValueRef offsets, LLVMValueRef *pointers)
{
    split_lanes(l, offsets, pointers);
    for (unsigned lane = 0; lane < l->lanes; lane++)
        pointers[lane] =
            base ? jit_offset_pointer(l, base, pointers[lane]) : jit_to_pointer(l, pointers[lane]);
}
