/* A loaded kernel, whose instructions are decoded when they are first reached. */
#pragma once

#include <pthread.h>

#include "jit/gpu/sim/instruction.h"

struct rdna_kernel {
    arena memory;
    rdna_object object;
    void *disassembler;
    pthread_mutex_t decoding;                 /* around the disassembler and the arena */
    const rdna_instruction *_Atomic *decoded; /* by offset in the code, in words */
};

/* The instruction at an offset in the code. NULL, with an error that names the offset, if it cannot be run.
 */
const rdna_instruction *rdna_fetch(rdna_kernel *kernel, uint64_t offset, tw_error *error);
/* Puts an instruction's offset and text before the error. Always false. */
bool rdna_blame(uint64_t offset, const char *text, tw_error *error);
