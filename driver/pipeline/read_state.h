/* Reading the fixed-function state from a graphics pipeline's create info. */
#pragma once

#include "driver/pipeline/state.h"

/* Fills in those `parts` of `state`, which has the parts from libraries already and is otherwise zero.
 * Returns NULL, or the first unsupported thing, worded for driver_refuse. */
const char *driver_read_pipeline_state(const driver_offer *offer, driver_pipeline_state *state,
                                       const VkGraphicsPipelineCreateInfo *info,
                                       VkGraphicsPipelineLibraryFlagsEXT parts);
