/* The image ops: the level of detail, the blend of two levels, and the swizzle. */
#include "raster/kernel/sample.h"

#include "raster/kernel/cube.h"
#include "raster/kernel/texture.h"

enum {
    SOURCE_COORDINATES = 2,
    SOURCE_OFFSET,
    SOURCE_DETAIL, /* the bias, the level, or the two gradients */
};

static const raster_texture_key *key_of(const raster_kernel_source *source, const ir_instr *resource)
{
    return &source->key->textures[raster_texture_descriptor(source->linkage, resource)];
}

/* A shader that the specification forbids may bring fewer components than its image has dimensions. */
static ir_instr *component(ir_builder *b, ir_instr *vector, unsigned index, ir_type type)
{
    if (index >= ir_type_count(vector->type))
        return ir_const_bits(b, type, 0);
    ir_instr *value = ir_extract(b, vector, index);
    return value->type == type ? value
                               : ir_emit(b, type == IR_F32 ? IR_OP_FCONVERT : IR_OP_ICONVERT, type, value);
}

static ir_instr *last_level(const raster_texture *t)
{
    ir_instr *count = raster_read(t->b, IR_I32, t->view, NULL, offsetof(raster_view, image.level_count));
    return raster_add_imm(t->b, count, -1);
}

/* Half of log2: the exponent, plus a parabola through the mantissa that is within 1/256 of a level. */
static ir_instr *half_log2(ir_builder *b, ir_instr *x)
{
    ir_instr *bits = ir_bitcast(b, IR_I32, ir_fmax(b, x, ir_f32(b, 0)));
    ir_instr *linear = ir_ffma(b, ir_i2f(b, IR_F32, bits), ir_f32(b, 0x1p-24f), ir_f32(b, -63.5f));
    ir_instr *mantissa = ir_i2f(b, IR_F32, raster_and_imm(b, bits, (1u << 23) - 1));
    const float bulge = 0.1733f;
    return ir_ffma(b, mantissa,
                   ir_ffma(b, mantissa, ir_f32(b, -bulge * 0x1p-46f), ir_f32(b, bulge * 0x1p-23f)), linear);
}

/* On a cube, from the slope of the direction to that of the face's coordinates, by the quotient rule. */
static void project_slope(ir_builder *b, const raster_sample_point *point, ir_instr *outwards,
                          ir_instr *slope[3])
{
    raster_cube_to_face(b, point->face, slope);
    for (unsigned d = 0; d < 2; d++) {
        ir_instr *from_centre = ir_fsub(b, ir_f32(b, 0.5f), point->coordinates[d]);
        slope[d] =
            ir_fdiv(b, ir_ffma(b, from_centre, slope[2], ir_fmul(b, slope[d], ir_f32(b, 0.5f))), outwards);
    }
}

static ir_instr *detail_from_slopes(const raster_texture *t, const ir_instr *sample,
                                    const raster_sample_point *point, ir_instr *outwards)
{
    ir_builder *b = t->b;
    raster_level_values base = raster_load_level(t, ir_i32(b, 0));
    ir_instr *squares[2] = {0};
    for (unsigned axis = 0; axis < 2; axis++) {
        ir_instr *slope[3] = {0};
        for (unsigned d = 0; d < 3; d++) {
            slope[d] = sample->op == IR_OP_SAMPLE_GRAD
                           ? component(b, ir_source(sample, SOURCE_DETAIL + axis), d, IR_F32)
                           : ir_emit(b, axis ? IR_OP_DDY_COARSE : IR_OP_DDX_COARSE, IR_F32,
                                     component(b, ir_source(sample, SOURCE_COORDINATES), d, IR_F32));
        }
        if (t->is_cube)
            project_slope(b, point, outwards, slope);
        for (unsigned d = 0; d < t->dimensions; d++) {
            ir_instr *texels = ir_fmul(b, slope[d], ir_i2f(b, IR_F32, base.sizes[d]));
            squares[axis] = d ? ir_ffma(b, texels, texels, squares[axis]) : ir_fmul(b, texels, texels);
        }
    }
    return half_log2(b, raster_greater(b, squares[0], squares[1]));
}

/* Never NaN. */
static ir_instr *level_of_detail(const raster_texture *t, const ir_instr *sample,
                                 const raster_sample_point *point, ir_instr *outwards)
{
    ir_builder *b = t->b;
    ir_instr *sampler =
        raster_read(b, IR_I64, ir_source(sample, 1), NULL, offsetof(raster_descriptor, sampler));
    ir_instr *detail = raster_read(b, IR_F32, sampler, NULL, offsetof(raster_sampler, lod_bias));
    if (sample->op != IR_OP_SAMPLE_GRAD)
        detail = ir_fadd(b, detail, component(b, ir_source(sample, SOURCE_DETAIL), 0, IR_F32));
    if (sample->op != IR_OP_SAMPLE_LOD)
        detail = ir_fadd(b, detail, detail_from_slopes(t, sample, point, outwards));
    detail =
        raster_greater(b, detail, raster_read(b, IR_F32, sampler, NULL, offsetof(raster_sampler, min_lod)));
    return raster_lesser(b, detail, raster_read(b, IR_F32, sampler, NULL, offsetof(raster_sampler, max_lod)));
}

/* Returns a cube's outward coordinate. */
static ir_instr *find_point(const raster_texture *t, const ir_instr *sample, raster_sample_point *point)
{
    ir_builder *b = t->b;
    raster_level_values base = raster_load_level(t, ir_i32(b, 0));
    for (unsigned d = 0; d < 3; d++) {
        point->coordinates[d] = component(b, ir_source(sample, SOURCE_COORDINATES), d, IR_F32);
        point->texel_offsets[d] = component(b, ir_source(sample, SOURCE_OFFSET), d, IR_I32);
        if (t->sampler->is_unnormalized)
            point->coordinates[d] = ir_fdiv(b, point->coordinates[d], ir_i2f(b, IR_F32, base.sizes[d]));
    }
    if (sample->imm[0] & IR_IMAGE_ARRAYED) {
        unsigned faces = t->is_cube ? 6 : 1;
        ir_instr *layer =
            component(b, ir_source(sample, SOURCE_COORDINATES), t->dimensions + t->is_cube, IR_F32);
        layer = raster_round_small(b, raster_clamp(b, layer, 0, 1 << 16), ir_f32(b, 1), 0);
        point->slice =
            ir_umin(b, raster_mul_imm(b, layer, faces), raster_add_imm(b, base.sizes[2], -(int32_t)faces));
    }
    if (!t->is_cube)
        return NULL;
    point->face = raster_cube_face(b, point->coordinates);
    raster_cube_to_face(b, point->face, point->coordinates);
    ir_instr *outwards = point->coordinates[2], *scale = ir_fdiv(b, ir_f32(b, 0.5f), outwards);
    for (unsigned d = 0; d < 2; d++)
        point->coordinates[d] = ir_ffma(b, point->coordinates[d], scale, ir_f32(b, 0.5f));
    return outwards;
}

static ir_instr *round_detail(ir_builder *b, ir_instr *detail)
{
    unsigned bits = b->fn->module->profile->mipmap_bits;
    if (bits == IR_MIPMAP_FLOAT)
        return detail;
    float steps = (float)(1 << bits);
    return ir_fmul(b, ir_fround(b, ir_fmul(b, detail, ir_f32(b, steps))), ir_f32(b, 1 / steps));
}

/* A loop of one or two steps, so that the filter's code is there once. The second runs only if a lane wants
 * it, and leaves the other lanes' values exactly as they were. */
static void blend_levels(const raster_texture *t, const raster_sample_point *point, ir_instr *detail,
                         ir_instr *channels[4])
{
    ir_builder *b = t->b;
    ir_instr *whole = ir_ffloor(b, detail), *fraction = ir_fsub(b, detail, whole);
    ir_instr *first_level = raster_round_small(b, whole, ir_f32(b, 1), 0);
    ir_instr *wants_second = ir_flt(b, ir_f32(b, 0), fraction), *steps_twice = raster_any(b, wants_second);
    ir_instr *first = ir_local(b, 4, 32), *result = ir_local(b, 4, 32), *step = ir_variable(b, ir_i32(b, 0));
    ir_type four = ir_type_vector(IR_F32, 4);

    ir_instr *loop = ir_begin_loop(b);
    loop->flags = IR_DONT_UNROLL;
    ir_instr *i = ir_get(b, IR_I32, step);
    raster_filter_level(t, point, ir_umin(b, ir_iadd(b, first_level, i), last_level(t)), channels);
    ir_instr *value = ir_vec(b, 4, channels);
    ir_set(b, result, value);
    ir_break_if(b, ir_not(b, steps_twice), loop);

    ir_instr *is_second = ir_begin_if(b, ir_ine(b, i, ir_i32(b, 0)));
    ir_instr *finer = ir_get(b, four, first);
    bool is_finite = !raster_format_is_float(t->format);
    for (unsigned c = 0; c < 4; c++) {
        ir_instr *from = ir_extract(b, finer, c),
                 *mixed = ir_ffma(b, ir_fsub(b, channels[c], from), fraction, from);
        channels[c] = is_finite ? mixed : ir_select(b, wants_second, mixed, from);
    }
    ir_set(b, result, ir_vec(b, 4, channels));
    ir_break(b, loop);
    ir_end(b, is_second);
    ir_set(b, first, value);
    ir_set(b, step, ir_i32(b, 1));
    ir_end(b, loop);

    value = ir_get(b, four, result);
    for (unsigned c = 0; c < 4; c++)
        channels[c] = ir_extract(b, value, c);
}

static void sample_channels(const raster_texture *t, const raster_texture_key *image, const ir_instr *sample,
                            ir_instr *channels[4])
{
    ir_builder *b = t->b;
    raster_sample_point point = {0};
    ir_instr *detail = level_of_detail(t, sample, &point, find_point(t, sample, &point));

    bool can_filter = !raster_format_is_integer(t->format);
    ir_instr *magnify = ir_bool(b, can_filter && t->sampler->mag_filter == VK_FILTER_LINEAR);
    ir_instr *minify = ir_bool(b, can_filter && t->sampler->min_filter == VK_FILTER_LINEAR);
    point.is_linear =
        magnify == minify ? minify : ir_select(b, ir_fle(b, detail, ir_f32(b, 0)), magnify, minify);

    detail = raster_lesser(b, ir_fmax(b, detail, ir_f32(b, 0)), ir_i2f(b, IR_F32, last_level(t)));
    if (image->has_one_level) {
        raster_filter_level(t, &point, ir_i32(b, 0), channels);
    } else if (can_filter && t->sampler->mipmap_mode == VK_SAMPLER_MIPMAP_MODE_LINEAR) {
        blend_levels(t, &point, round_detail(b, detail), channels);
    } else {
        ir_instr *nearest = ir_fceil(b, ir_fsub(b, detail, ir_f32(b, 0.5f)));
        raster_filter_level(t, &point, raster_round_small(b, nearest, ir_f32(b, 1), 0), channels);
    }
    for (unsigned c = 0; c < 4 && can_filter; c++)
        channels[c] = ir_fmul(b, channels[c], ir_f32(b, raster_decode_scale(t->format, c)));
}

/* An array's layer follows its last dimension, and is a slice. */
static unsigned size_index(const raster_texture *t, unsigned coordinate)
{
    return coordinate < t->dimensions ? coordinate : 2;
}

static void fetch_channels(const raster_texture *t, const ir_instr *fetch, ir_instr *channels[4])
{
    ir_builder *b = t->b;
    ir_instr *last = last_level(t), *inside = ir_ule(b, ir_source(fetch, 2), last);
    raster_level_values level = raster_load_level(t, ir_umin(b, ir_source(fetch, 2), last));
    ir_instr *offset = level.offset;
    for (unsigned i = 0; i < MIN(3, t->dimensions + !!(fetch->imm[0] & IR_IMAGE_ARRAYED)); i++) {
        ir_instr *x = component(b, ir_source(fetch, 1), i, IR_I32);
        inside = ir_and(b, inside, ir_ult(b, x, level.sizes[size_index(t, i)]));
        offset = ir_iadd(b, offset, ir_imul(b, x, level.pitches[size_index(t, i)]));
    }
    ir_instr *texel = raster_load_texel(t, ir_select(b, inside, offset, level.offset));
    for (unsigned c = 0; c < 4; c++) {
        ir_instr *value = raster_decode(b, t->format, texel, c);
        channels[c] = ir_select(b, inside, value, ir_const_bits(b, value->type, 0));
    }
}

static ir_instr *image_size(const raster_texture *t, const ir_instr *query)
{
    ir_builder *b = t->b;
    raster_level_values level = raster_load_level(t, ir_umin(b, ir_source(query, 1), last_level(t)));
    if (t->is_cube)
        level.sizes[2] = ir_udiv(b, level.sizes[2], ir_i32(b, 6));
    ir_instr *sizes[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < ir_type_count(query->type); i++)
        sizes[i] = ir_uconvert(b, ir_type_scalar(query->type), level.sizes[size_index(t, i)]);
    return ir_vec(b, ir_type_count(query->type), sizes);
}

static ir_instr *swizzle(ir_builder *b, const raster_texture_key *image, ir_instr *const channels[4],
                         ir_type type)
{
    ir_type scalar = ir_type_scalar(type), wide = ir_type_is_float(type) ? IR_F32 : IR_I32;
    ir_instr *result[IR_MAX_COMPONENTS];
    for (unsigned c = 0; c < ir_type_count(type); c++) {
        bool is_one = image->swizzle[c] == VK_COMPONENT_SWIZZLE_ONE;
        ir_instr *value = image->swizzle[c] >= VK_COMPONENT_SWIZZLE_R
                              ? channels[image->swizzle[c] - VK_COMPONENT_SWIZZLE_R]
                          : wide == IR_F32 ? ir_f32(b, is_one)
                                           : ir_i32(b, is_one);
        result[c] = value->type == wide ? value : ir_bitcast(b, wide, value);
        if (scalar != wide)
            result[c] = ir_emit(b, wide == IR_F32 ? IR_OP_FCONVERT : IR_OP_ICONVERT, scalar, result[c]);
    }
    return ir_vec(b, ir_type_count(type), result);
}

ir_instr *raster_build_image_op(ir_builder *b, const raster_kernel_source *source, const ir_instr *instr)
{
    ir_image_shape shape = instr->imm[0] & ~IR_IMAGE_ARRAYED;
    raster_texture t = {
        .b = b,
        .view = raster_read(b, IR_I64, ir_source(instr, 0), NULL, offsetof(raster_descriptor, view)),
        .dimensions = shape == IR_IMAGE_1D   ? 1
                      : shape == IR_IMAGE_3D ? 3
                                             : 2,
        .is_cube = shape == IR_IMAGE_CUBE,
    };
    if (instr->op == IR_OP_IMAGE_LEVELS)
        return raster_add_imm(b, last_level(&t), 1);
    if (instr->op == IR_OP_IMAGE_SIZE)
        return image_size(&t, instr);

    const raster_texture_key *image = key_of(source, ir_source(instr, 0));
    t.format = raster_format_get(image->format);
    t.memory = raster_read(b, IR_I64, t.view, NULL, offsetof(raster_view, image.memory));
    ir_instr *channels[4];
    if (instr->op == IR_OP_FETCH) {
        fetch_channels(&t, instr, channels);
    } else {
        t.sampler = key_of(source, ir_source(instr, 1));
        sample_channels(&t, image, instr, channels);
    }
    return swizzle(b, image, channels, instr->type);
}
