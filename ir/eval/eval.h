/* Evaluates the ops whose result depends only on their sources. The interpreter and constant folding share
 * this, so they cannot disagree. */
#pragma once

#include "ir/ir.h"

/* One component of a componentwise op. `type` is the result's scalar type, and `source_type` that of the last
 * source. Values are encoded as in ir_value. The thread must be in IEEE floating-point mode. */
uint64_t ir_eval_scalar(ir_op op, ir_type type, ir_type source_type, const uint64_t sources[3]);

/* A componentwise op, `vec` or `extract`, given a value for each of its sources. */
ir_value ir_eval(const ir_instr *instr, const ir_value *sources);
