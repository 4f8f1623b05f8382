/* Lowers the local arrays that could not be promoted to SSA values. The layout is a structure of arrays:
 * each slot holds all the lanes side by side, so a uniform index is a plain vector access, and a varying
 * one is a gather or scatter. One spare slot at the end takes the stores of inactive lanes. */
#include "jit/lower/transpose.h"

static ir_type slot_type(const ir_instr *local)
{
    return local->imm[1] == 64 ? IR_I64 : IR_I32;
}

static unsigned lane_size(const ir_instr *local)
{
    return local->imm[1] / 8;
}

static unsigned slot_size(const jit_lowering *l, const ir_instr *local)
{
    return lane_size(local) * l->shape.width;
}

void jit_lower_local(jit_lowering *l, const ir_instr *instr)
{
    uint64_t size = (uint64_t)instr->imm[0] * slot_size(l, instr);
    LLVMTypeRef byte = jit_int_type(l, 8);
    LLVMValueRef memory = jit_variable(l, LLVMArrayType2(byte, size + slot_size(l, instr)));
    unsigned alignment = MAX(l->lanes * 4, lane_size(instr));
    LLVMSetAlignment(memory, alignment);
    LLVMBuildMemSet(l->builder, memory, LLVMConstNull(byte), jit_const_int(jit_int_type(l, 64), size),
                    alignment);
    jit_define(l, instr)->parts[0] = memory;
}

static LLVMValueRef to_slot(const jit_lowering *l, LLVMValueRef value, ir_type type, const ir_instr *local)
{
    if (ir_type_is_bool(type))
        value = jit_to_condition(l, value);
    value =
        LLVMBuildBitCast(l->builder, value, jit_type_like(jit_int_type(l, ir_type_bits(type)), value), "");
    return LLVMBuildZExtOrBitCast(l->builder, value, jit_type(l, slot_type(local), JIT_VECTOR), "");
}

static LLVMValueRef from_slot(const jit_lowering *l, LLVMValueRef value, ir_type type)
{
    if (ir_type_is_bool(type))
        return jit_to_bool(l, LLVMBuildIsNotNull(l->builder, value, ""));
    value = LLVMBuildTruncOrBitCast(l->builder, value,
                                    jit_type_like(jit_int_type(l, ir_type_bits(type)), value), "");
    return LLVMBuildBitCast(l->builder, value, jit_type(l, type, JIT_VECTOR), "");
}

/* The slot of one component of an access: a scalar if the index is uniform. */
static LLVMValueRef find_slot(const jit_lowering *l, const ir_instr *access, unsigned component,
                              unsigned part)
{
    const ir_instr *index = ir_source(access, 1);
    LLVMValueRef slot = jit_part(l, index, 0, part, jit_is_vector(l, index));
    LLVMValueRef last = jit_const_int(LLVMTypeOf(slot), ir_source(access, 0)->imm[0] - 1);
    slot = jit_intrinsic(l, "llvm.umin", (LLVMValueRef[]){slot, last}, 2);
    if (!component)
        return slot;
    slot = LLVMBuildAdd(l->builder, slot, jit_const_int(LLVMTypeOf(slot), component), "");
    return jit_intrinsic(l, "llvm.umin", (LLVMValueRef[]){slot, last}, 2);
}

static LLVMValueRef part_pointer(const jit_lowering *l, const ir_instr *local, LLVMValueRef slot,
                                 unsigned part)
{
    LLVMValueRef offset = LLVMBuildMul(l->builder, slot, jit_i32(l, slot_size(l, local)), "");
    LLVMValueRef pointer = jit_offset_pointer(l, jit_scalar(l, local, 0), offset);
    return jit_offset_pointer(l, pointer, jit_i32(l, part * l->lanes * lane_size(local)));
}

static void lane_pointers(const jit_lowering *l, const ir_instr *local, LLVMValueRef slots, unsigned part,
                          LLVMValueRef *pointers)
{
    LLVMValueRef offsets =
        LLVMBuildMul(l->builder, slots, jit_const_int(LLVMTypeOf(slots), slot_size(l, local)), "");
    offsets = LLVMBuildAdd(l->builder, offsets, jit_lane_numbers(l, part, 1, lane_size(local)), "");
    jit_lane_pointers(l, jit_scalar(l, local, 0), offsets, pointers);
}

void jit_lower_load_local(jit_lowering *l, const ir_instr *instr)
{
    const ir_instr *local = ir_source(instr, 0);
    jit_component *result = jit_define(l, instr);
    for (unsigned c = 0; c < ir_type_count(instr->type); c++) {
        for (unsigned part = 0; part < l->part_count; part++) {
            LLVMValueRef slot = find_slot(l, instr, c, part), value[IR_MAX_COMPONENTS];
            if (jit_is_vector(l, ir_source(instr, 1))) {
                LLVMValueRef pointers[JIT_MAX_PART_LANES];
                lane_pointers(l, local, slot, part, pointers);
                jit_gather(l, slot_type(local), pointers, value);
            } else {
                LLVMTypeRef type = jit_type(l, slot_type(local), JIT_VECTOR);
                value[0] = jit_load_at(l, type, part_pointer(l, local, slot, part));
            }
            result[c].parts[part] = from_slot(l, value[0], instr->type);
        }
    }
}

static void store_part(const jit_lowering *l, const ir_instr *store, unsigned component, unsigned part)
{
    const ir_instr *local = ir_source(store, 0), *source = ir_source(store, 2);
    LLVMValueRef value = to_slot(l, jit_part(l, source, component, part, JIT_VECTOR), source->type, local);
    LLVMValueRef slot = find_slot(l, store, component, part);
    if (jit_is_vector(l, ir_source(store, 1))) {
        LLVMValueRef pointers[JIT_MAX_PART_LANES], spare = jit_const_int(LLVMTypeOf(slot), local->imm[0]);
        lane_pointers(l, local, jit_select(l, jit_exec(l, part), slot, spare), part, pointers);
        jit_scatter(l, slot_type(local), pointers, (LLVMValueRef[IR_MAX_COMPONENTS]){value});
        return;
    }
    LLVMValueRef pointer = part_pointer(l, local, slot, part);
    if (!l->all_active)
        value = jit_select(l, jit_exec(l, part), value, jit_load_at(l, LLVMTypeOf(value), pointer));
    jit_store_at(l, value, pointer);
}

void jit_lower_store_local(jit_lowering *l, const ir_instr *instr)
{
    for (unsigned c = 0; c < ir_type_count(ir_source(instr, 2)->type); c++) {
        for (unsigned part = 0; part < l->part_count; part++)
            store_part(l, instr, c, part);
    }
}
