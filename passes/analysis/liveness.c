/* The mark phase of mark-and-sweep dead code elimination. It starts from the side effects, and follows
 * data and control dependences with a work list. Values that only feed each other, such as an unused
 * counter and its phi, are never reached. */
#include "passes/analysis/liveness.h"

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

static void propagate(marker *m)
{
    for (const ir_instr *instr; (instr = pass_pop(&m->work));)
        mark_needs(m, instr);
}

static bool *find_live(ir_function *fn, bool counts_observations)
{
    marker m = {.fn = fn, .live = pass_side_table(fn, bool)};
    mark(&m, fn->root);
    ir_foreach_nested (instr, fn->root) {
        if (has_effect(instr) && (counts_observations || instr->op != IR_OP_OBSERVE))
            mark(&m, instr);
    }
    propagate(&m);
    return m.live;
}

bool *pass_find_live(ir_function *fn)
{
    return find_live(fn, true);
}

bool *pass_find_live_unobserved(ir_function *fn)
{
    return find_live(fn, false);
}

void pass_add_live(ir_function *fn, bool *live, ir_instr *instr)
{
    marker m = {.fn = fn, .live = live};
    mark(&m, instr);
    propagate(&m);
}
