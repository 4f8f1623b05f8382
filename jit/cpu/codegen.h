/* From a kernel to an object file or a listing. Each call has an LLVM context and target machine of its own,
 * so calls may run on several threads at once. */
#pragma once

#include <llvm-c/Error.h>
#include <llvm-c/Types.h>

#include "jit/cpu/isa.h"

typedef enum jit_output {
    JIT_OUTPUT_OBJECT,
    JIT_OUTPUT_LLVM,
    JIT_OUTPUT_ASM,
} jit_output;

/* The caller owns the buffer. NULL on failure. `name` is the function's symbol. */
LLVMMemoryBufferRef jit_generate(const jit_isa *isa, const ir_module *module, unsigned width,
                                 const char *name, jit_output output, tw_error *error);

/* Moves an LLVM error, if there is one, into `error`. True if there was none. */
bool jit_check_llvm(LLVMErrorRef failure, tw_error *error);
