/* Fragment shaders as people write them for Shadertoy and WebGL, turned into GLSL for Vulkan. */
#pragma once

#include <stdio.h>

#include "base/util.h"

/* What a look through a fragment shader's tokens found. */
typedef struct dialect {
    bool has_main;
    unsigned main_image_line; /* where mainImage is first named; 0 if it never is */
    bool declares_resources;  /* as only a shader for Vulkan would */
    bool uses_inputs;
    bool uses_frag_color;
    bool states_input_locations;
    uint32_t own_functions; /* the built-in functions that it defines for itself */

    /* Set by the caller. */
    bool is_vertex;
    bool wraps_uniforms; /* each loose uniform gets a block of its own */
} dialect;

#define DIALECT_COMMON "<common>"

/* `common` may be NULL. */
dialect dialect_detect(const char *common, const char *text);

/* Whether the shader is GLSL for Vulkan as it stands. */
static inline bool dialect_is_vulkan(const dialect *d)
{
    return d->has_main && d->declares_resources && !d->uses_frag_color;
}

/* Writes the shader, after the `common` text if there is one, as GLSL 4.60 for Vulkan. Every line keeps its
 * number; those of `common` are in a file called DIALECT_COMMON. */
void dialect_translate(const dialect *d, const char *common, const char *text, FILE *out);
/* Writes a `main` that calls mainImage, to follow the translated shader. */
void dialect_write_main(const dialect *d, FILE *out);
