/* The linker's part of jit_backend. LLVM's native target must have been initialized. */
#pragma once

#include "jit/tiers/backend.h"

jit_code *jit_link(jit_linker *linker, const char *name, const void *object, size_t size, tw_error *error);
void jit_linker_free(jit_linker *linker);
