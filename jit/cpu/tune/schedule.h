/* Instruction scheduling for the CPU. */
#pragma once

#include "jit/lower/lower.h"

/* Reorders the instructions within each basic block of the lowered function. It changes no value. */
void jit_schedule(const jit_lowering *l);
