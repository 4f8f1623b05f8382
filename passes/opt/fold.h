/* Constant folding of one instruction, for the passes that fold as they go. */
#pragma once

#include "ir/ir.h"

/* What an instruction is when its sources are constant enough to tell, or NULL. */
ir_instr *pass_fold_instr(ir_function *fn, const ir_instr *instr);
