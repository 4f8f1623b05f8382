/* Panoramas: pictures of all directions by longitude and latitude (equirectangular). The middle of one looks
 * down -z, +x is to the right of that, and its top row is +y. */
#pragma once

#include "base/picture/picture.h"
#include "client/scene/linear.h"

/* Replaces a picture by the six faces of a cube map, one below the other, in Vulkan's order. A picture that
 * is six squares in a row or a column is those faces, and any other is a panorama. */
bool panorama_to_cube_map(arena *a, picture *p, bool is_bottom_up, tw_error *error);

/* The direction of a texel's centre. */
vec3 panorama_direction(const picture *p, uint32_t x, uint32_t y);
