/* The analyses whose results the pass runner caches in a function, and the cost model. The loop analysis
 * has a header of its own, loops/loop.h. */
#pragma once

#include "passes/analysis/walk.h"

/* The bits of a function's valid_analyses. */
typedef enum pass_analysis {
    PASS_DIVERGENCE = 1 << 0,
    PASS_LOOPS = 1 << 1,
} pass_analysis;

/* Divergence analysis: sets `divergence` on every instruction and phi, and `is_divergent` on every construct.
 */
void pass_analyze_divergence(ir_function *fn);

/* The estimated cost of one instruction, in plain scalar ops. A construct's contents are not included. */
unsigned pass_cost(const ir_instr *instr);
