/* Shadertoy's JSON export as a scene. */
#pragma once

#include "client/load/common/reader.h"

scene_reader shadertoy_read;

/* Whether the file looks like an export, rather than some other JSON. */
bool shadertoy_is_export(const char *path);
