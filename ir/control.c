/* Control-flow edits, built from the primitives of edit.c. After an edit they restore the IR's invariant
 * that no instruction follows one that control cannot pass. */
#include "ir/control.h"

void ir_move_range(ir_range range, ir_cursor cursor)
{
    for (ir_instr *instr = range.first, *next; instr != range.end; instr = next) {
        next = instr->next;
        ir_move(instr, cursor);
    }
}

ir_block *ir_extract_range(ir_function *fn, ir_range range)
{
    ir_block *block = arena_new(fn->module->scratch, ir_block);
    ir_move_range(range, ir_at_end(block));
    return block;
}

void ir_insert_block(ir_block *block, ir_cursor cursor)
{
    ir_instr *last = block->last;
    ir_move_range((ir_range){block->first, NULL}, cursor);
    if (last)
        ir_stitch(last);
}

void ir_clone_range(ir_builder *b, ir_range range, ir_remap *remap)
{
    if (range.first == range.end)
        return;
    /* Copies that go just after the range must not be taken for more of it. */
    const ir_instr *last = range.end ? range.end->previous : range.first->block->last;
    for (const ir_instr *instr = range.first;; instr = instr->next) {
        ir_clone_instr(b, instr, remap);
        if (instr == last)
            break;
    }
}

void ir_clear_block(ir_block *block)
{
    while (block->last)
        ir_remove(block->last);
}

bool ir_drop_unreachable(ir_instr *instr)
{
    if (!ir_is_terminator(instr))
        return false;
    bool changed = instr->next;
    while (instr->next)
        ir_remove(instr->block->last);
    if (ir_has_trait(instr, IR_CONSTRUCT)) {
        changed |= instr->control->exit.phis.count > 0;
        instr->control->exit.phis.count = 0;
    }
    return changed;
}

void ir_stitch(ir_instr *instr)
{
    for (; instr && instr->block; instr = ir_parent(instr))
        ir_drop_unreachable(instr);
}

ir_instr *ir_only_edge(const ir_join *join)
{
    return join->edges && !join->edges->next_edge ? join->edges : NULL;
}

void ir_resolve_phis(const ir_join *join, const ir_instr *edge)
{
    while (join->phis.count) {
        ir_instr *phi = join->phis.data[join->phis.count - 1];
        ir_replace(phi, ir_phi_source(phi, edge));
    }
}

/* The one value, other than itself, that a phi can be, or NULL. */
static ir_instr *only_source(const ir_instr *phi)
{
    ir_instr *only = NULL;
    ir_foreach_edge (edge, phi->join) {
        ir_instr *source = ir_phi_source(phi, edge);
        if (source == phi || source == only)
            continue;
        if (only)
            return NULL;
        only = source;
    }
    return only;
}

bool ir_remove_trivial_phis(const ir_join *join)
{
    bool changed = false;
    for (size_t i = join->phis.count; i-- > 0;) {
        ir_instr *phi = join->phis.data[i], *only = only_source(phi);
        if (only && !ir_is_inside(only, join->construct)) {
            ir_replace(phi, only);
            changed = true;
        }
    }
    return changed;
}

void ir_take_branch(ir_instr *branch, bool condition)
{
    ir_block *blocks = branch->control->blocks;
    ir_block *untaken = &blocks[condition ? 1 : 0];
    ir_clear_block(untaken);
    ir_move_range((ir_range){blocks[1].first, NULL}, ir_at_end(&blocks[0]));
    ir_make_scope(branch);
}

static bool dissolve(ir_instr *scope)
{
    const ir_join *exit = &scope->control->exit;
    ir_block *body = ir_body(scope);
    if (exit->edges && ir_only_edge(exit) != body->last)
        return false;
    if (exit->edges) {
        ir_resolve_phis(exit, body->last);
        ir_remove(body->last);
    }
    ir_move_range((ir_range){body->first, NULL}, ir_before(scope));
    ir_remove(scope);
    return true;
}

bool ir_tidy_construct(ir_instr *construct)
{
    const ir_control *control = construct->control;
    bool changed = ir_drop_unreachable(construct);
    if (ir_only_edge(&control->header)) {
        ir_make_scope(construct);
        changed = true;
    }
    changed |= ir_remove_trivial_phis(&control->header);
    changed |= ir_remove_trivial_phis(&control->exit);
    return (ir_is_plain_scope(construct) && dissolve(construct)) || changed;
}
