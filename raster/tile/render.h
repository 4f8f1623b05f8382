/* The back end: rendering each tile from its attachments, through a batch's draws and clears, and back. */
#pragma once

#include "raster/geometry/batch.h"
#include "raster/tile/framebuffer.h"

/* What the attachments' images must hold when a batch is done. */
typedef enum raster_flush_mode {
    RASTER_FLUSH_CONTINUE,  /* enough for the next batch; a load op's clear may still be put off */
    RASTER_FLUSH_STORE_ALL, /* all that has been recorded */
    RASTER_FLUSH_END_PASS,  /* what the pass stores and resolves */
} raster_flush_mode;

/* The memory that one thread renders tiles in. */
typedef struct raster_tile_worker raster_tile_worker;

/* NULL if memory runs out. */
raster_tile_worker *raster_tile_worker_create(unsigned register_lanes);
void raster_tile_worker_destroy(raster_tile_worker *worker);

/* Renders every tile of a binned batch on the batch's pool, and returns when all are done. `workers` has one
 * for each thread. Drawing ends early if the alarm says to stop. */
void raster_render_tiles(const raster_batch *batch, raster_framebuffer *framebuffer,
                         raster_flush_mode mode, raster_tile_worker *const *workers,
                         const watchdog_alarm *alarm);
