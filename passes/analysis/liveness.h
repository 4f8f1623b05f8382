/* Liveness: which instructions a side effect depends on. Dead code elimination and multiply-add fusion use
 * it. */
#pragma once

#include "passes/analysis/walk.h"

/* Returns a side table that says, by id, whether a side effect depends on the instruction. A loop whose only
 * effect is that it may never end is not live here, and neither are the values that decide its exits. */
bool *pass_find_live(ir_function *fn);
/* The same as if the function had no `observe`, for a decision that observing a shader should not change. */
bool *pass_find_live_unobserved(ir_function *fn);

/* Adds `instr`, and everything that it depends on, to a table from pass_find_live. */
void pass_add_live(ir_function *fn, bool *live, ir_instr *instr);
