/* Workgroup variables. Each is a row of slots, as a private one is, at its own place in shared memory. */
#include "ir/spirv/memory.h"

static uint32_t slot_size(const spirv_variable *variable)
{
    return variable->type->slot_bits / 8;
}

void spirv_place_shared(spirv_reader *r, spirv_variable *variable)
{
    ir_shader_info *info = &r->module->info;
    if (variable->shared_end)
        return;
    spirv_require(r, info->stage == IR_STAGE_COMPUTE, "only a compute shader has shared memory");
    spirv_require(r, variable->type->slots && variable->type->slot_bits, "%%%u has no size", variable->id);
    uint64_t end = align_up(info->shared_size, slot_size(variable)) +
                   (uint64_t)variable->type->slots * slot_size(variable);
    spirv_require(r, end <= IR_MAX_SHARED_SIZE, "the shared variables take more than the limit of %d KiB",
                  IR_MAX_SHARED_SIZE / 1024);
    variable->shared_end = info->shared_size = (uint32_t)end;
}

ir_instr *spirv_shared_offset(spirv_reader *r, const spirv_pointer *pointer, unsigned component)
{
    ir_builder *b = &r->b;
    const spirv_variable *variable = pointer->to.variable;
    uint32_t size = slot_size(variable), start = variable->shared_end - variable->type->slots * size;
    ir_instr *fixed = ir_i32(b, start + (pointer->offset + component) * size);
    return pointer->dynamic ? ir_iadd(b, ir_imul(b, pointer->dynamic, ir_i32(b, size)), fixed) : fixed;
}

/* The type of one access: the whole vector where its components fill their slots. A bool is kept as an i32.
 */
static ir_type access_type(spirv_reader *r, const spirv_pointer *pointer)
{
    ir_type type = pointer->to.type->ir;
    spirv_require(r, pointer->to.type->kind == SPIRV_NUMBER, "the type %%%u cannot be in shared memory",
                  pointer->to.type->id);
    if (ir_type_is_bool(type))
        return IR_I32;
    return ir_type_bits(type) == pointer->to.variable->type->slot_bits ? type : ir_type_scalar(type);
}

ir_instr *spirv_load_shared(spirv_reader *r, const spirv_pointer *pointer)
{
    ir_builder *b = &r->b;
    ir_type type = pointer->to.type->ir, access = access_type(r, pointer);
    unsigned count = ir_type_count(type) / ir_type_count(access);
    ir_instr *pieces[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < count; i++) {
        pieces[i] = ir_emit(b, IR_OP_LOAD_SHARED, access, spirv_shared_offset(r, pointer, i));
        if (ir_type_is_bool(type))
            pieces[i] = ir_ine(b, pieces[i], ir_i32(b, 0));
    }
    return ir_vec(b, count, pieces);
}

void spirv_store_shared(spirv_reader *r, const spirv_pointer *pointer, ir_instr *value)
{
    ir_builder *b = &r->b;
    unsigned count = ir_type_count(value->type) / ir_type_count(access_type(r, pointer));
    for (unsigned i = 0; i < count; i++) {
        ir_instr *piece = count == 1 ? value : ir_extract(b, value, i);
        if (ir_type_is_bool(value->type))
            piece = ir_select(b, piece, ir_i32(b, 1), ir_i32(b, 0));
        ir_emit(b, IR_OP_STORE_SHARED, IR_VOID, spirv_shared_offset(r, pointer, i), piece);
    }
}
