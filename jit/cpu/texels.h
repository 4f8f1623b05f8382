/* CPU-specific lowerings that speed up the loading of texels. */
#pragma once

#include "jit/lower/lower.h"

jit_lower_op jit_cpu_lower_prefetch, jit_cpu_lower_fconvert;
