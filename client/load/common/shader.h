/* Compiling the shaders of a scene. */
#pragma once

#include "client/load/common/reader.h"

/* glsl_compile into `a`, with the scene's boundary and the options' settings. The scene notes the files and
 * the warnings. */
bool scene_compile(scene *s, const scene_options *options, arena *a, glsl_request request,
                   glsl_result *result, tw_error *error);

/* The same for a fragment shader that covers its target. It starts the material, and says which textures the
 * shader reads. */
bool scene_compile_full_screen(scene *s, const scene_options *options, glsl_request request,
                               scene_material *material, glsl_textures *textures, tw_error *error);
