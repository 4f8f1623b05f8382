/* Bilinear filtering with one footprint shared by the four lanes of a quad.
 *
 * When neighbouring pixels sample neighbouring texels, their 2x2 footprints overlap. A 2x2 quad then touches
 * only 3x3 texels, where the general filter would load 16. (In a compute shader, four lanes in a row touch
 * 5x2.)
 *
 *   A B C      pixel 0 = w0 * A + w1 * B + w2 * D + w3 * E
 *   D E F      pixel 1 = w0 * B + w1 * C + w2 * E + w3 * F
 *   G H I      pixel 2 = w0 * D + w1 * E + w2 * G + w3 * H
 *              pixel 3 = w0 * E + w1 * F + w2 * H + w3 * I
 *
 * Normally each lane holds one pixel, so every RGBA texel that is loaded must be transposed into separate
 * values for red, green, blue and alpha. Here the quad's lanes hold the four channels instead, which is how a
 * texel lies in memory. Each of the nine texels is one plain vector load, and is added to the sums of the
 * pixels that use it. That leaves four sums, one for each pixel, with a channel in each lane. A single 4x4
 * transpose at the end turns them into one value for each channel, with a pixel in each lane.
 *
 * Each pixel's terms are added in the same order as in filter.c, so the result has the same bits.
 */
#include "raster/kernel/sampler/shared_footprint.h"

enum {
    MAX_ROWS = RASTER_QUAD_SIZE + 1,
    /* How far ahead to prefetch along a row. A tile reads more rows at once than the CPU's prefetcher tracks.
     */
    BYTES_AHEAD = 192,
};

/* Only RGBA formats of 16- or 32-bit floats gain. Texels with 8-bit channels are just as cheap to load and
 * unpack a lane at a time. */
bool raster_can_share_footprint(const raster_texture *t)
{
    return t->grid.quad_columns && t->image->has_one_level && t->dimensions == 2 && !t->is_cube &&
           t->format->encoding == RASTER_SFLOAT && raster_channel_mask(t->format) == RASTER_ALL_CHANNELS &&
           !t->reference && !t->sampler->reduction;
}

ir_instr *raster_from_first_lane(ir_builder *b, ir_instr *value)
{
    return ir_emit(b, IR_OP_SHUFFLE, value->type, value, ir_i32(b, 0));
}

ir_instr *raster_fits_shared_footprint(const raster_texture *t, ir_instr *const positions[2],
                                       ir_instr *is_at_edge)
{
    ir_builder *b = t->b;
    ir_instr *fits = ir_not(b, is_at_edge), *bits = ir_i32(b, b->fn->module->profile->subtexel_bits);
    for (unsigned d = 0; d < 2; d++) {
        ir_instr *origin = ir_isub(b, positions[d], ir_shl(b, t->grid.places[d], bits));
        fits = ir_and(b, fits, ir_ieq(b, origin, raster_from_first_lane(b, origin)));
    }
    ir_instr *count =
        ir_iadd(b, ir_bit_count(b, ir_ballot(b, fits, 0)), ir_bit_count(b, ir_ballot(b, fits, 1)));
    return ir_ieq(b, ir_uconvert(b, IR_I32, count), raster_nullary(b, IR_OP_WAVE_WIDTH));
}

/* Finds the address of each row of the footprint of a quad at the grid's origin. These are the same for the
 * whole wave. Returns each quad's byte offset from them. */
static ir_instr *locate_rows(const raster_texture *t, ir_instr *first_offset, ir_instr *row_pitch,
                             ir_instr *rows[MAX_ROWS])
{
    ir_builder *b = t->b;
    ir_instr *place = ir_iadd(b, raster_mul_imm(b, t->grid.places[0], t->format->size),
                              ir_imul(b, t->grid.places[1], row_pitch));
    ir_instr *offset = ir_emit(b, IR_OP_SHUFFLE, IR_I32, place,
                               raster_mul_imm(b, raster_nullary(b, IR_OP_QUAD_ID), RASTER_QUAD_PIXELS));
    ir_instr *origin = ir_isub(b, first_offset, raster_from_first_lane(b, place));
    rows[0] = ir_iadd(b, t->memory, ir_iconvert(b, IR_I64, origin));
    for (unsigned y = 0; y < RASTER_QUAD_PIXELS / t->grid.quad_columns; y++) {
        ir_emit(b, IR_OP_PREFETCH, IR_VOID, ir_iadd(b, rows[y], ir_const_bits(b, IR_I64, BYTES_AHEAD)),
                offset);
        rows[y + 1] = ir_iadd(b, rows[y], ir_uconvert(b, IR_I64, row_pitch));
    }
    return offset;
}

/* Loads texel `x` of a row of each quad's footprint, with channel k in the quad's lane k. */
static ir_instr *load_texel(const raster_texture *t, ir_instr *row, unsigned x, ir_instr *offset)
{
    ir_builder *b = t->b;
    ir_type type = t->format->channels[0].bits == 16 ? IR_F16 : IR_F32;
    ir_instr *address = ir_iadd(b, row, ir_const_bits(b, IR_I64, (uint64_t)x * t->format->size));
    return ir_fconvert(b, IR_F32, ir_emit(b, IR_OP_LOAD_QUAD, type, address, offset));
}

/* Adds texel (x, y) of the shared footprint to the sum of each pixel whose own 2x2 footprint includes it. A
 * negative `column` or `row` wraps to a large number, and is skipped too. */
static void add_texel(const raster_texture *t, ir_instr *texel, unsigned x, unsigned y,
                      ir_instr *const weights[4], ir_instr *sums[4])
{
    for (unsigned pixel = 0; pixel < RASTER_QUAD_PIXELS; pixel++) {
        unsigned column = x - pixel % t->grid.quad_columns, row = y - pixel / t->grid.quad_columns;
        if (column > 1 || row > 1)
            continue;
        ir_instr *weight = weights[2 * row + column];
        sums[pixel] =
            row || column ? ir_ffma(t->b, texel, weight, sums[pixel]) : ir_fmul(t->b, texel, weight);
    }
}

/* A 4x4 transpose within each quad: lane k of value i becomes lane i of value k. Each of the two steps
 * exchanges one bit of the lane's number with that bit of the value's index. */
static void transpose_quads(ir_builder *b, ir_instr *values[4])
{
    for (unsigned bit = 1; bit <= 2; bit *= 2) {
        ir_instr *lane = raster_nullary(b, IR_OP_LANE_ID);
        ir_instr *is_upper = ir_ine(b, raster_and_imm(b, lane, bit), ir_i32(b, 0));
        ir_instr *partner = ir_xor(b, lane, ir_i32(b, bit));
        for (unsigned i = 0; i < 4; i++) {
            if (i & bit)
                continue;
            ir_instr *lower = values[i], *upper = values[i | bit];
            values[i] = ir_select(b, is_upper, ir_emit(b, IR_OP_SHUFFLE, IR_F32, upper, partner), lower);
            values[i | bit] =
                ir_select(b, is_upper, upper, ir_emit(b, IR_OP_SHUFFLE, IR_F32, lower, partner));
        }
    }
}

void raster_filter_shared_footprint(const raster_texture *t, ir_instr *offset, ir_instr *row_pitch,
                                    ir_instr *const weights[4], ir_instr *channels[4])
{
    ir_instr *rows[MAX_ROWS] = {0}, *quad_offset = locate_rows(t, offset, row_pitch, rows);
    for (unsigned y = 0; y <= RASTER_QUAD_PIXELS / t->grid.quad_columns; y++) {
        for (unsigned x = 0; x <= t->grid.quad_columns; x++)
            add_texel(t, load_texel(t, rows[y], x, quad_offset), x, y, weights, channels);
    }
    transpose_quads(t->b, channels);
}
