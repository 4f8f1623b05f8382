/* Each plane is sampled as an image of its own, at the same normalized coordinates, and a matrix turns the
 * results into a colour. Vulkan calls this implicit chroma reconstruction. */
#include "raster/kernel/sampler/ycbcr.h"

#include "ir/sampling.h"
#include "raster/kernel/sampler/sample.h"
#include "raster/resource/ycbcr.h"

enum {
    MAX_SOURCES = 8 /* of a sample */
};

static ir_instr *chroma_coordinates(ir_builder *b, ir_instr *view, ir_instr *coordinates)
{
    ir_instr *moved[IR_MAX_COMPONENTS];
    for (unsigned c = 0; c < ir_type_count(coordinates->type); c++) {
        moved[c] = raster_component(b, coordinates, c, IR_F32);
        if (c < 2)
            moved[c] =
                ir_fadd(b, moved[c],
                        raster_read(b, IR_F32, view, NULL, offsetof(raster_ycbcr_view, chroma_offsets[c])));
    }
    return ir_vec(b, ir_type_count(coordinates->type), moved);
}

/* A copy of a sample, for one plane, that gives four f32s. */
static ir_instr *copy_for_plane(ir_builder *b, const ir_instr *sample, ir_instr *view, unsigned plane)
{
    ir_instr *sources[MAX_SOURCES];
    for (unsigned i = 0; i < sample->source_count; i++)
        sources[i] = plane && i == IR_SOURCE_COORDINATES ? chroma_coordinates(b, view, ir_source(sample, i))
                                                         : ir_source(sample, i);
    ir_instr *copy = ir_emit_array(b, sample->op, ir_type_vector(IR_F32, 4), sample->source_count, sources);
    memcpy(copy->imm, sample->imm, sizeof copy->imm);
    return copy;
}

ir_instr *raster_build_ycbcr_op(ir_builder *b, const ir_instr *instr, ir_instr *view,
                                const raster_texture_key *image, const raster_texture_key *sampler,
                                raster_lane_grid grid)
{
    const raster_planar_format *format = raster_planar_format_get(image->format);
    raster_texture_key key = *image;
    key.format = format->luma;
    bool is_sample =
        instr->op == IR_OP_SAMPLE || instr->op == IR_OP_SAMPLE_LOD || instr->op == IR_OP_SAMPLE_GRAD;
    if (!is_sample || !ir_type_is_float(instr->type))
        return raster_build_image_op(b, instr, view, &key, sampler, grid);

    ir_instr *texels[RASTER_MAX_IMAGE_PLANES] = {0};
    for (unsigned plane = 0; plane < format->plane_count; plane++) {
        ir_instr *copy = copy_for_plane(b, instr, view, plane);
        ir_instr *address = ir_iadd(b, view, ir_const_bits(b, IR_I64, plane * sizeof(raster_view)));
        texels[plane] = raster_build_image_op(b, copy, address, &key, sampler, grid);
        ir_remove(copy);
        key.format = format->chroma;
    }
    ir_instr *const values[] = {texels[2] ? ir_extract(b, texels[2], 0) : ir_extract(b, texels[1], 1),
                                ir_extract(b, texels[0], 0), ir_extract(b, texels[1], 0)};
    ir_instr *channels[IR_MAX_COMPONENTS];
    for (unsigned c = 0; c < ir_type_count(instr->type); c++) {
        ir_instr *row =
            raster_read(b, ir_type_vector(IR_F32, 4), view, NULL, offsetof(raster_ycbcr_view, matrix[c]));
        ir_instr *sum = ir_extract(b, row, 3);
        for (unsigned i = 0; i < COUNT_OF(values); i++)
            sum = ir_ffma(b, values[i], ir_extract(b, row, i), sum);
        channels[c] = raster_component(b, sum, 0, ir_type_scalar(instr->type));
    }
    return ir_vec(b, ir_type_count(instr->type), channels);
}
