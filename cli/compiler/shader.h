/* A SHADER operand: GLSL, SPIR-V or the IR's text form, told apart by the file's name. */
#pragma once

#include "base/os/overwrite.h"
#include "client/load/load.h"
#include "ir/spirv/spirv.h"

typedef struct compiler_source {
    const char *path;
    scene_options options;       /* the boundary and the settings */
    overwrite_check *overwrites; /* is told the files that the shader reads */
} compiler_source;

#define COMPILER_PART_USE "the shader reads this file"

/* Fails if an option would change GLSL, for a file that is not GLSL. */
bool compiler_check_nothing_is_set(const compiler_source *file, tw_error *error);

/* Sets the source's words, in the arena. The IR's text form has none. `files` gets the GLSL files that were
 * read, and may be NULL. */
bool compiler_read_spirv(arena *a, const compiler_source *file, ir_spirv_source *source, glsl_strings *files,
                         tw_error *error);

/* compiler_read_shader, once the SPIR-V is at hand. Without words, `path` is read as the IR's text form. */
ir_module *compiler_read_module(arena *a, arena *scratch, const char *path, ir_spirv_source source,
                                tw_error *error);

/* The module as it was read, before any pass, with a profile that must outlive it. NULL on failure. Call it
 * in ir_try. */
ir_module *compiler_read_shader(arena *a, arena *scratch, const compiler_source *file,
                                const ir_profile *profile, tw_error *error);
