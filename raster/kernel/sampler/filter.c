#include "raster/kernel/sampler/texture.h"

#include <math.h>

#include "raster/kernel/sampler/address.h"
#include "raster/kernel/sampler/cube.h"
#include "raster/kernel/sampler/shared_footprint.h"

enum {
    CACHED_BYTES = 2 << 20 /* an image up to this size gains less from prefetching than that costs */
};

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

/* The corners of a filter's footprint, with x varying fastest. */
typedef struct footprint {
    unsigned count;
    ir_instr *offsets[8], *weights[8], *inside[8], *texels[8];
} footprint;

static ir_instr *combine(ir_builder *b, ir_op op, ir_instr *x, ir_instr *y)
{
    return x && y ? ir_alu(b, op, x, y, NULL) : x ? x : y;
}

static ir_instr *cube_offset(const raster_texture *t, const raster_sample_point *point,
                             const raster_level_values *level, const raster_axis *axes, unsigned corner)
{
    ir_builder *b = t->b;
    ir_instr *texel[3] = {axes[0].texels[corner & 1], axes[1].texels[corner >> 1]}, *offset = level->offset;
    ir_instr *face =
        axes[0].count > 1 ? raster_cube_cross_edge(b, point->face, level->sizes[0], texel) : point->face;
    texel[2] = ir_umin(b, combine(b, IR_OP_IADD, face, point->slice), raster_add_imm(b, level->sizes[2], -1));
    texel[1] = ir_umin(b, texel[1], raster_add_imm(b, level->sizes[1], -1));
    for (unsigned d = 0; d < 3; d++)
        offset = ir_iadd(b, offset, ir_imul(b, texel[d], level->pitches[d]));
    return offset;
}

static ir_instr *flat_offset(const raster_texture *t, const raster_sample_point *point,
                             const raster_level_values *level, const raster_axis *axes, unsigned corner)
{
    ir_builder *b = t->b;
    ir_instr *offset = level->offset;
    if (point->slice)
        offset = ir_iadd(b, offset, ir_imul(b, point->slice, level->pitches[2]));
    for (unsigned d = 0; d < t->dimensions; d++)
        offset = ir_iadd(b, offset, axes[d].offsets[corner >> d & 1]);
    return offset;
}

static footprint find_footprint(const raster_texture *t, const raster_sample_point *point,
                                const raster_level_values *level, const raster_axis *axes)
{
    ir_builder *b = t->b;
    footprint f = {.count = axes[0].count == 2 ? 1u << t->dimensions : 1};
    for (unsigned corner = 0; corner < f.count; corner++) {
        f.offsets[corner] = (t->is_cube ? cube_offset : flat_offset)(t, point, level, axes, corner);
        for (unsigned d = t->dimensions; d-- > 0;) {
            unsigned side = corner >> d & 1;
            f.weights[corner] = combine(b, IR_OP_FMUL, f.weights[corner], axes[d].weights[side]);
            f.inside[corner] = combine(b, IR_OP_AND, f.inside[corner], axes[d].inside[side]);
        }
    }
    return f;
}

static bool loads_pairs(const raster_texture *t)
{
    return t->format->size <= 8 && __builtin_popcount(t->format->size) == 1 && !t->is_cube;
}

static void load_pair(const raster_texture *t, ir_instr *offset, ir_instr *texels[2])
{
    ir_builder *b = t->b;
    ir_type type = raster_texel_type(t->format);
    unsigned words = t->format->size / 4;
    ir_instr *pair = raster_read(b, ir_type_vector(IR_I32, MAX(2 * words, 1)), t->memory, offset, 0);
    for (unsigned i = 0; i < 2; i++) {
        ir_instr *parts[2];
        for (unsigned k = 0; k < words; k++)
            parts[k] = ir_extract(b, pair, i * words + k);
        texels[i] = words ? ir_vec(b, words, parts)
                          : ir_uconvert(b, type, ir_ushr(b, pair, ir_i32(b, i * ir_type_bits(type))));
    }
}

static ir_instr *select_texel(ir_builder *b, ir_instr *condition, ir_instr *yes, ir_instr *no)
{
    ir_instr *parts[IR_MAX_COMPONENTS];
    for (unsigned i = 0; i < ir_type_count(yes->type); i++)
        parts[i] = ir_select(b, condition, ir_extract(b, yes, i), ir_extract(b, no, i));
    return ir_vec(b, ir_type_count(yes->type), parts);
}

static void reload_wrapped(const raster_texture *t, footprint *f, ir_instr *is_last)
{
    ir_builder *b = t->b;
    ir_instr *branch = ir_begin_if(b, raster_any(b, is_last)), *again[8] = {0};
    for (unsigned corner = 1; corner < f->count; corner += 2) {
        again[corner] = raster_load_texel(t, f->offsets[corner]);
        again[corner]->flags = IR_SAFE; /* not read-only, so that no pass runs it before the branch */
    }
    ir_end(b, branch);
    for (unsigned corner = 1; corner < f->count; corner += 2)
        f->texels[corner] = ir_if_phi(b, branch, again[corner], f->texels[corner]);
}

/* Neighbours in a row come in one load. Past the row's end that brings in bytes of something else. Where the
 * row wraps, the wave goes back for the right texel. Elsewhere a weight of 0 hides them, unless they may be
 * an infinity or a NaN. */
static void load_pairs(const raster_texture *t, footprint *f, const raster_axis *x)
{
    bool is_finite = !raster_format_is_float(t->format) || t->reference;
    for (unsigned corner = 0; corner < f->count; corner += 2) {
        ir_instr **pair = &f->texels[corner];
        load_pair(t, f->offsets[corner], pair);
        if (!x->wraps && !is_finite)
            pair[1] = select_texel(t->b, x->is_last, pair[0], pair[1]);
    }
    if (x->wraps)
        reload_wrapped(t, f, x->is_last);
}

/* The sum leaves four times the product, rounded, in its low bits. */
static ir_instr *texels_ahead(ir_builder *b, ir_instr *heading, ir_instr *size)
{
    ir_instr *origin = ir_f32(b, 0x1.8p21f);
    ir_instr *sum = ir_ffma(b, heading, ir_i2f(b, IR_F32, size), origin);
    return ir_isub(b, ir_bitcast(b, IR_I32, sum), ir_bitcast(b, IR_I32, origin));
}

/* A turned or minified texture is read in an order that no CPU foresees, and a wave would wait for about one
 * line at each level. */
static void prefetch_ahead(const raster_texture *t, const raster_sample_point *point,
                           const raster_level_values *level, ir_instr *offset)
{
    ir_builder *b = t->b;
    ir_instr *size = raster_read(b, IR_I64, t->view, NULL, offsetof(raster_view, image.size));
    ir_instr *is_large = ir_begin_if(b, ir_ult(b, ir_const_bits(b, IR_I64, CACHED_BYTES), size));
    for (unsigned d = 0; d < 2; d++)
        offset = ir_iadd(b, offset,
                         ir_imul(b, texels_ahead(b, point->heading[d], level->sizes[d]), level->pitches[d]));
    ir_emit(b, IR_OP_PREFETCH, IR_VOID, t->memory, offset);
    ir_emit(b, IR_OP_PREFETCH, IR_VOID, t->memory, ir_iadd(b, offset, level->pitches[1]));
    ir_end(b, is_large);
}

/* A custom colour is held to what the format could store. */
static ir_instr *custom_border(const raster_texture *t, unsigned channel)
{
    ir_builder *b = t->b;
    unsigned bits = t->format->channels[channel].bits;
    ir_instr *value = raster_read(b, raster_value_type(t->format), t->sampler_state, NULL,
                                  offsetof(raster_sampler, custom_border_color) + channel * sizeof(uint32_t));
    uint32_t largest = (uint32_t)bit_mask(bits);
    switch (t->format->encoding) {
    case RASTER_UINT:
        return ir_umin(b, value, ir_i32(b, largest));
    case RASTER_SINT:
        return ir_imin(b, ir_imax(b, value, ir_i32(b, ~(largest / 2))), ir_i32(b, largest / 2));
    case RASTER_UNORM:
    case RASTER_SRGB:
        return raster_clamp(b, value, 0, 1);
    case RASTER_SNORM:
        return raster_clamp(b, value, -1, 1);
    case RASTER_UFLOAT:
        return ir_fmax(b, value, ir_f32(b, 0));
    default:
        return value;
    }
}

static ir_instr *border_value(const raster_texture *t, unsigned channel)
{
    ir_builder *b = t->b;
    VkBorderColor color = t->sampler->border_color;
    bool is_one =
        color >= (channel == 3 ? VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK : VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE);
    ir_instr *custom = color == RASTER_BORDER_CUSTOM ? custom_border(t, channel) : NULL;
    if (raster_format_is_integer(t->format))
        return custom ? custom : ir_i32(b, is_one);
    float one = rintf(1 / raster_decode_scale(t->format, channel));
    return custom ? ir_fmul(b, custom, ir_f32(b, one)) : ir_f32(b, is_one ? one : 0);
}

static ir_instr *passes_comparison(const raster_texture *t, ir_instr *depth)
{
    static const struct {
        ir_op op;
        bool swapped;
    } tests[] = {
        [VK_COMPARE_OP_LESS] = {IR_OP_FLT, false},
        [VK_COMPARE_OP_EQUAL] = {IR_OP_FEQ, false},
        [VK_COMPARE_OP_LESS_OR_EQUAL] = {IR_OP_FLE, false},
        [VK_COMPARE_OP_GREATER] = {IR_OP_FLT, true},
        [VK_COMPARE_OP_NOT_EQUAL] = {IR_OP_FNE, false},
        [VK_COMPARE_OP_GREATER_OR_EQUAL] = {IR_OP_FLE, true},
    };
    VkCompareOp compare = t->sampler->compare;
    if (compare == VK_COMPARE_OP_NEVER || compare >= VK_COMPARE_OP_ALWAYS)
        return ir_bool(t->b, compare != VK_COMPARE_OP_NEVER);
    ir_instr *sides[2] = {t->reference, depth};
    bool swapped = tests[compare].swapped;
    return ir_alu(t->b, tests[compare].op, sides[swapped], sides[!swapped], NULL);
}

static ir_instr *scale_channel(const raster_texture *t, ir_instr *value, unsigned channel)
{
    float scale = raster_decode_scale(t->format, channel);
    return scale == 1 ? value : ir_fmul(t->b, value, ir_f32(t->b, scale));
}

ir_instr *raster_scale_filtered(const raster_texture *t, ir_instr *value, unsigned channel)
{
    return t->reference && !channel ? value : scale_channel(t, value, channel);
}

static ir_instr *corner_value(const raster_texture *t, const footprint *f, unsigned corner, unsigned channel)
{
    ir_builder *b = t->b;
    ir_instr *value = raster_decode_unscaled(b, t->format, f->texels[corner], channel);
    if (f->inside[corner] && t->format->channels[channel].bits)
        value = ir_select(b, f->inside[corner], value, border_value(t, channel));
    if (!t->reference || channel)
        return value;
    return ir_select(b, passes_comparison(t, scale_channel(t, value, 0)), ir_f32(b, 1), ir_f32(b, 0));
}

static ir_instr *average_channel(const raster_texture *t, const footprint *f, unsigned channel)
{
    ir_instr *sum = ir_fmul(t->b, corner_value(t, f, 0, channel), f->weights[0]);
    for (unsigned corner = 1; corner < f->count; corner++)
        sum = ir_ffma(t->b, corner_value(t, f, corner, channel), f->weights[corner], sum);
    return sum;
}

ir_instr *raster_reduce(const raster_texture *t, ir_instr *x, ir_instr *y)
{
    return t->sampler->reduction == VK_SAMPLER_REDUCTION_MODE_MIN ? ir_fmin(t->b, x, y) : ir_fmax(t->b, x, y);
}

/* The first corner never has weight 0. */
static ir_instr *reduce_channel(const raster_texture *t, const footprint *f, unsigned channel)
{
    ir_builder *b = t->b;
    ir_instr *extreme = corner_value(t, f, 0, channel);
    for (unsigned corner = 1; corner < f->count; corner++) {
        extreme = ir_select(b, ir_flt(b, ir_f32(b, 0), f->weights[corner]),
                            raster_reduce(t, extreme, corner_value(t, f, corner, channel)), extreme);
    }
    return extreme;
}

static void filter_lanes(const raster_texture *t, const raster_sample_point *point,
                         const raster_level_values *level, const raster_axis *axes, ir_instr *channels[4])
{
    footprint f = find_footprint(t, point, level, axes);
    if (point->heading[0])
        prefetch_ahead(t, point, level, f.offsets[0]);
    if (f.count > 1 && loads_pairs(t)) {
        load_pairs(t, &f, &axes[0]);
    } else {
        for (unsigned corner = 0; corner < f.count; corner++)
            f.texels[corner] = raster_load_texel(t, f.offsets[corner]);
    }
    for (unsigned c = 0; c < 4; c++) {
        if (f.count == 1 || !t->format->channels[c].bits)
            channels[c] = corner_value(t, &f, 0, c);
        else
            channels[c] = t->sampler->reduction ? reduce_channel(t, &f, c) : average_channel(t, &f, c);
    }
}

/* Windows share the weights of the first lane, which are scalars. */
static void filter_windows_or_lanes(const raster_texture *t, const raster_sample_point *point,
                                    const raster_level_values *level, ir_instr *const positions[2],
                                    const raster_axis *axes, ir_instr *channels[4])
{
    ir_builder *b = t->b;
    ir_instr *is_at_edge = ir_or(b, axes[0].is_last, axes[1].is_last), *by_window[4];
    ir_instr *branch = ir_begin_if(b, raster_fits_windows(t, positions, is_at_edge));
    raster_axis first[3] = {0};
    for (unsigned d = 0; d < 2; d++)
        first[d] = raster_filter_axis(t, point, d, level, raster_from_first_lane(b, positions[d]));
    footprint f = find_footprint(t, point, level, first);
    raster_filter_windows(t, f.offsets[0], level->pitches[1], f.weights, by_window);
    ir_begin_else(b, branch);
    filter_lanes(t, point, level, axes, channels);
    ir_end(b, branch);
    for (unsigned c = 0; c < 4; c++)
        channels[c] = ir_if_phi(b, branch, by_window[c], channels[c]);
}

/* Halving gives the sizes sooner than a load for each quad does, and the addresses wait for them. */
static raster_level_values find_level(const raster_texture *t, ir_instr *level)
{
    ir_builder *b = t->b;
    raster_level_values values = raster_load_level(t, level), base = raster_load_level(t, ir_i32(b, 0));
    for (unsigned d = 0; !t->image->has_one_level && d < t->dimensions; d++)
        values.sizes[d] = ir_umax(b, ir_ushr(b, base.sizes[d], level), ir_i32(b, 1));
    return values;
}

void raster_filter_level(const raster_texture *t, const raster_sample_point *point, ir_instr *level,
                         ir_instr *channels[4])
{
    raster_level_values values = find_level(t, level);
    raster_axis axes[3] = {0};
    ir_instr *positions[3] = {0};
    for (unsigned d = 0; d < t->dimensions; d++) {
        positions[d] = raster_filter_position(t, point, d, values.sizes[d]);
        axes[d] = raster_filter_axis(t, point, d, &values, positions[d]);
    }
    if (axes[0].count > 1 && !point->slice && raster_has_windows(t))
        filter_windows_or_lanes(t, point, &values, positions, axes, channels);
    else
        filter_lanes(t, point, &values, axes, channels);
}

void raster_gather_corners(const raster_texture *t, const raster_sample_point *point, ir_instr *corners[4][4])
{
    raster_level_values values = raster_load_level(t, ir_i32(t->b, 0));
    raster_axis axes[3] = {0};
    for (unsigned d = 0; d < t->dimensions; d++)
        axes[d] = raster_gather_axis(t, point, d, &values);
    footprint f = find_footprint(t, point, &values, axes);
    for (unsigned corner = 0; corner < 4; corner++) {
        f.texels[corner] = raster_load_texel(t, f.offsets[corner]);
        for (unsigned c = 0; c < 4; c++)
            corners[corner][c] = raster_scale_filtered(t, corner_value(t, &f, corner, c), c);
    }
}
