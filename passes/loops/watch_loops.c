/* Flags the loops that must poll the watchdog, so that a timeout can end an endless shader. A poll costs a
 * little, so a loop goes without one if it is known to end soon, counting the unflagged loops inside it.
 *
 *   for (i < 1000) { for (j < 1000) { a } }   ->   for (i < 1000) watched { for (j < 1000) { a } }
 */
#include "passes/analysis/loops/loop.h"
#include "passes/passes.h"

enum {
    MAX_UNWATCHED_STEPS = 1 << 16 /* instructions */
};

/* Flags the loops in and under `instr`. Returns the most instructions that `instr` can run between two
 * polls. */
static uint64_t watch_inside(ir_instr *instr, bool *progress)
{
    uint64_t steps = 1;
    ir_foreach_block (block, instr) {
        ir_foreach_instr (inner, block)
            steps += watch_inside(inner, progress);
    }
    if (instr->op != IR_OP_LOOP)
        return steps;
    uint64_t last = instr->control->loop_info->last.latest;
    if (last < MAX_UNWATCHED_STEPS / steps)
        return (last + 1) * steps;
    *progress |= !(instr->flags & IR_WATCHED);
    instr->flags |= IR_WATCHED;
    return steps;
}

bool pass_watch_loops(ir_function *fn)
{
    bool progress = false;
    watch_inside(fn->root, &progress);
    return progress;
}
