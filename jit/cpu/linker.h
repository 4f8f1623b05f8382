/* Loading generated objects into the process. Any number of threads may use a linker at once. Memory is
 * writable while an object is linked and executable afterwards, never both. */
#pragma once

#include <llvm-c/LLJIT.h>
#include <pthread.h>

#include "jit/jit.h"

/* Set `lock` and `alarm`, which is the only symbol that objects may refer to. */
typedef struct jit_linker {
    pthread_mutex_t lock;
    const watchdog_alarm *alarm;
    LLVMOrcLLJITRef orc; /* NULL until the first object comes */
} jit_linker;

/* Its code must have been freed. */
void jit_linker_free(jit_linker *linker);

/* Loads an object, and finds its function `name`, which must not be that of any other that is loaded. It takes
 * ownership of `object`. LLVM's native target must have been initialized. NULL on failure. */
jit_code *jit_link(jit_linker *linker, const char *name, LLVMMemoryBufferRef object, tw_error *error);
