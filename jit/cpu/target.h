#pragma once

#include "jit/lower.h"

/* The CPU's entry in the lowering's table of targets. Its functions are jit_entry. */
extern const jit_target jit_cpu_target;
