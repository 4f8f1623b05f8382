/* Perspective-correct interpolation with barycentrics, and the fragment shader's built-ins.
 *
 * A varying that has the values a0, a1 and a2 at the triangle's vertices is
 *
 *   a0 + b1 * (a1 - a0) + b2 * (a2 - a0)
 *
 * where b1 and b2 are the barycentrics of the second and third vertex. Under perspective they are not linear
 * in screen space, but b1/w, b2/w and 1/w are. So triangle set-up makes plane equations for those three, and
 * each pixel computes b = (b/w) / (1/w). Set-up does no work for each varying: the kernel reads a0, a1 and a2
 * straight from the vertex kernel's output. The planes are made by set_up in raster/tile/scan.c, and for
 * small triangles by set_up in raster/tile/scan_simd.c.
 *
 * A `noperspective` input needs the screen-space barycentrics instead. The plane b1/w is 1/w1 at the second
 * vertex, whose w is w1, and is 0 at the other two. Multiplying it by w1 therefore gives the screen-space b1,
 * and likewise for b2. A flat or integer input takes a0, because the provoking vertex comes first.
 *
 * For example, take a first vertex with w = 1 and a second with w = 3. At the pixel that is halfway between
 * them on the screen:
 *
 *   1/w  = (1 + 1/3) / 2 = 2/3        b1/w = (0 + 1/3) / 2 = 1/6
 *   smooth:         b1 = (1/6) / (2/3) = 1/4     the nearer vertex counts for more
 *   noperspective:  b1 = (1/6) * 3     = 1/2
 *
 * The planes are evaluated at the pixel's centre, unless per-sample shading, a centroid input or an
 * `interpolate` op asks for another point. Each input emits its own barycentrics, and common subexpression
 * elimination merges the copies.
 */
#include "raster/kernel/pixel/inputs.h"

static ir_instr *varyings_of(const raster_pixels *p, unsigned vertex)
{
    return raster_read(p->b, IR_I64, p->triangles, p->triangle, offsetof(raster_triangle, varyings[vertex]));
}

/* Loads the vector of four varyings that holds the one wanted, so that its neighbours can share the load. */
static ir_instr *load_varying(const raster_pixels *p, ir_type type, unsigned vertex, unsigned index)
{
    ir_builder *b = p->b;
    ir_instr *address = varyings_of(p, vertex);
    return ir_extract(b,
                      raster_read(b, ir_type_vector(type, 4), address, NULL, index / 4 * sizeof(raster_vec4)),
                      index % 4);
}

/* Computes b1 and b2 from the planes' values `at` a point. */
static void find_barycentrics(const raster_inputs *in, const raster_plane_values *at, ir_interpolation mode,
                              ir_instr *barycentrics[2])
{
    ir_builder *b = in->pixels.b;
    for (unsigned i = 0; i < 2; i++) {
        ir_instr *w = ir_lacks_perspective(mode)
                          ? load_varying(&in->pixels, IR_F32, i + 1, in->source->linkage->w_varying)
                          : ir_fdiv(b, ir_f32(b, 1), at->values[RASTER_PLANE_INVERSE_W]);
        barycentrics[i] = ir_fmul(b, at->values[RASTER_PLANE_BARYCENTRICS + i], w);
    }
}

/* `barycentrics` is NULL for a flat input. */
static ir_instr *interpolate(const raster_pixels *p, ir_type type, unsigned index,
                             ir_instr *const *barycentrics)
{
    ir_builder *b = p->b;
    if (index == RASTER_NO_VARYING)
        return ir_const_bits(b, type, 0);
    ir_instr *first = load_varying(p, type, 0, index), *value = first;
    for (unsigned v = 1; v < 3 && barycentrics; v++)
        value = ir_ffma(b, ir_fsub(b, load_varying(p, IR_F32, v, index), first), barycentrics[v - 1], value);
    return value;
}

/* The point for centroid interpolation, as an offset from the pixel's centre. It is the mean of the covered
 * samples, which lies inside the triangle. If none is covered, or all of the standard ones, it is the centre.
 */
static ir_instr *centroid(const raster_pixels *p)
{
    ir_builder *b = p->b;
    ir_instr *zero = ir_f32(b, 0), *count = zero, *sum[2] = {zero, zero};
    for (unsigned s = 0; s < p->sample_count; s++) {
        ir_instr *is_covered = ir_select(b, raster_has_sample(p, p->rasterized, s), ir_f32(b, 1), zero);
        ir_instr *offset = raster_offset_of_sample(p, ir_i32(b, s));
        count = ir_fadd(b, count, is_covered);
        for (unsigned axis = 0; axis < 2; axis++)
            sum[axis] = ir_ffma(b, ir_extract(b, offset, axis), is_covered, sum[axis]);
    }
    ir_instr *scale = ir_fdiv(b, ir_f32(b, 1), raster_greater(b, count, ir_f32(b, 1)));
    for (unsigned axis = 0; axis < 2; axis++)
        sum[axis] = ir_fmul(b, sum[axis], scale);
    return ir_vec(b, 2, sum);
}

static raster_plane_values planes_of_mode(const raster_pixels *p, ir_interpolation mode)
{
    return ir_is_at_centroid(mode) && p->sample_count > 1 ? raster_planes_at(p, centroid(p)) : p->planes;
}

/* The planes' values at the point where an input is interpolated. The source of an `interpolate` op is either
 * an offset from the centre or a sample's index. */
static raster_plane_values planes_for(const raster_inputs *in, const ir_instr *load)
{
    const raster_pixels *p = &in->pixels;
    if (load->op == IR_OP_LOAD_INPUT)
        return planes_of_mode(p, load->imm[2]);
    ir_instr *where = ir_source(load, 0);
    if (where->type != IR_I32)
        return raster_planes_at(p, where);
    return p->pattern.count > 1 ? raster_planes_at(p, raster_offset_of_sample(p, where)) : p->centre;
}

static ir_instr *load_input(const raster_inputs *in, const ir_instr *load)
{
    ir_type type = ir_type_scalar(load->type);
    bool is_flat = load->imm[2] == IR_FLAT || type != IR_F32;
    ir_instr *barycentrics[2], *values[IR_MAX_COMPONENTS];
    if (!is_flat) {
        raster_plane_values planes = planes_for(in, load);
        find_barycentrics(in, &planes, load->imm[2], barycentrics);
    }
    const uint8_t *indices = &in->source->linkage->varyings[load->imm[0]][load->imm[1]];
    for (unsigned c = 0; c < ir_type_count(load->type); c++)
        values[c] = interpolate(&in->pixels, type, indices[c], is_flat ? NULL : barycentrics);
    return ir_vec(in->pixels.b, ir_type_count(load->type), values);
}

/* The point that is being shaded, measured from the pixel's top left corner. */
static ir_instr *sample_position(const raster_inputs *in)
{
    ir_builder *b = in->pixels.b;
    ir_instr *centre = ir_const_float(b, ir_type_vector(IR_F32, 2), 0.5);
    return in->sample ? ir_fadd(b, raster_offset_of_sample(&in->pixels, in->sample), centre) : centre;
}

static ir_instr *frag_coord(const raster_inputs *in)
{
    const raster_pixels *p = &in->pixels;
    ir_builder *b = p->b;
    ir_instr *tile[2] = {raster_fragment_param(b, IR_I32, tile_x), raster_fragment_param(b, IR_I32, tile_y)};
    ir_instr *coord[4] = {p->x, p->y, p->planes.values[RASTER_PLANE_Z],
                          p->planes.values[RASTER_PLANE_INVERSE_W]};
    ir_instr *position = sample_position(in);
    for (unsigned axis = 0; axis < 2; axis++) {
        ir_instr *within = ir_extract(b, position, axis);
        ir_instr *start = ir_fadd(b, ir_i2f(b, IR_F32, tile[axis]), within);
        coord[axis] = ir_fadd(b, ir_i2f(b, IR_F32, coord[axis]), start);
    }
    return ir_vec(b, 4, coord);
}

/* It is the product of the pixel's overlaps with the line's width and with its length. */
ir_instr *raster_line_coverage(const raster_inputs *inputs)
{
    const raster_pixels *p = &inputs->pixels;
    ir_builder *b = p->b;
    ir_instr *line = raster_read(b, IR_I64, p->triangles, p->triangle, offsetof(raster_triangle, line));
    ir_instr *place = frag_coord(inputs), *offset[2], *direction[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        direction[axis] = raster_read(b, IR_F32, line, NULL, offsetof(raster_line, direction[axis]));
        offset[axis] = ir_fsub(b, ir_extract(b, place, axis),
                               raster_read(b, IR_F32, line, NULL, offsetof(raster_line, start[axis])));
    }
    ir_instr *along = ir_ffma(b, offset[0], direction[0], ir_fmul(b, offset[1], direction[1]));
    ir_instr *across =
        ir_fabs(b, ir_fsub(b, ir_fmul(b, offset[0], direction[1]), ir_fmul(b, offset[1], direction[0])));
    ir_instr *margins[] = {
        ir_fsub(b, raster_read(b, IR_F32, line, NULL, offsetof(raster_line, radius)), across),
        ir_fmin(b, along,
                ir_fsub(b, raster_read(b, IR_F32, line, NULL, offsetof(raster_line, length)), along))};
    for (unsigned i = 0; i < COUNT_OF(margins); i++)
        margins[i] = raster_clamp(b, ir_fadd(b, margins[i], ir_f32(b, 0.5f)), 0, 1);
    return ir_fmul(b, margins[0], margins[1]);
}

/* The rasterized coverage, with a bit for each sample. With per-sample shading it has only the current
 * sample. */
static ir_instr *sample_mask(const raster_inputs *in)
{
    const raster_pixels *p = &in->pixels;
    ir_builder *b = p->b;
    ir_instr *mask = ir_i32(b, 0);
    for (unsigned s = 0; s < p->sample_count; s++)
        mask = ir_or(
            b, ir_select(b, raster_has_sample(p, p->rasterized, s), ir_i32(b, 1u << s), ir_i32(b, 0)), mask);
    return in->sample ? ir_shl(b, mask, in->sample) : mask;
}

/* A point is drawn as triangles whose vertices are given their point coordinates as barycentrics, so (b1, b2)
 * is the point coordinate. */
static ir_instr *point_coord(const raster_inputs *in)
{
    ir_instr *barycentrics[2];
    find_barycentrics(in, &in->pixels.planes, IR_SMOOTH, barycentrics);
    return ir_vec(in->pixels.b, 2, barycentrics);
}

ir_instr *raster_read_input(const raster_inputs *inputs, const ir_instr *instr)
{
    if (instr->op != IR_OP_LOAD_BUILTIN)
        return load_input(inputs, instr);
    switch (instr->imm[0]) {
    case IR_BUILTIN_VIEW_INDEX:
        return raster_fragment_param(inputs->pixels.b, IR_I32, view);
    case IR_BUILTIN_LAYER:
        return raster_fragment_param(inputs->pixels.b, IR_I32, layer);
    case IR_BUILTIN_VIEWPORT_INDEX:
        return raster_uniform(inputs->pixels.b, IR_I32, viewport_index);
    case IR_BUILTIN_PRIMITIVE_ID:
        return interpolate(&inputs->pixels, IR_I32,
                           inputs->source->linkage->varyings[IR_SCALARS_LOCATION][IR_PRIMITIVE_ID_WORD % 4],
                           NULL);
    case IR_BUILTIN_FRONT_FACING:
        return raster_is_front_facing(&inputs->pixels);
    case IR_BUILTIN_POINT_COORD:
        return point_coord(inputs);
    case IR_BUILTIN_SAMPLE_INDEX:
        return inputs->sample ? inputs->sample : ir_i32(inputs->pixels.b, 0);
    case IR_BUILTIN_SAMPLE_POSITION:
        return sample_position(inputs);
    case IR_BUILTIN_SAMPLE_MASK:
        return sample_mask(inputs);
    default:
        return frag_coord(inputs);
    }
}

/* Without a `noperspective` input, only gl_PointCoord uses the linear barycentrics, and a point has no
 * perspective. */
void raster_pass_inputs_to_simulator(raster_builder *builder, const raster_inputs *inputs)
{
    static const ir_interpolation modes[] = {IR_SMOOTH, IR_SMOOTH_CENTROID, IR_NO_PERSPECTIVE,
                                             IR_NO_PERSPECTIVE_CENTROID};
    const raster_pixels *p = &inputs->pixels;
    bool has_w = inputs->source->linkage->w_varying != RASTER_NO_VARYING;
    for (unsigned i = 0; i < COUNT_OF(modes); i++) {
        ir_instr *barycentrics[2];
        raster_plane_values planes = planes_of_mode(p, modes[i]);
        find_barycentrics(inputs, &planes, has_w ? modes[i] : IR_SMOOTH, barycentrics);
        for (unsigned k = 0; k < 2; k++)
            raster_pass_to_simulator(builder, offsetof(gpu_wave, barycentrics[i / 2][i % 2][k]),
                                     barycentrics[k]);
    }
    ir_instr *coordinates = frag_coord(inputs);
    for (unsigned c = 0; c < 4; c++)
        raster_pass_to_simulator(builder, offsetof(gpu_wave, frag_coord[c]),
                                 ir_extract(p->b, coordinates, c));
    raster_pass_to_simulator(builder, offsetof(gpu_wave, is_front_facing), raster_is_front_facing(p));
    for (unsigned v = 0; v < 3; v++)
        raster_pass_to_simulator(builder, offsetof(gpu_wave, varyings[v]), varyings_of(p, v));
}
