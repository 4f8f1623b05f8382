/* The back end: rendering each tile from its attachments, through a batch's draws and clears, and back. */
#pragma once

#include "base/thread/affinity.h"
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

/* What all the tiles of a batch share. */
typedef struct raster_tile_job {
    const raster_framebuffer *framebuffer;
    const raster_slots *stored; /* before this batch; the framebuffer has them as it leaves them */
    raster_flush_mode mode;
    raster_tile_worker *const *workers;
    const watchdog_alarm *alarm;
    const raster_bins *bins[THREAD_MAX_COUNT]; /* of the workers that have binned anything */
    unsigned bins_count;
    const uint32_t *tiles; /* those to visit, or NULL for all */
    unsigned bands;        /* in a tile */
    affinity bands_left;
} raster_tile_job;

/* Starts to render the tiles of a binned batch, as its pool's background job, of which there must be none.
 * The caller sets the job's `mode`, its `workers`, one for each thread, and its `alarm`, which can end
 * drawing early. */
void raster_start_tiles(raster_tile_job *job, const raster_batch *batch, raster_framebuffer *framebuffer);
