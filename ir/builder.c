/* The IR builder. It creates each instruction through ir_emit_array, at the cursor. It folds only what is
 * trivial, and leaves the rest to the passes. */
#include "ir/builder.h"

#include "ir/float.h"

ir_builder ir_builder_at_end(ir_function *fn)
{
    return (ir_builder){.fn = fn, .cursor = ir_at_end(ir_body(fn->root))};
}

ir_builder ir_builder_before(ir_function *fn, ir_instr *instr)
{
    return (ir_builder){fn, ir_before(instr), instr->source_location, instr->flags & IR_PRECISE};
}

ir_instr *ir_emit_array(ir_builder *b, ir_op op, ir_type type, unsigned count, ir_instr *const *sources)
{
    ir_instr *instr = ir_create(b->fn, op, type);
    instr->source_location = b->source_location;
    if (ir_type_is_float(type) && ir_has_trait(instr, IR_COMPONENTWISE))
        instr->flags = b->flags;
    ir_reserve_sources(b->fn, instr, count);
    for (unsigned i = 0; i < count; i++)
        ir_add_source(b->fn, instr, sources[i]);
    ir_move(instr, b->cursor);
    return instr;
}

ir_instr *ir_emit_imm(ir_builder *b, ir_op op, ir_type type, uint32_t imm)
{
    ir_instr *instr = ir_emit_array(b, op, type, 0, NULL);
    instr->imm[0] = imm;
    return instr;
}

ir_instr *ir_alu(ir_builder *b, ir_op op, ir_instr *x, ir_instr *y, ir_instr *z)
{
    ir_type type = z ? z->type : x->type;
    if (ir_ops[op].traits & IR_COMPARES)
        type = ir_type_vector(IR_BOOL, ir_type_count(type));
    return ir_emit_array(b, op, type, z ? 3 : y ? 2 : 1, (ir_instr *[]){x, y, z});
}

ir_instr *ir_const_bits(ir_builder *b, ir_type type, uint64_t bits)
{
    return ir_constant(b->fn, type, (ir_value){{bits, bits, bits, bits}});
}

ir_instr *ir_const_float(ir_builder *b, ir_type type, double value)
{
    return ir_const_bits(b, type, ir_float_encode(value, ir_type_bits(type)));
}

ir_instr *ir_i32(ir_builder *b, uint32_t value)
{
    return ir_const_bits(b, IR_I32, value);
}

ir_instr *ir_f32(ir_builder *b, float value)
{
    return ir_const_bits(b, IR_F32, float_to_bits(value));
}

ir_instr *ir_bool(ir_builder *b, bool value)
{
    return ir_const_bits(b, IR_BOOL, value);
}

ir_instr *ir_vec(ir_builder *b, unsigned count, ir_instr *const *components)
{
    if (count == 1)
        return components[0];
    ir_type type = ir_type_vector(components[0]->type, count);
    ir_value value = {0};
    for (unsigned i = 0; i < count; i++) {
        if (!ir_is_const(components[i]))
            return ir_emit_array(b, IR_OP_VEC, type, count, components);
        value.bits[i] = components[i]->constant->bits[0];
    }
    return ir_constant(b->fn, type, value);
}

ir_instr *ir_extract(ir_builder *b, ir_instr *vector, unsigned component)
{
    ir_type type = ir_type_scalar(vector->type);
    if (vector->type == type)
        return vector;
    if (ir_is_const(vector))
        return ir_const_bits(b, type, vector->constant->bits[component]);
    if (vector->op == IR_OP_VEC)
        return ir_source(vector, component);
    ir_instr *extract = ir_emit(b, IR_OP_EXTRACT, type, vector);
    extract->imm[0] = component;
    return extract;
}

ir_instr *ir_load(ir_builder *b, ir_type type, ir_instr *address, ir_instr *offset, uint32_t imm,
                  unsigned flags)
{
    ir_instr *load = ir_emit(b, IR_OP_LOAD, type, address, offset ? offset : ir_i32(b, 0));
    load->imm[0] = imm;
    load->flags = flags;
    return load;
}

ir_instr *ir_store(ir_builder *b, ir_instr *address, ir_instr *offset, uint32_t imm, ir_instr *value)
{
    ir_instr *store = ir_emit(b, IR_OP_STORE, IR_VOID, address, offset ? offset : ir_i32(b, 0), value);
    store->imm[0] = imm;
    return store;
}

ir_instr *ir_local(ir_builder *b, uint32_t slots, uint32_t slot_bits)
{
    ir_instr *local = ir_emit_imm(b, IR_OP_LOCAL, IR_I32, slots);
    local->imm[1] = slot_bits;
    return local;
}

ir_instr *ir_variable(ir_builder *b, ir_instr *initial)
{
    ir_instr *variable = ir_local(b, ir_type_count(initial->type), MAX(32, ir_type_bits(initial->type)));
    ir_set(b, variable, initial);
    return variable;
}

ir_instr *ir_get(ir_builder *b, ir_type type, ir_instr *variable)
{
    return ir_emit(b, IR_OP_LOAD_LOCAL, type, variable, ir_i32(b, 0));
}

void ir_set(ir_builder *b, ir_instr *variable, ir_instr *value)
{
    ir_emit(b, IR_OP_STORE_LOCAL, IR_VOID, variable, ir_i32(b, 0), value);
}

static ir_instr *begin(ir_builder *b, ir_op op, ir_instr *condition)
{
    ir_instr *construct = ir_emit_array(b, op, IR_VOID, condition != NULL, &condition);
    b->cursor = ir_at_end(ir_body(construct));
    return construct;
}

ir_instr *ir_begin_if(ir_builder *b, ir_instr *condition)
{
    return begin(b, IR_OP_IF, condition);
}

void ir_begin_else(ir_builder *b, ir_instr *branch)
{
    b->cursor = ir_at_end(&branch->control->blocks[1]);
}

ir_instr *ir_begin_loop(ir_builder *b)
{
    return begin(b, IR_OP_LOOP, NULL);
}

ir_instr *ir_begin_scope(ir_builder *b)
{
    return begin(b, IR_OP_SCOPE, NULL);
}

static ir_instr *emit_jump(ir_builder *b, ir_op op, ir_join *join)
{
    ir_instr *jump = ir_emit_array(b, op, IR_VOID, 0, NULL);
    ir_set_target(b->fn, jump, join);
    return jump;
}

ir_instr *ir_break(ir_builder *b, ir_instr *construct)
{
    return emit_jump(b, IR_OP_BREAK, &construct->control->exit);
}

void ir_end(ir_builder *b, ir_instr *construct)
{
    ir_foreach_block (block, construct) {
        if (block->last && ir_is_terminator(block->last))
            continue;
        b->cursor = ir_at_end(block);
        if (construct->op == IR_OP_LOOP)
            emit_jump(b, IR_OP_REPEAT, &construct->control->header);
        else
            ir_break(b, construct);
    }
    b->cursor = ir_after(construct);
}

ir_instr *ir_break_if(ir_builder *b, ir_instr *condition, ir_instr *construct)
{
    ir_instr *branch = ir_begin_if(b, condition);
    ir_instr *jump = ir_break(b, construct);
    ir_end(b, branch);
    return jump;
}

ir_instr *ir_if_phi(ir_builder *b, ir_instr *branch, ir_instr *then_value, ir_instr *else_value)
{
    ir_instr *phi = ir_add_phi(b->fn, &branch->control->exit, then_value->type);
    ir_set_phi_source(phi, branch->control->blocks[0].last, then_value);
    ir_set_phi_source(phi, branch->control->blocks[1].last, else_value);
    return phi;
}
