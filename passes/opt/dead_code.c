/* Removes all that no effect depends on: values, cycles of phis, locals that are never read, and whole
 * constructs.
 *
 *   loop { i = phi 0, i + 1; s = phi 0, s + i; ... }; use i   ->   the same without s
 *
 * Not ending is an effect too, so a loop goes only if it is known to be finite.
 */
#include "passes/analysis/loops/loop.h"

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
    return ir_has_side_effect(instr) &&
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

static void propagate(marker *m)
{
    for (const ir_instr *instr; (instr = pass_pop(&m->work));)
        mark_needs(m, instr);
}

bool *pass_find_live(ir_function *fn)
{
    marker m = {.fn = fn, .live = pass_side_table(fn, bool)};
    mark(&m, fn->root);
    ir_foreach_nested (instr, fn->root) {
        if (has_effect(instr))
            mark(&m, instr);
    }
    propagate(&m);
    return m.live;
}

/* Few shaders have a loop that nothing needs, so the loops are analysed only when one turns up. */
static void mark_possibly_endless_loops(marker *m)
{
    bool is_analysed = false;
    ir_foreach_nested (instr, m->fn->root) {
        if (instr->op != IR_OP_LOOP || m->live[instr->id])
            continue;
        if (!is_analysed)
            loop_analyze(m->fn);
        is_analysed = true;
        if (!instr->control->loop_info->is_finite)
            mark(m, instr);
    }
    propagate(m);
}

bool pass_dead_code(ir_function *fn)
{
    marker m = {.fn = fn, .live = pass_find_live(fn)};
    mark_possibly_endless_loops(&m);
    return sweep(&m, fn->root);
}
