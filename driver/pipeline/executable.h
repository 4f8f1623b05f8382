/* VK_KHR_pipeline_executable_properties, through which tools read a pipeline's statistics, IR and assembly.
 * Each shader of a pipeline is one executable. */
#pragma once

#include "driver/core/device.h"
#include "raster/shader_report.h"

typedef struct driver_executables {
    uint32_t count;
    struct {
        ir_stage stage;
        raster_report report; /* zero unless the pipeline's flags ask for a capture */
    } items[IR_STAGE_COUNT];
} driver_executables;

/* Appends a shader to the list, with a report if `flags` ask for one. Returns false, with the reason, if the
 * report cannot be made. */
bool driver_add_executable(VkDevice device, driver_executables *list, const ir_spirv_source *source,
                           VkPipelineCreateFlags flags, tw_error *error);
void driver_free_executables(driver_executables *list);
