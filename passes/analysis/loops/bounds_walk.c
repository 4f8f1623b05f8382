/* Range analysis of a whole function, in one walk in program order. Each integer gets its bounds from
 * those of its sources. A loop counter is a phi, whose sources are not all known yet, so it gets its
 * bounds from its start, its step and the trip count: in `for (i = 0; i < 16; i++)`, i is 0 to 16 before
 * the exit test, and 0 to 15 after it. */
#include "passes/analysis/loops/bounds_walk.h"
#include "passes/analysis/loops/loop.h"

/* Bounds the basic induction variables of a loop, given that it is in one of the iterations 0 to `last`. */
static void bound_counters(const pass_bounds_table *table, const ir_instr *loop, uint64_t last)
{
    array_foreach (var, &loop->control->loop_info->inductions) {
        const ir_instr *phi = (*var)->value;
        uint64_t step;
        if ((*var)->basis != *var || phi->type != IR_I32 || last > UINT32_MAX ||
            !loop_constant_step(*var, &step))
            continue;
        pass_integer change = (pass_integer)sign_extend(step, 32) * last;
        pass_bounds_entry *known = &table->values[phi->id];
        for (unsigned is_signed = 0; is_signed < 2; is_signed++) {
            pass_bounds start = pass_known_bounds(table, ir_phi_source(phi, loop), is_signed);
            pass_bounds swept = {start.low + MIN(change, 0), start.high + MAX(change, 0)};
            known->by_sign[is_signed] = pass_bounds_within(swept, pass_type_bounds(32, is_signed));
        }
        known->is_known = true;
    }
}

/* Updates the bounds of loop counters on entering a loop, and again just after the exit that limits the
 * loop. The last iteration leaves at that exit, so the code after the exit sees one iteration fewer. */
static void follow_loops(const pass_bounds_table *table, const ir_instr *instr)
{
    if (instr->op == IR_OP_LOOP)
        bound_counters(table, instr, instr->control->loop_info->last.latest);
    const ir_instr *around = ir_parent(instr);
    const loop_info *info = around->op == IR_OP_LOOP ? around->control->loop_info : NULL;
    if (info && info->limit && info->limit->top == instr->previous && info->last.latest)
        bound_counters(table, around, info->last.latest - 1);
}

bool pass_walk_bounds(ir_function *fn, pass_bounds_visitor *visit)
{
    pass_bounds_table table = {pass_side_table(fn, pass_bounds_entry), fn->id_count};
    bool progress = false;
    ir_foreach_nested (instr, fn->root) {
        if (fn->valid_analyses & PASS_LOOPS)
            follow_loops(&table, instr);
        if (ir_type_is_int(instr->type) && ir_type_count(instr->type) == 1)
            table.values[instr->id] = (pass_bounds_entry){true,
                                                          {pass_known_bounds(&table, instr, PASS_UNSIGNED),
                                                           pass_known_bounds(&table, instr, PASS_SIGNED)}};
        progress |= visit(fn, instr, &table);
    }
    return progress;
}
