/* All that a user can choose about rendering a scene: the frame, the device, and how the device is
 * configured. */
#pragma once

#include "client/render/player.h"
#include "client/setup/device_select.h"

typedef struct render_settings {
    player_settings player;
    const char *device;
    device_options driver;
} render_settings;
