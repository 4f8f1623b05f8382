/* The chunks of the batch at hand. The workers bin them while the queue's thread is still adding more. */
#pragma once

#include <stdatomic.h>

#include "raster/draw/draw_state.h"

enum {
    RASTER_MAX_WAITING_CHUNKS = 1 << 15
};

/* A zeroed one is empty. Its arrays never move, since the workers read them while they grow. */
typedef struct raster_backlog {
    atomic_bool is_out_of_memory;
    raster_chunk chunks[RASTER_MAX_WAITING_CHUNKS];
    /* A parcel is the consecutive chunks that a worker takes at once. */
    uint32_t parcel_starts[RASTER_MAX_WAITING_CHUNKS + 1];

    uint32_t chunk_count, parcel_count;
    uint32_t first_parcel; /* of the pool's job */
    uint32_t given_count;  /* parcels that the pool has been given */
    uint32_t open_size;    /* of the chunks after the last parcel */
    size_t binned_bytes; /* measured for the chunks that are known to be binned, and estimated for the rest */

    /* A draw may go on from one batch into the next, so jobs are put in two arenas by turns. */
    arena job_arenas[2];
    unsigned turn;
    bool has_new_batch; /* since the last turn */
} raster_backlog;
