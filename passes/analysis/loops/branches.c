/* Finds the `if`s that decide whether an iteration takes an exit: its control dependences.
 *
 *   loop {
 *       if a {} else {             a is false
 *           if b { break @if_a }   b is false: this is a second `continue`
 *           if c { break @loop }   c is true
 *       }
 *   }
 *
 * The search goes down from the loop's block towards the jump. In each block it looks at the "ways on", the
 * jumps from which the iteration goes on without the exit. It ends with a certain exit at the first block
 * that has none. It gives up at an inner loop, and at a way on before the jump that no single condition
 * rules out. The branches found until then are still necessary for the exit.
 */
#include "ir/control.h"
#include "passes/analysis/loops/analysis.h"
#include "passes/analysis/walk.h"

/* The instruction directly in `block` that holds `instr`, or is `instr`. NULL if there is none. */
static ir_instr *holder_in(const ir_block *block, ir_instr *instr)
{
    while (instr->block && instr->block != block)
        instr = ir_parent(instr);
    return instr->block ? instr : NULL;
}

/* The first way on in `block` that comes after `after`, or NULL if there is none. */
static ir_instr *next_way_on(const loop_analysis *a, const ir_block *block, const ir_instr *after)
{
    ir_instr *first = NULL;
    for (const ir_instr *around = block->construct; around != a->loop; around = ir_parent(around)) {
        ir_foreach_edge (edge, &around->control->exit) {
            const ir_instr *holder = holder_in(block, edge);
            if (holder && (!after || loop_is_before(a, after, holder)) &&
                (!first || loop_is_before(a, edge, first)))
                first = edge;
        }
    }
    return first;
}

static bool add_branch(const loop_analysis *a, loop_exit *exit, ir_instr *instr, const ir_block *side)
{
    if (exit->branches.count == LOOP_MAX_BRANCHES)
        return false;
    array_push(a->fn->module->arena, &exit->branches, (loop_branch){instr, side == ir_body(instr)});
    return true;
}

/* If `instr` is an `if` of which one side always jumps away and the other is empty, returns the empty one. */
static const ir_block *side_that_stays(ir_instr *instr)
{
    const ir_block *empty = instr->op == IR_OP_IF ? pass_empty_branch(instr) : NULL;
    return empty && ir_only_edge(&instr->control->exit) ? empty : NULL;
}

/* Adds a branch for each way on before `next`. False if there is one that cannot be ruled out so. */
static bool rule_out_continues(const loop_analysis *a, loop_exit *exit, const ir_instr *next)
{
    ir_instr *holder = NULL;
    for (ir_instr *way_on; (way_on = next_way_on(a, next->block, holder));) {
        holder = holder_in(next->block, way_on);
        if (!loop_is_before(a, holder, next))
            return true;
        const ir_block *side = side_that_stays(holder);
        if (!side || !add_branch(a, exit, holder, side))
            return false;
    }
    return true;
}

void loop_find_branches(const loop_analysis *a, loop_exit *exit)
{
    exit->top = holder_in(ir_body(a->loop), exit->jump);
    ir_instr *next = exit->top;
    while (next->op == IR_OP_IF || next->op == IR_OP_SCOPE) {
        const ir_block *block = ir_body(next);
        if (!holder_in(block, exit->jump))
            block = &next->control->blocks[1];
        if (next->op == IR_OP_IF && !add_branch(a, exit, next, block))
            return;
        if (!next_way_on(a, block, NULL)) {
            exit->is_certain = true;
            return;
        }
        next = holder_in(block, exit->jump);
        if (!rule_out_continues(a, exit, next))
            return;
    }
    exit->is_certain = ir_is_terminator(next) && (next == exit->jump || next == exit->top);
}
