/* Builds the loop over rounds, and the code that resumes one wave. See coroutines.h. */
#include "raster/kernel/stage/coroutines.h"

#include "ir/clone.h"
#include "passes/lower/split_barriers.h"
#include "passes/passes.h"

static const uint32_t ENDED = UINT32_MAX; /* the resume point of a lane that has finished the shader */

raster_split_shader raster_split_at_barriers(arena *a, arena *scratch, const ir_module *shader,
                                             unsigned width)
{
    raster_split_shader split = {.module = ir_clone_module(a, scratch, shader)};
    ir_function *fn = ir_entry(split.module);
    split.together = shader->info.stage == IR_STAGE_COMPUTE && pass_barriers_are_uniform(fn) &&
                     ir_workgroup_invocations(&shader->info) % width == 0;
    pass_split_counters(fn);
    split.lane_state = pass_split_barriers(fn, split.together);
    return split;
}

raster_rounds raster_builder_begin_split(raster_builder *builder, arena *a, arena *scratch,
                                         const raster_kernel_source *source, const char *name)
{
    raster_rounds rounds = {.split =
                                raster_split_at_barriers(a, scratch, source->shader->module, source->width)};
    raster_shader *shader = arena_copy(a, source->shader, sizeof *shader);
    raster_kernel_source *split_source = arena_copy(a, source, sizeof *source);
    shader->module = rounds.split.module;
    split_source->shader = shader;
    raster_builder_begin(builder, a, scratch, split_source, name);
    return rounds;
}

void raster_begin_rounds(ir_builder *b, raster_rounds *rounds)
{
    rounds->loop = ir_begin_loop(b);
    rounds->any_ran = ir_variable(b, ir_bool(b, false));
}

void raster_end_rounds(ir_builder *b, const raster_rounds *rounds)
{
    ir_break_if(b, ir_not(b, ir_get(b, IR_BOOL, rounds->any_ran)), rounds->loop);
    ir_end(b, rounds->loop);
}

/* Replaces the split shader's two parameters with the kernel's values for them. */
static void bind_parameters(const raster_builder *builder, ir_instr *resume_point, ir_instr *state)
{
    ir_foreach_nested (instr, builder->shader) {
        if (instr->op == IR_OP_PARAM)
            ir_replace(instr, instr->imm[0] == PASS_RESUME_PARAM ? resume_point : state);
    }
}

/* If the lanes are not known to stay together,
 * each has its own resume point, and only those with the lowest one run in this round. In a valid compute
 * shader, those are all the lanes that have not ended. */
void raster_resume_wave(raster_builder *builder, const raster_rounds *rounds, ir_instr *exists,
                        ir_instr *state, raster_stage_op *stage_op, void *stage)
{
    if (!rounds->split.lane_state) {
        raster_builder_limit_lanes(builder, exists);
        raster_builder_run_shader(builder, stage_op, stage);
        return;
    }
    ir_builder *b = &builder->b;
    ir_instr *offset =
        rounds->split.together ? NULL : raster_mul_imm(b, raster_nullary(b, IR_OP_LANE_ID), sizeof(uint32_t));
    ir_instr *ended = ir_i32(b, ENDED);
    ir_instr *waits_at = ir_select(b, exists, ir_load(b, IR_I32, state, offset, 0, IR_SAFE), ended);
    ir_instr *resume_point = waits_at;
    if (!rounds->split.together) {
        resume_point = ir_emit(b, IR_OP_REDUCE, IR_I32, waits_at);
        resume_point->imm[0] = IR_COMBINE_UMIN;
    }
    ir_instr *has_lanes = ir_begin_if(b, ir_ine(b, resume_point, ended));
    ir_set(b, rounds->any_ran, ir_bool(b, true));
    ir_instr *is_due = ir_begin_if(b, ir_ieq(b, waits_at, resume_point));
    ir_store(b, state, offset, 0, ended)->flags = IR_SAFE;
    bind_parameters(builder, resume_point, state);
    raster_builder_run_shader(builder, stage_op, stage);
    ir_end(b, is_due);
    ir_end(b, has_lanes);
}
