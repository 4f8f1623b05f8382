/* Feeding the two parallel phases of drawing. Each function that fails leaves the workers idle. */
#pragma once

#include "raster/tile/render.h"

/* Gives the arena for a draw's job, where it lasts until its chunks are drawn. That may end the batch, and
 * may forget the recording's last job. NULL on failure. */
arena *raster_make_room_for_draw(raster_device *device, tw_error *error);
/* Its job's kernels must be compiled, or be among the recording's uncompiled ones. It may end the batch. */
bool raster_add_chunk(raster_device *device, const raster_chunk *chunk, tw_error *error);

/* Draws the recording's waiting chunks and clears, and empties those lists. */
bool raster_flush(raster_device *device, raster_flush_mode goal, tw_error *error);
/* Waits for the workers, and forgets the waiting chunks. */
void raster_drop_chunks(raster_device *device);
