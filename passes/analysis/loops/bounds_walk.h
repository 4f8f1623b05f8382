/* Range analysis that also knows the bounds of loop counters. */
#pragma once

#include "passes/analysis/bounds.h"

/* Returns whether it changed the IR. A visitor may replace `instr`, unless `instr` is a construct. */
typedef bool pass_bounds_visitor(ir_function *fn, ir_instr *instr, const pass_bounds_table *table);

/* Visits each instruction in program order, with the bounds that hold at that point in every lane, active
 * or not. Loop counters have bounds only if the function's loop analysis is valid. Returns whether any
 * visit changed the IR. */
bool pass_walk_bounds(ir_function *fn, pass_bounds_visitor *visit);
