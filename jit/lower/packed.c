/* The shuffles between parts and packed values, and arithmetic on packed values. */
#include "jit/lower/packed.h"

#include "jit/lower/transpose.h"

bool jit_can_pack(const jit_lowering *l, const ir_instr *value)
{
    return l->part_count > 1 && value->divergence == IR_PER_QUAD;
}

LLVMValueRef *jit_define_packed(const jit_lowering *l, jit_component *component)
{
    return component->packed = arena_array(l->source->scratch, LLVMValueRef, jit_packed_count(l));
}

/* This is one row of a 4x4 transpose, whose first steps the other rows can share. A wave of two parts stands
 * in for four by repeating itself. */
LLVMValueRef jit_pack(const jit_lowering *l, const LLVMValueRef *parts, unsigned group, unsigned lane)
{
    const unsigned half = lane & 2, within = 2 * (lane & 1);
    LLVMValueRef pairs[2];
    for (unsigned i = 0; i < 2; i++) {
        const LLVMValueRef *two = &parts[(4 * group + 2 * i) % l->part_count];
        pairs[i] = jit_shuffle_quads(l, two[0], two[1], (unsigned[]){half, half + 4, half + 1, half + 5});
    }
    return jit_shuffle_quads(l, pairs[0], pairs[1], (unsigned[]){within, within + 1, within + 4, within + 5});
}

LLVMValueRef jit_unpack(const jit_lowering *l, const LLVMValueRef *packed, unsigned part)
{
    const unsigned lane = part % 4;
    return jit_shuffle_quads(l, packed[part / 4], NULL, (unsigned[]){lane, lane, lane, lane});
}

LLVMValueRef jit_packed_quad(const jit_lowering *l, const LLVMValueRef *packed, unsigned quad)
{
    const unsigned part = 4 * quad / l->lanes;
    return jit_slice(l, packed[part / 4], 4 * quad % l->lanes + part % 4, 1);
}

bool jit_lower_packed_alu(const jit_lowering *l, const ir_instr *instr)
{
    if (!jit_can_pack(l, instr))
        return false;
    for (unsigned i = 0; i < instr->source_count; i++) {
        const ir_instr *source = ir_source(instr, i);
        if (jit_is_vector(l, source) && !l->values[source->id]->packed)
            return false;
    }
    LLVMValueRef *packed = jit_define_packed(l, l->values[instr->id]), operands[3] = {0};
    for (unsigned group = 0; group < jit_packed_count(l); group++) {
        for (unsigned i = 0; i < instr->source_count; i++) {
            const ir_instr *source = ir_source(instr, i);
            operands[i] = jit_is_vector(l, source) ? l->values[source->id]->packed[group]
                                                   : jit_part(l, source, 0, 0, JIT_VECTOR);
        }
        packed[group] = jit_emit_alu(l, instr, JIT_VECTOR, operands);
    }
    return true;
}
