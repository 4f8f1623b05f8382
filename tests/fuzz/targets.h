/* One function for each of our parsers. It takes any bytes, and aborts only on a fault of the parser's. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef void fuzz_target(const uint8_t *data, size_t size);

fuzz_target fuzz_spirv, fuzz_ir, fuzz_profile, fuzz_picture;
/* Our part of reading an OBJ, PLY or STL file, which comes before assimp's. */
fuzz_target fuzz_model;
/* These write a file in the current folder, and read those that the input names. */
fuzz_target fuzz_gltf, fuzz_scene, fuzz_shader;
