/* The vertex kernel. For each wave of vertices it fetches the attributes and runs the shader. It then does
 * the perspective divide and the viewport transform, snaps x and y to subpixels, computes the outcodes for
 * clipping, and stores the packed varyings. */
#include "raster/kernel/clip_planes.h"
#include "raster/kernel/stage/builder.h"
#include "raster/kernel/stage/stages.h"
#include "raster/kernel/texel.h"

#define PARAM(type, field) raster_param(b, type, raster_vertex_params, field)
#define UNIFORM(type, field) raster_read(b, type, builder->uniforms, NULL, offsetof(raster_uniforms, field))

enum {
    GUARD_BAND_MARGIN = 64 /* in pixels; see is_inside */
};

typedef struct vertex_stage {
    ir_instr *first; /* the number of the wave's first vertex */
    ir_instr *index, *instance;
} vertex_stage;

/* Loads the raw bits of an attribute. An element that is out of range loads the last one, which is always
 * valid, and is then replaced with zeros. */
static ir_instr *fetch_element(raster_builder *builder, const vertex_stage *stage, unsigned location,
                               ir_type type)
{
    ir_builder *b = &builder->b;
    ir_instr *fetch_states = UNIFORM(IR_I64, fetch_states),
             *state_offset = ir_i32(b, location * sizeof(raster_fetch_state));
    ir_instr *element = stage->index;
    if (builder->source->key->vertex.per_instance >> location & 1)
        element = stage->instance;
    if (builder->source->key->vertex.has_divisor >> location & 1) {
        ir_instr *base = UNIFORM(IR_I32, base_instance);
        ir_instr *divisor =
            raster_read(b, IR_I32, fetch_states, state_offset, offsetof(raster_fetch_state, divisor));
        element = ir_iadd(b, base, ir_udiv(b, ir_isub(b, stage->instance, base), divisor));
    }
    ir_instr *clamped = ir_umin(
        b, element, raster_read(b, IR_I32, fetch_states, state_offset, offsetof(raster_fetch_state, last)));
    ir_instr *offset = ir_imul(
        b, clamped, raster_read(b, IR_I32, fetch_states, state_offset, offsetof(raster_fetch_state, stride)));
    ir_instr *address =
        raster_read(b, IR_I64, fetch_states, state_offset, offsetof(raster_fetch_state, address));
    ir_instr *bits = raster_read(b, type, address, offset, 0), *words[IR_MAX_COMPONENTS];
    for (unsigned c = 0; c < ir_type_count(type); c++)
        words[c] = ir_select(b, ir_ieq(b, clamped, element), ir_extract(b, bits, c),
                             ir_const_bits(b, ir_type_scalar(type), 0));
    return ir_vec(b, ir_type_count(type), words);
}

static ir_instr *fetch_attribute(raster_builder *builder, const ir_instr *load, const vertex_stage *stage)
{
    ir_builder *b = &builder->b;
    const raster_format *format = raster_format_get(builder->source->key->vertex.formats[load->imm[0]]);
    if (!format)
        return ir_const_bits(b, load->type, 0);
    ir_instr *texel = fetch_element(builder, stage, load->imm[0], raster_texel_type(format));
    ir_type type = ir_type_scalar(load->type);
    ir_instr *values[IR_MAX_COMPONENTS];
    for (unsigned c = 0; c < ir_type_count(load->type); c++) {
        ir_instr *value = raster_decode(b, format, texel, load->imm[1] + c);
        values[c] = value->type == type ? value : ir_bitcast(b, type, value);
    }
    return ir_vec(b, ir_type_count(load->type), values);
}

static ir_instr *vertex_op(raster_builder *builder, const ir_instr *instr, void *context)
{
    const vertex_stage *stage = context;
    if (instr->op == IR_OP_LOAD_INPUT)
        return fetch_attribute(builder, instr, stage);
    ir_builder *b = &builder->b;
    switch (instr->imm[0]) {
    case IR_BUILTIN_VERTEX_INDEX:
        return stage->index;
    case IR_BUILTIN_BASE_VERTEX:
        return UNIFORM(IR_I32, base_vertex);
    case IR_BUILTIN_BASE_INSTANCE:
        return UNIFORM(IR_I32, base_instance);
    case IR_BUILTIN_DRAW_INDEX:
        return UNIFORM(IR_I32, draw_index);
    case IR_BUILTIN_VIEW_INDEX:
        return PARAM(IR_I32, view);
    default:
        return stage->instance;
    }
}

/* In an array with an element for every vertex, the byte offset of the elements of each group of four
 * lanes. */
static ir_instr *quad_offset(ir_builder *b, const vertex_stage *stage, ir_type type)
{
    ir_instr *vertex =
        ir_iadd(b, stage->first, raster_mul_imm(b, raster_nullary(b, IR_OP_QUAD_ID), RASTER_QUAD_PIXELS));
    return raster_mul_imm(b, vertex, sizeof(uint32_t) * ir_type_count(type));
}

static ir_instr *load_array(ir_builder *b, const vertex_stage *stage, ir_instr *array)
{
    return ir_emit(b, IR_OP_LOAD_QUAD, IR_I32, array, quad_offset(b, stage, IR_I32));
}

static void store_array(ir_builder *b, const vertex_stage *stage, ir_instr *array, ir_instr *value)
{
    ir_emit(b, IR_OP_STORE_QUAD, IR_VOID, array, quad_offset(b, stage, value->type), value, ir_bool(b, true));
}

/* Whether a vertex is inside a clip plane, for its outcode. The guard band's planes are moved inwards by a
 * margin, so a vertex near one always goes to the clipper, and rounding cannot make this test accept a vertex
 * that the clipper would not. NaN is outside every plane, and a vertex with w = 0 is outside the guard
 * band. */
static ir_instr *is_inside(ir_builder *b, const raster_clip_plane *plane, ir_instr *const clip[4])
{
    bool is_guard_band = plane->axis < 2;
    int limit = -plane->sign * (plane->offset - (is_guard_band ? GUARD_BAND_MARGIN : 0));
    ir_instr *at = clip[plane->axis],
             *bound = limit ? ir_fmul(b, clip[3], ir_f32(b, (float)limit)) : ir_f32(b, 0);
    return ir_alu(b, is_guard_band ? IR_OP_FLT : IR_OP_FLE, plane->sign > 0 ? bound : at,
                  plane->sign > 0 ? at : bound, NULL);
}

static ir_instr *add_outcode_bit(ir_builder *b, ir_instr *code, unsigned bit, ir_instr *inside)
{
    return ir_or(b, ir_select(b, inside, ir_i32(b, 0), ir_i32(b, 1u << bit)), code);
}

static ir_instr *outcode(raster_builder *builder, ir_instr *const clip[4])
{
    ir_builder *b = &builder->b;
    ir_instr *code = ir_i32(b, 0);
    unsigned first = builder->source->key->vertex.skips_depth_clip ? RASTER_DEPTH_PLANES : 0;
    for (unsigned plane = first; plane < RASTER_FIXED_PLANES; plane++)
        code = add_outcode_bit(b, code, plane, is_inside(b, &raster_clip_planes[plane], clip));
    for (uint32_t left = builder->source->shader->distances; left; left &= left - 1) {
        unsigned i = __builtin_ctz(left);
        ir_instr *distance =
            raster_builder_output(builder, builder->outputs[IR_CLIP_DISTANCES + i / 4], IR_F32, i % 4);
        code = add_outcode_bit(b, code, RASTER_FIXED_PLANES + i, ir_fle(b, ir_f32(b, 0), distance));
    }
    return code;
}

/* Stores the vertex's screen position, clip position and outcode. Returns its w. */
static ir_instr *store_position(raster_builder *builder, const vertex_stage *stage)
{
    ir_builder *b = &builder->b;
    ir_instr *clip[4], *screen[4], *scale[3], *offset[3];
    for (unsigned c = 0; c < 4; c++)
        clip[c] = raster_builder_output(builder, builder->builtin_outputs[IR_BUILTIN_POSITION], IR_F32, c);
    if (builder->source->key->vertex.has_signed_depth)
        clip[2] = ir_fmul(b, ir_fadd(b, clip[2], clip[3]), ir_f32(b, 0.5f));
    for (unsigned c = 0; c < 3; c++) {
        scale[c] = UNIFORM(IR_F32, viewport_scale[c]);
        offset[c] = UNIFORM(IR_F32, viewport_offset[c]);
    }
    unsigned bits = b->fn->module->profile->subpixel_bits;
    ir_instr *inverse_w = ir_fdiv(b, ir_f32(b, 1), clip[3]);
    for (unsigned c = 0; c < 2; c++) {
        clip[c] = ir_ffma(b, clip[c], scale[c], ir_fmul(b, clip[3], offset[c]));
        ir_instr *steps = ir_fmul(b, ir_fmul(b, clip[c], inverse_w), ir_f32(b, (float)(1 << bits)));
        screen[c] = ir_shl(b, ir_f2i(b, IR_I32, ir_fround(b, steps)), ir_i32(b, RASTER_SUBPIXEL_BITS - bits));
    }
    screen[2] = ir_bitcast(b, IR_I32, ir_ffma(b, ir_fdiv(b, clip[2], clip[3]), scale[2], offset[2]));
    screen[3] = ir_bitcast(b, IR_I32, inverse_w);
    store_array(b, stage, PARAM(IR_I64, screen), ir_vec(b, 4, screen));
    store_array(b, stage, PARAM(IR_I64, clip), ir_vec(b, 4, clip));
    store_array(b, stage, PARAM(IR_I64, outcodes), outcode(builder, clip));
    return clip[3];
}

static void store_varyings(raster_builder *builder, const vertex_stage *stage, ir_instr *w)
{
    ir_builder *b = &builder->b;
    const raster_linkage *linkage = builder->source->linkage;
    ir_instr *packed[IR_LOCATION_COUNT * 4 + 4];
    for (unsigned i = 0; i < COUNT_OF(packed); i++)
        packed[i] = i == linkage->w_varying ? w : ir_f32(b, 0);
    for (unsigned location = 0; location < IR_LOCATION_COUNT; location++) {
        for (unsigned c = 0; c < 4; c++) {
            if (linkage->varyings[location][c] != RASTER_NO_VARYING)
                packed[linkage->varyings[location][c]] =
                    raster_builder_output(builder, builder->outputs[location], IR_F32, c);
        }
    }
    uint32_t stride = raster_varying_stride(linkage);
    ir_instr *wave =
        ir_iadd(b, PARAM(IR_I64, varyings), ir_uconvert(b, IR_I64, raster_mul_imm(b, stage->first, stride)));
    ir_instr *offset = raster_mul_imm(b, raster_nullary(b, IR_OP_LANE_ID), stride);
    for (unsigned i = 0; i < linkage->varying_count; i += 4)
        ir_store(b, wave, offset, i * 4, ir_vec(b, 4, &packed[i]));
}

ir_module *raster_build_vertex_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    raster_builder builder;
    raster_builder_begin(&builder, a, scratch, source, "vertex");
    ir_builder *b = &builder.b;
    vertex_stage stage = {.first = raster_begin_counted_loop(b)};
    stage.index = load_array(b, &stage, PARAM(IR_I64, indices));
    stage.instance = source->key->vertex.mixes_instances ? load_array(b, &stage, PARAM(IR_I64, instances))
                                                         : PARAM(IR_I32, instance);
    builder.records = PARAM(IR_I64, records);
    builder.invocation = ir_iadd(b, stage.first, raster_nullary(b, IR_OP_LANE_ID));

    /* The last wave is filled up with copies, which is quicker than a mask where nothing can tell. */
    if (source->shader->observes_wave || source->shader->writes_buffers)
        raster_builder_limit_lanes(&builder, ir_ult(b, builder.invocation, PARAM(IR_I32, count)));
    raster_builder_run_shader(&builder, vertex_op, &stage);

    store_varyings(&builder, &stage, store_position(&builder, &stage));
    if (source->key->vertex.draws_points) {
        ir_instr *size =
            raster_builder_output(&builder, builder.builtin_outputs[IR_BUILTIN_POINT_SIZE], IR_F32, 0);
        store_array(b, &stage, PARAM(IR_I64, point_sizes), raster_clamp(b, size, 1, RASTER_MAX_POINT_SIZE));
    }
    raster_end_counted_loop(b, stage.first, raster_nullary(b, IR_OP_WAVE_WIDTH), PARAM(IR_I32, count));
    return raster_builder_end(&builder);
}
