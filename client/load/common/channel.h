/* The textures behind Shadertoy's iChannel0 to iChannel3, and behind a scene file's samplers. */
#pragma once

#include "client/scene/scene.h"

/* The source of a channel that the user has not set. */
const char *channel_default(uint32_t channel, glsl_sampler_kind kind);
bool channel_is_builtin(const char *source);
/* Whether a source suits a cube map or a volume better. */
glsl_sampler_kind channel_likely_kind(const char *source);

/* Adds an image of that kind from `source`, which is a picture file or builtin:NAME. */
bool channel_load(scene *s, const char *source, glsl_sampler_kind kind, scene_texture *texture,
                  tw_error *error);
/* Changes a loaded channel. One that is not `upright` has its picture's top row at v = 0. */
void channel_set_reading(scene *s, const scene_texture *texture, bool is_srgb, bool is_upright);

/* Decodes a source. A built-in texture is bottom up, and its pixels may not be written. */
bool channel_read_picture(scene *s, const char *source, picture *out, bool *is_bottom_up, tw_error *error);
