/* We compile Shadertoy's shaders as desktop GLSL, which allows what the site does not, such as `float x = 1`.
 * To find such lines, we compile the same text again as GLSL ES 3.10, the first version that glslang takes
 * for Vulkan. */
#include "client/glsl/unit.h"

void glsl_list_webgl_errors(glsl_unit *u, const char *translated, bool has_made_globals)
{
    const char *text = arena_printf(
        &u->scratch,
        "#version 310 es\n%sprecision highp float; precision highp int; precision highp sampler3D;%s",
        has_made_globals ? "#extension GL_EXT_shader_non_constant_global_initializers : enable\n" : "",
        strchr(translated, '\n'));
    glsl_spirv compiled = u->result.spirv;
    tw_error log, *error = u->error;
    u->error = &log;
    if (!glsl_generate(u, text, text) && u->error_has_line) {
        for (char *rest = log.text; rest;)
            array_push(&u->scratch, &u->result.webgl_errors, arena_strdup(&u->scratch, strsep(&rest, "\n")));
    }
    u->error = error;
    u->result.spirv = compiled;
}
