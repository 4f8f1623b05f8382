/* Variables that only ever hold one constant.
 *
 * glslang copies a whole constant array into a variable each time that it is indexed. Here the copy is
 * dropped: a constant index gives a constant, and any other reads from a table that all lanes share.
 */
#include "ir/spirv/memory.h"

/* A constant's components, each in the low bytes of a slot. */
typedef struct spirv_table {
    unsigned char *data;
    uint32_t size, slot_size;
    uint32_t index; /* in the module's tables, plus one */
} spirv_table;

static void write_value(const spirv_table *table, uint32_t slot, const spirv_value *value)
{
    const spirv_type *type = value->type;
    for (uint32_t i = 0; value->leaf && i < type->slots; i++)
        memcpy(table->data + (slot + i) * table->slot_size, &value->leaf->constant->bits[i],
               table->slot_size);
    for (uint32_t i = 0; !value->leaf && i < type->length; i++) {
        write_value(table, slot, value->parts[i]);
        slot += value->parts[i]->type->slots;
    }
}

spirv_table *spirv_table_of(spirv_reader *r, uint32_t constant_id)
{
    spirv_id *constant = spirv_slot(r, constant_id);
    if (!constant->table) {
        const spirv_type *type = constant->value->type;
        spirv_table *table = constant->table = arena_new(r->scratch, spirv_table);
        table->slot_size = type->slot_bits / 8;
        table->size = type->slots * table->slot_size;
        table->data = arena_alloc(r->scratch, 1, table->size);
        spirv_spend(r, (size_t)type->slots * type->depth);
        write_value(table, 0, constant->value);
    }
    return constant->table;
}

static ir_instr *table_address(spirv_reader *r, spirv_table *table)
{
    ir_module *module = r->module;
    if (!table->index) {
        const void *data = arena_copy(module->arena, table->data, table->size);
        array_push(module->arena, &module->tables, (ir_table){data, table->size});
        table->index = (uint32_t)module->tables.count;
    }
    return ir_emit_imm(&r->b, IR_OP_TABLE, IR_I64, table->index - 1);
}

ir_instr *spirv_load_table(spirv_reader *r, const spirv_pointer *pointer)
{
    ir_builder *b = &r->b;
    spirv_table *table = pointer->to.variable->table;
    ir_type type = pointer->to.type->ir;
    unsigned count = ir_type_count(type), size = table->slot_size;
    uint32_t start = pointer->offset * size;
    if (!pointer->dynamic) {
        ir_value value = {0};
        for (unsigned i = 0; i < count; i++)
            memcpy(&value.bits[i], table->data + start + i * size, size);
        return ir_constant(b->fn, type, value);
    }

    const unsigned flags = IR_SAFE | IR_READ_ONLY; /* every index was clamped */
    ir_instr *address = table_address(r, table), *offset = ir_imul(b, pointer->dynamic, ir_i32(b, size));
    if (ir_type_bits(type) == size * 8)
        return ir_load(b, type, address, offset, start, flags);
    ir_type scalar = ir_type_is_bool(type) ? IR_I32 : ir_type_scalar(type);
    ir_instr *components[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < count; i++)
        components[i] = ir_load(b, scalar, address, offset, start + i * size, flags);
    ir_instr *value = ir_vec(b, count, components);
    return ir_type_is_bool(type) ? ir_ine(b, value, ir_const_bits(b, value->type, 0)) : value;
}
