/* The tessellation control and evaluation kernels.
 *
 * The control kernel has a patch in each lane, and runs the invocations of those patches one after another.
 * So gl_InvocationID is uniform: the usual `if (gl_InvocationID == 0)` around the levels is a real branch,
 * and runs with every lane busy. At a barrier, the invocations take turns as the waves of a workgroup do.
 *
 * The evaluation kernel has a point of the domain in each lane. Each four lanes share a patch, so a control
 * point is loaded once for the four.
 */
#include "raster/kernel/stage/coroutines.h"
#include "raster/kernel/stage/io.h"
#include "raster/kernel/stage/stages.h"

#define PARAM(type, field) raster_stage_param(b, type, field)

typedef struct patch_stage {
    ir_instr *patch;      /* it is valid in every lane */
    ir_instr *invocation; /* of a control shader */
    ir_instr *coordinate; /* of an evaluation shader */
} patch_stage;

static ir_instr *load_builtin(raster_builder *builder, const patch_stage *stage, ir_builtin builtin)
{
    ir_builder *b = &builder->b;
    switch (builtin) {
    case IR_BUILTIN_INVOCATION_ID:
        return stage->invocation;
    case IR_BUILTIN_TESS_COORD:
        return stage->coordinate;
    case IR_BUILTIN_PATCH_VERTICES:
        return PARAM(IR_I32, input_size);
    case IR_BUILTIN_PRIMITIVE_ID:
        return raster_read_element(b, PARAM(IR_I64, primitive_ids), stage->patch);
    default:
        return PARAM(IR_I32, view);
    }
}

static ir_instr *patch_op(raster_builder *builder, const ir_instr *instr, void *context)
{
    const patch_stage *stage = context;
    ir_builder *b = &builder->b;
    const raster_linkage *linkage = builder->source->linkage;
    const raster_shader *shader = builder->source->shader;
    if (instr->op == IR_OP_LOAD_BUILTIN)
        return load_builtin(builder, stage, instr->imm[0]);
    if (instr->imm[0] == IR_IO_PATCH)
        return raster_access_io(b, instr, linkage->patch_layout, PARAM(IR_I64, patches), stage->patch);
    bool is_input = instr->imm[0] == IR_IO_INPUT;
    if (is_input && stage->invocation)
        return raster_load_primitive_input(builder, instr, stage->patch);

    /* What is left is a control point, which the one shader writes and the other reads. */
    uint32_t size = linkage->tessellation.patch_vertices;
    ir_instr *vertex = ir_iadd(b, raster_mul_imm(b, stage->patch, size),
                               ir_umin(b, ir_source(instr, 0), ir_i32(b, size - 1)));
    return is_input ? raster_access_io(b, instr, shader->input_layout, PARAM(IR_I64, inputs), vertex)
                    : raster_access_io(b, instr, shader->output_layout, PARAM(IR_I64, outputs), vertex);
}

ir_module *raster_build_tess_control_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    raster_builder builder;
    raster_rounds rounds = raster_builder_begin_split(&builder, a, scratch, source, "tess_control");
    ir_builder *b = &builder.b;
    uint32_t invocations = source->linkage->tessellation.patch_vertices;
    ir_instr *first = raster_begin_counted_loop(b), *count = PARAM(IR_I32, count);
    ir_instr *patch = ir_iadd(b, first, raster_nullary(b, IR_OP_LANE_ID));
    patch_stage stage = {.patch = ir_umin(b, patch, raster_add_imm(b, count, -1))};

    raster_begin_rounds(b, &rounds);
    stage.invocation = raster_begin_counted_loop(b);
    builder.records = PARAM(IR_I64, records);
    builder.invocation = ir_iadd(b, raster_mul_imm(b, patch, IR_MAX_PATCH_VERTICES), stage.invocation);
    ir_instr *lanes_before =
        ir_iadd(b, raster_mul_imm(b, first, invocations), raster_mul_imm(b, stage.invocation, source->width));
    ir_instr *state =
        ir_iadd(b, PARAM(IR_I64, state),
                ir_uconvert(b, IR_I64, raster_mul_imm(b, lanes_before, rounds.split.lane_state)));
    raster_resume_wave(&builder, &rounds, ir_ult(b, patch, count), state, patch_op, &stage);
    raster_end_counted_loop(b, stage.invocation, ir_i32(b, 1), ir_i32(b, invocations));
    raster_end_rounds(b, &rounds);

    raster_end_counted_loop(b, first, raster_nullary(b, IR_OP_WAVE_WIDTH), count);
    ir_module *kernel = raster_builder_end(&builder);
    kernel->info.shared_size = (uint32_t)(rounds.split.lane_state * invocations);
    return kernel;
}

/* The tessellator's coordinates have few enough bits that 1 - u - v is exact. */
static ir_instr *load_coordinate(ir_builder *b, ir_instr *quad, ir_domain domain)
{
    ir_instr *pair = ir_emit(b, IR_OP_LOAD_QUAD, ir_type_vector(IR_F32, 2), PARAM(IR_I64, coordinates),
                             raster_mul_imm(b, quad, sizeof(float[RASTER_QUAD_PIXELS][2])));
    ir_instr *u = ir_extract(b, pair, 0), *v = ir_extract(b, pair, 1);
    ir_instr *w = domain == IR_DOMAIN_TRIANGLES ? ir_fsub(b, ir_fsub(b, ir_f32(b, 1), u), v) : ir_f32(b, 0);
    return ir_vec(b, 3, (ir_instr *[]){u, v, w});
}

ir_module *raster_build_tess_evaluation_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    raster_builder builder;
    raster_builder_begin(&builder, a, scratch, source, "tess_evaluation");
    ir_builder *b = &builder.b;
    ir_instr *first = raster_begin_counted_loop(b), *count = PARAM(IR_I32, count);
    ir_instr *quad =
        ir_iadd(b, ir_udiv(b, first, ir_i32(b, RASTER_QUAD_PIXELS)), raster_nullary(b, IR_OP_QUAD_ID));
    patch_stage stage = {.patch = raster_read_element(b, PARAM(IR_I64, indices), quad),
                         .coordinate = load_coordinate(b, quad, source->linkage->tessellation.domain)};
    builder.records = PARAM(IR_I64, records);
    builder.invocation = ir_iadd(b, first, raster_nullary(b, IR_OP_LANE_ID));
    /* The lanes that only pad a patch or a wave have a negative u. */
    if (source->shader->observes_wave || source->shader->writes_buffers || source->shader->site_count)
        raster_builder_limit_lanes(
            &builder, ir_ile(b, ir_i32(b, 0), ir_bitcast(b, IR_I32, ir_extract(b, stage.coordinate, 0))));
    raster_builder_run_shader(&builder, patch_op, &stage);
    raster_store_outputs(&builder, PARAM(IR_I64, outputs), builder.invocation);
    raster_end_counted_loop(b, first, raster_nullary(b, IR_OP_WAVE_WIDTH), count);
    return raster_builder_end(&builder);
}
