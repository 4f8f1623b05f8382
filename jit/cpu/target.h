/* The CPU as a target of the shared lowering. */
#pragma once

#include "base/os/thread.h"
#include "jit/tiers/isa.h"
#include "jit/lower/codegen.h"

enum {
    JIT_CPU_LOCAL_LIMIT = THREAD_STACK_SIZE / 2 /* bytes of local arrays in a wave */
};

/* jit_generate, for waves of `width` lanes. */
LLVMMemoryBufferRef jit_cpu_generate(const jit_isa *isa, const ir_module *module, unsigned width,
                                     const char *name, jit_output output, tw_error *error);
