/* The vertex kernel: attribute fetch, the shader, the viewport transform, and the tests against the clip
 * planes. */
#include "raster/kernel/frame.h"
#include "raster/kernel/texel.h"

#define PARAM(type, field) raster_param(b, type, raster_vertex_params, field)

typedef struct vertex_stage {
    ir_instr *first; /* the number of the wave's first vertex */
    ir_instr *index, *instance;
} vertex_stage;

static ir_instr *fetch_attribute(raster_frame *frame, const ir_instr *load, const vertex_stage *stage)
{
    ir_builder *b = &frame->b;
    const raster_vertex_key *key = &frame->source->key->vertex;
    unsigned location = load->imm[0];
    const raster_format *format = raster_format_get(key->formats[location]);
    if (!format)
        return ir_const_bits(b, load->type, 0);

    ir_instr *streams = raster_read(b, IR_I64, frame->uniforms, NULL, offsetof(raster_uniforms, streams));
    ir_instr *stream = ir_i32(b, location * sizeof(raster_stream));
    ir_instr *element = key->per_instance >> location & 1 ? stage->instance : stage->index;
    element = ir_umin(b, element, raster_read(b, IR_I32, streams, stream, offsetof(raster_stream, last)));
    ir_instr *offset =
        ir_imul(b, element, raster_read(b, IR_I32, streams, stream, offsetof(raster_stream, stride)));
    ir_instr *address = raster_read(b, IR_I64, streams, stream, offsetof(raster_stream, address));
    ir_instr *texel = raster_read(b, raster_texel_type(format), address, offset, 0);

    ir_type type = ir_type_scalar(load->type);
    ir_instr *values[IR_MAX_COMPONENTS];
    for (unsigned c = 0; c < ir_type_count(load->type); c++) {
        ir_instr *value = raster_decode(b, format, texel, load->imm[1] + c);
        values[c] = value->type == type ? value : ir_bitcast(b, type, value);
    }
    return ir_vec(b, ir_type_count(load->type), values);
}

static ir_instr *vertex_op(raster_frame *frame, const ir_instr *instr, void *context)
{
    const vertex_stage *stage = context;
    if (instr->op == IR_OP_LOAD_INPUT)
        return fetch_attribute(frame, instr, stage);
    return instr->imm[0] == IR_BUILTIN_VERTEX_INDEX ? stage->index : stage->instance;
}

/* The offset of each quad's four elements in an array with one for every vertex. */
static ir_instr *quad_offset(ir_builder *b, const vertex_stage *stage, ir_type type)
{
    ir_instr *vertex = ir_iadd(b, stage->first, raster_mul_imm(b, raster_nullary(b, IR_OP_QUAD_ID), 4));
    return raster_mul_imm(b, vertex, 4 * ir_type_count(type));
}

static void store_array(ir_builder *b, const vertex_stage *stage, ir_instr *array, ir_instr *value)
{
    ir_emit(b, IR_OP_STORE_QUAD, IR_VOID, array, quad_offset(b, stage, value->type), value, ir_bool(b, true));
}

/* A vertex on a plane of the guard band goes to the clipper from a little way inside it, so that rounding
 * cannot make the two disagree. NaN is outside every plane, and so is a w of zero outside the near one. */
static ir_instr *outcode(ir_builder *b, ir_instr *const clip[4])
{
    const float margin = RASTER_GUARD_BAND - 64;
    ir_instr *w = clip[3], *zero = ir_f32(b, 0);
    ir_instr *low = ir_fmul(b, w, ir_f32(b, -margin)),
             *high = ir_fmul(b, w, ir_f32(b, RASTER_MAX_IMAGE_SIZE + margin));
    ir_instr *inside[] = {
        ir_fle(b, zero, clip[2]), ir_fle(b, clip[2], w),   ir_flt(b, low, clip[0]),
        ir_flt(b, clip[0], high), ir_flt(b, low, clip[1]), ir_flt(b, clip[1], high),
    };
    ir_instr *code = ir_i32(b, 0);
    for (unsigned plane = 0; plane < COUNT_OF(inside); plane++)
        code = ir_or(b, ir_select(b, inside[plane], ir_i32(b, 0), ir_i32(b, 1u << plane)), code);
    return code;
}

/* Returns w. */
static ir_instr *store_position(raster_frame *frame, const vertex_stage *stage)
{
    ir_builder *b = &frame->b;
    ir_instr *clip[4], *screen[4], *scale[3], *offset[3];
    for (unsigned c = 0; c < 4; c++)
        clip[c] = raster_frame_output(frame, frame->builtin_outputs[IR_BUILTIN_POSITION], IR_F32, c);
    for (unsigned c = 0; c < 3; c++) {
        scale[c] =
            raster_read(b, IR_F32, frame->uniforms, NULL, offsetof(raster_uniforms, viewport_scale[c]));
        offset[c] =
            raster_read(b, IR_F32, frame->uniforms, NULL, offsetof(raster_uniforms, viewport_offset[c]));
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
    store_array(b, stage, PARAM(IR_I64, outcodes), outcode(b, clip));
    return clip[3];
}

static void store_varyings(raster_frame *frame, const vertex_stage *stage, ir_instr *w)
{
    ir_builder *b = &frame->b;
    const raster_linkage *linkage = frame->source->linkage;
    ir_instr *packed[RASTER_MAX_VARYINGS * 4 + 4];
    for (unsigned i = 0; i < COUNT_OF(packed); i++)
        packed[i] = i == linkage->w_varying ? w : ir_f32(b, 0);
    for (unsigned location = 0; location < RASTER_MAX_VARYINGS; location++) {
        for (unsigned c = 0; c < 4; c++) {
            if (linkage->varyings[location][c] != RASTER_NO_VARYING)
                packed[linkage->varyings[location][c]] =
                    raster_frame_output(frame, frame->outputs[location], IR_F32, c);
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
    raster_frame frame;
    raster_frame_begin(&frame, a, scratch, source, "vertex");
    ir_builder *b = &frame.b;
    vertex_stage stage = {.instance = PARAM(IR_I32, instance)};
    stage.first = raster_begin_count(b);
    stage.index = ir_emit(b, IR_OP_LOAD_QUAD, IR_I32, PARAM(IR_I64, indices), quad_offset(b, &stage, IR_I32));
    frame.records = PARAM(IR_I64, records);
    frame.invocation = ir_iadd(b, stage.first, raster_nullary(b, IR_OP_LANE_ID));

    /* The last wave is filled up with copies, which is quicker than a mask where nothing can tell. */
    if (source->shader->observes_wave || source->shader->writes_buffers)
        raster_frame_limit_lanes(&frame, ir_ult(b, frame.invocation, PARAM(IR_I32, count)));
    raster_frame_run_shader(&frame, vertex_op, &stage);

    store_varyings(&frame, &stage, store_position(&frame, &stage));
    if (source->key->vertex.draws_points) {
        ir_instr *size = raster_frame_output(&frame, frame.builtin_outputs[IR_BUILTIN_POINT_SIZE], IR_F32, 0);
        store_array(b, &stage, PARAM(IR_I64, point_sizes), raster_clamp(b, size, 1, RASTER_MAX_POINT_SIZE));
    }
    raster_end_count(b, stage.first, raster_nullary(b, IR_OP_WAVE_WIDTH), PARAM(IR_I32, count));
    return raster_frame_end(&frame);
}
