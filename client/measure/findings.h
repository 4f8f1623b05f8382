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

/* Appends the findings of a JSON report. */
bool findings_read_report(arena *a, const char *path, findings *list, tw_error *error);
