/* Fixed-function state, as a pipeline holds it and as commands set it. */
#pragma once

#include "driver/device.h"

typedef struct driver_vertex_rate {
    bool per_instance;
    uint32_t divisor;
} driver_vertex_rate;

typedef struct driver_settings {
    raster_state raster; /* before the two switches below are applied to it */
    bool depth_bias;
    uint32_t unwritten_targets;              /* a bit for each */
    uint32_t strides[RASTER_MAX_ATTRIBUTES]; /* by vertex binding */
    driver_vertex_rate rates[RASTER_MAX_ATTRIBUTES];
} driver_settings;

typedef struct driver_fixed_state {
    driver_settings settings;
    uint64_t dynamic; /* which of them commands set, for driver_apply_dynamic_state */
} driver_fixed_state;

/* Fills in a zeroed `state`. Returns NULL, or the first thing that cannot be done, as driver_refuse takes it.
 */
const char *driver_read_fixed_state(driver_fixed_state *state, const VkGraphicsPipelineCreateInfo *info);

/* The settings of a draw: the pipeline's, with its dynamic parts taken from what commands have `set`, and
 * with the switches applied. */
void driver_apply_dynamic_state(const driver_fixed_state *state, const driver_settings *set,
                                driver_settings *out);

/* Returns NULL, or why the attribute cannot be fetched. */
const char *driver_check_attribute(uint32_t location, raster_attribute attribute);
