/* Sampling, fetching from and asking about images. */
#include "ir/spirv/reader.h"

enum {
    PROJECTIVE = 1 /* a sampling instruction's variant */
};

typedef struct image {
    ir_instr *handle;
    unsigned shape;       /* ir_image_shape */
    unsigned dimensions;  /* of an offset or gradient */
    unsigned coordinates; /* with the layer */
} image;

/* An instruction's optional operands. One that is absent is 0. */
typedef struct image_operands {
    uint32_t bias, lod, gradients, offset;
} image_operands;

static const spirv_value *operand_of_kind(spirv_reader *r, uint32_t operand, spirv_kind kind)
{
    const spirv_value *value = spirv_operand(r, operand);
    spirv_require(r, value->type->kind == kind, "%%%u has the wrong type", spirv_word(r, operand));
    return value;
}

static image describe(spirv_reader *r, const spirv_value *value)
{
    static const image shapes[] = {
        [SpvDim1D] = {.shape = IR_IMAGE_1D, .dimensions = 1},
        [SpvDim2D] = {.shape = IR_IMAGE_2D, .dimensions = 2},
        [SpvDim3D] = {.shape = IR_IMAGE_3D, .dimensions = 3},
        [SpvDimCube] = {.shape = IR_IMAGE_CUBE, .dimensions = 3},
    };
    const spirv_type *type = value->type;
    spirv_require(r, type->dimension < COUNT_OF(shapes), "only 1D, 2D, 3D and cube images are supported");
    spirv_require(r, !type->multisampled, "there is no support for multisampled images");
    spirv_require(r, !type->arrayed || type->dimension != SpvDim3D, "a 3D image cannot be an array");
    image result = shapes[type->dimension];
    result.handle = spirv_use(r, value->leaf);
    result.shape += type->arrayed ? IR_IMAGE_ARRAYED : 0;
    result.coordinates = result.dimensions + type->arrayed;
    return result;
}

static image image_operand(spirv_reader *r)
{
    return describe(r, operand_of_kind(r, 0, SPIRV_IMAGE));
}

static image_operands read_operands(spirv_reader *r)
{
    const uint32_t offsets = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask;
    const uint32_t known = SpvImageOperandsBiasMask | SpvImageOperandsLodMask | SpvImageOperandsGradMask |
                           offsets | SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask |
                           SpvImageOperandsNontemporalMask;
    uint32_t mask = r->in.count > 2 ? spirv_word(r, 2) : 0, next = 3;
    spirv_require(r, !(mask & ~known), "there is no support for the image operands 0x%x", mask & ~known);
    image_operands operands = {0};
    if (mask & SpvImageOperandsBiasMask)
        operands.bias = next++;
    if (mask & SpvImageOperandsLodMask)
        operands.lod = next++;
    if (mask & SpvImageOperandsGradMask) {
        operands.gradients = next;
        next += 2;
    }
    if (mask & offsets)
        operands.offset = next;
    return operands;
}

/* The first `count` components of an operand, as `scalar`, which is IR_F32 or IR_I32. Zeros for operand 0. */
static ir_instr *components(spirv_reader *r, uint32_t operand, ir_type scalar, unsigned count)
{
    if (!operand)
        return ir_const_bits(&r->b, ir_type_vector(scalar, count), 0);
    ir_instr *value = spirv_number(r, operand, scalar & ~IR_BITS_MASK);
    spirv_require(r, ir_type_count(value->type) >= count, "%%%u has too few components",
                  spirv_word(r, operand));
    return spirv_convert(&r->b, scalar == IR_F32 ? IR_OP_FCONVERT : IR_OP_ICONVERT,
                         ir_type_vector(scalar, count), spirv_slice(&r->b, value, 0, count));
}

/* Emits an op that gives four 32-bit components, and converts them to the result's type. */
static const spirv_value *emit_texel(spirv_reader *r, ir_op op, const image *from, unsigned count,
                                     ir_instr *const *sources)
{
    ir_type type = r->in.type->ir;
    spirv_require(r, ir_type_count(type) == 4 && !ir_type_is_bool(type), "its result is not four numbers");
    bool is_float = ir_type_is_float(type);
    ir_instr *texel = ir_emit_array(&r->b, op, ir_type_vector(is_float ? IR_F32 : IR_I32, 4), count, sources);
    texel->imm[0] = from->shape;
    return spirv_leaf(r, r->in.type,
                      spirv_convert(&r->b, is_float ? IR_OP_FCONVERT : IR_OP_ICONVERT, type, texel));
}

static ir_instr *sample_coordinates(spirv_reader *r, unsigned count)
{
    if (r->in.op->variant != PROJECTIVE)
        return components(r, 1, IR_F32, count);
    spirv_require(r, count < IR_MAX_COMPONENTS, "a cube array cannot be projected");
    ir_instr *all = components(r, 1, IR_F32, count + 1), *point = spirv_slice(&r->b, all, 0, count);
    return ir_fdiv(&r->b, point, spirv_splat(&r->b, ir_extract(&r->b, all, count), point->type));
}

static const spirv_value *read_sample(spirv_reader *r)
{
    const spirv_value *sampled = operand_of_kind(r, 0, SPIRV_SAMPLED_IMAGE);
    image from = describe(r, sampled->parts[0]);
    image_operands operands = read_operands(r);
    ir_instr *sources[6] = {from.handle, spirv_use(r, sampled->parts[1]->leaf)};
    sources[2] = sample_coordinates(r, from.coordinates);
    sources[3] = components(r, operands.offset, IR_I32, from.dimensions);
    if (operands.gradients) {
        sources[4] = components(r, operands.gradients, IR_F32, from.dimensions);
        sources[5] = components(r, operands.gradients + 1, IR_F32, from.dimensions);
        return emit_texel(r, IR_OP_SAMPLE_GRAD, &from, 6, sources);
    }
    /* Only a fragment shader has derivatives. Elsewhere the implicit level is the first. */
    bool is_implicit = !operands.lod && r->module->info.stage == IR_STAGE_FRAGMENT;
    sources[4] = components(r, is_implicit ? operands.bias : operands.lod, IR_F32, 1);
    return emit_texel(r, is_implicit ? IR_OP_SAMPLE : IR_OP_SAMPLE_LOD, &from, 5, sources);
}

static const spirv_value *read_fetch(spirv_reader *r)
{
    ir_builder *b = &r->b;
    image from = image_operand(r);
    image_operands operands = read_operands(r);
    ir_instr *texel = components(r, 1, IR_I32, from.coordinates);
    if (operands.offset) {
        ir_instr *offset = components(r, operands.offset, IR_I32, from.dimensions), *steps[IR_MAX_COMPONENTS];
        for (unsigned i = 0; i < from.coordinates; i++)
            steps[i] = i < from.dimensions ? ir_extract(b, offset, i) : ir_i32(b, 0);
        texel = ir_iadd(b, texel, ir_vec(b, from.coordinates, steps));
    }
    ir_instr *level = components(r, operands.lod, IR_I32, 1);
    return emit_texel(r, IR_OP_FETCH, &from, 3, (ir_instr *[]){from.handle, texel, level});
}

static const spirv_value *read_size(spirv_reader *r)
{
    image from = image_operand(r);
    unsigned count = from.coordinates - ((from.shape & ~IR_IMAGE_ARRAYED) == IR_IMAGE_CUBE);
    ir_instr *level = components(r, 1, IR_I32, 1);
    ir_instr *size = ir_emit(&r->b, IR_OP_IMAGE_SIZE, ir_type_vector(IR_I32, count), from.handle, level);
    size->imm[0] = from.shape;
    return spirv_leaf(r, r->in.type, size);
}

static const spirv_value *read_levels(spirv_reader *r)
{
    ir_instr *handle = image_operand(r).handle;
    return spirv_leaf(r, r->in.type, ir_emit(&r->b, IR_OP_IMAGE_LEVELS, IR_I32, handle));
}

static const spirv_value *read_sampled_image(spirv_reader *r)
{
    const spirv_type *type = r->in.type;
    spirv_require(r, type->kind == SPIRV_SAMPLED_IMAGE, "its result is not a sampled image");
    spirv_value *value = spirv_composite(r, type);
    value->parts[0] = spirv_leaf(r, type->element, operand_of_kind(r, 0, SPIRV_IMAGE)->leaf);
    value->parts[1] = spirv_leaf(r, type->element, operand_of_kind(r, 1, SPIRV_SAMPLER)->leaf);
    return value;
}

static const spirv_value *read_image(spirv_reader *r)
{
    return operand_of_kind(r, 0, SPIRV_SAMPLED_IMAGE)->parts[0];
}

const spirv_op spirv_image_ops[] = {
    SPIRV_VALUE(SampledImage, read_sampled_image, 0),
    SPIRV_VALUE(Image, read_image, 0),
    SPIRV_VALUE(ImageSampleImplicitLod, read_sample, 0),
    SPIRV_VALUE(ImageSampleExplicitLod, read_sample, 0),
    SPIRV_VALUE(ImageSampleProjImplicitLod, read_sample, PROJECTIVE),
    SPIRV_VALUE(ImageSampleProjExplicitLod, read_sample, PROJECTIVE),
    SPIRV_VALUE(ImageFetch, read_fetch, 0),
    SPIRV_VALUE(ImageQuerySizeLod, read_size, 0),
    SPIRV_VALUE(ImageQueryLevels, read_levels, 0),
    {0},
};
