/* The CPU as a target of the shared lowering. */
#pragma once

#include "jit/codegen.h"
#include "jit/cpu/isa.h"

/* jit_generate, for waves of `width` lanes. */
LLVMMemoryBufferRef jit_cpu_generate(const jit_isa *isa, const ir_module *module, unsigned width,
                                     const char *name, jit_output output, tw_error *error);
