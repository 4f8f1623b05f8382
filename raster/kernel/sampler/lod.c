#include "raster/kernel/sampler/lod.h"

#include "ir/sampling.h"
#include "raster/kernel/sampler/cube.h"

static ir_instr *coordinate(ir_builder *b, const ir_instr *sample, unsigned index)
{
    return raster_component(b, ir_source(sample, IR_SOURCE_COORDINATES), index, IR_F32);
}

static ir_instr *find_slice(const raster_texture *t, const ir_instr *sample)
{
    ir_builder *b = t->b;
    unsigned faces = t->is_cube ? 6 : 1;
    ir_instr *layer = raster_clamp(b, coordinate(b, sample, t->dimensions + t->is_cube), 0, 1 << 16);
    ir_instr *slices = raster_load_level(t, ir_i32(b, 0)).sizes[2];
    return ir_umin(b, raster_mul_imm(b, raster_round_small(b, layer, ir_f32(b, 1), 0), faces),
                   raster_add_imm(b, slices, -(int32_t)faces));
}

/* Waves go along a tile's rows and then down, so the pixel 8 to the right and 4 below is still to come. */
static ir_instr *find_heading(ir_builder *b, ir_instr *u)
{
    ir_instr *right = ir_emit(b, IR_OP_DDX_COARSE, IR_F32, u);
    return ir_fadd(b, ir_fadd(b, right, right), ir_emit(b, IR_OP_DDY_COARSE, IR_F32, u));
}

raster_sample_point raster_find_point(const raster_texture *t, const ir_instr *sample)
{
    ir_builder *b = t->b;
    raster_sample_point point = {.slice = sample->imm[0] & IR_IMAGE_ARRAYED ? find_slice(t, sample) : NULL};
    for (unsigned d = 0; d < 3; d++) {
        point.coordinates[d] = coordinate(b, sample, d);
        if (sample->op != IR_OP_QUERY_LOD)
            point.texel_offsets[d] = raster_component(b, ir_source(sample, IR_SOURCE_OFFSET), d, IR_I32);
    }
    bool looks_ahead =
        sample->op == IR_OP_SAMPLE && t->dimensions == 2 && !t->is_cube && !t->image->has_one_level;
    for (unsigned d = 0; looks_ahead && d < 2; d++)
        point.heading[d] = find_heading(b, point.coordinates[d]);
    if (!t->is_cube)
        return point;
    point.face = raster_cube_face(b, point.coordinates);
    raster_cube_to_face(b, point.face, point.coordinates);
    ir_instr *scale = ir_fdiv(b, ir_f32(b, 0.5f), point.coordinates[2]);
    for (unsigned d = 0; d < 2; d++)
        point.coordinates[d] = ir_ffma(b, point.coordinates[d], scale, ir_f32(b, 0.5f));
    return point;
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

/* How the coordinates change from a pixel to the next, along one axis of the screen. */
typedef struct slope {
    ir_instr *per_pixel[3];
    ir_instr *square; /* of its length in texels */
} slope;

/* On a cube, from the slope of the direction to that of the face's coordinates, by the quotient rule. */
static void project_slope(ir_builder *b, const raster_sample_point *point, ir_instr *per_pixel[3])
{
    raster_cube_to_face(b, point->face, per_pixel);
    for (unsigned d = 0; d < 2; d++) {
        ir_instr *from_centre = ir_fsub(b, ir_f32(b, 0.5f), point->coordinates[d]);
        ir_instr *change = ir_ffma(b, from_centre, per_pixel[2], ir_fmul(b, per_pixel[d], ir_f32(b, 0.5f)));
        per_pixel[d] = ir_fdiv(b, change, point->coordinates[2]);
    }
}

static slope find_slope(const raster_texture *t, const ir_instr *sample, const raster_sample_point *point,
                        unsigned axis)
{
    ir_builder *b = t->b;
    slope s = {0};
    for (unsigned d = 0; d < 3; d++) {
        s.per_pixel[d] =
            sample->op == IR_OP_SAMPLE_GRAD
                ? raster_component(b, ir_source(sample, IR_SOURCE_LOD + axis), d, IR_F32)
                : ir_emit(b, axis ? IR_OP_DDY_COARSE : IR_OP_DDX_COARSE, IR_F32, coordinate(b, sample, d));
    }
    if (t->is_cube)
        project_slope(b, point, s.per_pixel);
    raster_level_values base = raster_load_level(t, ir_i32(b, 0));
    for (unsigned d = 0; d < t->dimensions; d++) {
        ir_instr *texels = ir_fmul(b, s.per_pixel[d], ir_i2f(b, IR_F32, base.sizes[d]));
        s.square = d ? ir_ffma(b, texels, texels, s.square) : ir_fmul(b, texels, texels);
    }
    return s;
}

/* Lays taps along the longer slope, and returns the square of the length that each is left to cover. They
 * close up as the footprint gets rounder or shrinks to a texel, so a change in their count leaves no seam. */
static ir_instr *spread_taps(const raster_texture *t, const slope *x, const slope *y, raster_taps *taps)
{
    ir_builder *b = t->b;
    ir_instr *one = ir_f32(b, 1), *limit = raster_sampler_number(t, max_anisotropy);
    ir_instr *x_is_longer = ir_flt(b, y->square, x->square);
    ir_instr *longer = ir_select(b, x_is_longer, x->square, y->square);
    ir_instr *shorter = ir_select(b, x_is_longer, y->square, x->square);
    ir_instr *square_ratio = raster_lesser(b, ir_fdiv(b, longer, shorter), ir_fmul(b, limit, limit));

    ir_instr *ratio = ir_fsqrt(b, ir_fmax(b, raster_lesser(b, longer, square_ratio), one));
    const float slack = 1.0f / 32; /* so that rounding gives a surface that faces the screen no second tap */
    taps->count = ir_fceil(b, ir_fsub(b, ratio, ir_f32(b, slack)));
    ir_instr *gaps = ir_fmax(b, ir_fsub(b, taps->count, one), one);
    ir_instr *share = ir_fdiv(b, ir_fsub(b, ratio, one), ir_fmul(b, ratio, gaps));
    for (unsigned d = 0; d < t->dimensions; d++)
        taps->step[d] = ir_fmul(b, ir_select(b, x_is_longer, x->per_pixel[d], y->per_pixel[d]), share);
    return ir_fdiv(b, longer, square_ratio);
}

ir_instr *raster_find_detail(const raster_texture *t, const ir_instr *sample,
                             const raster_sample_point *point, raster_taps *taps)
{
    ir_builder *b = t->b;
    *taps = (raster_taps){0};
    ir_instr *bias = raster_sampler_number(t, lod_bias);
    if (sample->op == IR_OP_SAMPLE || sample->op == IR_OP_SAMPLE_LOD)
        bias = ir_fadd(b, bias, raster_component(b, ir_source(sample, IR_SOURCE_LOD), 0, IR_F32));
    if (sample->op == IR_OP_SAMPLE_LOD)
        return bias;
    slope x = find_slope(t, sample, point, 0), y = find_slope(t, sample, point, 1);
    bool spreads = t->sampler->is_anisotropic && t->dimensions > 1 && !raster_format_is_integer(t->format);
    ir_instr *square = spreads ? spread_taps(t, &x, &y, taps) : raster_greater(b, x.square, y.square);
    return ir_fadd(b, raster_clamp(b, bias, -RASTER_MAX_LOD_BIAS, RASTER_MAX_LOD_BIAS), half_log2(b, square));
}

ir_instr *raster_clamp_detail(const raster_texture *t, const ir_instr *sample, ir_instr *detail)
{
    ir_builder *b = t->b;
    ir_instr *least = ir_sample_extra(sample, IR_SAMPLE_MIN_LOD);
    if (least)
        detail = raster_greater(b, detail, least);
    detail = raster_greater(b, detail, raster_sampler_number(t, min_lod));
    return raster_lesser(b, detail, raster_sampler_number(t, max_lod));
}

bool raster_blends_levels(const raster_texture *t)
{
    return t->sampler->mipmap_mode == VK_SAMPLER_MIPMAP_MODE_LINEAR && !t->image->has_one_level &&
           !raster_format_is_integer(t->format);
}

ir_instr *raster_select_level(const raster_texture *t, ir_instr *detail)
{
    ir_builder *b = t->b;
    if (t->image->has_one_level)
        return ir_f32(b, 0);
    detail = raster_lesser(b, ir_fmax(b, detail, ir_f32(b, 0)), ir_i2f(b, IR_F32, raster_last_level(t)));
    if (!raster_blends_levels(t))
        return ir_fceil(b, ir_fsub(b, detail, ir_f32(b, 0.5f)));
    unsigned bits = b->fn->module->profile->mipmap_bits;
    if (bits == IR_MIPMAP_FLOAT)
        return detail;
    float steps = (float)(1 << bits);
    return ir_fmul(b, ir_fround(b, ir_fmul(b, detail, ir_f32(b, steps))), ir_f32(b, 1 / steps));
}
