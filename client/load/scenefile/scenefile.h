/* Scene files (.scene.json), which tie the user's own shaders, meshes, textures and passes together. */
#pragma once

#include "client/load/common/reader.h"

#define SCENEFILE_EXTENSION ".scene.json"

enum {
    SCENEFILE_VERSION = 1
};

scene_reader scenefile_read;

typedef ARRAY(const char *) scenefile_paths;

/* Appends each string of the file as a path from the file's folder; the files that it uses are among them.
 * This compiles nothing, and works on a file with mistakes too. The arena must have `on_failure`. */
void scenefile_list_mentions(arena *a, const char *path, scenefile_paths *paths);
