/* Straight-line arithmetic on 32-bit scalars that is written once, and then either emitted or evaluated.
 *
 * With a builder each step becomes an instruction. With NULL for the builder it is computed on the spot, by
 * the evaluator, so the two cannot disagree.
 */
#pragma once

#include "ir/builder.h"

typedef struct ir_term {
    ir_type type; /* IR_VOID for a source that the op does not have */
    union {
        ir_instr *instr;
        uint32_t bits;
    };
} ir_term;

ir_term ir_term_constant(ir_builder *b, ir_type type, uint32_t bits);
/* A componentwise op whose type follows from its sources, or a conversion between i32 and f32. */
ir_term ir_term_apply(ir_builder *b, ir_op op, const ir_term sources[3]);
