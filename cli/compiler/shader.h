/* A SHADER operand: GLSL, a Shadertoy export, SPIR-V or the IR's text form, told apart by the file's name. */
#pragma once

#include "base/os/overwrite.h"
#include "client/load/load.h"
#include "ir/spirv/spirv.h"

typedef struct compiler_source {
    const char *path;
    scene_options options;       /* the boundary and the settings */
    overwrite_check *overwrites; /* is told the files that the shader reads */
} compiler_source;

/* Sets the source's words, in the arena. The IR's text form has none. */
bool compiler_read_spirv(arena *a, const compiler_source *file, ir_spirv_source *source, tw_error *error);
/* The module as it was read, before any pass, with a profile that must outlive it. NULL on failure. Call it
 * in ir_try. */
ir_module *compiler_read_shader(arena *a, arena *scratch, const compiler_source *file,
                                const ir_profile *profile, tw_error *error);
