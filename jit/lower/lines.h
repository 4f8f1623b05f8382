/* Source lines in assembly. LLVM is given each instruction's source location as debug information, and prints
 * it as a directive before the machine code that came of it:
 *
 *   .loc 1 LINE FILE
 *
 * FILE, in the place of a column, is the index in the module's files plus 1. */
#pragma once

#include "jit/lower/lower.h"

/* Call these two around the lowering of the function's body. */
void jit_begin_lines(jit_lowering *l);
void jit_end_lines(jit_lowering *l);

/* Gives the code that follows an instruction's location. It does nothing without jit_begin_lines. */
void jit_set_line(const jit_lowering *l, const ir_instr *instr);
