#include "raster/kernel/sampler/shared_footprint.h"

enum {
    MAX_ROWS = 3,
    BYTES_AHEAD = 192, /* a tile reads too many rows at once for the CPU to follow them by itself */
};

/* Texels of 8-bit channels are as cheap to load and take apart a lane at a time. */
bool raster_has_windows(const raster_texture *t)
{
    return t->grid.quad_columns && t->image->has_one_level && t->dimensions == 2 && !t->is_cube &&
           t->format->encoding == RASTER_SFLOAT && raster_channel_mask(t->format) == 0xf && !t->reference &&
           !t->sampler->reduction;
}

ir_instr *raster_from_first_lane(ir_builder *b, ir_instr *value)
{
    return ir_emit(b, IR_OP_SHUFFLE, value->type, value, ir_i32(b, 0));
}

ir_instr *raster_fits_windows(const raster_texture *t, ir_instr *const positions[2], ir_instr *is_at_edge)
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

/* Finds the addresses of the windows' rows, which the wave shares. Returns each quad's offset from those. */
static ir_instr *locate_rows(const raster_texture *t, ir_instr *first_offset, ir_instr *row_pitch,
                             ir_instr *rows[MAX_ROWS])
{
    ir_builder *b = t->b;
    ir_instr *place = ir_iadd(b, raster_mul_imm(b, t->grid.places[0], t->format->size),
                              ir_imul(b, t->grid.places[1], row_pitch));
    ir_instr *offset =
        ir_emit(b, IR_OP_SHUFFLE, IR_I32, place, raster_mul_imm(b, raster_nullary(b, IR_OP_QUAD_ID), 4));
    ir_instr *origin = ir_isub(b, first_offset, raster_from_first_lane(b, place));
    rows[0] = ir_iadd(b, t->memory, ir_iconvert(b, IR_I64, origin));
    for (unsigned y = 0; y < 4 / t->grid.quad_columns; y++) {
        ir_emit(b, IR_OP_PREFETCH, IR_VOID, ir_iadd(b, rows[y], ir_const_bits(b, IR_I64, BYTES_AHEAD)),
                offset);
        rows[y + 1] = ir_iadd(b, rows[y], ir_uconvert(b, IR_I64, row_pitch));
    }
    return offset;
}

static ir_instr *load_texel(const raster_texture *t, ir_instr *row, unsigned x, ir_instr *offset)
{
    ir_builder *b = t->b;
    ir_type type = t->format->channels[0].bits == 16 ? IR_F16 : IR_F32;
    ir_instr *address = ir_iadd(b, row, ir_const_bits(b, IR_I64, (uint64_t)x * t->format->size));
    return ir_fconvert(b, IR_F32, ir_emit(b, IR_OP_LOAD_QUAD, type, address, offset));
}

/* Adds the window's texel to the sum of each lane whose footprint has it. */
static void add_texel(const raster_texture *t, ir_instr *texel, unsigned x, unsigned y,
                      ir_instr *const weights[4], ir_instr *sums[4])
{
    for (unsigned lane = 0; lane < 4; lane++) {
        unsigned column = x - lane % t->grid.quad_columns, row = y - lane / t->grid.quad_columns;
        if (column > 1 || row > 1)
            continue;
        ir_instr *weight = weights[2 * row + column];
        sums[lane] = row || column ? ir_ffma(t->b, texel, weight, sums[lane]) : ir_fmul(t->b, texel, weight);
    }
}

/* Lane k of value i becomes lane i of value k. Each step swaps one bit of the two numbers. */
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

void raster_filter_windows(const raster_texture *t, ir_instr *offset, ir_instr *row_pitch,
                           ir_instr *const weights[4], ir_instr *channels[4])
{
    ir_instr *rows[MAX_ROWS] = {0}, *quad_offset = locate_rows(t, offset, row_pitch, rows);
    for (unsigned y = 0; y <= 4 / t->grid.quad_columns; y++) {
        for (unsigned x = 0; x <= t->grid.quad_columns; x++)
            add_texel(t, load_texel(t, rows[y], x, quad_offset), x, y, weights, channels);
    }
    transpose_quads(t->b, channels);
}
