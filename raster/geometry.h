/* The geometry stage: one chunk from its indices to its runs in the tiles. */
#pragma once

#include "raster/batch.h"

/* One worker's scratch space and bins. */
typedef struct raster_binner raster_binner;

/* NULL if memory runs out. */
raster_binner *raster_binner_create(void);
void raster_binner_destroy(raster_binner *binner);
/* Empties the bins, frees what its chunks held, and makes room for a grid. False if memory runs out. */
bool raster_binner_reset(raster_binner *binner, raster_grid grid);

/* Fills in the chunk, and bins it under `number`, which must grow from call to call. False if memory runs
 * out. */
bool raster_bin_chunk(raster_binner *binner, raster_chunk *chunk, uint32_t number);

/* The memory that the chunks binned since the reset hold. */
size_t raster_binner_bytes(const raster_binner *binner);
/* A tile's runs, latest first. The caller may relink them. */
raster_run *raster_binner_runs(const raster_binner *binner, uint32_t tile);
