/* From a kernel to an object file or a listing, for any target. Each call has an LLVM context and target
 * machine of its own, so calls may run on several threads at once. */
#pragma once

#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>

#include "jit/lower/lower.h"

typedef enum jit_output {
    JIT_OUTPUT_OBJECT,
    JIT_OUTPUT_LLVM,
    JIT_OUTPUT_ASM,
} jit_output;

/* What LLVM is asked for. Its target must have been initialized. */
typedef struct jit_machine {
    const char *triple; /* NULL for the host's */
    const char *cpu, *features;
    LLVMCodeGenOptLevel level;
    const char *passes;
    void (*tune)(const jit_lowering *l); /* changes the function after the passes; may be NULL */
    bool comments;                       /* in assembly */
    /* For a back end that aborts on what it cannot select: says whether it takes an intrinsic. The module is
     * then verified too. May be NULL. */
    bool (*has_intrinsic)(const jit_lowering *l, const char *name);
} jit_machine;

/* Lowers and compiles a kernel. The caller fills in only the first three fields of `l`, and `name` is the
 * function's symbol. The caller owns the returned buffer. NULL on failure. */
LLVMMemoryBufferRef jit_generate(jit_lowering *l, const jit_machine *machine, const char *name,
                                 jit_output output, tw_error *error);

/* Moves an LLVM error, if there is one, into `error`. True if there was none. */
bool jit_check_llvm(LLVMErrorRef failure, tw_error *error);
