/* Emits the loads through which sampling reads a raster_view: its level count, the layout of a mip level, and
 * single texels. The filtering itself is in filter.c. */
#include "raster/kernel/sampler/texture.h"

ir_instr *raster_component(ir_builder *b, ir_instr *vector, unsigned index, ir_type type)
{
    if (index >= ir_type_count(vector->type))
        return ir_const_bits(b, type, 0);
    ir_instr *value = ir_extract(b, vector, index);
    return value->type == type
               ? value
               : ir_emit(b, ir_type_is_float(type) ? IR_OP_FCONVERT : IR_OP_ICONVERT, type, value);
}

ir_instr *raster_last_level(const raster_texture *t)
{
    ir_builder *b = t->b;
    ir_instr *count = raster_read(b, IR_I32, t->view, NULL, offsetof(raster_view, image.level_count));
    return ir_imax(b, raster_add_imm(b, count, -1), ir_i32(b, 0));
}

raster_level_values raster_load_level(const raster_texture *t, ir_instr *level)
{
    ir_builder *b = t->b;
    ir_instr *offset = raster_mul_imm(b, level, sizeof(raster_level));
    size_t levels = offsetof(raster_view, image.levels);
    /* Two vector loads fetch the raster_level: (offset, row_pitch, width, height) and (slice_pitch,
     * slices). */
    ir_instr *plane = raster_read(b, ir_type_vector(IR_I32, 4), t->view, offset, levels);
    ir_instr *stack = raster_read(b, ir_type_vector(IR_I32, 2), t->view, offset,
                                  levels + offsetof(raster_level, slice_pitch));
    return (raster_level_values){
        .offset = ir_extract(b, plane, 0),
        .sizes = {ir_extract(b, plane, 2), ir_extract(b, plane, 3), ir_extract(b, stack, 1)},
        .pitches = {ir_i32(b, t->format ? t->format->size : 0), ir_extract(b, plane, 1),
                    ir_extract(b, stack, 0)},
    };
}

ir_instr *raster_load_texel(const raster_texture *t, ir_instr *offset)
{
    return raster_read(t->b, raster_texel_type(t->format), t->memory, offset, 0);
}
