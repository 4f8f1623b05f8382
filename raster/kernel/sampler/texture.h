/* Reading texels of one image level, as IR: addressing, fetching, comparing and linear filtering. */
#pragma once

#include "raster/kernel/kernel.h"
#include "raster/kernel/texel.h"

/* Where a wave's lanes are likely to lie in the picture. It affects only the speed. */
typedef struct raster_lane_grid {
    ir_instr *places[2];   /* x and y, from 0 to IR_MAX_WIDTH */
    unsigned quad_columns; /* a quad's places are always rows of this many, 2 or 4; 0 without places */
} raster_lane_grid;

typedef struct raster_texture {
    ir_builder *b;
    const raster_format *format;               /* NULL for a query of sizes or counts */
    const raster_texture_key *image, *sampler; /* of the two descriptors, which may be one */
    ir_instr *view, *memory, *sampler_state;   /* addresses */
    ir_instr *reference;                       /* that depth is compared with; NULL for none */
    unsigned dimensions;                       /* that are filtered; a cube has 2 */
    raster_lane_grid grid;
    bool is_cube;
} raster_texture;

/* A raster_level, as values. */
typedef struct raster_level_values {
    ir_instr *offset, *sizes[3], *pitches[3];
} raster_level_values;

/* Where to sample. */
typedef struct raster_sample_point {
    /* From 0 to 1 across the image, or in texels if the sampler is unnormalized. A cube's third is the
     * direction's length along the face's normal. */
    ir_instr *coordinates[3];
    ir_instr *texel_offsets[3]; /* i32 */
    ir_instr *slice;            /* the array layer, or the first face of a cube's; NULL for none */
    ir_instr *face;             /* of a cube */
    ir_instr *heading[2];       /* a quarter of the way to a later wave's coordinates; NULL if unknown */
    ir_instr *is_linear;        /* a bool; often a constant */
} raster_sample_point;

/* A float of the raster_sampler. */
#define raster_sampler_number(t, field) \
    raster_read((t)->b, IR_F32, (t)->sampler_state, NULL, offsetof(raster_sampler, field))

/* One component of an operand, as a scalar type of the same kind. A shader that the specification forbids may
 * bring fewer than its image has dimensions; the others are 0. */
ir_instr *raster_component(ir_builder *b, ir_instr *vector, unsigned index, ir_type type);

/* 0 for a view with no levels. */
ir_instr *raster_last_level(const raster_texture *t);
/* `level` is in range. */
raster_level_values raster_load_level(const raster_texture *t, ir_instr *level);
ir_instr *raster_load_texel(const raster_texture *t, ir_instr *offset);

/* The filtered channels at one level, in the format's own units. Any coordinate, NaN too, stays inside the
 * image. */
void raster_filter_level(const raster_texture *t, const raster_sample_point *point, ir_instr *level,
                         ir_instr *channels[4]);
/* From those units to a shader's value. */
ir_instr *raster_scale_filtered(const raster_texture *t, ir_instr *value, unsigned channel);
/* The lesser or the greater, for a sampler that does not average. */
ir_instr *raster_reduce(const raster_texture *t, ir_instr *x, ir_instr *y);

/* The channels of the four texels that a linear filter takes from the first level, with x varying fastest. */
void raster_gather_corners(const raster_texture *t, const raster_sample_point *point,
                           ir_instr *corners[4][4]);
