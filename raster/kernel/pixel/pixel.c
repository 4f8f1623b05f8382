/* Finds each lane's pixel from its raster_quad, evaluates the triangle's plane equations there, and addresses
 * the tile's buffers. abi.h draws the coverage bits and the order of a tile's memory. */
#include "raster/kernel/pixel/pixel.h"

#include "raster/kernel/sample_positions.h"
#include "raster/kernel/texel.h"

static raster_plane_values read_planes(const raster_pixels *p, size_t field)
{
    ir_instr *all =
        raster_read(p->b, ir_type_vector(IR_F32, RASTER_PLANE_COUNT), p->triangles, p->triangle, field);
    raster_plane_values planes;
    for (unsigned i = 0; i < RASTER_PLANE_COUNT; i++)
        planes.values[i] = ir_extract(p->b, all, i);
    return planes;
}

/* Given the planes' values at one point, returns their values (dx, dy) pixels away. The x term comes first,
 * which lets block.c's loop over rows hoist it. */
static raster_plane_values move_planes(const raster_pixels *p, raster_plane_values planes, ir_instr *dx,
                                       ir_instr *dy)
{
    raster_plane_values per_x = read_planes(p, offsetof(raster_triangle, per_x));
    raster_plane_values per_y = read_planes(p, offsetof(raster_triangle, per_y));
    for (unsigned i = 0; i < RASTER_PLANE_COUNT; i++) {
        ir_instr *along_x = ir_ffma(p->b, per_x.values[i], dx, planes.values[i]);
        planes.values[i] = ir_ffma(p->b, per_y.values[i], dy, along_x);
    }
    return planes;
}

void raster_evaluate_planes(raster_pixels *p)
{
    ir_builder *b = p->b;
    ir_instr *origin = raster_read(b, ir_type_vector(IR_F32, 2), p->triangles, p->triangle,
                                   offsetof(raster_triangle, origin));
    raster_plane_values at_origin = read_planes(p, offsetof(raster_triangle, at_origin));
    ir_instr *dx = ir_fsub(b, ir_i2f(b, IR_F32, p->x), ir_extract(b, origin, 0));
    ir_instr *dy = ir_fsub(b, ir_i2f(b, IR_F32, p->y), ir_extract(b, origin, 1));
    p->planes = p->centre = move_planes(p, at_origin, dx, dy);
}

/* Joins the upper halves of a word of a quad's first record and the same word of its second. */
static ir_instr *join_records(ir_builder *b, ir_instr *quad, unsigned word)
{
    return ir_or(b, ir_ushr(b, ir_extract(b, quad, word), ir_i32(b, RASTER_COVERAGE_SHIFT)),
                 raster_and_imm(b, ir_extract(b, quad, word + 2), UINT32_MAX << RASTER_COVERAGE_SHIFT));
}

raster_pixels raster_locate_pixels(ir_builder *b, ir_instr *quad, raster_sample_pattern pattern)
{
    ir_instr *first_word = ir_extract(b, quad, 0), *word = ir_extract(b, quad, 1);
    ir_instr *lane = raster_and_imm(b, raster_nullary(b, IR_OP_LANE_ID), RASTER_QUAD_PIXELS - 1);
    /* As in raster_quad_x and raster_quad_y, the quad's x and y are twice the low and high parts of its
     * position. Bit 0 of the lane is then the pixel's column in the quad, and bit 1 is its row. */
    const uint32_t even_coordinate_mask = RASTER_TILE_SIZE - RASTER_QUAD_SIZE;
    raster_pixels p = {
        .b = b,
        .triangles = raster_fragment_param(b, IR_I64, triangles),
        .triangle = raster_mul_imm(b, raster_and_imm(b, first_word, UINT16_MAX), sizeof(raster_triangle)),
        .position = raster_and_imm(b, word, UINT16_MAX),
        .pattern = pattern,
        .sample_count = pattern.count,
        .coverage = word,
        .rasterized = pattern.count > 1 ? first_word : word,
        .first_bit = ir_shl(b, ir_i32(b, 1 << RASTER_COVERAGE_SHIFT), lane),
        .x = ir_or(b, raster_and_imm(b, ir_iadd(b, word, word), even_coordinate_mask),
                   raster_and_imm(b, lane, 1)),
        .y = ir_or(
            b,
            raster_and_imm(b, ir_ushr(b, word, ir_i32(b, RASTER_TILE_ROW_SHIFT - 1)), even_coordinate_mask),
            ir_ushr(b, lane, ir_i32(b, 1))),
    };
    if (raster_quad_records(pattern.count) > 1) {
        p.rasterized = join_records(b, quad, 0);
        p.coverage = join_records(b, quad, 1);
        p.first_bit = ir_shl(b, ir_i32(b, 1), lane);
    }
    raster_evaluate_planes(&p);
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
    picked.first_bit = ir_shl(b, p->first_bit, raster_mul_imm(b, sample, RASTER_QUAD_PIXELS));
    picked.planes = raster_planes_at(p, raster_offset_of_sample(p, sample));
    return picked;
}

ir_instr *raster_has_sample(const raster_pixels *p, ir_instr *word, unsigned sample)
{
    if (p->first_position)
        return ir_bool(p->b, true);
    ir_instr *bit = ir_shl(p->b, p->first_bit, ir_i32(p->b, RASTER_QUAD_PIXELS * sample));
    return ir_ieq(p->b, ir_and(p->b, word, bit), bit);
}

ir_instr *raster_offset_of_sample(const raster_pixels *p, ir_instr *sample)
{
    ir_builder *b = p->b;
    ir_instr *offset[2] = {ir_f32(b, 0), ir_f32(b, 0)};
    for (unsigned s = 0; s < p->pattern.count; s++) {
        ir_instr *is_this_sample = ir_ieq(b, sample, ir_i32(b, s));
        for (unsigned axis = 0; axis < 2; axis++) {
            float pixels =
                (float)raster_sample_offset(p->pattern.count, p->pattern.shifts, s, axis) / RASTER_SUBPIXELS;
            offset[axis] = ir_select(b, is_this_sample, ir_f32(b, pixels), offset[axis]);
        }
    }
    return ir_vec(b, 2, offset);
}

raster_plane_values raster_planes_at(const raster_pixels *p, ir_instr *offset)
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
    return raster_mul_imm(b, position, RASTER_QUAD_PIXELS * ir_type_count(texel) * ir_type_bits(texel) / 8);
}

/* The address that `position` is relative to. In a block variant the quads are at constant offsets from it,
 * so the JIT can load or store neighbouring quads as one vector. */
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

/* Replaces the texels of masked-off lanes with those already in the buffer, so that the store needs no mask.
 * This is safe only in a block variant, where no two quads of a wave have the same position. */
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
