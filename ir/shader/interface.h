/* Which inputs, outputs and built-ins each shader stage has. */
#pragma once

#include "base/error.h"
#include "ir/ir.h"

/* Clip and cull distances pass from stage to stage in locations of their own, after the shader's. */
enum {
    IR_MAX_LOCATIONS = 32,
    IR_MAX_DISTANCES = 8, /* of each kind */
    IR_CLIP_DISTANCES = IR_MAX_LOCATIONS,
    IR_CULL_DISTANCES = IR_CLIP_DISTANCES + IR_MAX_DISTANCES / 4,
    IR_LOCATION_COUNT = IR_CULL_DISTANCES + IR_MAX_DISTANCES / 4,
};

/* Whether a shader of that stage may contain the instruction. The caller adds the source location to the
 * message. */
bool ir_check_interface(ir_stage stage, const ir_instr *instr, tw_error *error);
