/* A capture: a folder with capture.json, which identifies a device, and a PNG for each scene that it drew.
 *
 * Paths differ between machines, so a picture is named by the end of its scene's path: the file name, after
 * as many folders as it takes to tell the scenes apart. The arenas here must have `on_failure`. */
#pragma once

#include "demo/render/stage.h"
#include "golden/suite.h"

enum {
    CAPTURE_VERSION = 1
};

/* Makes the folder a capture of that device. One of another device is refused. */
bool capture_start(arena *a, const char *folder, const device_info *info, tw_error *error);
/* Where each scene's picture goes. */
golden_names capture_name_pictures(arena *a, const char *folder, const golden_names *scenes);

/* The name of the device that made a capture; NULL on failure. */
const char *capture_read_device(arena *a, const char *folder, tw_error *error);
/* The path of a scene's picture; NULL if there is none. */
const char *capture_find_picture(arena *a, const char *folder, const char *scene_path);
/* Sets what the user has left open to what the picture was made with. */
void capture_adopt_settings(const picture *captured, stage_settings *settings);
