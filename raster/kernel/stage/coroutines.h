/* Barriers, by running waves as coroutines in round-robin order. Compute and tessellation control kernels do
 * so.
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
 */
#pragma once

#include "raster/kernel/stage/builder.h"

/* A shader after barrier splitting. */
typedef struct raster_split_shader {
    ir_module *module;
    bool together;       /* every wave is full, and its lanes always reach a barrier together */
    uint64_t lane_state; /* the bytes that a lane keeps across barriers; 0 if there is no barrier */
} raster_split_shader;

/* Splits a copy of `shader`, made in `a`. Call it in ir_try. */
raster_split_shader raster_split_at_barriers(arena *a, arena *scratch, const ir_module *shader,
                                             unsigned width);

/* The loop over rounds. */
typedef struct raster_rounds {
    raster_split_shader split;
    ir_instr *loop, *any_ran;
} raster_rounds;

/* raster_builder_begin, for a shader that may have barriers. */
raster_rounds raster_builder_begin_split(raster_builder *builder, arena *a, arena *scratch,
                                         const raster_kernel_source *source, const char *name);
/* The stage puts its loop over waves between these two. */
void raster_begin_rounds(ir_builder *b, raster_rounds *rounds);
void raster_end_rounds(ir_builder *b, const raster_rounds *rounds);
/* raster_builder_run_shader, for one wave up to its next barrier, in the lanes where `exists` is true.
 * `state` is the address of the wave's state, which starts zeroed. */
void raster_resume_wave(raster_builder *builder, const raster_rounds *rounds, ir_instr *exists,
                        ir_instr *state, raster_stage_op *stage_op, void *stage);
