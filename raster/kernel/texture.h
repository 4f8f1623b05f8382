/* Reading texels of one image level, as IR: addressing, fetching and linear filtering. */
#pragma once

#include "raster/kernel/kernel.h"
#include "raster/kernel/texel.h"

typedef struct raster_texture {
    ir_builder *b;
    const raster_format *format; /* NULL for a query */
    const raster_texture_key *sampler;
    ir_instr *view, *memory;
    unsigned dimensions; /* that are filtered; a cube has 2 */
    bool is_cube;
} raster_texture;

/* A raster_level, as values. */
typedef struct raster_level_values {
    ir_instr *offset, *sizes[3], *pitches[3];
} raster_level_values;

/* Where to sample. */
typedef struct raster_sample_point {
    ir_instr *coordinates[3];   /* from 0 to 1 across the image */
    ir_instr *texel_offsets[3]; /* i32 */
    ir_instr *slice;            /* the array layer, or the first face of a cube's; NULL for none */
    ir_instr *face;             /* of a cube */
    ir_instr *is_linear;        /* a bool; often a constant */
} raster_sample_point;

/* `level` is in range. */
raster_level_values raster_load_level(const raster_texture *t, ir_instr *level);
ir_instr *raster_load_texel(const raster_texture *t, ir_instr *offset);

/* The filtered channels at one level, still to be multiplied by raster_decode_scale. Any coordinate, NaN too,
 * stays inside the image. */
void raster_filter_level(const raster_texture *t, const raster_sample_point *point, ir_instr *level,
                         ir_instr *channels[4]);
