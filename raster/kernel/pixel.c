#include "raster/kernel/pixel.h"

#include "raster/kernel/texel.h"

raster_pixels raster_locate_pixels(ir_builder *b, ir_instr *quad)
{
    ir_instr *word = ir_extract(b, quad, 1), *lane = raster_and_imm(b, raster_nullary(b, IR_OP_LANE_ID), 3);
    ir_instr *lane_bit = ir_shl(b, ir_i32(b, 1 << 16), lane);
    const uint32_t even = RASTER_TILE_SIZE - 2;
    raster_pixels p = {
        .b = b,
        .triangles = raster_fragment_param(b, IR_I64, triangles),
        .triangle =
            raster_mul_imm(b, raster_and_imm(b, ir_extract(b, quad, 0), UINT16_MAX), sizeof(raster_triangle)),
        .position = raster_and_imm(b, word, UINT16_MAX),
        .is_covered = ir_ieq(b, ir_and(b, word, lane_bit), lane_bit),
        .x = ir_or(b, raster_and_imm(b, ir_iadd(b, word, word), even), raster_and_imm(b, lane, 1)),
        .y = ir_or(b, raster_and_imm(b, ir_ushr(b, word, ir_i32(b, RASTER_TILE_ROW_SHIFT - 1)), even),
                   ir_ushr(b, lane, ir_i32(b, 1))),
    };
    ir_type four = ir_type_vector(IR_F32, 4);
    ir_instr *origin =
        raster_read(b, ir_type_vector(IR_F32, 2), p.triangles, p.triangle, offsetof(raster_triangle, origin));
    ir_instr *at_origin = raster_read(b, four, p.triangles, p.triangle, offsetof(raster_triangle, at_origin));
    ir_instr *per_x = raster_read(b, four, p.triangles, p.triangle, offsetof(raster_triangle, per_x));
    ir_instr *per_y = raster_read(b, four, p.triangles, p.triangle, offsetof(raster_triangle, per_y));
    ir_instr *dx = ir_fsub(b, ir_i2f(b, IR_F32, p.x), ir_extract(b, origin, 0));
    ir_instr *dy = ir_fsub(b, ir_i2f(b, IR_F32, p.y), ir_extract(b, origin, 1));
    for (unsigned i = 0; i < 4; i++) {
        ir_instr *along_x = ir_ffma(b, ir_extract(b, per_x, i), dx, ir_extract(b, at_origin, i));
        p.planes[i] = ir_ffma(b, ir_extract(b, per_y, i), dy, along_x);
    }
    return p;
}

static ir_instr *quad_offset(const raster_pixels *p, ir_type texel)
{
    return raster_mul_imm(p->b, p->position, 4 * ir_type_count(texel) * ir_type_bits(texel) / 8);
}

ir_instr *raster_load_pixels(const raster_pixels *p, const raster_format *format, ir_instr *buffer)
{
    ir_type type = raster_texel_type(format);
    return ir_emit(p->b, IR_OP_LOAD_QUAD, type, buffer, quad_offset(p, type));
}

void raster_store_pixels(const raster_pixels *p, ir_instr *buffer, ir_instr *texels, ir_instr *mask)
{
    ir_emit(p->b, IR_OP_STORE_QUAD, IR_VOID, buffer, quad_offset(p, texels->type), texels, mask);
}
