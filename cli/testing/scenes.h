/* Which files are scenes. The arenas here must have `on_failure`: see run_guarded. */
#pragma once

#include "golden/suite.h"

/* The scenes in and below a folder, sorted and relative to it. A file without a golden is left out if it is
 * only a part: one that a scene file names, or a .glsl with no main function. `orphans`, if given, gets the
 * goldens that have no scene. A folder with no scene is an error. */
bool scenes_in_folder(arena *a, const char *folder, golden_names *scenes, golden_names *orphans,
                      tw_error *error);

/* The paths of the scenes among a command's operands, which may be folders. */
bool scenes_of_operands(arena *a, char **operands, golden_names *paths, tw_error *error);

bool scenes_is_folder(const char *path);
const char *scenes_join(arena *a, const char *folder, const char *name);
