#include "raster/kernel/pixel/pixel.h"

#include "raster/kernel/sample_positions.h"
#include "raster/kernel/texel.h"

static raster_planes read_planes(const raster_pixels *p, size_t field)
{
    ir_instr *all =
        raster_read(p->b, ir_type_vector(IR_F32, RASTER_PLANE_COUNT), p->triangles, p->triangle, field);
    raster_planes planes;
    for (unsigned i = 0; i < RASTER_PLANE_COUNT; i++)
        planes.values[i] = ir_extract(p->b, all, i);
    return planes;
}

static raster_planes move_planes(const raster_pixels *p, raster_planes planes, ir_instr *dx, ir_instr *dy)
{
    raster_planes per_x = read_planes(p, offsetof(raster_triangle, per_x));
    raster_planes per_y = read_planes(p, offsetof(raster_triangle, per_y));
    for (unsigned i = 0; i < RASTER_PLANE_COUNT; i++) {
        ir_instr *along_x = ir_ffma(p->b, per_x.values[i], dx, planes.values[i]);
        planes.values[i] = ir_ffma(p->b, per_y.values[i], dy, along_x);
    }
    return planes;
}

void raster_find_planes(raster_pixels *p)
{
    ir_builder *b = p->b;
    ir_instr *origin = raster_read(b, ir_type_vector(IR_F32, 2), p->triangles, p->triangle,
                                   offsetof(raster_triangle, origin));
    raster_planes at_origin = read_planes(p, offsetof(raster_triangle, at_origin));
    ir_instr *dx = ir_fsub(b, ir_i2f(b, IR_F32, p->x), ir_extract(b, origin, 0));
    ir_instr *dy = ir_fsub(b, ir_i2f(b, IR_F32, p->y), ir_extract(b, origin, 1));
    p->planes = p->centre = move_planes(p, at_origin, dx, dy);
}

raster_pixels raster_locate_pixels(ir_builder *b, ir_instr *quad, bool is_multisampled)
{
    ir_instr *head = ir_extract(b, quad, 0), *word = ir_extract(b, quad, 1);
    ir_instr *lane = raster_and_imm(b, raster_nullary(b, IR_OP_LANE_ID), 3);
    const uint32_t even = RASTER_TILE_SIZE - 2;
    raster_pixels p = {
        .b = b,
        .triangles = raster_fragment_param(b, IR_I64, triangles),
        .triangle = raster_mul_imm(b, raster_and_imm(b, head, UINT16_MAX), sizeof(raster_triangle)),
        .position = raster_and_imm(b, word, UINT16_MAX),
        .sample_count = is_multisampled ? RASTER_MAX_SAMPLES : 1,
        .coverage = word,
        .rasterized = is_multisampled ? head : word,
        .first_bit = ir_shl(b, ir_i32(b, 1 << 16), lane),
        .x = ir_or(b, raster_and_imm(b, ir_iadd(b, word, word), even), raster_and_imm(b, lane, 1)),
        .y = ir_or(b, raster_and_imm(b, ir_ushr(b, word, ir_i32(b, RASTER_TILE_ROW_SHIFT - 1)), even),
                   ir_ushr(b, lane, ir_i32(b, 1))),
    };
    raster_find_planes(&p);
    return p;
}

raster_pixels raster_pick_sample(const raster_pixels *p, ir_instr *sample)
{
    ir_builder *b = p->b;
    raster_pixels picked = *p;
    if (p->sample_count == 1)
        return picked;
    picked.sample_count = 1;
    ir_instr **position = p->first_position ? &picked.first_position : &picked.position;
    *position = ir_iadd(b, *position, raster_mul_imm(b, sample, RASTER_TILE_QUADS));
    picked.first_bit = ir_shl(b, p->first_bit, raster_mul_imm(b, sample, 4));
    picked.planes = raster_planes_at(p, raster_offset_of_sample(b, sample));
    return picked;
}

ir_instr *raster_has_sample(const raster_pixels *p, ir_instr *word, unsigned sample)
{
    if (p->first_position)
        return ir_bool(p->b, true);
    ir_instr *bit = ir_shl(p->b, p->first_bit, ir_i32(p->b, 4 * sample));
    return ir_ieq(p->b, ir_and(p->b, word, bit), bit);
}

ir_instr *raster_offset_of_sample(ir_builder *b, ir_instr *sample)
{
    ir_instr *offset[2] = {ir_f32(b, 0), ir_f32(b, 0)};
    for (unsigned s = 0; s < RASTER_MAX_SAMPLES; s++) {
        ir_instr *is_it = ir_ieq(b, sample, ir_i32(b, s));
        for (unsigned axis = 0; axis < 2; axis++) {
            float pixels = (float)raster_sample_offset(s, axis) / (1 << RASTER_SUBPIXEL_BITS);
            offset[axis] = ir_select(b, is_it, ir_f32(b, pixels), offset[axis]);
        }
    }
    return ir_vec(b, 2, offset);
}

raster_planes raster_planes_at(const raster_pixels *p, ir_instr *offset)
{
    ir_instr *dx = ir_extract(p->b, offset, 0), *dy = ir_extract(p->b, offset, 1);
    return move_planes(p, p->centre, dx, dy);
}

ir_instr *raster_is_front_facing(const raster_pixels *p)
{
    ir_instr *front =
        raster_read(p->b, IR_I32, p->triangles, p->triangle, offsetof(raster_triangle, front_facing));
    return ir_ine(p->b, front, ir_i32(p->b, 0));
}

static ir_instr *quad_offset(ir_builder *b, ir_instr *position, ir_type texel)
{
    return raster_mul_imm(b, position, 4 * ir_type_count(texel) * ir_type_bits(texel) / 8);
}

/* A block's quads are at constant offsets from this, so neighbours can be moved as one. */
static ir_instr *wave_address(const raster_pixels *p, ir_instr *buffer, ir_type texel)
{
    ir_builder *b = p->b;
    return p->first_position
               ? ir_iadd(b, buffer, ir_uconvert(b, IR_I64, quad_offset(b, p->first_position, texel)))
               : buffer;
}

static ir_instr *load_texels(const raster_pixels *p, ir_instr *buffer, ir_type type)
{
    ir_instr *address = wave_address(p, buffer, type);
    return ir_emit(p->b, IR_OP_LOAD_QUAD, type, address, quad_offset(p->b, p->position, type));
}

ir_instr *raster_load_pixels(const raster_pixels *p, const raster_format *format, ir_instr *buffer)
{
    return load_texels(p, buffer, raster_texel_type(format));
}

/* No two quads of a block share a place, so the mask can be applied to the whole wave at once. */
static ir_instr *merge_texels(const raster_pixels *p, ir_instr *buffer, ir_instr *texels, ir_instr *mask)
{
    ir_instr *old = load_texels(p, buffer, texels->type), *elements[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < ir_type_count(texels->type); i++)
        elements[i] = ir_select(p->b, mask, ir_extract(p->b, texels, i), ir_extract(p->b, old, i));
    return ir_vec(p->b, ir_type_count(texels->type), elements);
}

void raster_store_pixels(const raster_pixels *p, ir_instr *buffer, ir_instr *texels, ir_instr *mask)
{
    if (p->first_position) {
        texels = merge_texels(p, buffer, texels, mask);
        mask = ir_bool(p->b, true);
    }
    ir_instr *address = wave_address(p, buffer, texels->type);
    ir_emit(p->b, IR_OP_STORE_QUAD, IR_VOID, address, quad_offset(p->b, p->position, texels->type), texels,
            mask);
}
