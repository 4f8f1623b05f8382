/* A pipeline is a program of the rasterizer and, for graphics, the fixed-function state that goes with it. */
#pragma once

#include "driver/pipeline/executable.h"
#include "driver/pipeline/program.h"
#include "driver/pipeline/state.h"

struct VkPipeline_T {
    driver_program *shared; /* a reference; NULL for a library */
    driver_shaders shaders; /* a library's, as references */
    VkGraphicsPipelineLibraryFlagsEXT parts;
    driver_pipeline_state state;
    driver_executables executables;
};
