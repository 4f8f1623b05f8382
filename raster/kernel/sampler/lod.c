/* LOD computation, anisotropic footprints and mip selection, by the Vulkan specification's scale-factor
 * method.
 *
 * The gradients of the texture coordinates along the screen's x and y come from differences across the quad,
 * or from the op itself. Multiplied by the size of level 0, their lengths say how many texels one pixel spans
 * in each direction. The LOD is log2 of the longer length, plus the bias. The code keeps the lengths squared
 * and takes half of the logarithm, which saves a square root.
 *
 * An anisotropic filter covers the longer gradient with several samples, so each sample can come from a finer
 * level. The ratio of the two lengths, limited by the sampler's max_anisotropy, gives the number of samples,
 * and the LOD comes from the longer length divided by that ratio.
 *
 * For example, in a 256x256 texture let u change by 1/32 for each pixel in x, and v by 1/128 for each pixel
 * in y. A pixel then spans 8 texels by 2.
 *
 *   isotropic      LOD = log2(8) = 3, which blurs the short direction
 *   anisotropic    ratio = 8 / 2 = 4, so there are 4 samples, at -3, -1, 1 and 3 texels along u,
 *                  and LOD = log2(8 / 4) = 1
 *
 * GPUs measure the footprint in other ways, which a profile can choose: see isotropic_length_squared.
 *
 * Mip selection clamps the LOD to the view's levels. The NEAREST mipmap mode then rounds it, with halves
 * going down. The LINEAR mode keeps the fraction, so a LOD of 1.25 takes 3/4 of level 1 and 1/4 of level 2.
 */
#include "raster/kernel/sampler/lod.h"

#include "ir/sampling.h"
#include "raster/kernel/sampler/cube.h"

enum {
    LAYER_LIMIT = 1 << 16 /* more than any image has, and within the range of raster_round_small */
};

static ir_instr *coordinate(ir_builder *b, const ir_instr *sample, unsigned index)
{
    return raster_component(b, ir_source(sample, IR_SOURCE_COORDINATES), index, IR_F32);
}

/* The first slice of the array layer that the op names, rounded to nearest and clamped to the view. */
static ir_instr *find_slice(const raster_texture *t, const ir_instr *sample)
{
    ir_builder *b = t->b;
    unsigned faces = t->is_cube ? RASTER_CUBE_FACES : 1;
    ir_instr *layer = raster_clamp(b, coordinate(b, sample, t->dimensions + t->is_cube), 0, LAYER_LIMIT);
    ir_instr *slices = raster_load_level(t, ir_i32(b, 0)).sizes[2];
    return ir_umin(b, raster_mul_imm(b, raster_round_small(b, layer, ir_f32(b, 1), 0), faces),
                   raster_add_imm(b, slices, -(int32_t)faces));
}

/* Waves move along a tile's rows and then down, so the pixel 12 to the right and 4 below is still to be
 * shaded, and its texels are worth prefetching. Returns a quarter of the change in `u` to that pixel, which
 * is 3 * ddx + ddy. */
static ir_instr *find_lookahead(ir_builder *b, ir_instr *u)
{
    ir_instr *right = ir_emit(b, IR_OP_DDX_COARSE, IR_F32, u);
    return ir_ffma(b, right, ir_f32(b, 3), ir_emit(b, IR_OP_DDY_COARSE, IR_F32, u));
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
    bool prefetches =
        sample->op == IR_OP_SAMPLE && t->dimensions == 2 && !t->is_cube && !t->image->has_one_level;
    for (unsigned d = 0; prefetches && d < 2; d++)
        point.lookahead[d] = find_lookahead(b, point.coordinates[d]);
    if (!t->is_cube)
        return point;
    point.face = raster_cube_face(b, point.coordinates);
    raster_cube_to_face(b, point.face, point.coordinates);
    if (!t->is_seamless)
        point.slice = ir_umin(b, point.slice ? ir_iadd(b, point.slice, point.face) : point.face,
                              raster_add_imm(b, raster_load_level(t, ir_i32(b, 0)).sizes[2], -1));
    ir_instr *scale = ir_fdiv(b, ir_f32(b, 0.5f), point.coordinates[2]);
    for (unsigned d = 0; d < 2; d++)
        point.coordinates[d] = ir_ffma(b, point.coordinates[d], scale, ir_f32(b, 0.5f));
    return point;
}

/* Approximates log2(x) / 2, to within 1/256 of a mip level. For x = 2^e * (1 + m), the float's bits as an
 * integer are 2^23 * (e + 127 + m). Scaling them gives (e + m) / 2, which is exact at powers of two and
 * linear in between. The parabola bulge * m * (1 - m) makes up most of the difference. */
static ir_instr *half_log2(ir_builder *b, ir_instr *x)
{
    ir_instr *bits = ir_bitcast(b, IR_I32, ir_fmax(b, x, ir_f32(b, 0)));
    ir_instr *linear =
        ir_ffma(b, ir_i2f(b, IR_F32, bits), ir_f32(b, 0x1p-24f), ir_f32(b, -RASTER_F32_EXPONENT_BIAS / 2.0f));
    ir_instr *mantissa = ir_i2f(b, IR_F32, raster_and_imm(b, bits, RASTER_F32_MANTISSA_MASK));
    const float bulge = 0.1733f;
    return ir_ffma(b, mantissa,
                   ir_ffma(b, mantissa, ir_f32(b, -bulge * 0x1p-46f), ir_f32(b, bulge * 0x1p-23f)), linear);
}

/* How the texture coordinates change from one pixel to the next, along one axis of the screen. */
typedef struct gradient {
    ir_instr *per_pixel[3];
    ir_instr *texels[3], *length_squared; /* in texels of level 0 */
} gradient;

/* On a cube map, converts the gradient of the direction to the gradient of the face's coordinates, by the
 * quotient rule. */
static void project_gradient(ir_builder *b, const raster_sample_point *point, ir_instr *per_pixel[3])
{
    raster_cube_to_face(b, point->face, per_pixel);
    for (unsigned d = 0; d < 2; d++) {
        ir_instr *from_centre = ir_fsub(b, ir_f32(b, 0.5f), point->coordinates[d]);
        ir_instr *change = ir_ffma(b, from_centre, per_pixel[2], ir_fmul(b, per_pixel[d], ir_f32(b, 0.5f)));
        per_pixel[d] = ir_fdiv(b, change, point->coordinates[2]);
    }
}

static gradient find_gradient(const raster_texture *t, const ir_instr *sample,
                              const raster_sample_point *point, unsigned axis)
{
    ir_builder *b = t->b;
    gradient s = {0};
    for (unsigned d = 0; d < 3; d++) {
        s.per_pixel[d] =
            sample->op == IR_OP_SAMPLE_GRAD
                ? raster_component(b, ir_source(sample, IR_SOURCE_LOD + axis), d, IR_F32)
                : ir_emit(b, axis ? IR_OP_DDY_COARSE : IR_OP_DDX_COARSE, IR_F32, coordinate(b, sample, d));
    }
    if (t->is_cube)
        project_gradient(b, point, s.per_pixel);
    raster_level_values base = raster_load_level(t, ir_i32(b, 0));
    for (unsigned d = 0; d < t->dimensions; d++) {
        ir_instr *texels = s.texels[d] = ir_fmul(b, s.per_pixel[d], ir_i2f(b, IR_F32, base.sizes[d]));
        s.length_squared = d ? ir_ffma(b, texels, texels, s.length_squared) : ir_fmul(b, texels, texels);
    }
    return s;
}

/* NVIDIA's stand-in for a vector's length: its largest component, plus 11/32 of the next and 1/4 of the
 * least. In two dimensions, the vectors of length 1 form an octagon. */
static ir_instr *octagonal_length(const raster_texture *t, ir_instr *const vector[3])
{
    ir_builder *b = t->b;
    static const float shares[] = {1, 11 / 32.0f, 1 / 4.0f};
    ir_instr *sorted[3] = {0};
    for (unsigned d = 0; d < t->dimensions; d++) {
        sorted[d] = ir_fabs(b, vector[d]);
        for (unsigned i = d; i > 0; i--) {
            ir_instr *larger = raster_greater(b, sorted[i - 1], sorted[i]);
            sorted[i] = raster_lesser(b, sorted[i - 1], sorted[i]);
            sorted[i - 1] = larger;
        }
    }
    ir_instr *length = sorted[0];
    for (unsigned d = 1; d < t->dimensions; d++)
        length = ir_ffma(b, sorted[d], ir_f32(b, shares[d]), length);
    return length;
}

/* The longest of the footprint's two sides and 11/16 of its two diagonals. */
static ir_instr *longest_side_or_diagonal(const raster_texture *t, const gradient *x, const gradient *y)
{
    ir_builder *b = t->b;
    ir_instr *sum[3] = {0}, *difference[3] = {0};
    for (unsigned d = 0; d < t->dimensions; d++) {
        sum[d] = ir_fadd(b, x->texels[d], y->texels[d]);
        difference[d] = ir_fsub(b, x->texels[d], y->texels[d]);
    }
    ir_instr *side = raster_greater(b, octagonal_length(t, x->texels), octagonal_length(t, y->texels));
    ir_instr *diagonal = raster_greater(b, octagonal_length(t, sum), octagonal_length(t, difference));
    return raster_greater(b, ir_fmul(b, diagonal, ir_f32(b, 11 / 16.0f)), side);
}

/* The gradients map a circle round the pixel to an ellipse. The square of its major axis is the larger
 * eigenvalue of the matrix of their dot products. */
static ir_instr *major_axis_squared(const raster_texture *t, const gradient *x, const gradient *y)
{
    ir_builder *b = t->b;
    ir_instr *half = ir_f32(b, 0.5f), *dot = ir_fmul(b, x->texels[0], y->texels[0]);
    for (unsigned d = 1; d < t->dimensions; d++)
        dot = ir_ffma(b, x->texels[d], y->texels[d], dot);
    ir_instr *spread = ir_fmul(b, ir_fsub(b, x->length_squared, y->length_squared), half);
    ir_instr *radius = ir_fsqrt(b, ir_ffma(b, spread, spread, ir_fmul(b, dot, dot)));
    return ir_ffma(b, ir_fadd(b, x->length_squared, y->length_squared), half, radius);
}

/* The three rules agree on a square footprint that lies along the axes. For two equal gradients, NVIDIA's is
 * 0.46 of a level coarser than the specification's, and AMD's 0.5. */
static ir_instr *isotropic_length_squared(const raster_texture *t, const gradient *x, const gradient *y)
{
    ir_builder *b = t->b;
    unsigned rule = b->fn->module->profile->lod;
    if (rule == IR_LOD_OCTAGON) {
        ir_instr *length = longest_side_or_diagonal(t, x, y);
        return ir_fmul(b, length, length);
    }
    ir_instr *longer = raster_greater(b, x->length_squared, y->length_squared);
    /* An infinite gradient makes the major axis a NaN, which raster_greater passes over. */
    return rule == IR_LOD_ELLIPSE ? raster_greater(b, major_axis_squared(t, x, y), longer) : longer;
}

/* Places the anisotropic samples along the longer gradient, and returns the squared length that each one must
 * cover, which sets the LOD. The ratio that places them is also limited to that gradient's length in texels,
 * so a magnified texture takes one sample.
 *
 * The first and last samples are (ratio - 1) / ratio of the gradient apart. That distance varies smoothly,
 * and shrinks to zero as the footprint becomes round or as small as a texel. So no seam shows where the
 * number of samples changes. */
static ir_instr *place_anisotropic_samples(const raster_texture *t, const gradient *x, const gradient *y,
                                           raster_anisotropy *anisotropy)
{
    ir_builder *b = t->b;
    ir_instr *one = ir_f32(b, 1), *limit = raster_sampler_float(t, max_anisotropy);
    ir_instr *x_is_longer = ir_flt(b, y->length_squared, x->length_squared);
    ir_instr *longer = ir_select(b, x_is_longer, x->length_squared, y->length_squared);
    ir_instr *shorter = ir_select(b, x_is_longer, y->length_squared, x->length_squared);
    ir_instr *ratio_squared = raster_lesser(b, ir_fdiv(b, longer, shorter), ir_fmul(b, limit, limit));

    ir_instr *ratio = ir_fsqrt(b, ir_fmax(b, raster_lesser(b, longer, ratio_squared), one));
    /* Without the slack, rounding error could give a second sample to a surface that faces the screen. */
    const float slack = 1.0f / 32;
    anisotropy->count = ir_fceil(b, ir_fsub(b, ratio, ir_f32(b, slack)));
    ir_instr *gaps = ir_fmax(b, ir_fsub(b, anisotropy->count, one), one);
    ir_instr *spacing = ir_fdiv(b, ir_fsub(b, ratio, one), ir_fmul(b, ratio, gaps));
    for (unsigned d = 0; d < t->dimensions; d++)
        anisotropy->step[d] =
            ir_fmul(b, ir_select(b, x_is_longer, x->per_pixel[d], y->per_pixel[d]), spacing);
    return ir_fdiv(b, longer, ratio_squared);
}

ir_instr *raster_compute_lod(const raster_texture *t, const ir_instr *sample,
                             const raster_sample_point *point, raster_anisotropy *anisotropy)
{
    ir_builder *b = t->b;
    *anisotropy = (raster_anisotropy){0};
    ir_instr *bias = raster_sampler_float(t, lod_bias);
    if (sample->op == IR_OP_SAMPLE || sample->op == IR_OP_SAMPLE_LOD)
        bias = ir_fadd(b, bias, raster_component(b, ir_source(sample, IR_SOURCE_LOD), 0, IR_F32));
    if (sample->op == IR_OP_SAMPLE_LOD)
        return bias;
    gradient x = find_gradient(t, sample, point, 0), y = find_gradient(t, sample, point, 1);
    bool is_anisotropic =
        t->sampler->is_anisotropic && t->dimensions > 1 && !raster_format_is_integer(t->format);
    ir_instr *length_squared = is_anisotropic ? place_anisotropic_samples(t, &x, &y, anisotropy)
                                              : isotropic_length_squared(t, &x, &y);
    return ir_fadd(b, raster_clamp(b, bias, -RASTER_MAX_LOD_BIAS, RASTER_MAX_LOD_BIAS),
                   half_log2(b, length_squared));
}

ir_instr *raster_clamp_lod(const raster_texture *t, const ir_instr *sample, ir_instr *lod)
{
    ir_builder *b = t->b;
    ir_instr *least = ir_sample_extra(sample, IR_SAMPLE_MIN_LOD);
    if (least)
        lod = raster_greater(b, lod, least);
    lod = raster_greater(b, lod, raster_sampler_float(t, min_lod));
    return raster_lesser(b, lod, raster_sampler_float(t, max_lod));
}

bool raster_blends_levels(const raster_texture *t)
{
    return t->sampler->mipmap_mode == VK_SAMPLER_MIPMAP_MODE_LINEAR && !t->image->has_one_level &&
           !raster_format_is_integer(t->format);
}

ir_instr *raster_select_mip_level(const raster_texture *t, ir_instr *lod)
{
    ir_builder *b = t->b;
    if (t->image->has_one_level)
        return ir_f32(b, 0);
    lod = raster_lesser(b, ir_fmax(b, lod, ir_f32(b, 0)), ir_i2f(b, IR_F32, raster_last_level(t)));
    if (!raster_blends_levels(t))
        return ir_fceil(b, ir_fsub(b, lod, ir_f32(b, 0.5f)));
    unsigned bits = b->fn->module->profile->mipmap_bits;
    if (bits == IR_MIPMAP_FLOAT)
        return lod;
    float steps = (float)(1 << bits);
    return ir_fmul(b, ir_fround(b, ir_fmul(b, lod, ir_f32(b, steps))), ir_f32(b, 1 / steps));
}
