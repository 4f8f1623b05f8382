/* Reading and writing single texels: storage images, storage texel buffers and input attachments. Whatever
 * the image's shape, the IR's ops take a column, a row, a slice and a sample. */
#include "ir/spirv/ops/images.h"

/* An input attachment's coordinates count from the fragment, in its layer. */
static void move_to_fragment(spirv_reader *r, ir_instr *coordinates[3])
{
    ir_builder *b = &r->b;
    spirv_require(r, r->module->info.stage == IR_STAGE_FRAGMENT,
                  "only a fragment shader has input attachments");
    ir_instr *position = ir_emit_imm(b, IR_OP_LOAD_BUILTIN, ir_type_vector(IR_F32, 4), IR_BUILTIN_FRAG_COORD);
    for (unsigned i = 0; i < 2; i++)
        coordinates[i] = ir_iadd(b, coordinates[i], ir_f2i(b, IR_I32, ir_extract(b, position, i)));
    coordinates[2] = ir_emit_imm(b, IR_OP_LOAD_BUILTIN, IR_I32, IR_BUILTIN_LAYER);
}

/* The coordinates are operand 1. A cube's third counts the faces of all its layers. */
static ir_instr *read_coordinates(spirv_reader *r, const spirv_image *image, uint32_t sample_operand)
{
    ir_builder *b = &r->b;
    unsigned count = MIN(image->coordinates, 3);
    ir_instr *given = spirv_components(r, 1, IR_I32, count), *zero = ir_i32(b, 0);
    ir_instr *coordinates[4] = {zero, zero, zero,
                                spirv_components(r, image->is_multisampled ? sample_operand : 0, IR_I32, 1)};
    for (unsigned i = 0; i < count; i++)
        coordinates[i < image->dimensions ? i : 2] = ir_extract(b, given, i);
    if (image->is_attachment)
        move_to_fragment(r, coordinates);
    return ir_vec(b, 4, coordinates);
}

static ir_instr *read_operands_and_coordinates(spirv_reader *r, const spirv_image *image,
                                               uint32_t mask_operand)
{
    spirv_image_operands operands = spirv_read_image_operands(r, mask_operand);
    spirv_require(r, !operands.lod && !operands.offset, "a texel without a sampler has no level or offset");
    return read_coordinates(r, image, operands.sample);
}

/* The ir_flag of a read or write whose image operands begin at `mask_operand`. */
static unsigned volatility(spirv_reader *r, uint32_t mask_operand)
{
    const uint32_t shared = SpvImageOperandsVolatileTexelMask | SpvImageOperandsMakeTexelAvailableMask |
                            SpvImageOperandsMakeTexelVisibleMask;
    bool says_so = mask_operand < r->in.count && (spirv_word(r, mask_operand) & shared);
    return says_so || r->declares_volatile ? IR_VOLATILE : 0;
}

static ir_type wide_scalar(ir_type type)
{
    return ir_type_is_float(type) ? IR_F32 : IR_I32;
}

/* A texel of a 64-bit image has one channel, which the IR's ops take as two of 32 bits. */
static ir_instr *join_halves(ir_builder *b, ir_instr *texel)
{
    ir_instr *high = ir_uconvert(b, IR_I64, ir_extract(b, texel, 1)), *zero = ir_const_bits(b, IR_I64, 0);
    ir_instr *red = ir_or(b, ir_uconvert(b, IR_I64, ir_extract(b, texel, 0)),
                          ir_shl(b, high, ir_const_bits(b, IR_I64, 32)));
    return ir_vec(b, 4, (ir_instr *[]){red, zero, zero, ir_const_bits(b, IR_I64, 1)});
}

static ir_instr *split_into_halves(ir_builder *b, ir_instr *red)
{
    ir_instr *high = ir_ushr(b, red, ir_const_bits(b, IR_I64, 32));
    return ir_vec(b, 2, (ir_instr *[]){ir_uconvert(b, IR_I32, red), ir_uconvert(b, IR_I32, high)});
}

static const spirv_value *read_texel(spirv_reader *r)
{
    ir_type type = r->in.type->ir;
    spirv_require(r, r->in.type->kind == SPIRV_NUMBER && !ir_type_is_bool(type), "its result is not numbers");
    spirv_image image = spirv_describe_image(r, spirv_operand(r, 0));
    ir_instr *coordinates = read_operands_and_coordinates(r, &image, 2);
    ir_instr *load =
        ir_emit(&r->b, IR_OP_LOAD_IMAGE, ir_type_vector(wide_scalar(type), 4), image.handle, coordinates);
    load->imm[0] = image.shape;
    load->imm[1] = image.word_channels;
    load->flags = image.is_attachment ? IR_READ_ONLY : volatility(r, 2);
    if (!load->flags)
        array_push(r->scratch, &r->storage_loads, load);
    ir_instr *texel = ir_type_scalar(type) == IR_I64 ? join_halves(&r->b, load) : load;
    return spirv_from_wide(r, spirv_slice(&r->b, texel, 0, ir_type_count(type)));
}

static spirv_image written_image(spirv_reader *r, const spirv_value *value)
{
    spirv_image image = spirv_describe_image(r, value);
    spirv_require(r, !image.is_attachment, "an input attachment cannot be written");
    r->writes_buffers = true;
    return image;
}

/* The channels that the shader leaves out are zero. */
static void write_texel(spirv_reader *r)
{
    ir_builder *b = &r->b;
    spirv_image image = written_image(r, spirv_operand(r, 0));
    ir_instr *coordinates = read_operands_and_coordinates(r, &image, 3);
    ir_instr *given = spirv_number(r, 2, IR_KIND_INT | IR_KIND_FLOAT), *channels[4];
    const ir_type type = given->type;
    given = ir_type_scalar(type) == IR_I64 ? split_into_halves(b, ir_extract(b, given, 0))
                                           : spirv_components(r, 2, wide_scalar(type), ir_type_count(type));
    for (unsigned c = 0; c < 4; c++)
        channels[c] =
            c < ir_type_count(given->type) ? ir_extract(b, given, c) : ir_const_bits(b, wide_scalar(type), 0);
    ir_instr *store =
        ir_emit(b, IR_OP_STORE_IMAGE, IR_VOID, image.handle, coordinates, ir_vec(b, 4, channels));
    store->imm[0] = image.shape;
    store->flags = volatility(r, 3);
}

static const spirv_value *read_texel_pointer(spirv_reader *r)
{
    spirv_require(r, r->in.type->kind == SPIRV_POINTER && r->in.type->storage == SpvStorageClassImage,
                  "its result is not a pointer into an image");
    spirv_image image = written_image(r, spirv_load(r, spirv_pointer_operand(r, 0)));
    spirv_pointer texel = {.to = {.type = r->in.type->element, .space = SPIRV_TEXEL},
                           .base = image.handle,
                           .dynamic = read_coordinates(r, &image, 2)};
    return spirv_pointer_value(r, r->in.type, &texel);
}

const spirv_op spirv_texel_ops[] = {
    SPIRV_VALUE(ImageRead, read_texel, 0),
    SPIRV_STATEMENT(ImageWrite, write_texel),
    SPIRV_VALUE(ImageTexelPointer, read_texel_pointer, 0),
    {0},
};
