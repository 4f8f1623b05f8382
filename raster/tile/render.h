/* The pixel phase of one tile: from the attachments, through a batch's draws and clears, and back. */
#pragma once

#include "raster/device.h"

/* What the attachments hold when a batch is done. */
typedef enum raster_flush_mode {
    RASTER_FLUSH_CONTINUE,  /* enough for the next batch; a load op's clear may still be put off */
    RASTER_FLUSH_STORE_ALL, /* all that has been recorded */
    RASTER_FLUSH_END_PASS,  /* what the pass stores and resolves */
} raster_flush_mode;

/* The backlog's chunks, in the bins of the workers that took any, and the recording's clears. */
typedef struct raster_batch {
    raster_device *device;
    raster_flush_mode goal;
    const raster_bins *const *bins;
    unsigned bins_count;
} raster_batch;

/* A task for the pool: `context` is a raster_batch. */
void raster_render_tile(void *context, uint32_t tile, unsigned worker);
