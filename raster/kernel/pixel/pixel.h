/* A wave's pixels, as IR: where they are, their triangle's planes, and their depth and colour in the tile.
 *
 * Tests and blending know of one sample only. A multisampled kernel runs them on each raster_pick_sample, and
 * the passes merge what the samples share. */
#pragma once

#include "raster/kernel/idioms.h"
#include "raster/kernel/kernel.h"

#define raster_fragment_param(b, type, field) raster_param(b, type, raster_fragment_params, field)

enum {
    RASTER_PLANE_Z,
    RASTER_PLANE_INVERSE_W,
    RASTER_PLANE_WEIGHTS, /* two of them */
    RASTER_PLANE_COUNT = 4
};

typedef struct raster_planes {
    ir_instr *values[RASTER_PLANE_COUNT];
} raster_planes;

typedef struct raster_pixels {
    ir_builder *b;
    ir_instr *triangles, *triangle; /* the address and offset of its raster_triangle */
    ir_instr *position;             /* in the tile's buffers, in quads */
    /* NULL for quads from a list. In a block it is uniform, and `position` counts from there. */
    ir_instr *first_position;
    unsigned sample_count;
    /* Words of the raster_quad, and the bit in them that stands for the lane's first sample. A block has
     * all its samples, and no such words. */
    ir_instr *coverage, *rasterized, *first_bit;
    ir_instr *x, *y;      /* i32, in the tile */
    raster_planes centre; /* at the pixel's centre */
    raster_planes planes; /* at the sample, if one has been picked; else there too */
} raster_pixels;

/* `quad` is each lane's raster_quad, as two words. */
raster_pixels raster_locate_pixels(ir_builder *b, ir_instr *quad, bool is_multisampled);
/* Sets the planes from the triangle, `x` and `y`. */
void raster_find_planes(raster_pixels *p);
/* The same pixels, with only that sample. Pixels that have just one come back as they are. */
raster_pixels raster_pick_sample(const raster_pixels *p, ir_instr *sample);
/* Whether `word`, which is their `coverage` or `rasterized`, has one of the pixels' samples. */
ir_instr *raster_has_sample(const raster_pixels *p, ir_instr *word, unsigned sample);
/* A sample's offset from the centre of a multisampled pixel, as an f32x2. Zero if there is no such sample. */
ir_instr *raster_offset_of_sample(ir_builder *b, ir_instr *sample);
/* `offset` is an f32x2, from the pixel's centre. */
raster_planes raster_planes_at(const raster_pixels *p, ir_instr *offset);
ir_instr *raster_is_front_facing(const raster_pixels *p);

/* The texels of the pixels' first sample in one of the tile's buffers. */
ir_instr *raster_load_pixels(const raster_pixels *p, const raster_format *format, ir_instr *buffer);
void raster_store_pixels(const raster_pixels *p, ir_instr *buffer, ir_instr *texels, ir_instr *mask);

/* What the tests make of a sample, should it turn out to be covered. */
typedef struct raster_verdict {
    ir_instr *is_in_bounds, *passes;
    ir_instr *depth, *stencil; /* the texels to write */
} raster_verdict;

/* `z` and the stencil `reference` are the shader's, or NULL. */
raster_verdict raster_test_sample(const raster_pixels *p, const raster_depth_key *key, ir_instr *z,
                                  ir_instr *reference);
/* Writes depth and stencil in the lanes of `mask`, and returns those that pass. They are added to `count`, an
 * i32 variable that raster_report_count hands over when the kernel ends. */
ir_instr *raster_apply_verdict(const raster_pixels *p, const raster_depth_key *key,
                               const raster_verdict *verdict, ir_instr *mask, ir_instr *count);
void raster_report_count(ir_builder *b, const raster_depth_key *key, ir_instr *count);

/* What the shader gives a colour target. */
typedef struct raster_sources {
    ir_instr *first[4], *second[4];
} raster_sources;

/* Blends into a target, in the lanes of `mask`. */
void raster_write_color(const raster_pixels *p, const raster_target_key *key, ir_instr *buffer,
                        const raster_sources *sources, ir_instr *mask);

/* A field of the draw's raster_uniforms. */
#define raster_uniform(b, type, field) \
    raster_read(b, type, raster_fragment_param(b, IR_I64, uniforms), NULL, offsetof(raster_uniforms, field))
