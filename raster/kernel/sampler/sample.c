/* The image ops: sampling, gathers, texel fetches and queries. A sample goes through these steps:
 *
 *   lod.c           the coordinates, the LOD, the mip level and the anisotropic footprint
 *   this file       a loop over the anisotropic samples, and in it a loop over two mip levels (trilinear)
 *   filter.c        the nearest or linear filter within one level, which uses
 *     address.c       to apply the address modes and find the weights
 *     texel_value.c   to decode a texel, and apply the border colour and the depth comparison
 *   this file       the format's scale, and the view's swizzle
 *
 * Each loop is emitted only if the texture key calls for it.
 */
#include "raster/kernel/sampler/sample.h"

#include "ir/sampling.h"
#include "raster/kernel/sampler/cube.h"
#include "raster/kernel/sampler/filter.h"
#include "raster/kernel/sampler/lod.h"
#include "raster/kernel/sampler/texel_value.h"

static void split(ir_builder *b, ir_instr *vector, ir_instr *channels[4])
{
    for (unsigned c = 0; c < 4; c++)
        channels[c] = ir_extract(b, vector, c);
}

/* Combines the results from two mip levels. With a fraction of 0 the result is exactly `finer`, even if
 * `coarser` is infinite or NaN. */
static ir_instr *mix_levels(const raster_texture *t, ir_instr *finer, ir_instr *coarser, ir_instr *fraction)
{
    ir_builder *b = t->b;
    ir_instr *mixed = t->sampler->reduction ? raster_reduce(t, finer, coarser)
                                            : ir_ffma(b, ir_fsub(b, coarser, finer), fraction, finer);
    bool is_finite = !raster_format_is_float(t->format) || t->reference;
    return is_finite && !t->sampler->reduction
               ? mixed
               : ir_select(b, ir_flt(b, ir_f32(b, 0), fraction), mixed, finer);
}

/* Trilinear filtering. It is a loop of one or two iterations, so that the filter's code is emitted only once.
 * The second iteration runs only if some lane has a fractional level, and it leaves the other lanes' values
 * exactly as they were. */
static void blend_mip_levels(const raster_texture *t, const raster_sample_point *point, ir_instr *level,
                             ir_instr *channels[4])
{
    ir_builder *b = t->b;
    ir_instr *whole = ir_ffloor(b, level), *fraction = ir_fsub(b, level, whole);
    ir_instr *first_level = raster_round_small(b, whole, ir_f32(b, 1), 0);
    ir_instr *needs_second_level = raster_any(b, ir_flt(b, ir_f32(b, 0), fraction));
    ir_instr *first = ir_local(b, 4, 32), *result = ir_local(b, 4, 32), *step = ir_variable(b, ir_i32(b, 0));
    ir_type four = ir_type_vector(IR_F32, 4);

    ir_instr *loop = ir_begin_loop(b);
    loop->flags = IR_DONT_UNROLL;
    ir_instr *i = ir_get(b, IR_I32, step);
    raster_filter_level(t, point, ir_umin(b, ir_iadd(b, first_level, i), raster_last_level(t)), channels);
    ir_instr *value = ir_vec(b, 4, channels);
    ir_set(b, result, value);
    ir_break_if(b, ir_not(b, needs_second_level), loop);

    ir_instr *is_second = ir_begin_if(b, ir_ine(b, i, ir_i32(b, 0)));
    ir_instr *finer = ir_get(b, four, first);
    for (unsigned c = 0; c < 4; c++)
        channels[c] = mix_levels(t, ir_extract(b, finer, c), channels[c], fraction);
    ir_set(b, result, ir_vec(b, 4, channels));
    ir_break(b, loop);
    ir_end(b, is_second);
    ir_set(b, first, value);
    ir_set(b, step, ir_i32(b, 1));
    ir_end(b, loop);

    split(b, ir_get(b, four, result), channels);
}

static void filter_point(const raster_texture *t, const raster_sample_point *point, ir_instr *level,
                         ir_instr *channels[4])
{
    if (raster_blends_levels(t))
        blend_mip_levels(t, point, level, channels);
    else
        raster_filter_level(t, point, raster_round_small(t->b, level, ir_f32(t->b, 1), 0), channels);
}

/* Averages the anisotropic samples, which are evenly spaced along a line through `centre`. Each lane leaves
 * the loop when it has taken its own number of samples. */
static void filter_anisotropic(const raster_texture *t, const raster_sample_point *centre, ir_instr *level,
                               const raster_anisotropy *anisotropy, ir_instr *channels[4])
{
    ir_builder *b = t->b;
    ir_type four = ir_type_vector(IR_F32, 4);
    ir_instr *first = ir_ffma(b, anisotropy->count, ir_f32(b, -0.5f), ir_f32(b, 0.5f));
    ir_instr *sum = ir_local(b, 4, 32), *done = ir_variable(b, ir_f32(b, 0));
    ir_set(b, sum, ir_const_bits(b, four, 0));

    ir_instr *loop = ir_begin_loop(b);
    loop->flags = IR_DONT_UNROLL;
    ir_instr *i = ir_get(b, IR_F32, done), *next = ir_fadd(b, i, ir_f32(b, 1)), *sums[4];
    raster_sample_point point = *centre;
    for (unsigned d = 0; d < t->dimensions; d++)
        point.coordinates[d] = ir_ffma(b, anisotropy->step[d], ir_fadd(b, first, i), centre->coordinates[d]);
    filter_point(t, &point, level, channels);
    split(b, ir_get(b, four, sum), sums);
    for (unsigned c = 0; c < 4; c++)
        sums[c] = ir_fadd(b, sums[c], channels[c]);
    ir_set(b, sum, ir_vec(b, 4, sums));
    ir_set(b, done, next);
    ir_break_if(b, ir_fle(b, anisotropy->count, next), loop);
    ir_end(b, loop);

    split(b, ir_get(b, four, sum), channels);
    for (unsigned c = 0; c < 4; c++)
        channels[c] = ir_fdiv(b, channels[c], anisotropy->count);
}

/* Whether each lane filters linearly. The magnification filter applies where the LOD is at most 0, and the
 * minification filter elsewhere. Integer formats are never filtered. */
static ir_instr *filters_linearly(const raster_texture *t, ir_instr *lod)
{
    ir_builder *b = t->b;
    bool can_filter = !raster_format_is_integer(t->format);
    ir_instr *magnify = ir_bool(b, can_filter && t->sampler->mag_filter == VK_FILTER_LINEAR);
    ir_instr *minify = ir_bool(b, can_filter && t->sampler->min_filter == VK_FILTER_LINEAR);
    return magnify == minify ? minify : ir_select(b, ir_fle(b, lod, ir_f32(b, 0)), magnify, minify);
}

static void sample_channels(const raster_texture *t, const ir_instr *sample, ir_instr *channels[4])
{
    raster_sample_point point = raster_find_point(t, sample);
    raster_anisotropy anisotropy;
    ir_instr *lod = raster_clamp_lod(t, sample, raster_compute_lod(t, sample, &point, &anisotropy));
    point.is_linear = filters_linearly(t, lod);
    if (anisotropy.count)
        filter_anisotropic(t, &point, raster_select_mip_level(t, lod), &anisotropy, channels);
    else
        filter_point(t, &point, raster_select_mip_level(t, lod), channels);
    for (unsigned c = 0; c < 4; c++)
        channels[c] = raster_scale_filtered(t, channels[c], c);
}

/* One channel of the result, after the view's component swizzle. */
static ir_instr *swizzle(const raster_texture *t, ir_instr *const channels[4], unsigned channel, ir_type type)
{
    VkComponentSwizzle from = t->image->swizzle[channel];
    if (from >= VK_COMPONENT_SWIZZLE_R)
        return channels[from - VK_COMPONENT_SWIZZLE_R];
    bool is_one = from == VK_COMPONENT_SWIZZLE_ONE;
    return ir_type_is_float(type) ? ir_f32(t->b, is_one) : ir_i32(t->b, is_one);
}

static void gather(const raster_texture *t, const ir_instr *instr, ir_instr *result[4])
{
    /* A gather returns the texels in the order (0, 1), (1, 1), (1, 0), (0, 0). */
    static const uint8_t order[4] = {2, 3, 1, 0};
    raster_sample_point point = raster_find_point(t, instr);
    ir_instr *corners[4][4];
    raster_gather_corners(t, &point, corners);
    for (unsigned i = 0; i < 4; i++)
        result[i] = swizzle(t, corners[order[i]], instr->imm[2], instr->type);
}

/* The result is the mip level that would be read, and the LOD before clamping. */
static void query_lod(const raster_texture *t, const ir_instr *query, ir_instr *result[4])
{
    raster_sample_point point = raster_find_point(t, query);
    result[1] = raster_compute_lod(t, query, &point, &(raster_anisotropy){0});
    result[0] = ir_fabs(t->b, raster_select_mip_level(t, raster_clamp_lod(t, query, result[1])));
}

/* Which of a level's sizes and pitches a coordinate goes with. The coordinate after the image's last
 * dimension is the array layer, and layers are stored as slices. */
static unsigned size_index(const raster_texture *t, unsigned coordinate)
{
    return coordinate < t->dimensions ? coordinate : 2;
}

static ir_instr *level_count(const raster_texture *t)
{
    return raster_read(t->b, IR_I32, t->view, NULL, offsetof(raster_view, image.level_count));
}

static ir_instr *sample_pitch(const raster_texture *t)
{
    return raster_read(t->b, IR_I32, t->view, NULL, offsetof(raster_view, image.sample_pitch));
}

/* A null view has no samples and no levels. */
static ir_instr *sample_count(const raster_texture *t)
{
    ir_builder *b = t->b;
    return ir_shl(b, ir_umin(b, level_count(t), ir_i32(b, 1)),
                  raster_read(b, IR_I32, t->view, NULL, offsetof(raster_view, image.samples_log2)));
}

/* Fetches one texel by integer coordinates, from a mip level or an MSAA sample. Outside the image, the
 * channels that the format has are zero. */
static void fetch_channels(const raster_texture *t, const ir_instr *fetch, ir_instr *channels[4])
{
    ir_builder *b = t->b;
    bool has_samples = fetch->op == IR_OP_FETCH_SAMPLE;
    ir_instr *index = ir_source(fetch, 2);
    ir_instr *last = raster_last_level(t);
    ir_instr *inside = has_samples ? ir_ult(b, index, sample_count(t)) : ir_ule(b, index, last);
    raster_level_values level =
        raster_load_level(t, has_samples || t->image->has_one_level ? ir_i32(b, 0) : ir_umin(b, index, last));
    ir_instr *offset =
        has_samples ? ir_iadd(b, level.offset, ir_imul(b, index, sample_pitch(t))) : level.offset;
    for (unsigned i = 0; i < MIN(3, t->dimensions + !!(fetch->imm[0] & IR_IMAGE_ARRAYED)); i++) {
        ir_instr *x = raster_component(b, ir_source(fetch, 1), i, IR_I32);
        inside = ir_and(b, inside, ir_ult(b, x, level.sizes[size_index(t, i)]));
        offset = ir_iadd(b, offset, ir_imul(b, x, level.pitches[size_index(t, i)]));
    }
    ir_instr *texel = raster_load_texel(t, ir_select(b, inside, offset, level.offset));
    for (unsigned c = 0; c < 4; c++) {
        channels[c] = raster_decode(b, t->format, texel, c);
        if (t->format->channels[c].bits)
            channels[c] = ir_select(b, inside, channels[c], ir_const_bits(b, channels[c]->type, 0));
    }
}

static void query_size(const raster_texture *t, const ir_instr *query, ir_instr *result[4])
{
    ir_builder *b = t->b;
    raster_level_values level = raster_load_level(t, ir_umin(b, ir_source(query, 1), raster_last_level(t)));
    if (t->is_cube)
        level.sizes[2] = ir_udiv(b, level.sizes[2], ir_i32(b, RASTER_CUBE_FACES));
    for (unsigned i = 0; i < 4; i++)
        result[i] = level.sizes[size_index(t, i)];
}

static void read_texel(const raster_texture *t, const ir_instr *instr, ir_instr *result[4])
{
    ir_instr *channels[4];
    if (ir_takes_sampler(instr))
        sample_channels(t, instr, channels);
    else
        fetch_channels(t, instr, channels);
    for (unsigned c = 0; c < 4; c++)
        result[c] = swizzle(t, channels, c, instr->type);
}

/* Converts the channels to the op's result type. If the shader reads a float format as integers, or the
 * reverse, it gets the bits unchanged. */
static ir_instr *convert_result(ir_builder *b, ir_instr *result[4], ir_type type)
{
    ir_type wide = ir_type_is_float(type) ? IR_F32 : IR_I32;
    for (unsigned c = 0; c < ir_type_count(type); c++) {
        ir_instr *value = !result[c]                ? ir_const_bits(b, wide, 0)
                          : result[c]->type == wide ? result[c]
                                                    : ir_bitcast(b, wide, result[c]);
        result[c] = raster_component(b, value, 0, ir_type_scalar(type));
    }
    return ir_vec(b, ir_type_count(type), result);
}

static void add_sampler(raster_texture *t, const ir_instr *sample, const raster_texture_key *sampler)
{
    ir_builder *b = t->b;
    t->sampler = sampler;
    t->is_seamless = t->is_cube && !sampler->has_cube_seams;
    t->sampler_state = raster_read(b, IR_I64, ir_source(sample, IR_SOURCE_SAMPLER), NULL,
                                   offsetof(raster_descriptor, sampler));
    if (!raster_format_is_integer(t->format))
        t->reference = ir_sample_extra(sample, IR_SAMPLE_REFERENCE);
    if (t->reference && t->format->encoding == RASTER_UNORM)
        t->reference = raster_clamp(b, t->reference, 0, 1);
}

ir_instr *raster_build_image_op(ir_builder *b, const ir_instr *instr, ir_instr *view,
                                const raster_texture_key *image, const raster_texture_key *sampler,
                                raster_lane_grid grid)
{
    static const uint8_t dimensions[] = {
        [IR_IMAGE_1D] = 1, [IR_IMAGE_2D] = 2, [IR_IMAGE_3D] = 3, [IR_IMAGE_CUBE] = 2};
    ir_image_shape shape = instr->imm[0] % IR_IMAGE_ARRAYED;
    raster_texture t = {
        .b = b,
        .view = view,
        .dimensions = dimensions[shape],
        .grid = grid,
        .is_cube = shape == IR_IMAGE_CUBE,
    };
    if (instr->op == IR_OP_IMAGE_LEVELS)
        return level_count(&t);
    if (instr->op == IR_OP_IMAGE_SAMPLES)
        return sample_count(&t);
    ir_instr *result[4] = {0};
    if (instr->op == IR_OP_IMAGE_SIZE) {
        query_size(&t, instr, result);
        return convert_result(b, result, instr->type);
    }

    t.image = image;
    t.format = raster_format_get(image->format);
    t.memory = raster_read(b, IR_I64, t.view, NULL, offsetof(raster_view, image.memory));
    if (ir_takes_sampler(instr))
        add_sampler(&t, instr, sampler);
    if (instr->op == IR_OP_QUERY_LOD)
        query_lod(&t, instr, result);
    else if (instr->op == IR_OP_GATHER)
        gather(&t, instr, result);
    else
        read_texel(&t, instr, result);
    return convert_result(b, result, instr->type);
}
