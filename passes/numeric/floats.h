/* What constant folding must know about NaNs and denormals, so that it agrees with the numeric passes. */
#pragma once

#include "ir/ir.h"

/* Whether it is float arithmetic, which may make any NaN, and not an op that hands bits on. */
bool pass_computes_float(const ir_instr *instr);

/* Whether it is arithmetic with an f32 denormal among its sources, all constants, or as its result. */
bool pass_meets_denormal(const ir_instr *instr, const ir_instr *result);
