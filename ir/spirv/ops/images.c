/* Translates the instructions that sample, fetch from and query images. */
#include "ir/spirv/ops/images.h"

#include "ir/sampling.h"

/* The bits of a sampling instruction's variant. */
enum {
    PROJECTIVE = 1,
    COMPARES = 2,
};

enum {
    THIRD_OPERAND = 2, /* the reference or the component, or with neither, the mask of image operands */
    MAX_SOURCES = IR_SOURCE_LOD + 4,
};

static const spirv_value *operand_of_kind(spirv_reader *r, uint32_t operand, spirv_kind kind)
{
    const spirv_value *value = spirv_operand(r, operand);
    spirv_require(r, value->type->kind == kind, "%%%u has the wrong type", spirv_word(r, operand));
    return value;
}

spirv_image spirv_describe_image(spirv_reader *r, const spirv_value *value)
{
    static const spirv_image shapes[] = {
        [SpvDim1D] = {.shape = IR_IMAGE_1D, .dimensions = 1},
        [SpvDim2D] = {.shape = IR_IMAGE_2D, .dimensions = 2},
        [SpvDim3D] = {.shape = IR_IMAGE_3D, .dimensions = 3},
        [SpvDimCube] = {.shape = IR_IMAGE_CUBE, .dimensions = 3},
        [SpvDimBuffer] = {.shape = IR_IMAGE_1D, .dimensions = 1},
        [SpvDimSubpassData] = {.shape = IR_IMAGE_2D, .dimensions = 2, .is_attachment = true},
    };
    const spirv_type *type = value->type;
    spirv_require(r, type->kind == SPIRV_IMAGE, "the type %%%u is not an image", type->id);
    spirv_require(r, type->dimension < COUNT_OF(shapes) && shapes[type->dimension].dimensions,
                  "Vulkan has no images with the Dim %u", type->dimension);
    spirv_require(r, !type->arrayed || type->dimension != SpvDim3D, "a 3D image cannot be an array");
    spirv_image result = shapes[type->dimension];
    result.handle = spirv_use(r, value->leaf);
    result.shape += type->arrayed ? IR_IMAGE_ARRAYED : 0;
    result.coordinates = result.dimensions + type->arrayed;
    result.is_multisampled = type->multisampled;
    static const uint8_t word_channels[] = {
        [SpvImageFormatRgba32f] = 4, [SpvImageFormatRgba32i] = 4, [SpvImageFormatRgba32ui] = 4,
        [SpvImageFormatRg32f] = 2,   [SpvImageFormatRg32i] = 2,   [SpvImageFormatRg32ui] = 2,
        [SpvImageFormatR32f] = 1,    [SpvImageFormatR32i] = 1,    [SpvImageFormatR32ui] = 1};
    result.word_channels = type->format < COUNT_OF(word_channels) ? word_channels[type->format] : 0;
    return result;
}

static spirv_image image_operand(spirv_reader *r)
{
    return spirv_describe_image(r, operand_of_kind(r, 0, SPIRV_IMAGE));
}

spirv_image_operands spirv_read_image_operands(spirv_reader *r, uint32_t at)
{
    spirv_image_operands operands = {0};
    const struct {
        uint32_t mask, words, *first;
    } kinds[] = {
        {SpvImageOperandsBiasMask, 1, &operands.bias},
        {SpvImageOperandsLodMask, 1, &operands.lod},
        {SpvImageOperandsGradMask, 2, &operands.gradients},
        {SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask, 1, &operands.offset},
        {SpvImageOperandsConstOffsetsMask, 1, &operands.four_offsets},
        {SpvImageOperandsSampleMask, 1, &operands.sample},
        {SpvImageOperandsMinLodMask, 1, &operands.min_lod},
        {SpvImageOperandsMakeTexelAvailableMask | SpvImageOperandsMakeTexelVisibleMask, 1, &operands.scope},
        {SpvImageOperandsOffsetsMask, 1, &operands.four_offsets},
    };
    const uint32_t hints = SpvImageOperandsSignExtendMask | SpvImageOperandsZeroExtendMask |
                           SpvImageOperandsNontemporalMask | SpvImageOperandsNonPrivateTexelMask |
                           SpvImageOperandsVolatileTexelMask;
    uint32_t mask = r->in.count > at ? spirv_word(r, at) & ~hints : 0, next = at + 1;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (mask & kinds[i].mask) {
            *kinds[i].first = next;
            next += kinds[i].words;
            mask &= ~kinds[i].mask;
        }
    }
    spirv_require(r, !mask, "there is no support for the image operands 0x%x", mask);
    return operands;
}

ir_instr *spirv_components(spirv_reader *r, uint32_t operand, ir_type scalar, unsigned count)
{
    if (!operand)
        return ir_const_bits(&r->b, ir_type_vector(scalar, count), 0);
    ir_instr *value = spirv_number(r, operand, scalar & ~IR_BITS_MASK);
    spirv_require(r, ir_type_count(value->type) >= count, "%%%u has too few components",
                  spirv_word(r, operand));
    return spirv_convert(&r->b, scalar == IR_F32 ? IR_OP_FCONVERT : IR_OP_ICONVERT,
                         ir_type_vector(scalar, count), spirv_slice(&r->b, value, 0, count));
}

/* The 32-bit type that stands for the instruction's result, which must have `count` components. */
static ir_type wide_result_type(spirv_reader *r, unsigned count)
{
    ir_type type = r->in.type->ir;
    spirv_require(r, type && ir_type_count(type) == count && !ir_type_is_bool(type), "its result is not %s",
                  count == 4   ? "four numbers"
                  : count == 2 ? "two numbers"
                               : "one number");
    return ir_type_vector(ir_type_is_float(type) ? IR_F32 : IR_I32, count);
}

const spirv_value *spirv_from_wide(spirv_reader *r, ir_instr *wide)
{
    ir_op op = ir_type_is_float(wide->type) ? IR_OP_FCONVERT : IR_OP_ICONVERT;
    return spirv_leaf(r, r->in.type, spirv_convert(&r->b, op, r->in.type->ir, wide));
}

/* An op with a sampler, as its sources come together. */
typedef struct sampling {
    spirv_image from;
    unsigned count;
    ir_instr *sources[MAX_SOURCES];
    ir_instr *reference, *min_lod; /* NULL when absent */
} sampling;

static ir_instr *project(spirv_reader *r, ir_instr *value, const spirv_image *from)
{
    if (!(r->in.op->variant & PROJECTIVE))
        return value;
    spirv_require(r, from->coordinates < IR_MAX_COMPONENTS, "a cube array cannot be projected");
    ir_instr *divisor =
        ir_extract(&r->b, spirv_components(r, 1, IR_F32, from->coordinates + 1), from->coordinates);
    return ir_fdiv(&r->b, value, spirv_splat(&r->b, divisor, value->type));
}

/* Reads the sampled image, the coordinates and any reference. */
static sampling begin_sampling(spirv_reader *r, bool has_layer)
{
    const spirv_value *sampled = operand_of_kind(r, 0, SPIRV_SAMPLED_IMAGE);
    sampling s = {.from = spirv_describe_image(r, sampled->parts[0])};
    spirv_require(r, !s.from.is_multisampled, "a multisampled image cannot be sampled");
    s.sources[s.count++] = s.from.handle;
    s.sources[s.count++] = spirv_use(r, sampled->parts[1]->leaf);
    ir_instr *point = spirv_components(r, 1, IR_F32, has_layer ? s.from.coordinates : s.from.dimensions);
    s.sources[s.count++] = project(r, point, &s.from);
    if (r->in.op->variant & COMPARES)
        s.reference = project(r, spirv_components(r, THIRD_OPERAND, IR_F32, 1), &s.from);
    return s;
}

static ir_instr *emit_sampling(spirv_reader *r, ir_op op, ir_type type, sampling s)
{
    if (s.reference)
        s.sources[s.count++] = s.reference;
    if (s.min_lod)
        s.sources[s.count++] = s.min_lod;
    ir_instr *instr = ir_emit_array(&r->b, op, type, s.count, s.sources);
    instr->imm[0] = s.from.shape;
    instr->imm[1] = (s.reference ? IR_SAMPLE_REFERENCE : 0) | (s.min_lod ? IR_SAMPLE_MIN_LOD : 0);
    return instr;
}

static const spirv_value *read_sample(spirv_reader *r)
{
    sampling s = begin_sampling(r, /*has_layer=*/true);
    spirv_image_operands operands = spirv_read_image_operands(r, THIRD_OPERAND + !!s.reference);
    s.sources[s.count++] = spirv_components(r, operands.offset, IR_I32, s.from.dimensions);
    s.min_lod = operands.min_lod ? spirv_components(r, operands.min_lod, IR_F32, 1) : NULL;
    ir_op op = IR_OP_SAMPLE_LOD;
    if (operands.gradients) {
        op = IR_OP_SAMPLE_GRAD;
        s.sources[s.count++] = spirv_components(r, operands.gradients, IR_F32, s.from.dimensions);
        s.sources[s.count++] = spirv_components(r, operands.gradients + 1, IR_F32, s.from.dimensions);
    } else {
        /* Only a fragment shader has derivatives. In other stages the implicit LOD is 0. */
        if (!operands.lod && r->module->info.stage == IR_STAGE_FRAGMENT)
            op = IR_OP_SAMPLE;
        s.sources[s.count++] =
            spirv_components(r, op == IR_OP_SAMPLE ? operands.bias : operands.lod, IR_F32, 1);
    }
    return spirv_from_wide(r, emit_sampling(r, op, wide_result_type(r, s.reference ? 1 : 4), s));
}

static ir_instr *emit_gather(spirv_reader *r, sampling s, ir_instr *offset)
{
    ir_instr *component = s.reference ? ir_i32(&r->b, 0) : spirv_index(r, THIRD_OPERAND);
    spirv_require(r, ir_is_const(component) && component->constant->bits[0] < 4,
                  "its component is not a constant from 0 to 3");
    s.sources[s.count++] = offset;
    ir_instr *gather = emit_sampling(r, IR_OP_GATHER, wide_result_type(r, 4), s);
    gather->imm[2] = (uint32_t)component->constant->bits[0];
    return gather;
}

/* With four offsets, each gives the texel that comes last in a gather of its own. */
static const spirv_value *read_gather(spirv_reader *r)
{
    sampling s = begin_sampling(r, /*has_layer=*/true);
    unsigned shape = s.from.shape % IR_IMAGE_ARRAYED;
    spirv_require(r, shape == IR_IMAGE_2D || shape == IR_IMAGE_CUBE, "only 2D and cube images have gathers");
    spirv_image_operands operands = spirv_read_image_operands(r, THIRD_OPERAND + 1);
    if (!operands.four_offsets)
        return spirv_from_wide(
            r, emit_gather(r, s, spirv_components(r, operands.offset, IR_I32, s.from.dimensions)));
    const spirv_value *offsets = operand_of_kind(r, operands.four_offsets, SPIRV_ARRAY);
    ir_type element = offsets->type->element->ir;
    spirv_require(r, offsets->type->length == 4 && ir_type_is_int(element) && ir_type_count(element) == 2,
                  "its offsets are not four pairs of integers");
    ir_instr *texels[4];
    for (unsigned i = 0; i < 4; i++) {
        ir_instr *offset = spirv_convert(&r->b, IR_OP_ICONVERT, ir_type_vector(IR_I32, 2),
                                         spirv_use(r, offsets->parts[i]->leaf));
        texels[i] = ir_extract(&r->b, emit_gather(r, s, offset), 3);
    }
    return spirv_from_wide(r, ir_vec(&r->b, 4, texels));
}

static const spirv_value *read_lod(spirv_reader *r)
{
    spirv_require(r, r->module->info.stage == IR_STAGE_FRAGMENT,
                  "only a fragment shader has a level of detail");
    ir_type type = wide_result_type(r, 2);
    spirv_require(r, ir_type_is_float(type), "its result is not two floats");
    return spirv_from_wide(r,
                           emit_sampling(r, IR_OP_QUERY_LOD, type, begin_sampling(r, /*has_layer=*/false)));
}

static const spirv_value *read_fetch(spirv_reader *r)
{
    ir_builder *b = &r->b;
    spirv_image from = image_operand(r);
    spirv_image_operands operands = spirv_read_image_operands(r, THIRD_OPERAND);
    ir_instr *texel = spirv_components(r, 1, IR_I32, from.coordinates);
    if (operands.offset) {
        ir_instr *offset = spirv_components(r, operands.offset, IR_I32, from.dimensions),
                 *steps[IR_MAX_COMPONENTS];
        for (unsigned i = 0; i < from.coordinates; i++)
            steps[i] = i < from.dimensions ? ir_extract(b, offset, i) : ir_i32(b, 0);
        texel = ir_iadd(b, texel, ir_vec(b, from.coordinates, steps));
    }
    ir_instr *index = spirv_components(r, from.is_multisampled ? operands.sample : operands.lod, IR_I32, 1);
    ir_op op = from.is_multisampled ? IR_OP_FETCH_SAMPLE : IR_OP_FETCH;
    ir_instr *fetch = ir_emit(b, op, wide_result_type(r, 4), from.handle, texel, index);
    fetch->imm[0] = from.shape;
    return spirv_from_wide(r, fetch);
}

/* The variant is the operand that has the level, or 0. */
static const spirv_value *read_size(spirv_reader *r)
{
    spirv_image from = image_operand(r);
    unsigned count = from.coordinates - ((from.shape & ~IR_IMAGE_ARRAYED) == IR_IMAGE_CUBE);
    ir_instr *level = spirv_components(r, r->in.op->variant, IR_I32, 1);
    ir_instr *size = ir_emit(&r->b, IR_OP_IMAGE_SIZE, ir_type_vector(IR_I32, count), from.handle, level);
    size->imm[0] = from.shape;
    return spirv_leaf(r, r->in.type, size);
}

/* The variant is the op. */
static const spirv_value *read_count(spirv_reader *r)
{
    ir_instr *handle = image_operand(r).handle;
    return spirv_leaf(r, r->in.type, ir_emit(&r->b, r->in.op->variant, IR_I32, handle));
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
    SPIRV_VALUE(ImageSampleDrefImplicitLod, read_sample, COMPARES),
    SPIRV_VALUE(ImageSampleDrefExplicitLod, read_sample, COMPARES),
    SPIRV_VALUE(ImageSampleProjDrefImplicitLod, read_sample, PROJECTIVE | COMPARES),
    SPIRV_VALUE(ImageSampleProjDrefExplicitLod, read_sample, PROJECTIVE | COMPARES),
    SPIRV_VALUE(ImageGather, read_gather, 0),
    SPIRV_VALUE(ImageDrefGather, read_gather, COMPARES),
    SPIRV_VALUE(ImageFetch, read_fetch, 0),
    SPIRV_VALUE(ImageQueryLod, read_lod, 0),
    SPIRV_VALUE(ImageQuerySize, read_size, 0),
    SPIRV_VALUE(ImageQuerySizeLod, read_size, 1),
    SPIRV_VALUE(ImageQueryLevels, read_count, IR_OP_IMAGE_LEVELS),
    SPIRV_VALUE(ImageQuerySamples, read_count, IR_OP_IMAGE_SAMPLES),
    {0},
};
