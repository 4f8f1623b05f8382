/* What is written from a shader: its results, and messages about it. */
#pragma once

#include "cli/guard.h"

#define COMPILER_SHADER_USE "this is the shader" /* for guard_input */

/* Puts the shader's name before a message, unless it starts with that. Returns false. */
bool compiler_blame_shader(const char *shader, tw_error *error);

/* For both, an output of NULL or "-" is standard output. */
bool compiler_guard_output(file_guard *g, const char *output, tw_error *error);
bool compiler_write_output(const char *output, const void *data, size_t size, tw_error *error);
