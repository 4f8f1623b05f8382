/* OBJ, PLY, STL and FBX, which assimp turns into glTF where it is installed. */
#pragma once

#include "client/scene/scene.h"

/* Whether the name is that of such a model. */
bool gltf_is_convertible(const char *path);

/* The model at the scene's path as binary glTF, in the bulk arena. Its pictures stay in their own files,
 * under the names that the model gives them. With `heeds_up_axis`, a model that says which way is up is
 * stood upright. NULL on failure. */
const uint8_t *gltf_convert(scene *s, bool heeds_up_axis, size_t *size, tw_error *error);
