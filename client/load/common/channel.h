/* The textures behind Shadertoy's iChannel0 to iChannel3. */
#pragma once

#include "client/scene/scene.h"

/* The source of a channel that the user has not set. */
const char *channel_default(uint32_t channel);

/* Adds the image that `source` names: a PNG or JPEG file, or builtin:NAME. */
bool channel_load(scene *s, const char *source, scene_texture *texture, tw_error *error);
