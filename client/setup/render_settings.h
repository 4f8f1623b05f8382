/* All that a user can choose about rendering a scene: the frame, the device, and how the device is
 * configured. */
#pragma once

#include "client/render/player.h"
#include "client/setup/device_select.h"

typedef struct render_settings {
    player_settings player;
    const char *device;
    device_options driver;
    uint32_t first_frame;  /* that observation_of_scene draws, counted from the time */
    uint32_t later_frames; /* that render_once draws after its first; it gives the last */
} render_settings;

/* Draws one frame of a loaded scene on a device of its own, and closes that. The scene cannot be drawn again.
 */
bool render_once(player *p, const render_settings *settings, const scene_frame *frame, arena *a,
                 picture *rendered, tw_error *error);
