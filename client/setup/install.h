/* Finding the command's companions: beside it in a build folder, or under the prefix it was installed to. */
#pragma once

#include <limits.h>

#include "base/error.h"

typedef struct install_path {
    char text[PATH_MAX];
} install_path;

bool install_find_manifest(install_path *path, tw_error *error);
bool install_find_scenes(install_path *path, tw_error *error);
bool install_find_compiler(install_path *path, tw_error *error);
