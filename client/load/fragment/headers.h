/* The lines with which VS Code's Shader Toy extension connects a shader's channels:
 *
 *   #iChannel0 "file://buffer.glsl"
 *   #iChannel0::WrapMode "Clamp"
 */
#pragma once

#include "client/scene/scene.h"

/* Each is NULL where the shader has no such line. */
typedef struct channel_header {
    const char *source;                                     /* "self", or a path without file:// */
    const char *wrap_mode, *min_filter, *mag_filter, *type; /* the shader's use of a channel tells its type */
} channel_header;

/* The arena must have `on_failure`. */
void headers_read(arena *a, const char *text, channel_header headers[BINDING_CHANNEL_COUNT]);
void headers_apply(const channel_header *header, scene_sampler *sampler);
