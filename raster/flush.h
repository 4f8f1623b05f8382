#pragma once

#include "raster/device.h"

/* Draws the recording's chunks, and empties that list. Unless this `ends_pass`, the attachments are left
 * ready for more. */
bool raster_flush(raster_device *device, bool ends_pass, tw_error *error);
