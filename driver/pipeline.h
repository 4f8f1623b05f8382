/* Pipelines: a program of the rasterizer and, for graphics, the fixed-function state that goes with it. */
#pragma once

#include "driver/device.h"

typedef struct driver_fixed_state {
    raster_state raster;
    raster_vertex_buffer vertex_layouts[RASTER_MAX_ATTRIBUTES]; /* strides and rates only */
    uint64_t dynamic; /* which parts of `raster` commands set, for driver_apply_dynamic_state */
} driver_fixed_state;

struct VkPipeline_T {
    raster_program *program;
    driver_fixed_state state;
};

/* Fills in a zeroed `state`. Returns NULL, or the first thing that cannot be done, as driver_refuse takes it.
 */
const char *driver_read_fixed_state(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *info);

/* The state of a draw: the pipeline's, with its dynamic parts taken from what commands have `set`. */
raster_state driver_apply_dynamic_state(const driver_fixed_state *state, const raster_state *set);
