/* A batch: the chunks that have been recorded since the tiles were last rendered. The workers bin them
 * while the queue's thread is still adding more. A batch's memory is bounded, so a large pass takes
 * several batches. */
#pragma once

#include <stdatomic.h>

#include "base/thread/pool.h"
#include "base/thread/thread.h"
#include "raster/geometry/binner.h"

enum {
    RASTER_MAX_BATCH_CHUNKS = 1 << 15
};

/* Its arrays never move, since the workers read them while they grow. */
typedef struct raster_batch {
    pool *pool;
    raster_binner *binners[THREAD_MAX_COUNT]; /* one for each thread of the pool */
    raster_tile_grid grid;
    atomic_bool is_out_of_memory;
    uint32_t first_task; /* the task that is item 0 of the pool's current job */

    raster_chunk chunks[RASTER_MAX_BATCH_CHUNKS];
    /* A task is the consecutive chunks that a worker takes at once: one large chunk, or many small ones. */
    uint32_t task_starts[RASTER_MAX_BATCH_CHUNKS + 1];

    /* Each draw changes these, so the workers must read nothing in their cache lines. */
    uint32_t chunk_count, task_count;
    uint32_t captured_from; /* the first chunk whose transform feedback is still to be written */
    bool has_captures;      /* one of those has any */
    uint32_t started_count; /* tasks that the pool has been given */
    bool is_binned;         /* those are all done */
    uint32_t open_size;     /* the vertices or indices in the chunks after the last task */
    size_t binned_bytes; /* measured for the chunks that are known to be binned, and estimated for the rest */

    /* A draw's chunks may go on into the next batch, and still need its state. So draw states are put in two
     * arenas by turns. */
    arena draw_arenas[2];
    unsigned current_arena;
    bool was_reset;                     /* since the last draw was planned */
    const raster_draw_state *last_draw; /* the latest in the current arena, or NULL; the caller sets it */
} raster_batch;

/* NULL if memory runs out. */
raster_batch *raster_batch_create(pool *workers, unsigned register_lanes);
void raster_batch_destroy(raster_batch *batch);

/* The batch must be empty. */
void raster_batch_begin_pass(raster_batch *batch, raster_tile_grid grid);
/* Waits for the workers, and empties the batch. */
void raster_batch_reset(raster_batch *batch);

/* Where to plan the next draw, so that its state lasts until all its chunks are rendered. */
arena *raster_batch_draw_arena(raster_batch *batch);
/* The batch must not be full. Returns whether there is now enough new work to call
 * raster_batch_start_binning. */
bool raster_batch_add(raster_batch *batch, const raster_chunk *chunk);

/* For these two, the vertex kernels of all the chunks must be compiled. The first returns at once. The second
 * works until every chunk is binned and its transform feedback is written, and fails if memory has run out.
 */
void raster_batch_start_binning(raster_batch *batch);
bool raster_batch_finish_binning(raster_batch *batch, tw_error *error);

/* A cheap estimate, which errs towards full. */
bool raster_batch_may_be_full(const raster_batch *batch);
/* The exact answer. Call raster_batch_finish_binning first. */
bool raster_batch_is_full(const raster_batch *batch);
