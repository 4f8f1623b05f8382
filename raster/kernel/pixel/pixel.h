/* The pixels of a wave, as IR values: where they are, what their triangle's plane equations give there, and
 * how they are tested and written in the tile. pixel.c locates them, depth.c tests them and blend.c writes
 * their colours.
 *
 * Tests and blending handle one sample at a time. With MSAA, a kernel emits them once for each result of
 * raster_pick_sample, and common subexpression elimination merges the work that the samples share.
 */
#pragma once

#include "raster/kernel/observe.h"

#define raster_fragment_param(b, type, field) raster_param(b, type, raster_fragment_params, field)

/* The plane equations of a raster_triangle. */
enum {
    RASTER_PLANE_Z,
    RASTER_PLANE_INVERSE_W,
    RASTER_PLANE_BARYCENTRICS, /* two planes: b1/w and b2/w */
    RASTER_PLANE_COUNT = 4
};

/* The values of the four plane equations at one point in each lane. */
typedef struct raster_plane_values {
    ir_instr *values[RASTER_PLANE_COUNT];
} raster_plane_values;

/* Where a pixel's samples are. */
typedef struct raster_sample_pattern {
    unsigned count;
    const raster_sample_shifts *shifts;
} raster_sample_pattern;

/* `key` is a fragment key or a depth key. */
#define raster_pattern_of(key) ((raster_sample_pattern){1u << (key)->samples_log2, &(key)->sample_shifts})

typedef struct raster_pixels {
    ir_builder *b;
    ir_instr *triangles, *triangle; /* the array's address, and the lane's byte offset in it */
    ir_instr *position;             /* of the lane's quad in the tile's buffers */
    /* In a block variant, the position of the wave's first quad, which `position` is then relative to. It is
     * the same in all lanes. NULL when the quads come from a list. */
    ir_instr *first_position;
    raster_sample_pattern pattern;
    unsigned sample_count; /* the pattern's, or 1 once a sample is picked */
    /* 32-bit words that hold the quad's `coverage` and `rasterized`, and a mask of the bit in them for the
     * lane's first sample. A block variant has no such words, because every sample is covered. */
    ir_instr *coverage, *rasterized, *first_bit;
    ir_instr *x, *y;            /* i32, in the tile */
    raster_plane_values centre; /* at the pixel's centre */
    raster_plane_values planes; /* at the picked sample, or at the centre if none is picked */
} raster_pixels;

/* The type of a quad in a list: two words for each of its records. */
static inline ir_type raster_quad_type(unsigned sample_count)
{
    return ir_type_vector(IR_I32, 2 * raster_quad_records(sample_count));
}

/* The pixels of a wave whose quads come from a list. `quad` is each lane's. */
raster_pixels raster_locate_pixels(ir_builder *b, ir_instr *quad, raster_sample_pattern pattern);
/* Sets `centre` and `planes`, from the triangle, `x` and `y`. */
void raster_evaluate_planes(raster_pixels *p);
/* The same pixels, narrowed to one sample. Pixels that have only one sample are returned unchanged. */
raster_pixels raster_pick_sample(const raster_pixels *p, ir_instr *sample);
/* Whether the lane's bit for `sample` is set in `word`, which is p->coverage or p->rasterized. */
ir_instr *raster_has_sample(const raster_pixels *p, ir_instr *word, unsigned sample);
/* A sample's offset from the centre of its pixel, as an f32x2. Zero if there is no such sample. */
ir_instr *raster_offset_of_sample(const raster_pixels *p, ir_instr *sample);
/* The planes' values at `offset`, an f32x2 in pixels from the pixel's centre. */
raster_plane_values raster_planes_at(const raster_pixels *p, ir_instr *offset);
ir_instr *raster_is_front_facing(const raster_pixels *p);

/* These load and store the texels of the pixels' first sample, in one of the tile's buffers. */
ir_instr *raster_load_pixels(const raster_pixels *p, const raster_format *format, ir_instr *buffer);
void raster_store_pixels(const raster_pixels *p, ir_instr *buffer, ir_instr *texels, ir_instr *mask);

/* The outcome of the depth bounds, stencil and depth tests for a sample, assuming that it is covered. */
typedef struct raster_test_result {
    ir_instr *is_in_bounds, *passes;
    ir_instr *depth, *stencil; /* the texels to write */
    /* For a trace. The depths are as they are compared, and are NULL without a depth buffer. */
    ir_instr *passes_stencil, *tested_depth, *stored_depth;
} raster_test_result;

/* Runs the tests, and writes nothing. `z` and `reference` are the depth and the stencil reference that the
 * shader exports. Where they are NULL, the interpolated depth and the draw's reference are used. */
raster_test_result raster_test_sample(const raster_pixels *p, const raster_depth_key *key, ir_instr *z,
                                      ir_instr *reference);
/* Writes depth and stencil for the lanes of `mask`, and returns which of those lanes pass. For an occlusion
 * query, each lane that passes adds 1 to the i32 variable `count`. */
ir_instr *raster_apply_test_result(const raster_pixels *p, const raster_depth_key *key,
                                   const raster_test_result *result, ir_instr *mask, ir_instr *count);
/* At the end of a kernel, adds every lane's `count` to the occlusion query's total. */
void raster_add_samples_passed(ir_builder *b, const raster_depth_key *key, ir_instr *count);

/* trace.c: for a traced kernel. */

raster_traced_lanes raster_find_traced_lanes(const raster_pixels *p);
/* Reports the tests of the traced pixel, if `mask` has it. */
void raster_tap_test(const raster_pixels *p, const raster_test_result *result, ir_instr *mask);
/* A bit for each of `masks`, at the place of its sample. `first` is the number of the first, or NULL for 0.
 */
ir_instr *raster_pack_masks(ir_builder *b, ir_instr *const *masks, unsigned count, ir_instr *first);

/* The shader's output for one colour target. `second` is for dual-source blending. */
typedef struct raster_blend_sources {
    ir_instr *first[4], *second[4];
} raster_blend_sources;

/* Applies blending or the logic op, and writes to a colour target in the lanes of `mask`. */
void raster_write_color(const raster_pixels *p, const raster_target_key *key, ir_instr *buffer,
                        const raster_blend_sources *sources, ir_instr *mask);

/* A field of the draw's raster_uniforms. */
#define raster_uniform(b, type, field) \
    raster_read(b, type, raster_fragment_param(b, IR_I64, uniforms), NULL, offsetof(raster_uniforms, field))
