/* The compute kernel, which runs one workgroup on one thread, a wave at a time. coroutines.h explains how it
 * passes barriers. The workgroup's memory holds the shared variables, and then the state of each wave. */
#include "ir/shader/bounded.h"
#include "raster/kernel/stage/coroutines.h"
#include "raster/kernel/stage/stages.h"

#define PARAM(type, field) raster_param(b, type, raster_compute_params, field)

typedef struct compute_stage {
    ir_instr *local_index, *memory;
} compute_stage;

static ir_instr *load_builtin(ir_builder *b, const compute_stage *stage, ir_builtin builtin)
{
    if (builtin == IR_BUILTIN_LOCAL_INDEX)
        return stage->local_index;
    ir_instr *components[3];
    for (unsigned c = 0; c < 3; c++)
        components[c] = builtin == IR_BUILTIN_WORKGROUP_ID ? PARAM(IR_I32, workgroup_id[c])
                                                           : PARAM(IR_I32, workgroup_count[c]);
    return ir_vec(b, 3, components);
}

static ir_instr *compute_op(raster_builder *builder, const ir_instr *instr, void *context)
{
    const compute_stage *stage = context;
    ir_builder *b = &builder->b;
    if (instr->op == IR_OP_LOAD_BUILTIN)
        return load_builtin(b, stage, instr->imm[0]);
    /* A workgroup stays on one thread, so no access to its shared memory needs to be volatile. */
    ir_instr *offset = ir_bounded_offset(b, instr, builder->source->shader->module->info.shared_size);
    if (instr->op == IR_OP_LOAD_SHARED)
        return ir_load(b, instr->type, stage->memory, offset, 0, IR_SAFE);
    if (instr->op == IR_OP_ATOMIC_SHARED)
        return ir_bounded_atomic(b, instr, stage->memory, offset, IR_SCOPE_WORKGROUP);
    ir_store(b, stage->memory, offset, 0, ir_source(instr, 1))->flags = IR_SAFE;
    return NULL;
}

static uint32_t state_offset(const ir_shader_info *info)
{
    return (uint32_t)align_up(info->shared_size, RASTER_MEMORY_ALIGNMENT);
}

uint64_t raster_workgroup_memory(const ir_shader_info *info, uint64_t lane_state, unsigned width)
{
    return state_offset(info) + lane_state * align_up(ir_workgroup_invocations(info), width);
}

ir_module *raster_build_compute_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    const ir_shader_info *info = &source->shader->module->info;
    uint32_t count = ir_workgroup_invocations(info);
    raster_builder builder;
    raster_rounds rounds = raster_builder_begin_split(&builder, a, scratch, source, "compute");
    ir_builder *b = &builder.b;
    compute_stage stage = {.memory = PARAM(IR_I64, memory)};
    raster_begin_rounds(b, &rounds);
    ir_instr *wave = raster_begin_counted_loop(b), *first = raster_mul_imm(b, wave, source->width);
    /* The mask does not change the lane's number, but it tells the passes that the number is below the
     * width. */
    stage.local_index =
        ir_iadd(b, first, raster_and_imm(b, raster_nullary(b, IR_OP_LANE_ID), source->width - 1));
    builder.records = PARAM(IR_I64, records);
    builder.invocation = stage.local_index;
    ir_instr *exists =
        count % source->width ? ir_ult(b, stage.local_index, ir_i32(b, count)) : ir_bool(b, true);
    ir_instr *offset =
        raster_add_imm(b, raster_mul_imm(b, first, rounds.split.lane_state), (int32_t)state_offset(info));
    raster_resume_wave(&builder, &rounds, exists, ir_iadd(b, stage.memory, ir_uconvert(b, IR_I64, offset)),
                       compute_op, &stage);
    raster_end_counted_loop(b, wave, ir_i32(b, 1), ir_i32(b, (uint32_t)divide_up(count, source->width)));
    raster_end_rounds(b, &rounds);

    ir_module *kernel = raster_builder_end(&builder);
    kernel->info.shared_size =
        (uint32_t)MIN(raster_workgroup_memory(info, rounds.split.lane_state, source->width), UINT32_MAX);
    kernel->info.loops_over_workgroup = true;
    return kernel;
}
