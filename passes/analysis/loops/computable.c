/* Finds the values that depend only on constants and on iteration numbers. simulate.c can evaluate such
 * values at compile time, and unrolling turns them into constants.
 *
 * This is an optimistic data-flow analysis. Every op that the evaluator supports starts as LOOP_CONSTANT,
 * a header phi starts at its loop's depth, and all else at 0. A work list then lowers each user to the
 * least `computable_from` of its sources.
 */
#include "passes/analysis/loops/analysis.h"

static void restrict_users(const loop_analysis *a, const ir_instr *value, pass_instrs *work)
{
    unsigned from = a->values[value->id].computable_from;
    ir_foreach_use (use, value) {
        ir_instr *phi = pass_phi_of_use(use), *user = phi ? phi : use->user;
        if (a->values[user->id].computable_from > from) {
            a->values[user->id].computable_from = from;
            pass_push(a->fn, work, user);
        }
    }
}

void loop_find_computable(const loop_analysis *a)
{
    pass_instrs work = pass_list_phis(a->fn);
    array_foreach (phi, &work) {
        loop_value *facts = &a->values[(*phi)->id];
        if ((*phi)->join == &(*phi)->join->construct->control->header)
            facts->computable_from = facts->depth;
    }
    ir_foreach_nested (instr, a->fn->root) {
        if (pass_can_evaluate(instr))
            a->values[instr->id].computable_from = LOOP_CONSTANT;
        else
            pass_push(a->fn, &work, instr);
    }
    for (const ir_instr *value; (value = pass_pop(&work));)
        restrict_users(a, value, &work);
}
