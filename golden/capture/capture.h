/* A capture: a folder with capture.json, which identifies a device and says which scene each picture is of,
 * and a PNG for each scene that the device drew. The arenas here must have `on_failure`. */
#pragma once

#include "base/os/overwrite.h"
#include "client/render/device.h"
#include "golden/capture/names.h"
#include "golden/render/renderer.h"

enum {
    CAPTURE_VERSION = 1
};

#define CAPTURE_INDEX_NAME "capture.json"

bool capture_read(arena *a, const char *folder, capture_index *index, tw_error *error);

/* Reads the picture of one of the scenes, whose path is `scene_path`, into the verdict's `expected`. It makes
 * the settings those that the picture was drawn with. Returns the picture's path, or NULL with the verdict's
 * message.
 */
const char *capture_read_picture(arena *a, const capture_index *index, const capture_scenes *scenes,
                                 size_t which, const char *scene_path, player_settings *settings,
                                 arena *scratch, golden_verdict *v);

/* Makes the folder a capture of that device. One of another device is refused. */
bool capture_start(arena *a, const char *folder, const device_info *info, tw_error *error);

/* Adds the picture of one of the scenes, in place of any earlier one of the same scene. Its path is
 * declared to `overwrites` as an output. Several processes may add to one folder. */
bool capture_add(arena *a, const char *folder, const device_info *info, const capture_scenes *scenes,
                 size_t which, const picture *rendered, overwrite_check *overwrites, tw_error *error);
