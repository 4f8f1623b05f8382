/* Image ops on descriptors that a kernel does not know. It calls out, and a routine for the descriptors at
 * hand does the op: a kernel of that one instruction, built by the code that would have inlined it. */
#pragma once

#include "raster/kernel/stage/builder.h"

enum {
    RASTER_MAX_OP_SOURCES = IR_INVOKE_MAX_SOURCES - IR_INVOKE_FIRST_ARGUMENT
};

/* An image op, apart from its sources' values. It is compared as bytes, and has no padding. */
typedef struct raster_op_signature {
    uint64_t hash; /* of the rest */
    uint32_t imm[IR_MAX_IMMEDIATES];
    uint16_t op, type, flags, width;
    uint16_t source_count;
    uint16_t zeros; /* a bit for each source that is a constant zero, and so is not an argument */
    uint16_t source_types[IR_INVOKE_MAX_SOURCES];
} raster_op_signature;

typedef struct raster_sampler_function_key {
    raster_op_signature signature;
    raster_texture_key textures[2]; /* of the image, and of the sampler if the op has one */
} raster_sampler_function_key;

typedef struct raster_sampler_function_params {
    const raster_uniforms *uniforms; /* only `descriptors`: an array of one for each of the op's */
    uint8_t *rows;                   /* an ir_invocation's */
    /* A bit a lane. The op runs in the first lanes, and the second take its result. */
    const uint32_t *running, *chosen;
} raster_sampler_function_params;

/* Emits the call that stands for an image op. Its first arguments are the op's descriptors. Returns its
 * value, or NULL for an op that has none. */
ir_instr *raster_call_sampler_function(raster_builder *builder, const ir_instr *instr);

/* Returns a module that is ready for pass_finish. Call it in ir_try. */
ir_module *raster_build_sampler_function(arena *a, arena *scratch, const raster_sampler_function_key *key,
                                         const ir_profile *profile);
