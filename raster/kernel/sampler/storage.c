/* Loads, stores and atomics on single texels, with robust image access: a load outside the image reads a
 * texel of zeros, and a write outside it is dropped. */
#include "raster/kernel/sampler/storage.h"

#include "ir/shader/bounded.h"
#include "raster/kernel/rounding.h"
#include "raster/resource/image.h"

#define VIEW(type, field) raster_read(b, type, image->view, NULL, offsetof(raster_view, image.field))

enum {
    MIN_COMPRESSED_BLOCK_SIZE = 8 /* bytes */
};

/* A texel is at address + offset. The 64-bit address is uniform whenever the view is, so each lane computes
 * only a 32-bit offset. */
typedef struct texel_address {
    ir_instr *address, *offset, *is_inside;
} texel_address;

/* The coordinates are x, y, slice and sample. */
static texel_address locate(ir_builder *b, const raster_storage *image, ir_instr *coordinates)
{
    ir_instr *sizes[] = {VIEW(IR_I32, levels[0].width), VIEW(IR_I32, levels[0].height),
                         VIEW(IR_I32, levels[0].slices), ir_shl(b, ir_i32(b, 1), VIEW(IR_I32, samples_log2))};
    ir_instr *pitches[] = {ir_i32(b, image->format->size), VIEW(IR_I32, levels[0].row_pitch),
                           VIEW(IR_I32, levels[0].slice_pitch), VIEW(IR_I32, sample_pitch)};
    ir_instr *level = ir_uconvert(b, IR_I64, VIEW(IR_I32, levels[0].offset));
    texel_address at = {ir_iadd(b, VIEW(IR_I64, memory), level), ir_i32(b, 0), ir_bool(b, true)};
    for (unsigned axis = 0; axis < COUNT_OF(sizes); axis++) {
        ir_instr *x = ir_extract(b, coordinates, axis);
        /* A constant 0 needs no bounds check, except in x: an empty view is one row of no texels. */
        if (axis && x == ir_i32(b, 0))
            continue;
        at.is_inside = ir_and(b, at.is_inside, ir_ult(b, x, sizes[axis]));
        at.offset = ir_iadd(b, at.offset, ir_imul(b, x, pitches[axis]));
    }
    return at;
}

/* If the shader reads or writes a float format as integers, or the reverse, the bits pass unchanged. */
static ir_instr *as_type(ir_builder *b, ir_type type, ir_instr *value)
{
    return value->type == type ? value : ir_bitcast(b, type, value);
}

/* Outside the image the texel's bits are zeros. They are decoded as usual, so a format without alpha still
 * gives an alpha of 1. */
static ir_instr *load(ir_builder *b, const raster_storage *image, const ir_instr *instr, texel_address at)
{
    unsigned flags = ir_bounded_load_flags(instr, !image->is_read_only);
    ir_instr *offset = ir_select(b, at.is_inside, at.offset, ir_i32(b, 0));
    ir_instr *texel = ir_load(b, raster_texel_type(image->format), at.address, offset, 0, flags);
    ir_instr *parts[IR_MAX_COMPONENTS], *zero = ir_const_bits(b, ir_type_scalar(texel->type), 0);
    for (unsigned i = 0; i < ir_type_count(texel->type); i++)
        parts[i] = ir_select(b, at.is_inside, ir_extract(b, texel, i), zero);
    texel = ir_vec(b, ir_type_count(texel->type), parts);
    for (unsigned c = 0; c < 4; c++)
        parts[c] = as_type(b, ir_type_scalar(instr->type), raster_decode(b, image->format, texel, c));
    return ir_vec(b, 4, parts);
}

static void store(ir_builder *b, const raster_format *format, const ir_instr *instr, texel_address at)
{
    ir_instr *values[4];
    for (unsigned c = 0; c < 4; c++)
        values[c] = raster_round_stored(
            b, format, as_type(b, raster_value_type(format), ir_extract(b, ir_source(instr, 2), c)));
    ir_store(b, at.address, at.offset, 0, raster_encode(b, format, values, RASTER_ALL_CHANNELS, NULL))
        ->flags = instr->flags & IR_VOLATILE;
}

/* Sets the view's `written` flag, if it has one. Only an uncompressed view of a compressed image does, so
 * that its decoded copy can be brought up to date. The texels of such a view are compressed blocks of 8 or 16
 * bytes, so smaller formats need no code. */
static void mark_written(ir_builder *b, const raster_storage *image)
{
    if (image->format->size < MIN_COMPRESSED_BLOCK_SIZE)
        return;
    ir_instr *flag = raster_read(b, IR_I64, image->view, NULL, offsetof(raster_view, written));
    ir_instr *branch = ir_begin_if(b, ir_ine(b, flag, ir_const_bits(b, IR_I64, 0)));
    ir_store(b, flag, NULL, 0, ir_const_bits(b, IR_I8, true));
    ir_end(b, branch);
}

ir_instr *raster_build_storage_op(ir_builder *b, const raster_storage *image, const ir_instr *instr)
{
    texel_address at = locate(b, image, ir_source(instr, 1));
    if (instr->op == IR_OP_LOAD_IMAGE)
        return load(b, image, instr, at);
    if (instr->op == IR_OP_ATOMIC_IMAGE && ir_type_size(instr->type) != image->format->size)
        return ir_const_bits(b, instr->type, 0);

    ir_instr *branch =
        ir_begin_if(b, image->may_write ? ir_and(b, at.is_inside, image->may_write) : at.is_inside);
    ir_instr *old = NULL;
    if (instr->op == IR_OP_ATOMIC_IMAGE)
        old = ir_bounded_atomic(b, instr, at.address, at.offset, IR_SCOPE_DEVICE);
    else
        store(b, image->format, instr, at);
    mark_written(b, image);
    ir_end(b, branch);
    return old ? ir_if_phi(b, branch, old, ir_const_bits(b, old->type, 0)) : NULL;
}
