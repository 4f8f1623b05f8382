/* Image-based lighting: prepares a panorama to light a model. */
#pragma once

#include "client/scene/scene.h"

/* Adds the panorama as a float image in linear light, whose each further mip level is blurred twice as
 * widely, for rougher reflections. It also sets the stage's `irradiance` and `shadow_light`. A picture of
 * integers is taken to be sRGB. `scratch` must have `on_failure`. */
const scene_image *environment_add(scene *s, arena *scratch, const picture *panorama, bool is_bottom_up);
