/* The pixel phase of one tile: from the attachments, through a batch's draws and clears, and back. */
#pragma once

#include "raster/device.h"

/* What the attachments hold when a batch is done. */
typedef enum raster_goal {
    RASTER_GOAL_CONTINUE, /* enough for the next batch; a load op's clear may still be put off */
    RASTER_GOAL_SETTLE,   /* all that has been recorded */
    RASTER_GOAL_END,      /* what the pass stores and resolves */
} raster_goal;

/* The backlog's chunks, in the bins of the workers that took any, and the recording's clears. */
typedef struct raster_batch {
    raster_device *device;
    raster_goal goal;
    const raster_bins *const *bins;
    unsigned bins_count;
} raster_batch;

/* A task for the pool: `context` is a raster_batch. */
void raster_paint_tile(void *context, uint32_t tile, unsigned worker);
