/* The transcendental functions, as IR. docs/ir.md states their errors and special values. */
#pragma once

#include "ir/builder.h"

/* Emits the definition of an IR_MATH op on scalar f32 values, as straight-line plain ops. `y` is NULL for an
 * op with one source. The result never depends on which NaN a source is. */
ir_instr *ir_expand_math(ir_builder *b, ir_op op, ir_instr *x, ir_instr *y);

/* The value of what ir_expand_math emits, for sources with these bits. */
uint32_t ir_eval_math(ir_op op, uint32_t x, uint32_t y);
