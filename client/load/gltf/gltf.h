/* glTF 2.0 models, and those of other formats that can be converted. */
#pragma once

#include "client/load/common/reader.h"

#define GLTF_EXTENSIONS ".gltf, .glb, .obj, .ply, .stl, .fbx"

/* Whether the name ends in one of those. */
bool gltf_is_model(const char *path);

/* Reads a model's default scene, posed at time 0, with the camera and animation that the options choose. */
scene_reader gltf_read;
