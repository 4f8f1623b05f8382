#include "raster/kernel/window.h"

enum {
    MAX_ROWS = 3,
    MAX_COLUMNS = 5,
    BYTES_AHEAD = 192, /* a tile reads too many rows at once for the CPU to follow them by itself */
};

/* Texels of 8-bit channels are as cheap to load and take apart a lane at a time. */
bool raster_has_windows(const raster_texture *t)
{
    return t->quad_columns && t->image->has_one_level && t->dimensions == 2 && !t->is_cube &&
           t->format->encoding == RASTER_SFLOAT && raster_channel_mask(t->format) == 0xf && !t->reference &&
           !t->sampler->reduction;
}

ir_instr *raster_from_first_lane(ir_builder *b, ir_instr *value)
{
    ir_instr *first = raster_mul_imm(b, raster_nullary(b, IR_OP_QUAD_ID), 4);
    return ir_emit(b, IR_OP_SHUFFLE, value->type, value, first);
}

ir_instr *raster_fits_windows(const raster_texture *t, ir_instr *const positions[2], ir_instr *slice,
                              ir_instr *is_at_edge)
{
    ir_builder *b = t->b;
    ir_instr *columns = ir_i32(b, t->quad_columns),
             *lane = raster_and_imm(b, raster_nullary(b, IR_OP_LANE_ID), 3);
    ir_instr *texels[2] = {ir_urem(b, lane, columns), ir_udiv(b, lane, columns)};
    ir_instr *fits = ir_not(b, is_at_edge);
    for (unsigned d = 0; d < 2; d++) {
        ir_instr *step = ir_shl(b, texels[d], ir_i32(b, b->fn->module->profile->subtexel_bits));
        fits = ir_and(b, fits,
                      ir_ieq(b, positions[d], ir_iadd(b, raster_from_first_lane(b, positions[d]), step)));
    }
    if (slice)
        fits = ir_and(b, fits, ir_ieq(b, slice, raster_from_first_lane(b, slice)));
    ir_instr *count =
        ir_iadd(b, ir_bit_count(b, ir_ballot(b, fits, 0)), ir_bit_count(b, ir_ballot(b, fits, 1)));
    return ir_ieq(b, ir_uconvert(b, IR_I32, count), raster_nullary(b, IR_OP_WAVE_WIDTH));
}

static void load_window(const raster_texture *t, ir_instr *offset, ir_instr *row_pitch,
                        ir_instr *window[MAX_ROWS][MAX_COLUMNS])
{
    ir_builder *b = t->b;
    ir_type type = t->format->channels[0].bits == 16 ? IR_F16 : IR_F32;
    ir_instr *row = t->memory;
    for (unsigned y = 0; y <= 4 / t->quad_columns; y++) {
        for (unsigned x = 0; x <= t->quad_columns; x++) {
            ir_instr *address = ir_iadd(b, row, ir_const_bits(b, IR_I64, (uint64_t)x * t->format->size));
            window[y][x] = ir_fconvert(b, IR_F32, ir_emit(b, IR_OP_LOAD_QUAD, type, address, offset));
        }
        if (y < 4 / t->quad_columns)
            ir_emit(b, IR_OP_PREFETCH, IR_VOID, ir_iadd(b, row, ir_const_bits(b, IR_I64, BYTES_AHEAD)),
                    offset);
        row = ir_iadd(b, row, ir_uconvert(b, IR_I64, row_pitch));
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
    ir_builder *b = t->b;
    ir_instr *window[MAX_ROWS][MAX_COLUMNS] = {0};
    load_window(t, offset, row_pitch, window);
    for (unsigned corner = 0; corner < 4; corner++) {
        for (unsigned lane = 0; lane < 4; lane++) {
            ir_instr *texel =
                window[lane / t->quad_columns + corner / 2][lane % t->quad_columns + corner % 2];
            channels[lane] = corner ? ir_ffma(b, texel, weights[corner], channels[lane])
                                    : ir_fmul(b, texel, weights[corner]);
        }
    }
    transpose_quads(b, channels);
}
