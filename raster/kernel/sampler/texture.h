/* The types that all the sampling code shares, and the loads of a view's mip levels and texels. sample.c
 * lists the steps of a sample. */
#pragma once

#include "raster/kernel/kernel.h"
#include "raster/kernel/texel.h"

/* How a wave's lanes are likely to be laid out over the image. It is a hint for shared_footprint.h, and
 * affects only speed. */
typedef struct raster_lane_grid {
    ir_instr *places[2];   /* each lane's x and y, from 0 to IR_MAX_WIDTH */
    unsigned quad_columns; /* 2 if each four lanes are 2x2, 4 if they are 4x1, and 0 if there is no grid */
} raster_lane_grid;

/* The image and the sampler of one op. The keys are known as the kernel is built, and the ir_instr values
 * only when it runs. */
typedef struct raster_texture {
    ir_builder *b;
    const raster_format *format;               /* NULL for a query of sizes or counts */
    const raster_texture_key *image, *sampler; /* of the two descriptors, which may be one */
    ir_instr *view, *memory, *sampler_state;   /* addresses */
    ir_instr *reference;                       /* the reference value of a depth comparison, or NULL */
    unsigned dimensions;                       /* the number of axes that are filtered; a cube has 2 */
    raster_lane_grid grid;
    bool is_bright; /* the texels being filtered are sRGB, and known to have no dark channel */
    bool is_cube;
    bool is_seamless; /* a cube whose filter crosses from face to face; any other face is sampled as a layer
                         is */
} raster_texture;

/* A raster_level, as IR values. The offset and the pitches are in bytes, and the axes are x, y and slice. */
typedef struct raster_level_values {
    ir_instr *offset, *sizes[3], *pitches[3];
} raster_level_values;

/* Where to sample. */
typedef struct raster_sample_point {
    /* From 0 to 1 across the image, or in texels if the sampler is unnormalized. A cube's third is the
     * direction's length along the face's normal. */
    ir_instr *coordinates[3];
    ir_instr *texel_offsets[3]; /* i32 */
    ir_instr *slice;            /* the array layer, times 6 for a cube array; NULL if not an array */
    ir_instr *face;             /* of a cube */
    ir_instr *lookahead[2];     /* a quarter of the step to the coordinates to prefetch, or NULL */
    ir_instr *is_linear;        /* a bool, often constant: the filter is linear and not nearest */
} raster_sample_point;

/* Loads a float field of the raster_sampler. */
#define raster_sampler_float(t, field) \
    raster_read((t)->b, IR_F32, (t)->sampler_state, NULL, offsetof(raster_sampler, field))

/* One component of an operand, converted to `type`, which is a scalar of the same kind. An invalid shader may
 * supply fewer components than its image has dimensions, and the missing ones are 0. */
ir_instr *raster_component(ir_builder *b, ir_instr *vector, unsigned index, ir_type type);

/* The index of the view's last mip level, or 0 for a view with no levels. */
ir_instr *raster_last_level(const raster_texture *t);
/* Loads the layout of one mip level. `level` must be in range. */
raster_level_values raster_load_level(const raster_texture *t, ir_instr *level);
/* Loads the undecoded texel that is `offset` bytes into the image's memory. */
ir_instr *raster_load_texel(const raster_texture *t, ir_instr *offset);
