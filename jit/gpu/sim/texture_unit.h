/* What an image instruction asks of the texture unit. The simulator sorts the instruction's registers into a
 * request. It does not look inside the descriptors, so their layout is up to whoever supplies the unit. */
#pragma once

#include "base/util.h"

enum {
    RDNA_MAX_LANES = 64
};

/* One 32-bit value for each lane, as in a vector register. */
typedef uint32_t rdna_row[RDNA_MAX_LANES];

typedef enum rdna_image_op {
    RDNA_IMAGE_SAMPLE,
    RDNA_IMAGE_GATHER,
    RDNA_IMAGE_GET_LOD,
    RDNA_IMAGE_GET_SIZE, /* gives the width, the height, the depth or the layers, and the levels */
    RDNA_IMAGE_LOAD,
    RDNA_IMAGE_STORE,
    RDNA_IMAGE_ATOMIC,
} rdna_image_op;

/* In the order of the instruction's DIM field. */
typedef enum rdna_image_shape {
    RDNA_1D,
    RDNA_2D,
    RDNA_3D,
    RDNA_CUBE, /* its coordinates are s and t from 1 to 2, and the face plus 8 times the layer */
    RDNA_1D_ARRAY,
    RDNA_2D_ARRAY,
    RDNA_2D_MSAA,
    RDNA_2D_MSAA_ARRAY,
    RDNA_SHAPE_COUNT
} rdna_image_shape;

/* A row is NULL if the instruction does not have it. */
typedef struct rdna_image_request {
    rdna_image_op op;
    rdna_image_shape shape;
    unsigned lanes;
    uint64_t active;
    const uint32_t *image, *sampler; /* the descriptors, of 8 and 4 words */
    const uint32_t *offset;          /* 6 bits in each byte */
    const uint32_t *bias, *reference, *gradients[2][3], *coordinates[4], *level, *min_lod;
    unsigned channels;  /* a bit for each that a gather or an atomic takes */
    const char *atomic; /* as the mnemonic has it, such as "umin" */
    rdna_row data[4];   /* what is stored; then the result, which the unit gives in all four channels */
} rdna_image_request;

/* False if the unit has no such operation. */
typedef bool rdna_texture_unit(void *context, rdna_image_request *request);
