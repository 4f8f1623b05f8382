/* Rendering a scene with TILEWAVE_CHECK, and reading the driver's report back. */
#pragma once

#include "base/array.h"
#include "base/finding/finding.h"
#include "client/setup/render_settings.h"

typedef ARRAY(finding) findings;

/* The device must be Tilewave's. The findings live in the arena, and count rows as the picture does. Each
 * that has a pixel has a map. If the settings ask about WebGL, the arena must have `on_failure`. */
bool findings_of_scene(arena *a, const char *path, const render_settings *options, findings *list,
                       tw_error *error);

/* Calls `work` with the variables set, and reads what the devices that it has opened and closed have found.
 */
bool findings_collect(arena *a, bool (*work)(void *context, tw_error *error), void *context, findings *list,
                      tw_error *error);
