/* The front end, for one chunk: from its indices to its entries in the bins of the tiles. */
#pragma once

#include "raster/geometry/bins.h"

/* One worker's scratch space and bins. It is open while it holds chunks of the current batch. */
typedef struct raster_binner raster_binner;

/* NULL if memory runs out. */
raster_binner *raster_binner_create(unsigned register_lanes);
void raster_binner_destroy(raster_binner *binner);
/* Frees what its earlier chunks held, and gives it empty bins. False if memory runs out. */
bool raster_binner_open(raster_binner *binner, raster_tile_grid grid);
void raster_binner_close(raster_binner *binner);

/* Fills in the chunk's vertices and primitives, and bins them under `number`, which must grow from call to
 * call. False if memory runs out. */
bool raster_bin_chunk(raster_binner *binner, raster_chunk *chunk, uint32_t number);

/* The memory that its chunks hold, counted in a way that does not depend on the CPU. 0 unless it is open. */
size_t raster_binner_bytes(const raster_binner *binner);
/* NULL unless it is open. */
const raster_bins *raster_binner_bins(const raster_binner *binner);
