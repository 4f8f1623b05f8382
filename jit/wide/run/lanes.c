/* The routines that get their results from the reference interpreter's definitions in ir/eval/. */
#include "ir/eval/eval.h"
#include "ir/eval/interp_wave.h"
#include "jit/wide/run/routines.h"

void wide_evaluate(const wide_call *call, wide_frame *frame)
{
    for (unsigned lane = 0; lane < wide_result_lanes(call, frame); lane++) {
        uint64_t sources[WIDE_MAX_SOURCES];
        for (size_t i = 0; i < COUNT_OF(sources); i++)
            sources[i] = wide_get_pair(frame, &call->sources[2 * i], lane);
        uint64_t result = ir_eval_scalar(call->op, call->type, call->source_type, sources);
        wide_set_result(call, frame, lane, ir_type_is_bool(call->type) ? -result : result);
    }
}

void wide_combine_lanes(const wide_call *call, wide_frame *frame)
{
    uint64_t values[IR_MAX_WIDTH] = {0};
    ir_lane_mask active = 0;
    for (unsigned lane = 0; lane < frame->width; lane++) {
        active |= (ir_lane_mask)(*wide_lane(frame, call->sources[0], lane) & 1) << lane;
        values[lane] = wide_get_pair(frame, &call->sources[1], lane);
    }
    const ir_instr instr = {.op = call->op, .type = call->type, .imm = {call->imm[0], call->imm[1]}};
    ir_eval_wave_arithmetic(&instr, frame->width, active, values);
    for (unsigned lane = 0; lane < wide_result_lanes(call, frame); lane++)
        wide_set_result(call, frame, lane, values[lane]);
}
