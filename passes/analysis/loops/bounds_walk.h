/* Range analysis that also knows the bounds of loop counters. */
#pragma once

#include "passes/analysis/bounds.h"

/* Says whether it changed anything. It may replace `instr`, unless that is a construct. */
typedef bool pass_bounds_visitor(ir_function *fn, ir_instr *instr, const pass_bounds_table *table);

/* Visits each instruction in program order, with the bounds that hold there in every lane, active or not.
 * Loop counters have bounds if the loop analysis is valid. Says whether any visit changed anything. */
bool pass_walk_bounds(ir_function *fn, pass_bounds_visitor *visit);
