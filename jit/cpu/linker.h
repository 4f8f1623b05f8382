/* Loading generated objects into the process. Any number of threads may use a linker at once. Memory is
 * writable while an object is linked and executable afterwards, never both. */
#pragma once

#include <llvm-c/Types.h>

#include "base/digest.h"
#include "jit/jit.h"

typedef struct jit_linker jit_linker;

/* Objects are told apart by a key, and the name of an object's function follows from it. */
typedef struct jit_symbol {
    digest key;
    char name[96];
} jit_symbol;

/* NULL on failure. LLVM's native target must have been initialized. */
jit_linker *jit_linker_create(tw_error *error);
/* Its code must have been freed. `linker` may be NULL. */
void jit_linker_destroy(jit_linker *linker);

/* Gives an address to a name that objects may refer to. */
bool jit_linker_define(jit_linker *linker, const char *name, const void *address, tw_error *error);

/* Returns a new reference to the code that is loaded under a key, or NULL. */
jit_code *jit_linker_find(jit_linker *linker, digest key);
/* Like jit_linker_find, but loads the object if its key is not there yet. It takes ownership of `object`
 * in either case. NULL on failure. */
jit_code *jit_linker_add(jit_linker *linker, const jit_symbol *symbol, LLVMMemoryBufferRef object,
                         tw_error *error);
