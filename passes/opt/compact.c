/* Compacts a large function in memory, by copying it once a third of its instructions have been deleted.
 *
 * By then the survivors are scattered over the arena, and every walk misses the cache at each step. The
 * copy lies in program order, so later passes spend about as long on each instruction as they do in a
 * small function.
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
