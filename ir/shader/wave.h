/* Building and defining the ops that cross lanes. */
#pragma once

#include "ir/builder.h"

/* The binary op of a combiner below IR_COMBINE_EXCHANGE. */
ir_op ir_combiner_op(ir_combiner combiner);
/* What an inactive lane adds to a `reduce` or `scan` of that scalar type, and what an exclusive scan starts
 * from. */
uint64_t ir_combiner_identity(ir_combiner combiner, ir_type type);
/* The lanes in one group of a `reduce` or `scan`, in a wave of `width`. */
unsigned ir_cluster_size(const ir_instr *instr, unsigned width);

/* The two lanes of its quad whose difference each lane's derivative is. */
typedef struct ir_derivative {
    unsigned from[4], to[4];
} ir_derivative;

const ir_derivative *ir_derivative_lanes(ir_op op);

/* Whether a shader can tell how its invocations are grouped into waves. */
bool ir_observes_wave(const ir_module *module);

ir_instr *ir_ballot(ir_builder *b, ir_instr *condition, unsigned word);
/* The number of an i64's lowest set bit, as an i32; 64 for 0. */
ir_instr *ir_lowest_bit(ir_builder *b, ir_instr *bits);
