/* The compute kernel, which runs one workgroup on one thread, a wave at a time. Barriers are implemented by
 * running the waves as coroutines, in round-robin order.
 *
 * Barrier splitting (passes/lower/split_barriers.h) turns each barrier into code that saves the live values
 * and the barrier's number in the wave's state, and returns. The split shader takes a "resume point", which
 * is 0 to start from the top, or the number of the barrier to resume after. The kernel is then:
 *
 *   do {                                  one round
 *       any_ran = false
 *       for each wave
 *           resume_point = the number in the wave's state
 *           if (resume_point != ENDED)
 *               any_ran = true
 *               store ENDED in the state  a barrier overwrites this with its own number
 *               run the shader from `resume_point` to its next barrier, or to its end
 *   } while (any_ran)
 *
 * No wave passes a barrier until the next round, by which time every wave has reached it.
 *
 * For example, take the shader `A; barrier; B` with 32 invocations in two waves of 16. It has two phases, A
 * and B. Round 1 runs A for each wave in turn, round 2 runs B for each, and round 3 finds that both have
 * ended. A shader without barriers has no state, and takes one round.
 *
 * The workgroup's memory holds the shared variables, and then the state of each wave. It starts zeroed, so
 * every wave starts at resume point 0.
 */
#include "ir/clone.h"
#include "ir/shader/bounded.h"
#include "passes/lower/split_barriers.h"
#include "passes/passes.h"
#include "raster/kernel/stage/builder.h"
#include "raster/kernel/stage/stages.h"

#define PARAM(type, field) raster_param(b, type, raster_compute_params, field)

static const uint32_t ENDED = UINT32_MAX; /* the resume point of a lane that has finished the shader */

typedef struct compute_stage {
    ir_instr *local_index, *memory;
    bool together; /* as in raster_split_shader; a wave's lanes then share one resume point */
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

/* Replaces the split shader's two parameters with the kernel's values for them. */
static void bind_parameters(const raster_builder *builder, ir_instr *resume_point, ir_instr *state)
{
    ir_foreach_nested (instr, builder->shader) {
        if (instr->op == IR_OP_PARAM)
            ir_replace(instr, instr->imm[0] == PASS_RESUME_PARAM ? resume_point : state);
    }
}

/* Runs one wave up to its next barrier, unless it has ended. If the lanes are not known to stay together,
 * each has its own resume point, and only those with the lowest one run in this round. In a valid shader,
 * those are all the lanes that have not ended. */
static void resume_wave(raster_builder *builder, compute_stage *stage, ir_instr *exists, ir_instr *state,
                        ir_instr *any_ran)
{
    ir_builder *b = &builder->b;
    ir_instr *offset =
        stage->together ? NULL : raster_mul_imm(b, raster_nullary(b, IR_OP_LANE_ID), sizeof(uint32_t));
    ir_instr *ended = ir_i32(b, ENDED);
    ir_instr *waits_at = ir_select(b, exists, ir_load(b, IR_I32, state, offset, 0, IR_SAFE), ended);
    ir_instr *resume_point = waits_at;
    if (!stage->together) {
        resume_point = ir_emit(b, IR_OP_REDUCE, IR_I32, waits_at);
        resume_point->imm[0] = IR_COMBINE_UMIN;
    }
    ir_instr *has_lanes = ir_begin_if(b, ir_ine(b, resume_point, ended));
    ir_set(b, any_ran, ir_bool(b, true));
    ir_instr *is_due = ir_begin_if(b, ir_ieq(b, waits_at, resume_point));
    ir_store(b, state, offset, 0, ended)->flags = IR_SAFE;
    bind_parameters(builder, resume_point, state);
    raster_builder_run_shader(builder, compute_op, stage);
    ir_end(b, is_due);
    ir_end(b, has_lanes);
}

raster_split_shader raster_split_at_barriers(arena *a, arena *scratch, const ir_module *shader,
                                             unsigned width)
{
    raster_split_shader split = {.module = ir_clone_module(a, scratch, shader)};
    ir_function *fn = ir_entry(split.module);
    uint32_t count = ir_workgroup_invocations(&shader->info);
    split.together = pass_barriers_are_uniform(fn) && count % width == 0;
    pass_split_counters(fn);
    split.lane_state = pass_split_barriers(fn, split.together);
    split.shared_size = (uint32_t)align_up(shader->info.shared_size, RASTER_MEMORY_ALIGNMENT);
    split.memory_size = split.shared_size + split.lane_state * align_up(count, width);
    return split;
}

ir_module *raster_build_compute_kernel(arena *a, arena *scratch, const raster_kernel_source *source)
{
    raster_shader *shader = arena_copy(a, source->shader, sizeof *shader);
    raster_split_shader split = raster_split_at_barriers(a, scratch, shader->module, source->width);
    uint32_t count = ir_workgroup_invocations(&shader->module->info);
    raster_kernel_source split_source = *source;
    split_source.shader = shader;
    shader->module = split.module;

    raster_builder builder;
    raster_builder_begin(&builder, a, scratch, &split_source, "compute");
    ir_builder *b = &builder.b;
    compute_stage stage = {.memory = PARAM(IR_I64, memory), .together = split.together};
    ir_instr *rounds = ir_begin_loop(b), *any_ran = ir_variable(b, ir_bool(b, false));
    ir_instr *wave = raster_begin_counted_loop(b), *first = raster_mul_imm(b, wave, source->width);
    /* The mask does not change the lane's number, but it tells the passes that the number is below the
     * width. */
    stage.local_index =
        ir_iadd(b, first, raster_and_imm(b, raster_nullary(b, IR_OP_LANE_ID), source->width - 1));
    builder.records = PARAM(IR_I64, records);
    builder.invocation = stage.local_index;
    ir_instr *exists =
        count % source->width ? ir_ult(b, stage.local_index, ir_i32(b, count)) : ir_bool(b, true);
    if (split.lane_state) {
        ir_instr *offset =
            raster_add_imm(b, raster_mul_imm(b, first, split.lane_state), (int32_t)split.shared_size);
        resume_wave(&builder, &stage, exists, ir_iadd(b, stage.memory, ir_uconvert(b, IR_I64, offset)),
                    any_ran);
    } else {
        raster_builder_limit_lanes(&builder, exists);
        raster_builder_run_shader(&builder, compute_op, &stage);
    }
    raster_end_counted_loop(b, wave, ir_i32(b, 1), ir_i32(b, (uint32_t)divide_up(count, source->width)));
    ir_break_if(b, ir_not(b, ir_get(b, IR_BOOL, any_ran)), rounds);
    ir_end(b, rounds);

    ir_module *kernel = raster_builder_end(&builder);
    kernel->info.shared_size = (uint32_t)MIN(split.memory_size, UINT32_MAX);
    kernel->info.loops_over_workgroup = true;
    return kernel;
}
