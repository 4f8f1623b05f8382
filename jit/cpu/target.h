/* The CPU as a target of the shared lowering. */
#pragma once

#include "jit/lower/codegen.h"
#include "jit/tiers/backend.h"

/* jit_generate, for waves of `width` lanes. It empties the module's scratch arena. */
LLVMMemoryBufferRef jit_cpu_generate(const jit_isa *isa, const ir_module *module, unsigned width,
                                     const char *name, jit_output output, tw_error *error);
