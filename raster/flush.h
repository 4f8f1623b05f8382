#pragma once

#include "raster/paint.h"

/* Does the recording's chunks and clears, and empties those lists. */
bool raster_flush(raster_device *device, raster_goal goal, tw_error *error);
