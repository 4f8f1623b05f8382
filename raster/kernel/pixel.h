/* A wave's pixels, as IR: where they are, their triangle's planes, and their depth and colour in the tile. */
#pragma once

#include "raster/kernel/idioms.h"
#include "raster/kernel/kernel.h"

#define raster_fragment_param(b, type, field) raster_param(b, type, raster_fragment_params, field)

typedef struct raster_pixels {
    ir_builder *b;
    ir_instr *triangles, *triangle; /* the address and offset of its raster_triangle */
    ir_instr *position, *is_covered;
    ir_instr *x, *y; /* i32, in the tile */
    ir_instr *planes[4];
} raster_pixels;

/* `quad` is each lane's raster_quad, as two words. */
raster_pixels raster_locate_pixels(ir_builder *b, ir_instr *quad);

/* The pixels' texels in one of the tile's buffers. */
ir_instr *raster_load_pixels(const raster_pixels *p, const raster_format *format, ir_instr *buffer);
void raster_store_pixels(const raster_pixels *p, ir_instr *buffer, ir_instr *texels, ir_instr *mask);

ir_instr *raster_test_depth(const raster_pixels *p, const raster_depth_key *key, ir_instr *z);
/* Does nothing unless the key asks for writes. */
void raster_write_depth(const raster_pixels *p, const raster_depth_key *key, ir_instr *z, ir_instr *mask);

/* Blends `color` into a target, in the lanes of `mask`. `uniforms` is the draw's raster_uniforms. */
void raster_write_color(const raster_pixels *p, const raster_target_key *key, ir_instr *buffer,
                        ir_instr *uniforms, ir_instr *const color[4], ir_instr *mask);
