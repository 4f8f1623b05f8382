/* Makes the pixels of cube maps and volumes. Each function fills in an image whose `kind` is set. */
#pragma once

#include "client/scene/scene.h"

/* A cube map comes from a panorama, a strip of six faces, or Shadertoy's six files: the picture at `source`,
 * and NAME_1 to NAME_5 beside it. A volume comes from a strip of square slices, and any other picture is one
 * slice. */
bool slices_from_picture(scene *s, const char *source, picture p, bool is_bottom_up, scene_image *image,
                         tw_error *error);
/* Reads Shadertoy's own format for a volume. */
bool slices_read_volume_file(scene *s, const char *path, scene_image *image, tw_error *error);
/* A volume of white noise, of the size of Shadertoy's. */
void slices_make_noise(scene *s, scene_image *image);
