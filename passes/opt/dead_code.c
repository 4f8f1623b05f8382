/* Aggressive dead code elimination (DCE), by mark and sweep. It removes everything that no side effect
 * depends on: values, cycles of phis, locals that are never read, and whole constructs.
 * analysis/liveness.c does the marking.
 *
 *   loop { i = phi 0, i + 1; s = phi 0, s + i; ... }; use i   ->   the same without s
 *
 * Never ending counts as an effect, so a loop is removed only if it is known to be finite.
 */
#include "passes/analysis/liveness.h"
#include "passes/analysis/loops/loop.h"
#include "passes/passes.h"

static bool sweep_phis(const bool *live, const ir_join *join)
{
    size_t before = join->phis.count;
    for (size_t i = before; i-- > 0;) {
        if (!live[join->phis.data[i]->id])
            ir_remove_phi(join->phis.data[i]);
    }
    return join->phis.count != before;
}

static bool sweep(const bool *live, const ir_instr *construct)
{
    bool progress = sweep_phis(live, &construct->control->header);
    progress |= sweep_phis(live, &construct->control->exit);
    ir_foreach_block (block, construct) {
        ir_foreach_instr (instr, block) {
            if (!live[instr->id]) {
                ir_remove(instr);
                progress = true;
            } else if (ir_has_trait(instr, IR_CONSTRUCT)) {
                progress |= sweep(live, instr);
            }
        }
    }
    return progress;
}

/* Few shaders have a loop that nothing needs, so the loops are analysed only when one turns up. */
static void mark_possibly_endless_loops(ir_function *fn, bool *live)
{
    bool is_analysed = false;
    ir_foreach_nested (instr, fn->root) {
        if (instr->op != IR_OP_LOOP || live[instr->id])
            continue;
        if (!is_analysed)
            loop_analyze(fn);
        is_analysed = true;
        if (!instr->control->loop_info->is_finite)
            pass_add_live(fn, live, instr);
    }
}

bool pass_dead_code(ir_function *fn)
{
    bool *live = pass_find_live(fn);
    mark_possibly_endless_loops(fn, live);
    return sweep(live, fn->root);
}
