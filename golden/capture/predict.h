/* How well a measured profile predicts the pictures of its device. */
#pragma once

#include <stdio.h>

#include "client/setup/render_settings.h"

/* Draws the scenes in a folder on Tilewave, under `portable` and under the profile, and writes a table of how
 * near each comes to the capture. The arena must have `on_failure`. */
bool capture_predict(arena *a, const char *scene_folder, const char *capture_folder,
                     const ir_profile *profile, const player_settings *settings, FILE *out, tw_error *error);
