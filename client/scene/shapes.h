/* The built-in meshes. Each spans -1 to 1, and is one or more grids of quads wrapped onto a surface. */
#pragma once

#include "client/scene/scene.h"

typedef enum scene_shape {
    SCENE_QUAD,
    SCENE_CUBE,
    SCENE_SPHERE
} scene_shape;

/* The arrays are in the arena, which must have an `on_failure`. */
scene_mesh scene_make_shape(arena *a, scene_shape kind);
/* The same, with that many quads on each face. */
scene_mesh scene_make_grid(arena *a, scene_shape kind, uint32_t columns, uint32_t rows);
