#include "raster/kernel/sampler/storage.h"

#include "ir/shader/bounded.h"
#include "raster/kernel/texel.h"
#include "raster/resource/image.h"

#define VIEW(type, field) raster_read(b, type, image->view, NULL, offsetof(raster_view, image.field))

/* The address is uniform wherever the view is, which leaves the lanes only 32 bits to work out. */
typedef struct texel_place {
    ir_instr *address, *offset, *is_inside;
} texel_place;

static texel_place locate(ir_builder *b, const raster_storage *image, ir_instr *coordinates)
{
    ir_instr *sizes[] = {VIEW(IR_I32, levels[0].width), VIEW(IR_I32, levels[0].height),
                         VIEW(IR_I32, levels[0].slices), ir_i32(b, RASTER_MAX_SAMPLES)};
    ir_instr *pitches[] = {ir_i32(b, image->format->size), VIEW(IR_I32, levels[0].row_pitch),
                           VIEW(IR_I32, levels[0].slice_pitch), VIEW(IR_I32, sample_pitch)};
    ir_instr *level = ir_uconvert(b, IR_I64, VIEW(IR_I32, levels[0].offset));
    texel_place place = {ir_iadd(b, VIEW(IR_I64, memory), level), ir_i32(b, 0), ir_bool(b, true)};
    for (unsigned axis = 0; axis < COUNT_OF(sizes); axis++) {
        ir_instr *x = ir_extract(b, coordinates, axis);
        if (axis && x == ir_i32(b, 0)) /* even an empty view has a row */
            continue;
        place.is_inside = ir_and(b, place.is_inside, ir_ult(b, x, sizes[axis]));
        place.offset = ir_iadd(b, place.offset, ir_imul(b, x, pitches[axis]));
    }
    return place;
}

/* A shader whose type is not its image's gets the bits. */
static ir_instr *as_type(ir_builder *b, ir_type type, ir_instr *value)
{
    return value->type == type ? value : ir_bitcast(b, type, value);
}

/* Outside, the texel is zeros, so a format without alpha still gives 1 for that. */
static ir_instr *load(ir_builder *b, const raster_storage *image, const ir_instr *instr, texel_place place)
{
    unsigned flags = ir_bounded_load_flags(instr, !image->is_read_only);
    ir_instr *offset = ir_select(b, place.is_inside, place.offset, ir_i32(b, 0));
    ir_instr *texel = ir_load(b, raster_texel_type(image->format), place.address, offset, 0, flags);
    ir_instr *parts[IR_MAX_COMPONENTS], *zero = ir_const_bits(b, ir_type_scalar(texel->type), 0);
    for (unsigned i = 0; i < ir_type_count(texel->type); i++)
        parts[i] = ir_select(b, place.is_inside, ir_extract(b, texel, i), zero);
    texel = ir_vec(b, ir_type_count(texel->type), parts);
    for (unsigned c = 0; c < 4; c++)
        parts[c] = as_type(b, ir_type_scalar(instr->type), raster_decode(b, image->format, texel, c));
    return ir_vec(b, 4, parts);
}

static void store(ir_builder *b, const raster_format *format, const ir_instr *instr, texel_place place)
{
    ir_instr *values[4];
    for (unsigned c = 0; c < 4; c++)
        values[c] = as_type(b, raster_value_type(format), ir_extract(b, ir_source(instr, 2), c));
    ir_store(b, place.address, place.offset, 0, raster_encode(b, format, values, 0xf, NULL))->flags =
        instr->flags & IR_VOLATILE;
}

/* Only a view of a compressed image's blocks asks for this, and a block has 8 or 16 bytes. */
static void report_write(ir_builder *b, const raster_storage *image)
{
    if (image->format->size < 8)
        return;
    ir_instr *flag = raster_read(b, IR_I64, image->view, NULL, offsetof(raster_view, written));
    ir_instr *branch = ir_begin_if(b, ir_ine(b, flag, ir_const_bits(b, IR_I64, 0)));
    ir_store(b, flag, NULL, 0, ir_const_bits(b, IR_I8, true));
    ir_end(b, branch);
}

ir_instr *raster_build_storage_op(ir_builder *b, const raster_storage *image, const ir_instr *instr)
{
    texel_place place = locate(b, image, ir_source(instr, 1));
    if (instr->op == IR_OP_LOAD_IMAGE)
        return load(b, image, instr, place);
    if (instr->op == IR_OP_ATOMIC_IMAGE && ir_type_size(instr->type) != image->format->size)
        return ir_const_bits(b, instr->type, 0);

    ir_instr *branch =
        ir_begin_if(b, image->may_write ? ir_and(b, place.is_inside, image->may_write) : place.is_inside);
    ir_instr *old = NULL;
    if (instr->op == IR_OP_ATOMIC_IMAGE)
        old = ir_bounded_atomic(b, instr, place.address, place.offset, IR_SCOPE_DEVICE);
    else
        store(b, image->format, instr, place);
    report_write(b, image);
    ir_end(b, branch);
    return old ? ir_if_phi(b, branch, old, ir_const_bits(b, old->type, 0)) : NULL;
}
