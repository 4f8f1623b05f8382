/* The primitive batch, which joins the stages before rasterization. The vertex, tessellation and geometry
 * stages each make batches, and hand them one at a time to whatever comes next. So the memory between two
 * stages is bounded, however much they amplify their input. */
#pragma once

#include <stdlib.h>

#include "raster/geometry/chunk.h"

typedef struct raster_primitive_batch {
    uint8_t *vertices;
    raster_io_layout layout;
    uint32_t count, size;    /* of primitives, of which there is at least one, and of the vertices in each */
    const uint32_t *indices; /* the vertices of each primitive in turn */
    const uint32_t *ids;     /* gl_PrimitiveID; NULL after a geometry shader, whose vertices hold it */
    uint32_t stream;
} raster_primitive_batch;

/* Takes a batch, whose memory lasts until it returns. False if memory runs out. */
typedef bool raster_batch_sink(void *context, const raster_primitive_batch *batch);

/* Memory that a worker keeps from chunk to chunk. A zeroed one is empty. */
typedef struct raster_scratch {
    void *data;
    size_t size;
} raster_scratch;

/* Returns room for `size` bytes, which hold anything. NULL if memory runs out. */
static inline void *raster_scratch_reserve(raster_scratch *scratch, size_t size)
{
    if (size >= scratch->size) {
        free(scratch->data);
        scratch->data = malloc(size + 1);
        scratch->size = scratch->data ? size + 1 : 0;
    }
    return scratch->data;
}
