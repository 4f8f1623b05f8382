/* If-conversion: replaces a small branch by running both sides speculatively and selecting the result.
 * That costs less than execution masks or a mispredicted branch. Nested conditions are merged too.
 *
 *   x = if c { break a + 1 } else { break b }   ->   x = select c, a + 1, b
 *   if c { break f(a) }; break f(b)             ->   break f(select c, a, b)
 *   if c { if d { ... } }                       ->   if c && d { ... }
 *
 * What is flattened decides what can later be merged and fused, and so the last bits of results. An `observe`
 * therefore costs nothing and stops nothing here. It takes on the condition of the branch that it leaves.
 */
#include "ir/observation.h"
#include "passes/passes.h"

enum {
    MAX_COST = 24, /* of both sides and the selects */
    MAX_OBSERVER_DISTANCE = 8
};

/* Whether it is an `observe`, or serves only such. */
static bool is_observer(const ir_instr *instr, unsigned distance)
{
    if (instr->op == IR_OP_OBSERVE)
        return true;
    if (!instr->uses || distance == MAX_OBSERVER_DISTANCE)
        return false;
    ir_foreach_use (use, instr) {
        if (!is_observer(use->user, distance + 1))
            return false;
    }
    return true;
}

/* Moves a range to just before `branch`, out of the side that is taken when its condition is `side`. */
static void hoist_side(ir_function *fn, ir_range range, ir_instr *branch, bool side)
{
    ir_move_range(range, ir_before(branch));
    for (ir_instr *instr = range.first; range.first != range.end && instr != branch; instr = instr->next) {
        if (instr->op != IR_OP_OBSERVE)
            continue;
        ir_builder b = ir_builder_before(fn, instr);
        ir_observe_only_if(&b, instr, side ? ir_source(branch, 0) : ir_not(&b, ir_source(branch, 0)));
    }
}

/* The first instruction from here on that cannot be speculated, or would take the cost over the limit. */
static ir_instr *skip_cheap(ir_instr *instr, unsigned *cost)
{
    /* Every other instruction counts as at least 1, which bounds the search. */
    for (; ir_can_speculate(instr) || instr->op == IR_OP_OBSERVE; instr = instr->next) {
        *cost += is_observer(instr, 0) ? 0 : MAX(pass_cost(instr), 1);
        if (*cost > MAX_COST)
            break;
    }
    return instr;
}

/* Whether a block is empty and is the only path to the exit of its `if`. The code after the `if` then
 * belongs to this side alone. */
static bool passes_through(const ir_block *block)
{
    const ir_join *exit = &block->construct->control->exit;
    return ir_only_edge(exit) == block->first && !exit->phis.count;
}

static bool can_merge_jumps(ir_instr *const jumps[2], unsigned cost)
{
    if (jumps[0]->op != IR_OP_BREAK || jumps[1]->op != IR_OP_BREAK || jumps[0]->join != jumps[1]->join)
        return false;
    for (unsigned i = 0; i < jumps[0]->source_count; i++) {
        const ir_instr *value = ir_source(jumps[0], i);
        if (value != ir_source(jumps[1], i) && (++cost > MAX_COST || ir_type_count(value->type) > 1))
            return false;
    }
    return true;
}

static bool flatten_sides(ir_function *fn, ir_instr *branch)
{
    ir_range sides[2];
    ir_instr *jumps[2];
    unsigned cost = 0;
    for (unsigned i = 0; i < 2; i++) {
        const ir_block *block = &branch->control->blocks[i];
        sides[i].first = passes_through(block) ? branch->next : block->first;
        sides[i].end = jumps[i] = skip_cheap(sides[i].first, &cost);
    }
    if (!can_merge_jumps(jumps, cost))
        return false;

    ir_builder b = ir_builder_before(fn, branch);
    hoist_side(fn, sides[0], branch, true);
    hoist_side(fn, sides[1], branch, false);
    for (unsigned i = 0; i < jumps[0]->source_count; i++) {
        ir_instr *x = ir_source(jumps[0], i), *y = ir_source(jumps[1], i);
        if (x != y)
            ir_set_source(jumps[0], i, ir_select(&b, ir_source(branch, 0), x, y));
    }
    if (jumps[0]->join == &branch->control->exit) {
        ir_resolve_phis(jumps[0]->join, jumps[0]);
    } else {
        ir_remove(jumps[1]);
        ir_move(jumps[0], b.cursor);
    }
    ir_remove(branch);
    return true;
}

/* The block of an `if` with no phis whose other block is empty, or NULL. */
static ir_block *only_branch(const ir_instr *instr)
{
    const ir_block *empty = instr->op == IR_OP_IF ? pass_empty_branch(instr) : NULL;
    return empty && !instr->control->exit.phis.count ? pass_other_branch(empty) : NULL;
}

static ir_instr *condition_to_enter(ir_builder *b, const ir_block *block)
{
    ir_instr *condition = ir_source(block->construct, 0);
    return block == ir_body(block->construct) ? condition : ir_not(b, condition);
}

static bool merge_nested_ifs(ir_function *fn, ir_instr *outer)
{
    const ir_block *block = only_branch(outer);
    const ir_join *exit = &outer->control->exit;
    if (!block || block->last->join != exit || !exit->edges->next_edge || exit->edges->next_edge->next_edge)
        return false;
    unsigned cost = 0;
    ir_instr *inner = skip_cheap(block->first, &cost);
    const ir_block *inner_block = only_branch(inner);
    if (!inner_block || inner->next != block->last)
        return false;

    hoist_side(fn, (ir_range){block->first, inner}, outer, block == ir_body(outer));
    ir_move(inner, ir_before(outer));
    ir_builder b = ir_builder_before(fn, inner);
    ir_instr *first = condition_to_enter(&b, block);
    ir_instr *both = ir_and(&b, first, condition_to_enter(&b, inner_block));
    ir_set_source(inner, 0, inner_block == ir_body(inner) ? both : ir_not(&b, both));
    ir_remove(outer);
    return true;
}

/* Walks backwards, so that a series of early returns collapses from its end. */
static bool flatten_in(ir_function *fn, const ir_instr *construct)
{
    bool progress = false;
    ir_foreach_block (block, construct) {
        ir_foreach_instr_reverse (instr, block) {
            progress |= flatten_in(fn, instr);
            if (instr->op == IR_OP_IF)
                progress |= flatten_sides(fn, instr) || merge_nested_ifs(fn, instr);
        }
    }
    return progress;
}

bool pass_flatten(ir_function *fn)
{
    return flatten_in(fn, fn->root);
}
