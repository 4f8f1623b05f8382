/* The output of `compile` and `run`: results, which go to a file or to standard output, and error messages
 * that name the shader. */
#pragma once

#include "base/os/overwrite.h"

#define COMPILER_SHADER_USE "this is the shader" /* for overwrite_add_input */

/* Puts the shader's name before a message, unless it starts with that. Returns false. */
bool compiler_blame_shader(const char *shader, tw_error *error);

/* For both, an output of NULL or "-" is standard output. */
bool compiler_declare_output(overwrite_check *check, const char *output, tw_error *error);
bool compiler_write_output(const char *output, const void *data, size_t size, tw_error *error);
