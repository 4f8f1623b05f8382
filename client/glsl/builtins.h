/* Shortens glslang's start-up, by having it declare only the built-in functions that a shader names. */
#pragma once

#include "base/arena.h"

/* False where glslang is a shared library, whose inner calls the linker cannot intercept. */
bool builtins_can_prune(void);

/* From now on, each symbol table that glslang builds in this process has only the functions whose names are
 * words of `text` or `other`. glslang keeps its tables, so call this only in a process that compiles one
 * shader. The arena must have `on_failure`, and last until that shader is compiled. */
void builtins_prune(arena *a, const char *text, const char *other);
