/* What an executor that runs lanes under a mask needs to know about breaks, beyond divergence analysis. */
#pragma once

#include "ir/ir.h"

/* By id, in the scratch arena: whether a construct has a non-local exit, which is a break inside it to a
 * divergent construct further out. The lanes that take such a break miss the construct's own exit. Divergence
 * analysis must be valid. */
const bool *pass_find_nonlocal_exits(const ir_function *fn);

/* Whether a jump can run more than once before its target's exit is reached, because a loop lies between
 * them or is the target. */
bool pass_jump_can_run_twice(const ir_instr *jump);
