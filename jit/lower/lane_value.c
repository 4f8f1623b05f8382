/* Recomputes an index in scalar code from the lane's number (rematerialization), and extracts any other
 * value from its vectors. */
#include "jit/lower/lane_value.h"

static LLVMValueRef take_from_parts(const jit_lowering *l, LLVMValueRef lane, const ir_instr *value)
{
    LLVMBuilderRef b = l->builder;
    LLVMValueRef vector = jit_part(l, value, 0, 0, JIT_VECTOR);
    for (unsigned part = 1; part < l->part_count; part++) {
        LLVMValueRef is_reached = LLVMBuildICmp(b, LLVMIntUGE, lane, jit_i32(l, part * l->lanes), "");
        vector = LLVMBuildSelect(b, is_reached, jit_part(l, value, 0, part, JIT_VECTOR), vector, "");
    }
    LLVMValueRef scalar =
        LLVMBuildExtractElement(b, vector, LLVMBuildAnd(b, lane, jit_i32(l, l->lanes - 1), ""), "");
    return ir_type_is_bool(value->type) ? LLVMBuildIsNotNull(b, scalar, "") : scalar;
}

LLVMValueRef jit_lane_value(const jit_lowering *l, jit_lane *lane, const ir_instr *value)
{
    if (!jit_is_vector(l, value))
        return jit_scalar(l, value, 0);
    if (value->op == IR_OP_LANE_ID)
        return lane->number;
    for (unsigned i = 0; i < lane->count; i++) {
        if (lane->values[i] == value)
            return lane->scalars[i];
    }
    bool is_index = l->values[value->id]->affine || ir_type_is_bool(value->type);
    if (!is_index || !ir_has_trait(value, IR_COMPONENTWISE) || lane->count == JIT_LANE_VALUES)
        return take_from_parts(l, lane->number, value);
    unsigned slot = lane->count++;
    lane->values[slot] = value;
    LLVMValueRef operands[3] = {0};
    for (unsigned i = 0; i < value->source_count; i++)
        operands[i] = jit_lane_value(l, lane, ir_source(value, i));
    return lane->scalars[slot] = jit_emit_alu(l, value, JIT_SCALAR, operands);
}
