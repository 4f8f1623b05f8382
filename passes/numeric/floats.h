/* What constant folding must know about NaNs and denormals, so that it agrees with the numeric passes. */
#pragma once

#include "ir/ir.h"

/* Whether the instruction is float arithmetic, which may produce any NaN, as opposed to an op that passes
 * bits on. */
bool pass_computes_float(const ir_instr *instr);

/* Whether an arithmetic instruction with constant sources has an f32 denormal among those sources or as
 * its `result`. */
bool pass_meets_denormal(const ir_instr *instr, const ir_instr *result);
