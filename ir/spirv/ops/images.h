/* What images.c (sampled images) and texels.c (storage images) share. */
#pragma once

#include "ir/spirv/memory.h"

typedef struct spirv_image {
    ir_instr *handle;
    unsigned shape;         /* ir_image_shape */
    unsigned dimensions;    /* of an offset or gradient */
    unsigned coordinates;   /* with the layer */
    unsigned word_channels; /* of its declared format, if they have 32 bits each; otherwise 0 */
    bool is_multisampled, is_attachment;
} spirv_image;

/* An instruction's optional operands. One that is absent is 0. */
typedef struct spirv_image_operands {
    uint32_t bias, lod, gradients, offset, four_offsets, sample, min_lod, scope;
} spirv_image_operands;

/* images.c */

/* Fails unless the value is an image. */
spirv_image spirv_describe_image(spirv_reader *r, const spirv_value *value);
/* `at` is the operand that holds their mask, if the instruction is that long. */
spirv_image_operands spirv_read_image_operands(spirv_reader *r, uint32_t at);
/* The first `count` components of an operand, as `scalar`, which is IR_F32 or IR_I32. Zeros for operand 0. */
ir_instr *spirv_components(spirv_reader *r, uint32_t operand, ir_type scalar, unsigned count);
/* The instruction's result, from a value whose components have 32 bits. */
const spirv_value *spirv_from_wide(spirv_reader *r, ir_instr *wide);
