/* Nearest, linear, bilinear and 3D linear filtering within one mip level.
 *
 * The texels that a filter reads are its footprint: one texel for a nearest filter, or the 2, 4 or 8 corners
 * of a box for a linear one. address.c gives two texels and two weights along each axis. A corner's byte
 * offset is the sum of its offsets along the axes, and its weight is the product of its weights. The result
 * is the weighted sum of the corners, or their minimum or maximum if the sampler has such a reduction mode.
 *
 * For example, (u, v) = (0.28125, 0.5) in an 8x8 level is the point (2.25, 4.0) in texels. Texel centres are
 * at halves, so the point lies between columns 1 and 2, and between rows 3 and 4:
 *
 *                      column 1 (1/4)   column 2 (3/4)
 *   row 3 (1/2)             1/8              3/8
 *   row 4 (1/2)             1/8              3/8
 *
 * Where the minification and magnification filters differ, lanes may need different filters. The linear code
 * then serves both, because address.c moves a nearest lane's point to the centre of its texel.
 *
 * Five things make the filter faster without changing its result. Two neighbours in a row are fetched by one
 * load (load_pairs). Mipmapped images are prefetched (find_memory_ahead). Bright sRGB texels skip a segment
 * of the curve (combine_srgb_colors). A wave that hits only the centres of texels loads one each. And a wave
 * whose lanes read adjacent texels can share their loads (shared_footprint.c).
 */
#include "raster/kernel/sampler/filter.h"

#include "raster/kernel/sampler/address.h"
#include "raster/kernel/sampler/cube.h"
#include "raster/kernel/sampler/rounded_weights.h"
#include "raster/kernel/sampler/shared_footprint.h"
#include "raster/kernel/sampler/texel_value.h"

enum {
    MAX_CORNERS = 8,
    MAX_PAIRED_TEXEL_SIZE = 8, /* bytes; two such texels fill the largest load */
    ROWS_AHEAD = 4,
};

/* The corners of a filter's footprint. Bit d of a corner's index says which of the two texels it takes along
 * axis d. `inside` is NULL unless the sampler has a border colour. */
typedef struct footprint {
    unsigned count;
    ir_instr *offsets[MAX_CORNERS], *weights[MAX_CORNERS], *inside[MAX_CORNERS], *texels[MAX_CORNERS];
} footprint;

/* Returns `x op y`. If either operand is NULL, returns the other. */
static ir_instr *combine(ir_builder *b, ir_op op, ir_instr *x, ir_instr *y)
{
    return x && y ? ir_alu(b, op, x, y, NULL) : x ? x : y;
}

/* The byte offset of a texel on a cube map. One that is off the face gets some offset in the image. */
static ir_instr *offset_on_face(const raster_texture *t, const raster_sample_point *point,
                                const raster_level_values *level, ir_instr *face, ir_instr *const texel[2])
{
    ir_builder *b = t->b;
    ir_instr *offset = level->offset;
    for (unsigned d = 0; d < 3; d++) {
        ir_instr *index = d < 2 ? texel[d] : combine(b, IR_OP_IADD, face, point->slice);
        index = ir_umin(b, index, raster_add_imm(b, level->sizes[d], -1));
        offset = ir_iadd(b, offset, ir_imul(b, index, level->pitches[d]));
    }
    return offset;
}

/* A corner that is off the face is left to reload_across_edges. */
static ir_instr *cube_offset(const raster_texture *t, const raster_sample_point *point,
                             const raster_level_values *level, const raster_axis *axes, unsigned corner)
{
    return offset_on_face(t, point, level, point->face,
                          (ir_instr *[]){axes[0].texels[corner & 1], axes[1].texels[corner >> 1]});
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
        f.offsets[corner] = (t->is_seamless ? cube_offset : flat_offset)(t, point, level, axes, corner);
        for (unsigned d = t->dimensions; d-- > 0;)
            f.inside[corner] = combine(b, IR_OP_AND, f.inside[corner], axes[d].inside[corner >> d & 1]);
    }
    return f;
}

static void find_weights(const raster_texture *t, const raster_axis *axes, footprint *f)
{
    ir_builder *b = t->b;
    if (f->count == 4 && raster_rounds_weights(t)) {
        raster_round_weights(b, axes, f->weights);
        return;
    }
    for (unsigned corner = 0; corner < f->count; corner++) {
        for (unsigned d = t->dimensions; d-- > 0;)
            f->weights[corner] =
                combine(b, IR_OP_FMUL, f->weights[corner], raster_axis_weight(b, &axes[d], corner >> d & 1));
    }
}

static bool loads_pairs(const raster_texture *t)
{
    return t->format->size <= MAX_PAIRED_TEXEL_SIZE && __builtin_popcount(t->format->size) == 1;
}

/* Loads the texel at `offset` and the one after it in memory, with one load. */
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

/* The load is not marked as read-only, so no pass hoists it out of its branch. */
static ir_instr *load_in_branch(const raster_texture *t, ir_instr *offset)
{
    ir_instr *load = raster_load_texel(t, offset);
    load->flags = IR_SAFE;
    return load;
}

/* If any lane's pair wraps round the end of a row, loads the second texel of every pair again, from its
 * proper offset. Most waves skip this branch. */
static void reload_wrapped(const raster_texture *t, footprint *f, const raster_axis *x)
{
    ir_builder *b = t->b;
    ir_instr *branch = ir_begin_if(b, raster_any(b, x->is_last)), *again[MAX_CORNERS] = {0};
    ir_instr *back = ir_select(b, x->is_last, x->offsets[0], ir_i32(b, -t->format->size));
    for (unsigned corner = 1; corner < f->count; corner += 2)
        again[corner] = load_in_branch(t, ir_isub(b, f->offsets[corner - 1], back));
    ir_end(b, branch);
    for (unsigned corner = 1; corner < f->count; corner += 2)
        f->texels[corner] = ir_if_phi(b, branch, again[corner], f->texels[corner]);
}

/* Loads each two neighbours in a row with one load. At the last texel of a row, the second half of that load
 * is unrelated bytes. If the axis wraps, reload_wrapped fetches the right texel. Otherwise the second texel
 * has weight 0, which hides those bytes, except in a float format, where they could be an infinity or a NaN.
 * There the first texel replaces them. */
static void load_pairs(const raster_texture *t, footprint *f, const raster_axis *x)
{
    bool is_finite = !raster_format_is_float(t->format) || t->reference;
    for (unsigned corner = 0; corner < f->count; corner += 2) {
        ir_instr **pair = &f->texels[corner];
        load_pair(t, f->offsets[corner], pair);
        if (!x->wraps && !is_finite && !t->is_seamless)
            pair[1] = select_texel(t->b, x->is_last, pair[0], pair[1]);
    }
    if (x->wraps)
        reload_wrapped(t, f, x);
}

/* Filtering is seamless, so a corner that is off its face is taken from the neighbouring face. If any lane
 * has such a corner, this loads all the corners again. Most waves skip this branch. */
static void reload_across_edges(const raster_texture *t, const raster_sample_point *point,
                                const raster_level_values *level, const raster_axis *axes, footprint *f)
{
    ir_builder *b = t->b;
    ir_instr *is_at_edge = NULL, *again[4];
    for (unsigned d = 0; d < 2; d++) /* as an unsigned number, -1 is past the last texel too */
        is_at_edge = combine(b, IR_OP_OR, is_at_edge,
                             ir_ule(b, raster_add_imm(b, level->sizes[d], -1), axes[d].texels[0]));
    ir_instr *branch = ir_begin_if(b, raster_any(b, is_at_edge));
    for (unsigned corner = 0; corner < COUNT_OF(again); corner++) {
        ir_instr *texel[2] = {axes[0].texels[corner & 1], axes[1].texels[corner >> 1]};
        ir_instr *face = raster_cube_cross_edge(b, point->face, level->sizes[0], texel);
        again[corner] = load_in_branch(t, offset_on_face(t, point, level, face, texel));
    }
    ir_end(b, branch);
    for (unsigned corner = 0; corner < COUNT_OF(again); corner++)
        f->texels[corner] = ir_if_phi(b, branch, again[corner], f->texels[corner]);
}

/* Returns 4 * lookahead * size, rounded: the distance in texels to the point to prefetch. Floats near 1.5 *
 * 2^21 are a quarter apart, so adding the product to that number changes its bits by four times the product,
 * of either sign. */
static ir_instr *texels_ahead(ir_builder *b, ir_instr *lookahead, ir_instr *size)
{
    ir_instr *origin = ir_f32(b, 0x1.8p21f);
    ir_instr *sum = ir_ffma(b, lookahead, ir_i2f(b, IR_F32, size), origin);
    return ir_isub(b, ir_bitcast(b, IR_I32, sum), ir_bitcast(b, IR_I32, origin));
}

/* A rotated or minified texture is read in an order that the CPU's own prefetcher cannot predict, so each
 * wave would wait for about one cache miss at each mip level. This returns the image's address, moved by the
 * distance from this wave's texels to those that a later wave will probably read. The first lane's distance
 * serves for all. */
static ir_instr *find_memory_ahead(const raster_texture *t, const raster_sample_point *point,
                                   const raster_level_values *level)
{
    ir_builder *b = t->b;
    ir_instr *distance = ir_i32(b, 0);
    for (unsigned d = 0; d < 2; d++)
        distance =
            ir_iadd(b, ir_imul(b, texels_ahead(b, point->lookahead[d], level->sizes[d]), level->pitches[d]),
                    distance);
    return ir_iadd(b, t->memory, ir_iconvert(b, IR_I64, raster_from_first_lane(b, distance)));
}

static ir_instr *corner_value(const raster_texture *t, const footprint *f, unsigned corner, unsigned channel)
{
    return raster_texel_value(t, f->texels[corner], f->inside[corner], channel);
}

static ir_instr *average_channel(const raster_texture *t, const footprint *f, unsigned channel)
{
    if (raster_rounds_weights(t)) {
        ir_instr *values[MAX_CORNERS];
        for (unsigned corner = 0; corner < f->count; corner++)
            values[corner] = corner_value(t, f, corner, channel);
        return raster_rounded_sum(t, channel, values, f->weights, f->count);
    }
    ir_instr *sum = ir_fmul(t->b, corner_value(t, f, 0, channel), f->weights[0]);
    for (unsigned corner = 1; corner < f->count; corner++)
        sum = ir_ffma(t->b, corner_value(t, f, corner, channel), f->weights[corner], sum);
    return sum;
}

ir_instr *raster_reduce(const raster_texture *t, ir_instr *x, ir_instr *y)
{
    return t->sampler->reduction == VK_SAMPLER_REDUCTION_MODE_MIN ? ir_fmin(t->b, x, y) : ir_fmax(t->b, x, y);
}

/* The minimum or maximum over the corners whose weight is not 0. The first corner's weight never is. */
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

static ir_instr *combine_corners(const raster_texture *t, const footprint *f, unsigned channel)
{
    if (f->count == 1 || !t->format->channels[channel].bits)
        return corner_value(t, f, 0, channel);
    return t->sampler->reduction ? reduce_channel(t, f, channel) : average_channel(t, f, channel);
}

static void combine_colors(const raster_texture *t, const footprint *f, ir_instr *colors[RASTER_ALPHA])
{
    for (unsigned c = 0; c < RASTER_ALPHA; c++)
        colors[c] = combine_corners(t, f, c);
}

/* Choosing between the sRGB curve's two segments is a quarter of the work of decoding, and most texels of
 * most images need only the curved one. */
static void combine_srgb_colors(const raster_texture *t, const footprint *f, ir_instr *colors[RASTER_ALPHA])
{
    ir_builder *b = t->b;
    raster_texture bright = *t;
    bright.is_bright = true;
    ir_instr *is_dark = raster_has_dark_channel(b, t->format, f->texels, f->count), *quick[RASTER_ALPHA];
    ir_instr *branch = ir_begin_if(b, raster_any(b, is_dark));
    combine_colors(t, f, colors);
    ir_begin_else(b, branch);
    combine_colors(&bright, f, quick);
    ir_end(b, branch);
    for (unsigned c = 0; c < RASTER_ALPHA; c++)
        colors[c] = ir_if_phi(b, branch, colors[c], quick[c]);
}

static void end_strip_mined(ir_builder *b, ir_instr *scope, ir_instr *channels[4])
{
    scope->flags = IR_STRIP_MINED;
    ir_end(b, scope);
    for (unsigned c = 0; c < 4; c++) {
        ir_instr *phi = ir_add_phi(b->fn, &scope->control->exit, channels[c]->type);
        ir_set_phi_source(phi, ir_body(scope)->last, channels[c]);
        channels[c] = phi;
    }
}

/* The general filter, in which each lane loads its own footprint. Finding the footprint is one long chain of
 * instructions, which wants a wide wave. The rest is many short ones, and is strip-mined. */
static void filter_lanes(const raster_texture *t, const raster_sample_point *point,
                         const raster_level_values *level, const raster_axis *axes, ir_instr *channels[4])
{
    ir_builder *b = t->b;
    footprint f = find_footprint(t, point, level, axes);
    ir_instr *ahead = point->lookahead[0] ? find_memory_ahead(t, point, level) : NULL;
    ir_instr *scope = f.count > 1 ? ir_begin_scope(b) : NULL;
    for (unsigned corner = 0; ahead && corner < f.count; corner += 2)
        ir_emit(b, IR_OP_PREFETCH, IR_VOID, ahead, f.offsets[corner]);
    if (f.count > 1 && loads_pairs(t)) {
        load_pairs(t, &f, &axes[0]);
    } else {
        for (unsigned corner = 0; corner < f.count; corner++)
            f.texels[corner] = raster_load_texel(t, f.offsets[corner]);
    }
    if (t->is_seamless && f.count > 1)
        reload_across_edges(t, point, level, axes, &f);
    find_weights(t, axes, &f);
    bool is_srgb = t->format->encoding == RASTER_SRGB && t->format->size == sizeof(uint32_t);
    channels[RASTER_ALPHA] = combine_corners(t, &f, RASTER_ALPHA);
    (is_srgb && f.count > 2 ? combine_srgb_colors : combine_colors)(t, &f, channels);
    if (scope)
        end_strip_mined(b, scope, channels);
}

/* Emits both filters, and a test that chooses between them in each wave. With a shared footprint, every lane
 * has the weights of the first lane, so those are computed once, as scalars. */
static void filter_shared_or_lanes(const raster_texture *t, const raster_sample_point *point,
                                   const raster_level_values *level, ir_instr *const positions[2],
                                   const raster_axis *axes, ir_instr *channels[4])
{
    ir_builder *b = t->b;
    ir_instr *is_at_edge = ir_or(b, axes[0].is_last, axes[1].is_last), *shared[4];
    ir_instr *branch = ir_begin_if(b, raster_fits_shared_footprint(t, positions, is_at_edge));
    raster_axis first[3] = {0};
    for (unsigned d = 0; d < 2; d++)
        first[d] = raster_filter_axis(t, point, d, level, raster_from_first_lane(b, positions[d]));
    footprint f = find_footprint(t, point, level, first);
    find_weights(t, first, &f);
    raster_filter_shared_footprint(t, f.offsets[0], level->pitches[1], f.weights, shared);
    ir_begin_else(b, branch);
    filter_lanes(t, point, level, axes, channels);
    ir_end(b, branch);
    for (unsigned c = 0; c < 4; c++)
        channels[c] = ir_if_phi(b, branch, shared[c], channels[c]);
}

/* An interface or a full-screen pass often puts each pixel on the centre of a texel, which then has all the
 * weight. The other three are still needed in a float format, where they may be infinite. */
static bool may_hit_centres(const raster_texture *t)
{
    return t->image->has_one_level && t->dimensions == 2 && !t->is_cube && !t->reference &&
           !raster_format_is_float(t->format);
}

/* Such a wave mostly copies the image upright and at its own size, so later ones will read the rows below.
 * Each row of a glyph or an icon is a cache line of its own. */
static void prefetch_below(const raster_texture *t, const raster_level_values *level, ir_instr *offset)
{
    ir_builder *b = t->b;
    for (unsigned row = ROWS_AHEAD; row < ROWS_AHEAD + RASTER_QUAD_SIZE; row++)
        ir_emit(b, IR_OP_PREFETCH, IR_VOID, t->memory,
                ir_iadd(b, offset, ir_imul(b, level->pitches[1], ir_i32(b, row))));
}

/* Emits both filters, and a test that chooses between them in each wave. */
static void filter_centres_or_lanes(const raster_texture *t, const raster_sample_point *point,
                                    const raster_level_values *level, ir_instr *const positions[2],
                                    const raster_axis *axes, ir_instr *channels[4])
{
    ir_builder *b = t->b;
    ir_instr *fractions = raster_and_imm(b, ir_or(b, positions[0], positions[1]),
                                         bit_mask(b->fn->module->profile->subtexel_bits));
    ir_instr *branch = ir_begin_if(b, raster_any(b, ir_ine(b, fractions, ir_i32(b, 0)))), *nearest[4];
    filter_lanes(t, point, level, axes, channels);
    ir_begin_else(b, branch);
    raster_axis first[3] = {axes[0], axes[1]};
    first[0].count = first[1].count = 1;
    prefetch_below(t, level, flat_offset(t, point, level, first, 0));
    filter_lanes(t, point, level, first, nearest);
    ir_end(b, branch);
    for (unsigned c = 0; c < 4; c++)
        channels[c] = ir_if_phi(b, branch, channels[c], nearest[c]);
}

/* Loads a level's layout, but computes its sizes by shifting those of level 0. That is ready sooner than a
 * load for each quad, and all the address arithmetic waits for the sizes. */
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
    if (axes[0].count > 1 && !point->slice && raster_can_share_footprint(t) && !raster_rounds_weights(t))
        filter_shared_or_lanes(t, point, &values, positions, axes, channels);
    else if (axes[0].count > 1 && may_hit_centres(t) && !raster_rounds_weights(t))
        filter_centres_or_lanes(t, point, &values, positions, axes, channels);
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
    for (unsigned corner = 0; corner < 4; corner++)
        f.texels[corner] = raster_load_texel(t, f.offsets[corner]);
    if (t->is_seamless)
        reload_across_edges(t, point, &values, axes, &f);
    for (unsigned corner = 0; corner < 4; corner++) {
        for (unsigned c = 0; c < 4; c++)
            corners[corner][c] = raster_scale_filtered(t, corner_value(t, &f, corner, c), c);
    }
}
