/* The general front end: the programmable stages of a draw that has a raster_stage_plan.
 *
 *   assembly -> vertex kernel -> [control kernel -> tessellator -> evaluation kernel] -> [geometry kernel] ->
 * sink
 */
#pragma once

#include "raster/geometry/assemble.h"
#include "raster/geometry/primitive_batch.h"

/* One worker's. It starts zeroed. */
typedef struct raster_stage_memory {
    /* By the stage that fills them. */
    raster_scratch vertices[IR_STAGE_FRAGMENT], connectivity[IR_STAGE_FRAGMENT];
    raster_scratch part_order;
} raster_stage_memory;

void raster_stage_memory_free(raster_stage_memory *memory);

/* Runs a chunk's assembly through its stages, and gives the resulting batches to `sink`, in order. The sink
 * may overwrite the assembly. False if memory runs out. */
bool raster_run_stages(raster_stage_memory *memory, const raster_chunk *chunk,
                       const raster_assembly *assembly, raster_batch_sink *sink, void *context);

/* The rest is for the stages themselves. */

/* A stage at work, and where its batches go. It is the context of the sinks below. */
typedef struct raster_stage {
    raster_stage_memory *memory;
    const raster_chunk *chunk;
    raster_batch_sink *sink;
    void *context;
} raster_stage;

raster_batch_sink raster_run_tessellation_stage, raster_run_geometry_stage;

/* The parameters with which a stage's kernel reads a batch. */
raster_stage_params raster_stage_inputs(const raster_stage *stage, const raster_primitive_batch *batch);
