/* The primitive edits. They maintain three kinds of intrusive doubly linked list: the instructions of a
 * block, the uses of a value (def-use chains), and the edges into a join. */
#include "ir/edit.h"

static void link_use(ir_use *use, ir_instr *value)
{
    use->value = value;
    use->previous = NULL;
    use->next = value->uses;
    if (use->next)
        use->next->previous = use;
    value->uses = use;
}

static void unlink_use(const ir_use *use)
{
    *(use->previous ? &use->previous->next : &use->value->uses) = use->next;
    if (use->next)
        use->next->previous = use->previous;
}

static void drop_sources(ir_instr *instr)
{
    while (instr->source_count)
        unlink_use(&instr->sources[--instr->source_count]);
}

static void link_edge(ir_instr *edge, ir_join *join)
{
    edge->join = join;
    edge->previous_edge = NULL;
    edge->next_edge = join->edges;
    if (edge->next_edge)
        edge->next_edge->previous_edge = edge;
    join->edges = edge;
}

static void unlink_edge(ir_instr *edge)
{
    if (!edge->join)
        return;
    *(edge->previous_edge ? &edge->previous_edge->next_edge : &edge->join->edges) = edge->next_edge;
    if (edge->next_edge)
        edge->next_edge->previous_edge = edge->previous_edge;
    edge->join = NULL;
}

static void unlink_from_block(ir_instr *instr)
{
    if (!instr->block)
        return;
    *(instr->previous ? &instr->previous->next : &instr->block->first) = instr->next;
    *(instr->next ? &instr->next->previous : &instr->block->last) = instr->previous;
    instr->block = NULL;
}

ir_instr *ir_create(ir_function *fn, ir_op op, ir_type type)
{
    ir_instr *instr = arena_new(fn->module->arena, ir_instr);
    instr->op = op;
    instr->type = type;
    instr->id = fn->id_count++;
    if (ir_has_trait(instr, IR_CONSTRUCT)) {
        ir_control *control = instr->control = arena_new(fn->module->arena, ir_control);
        control->blocks[0].construct = control->blocks[1].construct = instr;
        control->exit.construct = control->header.construct = instr;
        if (op == IR_OP_LOOP)
            link_edge(instr, &control->header);
    }
    return instr;
}

void ir_move(ir_instr *instr, ir_cursor cursor)
{
    if (cursor.before == instr)
        return;
    unlink_from_block(instr);
    instr->block = cursor.block;
    instr->next = cursor.before;
    instr->previous = cursor.before ? cursor.before->previous : cursor.block->last;
    *(instr->previous ? &instr->previous->next : &cursor.block->first) = instr;
    *(instr->next ? &instr->next->previous : &cursor.block->last) = instr;
}

void ir_remove(ir_instr *instr)
{
    ir_foreach_block (block, instr) {
        while (block->last)
            ir_remove(block->last);
    }
    drop_sources(instr);
    unlink_edge(instr);
    unlink_from_block(instr);
}

void ir_reserve_sources(ir_function *fn, ir_instr *instr, unsigned count)
{
    if (count <= instr->source_capacity)
        return;
    ir_use *grown = arena_array(fn->module->arena, ir_use, count);
    for (unsigned i = 0; i < instr->source_count; i++) {
        unlink_use(&instr->sources[i]);
        grown[i].user = instr;
        link_use(&grown[i], ir_source(instr, i));
    }
    instr->sources = grown;
    instr->source_capacity = count;
}

void ir_add_source(ir_function *fn, ir_instr *instr, ir_instr *value)
{
    if (instr->source_count == instr->source_capacity)
        ir_reserve_sources(fn, instr, MAX(2, instr->source_capacity * 2));
    ir_use *use = &instr->sources[instr->source_count++];
    use->user = instr;
    link_use(use, value);
}

void ir_set_source(ir_instr *instr, unsigned index, ir_instr *value)
{
    unlink_use(&instr->sources[index]);
    link_use(&instr->sources[index], value);
}

void ir_replace_uses(ir_instr *old, ir_instr *value)
{
    ir_foreach_use (use, old) {
        unlink_use(use);
        link_use(use, value);
    }
}

void ir_replace(ir_instr *old, ir_instr *value)
{
    ir_replace_uses(old, value);
    if (old->name && !value->name && value->op != IR_OP_LOCAL)
        value->name = old->name;
    if (old->op == IR_OP_PHI)
        ir_remove_phi(old);
    else
        ir_remove(old);
}

void ir_set_target(ir_function *fn, ir_instr *jump, ir_join *join)
{
    drop_sources(jump);
    unlink_edge(jump);
    link_edge(jump, join);
    array_foreach (phi, &join->phis)
        ir_add_source(fn, jump, ir_constant(fn, (*phi)->type, (ir_value){0}));
}

ir_instr *ir_add_phi(ir_function *fn, ir_join *join, ir_type type)
{
    ir_instr *phi = ir_create(fn, IR_OP_PHI, type);
    phi->join = join;
    phi->imm[0] = (uint32_t)join->phis.count;
    phi->source_location = join->construct->source_location;
    array_push(fn->module->arena, &join->phis, phi);
    ir_instr *zero = ir_constant(fn, type, (ir_value){0});
    ir_foreach_edge (edge, join)
        ir_add_source(fn, edge, zero);
    return phi;
}

void ir_set_phi_source(const ir_instr *phi, ir_instr *edge, ir_instr *value)
{
    ir_set_source(edge, phi->imm[0], value);
}

void ir_remove_phi(ir_instr *phi)
{
    ir_join *join = phi->join;
    ir_instr *last = join->phis.data[--join->phis.count];
    ir_foreach_edge (edge, join) {
        ir_set_phi_source(phi, edge, ir_phi_source(last, edge));
        unlink_use(&edge->sources[--edge->source_count]);
    }
    last->imm[0] = phi->imm[0];
    join->phis.data[last->imm[0]] = last;
}

void ir_move_exit(ir_instr *from, ir_instr *to)
{
    ir_join *old = &from->control->exit, *join = &to->control->exit;
    *join = *old;
    join->construct = to;
    *old = (ir_join){.construct = from};
    array_foreach (phi, &join->phis)
        (*phi)->join = join;
    ir_foreach_edge (edge, join)
        edge->join = join;
}

void ir_make_scope(ir_instr *construct)
{
    const ir_join *header = &construct->control->header;
    while (header->phis.count) {
        ir_instr *phi = header->phis.data[header->phis.count - 1];
        ir_replace(phi, ir_phi_source(phi, construct));
    }
    drop_sources(construct);
    unlink_edge(construct);
    construct->op = IR_OP_SCOPE;
    construct->flags = 0;
}
