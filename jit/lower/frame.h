/* Keeps values in the stack frame, where a kernel has far more of them live than any CPU has registers.
 *
 * LLVM would spill them as well, but its time grows with the square of their number: it makes a phi for each
 * at each join that it crosses, and then tries each against all the others for a register. A copy of a large
 * array does that, and so do the thousands of uniform values that a long shader hoists.
 */
#pragma once

#include "jit/lower/lower.h"

/* Chooses the values that are kept in the frame. An ordinary kernel has none, and so has any for a GPU. */
void jit_plan_frame(jit_lowering *l, const ir_function *fn);

/* Whether the value was chosen. */
bool jit_is_for_frame(const jit_lowering *l, const ir_instr *value);
/* Stores a value that has just been lowered, if it was chosen. */
void jit_keep_in_frame(const jit_lowering *l, const ir_instr *value);
/* Loads one part of a value. NULL if the value is not in the frame. */
LLVMValueRef jit_load_from_frame(const jit_lowering *l, const ir_instr *value, unsigned part);
/* Frees the slots of the values that are dead after an instruction, or after a whole construct. */
void jit_free_dead_slots(const jit_lowering *l, const ir_instr *instr);

/* Memory for one LLVM value, which LLVM will not turn into registers. It can be used again once it is freed.
 */
LLVMValueRef jit_take_slot(const jit_lowering *l, LLVMTypeRef type);
void jit_free_slot(const jit_lowering *l, LLVMValueRef slot);
