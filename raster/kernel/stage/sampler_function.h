/* Sampler functions, which do the image ops that a kernel cannot inline.
 *
 * Sampling code is specialized for the image's format and the sampler's state. A kernel cannot hold that code
 * if the descriptor is not known until the shader runs, as with a dynamically indexed array, or if its key
 * says `calls_sampler_functions`. It then calls out to a sampler function: a small kernel that does one image
 * op for one texture key. Fetches, queries and storage image ops take the same path.
 * raster/program/sampler_functions.c compiles, caches and calls these functions.
 */
#pragma once

#include "base/hash.h"
#include "raster/kernel/stage/builder.h"

enum {
    RASTER_MAX_OP_SOURCES = IR_INVOKE_MAX_SOURCES - IR_INVOKE_FIRST_ARGUMENT
};

/* Everything about an image op except the values of its sources. It is compared as bytes, so it has no
 * padding. */
typedef struct raster_op_signature {
    uint64_t hash; /* of the other fields */
    uint32_t imm[IR_MAX_IMMEDIATES];
    uint16_t op, type, flags, width;
    uint16_t source_count;
    uint16_t zeros; /* a bit for each source that is a constant zero, and so is not an argument */
    uint16_t source_types[IR_INVOKE_MAX_SOURCES];
} raster_op_signature;

/* Completes a signature whose hash is still 0. */
static inline void raster_hash_signature(raster_op_signature *signature)
{
    signature->hash = hash_bytes(signature, sizeof *signature);
}

typedef struct raster_sampler_function_key {
    raster_op_signature signature;
    raster_texture_key textures[2]; /* of the image, and of the sampler if the op has one */
} raster_sampler_function_key;

typedef struct raster_sampler_function_params {
    const raster_uniforms *uniforms; /* only `descriptors` is read: the image, and then any sampler */
    uint8_t *rows;                   /* the results and the arguments, as in an ir_invocation */
    /* Lane masks. The op runs in the `running` lanes, and its result is stored for the `chosen` lanes. They
     * differ for an op with derivatives, which needs the rest of each quad to run too. */
    const uint32_t *running, *chosen;
} raster_sampler_function_params;

/* Emits the call that replaces an image op. The call's first arguments are the op's descriptors. Returns the
 * op's value, or NULL if it has none. */
ir_instr *raster_call_sampler_function(raster_builder *builder, const ir_instr *instr);

/* Builds a sampler function in `a`, as a module that is ready for pass_finish. Call it in ir_try. */
ir_module *raster_build_sampler_function(arena *a, arena *scratch, const raster_sampler_function_key *key,
                                         const ir_profile *profile);
