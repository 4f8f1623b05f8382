/* Constant folding of one instruction, for the passes that fold as they go. */
#pragma once

#include "ir/ir.h"

/* The value that can replace an instruction whose sources are constant enough, or NULL. */
ir_instr *pass_fold_instr(ir_function *fn, const ir_instr *instr);
