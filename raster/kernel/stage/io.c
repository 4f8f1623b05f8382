/* Addresses in the memory between stages, whose layout shader.h describes. A computed vertex or word is
 * clamped to its array, so that no shader can reach another primitive's memory. */
#include "raster/kernel/stage/io.h"

void raster_store_outputs(raster_builder *builder, ir_instr *array, ir_instr *vertex)
{
    ir_builder *b = &builder->b;
    raster_io_layout layout = builder->source->shader->output_layout;
    ir_instr *offset = raster_mul_imm(b, vertex, raster_io_stride(layout));
    for (raster_io_layout left = layout; left; left &= left - 1) {
        uint32_t word = 4 * (uint32_t)__builtin_ctzll(left);
        ir_instr *words[4];
        for (unsigned c = 0; c < 4; c++)
            words[c] = raster_builder_word(builder, IR_I32, word + c);
        ir_store(b, array, offset, raster_io_offset(layout, word), ir_vec(b, 4, words));
    }
}

void raster_load_outputs(raster_builder *builder, ir_instr *array, ir_instr *vertex)
{
    ir_builder *b = &builder->b;
    raster_io_layout layout = builder->source->shader->output_layout;
    ir_instr *offset = raster_mul_imm(b, vertex, raster_io_stride(layout));
    for (raster_io_layout left = layout; left; left &= left - 1) {
        uint32_t location = (uint32_t)__builtin_ctzll(left);
        builder->outputs[location] = ir_variable(b, raster_read(b, ir_type_vector(IR_I32, 4), array, offset,
                                                                raster_io_offset(layout, 4 * location)));
    }
}

/* The layout has every location of the range, so the range's words are consecutive in memory. */
ir_instr *raster_access_io(ir_builder *b, const ir_instr *access, raster_io_layout layout, ir_instr *array,
                           ir_instr *index)
{
    raster_word_range range = raster_io_range(access);
    ir_instr *offset = raster_mul_imm(b, index, raster_io_stride(layout));
    if (range.first != range.last) {
        ir_instr *word = ir_umin(b, ir_isub(b, ir_source(access, 1), ir_i32(b, range.first)),
                                 ir_i32(b, range.last - range.first));
        offset = ir_iadd(b, offset, raster_mul_imm(b, word, sizeof(uint32_t)));
    }
    uint32_t start = raster_io_offset(layout, range.first);
    if (access->op == IR_OP_LOAD_IO)
        return ir_load(b, access->type, array, offset, start, IR_SAFE | (access->flags & IR_READ_ONLY));
    ir_store(b, array, offset, start, ir_source(access, 2));
    return NULL;
}

ir_instr *raster_read_element(ir_builder *b, ir_instr *array, ir_instr *index)
{
    return raster_read(b, IR_I32, array, raster_mul_imm(b, index, sizeof(uint32_t)), 0);
}

ir_instr *raster_load_primitive_input(raster_builder *builder, const ir_instr *load, ir_instr *primitive)
{
    ir_builder *b = &builder->b;
    ir_instr *size = raster_stage_param(b, IR_I32, input_size);
    ir_instr *place =
        ir_iadd(b, ir_imul(b, primitive, size), ir_umin(b, ir_source(load, 0), raster_add_imm(b, size, -1)));
    ir_instr *vertex = raster_read_element(b, raster_stage_param(b, IR_I64, indices), place);
    return raster_access_io(b, load, builder->source->shader->input_layout,
                            raster_stage_param(b, IR_I64, inputs), vertex);
}
