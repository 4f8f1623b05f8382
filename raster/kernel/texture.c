/* Weights have 8 bits an axis, as on GPUs, or fewer if the profile says so. That also makes a bilinear sum of
 * 8-bit texels exact, so a flat area of a texture filters to its own value. */
#include "raster/kernel/texture.h"

#include <math.h>

#include "raster/kernel/cube.h"

enum {
    SUBTEXEL_BITS = 8,
    SUBTEXELS = 1 << SUBTEXEL_BITS,
};

/* The texels that a filter takes along one axis. */
typedef struct axis {
    unsigned count;       /* 1 or 2 */
    ir_instr *texels[2];  /* in range, except on a cube */
    ir_instr *weights[2]; /* NULL with one texel */
    ir_instr *inside[2];  /* with a border colour: false where that stands in */
    ir_instr *wraps;      /* where the second texel does not follow the first in memory and counts; or NULL */
} axis;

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

/* Folds a coordinate into 0 to 1. Mirroring then behaves as clamping does. */
static ir_instr *fold_coordinate(ir_builder *b, ir_instr *u, VkSamplerAddressMode mode)
{
    switch (mode) {
    case VK_SAMPLER_ADDRESS_MODE_REPEAT:
        return ir_fmax(b, ir_fsub(b, u, ir_ffloor(b, u)), ir_f32(b, 0));
    case VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT:
        u = ir_ffma(b, ir_fround(b, ir_fmul(b, u, ir_f32(b, 0.5f))), ir_f32(b, -2), u);
        return ir_fmin(b, ir_fabs(b, u), ir_f32(b, 1));
    case VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE:
        return ir_fmin(b, ir_fabs(b, u), ir_f32(b, 1));
    default:
        return raster_clamp(b, u, 0, 1);
    }
}

/* The position in subtexels, counted from the centre of texel -1. Where the filter is not linear, it is the
 * centre of the texel that holds the coordinate. */
static ir_instr *subtexel_position(ir_builder *b, ir_instr *u, ir_instr *size, VkSamplerAddressMode mode,
                                   ir_instr *is_linear)
{
    ir_instr *extent = ir_i2f(b, IR_F32, size), *x, *last = extent;
    if (mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER) {
        x = ir_fmax(b, ir_fmul(b, u, extent), ir_f32(b, -0.5f));
        x = raster_lesser(b, x, ir_fadd(b, extent, ir_f32(b, 0.5f)));
    } else {
        x = ir_fmul(b, fold_coordinate(b, u, mode), extent);
        last = ir_fsub(b, extent, ir_f32(b, 1));
    }
    ir_instr *centre = ir_fadd(b, raster_lesser(b, ir_ffloor(b, x), last), ir_f32(b, 0.5f));
    unsigned bits = b->fn->module->profile->subtexel_bits;
    float steps = (float)(1 << bits);
    ir_instr *position =
        raster_round_small(b, ir_select(b, is_linear, x, centre), ir_f32(b, steps), steps / 2);
    return ir_shl(b, position, ir_i32(b, SUBTEXEL_BITS - bits));
}

static axis find_axis(const raster_texture *t, const raster_sample_point *point, unsigned dimension,
                      ir_instr *size)
{
    ir_builder *b = t->b;
    VkSamplerAddressMode mode =
        t->is_cube ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE : t->sampler->address_modes[dimension];
    ir_instr *u = point->coordinates[dimension], *offset = point->texel_offsets[dimension];
    if (!ir_is_const(offset) || offset->constant->bits[0])
        u = ir_fadd(b, u, ir_fdiv(b, ir_i2f(b, IR_F32, offset), ir_i2f(b, IR_F32, size)));
    ir_instr *position = subtexel_position(b, u, size, mode, point->is_linear);

    bool repeats = mode == VK_SAMPLER_ADDRESS_MODE_REPEAT,
         has_border = mode == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
    if (!repeats && !has_border && !t->is_cube) /* between the outer centres, so that an edge has weight 1 */
        position = ir_imin(b, ir_imax(b, position, ir_i32(b, SUBTEXELS)), raster_mul_imm(b, size, SUBTEXELS));
    ir_instr *second = ir_ushr(b, position, ir_i32(b, SUBTEXEL_BITS)), *first = raster_add_imm(b, second, -1);
    ir_instr *last = raster_add_imm(b, size, -1);

    axis a = {.count = 1, .texels = {first, second}};
    if (has_border) {
        a.inside[0] = ir_ult(b, first, size);
        a.inside[1] = ir_ult(b, second, size);
    }
    if (repeats || has_border)
        a.texels[0] = ir_umin(b, first, last);
    if (repeats)
        a.texels[1] = ir_select(b, ir_ieq(b, second, size), ir_i32(b, 0), second);
    else if (!t->is_cube)
        a.texels[1] = ir_imin(b, second, last);
    if (repeats || has_border)
        a.wraps = ir_ieq(b, a.texels[0], last);

    if (point->is_linear != ir_bool(b, false)) {
        ir_instr *fraction = ir_i2f(b, IR_F32, raster_and_imm(b, position, SUBTEXELS - 1));
        a.count = 2;
        a.weights[1] = ir_fmul(b, fraction, ir_f32(b, 1.0f / SUBTEXELS));
        a.weights[0] = ir_fsub(b, ir_f32(b, 1), a.weights[1]);
    }
    return a;
}

/* The corners of a filter's footprint, with x varying fastest. */
typedef struct footprint {
    unsigned count;
    ir_instr *rows[8]; /* the offset of the texel's row */
    ir_instr *columns[8];
    ir_instr *weights[8], *inside[8], *texels[8];
} footprint;

static ir_instr *combine(ir_builder *b, ir_op op, ir_instr *x, ir_instr *y)
{
    return x && y ? ir_alu(b, op, x, y, NULL) : x ? x : y;
}

static footprint find_footprint(const raster_texture *t, const raster_sample_point *point,
                                const raster_level_values *level, const axis *axes)
{
    ir_builder *b = t->b;
    footprint f = {.count = axes[0].count == 2 ? 1u << t->dimensions : 1};
    for (unsigned corner = 0; corner < f.count; corner++) {
        ir_instr *texel[3] = {NULL, NULL, point->slice};
        for (unsigned d = t->dimensions; d-- > 0;) {
            unsigned side = corner >> d & 1;
            texel[d] = axes[d].texels[side];
            f.weights[corner] = combine(b, IR_OP_FMUL, f.weights[corner], axes[d].weights[side]);
            f.inside[corner] = combine(b, IR_OP_AND, f.inside[corner], axes[d].inside[side]);
        }
        if (t->is_cube) {
            ir_instr *face =
                f.count > 1 ? raster_cube_cross_edge(b, point->face, level->sizes[0], texel) : point->face;
            texel[2] = ir_umin(b, combine(b, IR_OP_IADD, face, point->slice),
                               raster_add_imm(b, level->sizes[2], -1));
            texel[1] = ir_umin(b, texel[1], raster_add_imm(b, level->sizes[1], -1));
        }
        f.rows[corner] = level->offset;
        for (unsigned d = 2; d > 0; d--) {
            if (texel[d])
                f.rows[corner] = ir_iadd(b, f.rows[corner], ir_imul(b, texel[d], level->pitches[d]));
        }
        f.columns[corner] = ir_imul(b, texel[0], level->pitches[0]);
    }
    return f;
}

static ir_instr *load_corner(const raster_texture *t, const footprint *f, unsigned corner)
{
    return raster_load_texel(t, ir_iadd(t->b, f->rows[corner], f->columns[corner]));
}

/* Neighbours in a row come in one load. Past the row's end that brings in bytes of something else: these have
 * weight 0, which hides any integer, or else the wave goes back for the right texel. */
static void load_pairs(const raster_texture *t, footprint *f, ir_instr *wraps)
{
    ir_builder *b = t->b;
    for (unsigned corner = 0; corner < f->count; corner += 2) {
        ir_instr *offset = ir_iadd(b, f->rows[corner], f->columns[corner]);
        ir_instr *pair = raster_read(b, ir_type_vector(IR_I32, 2), t->memory, offset, 0);
        f->texels[corner] = ir_extract(b, pair, 0);
        f->texels[corner + 1] = ir_extract(b, pair, 1);
    }
    if (!wraps)
        return;
    ir_instr *branch = ir_begin_if(b, raster_any(b, wraps)), *again[8] = {0};
    for (unsigned corner = 1; corner < f->count; corner += 2) {
        again[corner] = load_corner(t, f, corner);
        again[corner]->flags = IR_SAFE; /* not read-only, so that no pass runs it before the branch */
    }
    ir_end(b, branch);
    for (unsigned corner = 1; corner < f->count; corner += 2)
        f->texels[corner] = ir_if_phi(b, branch, again[corner], f->texels[corner]);
}

static ir_instr *border_value(const raster_texture *t, unsigned channel)
{
    VkBorderColor color = t->sampler->border_color;
    bool is_one =
        color >= (channel == 3 ? VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK : VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE);
    if (raster_format_is_integer(t->format))
        return ir_i32(t->b, is_one);
    return ir_f32(t->b, is_one ? rintf(1 / raster_decode_scale(t->format, channel)) : 0);
}

static ir_instr *sum_channel(const raster_texture *t, const footprint *f, unsigned channel)
{
    ir_builder *b = t->b;
    ir_instr *sum = NULL;
    for (unsigned corner = 0; corner < f->count; corner++) {
        ir_instr *value = raster_decode_unscaled(b, t->format, f->texels[corner], channel);
        if (!t->format->channels[channel].bits)
            return value;
        if (f->inside[corner])
            value = ir_select(b, f->inside[corner], value, border_value(t, channel));
        ir_instr *weight = f->weights[corner];
        sum = !weight ? value : sum ? ir_ffma(b, value, weight, sum) : ir_fmul(b, value, weight);
    }
    return sum;
}

void raster_filter_level(const raster_texture *t, const raster_sample_point *point, ir_instr *level,
                         ir_instr *channels[4])
{
    raster_level_values values = raster_load_level(t, level);
    axis axes[3] = {0};
    for (unsigned d = 0; d < t->dimensions; d++)
        axes[d] = find_axis(t, point, d, values.sizes[d]);
    footprint f = find_footprint(t, point, &values, axes);

    if (f.count > 1 && t->format->size == 4 && !raster_format_is_float(t->format) && !t->is_cube) {
        load_pairs(t, &f, axes[0].wraps);
    } else {
        for (unsigned corner = 0; corner < f.count; corner++)
            f.texels[corner] = load_corner(t, &f, corner);
    }
    for (unsigned c = 0; c < 4; c++)
        channels[c] = sum_channel(t, &f, c);
}
