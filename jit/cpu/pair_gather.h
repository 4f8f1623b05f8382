/* A quicker lowering of one kind of load, on AVX-512. */
#pragma once

#include "jit/lower/lower.h"

bool jit_cpu_is_pair_gather(const jit_lowering *l, const ir_instr *load);
jit_lower_op jit_cpu_lower_pair_gather;
