/* Taking away, ahead of shading, the pixels that something later in a tile's queue replaces. */
#pragma once

#include "raster/tile/quad_buffer.h"

/* The queue's depth tests must be done. */
void raster_remove_hidden_surfaces(raster_quad_buffer *queue);
