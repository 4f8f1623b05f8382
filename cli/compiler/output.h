/* What is written from a shader: its results, and messages about it. */
#pragma once

#include "base/error.h"

/* Puts the shader's name before a message, unless it starts with that. Returns false. */
bool compiler_blame_shader(const char *shader, tw_error *error);

/* False if writing `output`, which may be NULL, would replace the shader. */
bool compiler_check_output(const char *shader, const char *output, tw_error *error);
/* NULL and "-" are standard output. */
bool compiler_write_output(const char *output, const void *data, size_t size, tw_error *error);
