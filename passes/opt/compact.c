/* Copies a large function afresh when a third of its instructions have been deleted.
 *
 * What is left of it by then lies scattered, and every walk misses the cache at each step. Packed in program
 * order, it costs each later pass about as much for an instruction as a small function does.
 */
#include "passes/passes.h"

enum {
    MIN_IDS = 1 << 13, /* below this, it all fits in the cache */
};

bool pass_compact(ir_function *fn)
{
    if (fn->id_count < MIN_IDS)
        return false;
    size_t in_use = fn->constants.count;
    ir_foreach_nested (instr, fn->root) {
        in_use +=
            1 +
            (ir_block_count(instr) ? instr->control->header.phis.count + instr->control->exit.phis.count : 0);
        if (in_use * 3 > (size_t)fn->id_count * 2)
            return false;
    }
    ir_renew_function(fn);
    return true;
}
