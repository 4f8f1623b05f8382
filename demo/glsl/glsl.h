/* GLSL files to SPIR-V, with no need of Vulkan. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct glsl_spirv {
    const uint32_t *words;
    size_t word_count;
} glsl_spirv;

/* Compiles a shader into the arena, unoptimized, with OpLine instructions that name the user's file and
 * lines.
 *
 * .vert and .comp (also before .glsl) give those stages; any other file is a fragment shader, which may be
 * written for Shadertoy or WebGL. The error is the first one, as `file:line: message`. */
bool glsl_compile_file(arena *a, const char *path, glsl_spirv *spirv, tw_error *error);

/* Whether the file can be read and names neither main nor mainImage, so that it is only a part of others. */
bool glsl_is_library(const char *path);

typedef enum glsl_stage {
    GLSL_VERTEX,
    GLSL_FRAGMENT
} glsl_stage;

/* The same for a shader of a scene file, which may also have uniforms outside blocks and samplers without a
 * binding. The file `common`, if given, goes before any shader that is not written for Vulkan. */
bool glsl_compile_for_scene(arena *a, const char *path, glsl_stage stage, const char *common,
                            glsl_spirv *spirv, bool *states_locations, tw_error *error);

/* Checks that a fragment shader needs no more than a full-screen pass supplies: the standard inputs, the
 * channels, and a vec2 at location 0. Sets a bit in `channels` for each one that it reads. */
bool glsl_check_full_screen(const glsl_spirv *spirv, const char *path, uint32_t *channels, tw_error *error);
