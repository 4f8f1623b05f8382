/* The transcendental functions, as IR. */
#pragma once

#include "ir/builder.h"

/* Emits the definition of an IR_MATH op on scalar f32 values, as straight-line plain ops. `y` is NULL for an
 * op with one source. The result never depends on which NaN a source is. */
ir_instr *ir_expand_math(ir_builder *b, ir_op op, ir_instr *x, ir_instr *y);
