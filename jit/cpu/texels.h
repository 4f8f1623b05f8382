/* The ops that bring texels to a CPU's registers sooner than the shared lowering would. */
#pragma once

#include "jit/lower/lower.h"

jit_lower_op jit_cpu_lower_prefetch, jit_cpu_lower_fconvert;
