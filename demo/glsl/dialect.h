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
    uint32_t own_functions; /* the built-in functions that it defines for itself */
} dialect;

dialect dialect_detect(const char *text);

/* Whether the shader is GLSL for Vulkan as it stands. */
static inline bool dialect_is_vulkan(const dialect *d)
{
    return d->has_main && d->declares_resources && !d->uses_frag_color;
}

/* Writes the shader as GLSL 4.60 for Vulkan. Every line keeps its number. */
void dialect_translate(const dialect *d, const char *text, FILE *out);
/* Writes a `main` that calls mainImage, to follow the translated shader. */
void dialect_write_main(const dialect *d, FILE *out);
