/* Each input works out its own weights, and the passes merge those that agree. */
#include "raster/kernel/pixel/inputs.h"

static ir_instr *load_varying(const raster_pixels *p, ir_type type, unsigned vertex, unsigned index)
{
    ir_builder *b = p->b;
    ir_instr *address =
        raster_read(b, IR_I64, p->triangles, p->triangle, offsetof(raster_triangle, varyings[vertex]));
    return ir_extract(b, raster_read(b, ir_type_vector(type, 4), address, NULL, index / 4 * 16), index % 4);
}

/* The weights of the second and third vertex. */
static void find_weights(const raster_inputs *in, const raster_planes *at, ir_interpolation how,
                         ir_instr *weights[2])
{
    ir_builder *b = in->pixels.b;
    for (unsigned i = 0; i < 2; i++) {
        ir_instr *w = ir_lacks_perspective(how)
                          ? load_varying(&in->pixels, IR_F32, i + 1, in->source->linkage->w_varying)
                          : ir_fdiv(b, ir_f32(b, 1), at->values[RASTER_PLANE_INVERSE_W]);
        weights[i] = ir_fmul(b, at->values[RASTER_PLANE_WEIGHTS + i], w);
    }
}

/* `weights` is NULL for a flat input. */
static ir_instr *interpolate(const raster_pixels *p, ir_type type, unsigned index, ir_instr *const *weights)
{
    ir_builder *b = p->b;
    if (index == RASTER_NO_VARYING)
        return ir_const_bits(b, type, 0);
    ir_instr *first = load_varying(p, type, 0, index), *value = first;
    for (unsigned v = 1; v < 3 && weights; v++)
        value = ir_ffma(b, ir_fsub(b, load_varying(p, IR_F32, v, index), first), weights[v - 1], value);
    return value;
}

/* The mean of the covered samples. That is inside the triangle, and is the centre if all are covered or none.
 */
static ir_instr *centroid(const raster_pixels *p)
{
    ir_builder *b = p->b;
    ir_instr *zero = ir_f32(b, 0), *count = zero, *sum[2] = {zero, zero};
    for (unsigned s = 0; s < p->sample_count; s++) {
        ir_instr *weight = ir_select(b, raster_has_sample(p, p->rasterized, s), ir_f32(b, 1), zero);
        ir_instr *offset = raster_offset_of_sample(b, ir_i32(b, s));
        count = ir_fadd(b, count, weight);
        for (unsigned axis = 0; axis < 2; axis++)
            sum[axis] = ir_ffma(b, ir_extract(b, offset, axis), weight, sum[axis]);
    }
    ir_instr *scale = ir_fdiv(b, ir_f32(b, 1), raster_greater(b, count, ir_f32(b, 1)));
    for (unsigned axis = 0; axis < 2; axis++)
        sum[axis] = ir_fmul(b, sum[axis], scale);
    return ir_vec(b, 2, sum);
}

static raster_planes planes_for(const raster_inputs *in, const ir_instr *load)
{
    const raster_pixels *p = &in->pixels;
    if (load->op == IR_OP_LOAD_INPUT)
        return ir_is_at_centroid(load->imm[2]) && p->sample_count > 1 ? raster_planes_at(p, centroid(p))
                                                                      : p->planes;
    ir_instr *where = ir_source(load, 0);
    if (where->type != IR_I32)
        return raster_planes_at(p, where);
    return in->source->key->fragment.is_multisampled
               ? raster_planes_at(p, raster_offset_of_sample(p->b, where))
               : p->centre;
}

static ir_instr *load_input(const raster_inputs *in, const ir_instr *load)
{
    ir_type type = ir_type_scalar(load->type);
    bool is_flat = load->imm[2] == IR_FLAT || type != IR_F32;
    ir_instr *weights[2], *values[IR_MAX_COMPONENTS];
    if (!is_flat) {
        raster_planes planes = planes_for(in, load);
        find_weights(in, &planes, load->imm[2], weights);
    }
    const uint8_t *indices = &in->source->linkage->varyings[load->imm[0]][load->imm[1]];
    for (unsigned c = 0; c < ir_type_count(load->type); c++)
        values[c] = interpolate(&in->pixels, type, indices[c], is_flat ? NULL : weights);
    return ir_vec(in->pixels.b, ir_type_count(load->type), values);
}

/* From the pixel's top left corner. */
static ir_instr *sample_position(const raster_inputs *in)
{
    ir_builder *b = in->pixels.b;
    ir_instr *centre = ir_const_float(b, ir_type_vector(IR_F32, 2), 0.5);
    return in->sample ? ir_fadd(b, raster_offset_of_sample(b, in->sample), centre) : centre;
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

/* A point's corners have their coordinates as weights. */
static ir_instr *point_coord(const raster_inputs *in)
{
    ir_instr *weights[2];
    find_weights(in, &in->pixels.planes, IR_SMOOTH, weights);
    return ir_vec(in->pixels.b, 2, weights);
}

ir_instr *raster_read_input(const raster_inputs *inputs, const ir_instr *instr)
{
    if (instr->op != IR_OP_LOAD_BUILTIN)
        return load_input(inputs, instr);
    switch (instr->imm[0]) {
    case IR_BUILTIN_VIEW_INDEX:
        return raster_fragment_param(inputs->pixels.b, IR_I32, view);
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
