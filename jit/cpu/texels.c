/* Lowers `prefetch`, and the conversion of f16 pairs that are packed in 32-bit words. One shuffle
 * separates the halves for both conversions, in place of a shift and a truncation for each. */
#include "jit/cpu/texels.h"

#include "jit/lower/transpose.h"

void jit_cpu_lower_prefetch(jit_lowering *l, const ir_instr *instr)
{
    enum {
        FOR_READING = 0,
        INTO_EVERY_CACHE = 3,
        AS_DATA = 1
    };
    /* Nothing waits for a prefetch, so the offsets take the way that costs the vector units least. */
    bool goes_by_stack = !jit_has_quads(l, ir_source(instr, 1)) && !jit_is_vector(l, ir_source(instr, 0));
    LLVMValueRef pointers[JIT_MAX_PART_LANES];
    for (unsigned quad = 0; quad < l->shape.width / 4; quad++) {
        unsigned part = 4 * quad / l->lanes, lane = 4 * quad % l->lanes;
        if (goes_by_stack && !lane)
            jit_lane_pointers(l, jit_to_pointer(l, jit_scalar(l, ir_source(instr, 0), 0)),
                              jit_part(l, ir_source(instr, 1), 0, part, JIT_VECTOR), pointers);
        LLVMValueRef arguments[] = {goes_by_stack ? pointers[lane] : jit_quad_pointer(l, instr, quad, 0),
                                    jit_i32(l, FOR_READING), jit_i32(l, INTO_EVERY_CACHE),
                                    jit_i32(l, AS_DATA)};
        jit_intrinsic(l, "llvm.prefetch", arguments, COUNT_OF(arguments));
    }
}

static bool takes_upper_half(const ir_instr *instr)
{
    return instr->op == IR_OP_USHR && ir_is_const(ir_source(instr, 1)) &&
           ir_source(instr, 1)->constant->bits[0] == 16;
}

static bool has_upper_half_taken(const ir_instr *word)
{
    ir_foreach_use (use, word) {
        if (takes_upper_half(use->user))
            return true;
    }
    return false;
}

/* The i32 that an f16 is one half of, or NULL. */
static const ir_instr *word_of(const ir_instr *half, bool *is_upper)
{
    const ir_instr *bits = half->op == IR_OP_BITCAST ? ir_source(half, 0) : half;
    if (half->type != IR_F16 || bits->op != IR_OP_UCONVERT || ir_source(bits, 0)->type != IR_I32)
        return NULL;
    const ir_instr *word = ir_source(bits, 0);
    *is_upper = takes_upper_half(word);
    return *is_upper ? ir_source(word, 0) : word;
}

/* The lower halves of a part's words, and then the upper ones. */
static LLVMValueRef sort_halves(const jit_lowering *l, LLVMValueRef words)
{
    unsigned count = 2 * l->lanes;
    LLVMValueRef order[2 * JIT_MAX_PART_LANES];
    for (unsigned i = 0; i < count; i++)
        order[i] = jit_i32(l, i % l->lanes * 2 + i / l->lanes);
    LLVMValueRef halves = LLVMBuildBitCast(l->builder, words, LLVMVectorType(jit_int_type(l, 16), count), "");
    LLVMValueRef sorted =
        LLVMBuildShuffleVector(l->builder, halves, halves, LLVMConstVector(order, count), "");
    /* Without the freeze, LLVM would split the shuffle into one for each user. */
    return LLVMBuildFreeze(l->builder, sorted, "");
}

/* The two halves of a word share the shuffle that gathers them. */
void jit_cpu_lower_fconvert(jit_lowering *l, const ir_instr *instr)
{
    bool is_upper = false;
    const ir_instr *word = word_of(ir_source(instr, 0), &is_upper);
    if (!word || !jit_is_vector(l, word) || !has_upper_half_taken(word)) {
        jit_lower_alu(l, instr);
        return;
    }
    jit_component *result = jit_define(l, instr);
    for (unsigned part = 0; part < l->part_count; part++) {
        LLVMValueRef sorted = sort_halves(l, jit_part(l, word, 0, part, JIT_VECTOR));
        LLVMValueRef half = jit_slice(l, sorted, is_upper ? l->lanes : 0, l->lanes);
        result->parts[part] = jit_emit_alu(l, instr, JIT_VECTOR, &half);
    }
}
