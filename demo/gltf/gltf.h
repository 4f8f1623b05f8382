/* glTF 2.0 models. */
#pragma once

#include "demo/scene/load.h"

/* Reads a .gltf or .glb file: its default scene at rest, in studio light, from its first camera or one that
 * frames it. */
scene_reader gltf_read;
