/* Transform feedback, in three steps. The workers keep a copy of each chunk's primitives as they make them.
 * When all are made, a prefix sum over the chunks gives each copy its place in the buffers, in drawing order.
 * The workers then write them there. */
#pragma once

#include "raster/geometry/primitive_batch.h"

/* The primitives of one batch. */
typedef struct raster_captured {
    struct raster_captured *next;
    size_t size; /* in bytes, with its vertices */
    uint32_t stream, count, primitive_size;
    uint8_t
        *places[IR_MAX_FEEDBACK_BUFFERS]; /* where its first vertex goes; NULL for a buffer that it skips */
    uint8_t vertices[];                   /* of each primitive in turn, in the last shader's output layout */
} raster_captured;

/* NULL if memory runs out. */
raster_captured *raster_capture(arena *a, const raster_primitive_batch *batch);
/* Takes room in the draw's buffers, drops the primitives that do not fit, and counts both for queries. Call
 * it for the chunks in order. */
void raster_place_captured(const raster_chunk *chunk);
void raster_write_captured(const raster_chunk *chunk);
