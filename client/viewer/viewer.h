/* A window that plays a scene. */
#pragma once

#include "client/render/player.h"

/* Shows the scene from its time on, reloading it whenever one of its files is saved, until the user closes
 * the window. Only the first load has to succeed: after that, an error is printed and the last good scene
 * stays.
 */
bool viewer_run(device *d, const char *path, const player_settings *settings, tw_error *error);
