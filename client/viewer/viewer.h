/* A window that plays a scene. */
#pragma once

#include "client/setup/render_settings.h"

/* Shows the scene from its time on, reloading it whenever one of its files is saved, until the user closes
 * the window. The file must exist. If it has an error, that is printed, and the last good version stays, if
 * there has been one. */
bool viewer_run(device *d, const char *path, const render_settings *settings, tw_error *error);
