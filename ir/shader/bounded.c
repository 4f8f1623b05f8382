/* Robust buffer access. An out-of-range load is redirected to a table of zeros, and an out-of-range write
 * is skipped by a branch. Offsets into shared memory and push constants are clamped. */
#include "ir/shader/bounded.h"

#include "ir/clone.h"

enum {
    LARGEST_ACCESS = IR_MAX_COMPONENTS * 8
};

ir_instr *ir_add_zeros(ir_builder *b)
{
    ir_module *module = b->fn->module;
    ir_table zeros = {arena_alloc(module->arena, 1, LARGEST_ACCESS), LARGEST_ACCESS};
    array_push(module->arena, &module->tables, zeros);
    return ir_emit_imm(b, IR_OP_TABLE, IR_I64, (uint32_t)module->tables.count - 1);
}

/* A store has its value last. */
static unsigned access_size(const ir_instr *access)
{
    return ir_type_size(access->type ? access->type : ir_source(access, access->source_count - 1)->type);
}

static ir_instr *is_in_buffer(ir_builder *b, const ir_instr *access, ir_span buffer)
{
    ir_instr *room = ir_iadd(b, buffer.size, ir_i32(b, 1 - access_size(access)));
    return ir_ult(b, ir_source(access, 1), ir_imax(b, room, ir_i32(b, 0)));
}

unsigned ir_bounded_load_flags(const ir_instr *load, bool shader_writes)
{
    if (load->flags & IR_VOLATILE)
        return IR_SAFE | IR_VOLATILE;
    return IR_SAFE | (shader_writes ? load->flags & IR_READ_ONLY : IR_READ_ONLY);
}

/* Choosing the address costs one select however wide the value, and makes the load safe to hoist. */
ir_instr *ir_bounded_load(ir_builder *b, const ir_instr *load, ir_span buffer, ir_instr *zeros,
                          bool shader_writes)
{
    ir_instr *address = ir_iadd(b, buffer.address, ir_uconvert(b, IR_I64, ir_source(load, 1)));
    address = ir_select(b, is_in_buffer(b, load, buffer), address, zeros);
    return ir_load(b, load->type, address, NULL, 0, ir_bounded_load_flags(load, shader_writes));
}

ir_instr *ir_bounded_write(ir_builder *b, const ir_instr *write, ir_span buffer, ir_instr *allowed)
{
    ir_instr *fits = is_in_buffer(b, write, buffer), *old = NULL;
    ir_instr *branch = ir_begin_if(b, allowed ? ir_and(b, fits, allowed) : fits);
    if (write->type)
        old = ir_bounded_atomic(b, write, buffer.address, ir_source(write, 1), IR_SCOPE_DEVICE);
    else
        ir_store(b, buffer.address, ir_source(write, 1), 0, ir_source(write, 2))->flags =
            write->flags & IR_VOLATILE;
    ir_end(b, branch);
    return old ? ir_if_phi(b, branch, old, ir_const_bits(b, old->type, 0)) : NULL;
}

ir_instr *ir_write_if(ir_builder *b, const ir_instr *write, ir_instr *allowed)
{
    ir_instr *branch = ir_begin_if(b, allowed), *copy = ir_clone_instr(b, write, &(ir_remap){0});
    ir_end(b, branch);
    return copy->type ? ir_if_phi(b, branch, copy, ir_const_bits(b, copy->type, 0)) : NULL;
}

ir_instr *ir_bounded_offset(ir_builder *b, const ir_instr *access, uint32_t size)
{
    return ir_umin(b, ir_source(access, 0), ir_i32(b, size - access_size(access)));
}

ir_instr *ir_bounded_atomic(ir_builder *b, const ir_instr *atomic, ir_instr *address, ir_instr *offset,
                            ir_scope scope)
{
    ir_instr *aligned = ir_and(b, offset, ir_i32(b, -access_size(atomic)));
    ir_instr *result =
        ir_emit(b, IR_OP_ATOMIC, atomic->type, address, aligned, ir_source(atomic, atomic->source_count - 2),
                ir_source(atomic, atomic->source_count - 1));
    result->imm[0] = atomic->imm[0];
    result->imm[1] = scope;
    return result;
}

ir_instr *ir_bounded_element(ir_builder *b, const ir_instr *resource)
{
    return ir_umin(b, ir_source(resource, 0), ir_i32(b, MAX(resource->imm[2], 1) - 1));
}
