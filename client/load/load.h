/* Loads a scene from any kind of file: a fragment shader, a model, a scene file or a Shadertoy export. */
#pragma once

#include "client/load/common/reader.h"

/* Whether the name is that of a kind of file that scene_load reads. */
bool scene_is_scene_file(const char *path);

/* Reads a scene, chosen by its extension. Whether or not that works, the caller calls scene_free. */
bool scene_load(scene *s, const char *path, const scene_options *options, tw_error *error);

/* Whether the file is of a kind that often lies in a folder for other reasons, or that needs an optional
 * library. Such a file joins a suite only when it is named, or has a golden. */
bool scene_must_be_named(const char *path);
