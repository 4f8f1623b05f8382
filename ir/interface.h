/* Which inputs, outputs and built-ins each shader stage has. */
#pragma once

#include "base/error.h"
#include "ir/ir.h"

enum {
    IR_MAX_LOCATIONS = 32
};

/* Whether a shader of that stage may hold the instruction. The message has no place. */
bool ir_check_interface(ir_stage stage, const ir_instr *instr, tw_error *error);
