/* The shaders that an operand of `compile` stands for: one file's, every tab and pass of a scene, or those of
 * all the files in a folder. The arenas must have `on_failure`. */
#pragma once

#include "base/hash.h"
#include "cli/compiler/shader.h"

/* The source files that a shader was compiled from. No other file is ever read for its text, since a shader
 * can name any file with #line. */
typedef struct compiler_texts {
    arena *memory;
    hash_map by_path;
} compiler_texts;

typedef struct compiler_unit {
    const char *name; /* for a scene, its path, the pass and the stage */
    const char *path;
    ir_spirv_source spirv; /* it has no words for the IR's text form */
    compiler_texts *texts;
} compiler_unit;

typedef ARRAY(compiler_unit) compiler_units;

/* Appends a file's shaders. `pass` limits a scene to that pass, and may be NULL. */
bool compiler_find_units(arena *a, const compiler_source *file, const char *pass, compiler_units *units,
                         tw_error *error);

/* Whether a file in a folder is taken for a shader, or for a scene that has shaders of its own. */
bool compiler_is_shader_file(arena *a, const char *path);

/* Without its indentation. "" if it is not known. */
const char *compiler_source_line(const compiler_unit *unit, const char *file, uint32_t line);
