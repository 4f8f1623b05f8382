/* The triangle is the same in every wave, so the passes take its planes and varyings out of the loops. Rows
 * are the innermost loop, since a plane is moved along x first. */
#include "raster/kernel/pixel/block.h"

#include "raster/kernel/stage/builder.h"

enum {
    SIDE = RASTER_BLOCK_SIZE / 2 /* in quads */
};

/* Where one step takes in the whole side, there is no loop. */
static ir_instr *begin_side(ir_builder *b, unsigned step)
{
    return step < SIDE ? raster_begin_count(b) : ir_i32(b, 0);
}

static void end_side(ir_builder *b, ir_instr *counter, unsigned step)
{
    if (step < SIDE)
        raster_end_count(b, counter, ir_i32(b, step), ir_i32(b, SIDE));
}

static ir_instr *position_at(ir_builder *b, ir_instr *column, ir_instr *row)
{
    return ir_iadd(b, column, raster_mul_imm(b, row, 1 << RASTER_TILE_ROW_SHIFT));
}

/* A pixel's x or y, from the first quad of its wave, its quad there, and its place in that. */
static ir_instr *coordinate(ir_builder *b, ir_instr *first, ir_instr *quad, ir_instr *within)
{
    return ir_iadd(b, raster_mul_imm(b, first, 2), ir_iadd(b, raster_mul_imm(b, quad, 2), within));
}

static raster_pixels locate(ir_builder *b, const raster_block_walk *walk, bool is_multisampled)
{
    ir_instr *blocks_across = ir_i32(b, RASTER_BLOCKS_ACROSS), *across = ir_i32(b, walk->across);
    ir_instr *left =
        ir_iadd(b, raster_mul_imm(b, ir_urem(b, walk->block, blocks_across), SIDE), walk->column);
    ir_instr *top = ir_iadd(b, raster_mul_imm(b, ir_udiv(b, walk->block, blocks_across), SIDE), walk->row);
    ir_instr *quad = raster_nullary(b, IR_OP_QUAD_ID), *lane = raster_nullary(b, IR_OP_LANE_ID);
    ir_instr *column = ir_urem(b, quad, across), *row = ir_udiv(b, quad, across);
    raster_pixels p = {
        .b = b,
        .triangles = raster_fragment_param(b, IR_I64, triangles),
        .triangle = ir_i32(b, 0),
        .first_position = position_at(b, left, top),
        .position = position_at(b, column, row),
        .sample_count = is_multisampled ? RASTER_MAX_SAMPLES : 1,
        .first_bit = ir_i32(b, 0),
        .x = coordinate(b, left, column, raster_and_imm(b, lane, 1)),
        .y = coordinate(b, top, row, raster_and_imm(b, ir_ushr(b, lane, ir_i32(b, 1)), 1)),
    };
    raster_find_planes(&p);
    return p;
}

raster_pixels raster_begin_blocks(ir_builder *b, unsigned width, bool is_multisampled,
                                  raster_block_walk *walk)
{
    walk->across = MIN(width / 4, SIDE);
    walk->down = width / 4 / walk->across;
    walk->left = ir_variable(b, raster_fragment_param(b, IR_I64, blocks));
    walk->loop = ir_begin_loop(b);
    walk->loop->flags = IR_DONT_UNROLL;
    ir_instr *left = ir_get(b, IR_I64, walk->left);
    ir_instr *lowest = ir_and(b, left, ir_ineg(b, left));
    walk->block = ir_xor(b, ir_uconvert(b, IR_I32, ir_clz(b, lowest)), ir_i32(b, 63));
    ir_set(b, walk->left, ir_xor(b, left, lowest));
    walk->column = begin_side(b, walk->across);
    walk->row = begin_side(b, walk->down);
    return locate(b, walk, is_multisampled);
}

void raster_end_blocks(ir_builder *b, const raster_block_walk *walk)
{
    end_side(b, walk->row, walk->down);
    end_side(b, walk->column, walk->across);
    ir_break_if(b, ir_ieq(b, ir_get(b, IR_I64, walk->left), ir_const_bits(b, IR_I64, 0)), walk->loop);
    ir_end(b, walk->loop);
}
