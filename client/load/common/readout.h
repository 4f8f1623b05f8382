/* Settles which of a loaded scene's targets becomes the picture, and gives it the depth that the picture
 * needs. */
#pragma once

#include "client/load/common/reader.h"

bool readout_choose(scene *s, const scene_options *options, tw_error *error);
