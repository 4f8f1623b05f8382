/* Strip mining: lowers a scope as a loop over the parts of a wave, where other code has a copy for each. */
#pragma once

#include "jit/lower/lower.h"

/* Whether the construct asks for it, the wave has several parts, and all that the construct holds can do
 * without the other parts and the execution mask. */
bool jit_can_strip_mine(const jit_lowering *l, const ir_instr *construct);
/* `lower_scope` lowers the scope in the usual way, and is called for a wave of one part. */
void jit_strip_mine(jit_lowering *l, const ir_instr *scope, jit_lower_op *lower_scope);

/* The address that `vector` was loaded from, if it is an input of the current strip. Otherwise NULL. */
LLVMValueRef jit_strip_input_address(const jit_lowering *l, LLVMValueRef vector);
