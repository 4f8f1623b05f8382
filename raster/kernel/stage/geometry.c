/* The geometry kernel, which has an invocation in each lane. A lane has its own row of the output array, and
 * counts the vertices that it has put there:
 *
 *   emit_vertex stream   ->   if (count < max_vertices) {
 *                                 store the outputs and a tag at row + count;  count += 1;  starts_strip = 0
 *                             }
 *   end_primitive        ->   starts_strip = 1
 *
 * raster/geometry/geometry_stage.c then joins the vertices into primitives.
 */
#include "raster/kernel/stage/io.h"
#include "raster/kernel/stage/stages.h"

#define PARAM(type, field) raster_stage_param(b, type, field)

typedef struct geometry_stage {
    ir_instr *primitive, *invocation; /* they are valid in every lane */
    ir_instr *emit_count, *next_tag;  /* variables */
} geometry_stage;

static void emit_vertex(raster_builder *builder, const geometry_stage *stage, uint32_t stream)
{
    ir_builder *b = &builder->b;
    uint32_t most = builder->source->shader->module->info.modes[IR_MODE_OUTPUT_VERTICES];
    ir_instr *count = ir_get(b, IR_I32, stage->emit_count);
    ir_instr *has_room = ir_begin_if(b, ir_ult(b, count, ir_i32(b, most)));
    ir_instr *vertex = ir_iadd(b, raster_mul_imm(b, builder->invocation, most), count);
    raster_store_outputs(builder, PARAM(IR_I64, outputs), vertex);
    ir_instr *tag = ir_or(b, ir_get(b, IR_I32, stage->next_tag), ir_i32(b, stream));
    ir_store(b, PARAM(IR_I64, emit_tags), raster_mul_imm(b, vertex, sizeof(uint32_t)), 0, tag);
    ir_set(b, stage->emit_count, raster_add_imm(b, count, 1));
    ir_set(b, stage->next_tag, ir_i32(b, 0));
    ir_end(b, has_room);
}

static ir_instr *geometry_op(raster_builder *builder, const ir_instr *instr, void *context)
{
    const geometry_stage *stage = context;
    ir_builder *b = &builder->b;
    switch (instr->op) {
    case IR_OP_EMIT_VERTEX:
        emit_vertex(builder, stage, instr->imm[0]);
        return NULL;
    case IR_OP_END_PRIMITIVE:
        ir_set(b, stage->next_tag, ir_i32(b, RASTER_STARTS_STRIP));
        return NULL;
    case IR_OP_LOAD_IO:
        return raster_load_primitive_input(builder, instr, stage->primitive);
    default:
        if (instr->imm[0] == IR_BUILTIN_PRIMITIVE_ID)
            return raster_read_element(b, PARAM(IR_I64, primitive_ids), stage->primitive);
        return instr->imm[0] == IR_BUILTIN_INVOCATION_ID ? stage->invocation : PARAM(IR_I32, view);
    }
}

ir_module *raster_build_geometry_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    raster_builder builder;
    raster_builder_begin(&builder, a, scratch, source, "geometry");
    ir_builder *b = &builder.b;
    ir_instr *first = raster_begin_counted_loop(b), *count = PARAM(IR_I32, count);
    builder.records = PARAM(IR_I64, records);
    builder.invocation = ir_iadd(b, first, raster_nullary(b, IR_OP_LANE_ID));
    ir_instr *number =
        ir_iadd(b, PARAM(IR_I32, first), ir_umin(b, builder.invocation, raster_add_imm(b, count, -1)));
    ir_instr *invocations = ir_i32(b, source->shader->module->info.modes[IR_MODE_INVOCATIONS] ?: 1);
    geometry_stage stage = {.primitive = ir_udiv(b, number, invocations)};
    stage.invocation = ir_urem(b, number, invocations);
    stage.emit_count = ir_variable(b, ir_i32(b, 0));
    stage.next_tag = ir_variable(b, ir_i32(b, RASTER_STARTS_STRIP));

    /* As in the vertex kernel, the last wave is filled up with copies where nothing can tell. */
    if (source->shader->observes_wave || source->shader->writes_buffers)
        raster_builder_limit_lanes(&builder, ir_ult(b, builder.invocation, count));
    raster_builder_run_shader(&builder, geometry_op, &stage);
    ir_store(b, PARAM(IR_I64, emit_counts), raster_mul_imm(b, builder.invocation, sizeof(uint32_t)), 0,
             ir_get(b, IR_I32, stage.emit_count));
    raster_end_counted_loop(b, first, raster_nullary(b, IR_OP_WAVE_WIDTH), count);
    return raster_builder_end(&builder);
}
