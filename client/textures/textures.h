/* The procedural textures that stand in for Shadertoy's own media. generate.c paints them during the build.
 */
#pragma once

#include "base/util.h"

typedef struct builtin_texture {
    const char *name; /* builtin:NAME */
    uint32_t width, height;
    bool is_sound;
    const uint8_t *pixels; /* RGBA */
} builtin_texture;

/* The first four are the defaults of iChannel0 to iChannel3. A NULL name ends the list. */
extern const builtin_texture builtin_textures[];
