/* Terminating discards. Every executor only demotes a lane that discards, so that its quad keeps its
 * derivatives. This adds the rest of what termination means. */
#pragma once

#include "ir/builder.h"

/* `shader` is the scope that holds a fragment shader. `b` stands before the shader's first instruction. */
void ir_terminate_lanes(ir_builder *b, ir_instr *shader);
