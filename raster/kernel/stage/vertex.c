/* The vertex kernel. For each wave of vertices it fetches the attributes and runs the shader. It then
 * projects the vertices, or stores them for the next stage. */
#include "raster/kernel/stage/io.h"
#include "raster/kernel/stage/projection.h"
#include "raster/kernel/stage/stages.h"
#include "raster/kernel/stage/stand_in.h"
#include "raster/kernel/texel.h"

#define PARAM(type, field) raster_param(b, type, raster_vertex_params, field)
#define UNIFORM(type, field) raster_read(b, type, builder->uniforms, NULL, offsetof(raster_uniforms, field))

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

ir_module *raster_build_vertex_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    raster_builder builder;
    raster_builder_begin(&builder, a, scratch, source, "vertex");
    ir_builder *b = &builder.b;
    vertex_stage stage = {.first = raster_begin_counted_loop(b)};
    stage.index = raster_load_for_vertices(b, stage.first, PARAM(IR_I64, indices));
    stage.instance = source->key->vertex.mixes_instances
                         ? raster_load_for_vertices(b, stage.first, PARAM(IR_I64, instances))
                         : PARAM(IR_I32, instance);
    builder.records = PARAM(IR_I64, records);
    builder.invocation = ir_iadd(b, stage.first, raster_nullary(b, IR_OP_LANE_ID));

    /* The last wave is filled up with copies, which is quicker than a mask where nothing can tell. */
    if (source->shader->observes_wave || source->shader->writes_buffers)
        raster_builder_limit_lanes(&builder, ir_ult(b, builder.invocation, PARAM(IR_I32, count)));
    if (source->shader->machine_code) {
        raster_pass_to_simulator(&builder, offsetof(gpu_wave, vertex_index), stage.index);
        raster_pass_to_simulator(&builder, offsetof(gpu_wave, instance_index), stage.instance);
        raster_call_simulator(&builder, ir_ult(b, builder.invocation, PARAM(IR_I32, count)));
    }
    raster_builder_run_shader(&builder, vertex_op, &stage);

    if (source->key->vertex.feeds_stages)
        raster_store_outputs(&builder, PARAM(IR_I64, io), builder.invocation);
    else
        raster_project_vertices(&builder, stage.first);
    raster_end_counted_loop(b, stage.first, raster_nullary(b, IR_OP_WAVE_WIDTH), PARAM(IR_I32, count));
    return raster_builder_end(&builder);
}
