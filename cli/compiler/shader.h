/* A SHADER operand: GLSL, SPIR-V or the IR's text form, told apart by the file's name. */
#pragma once

#include "ir/spirv/spirv.h"

/* Sets the source's words, in the arena. The IR's text form has none. */
bool compiler_read_spirv(arena *a, const char *path, ir_spirv_source *source, tw_error *error);
/* The module as it was read, before any pass, with a profile that must outlive it. NULL on failure. Call it
 * in ir_guard. */
ir_module *compiler_read_shader(arena *a, arena *scratch, const char *path, const ir_profile *profile,
                                tw_error *error);
