/* Control-flow simplification: removes the constructs and jumps that the SPIR-V structurizer leaves
 * behind, by dissolving scopes and by jump threading. Where lanes diverge, each construct costs a mask,
 * and a select for each phi.
 *
 *   loop { scope { if c { a } else { break loop } } repeat }
 *   ->   loop { if c {} else { break loop }; a; repeat }
 *
 *   scope { a; if c { break scope }; b }   ->   a; if c {} else { b }
 *
 * No rewrite changes which lanes run an instruction together, so convergent ops may move with the rest.
 */
#include "passes/passes.h"

static bool remove_empty_if(ir_instr *branch)
{
    const ir_join *exit = &branch->control->exit;
    ir_foreach_block (block, branch) {
        if (block->first->join != exit)
            return false;
    }
    if (exit->phis.count)
        return false;
    ir_remove(branch);
    return true;
}

/* If one side of an `if` always jumps away, moves the other side's code to after the `if`. */
static bool move_out_survivor(ir_instr *branch)
{
    const ir_join *exit = &branch->control->exit;
    ir_instr *edge = ir_only_edge(exit);
    if (!edge || ir_parent(edge) != branch || (!edge->previous && !exit->phis.count))
        return false;
    ir_resolve_phis(exit, edge);
    ir_move_range(ir_before_last(edge->block), ir_after(branch));
    return true;
}

/* Makes a scope start at the first instruction that breaks from it. `leaves` is a side table, in which this
 * notes the scope for each construct that holds such a break. Climbing from the breaks costs far less than
 * searching for them, where scopes nest deeply. */
static bool shrink_scope(ir_instr *scope, const ir_instr **leaves)
{
    const ir_join *exit = &scope->control->exit;
    ir_foreach_edge (edge, exit) {
        for (const ir_instr *around = ir_parent(edge); around != scope && leaves[around->id] != scope;
             around = ir_parent(around))
            leaves[around->id] = scope;
    }
    ir_range leading = {ir_body(scope)->first, ir_body(scope)->first};
    while (ir_block_count(leading.end) ? leaves[leading.end->id] != scope : leading.end->join != exit)
        leading.end = leading.end->next;
    ir_move_range(leading, ir_before(scope));
    return leading.first != leading.end;
}

/* Jump threading: `inner` is followed directly by a break, so each break from `inner` can go straight to
 * that break's target. */
static void thread_breaks(ir_function *fn, ir_instr *inner)
{
    const ir_join *exit = &inner->control->exit;
    ir_instr *onward = inner->next;
    ir_foreach_edge (edge, exit) {
        ir_builder b = ir_builder_before(fn, edge);
        ir_instr *jump = ir_break(&b, onward->join->construct);
        for (unsigned i = 0; i < onward->source_count; i++) {
            ir_instr *value = ir_source(onward, i);
            bool is_own = value->op == IR_OP_PHI && value->join == exit;
            ir_set_source(jump, i, is_own ? ir_phi_source(value, edge) : value);
        }
        ir_remove(edge);
    }
    ir_drop_unreachable(inner);
}

/* Whether a construct is followed by a break from the one around it, and going there directly would
 * add no phi sources. */
static bool leads_to_parent_exit(const ir_instr *construct)
{
    const ir_join *exit = &ir_parent(construct)->control->exit;
    const ir_join *own = &construct->control->exit;
    return construct->next && construct->next->join == exit &&
           (ir_only_edge(own) || exit->phis.count <= own->phis.count);
}

/* Removes a scope that ends another construct, by threading its breaks to the parent's exit. This is not
 * done if the parent is a loop or the function, where one divergent break would make the whole parent
 * divergent. */
static bool thread_scope(ir_function *fn, ir_instr *scope)
{
    const ir_instr *parent = ir_parent(scope);
    if (parent == fn->root || parent->op == IR_OP_LOOP || !leads_to_parent_exit(scope))
        return false;
    thread_breaks(fn, scope);
    ir_tidy_construct(scope);
    return true;
}

/* If the first construct in a scope can absorb the rest of the scope, that construct takes over the
 * scope's exit, and the scope is removed. */
static bool merge_with_first(ir_function *fn, ir_instr *scope)
{
    ir_instr *first = ir_body(scope)->first;
    if (!ir_has_trait(first, IR_CONSTRUCT))
        return false;
    ir_block *empty = first->op == IR_OP_IF ? pass_empty_branch(first) : NULL;
    if (empty && ir_only_edge(&first->control->exit)) {
        ir_resolve_phis(&first->control->exit, empty->last);
        ir_clear_block(empty);
        ir_move_range((ir_range){first->next, NULL}, ir_at_end(empty));
    } else if (leads_to_parent_exit(first)) {
        thread_breaks(fn, first);
    } else if (!ir_is_terminator(first)) {
        return false;
    }
    ir_move_exit(scope, first);
    ir_move(first, ir_before(scope));
    ir_remove(scope);
    return true;
}

bool pass_dead_control(ir_function *fn)
{
    bool progress = false;
    pass_instrs constructs = pass_list_constructs(fn);
    const ir_instr **leaves = constructs.count ? pass_side_table(fn, const ir_instr *) : NULL;
    array_foreach (entry, &constructs) {
        ir_instr *construct = *entry;
        if (construct->block)
            progress |= ir_tidy_construct(construct);
        if (!construct->block)
            continue;
        if (construct->op == IR_OP_IF) {
            progress |= remove_empty_if(construct) || move_out_survivor(construct);
        } else if (ir_is_plain_scope(construct)) {
            progress |= shrink_scope(construct, leaves);
            progress |= merge_with_first(fn, construct) || thread_scope(fn, construct);
        }
    }
    return progress;
}
