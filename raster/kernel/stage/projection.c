/* Projection: the perspective divide and the viewport transform, snapping x and y to subpixels, the outcodes
 * for clipping, and packing the varyings.
 *
 * A vertex kernel that feeds the rasterizer directly ends with this code. After any other stages it is a
 * kernel of its own, since only a whole primitive says which viewport its vertices are for. Both give the
 * same bits. */
#include "raster/kernel/stage/projection.h"

#include "raster/kernel/clip_planes.h"
#include "raster/kernel/stage/io.h"
#include "raster/kernel/stage/stages.h"

#define PARAM(type, field) raster_param(b, type, raster_vertex_params, field)
#define UNIFORM(type, field) raster_read(b, type, builder->uniforms, NULL, offsetof(raster_uniforms, field))

enum {
    GUARD_BAND_MARGIN = 64 /* in pixels; see is_inside */
};

/* In an array with an element for every vertex, the byte offset of the elements of each group of four
 * lanes. */
static ir_instr *quad_offset(ir_builder *b, ir_instr *first, ir_type type)
{
    ir_instr *vertex =
        ir_iadd(b, first, raster_mul_imm(b, raster_nullary(b, IR_OP_QUAD_ID), RASTER_QUAD_PIXELS));
    return raster_mul_imm(b, vertex, sizeof(uint32_t) * ir_type_count(type));
}

ir_instr *raster_load_for_vertices(ir_builder *b, ir_instr *first, ir_instr *array)
{
    return ir_emit(b, IR_OP_LOAD_QUAD, IR_I32, array, quad_offset(b, first, IR_I32));
}

static void store_array(ir_builder *b, ir_instr *first, ir_instr *array, ir_instr *value)
{
    ir_emit(b, IR_OP_STORE_QUAD, IR_VOID, array, quad_offset(b, first, value->type), value, ir_bool(b, true));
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
        ir_instr *distance = raster_builder_word(builder, IR_F32, 4 * IR_CLIP_DISTANCES + i);
        code = add_outcode_bit(b, code, RASTER_FIXED_PLANES + i, ir_fle(b, ir_f32(b, 0), distance));
    }
    return code;
}

/* Stores the vertex's screen position, clip position and outcode. Returns its w. */
static ir_instr *store_position(raster_builder *builder, ir_instr *first)
{
    ir_builder *b = &builder->b;
    ir_instr *clip[4], *screen[4], *scale[3], *offset[3];
    for (unsigned c = 0; c < 4; c++)
        clip[c] = raster_builder_word(builder, IR_F32, IR_POSITION_WORD + c);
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
    store_array(b, first, PARAM(IR_I64, screen), ir_vec(b, 4, screen));
    store_array(b, first, PARAM(IR_I64, clip), ir_vec(b, 4, clip));
    store_array(b, first, PARAM(IR_I64, outcodes), outcode(builder, clip));
    return clip[3];
}

static void store_varyings(raster_builder *builder, ir_instr *first, ir_instr *w)
{
    ir_builder *b = &builder->b;
    const raster_linkage *linkage = builder->source->linkage;
    ir_instr *packed[IR_IO_LOCATION_COUNT * 4 + 4];
    for (unsigned i = 0; i < COUNT_OF(packed); i++)
        packed[i] = i == linkage->w_varying ? w : ir_f32(b, 0);
    for (unsigned location = 0; location < IR_IO_LOCATION_COUNT; location++) {
        for (unsigned c = 0; c < 4; c++) {
            if (linkage->varyings[location][c] != RASTER_NO_VARYING)
                packed[linkage->varyings[location][c]] =
                    raster_builder_word(builder, IR_F32, 4 * location + c);
        }
    }
    uint32_t stride = raster_varying_stride(linkage);
    ir_instr *wave =
        ir_iadd(b, PARAM(IR_I64, varyings), ir_uconvert(b, IR_I64, raster_mul_imm(b, first, stride)));
    ir_instr *offset = raster_mul_imm(b, raster_nullary(b, IR_OP_LANE_ID), stride);
    for (unsigned i = 0; i < linkage->varying_count; i += 4)
        ir_store(b, wave, offset, i * 4, ir_vec(b, 4, &packed[i]));
}

void raster_project_vertices(raster_builder *builder, ir_instr *first)
{
    ir_builder *b = &builder->b;
    store_varyings(builder, first, store_position(builder, first));
    if (builder->source->key->vertex.draws_points) {
        ir_instr *size = raster_builder_word(builder, IR_F32, IR_POINT_SIZE_WORD);
        store_array(b, first, PARAM(IR_I64, point_sizes), raster_clamp(b, size, 1, RASTER_MAX_POINT_SIZE));
    }
}

ir_module *raster_build_projection_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    raster_kernel_source with_shader = *source;
    const raster_shader *last = with_shader.shader = source->linkage->last;
    ir_module *module = ir_module_create(a, scratch, IR_STAGE_KERNEL);
    module->profile = last->module->profile;
    raster_builder builder = {.b = ir_builder_at_end(ir_function_create(module, "projection")),
                              .source = &with_shader};
    ir_builder *b = &builder.b;
    builder.uniforms = PARAM(IR_I64, uniforms);

    ir_instr *first = raster_begin_counted_loop(b);
    raster_load_outputs(&builder, PARAM(IR_I64, io),
                        raster_load_for_vertices(b, first, PARAM(IR_I64, indices)));
    if (source->linkage->needs_primitive_ids) {
        ir_instr **scalars = &builder.outputs[IR_SCALARS_LOCATION];
        *scalars = *scalars ?: ir_local(b, IR_MAX_COMPONENTS, 32);
        ir_instr *id = raster_load_for_vertices(b, first, PARAM(IR_I64, primitive_ids));
        ir_emit(b, IR_OP_STORE_LOCAL, IR_VOID, *scalars, ir_i32(b, IR_PRIMITIVE_ID_WORD % 4), id);
    }
    raster_project_vertices(&builder, first);
    raster_end_counted_loop(b, first, raster_nullary(b, IR_OP_WAVE_WIDTH), PARAM(IR_I32, count));
    return raster_builder_end(&builder);
}
