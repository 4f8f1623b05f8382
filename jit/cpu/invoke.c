/* Lowers `invoke`, a call from a kernel to a C function. The wave's arguments and results pass through an
 * ir_invocation on the stack. */
#include "ir/invoke.h"
#include "jit/cpu/wave.h"
#include "jit/lower/transpose.h"

static LLVMValueRef part_pointer(const jit_lowering *l, LLVMValueRef invocation, unsigned row, ir_type type,
                                 unsigned part)
{
    size_t offset = offsetof(ir_invocation, rows) + (size_t)row * l->shape.width * IR_INVOKE_LANE_ROOM +
                    (size_t)part * l->lanes * ir_type_size(ir_type_scalar(type));
    return jit_offset_pointer(l, invocation, jit_i32(l, (unsigned)offset));
}

static LLVMValueRef make_room(const jit_lowering *l, const ir_instr *instr)
{
    size_t rows = IR_MAX_COMPONENTS;
    for (unsigned i = IR_INVOKE_FIRST_ARGUMENT; i < instr->source_count; i++)
        rows += ir_type_count(ir_source(instr, i)->type);
    size_t size = sizeof(ir_invocation) + rows * l->shape.width * IR_INVOKE_LANE_ROOM;
    LLVMValueRef invocation = jit_variable(l, LLVMArrayType2(jit_int_type(l, 8), size));
    LLVMSetAlignment(invocation, _Alignof(ir_invocation));
    return invocation;
}

static void store_arguments(const jit_lowering *l, const ir_instr *instr, LLVMValueRef invocation)
{
    uint64_t uniform = 0;
    for (unsigned i = IR_INVOKE_FIRST_ARGUMENT, row = IR_MAX_COMPONENTS; i < instr->source_count; i++) {
        const ir_instr *value = ir_source(instr, i);
        uniform |= (uint64_t)!jit_is_vector(l, value) << (i - IR_INVOKE_FIRST_ARGUMENT);
        for (unsigned c = 0; c < ir_type_count(value->type); c++, row++) {
            for (unsigned part = 0; part < l->part_count; part++)
                jit_store_at(l, jit_part(l, value, c, part, JIT_VECTOR),
                             part_pointer(l, invocation, row, value->type, part));
        }
    }
    LLVMValueRef active = jit_cpu_lane_bits(l, NULL);
    jit_store_at(l, LLVMBuildZExtOrBitCast(l->builder, active, jit_int_type(l, IR_MAX_WIDTH), ""),
                 invocation);
    jit_store_at(l, jit_const_int(jit_int_type(l, 64), uniform),
                 jit_offset_pointer(l, invocation, jit_i32(l, offsetof(ir_invocation, uniform))));
}

void jit_cpu_lower_invoke(jit_lowering *l, const ir_instr *instr)
{
    LLVMValueRef invocation = make_room(l, instr), pointers[IR_INVOKE_FIRST_ARGUMENT];
    store_arguments(l, instr, invocation);
    for (unsigned i = 0; i < IR_INVOKE_FIRST_ARGUMENT; i++)
        pointers[i] = jit_to_pointer(l, jit_quad(l, ir_source(instr, i), 0));
    LLVMTypeRef pointer = LLVMTypeOf(invocation), parameters[] = {pointer, pointer, pointer};
    LLVMBuildCall2(l->builder,
                   LLVMFunctionType(LLVMVoidTypeInContext(l->context), parameters, 3, /*IsVarArg=*/false),
                   pointers[0], (LLVMValueRef[]){pointers[1], pointers[2], invocation}, 3, "");

    jit_component *result = jit_define(l, instr);
    for (unsigned c = 0; c < ir_type_count(instr->type); c++) {
        for (unsigned part = 0; part < l->part_count; part++)
            result[c].parts[part] = jit_load_at(l, jit_type(l, instr->type, JIT_VECTOR),
                                                part_pointer(l, invocation, c, instr->type, part));
    }
}
