/* A SHADER operand: GLSL, SPIR-V or the IR's text form, told apart by the file's name. */
#pragma once

#include "base/error.h"
#include "ir/ir.h"

/* The module as it was read, before any pass, with a profile that must outlive it. NULL on failure. Call it
 * in ir_guard. */
ir_module *compiler_read_shader(arena *a, arena *scratch, const char *path, const ir_profile *profile,
                                tw_error *error);
