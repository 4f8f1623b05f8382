/* Removes all that no effect depends on: values, cycles of phis, locals that are never read, and whole
 * constructs.
 *
 *   loop { i = phi 0, i + 1; s = phi 0, s + i; ... }; use i   ->   the same without s
 *
 * A loop with a break from it is taken to end, as GPU compilers take it. One with none stays.
 */
#include "passes/passes.h"

typedef struct marker {
    ir_function *fn;
    bool *live;
    pass_instrs work;
} marker;

static void mark(marker *m, ir_instr *instr)
{
    if (instr && !m->live[instr->id]) {
        m->live[instr->id] = true;
        pass_push(m->fn, &m->work, instr);
    }
}

static bool has_effect(const ir_instr *instr)
{
    if (instr->op == IR_OP_LOOP)
        return ir_is_terminator(instr);
    return ir_has_trait(instr, IR_WRITES) &&
           (instr->op != IR_OP_STORE_LOCAL || ir_source(instr, 0)->op != IR_OP_LOCAL);
}

static void mark_needs(marker *m, const ir_instr *instr)
{
    if (instr->op == IR_OP_PHI) {
        mark(m, instr->join->construct);
        ir_foreach_edge (edge, instr->join)
            mark(m, ir_phi_source(instr, edge));
        return;
    }
    mark(m, ir_parent(instr));
    /* An edge's sources are needed only as far as its phis are. */
    for (unsigned i = 0; !instr->join && i < instr->source_count; i++)
        mark(m, ir_source(instr, i));

    if (instr->op == IR_OP_LOCAL) {
        ir_foreach_use (use, instr) {
            if (use->user->op == IR_OP_STORE_LOCAL)
                mark(m, use->user);
        }
    } else if (ir_has_trait(instr, IR_CONSTRUCT)) {
        ir_foreach_block (block, instr)
            mark(m, block->last);
        ir_foreach_edge (edge, &instr->control->exit)
            mark(m, edge);
    }
}

static bool sweep_phis(const marker *m, const ir_join *join)
{
    size_t before = join->phis.count;
    for (size_t i = before; i-- > 0;) {
        if (!m->live[join->phis.data[i]->id])
            ir_remove_phi(join->phis.data[i]);
    }
    return join->phis.count != before;
}

static bool sweep(const marker *m, const ir_instr *construct)
{
    bool progress = sweep_phis(m, &construct->control->header);
    progress |= sweep_phis(m, &construct->control->exit);
    ir_foreach_block (block, construct) {
        ir_foreach_instr (instr, block) {
            if (!m->live[instr->id]) {
                ir_remove(instr);
                progress = true;
            } else if (ir_has_trait(instr, IR_CONSTRUCT)) {
                progress |= sweep(m, instr);
            }
        }
    }
    return progress;
}

bool pass_dead_code(ir_function *fn)
{
    marker m = {.fn = fn, .live = pass_side_table(fn, bool)};
    mark(&m, fn->root);
    ir_foreach_nested (instr, fn->root) {
        if (has_effect(instr))
            mark(&m, instr);
    }
    for (const ir_instr *instr; (instr = pass_pop(&m.work));)
        mark_needs(&m, instr);
    return sweep(&m, fn->root);
}
