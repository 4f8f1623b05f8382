/* Finds the files that come with the command: the driver's manifest, the demo scenes and
 * tilewave-compiler. They are beside the executable in a build folder, and under the prefix once
 * installed. */
#pragma once

#include <limits.h>

#include "base/error.h"

typedef struct install_path {
    char text[PATH_MAX];
} install_path;

bool install_find_manifest(install_path *path, tw_error *error);
bool install_find_scenes(install_path *path, tw_error *error);
bool install_find_compiler(install_path *path, tw_error *error);
