/* The sources of the ops that take a sampler; see ops.def. */
#pragma once

#include "ir/ir.h"

enum {
    IR_SOURCE_IMAGE,
    IR_SOURCE_SAMPLER,
    IR_SOURCE_COORDINATES,
    IR_SOURCE_OFFSET,
    IR_SOURCE_LOD, /* the bias, the LOD, or the two gradients */
};

/* The bits of the second immediate. Each adds an f32 to the end of the sources, in this order. */
typedef enum ir_sample_extras {
    IR_SAMPLE_REFERENCE = 1, /* each texel becomes 1 or 0, by the sampler's comparison with this */
    IR_SAMPLE_MIN_LOD = 2,   /* the least level of detail */
} ir_sample_extras;

static inline bool ir_takes_sampler(const ir_instr *instr)
{
    return ir_has_trait(instr, IR_SAMPLER);
}

/* NULL if the op does not have it. */
static inline ir_instr *ir_sample_extra(const ir_instr *sample, ir_sample_extras which)
{
    unsigned from_here = (unsigned)__builtin_popcount(sample->imm[1] / which);
    return sample->imm[1] & which ? ir_source(sample, sample->source_count - from_here) : NULL;
}
