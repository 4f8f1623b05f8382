/* Emits the loop nest that walks fully covered blocks.
 *
 * A large triangle covers most of its blocks completely, and for those a list of quads is wasted work. The
 * block variant of a kernel takes a 64-bit mask of blocks instead. It loads no quads and tests no coverage,
 * and a wave's texels are at fixed offsets from one address. All the waves have the same triangle, so
 * loop-invariant code motion hoists the loads of its planes and varyings out of the loops.
 *
 * A block is 4x4 quads. A wave is a rectangle of `across` by `down` quads, as wide as possible:
 *
 *   for each set bit of `blocks`, lowest first
 *       for (column = 0; column < 4; column += across)
 *           for (row = 0; row < 4; row += down)
 *               the kernel's body, for the wave whose first quad is at (column, row)
 *
 * For example, a wave of 8 lanes is 2x1 quads, so a block takes 2 columns of 4 waves. A wave of 16 lanes is
 * 4x1 quads, and needs no column loop. A wave of 64 lanes is the whole block, and needs neither inner loop.
 *
 * The row loop is the innermost because a plane equation adds its x term first. That partial sum is the same
 * all the way down a column, so it is hoisted too.
 */
#include "raster/kernel/pixel/block.h"

#include "raster/kernel/stage/builder.h"

enum {
    QUADS_ACROSS = RASTER_BLOCK_SIZE / RASTER_QUAD_SIZE /* along either side of a block */
};

/* Opens the loop over a block's columns or rows, and returns its counter. If one wave spans the whole side,
 * there is no loop. */
static ir_instr *begin_side(ir_builder *b, unsigned step)
{
    return step < QUADS_ACROSS ? raster_begin_counted_loop(b) : ir_i32(b, 0);
}

static void end_side(ir_builder *b, ir_instr *counter, unsigned step)
{
    if (step < QUADS_ACROSS)
        raster_end_counted_loop(b, counter, ir_i32(b, step), ir_i32(b, QUADS_ACROSS));
}

static ir_instr *position_at(ir_builder *b, ir_instr *column, ir_instr *row)
{
    return ir_iadd(b, column, raster_mul_imm(b, row, 1 << RASTER_TILE_ROW_SHIFT));
}

/* A pixel's x or y in the tile. `first` is the wave's first quad, `quad` is the lane's quad relative to that,
 * and `within` is the pixel's place in its quad. */
static ir_instr *coordinate(ir_builder *b, ir_instr *first, ir_instr *quad, ir_instr *within)
{
    return ir_iadd(b, raster_mul_imm(b, first, RASTER_QUAD_SIZE),
                   ir_iadd(b, raster_mul_imm(b, quad, RASTER_QUAD_SIZE), within));
}

static raster_pixels locate(ir_builder *b, const raster_block_loop *loops, raster_sample_pattern pattern)
{
    ir_instr *blocks_across = ir_i32(b, RASTER_BLOCKS_ACROSS), *across = ir_i32(b, loops->across);
    ir_instr *left =
        ir_iadd(b, raster_mul_imm(b, ir_urem(b, loops->block, blocks_across), QUADS_ACROSS), loops->column);
    ir_instr *top =
        ir_iadd(b, raster_mul_imm(b, ir_udiv(b, loops->block, blocks_across), QUADS_ACROSS), loops->row);
    ir_instr *quad = raster_nullary(b, IR_OP_QUAD_ID), *lane = raster_nullary(b, IR_OP_LANE_ID);
    ir_instr *column = ir_urem(b, quad, across), *row = ir_udiv(b, quad, across);
    raster_pixels p = {
        .b = b,
        .triangles = raster_fragment_param(b, IR_I64, triangles),
        .triangle = ir_i32(b, 0),
        .first_position = position_at(b, left, top),
        .position = position_at(b, column, row),
        .pattern = pattern,
        .sample_count = pattern.count,
        .first_bit = ir_i32(b, 0),
        .x = coordinate(b, left, column, raster_and_imm(b, lane, 1)),
        .y = coordinate(b, top, row, raster_and_imm(b, ir_ushr(b, lane, ir_i32(b, 1)), 1)),
    };
    raster_evaluate_planes(&p);
    return p;
}

raster_pixels raster_begin_blocks(ir_builder *b, unsigned width, raster_sample_pattern pattern,
                                  raster_block_loop *loops)
{
    loops->across = MIN(width / RASTER_QUAD_PIXELS, QUADS_ACROSS);
    loops->down = width / RASTER_QUAD_PIXELS / loops->across;
    loops->remaining = ir_variable(b, raster_fragment_param(b, IR_I64, blocks));
    loops->loop = ir_begin_loop(b);
    loops->loop->flags = IR_DONT_UNROLL;
    ir_instr *remaining = ir_get(b, IR_I64, loops->remaining);
    /* x & -x isolates the lowest set bit. Its index is 63 minus its leading zeros, which xor computes. */
    ir_instr *lowest = ir_and(b, remaining, ir_ineg(b, remaining));
    loops->block = ir_xor(b, ir_uconvert(b, IR_I32, ir_clz(b, lowest)), ir_i32(b, 63));
    ir_set(b, loops->remaining, ir_xor(b, remaining, lowest));
    loops->column = begin_side(b, loops->across);
    loops->row = begin_side(b, loops->down);
    return locate(b, loops, pattern);
}

void raster_end_blocks(ir_builder *b, const raster_block_loop *loops)
{
    end_side(b, loops->row, loops->down);
    end_side(b, loops->column, loops->across);
    ir_break_if(b, ir_ieq(b, ir_get(b, IR_I64, loops->remaining), ir_const_bits(b, IR_I64, 0)), loops->loop);
    ir_end(b, loops->loop);
}
